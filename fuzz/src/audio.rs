//! What a phone line or a speech program may send.

use cauce_audio::{
    Detector, FRAME,
    frames::{Input, Output, audio_socket, browser, twilio},
    from_wav,
};

/// Every reader gets the same bytes, and whatever sound one finds goes on to the detector.
pub fn frames(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let mut inputs = vec![browser::read_binary(bytes), browser::read_text(&text)];
    inputs.extend(from_wav(bytes).map(Input::Audio));

    let from_twilio = twilio::read(&text);
    if let Input::Audio(samples) = &from_twilio {
        assert_eq!(
            twilio::read(&twilio::write("MZ", &Output::Audio(samples.clone()))),
            from_twilio
        );
    }
    inputs.push(from_twilio);

    let whole = audio_socket_frames(bytes, usize::MAX);
    assert_eq!(audio_socket_frames(bytes, 1 + bytes.len() % 7), whole, "the split changed them");
    inputs.extend(whole);
    bytes.first_chunk().copied().and_then(audio_socket::read_opening);

    let mut detector = Detector::default();
    for input in inputs {
        match input {
            Input::Audio(samples) => {
                assert!(samples.len() <= bytes.len() + 4 * FRAME, "the sound outgrew its bytes");
                for frame in samples.as_chunks().0 {
                    detector.hear(frame);
                }
            }
            Input::Digit(key) => assert!("0123456789*#".contains(key)),
            Input::Mark(_) | Input::Malformed | Input::Closed => {}
        }
    }
}

fn audio_socket_frames(bytes: &[u8], piece: usize) -> Vec<Input> {
    let (mut received, mut inputs) = (Vec::new(), Vec::new());
    for piece in bytes.chunks(piece) {
        received.extend(piece);
        inputs.extend(std::iter::from_fn(|| audio_socket::take(&mut received)));
    }
    inputs
}
