//! The caller's audio, on its way to the detector and the transcriber.

use std::collections::VecDeque;

use cauce_signal::Signal;

use crate::{
    audio::{Change, Detector, FRAME},
    providers::{Feed, Providers},
};

/// Writing to a socket costs more than everything else done with a frame, so they go in batches.
/// The end of speech sends what there is, so this delays no answer.
const BATCH: usize = 5 * FRAME;

pub struct Hearing {
    detector: Detector,
    /// Less than a frame, between calls.
    partial: Vec<i16>,
    batch: Vec<i16>,
}

impl Hearing {
    pub fn new() -> Self {
        Self { detector: Detector::new(), partial: Vec::new(), batch: Vec::new() }
    }

    pub fn hear(&mut self, samples: &[i16], providers: &Providers, signals: &mut VecDeque<Signal>) {
        self.partial.extend(samples);
        let (frames, _) = self.partial.as_chunks::<FRAME>();
        for frame in frames {
            self.batch.extend(frame);
            let change = self.detector.hear(frame);
            if change.is_some() || self.batch.len() >= BATCH {
                let batch = std::mem::replace(&mut self.batch, Vec::with_capacity(BATCH));
                providers.feed(Feed::Audio(batch));
            }
            if let Some(change) = change {
                providers.feed(Feed::Speech(change));
                signals.push_back(match change {
                    Change::Started => Signal::SpeechStarted,
                    Change::Stopped => Signal::SpeechStopped,
                });
            }
        }
        self.partial.drain(..frames.len() * FRAME);
    }
}
