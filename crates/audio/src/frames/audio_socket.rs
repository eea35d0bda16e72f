//! Asterisk's AudioSocket: a kind, a length of two bytes and a payload, on a stream of bytes.

use super::Input;
use crate::{FRAME, to_pcm};

const HANG_UP: u8 = 0x00;
const UUID: u8 = 0x01;
const DIGIT: u8 = 0x03;
const AUDIO: u8 = 0x10;
const ERROR: u8 = 0xff;

pub const GOODBYE: [u8; 3] = [HANG_UP, 0, 0];

/// The call's UUID, from a connection's first frame.
pub fn read_opening(frame: [u8; 19]) -> Option<[u8; 16]> {
    frame.strip_prefix(&[UUID, 0, 16])?.try_into().ok()
}

/// Takes the first frame out of what has been received, if all of it is there.
pub fn take(received: &mut Vec<u8>) -> Option<Input> {
    let ([kind, high, low], rest) = received.split_first_chunk()?;
    let payload = rest.get(..usize::from(u16::from_be_bytes([*high, *low])))?;
    let input = match (*kind, payload) {
        (AUDIO, _) => Input::pcm(payload),
        (DIGIT, [key]) => Input::digit(char::from(*key)),
        (HANG_UP | ERROR, _) => Input::Closed,
        _ => Input::Malformed,
    };
    received.drain(..3 + payload.len());
    Some(input)
}

pub fn write(samples: &[i16; FRAME]) -> Vec<u8> {
    [&[AUDIO][..], &(FRAME as u16 * 2).to_be_bytes(), &to_pcm(samples)].concat()
}
