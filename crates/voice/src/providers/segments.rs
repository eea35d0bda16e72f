//! Speech to text for providers that take a whole clip at a time.

use std::time::Duration;

use cauce_audio::{self as audio, Change};
use cauce_signal::{Signal, Transcriber, TranscriberProvider};
use tokio::{
    sync::mpsc::UnboundedReceiver,
    time::{Instant, sleep_until},
};

use super::{Feed, Link, local, openai};

/// Speech is noticed a little after it begins.
const LEAD_IN: usize = audio::RATE * 3 / 10;
/// Speech that goes on after a breath this short joins the same clip, which transcribes better.
const BREATH: Duration = Duration::from_millis(250);
const LONGEST_CLIP: usize = audio::RATE * 14;

/// The caller's audio from just before they began to speak.
#[derive(Default)]
pub struct Clip {
    samples: Vec<i16>,
    pub is_open: bool,
}

impl Clip {
    pub fn extend(&mut self, samples: &[i16]) {
        self.samples.extend(samples);
        if !self.is_open {
            self.samples.drain(..self.samples.len().saturating_sub(LEAD_IN));
        }
    }

    pub fn close(&mut self) -> Vec<i16> {
        std::mem::take(self).samples
    }
}

pub async fn listen(link: Link, stt: Transcriber, mut feed: UnboundedReceiver<Feed>) {
    let (mut clip, mut stops, mut due) = (Clip::default(), 0, None);
    let (mut speaking, mut failed) = (false, false);
    loop {
        tokio::select! {
            biased;
            fed = feed.recv() => match fed {
                Some(Feed::Audio(samples)) => clip.extend(&samples),
                Some(Feed::Speech(Change::Started)) => {
                    (clip.is_open, speaking) = (true, true);
                    due = (clip.samples.len() > LONGEST_CLIP).then(Instant::now);
                }
                Some(Feed::Speech(Change::Stopped)) => {
                    (stops, due, speaking) = (stops + 1, Some(Instant::now() + BREATH), false);
                }
                Some(_) => {}
                None => return,
            },
            () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => {
                let samples = clip.close();
                (clip.is_open, due) = (speaking, None);
                let words = transcribe(&link, &stt, samples).await;
                let failed_before = std::mem::replace(&mut failed, words.is_none());
                link.signal(words.map_or(Signal::Deaf { lasting: failed_before }, Signal::Words));
                (0..std::mem::take(&mut stops)).for_each(|_| link.signal(Signal::Transcribed));
            }
        }
    }
}

async fn transcribe(link: &Link, stt: &Transcriber, samples: Vec<i16>) -> Option<String> {
    for _ in 0..2 {
        let (provider, words) = match stt.provider {
            TranscriberProvider::Local => ("local", local::transcribe(link, &samples).await),
            _ => ("openai", openai::transcribe(link, stt, &samples).await),
        };
        match words {
            Ok(words) => return Some(words),
            Err(error) => link.report(provider, &error),
        }
    }
    None
}
