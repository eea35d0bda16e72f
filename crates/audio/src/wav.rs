use std::{io::Cursor, ops::RangeInclusive};

use anyhow::{Result, ensure};
use hound::{SampleFormat, WavReader, WavSpec, WavWriter};

use crate::{RATE, resample};

const RATES_READ: RangeInclusive<usize> = RATE..=96_000;

pub fn to_wav(samples: &[i16]) -> Result<Vec<u8>> {
    let mut file = Cursor::new(Vec::new());
    let mut writer = WavWriter::new(&mut file, format(1))?;
    samples.iter().try_for_each(|sample| writer.write_sample(*sample))?;
    writer.finalize()?;
    Ok(file.into_inner())
}

/// A stream's header cannot know its length, so the samples are read for as long as they last.
pub fn from_wav(file: &[u8]) -> Result<Vec<i16>> {
    let wav = WavReader::new(file)?;
    let WavSpec { channels, sample_rate, bits_per_sample, .. } = wav.spec();
    let rate = sample_rate as usize;
    ensure!((channels, bits_per_sample) == (1, 16), "the sound is not mono, of 16 bits");
    ensure!(RATES_READ.contains(&rate), "the sound's rate is {rate} Hz");
    let samples: Vec<i16> = wav.into_samples().map_while(Result::ok).collect();
    resample(&samples, rate, RATE)
}

pub(crate) fn format(channels: u16) -> WavSpec {
    let sample_format = SampleFormat::Int;
    WavSpec { channels, sample_rate: RATE as u32, bits_per_sample: 16, sample_format }
}
