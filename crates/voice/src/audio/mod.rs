//! Sound inside the host is always a telephone's: 8 kHz, mono, 16 bits.

mod detector;
mod recorder;
mod resampler;

use std::{io::Cursor, time::Duration};

use anyhow::Result;
use audio_codec_algorithms::{decode_ulaw, encode_ulaw};
use base64::prelude::*;
pub use detector::{Change, Detector};
use hound::{SampleFormat, WavSpec, WavWriter};
pub use recorder::Recorder;
pub use resampler::Resampler;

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

pub fn to_wav(samples: &[i16]) -> Result<Vec<u8>> {
    let mut file = Cursor::new(Vec::new());
    let mut writer = WavWriter::new(&mut file, wav_format(1))?;
    samples.iter().try_for_each(|sample| writer.write_sample(*sample))?;
    writer.finalize()?;
    Ok(file.into_inner())
}

fn wav_format(channels: u16) -> WavSpec {
    let sample_format = SampleFormat::Int;
    WavSpec { channels, sample_rate: RATE as u32, bits_per_sample: 16, sample_format }
}
