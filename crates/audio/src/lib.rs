//! Sound as a telephone carries it: 8 kHz, mono, 16 bits. Nothing here opens a socket.

mod detector;
pub mod frames;
mod recorder;
mod resampler;
mod wav;

use std::time::Duration;

use anyhow::Result;
use audio_codec_algorithms::{decode_ulaw, encode_ulaw};
use base64::prelude::*;
pub use detector::{Change, Detector};
pub use recorder::Recorder;
pub use resampler::{Resampler, resample};
pub use wav::{from_wav, to_wav};

pub const RATE: usize = 8000;
/// Twenty milliseconds.
pub const FRAME: usize = RATE / 50;
const SAMPLE_MICROS: u64 = 1_000_000 / RATE as u64;

pub fn duration(samples: usize) -> Duration {
    Duration::from_micros(samples as u64 * SAMPLE_MICROS)
}

pub fn samples_in(duration: Duration) -> usize {
    (duration.as_micros() / u128::from(SAMPLE_MICROS)) as usize
}

pub fn to_mulaw(samples: &[i16]) -> Vec<u8> {
    samples.iter().copied().map(encode_ulaw).collect()
}

pub fn to_base64_mulaw(samples: &[i16]) -> String {
    BASE64_STANDARD.encode(to_mulaw(samples))
}

pub fn from_base64_mulaw(text: &str) -> Result<Vec<i16>> {
    Ok(BASE64_STANDARD.decode(text)?.into_iter().map(decode_ulaw).collect())
}

pub fn to_pcm(samples: &[i16]) -> Vec<u8> {
    samples.iter().flat_map(|sample| sample.to_le_bytes()).collect()
}

pub fn from_pcm(bytes: &[u8]) -> Vec<i16> {
    bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect()
}
