//! Writes both sides of a call as they were heard. The caller's audio is the clock: for each of
//! its samples, one of ours has played.

use std::{collections::VecDeque, fs::File, io::BufWriter, path::Path};

use anyhow::Result;
use hound::WavWriter;

use super::{RATE, wav_format};

pub struct Recorder {
    file: WavWriter<BufWriter<File>>,
    unplayed: VecDeque<i16>,
    unsaved: usize,
}

impl Recorder {
    pub fn create(path: &Path) -> Result<Self> {
        let file = WavWriter::create(path, wav_format(2))?;
        Ok(Self { file, unplayed: VecDeque::new(), unsaved: 0 })
    }

    pub fn play(&mut self, samples: &[i16]) {
        self.unplayed.extend(samples);
    }

    pub fn clear(&mut self) {
        self.unplayed.clear();
    }

    pub fn hear(&mut self, samples: &[i16]) -> Result<()> {
        for sample in samples {
            self.file.write_sample(*sample)?;
            self.file.write_sample(self.unplayed.pop_front().unwrap_or_default())?;
        }
        // Saving brings the header up to date, so that a crash loses a second at most.
        self.unsaved += samples.len();
        if self.unsaved >= RATE {
            self.unsaved = 0;
            self.file.flush()?;
        }
        Ok(())
    }
}
