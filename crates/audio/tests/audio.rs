#![cfg(test)]

use cauce_audio::{
    Change, Detector, FRAME, RATE, Recorder,
    frames::{Input, audio_socket, browser},
    from_wav, to_wav,
};
use fastrand::Rng;

fn changes(samples: &[i16]) -> Vec<(usize, Change)> {
    let mut detector = Detector::default();
    let frames = samples.as_chunks::<FRAME>().0.iter().enumerate();
    let changes = frames.map(|(at, frame)| detector.hear(frame).iter().map(move |it| (at, *it)));
    changes.flatten().collect()
}

fn speech() -> Vec<i16> {
    let clip = include_bytes!("../../../tests/voice/clips/no-tengo-internet.ulaw");
    clip.iter().copied().map(audio_codec_algorithms::decode_ulaw).collect()
}

#[test]
fn a_lull_is_reported_four_frames_before_the_end_of_speech() {
    let found = changes(&[speech(), vec![0; RATE]].concat());
    let [(_, Change::Started), (lull, Change::Lulled), (end, Change::Stopped)] = found[..] else {
        panic!("{found:?}");
    };
    assert_eq!(end - lull, 4);
}

#[test]
fn speech_that_never_pauses_is_cut_with_a_lull_too() {
    let mut rng = Rng::with_seed(1);
    let noise: Vec<_> = (0..16 * RATE).map(|_| rng.i16(-9000..9000)).collect();
    let found: Vec<_> = changes(&noise).into_iter().map(|(_, change)| change).collect();
    assert_eq!(found[..3], [Change::Started, Change::Lulled, Change::Stopped]);
}

#[test]
fn audio_socket_frames_read_alike_however_they_are_split() {
    let mut rng = Rng::with_seed(2);
    let sound = [(); FRAME].map(|()| rng.i16(..));
    let (key, odd) = ([3, 0, 1, b'#'], [0x10, 0, 1, 7]);
    let stream = [&audio_socket::write(&sound)[..], &key, &odd, &audio_socket::GOODBYE].concat();
    let expected = [Input::Audio(sound.into()), Input::Digit('#'), Input::Malformed, Input::Closed];
    for size in 1..stream.len() {
        let (mut received, mut inputs) = (Vec::new(), Vec::new());
        for piece in stream.chunks(size) {
            received.extend(piece);
            inputs.extend(std::iter::from_fn(|| audio_socket::take(&mut received)));
        }
        assert_eq!(inputs, expected);
    }
}

#[test]
fn half_a_sample_from_a_browser_is_malformed() {
    assert_eq!(browser::read_binary(&[1, 2, 3]), Input::Malformed);
}

#[test]
fn a_wav_is_read_at_the_telephones_rate_or_refused() {
    let at_rate = |rate: u32| {
        let mut file = to_wav(&vec![1000; RATE]).unwrap();
        file.splice(24..32, [rate, rate * 2].into_iter().flat_map(u32::to_le_bytes));
        from_wav(&file)
    };
    assert!(at_rate(16_000).unwrap().len().abs_diff(RATE / 2) < 2 * FRAME);
    for rate in [0, 1, 1 << 30] {
        assert!(at_rate(rate).is_err());
    }
}

#[test]
fn a_span_is_blanked_by_when_it_arrived_though_the_line_lost_sound_before() {
    let path = std::env::temp_dir().join(format!("cauce-audio-{}.wav", std::process::id()));
    let mut recorder = Recorder::create(&path).unwrap();
    recorder.play(&[9; 3 * RATE]);
    // Nothing arrives during the second second.
    for at_ms in (0..1000).chain(2000..4000).step_by(20) {
        recorder.hear(at_ms, &[7; FRAME]).unwrap();
    }
    recorder.blank(2500..2950).unwrap();
    drop(recorder);
    let file = hound::WavReader::open(&path).unwrap();
    let samples: Vec<i16> = file.into_samples().map(Result::unwrap).collect();
    std::fs::remove_file(path).unwrap();
    let kept = |samples| [7, 9].repeat(samples);
    assert!(samples == [kept(RATE * 3 / 2), vec![0; RATE], kept(RATE)].concat());
}
