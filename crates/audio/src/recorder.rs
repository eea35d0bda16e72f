//! Writes both sides of a call as they were heard. The caller's audio is the clock: for each of
//! its samples, one of ours has played.

use std::{
    collections::VecDeque,
    fs::File,
    io::{self, BufWriter, Read, Seek, SeekFrom},
    ops::Range,
    path::{Path, PathBuf},
};

use anyhow::Result;
use hound::WavWriter;

use crate::{RATE, wav};

const BYTES_A_SAMPLE: u64 = 4;
const MILESTONE_MS: u64 = 100;

/// Times are milliseconds since the call began.
pub struct Recorder {
    path: PathBuf,
    file: WavWriter<BufWriter<File>>,
    unplayed: VecDeque<i16>,
    unsaved: usize,
    /// How many samples there were at each milestone, since a line may deliver late or not at all.
    lengths: Vec<u32>,
}

impl Recorder {
    pub fn create(path: &Path) -> Result<Self> {
        let file = WavWriter::create(path, wav::format(2))?;
        let (unplayed, unsaved, lengths) = Default::default();
        Ok(Self { path: path.into(), file, unplayed, unsaved, lengths })
    }

    pub fn play(&mut self, samples: &[i16]) {
        self.unplayed.extend(samples);
    }

    pub fn clear(&mut self) {
        self.unplayed.clear();
    }

    pub fn hear(&mut self, at_ms: u64, samples: &[i16]) -> Result<()> {
        let milestones = self.lengths.len().max((at_ms / MILESTONE_MS) as usize + 1);
        self.lengths.resize(milestones, self.file.duration());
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

    /// Silences what was recorded between two times, on both sides: one may echo the other.
    pub fn blank(&mut self, span: Range<u64>) -> Result<()> {
        self.file.flush()?;
        let length = self.file.duration();
        let bytes_after = |milestone: u64| {
            let before = self.lengths.get(milestone as usize).unwrap_or(&length);
            u64::from(length - before) * BYTES_A_SAMPLE
        };
        let from = bytes_after(span.start / MILESTONE_MS);
        let to = bytes_after(span.end / MILESTONE_MS + 1);
        let mut file = File::options().write(true).open(&self.path)?;
        file.seek(SeekFrom::End(-i64::try_from(from)?))?;
        io::copy(&mut io::repeat(0).take(from.saturating_sub(to)), &mut file)?;
        Ok(())
    }
}
