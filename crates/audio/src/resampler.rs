use anyhow::Result;
use rubato::{
    Async, FixedAsync, Resampler as _, SincInterpolationParameters, WindowFunction,
    audioadapter_buffers::direct::InterleavedSlice,
};

const CHUNK: usize = 480;
const FULL_SCALE: f32 = 32768.0;

/// Changes the rate of a stream that arrives in pieces of any size.
pub struct Resampler {
    filter: Async<f32>,
    waiting: Vec<f32>,
}

impl Resampler {
    pub fn new(from: usize, to: usize) -> Result<Self> {
        let shape = SincInterpolationParameters::new(64, WindowFunction::Hann2);
        let (ratio, shape) = (to as f64 / from as f64, shape.oversampling_factor(32));
        let filter = Async::new_sinc(ratio, 1.0, &shape, CHUNK, 1, FixedAsync::Input)?;
        Ok(Self { filter, waiting: Vec::new() })
    }

    pub fn push(&mut self, samples: &[i16]) -> Result<Vec<i16>> {
        self.waiting.extend(samples.iter().map(|sample| f32::from(*sample) / FULL_SCALE));
        let (chunks, rest) = self.waiting.as_chunks::<CHUNK>();
        let room = self.filter.output_frames_max();
        let (mut scratch, mut resampled) = (vec![0.0; room], Vec::new());
        for chunk in chunks {
            let input = InterleavedSlice::new(chunk, 1, CHUNK)?;
            let mut output = InterleavedSlice::new_mut(&mut scratch, 1, room)?;
            let (_, written) = self.filter.process_into_buffer(&input, &mut output, None)?;
            let written = scratch.iter().take(written);
            resampled.extend(written.map(|sample| (sample * FULL_SCALE) as i16));
        }
        self.waiting = rest.to_vec();
        Ok(resampled)
    }

    /// What is left of the stream, pushed out with silence.
    pub fn finish(mut self) -> Result<Vec<i16>> {
        self.push(&[0; CHUNK])
    }
}

pub fn resample(samples: &[i16], from: usize, to: usize) -> Result<Vec<i16>> {
    let mut resampler = Resampler::new(from, to)?;
    Ok([resampler.push(samples)?, resampler.finish()?].concat())
}
