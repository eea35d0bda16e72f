//! The caller's audio, on its way to the detector and the transcriber.

use std::collections::VecDeque;

use cauce_audio::{Change, Detector, FRAME};
use cauce_signal::Signal;

use crate::providers::{Feed, Providers};

/// Writing to a socket costs more than everything else done with a frame, so they go in batches.
/// A lull sends what there is, so this delays no answer.
const BATCH: usize = 5 * FRAME;

#[derive(Default)]
pub struct Hearing {
    detector: Detector,
    /// Less than a frame, between calls.
    partial: Vec<i16>,
    batch: Vec<i16>,
}

impl Hearing {
    pub fn hear(&mut self, samples: &[i16], providers: &Providers, signals: &mut VecDeque<Signal>) {
        self.partial.extend(samples);
        let (frames, _) = self.partial.as_chunks::<FRAME>();
        for frame in frames {
            self.batch.extend(frame);
            let changes = self.detector.hear(frame);
            if changes.contains(&Change::Lulled) || self.batch.len() >= BATCH {
                let batch = std::mem::replace(&mut self.batch, Vec::with_capacity(BATCH));
                providers.feed(Feed::Audio(batch));
            }
            for change in changes {
                providers.feed(Feed::Speech(*change));
                signals.extend(match change {
                    Change::Started => Some(Signal::SpeechStarted),
                    Change::Lulled => None,
                    Change::Stopped => Some(Signal::SpeechStopped),
                });
            }
        }
        self.partial.drain(..frames.len() * FRAME);
    }
}
