//! The queue of what the agent is saying. Audio goes to the line as soon as it exists, and is
//! kept until it has played, so that a pause can be taken back and a cut can say what was heard.

#[cfg(test)]
mod tests;

use std::{collections::VecDeque, time::Duration};

use cauce_audio::{self as audio, frames::Output};
use cauce_signal::Signal;
use tokio::{sync::oneshot, time::Instant};

use crate::providers::{Piece, Script};

/// How long past its last sample an utterance waits for the line to confirm that it played.
const MARK_GRACE: Duration = Duration::from_millis(1500);
/// Resuming repeats this much, so that the cut word is heard whole.
const REWIND: Duration = Duration::from_millis(400);
/// Utterances further down the queue are not paid for until they are near.
const LOOKAHEAD: usize = 3;
/// A provider that goes on for longer has lost its way.
const LONGEST: usize = 180 * audio::RATE;
/// For guessing what was heard of an utterance whose length is not known yet.
const SAMPLES_A_LETTER: usize = audio::RATE / 14;

#[derive(Default)]
pub struct Playout {
    queue: VecDeque<Utterance>,
    paused: bool,
    marks: u64,
}

#[derive(Default)]
struct Utterance {
    id: u64,
    text: String,
    progress: Progress,
    samples: Vec<i16>,
    /// The sample at which each word ends, if the provider says.
    word_ends: Vec<usize>,
    /// Where the provider's last attempt begins.
    start: usize,
    sent: usize,
    /// When the samples sent so far will have played.
    until: Option<Instant>,
    /// The furthest it got before a pause.
    reached: usize,
    announced: bool,
    mark: Option<u64>,
}

#[derive(Default)]
enum Progress {
    Waiting(Script),
    /// Dropping this tells the provider to stop.
    Arriving(#[expect(dead_code, reason = "only dropped")] oneshot::Receiver<()>),
    Whole,
    Failed,
    #[default]
    Reported,
}

/// An utterance that was dropped.
pub struct Cut {
    pub id: u64,
    pub heard: String,
    pub played: Duration,
}

impl Playout {
    pub fn add(&mut self, id: u64, script: Script) {
        let text = script.text().to_owned();
        let progress = Progress::Waiting(script);
        self.queue.push_back(Utterance { id, text, progress, ..Utterance::default() });
    }

    /// The utterance to synthesise now. They go one at a time: providers outrun speech, and no
    /// plan's limit of concurrent requests is reached.
    pub fn next_to_synthesise(&mut self) -> Option<(u64, Script, oneshot::Sender<()>)> {
        let mut near = self.queue.iter_mut().take(LOOKAHEAD);
        let next = near.find(|utterance| !matches!(utterance.progress, Progress::Whole))?;
        let Progress::Waiting(script) = &next.progress else { return None };
        let (script, (wanted, interest)) = (script.clone(), oneshot::channel());
        next.progress = Progress::Arriving(interest);
        Some((next.id, script, wanted))
    }

    pub fn receive(&mut self, id: u64, piece: Piece) {
        let Some(utterance) = self.queue.iter_mut().find(|each| each.id == id) else { return };
        match piece {
            _ if !matches!(utterance.progress, Progress::Arriving(_)) => {}
            _ if utterance.samples.len() > LONGEST => utterance.progress = Progress::Whole,
            Piece::Audio(samples) => utterance.samples.extend(samples),
            Piece::WordEnds(ends) => {
                utterance
                    .word_ends
                    .extend(ends.iter().map(|end| end.saturating_add(utterance.start)));
            }
            Piece::Again => {
                (utterance.start, utterance.word_ends) = (utterance.samples.len(), Vec::new())
            }
            Piece::Text(text) => utterance.text.push_str(&text),
            Piece::Done => utterance.progress = Progress::Whole,
            Piece::Failed => utterance.progress = Progress::Failed,
        }
    }

    /// The line has played everything before a mark.
    pub fn confirm(&mut self, mark: u64, signals: &mut VecDeque<Signal>) {
        if let Some(last) = self.queue.iter().position(|each| each.mark == Some(mark)) {
            signals.extend(self.queue.drain(..=last).map(|played| Signal::Played(played.id)));
        }
    }

    /// When an unconfirmed utterance will be taken as played.
    pub fn deadline(&self) -> Option<Instant> {
        let first = self.queue.front().filter(|first| first.mark.is_some())?;
        Some(first.until? + MARK_GRACE)
    }

    /// What can be sent to the line now.
    pub fn advance(&mut self, now: Instant, signals: &mut VecDeque<Signal>) -> Vec<Output> {
        while self.deadline().is_some_and(|deadline| deadline <= now) {
            signals.extend(self.queue.pop_front().map(|played| Signal::Played(played.id)));
        }
        if let Some(first) = self.queue.front_mut()
            && matches!(first.progress, Progress::Failed)
        {
            first.progress = Progress::Reported;
            signals.push_back(Signal::Mute(first.id));
        }
        let (mut outputs, mut free_at) = (Vec::new(), now);
        for utterance in self.queue.iter_mut().filter(|_| !self.paused) {
            free_at = free_at.max(utterance.until.unwrap_or(now));
            let fresh = utterance.samples.get(utterance.sent..).unwrap_or_default();
            if !fresh.is_empty() {
                free_at += audio::duration(fresh.len());
                outputs.push(Output::Audio(fresh.to_vec()));
                (utterance.sent, utterance.until) = (utterance.samples.len(), Some(free_at));
                if !std::mem::replace(&mut utterance.announced, true) {
                    signals.push_back(Signal::Playing(utterance.id));
                }
            }
            if !matches!(utterance.progress, Progress::Whole) {
                break;
            }
            if utterance.mark.is_none() {
                self.marks += 1;
                utterance.mark = Some(self.marks);
                utterance.until.get_or_insert(free_at);
                outputs.push(Output::Mark(self.marks));
            }
        }
        outputs
    }

    pub fn pause(&mut self, now: Instant) -> Option<Output> {
        self.paused = true;
        let on_the_line = self.queue.iter().any(|utterance| utterance.until.is_some());
        for utterance in self.queue.iter_mut().filter(|utterance| utterance.until.is_some()) {
            let position = utterance.position(now);
            utterance.reached = utterance.reached.max(position);
            let finished = position == utterance.samples.len();
            let rewind = if finished { 0 } else { audio::samples_in(REWIND) };
            utterance.sent = position.saturating_sub(rewind);
            (utterance.until, utterance.mark) = (None, None);
        }
        on_the_line.then_some(Output::Clear)
    }

    pub fn resume(&mut self) {
        self.paused = false;
    }

    pub fn hush(&mut self, now: Instant) -> (Option<Output>, Vec<Cut>) {
        let clear = self.pause(now);
        self.paused = false;
        (clear, self.queue.drain(..).map(Utterance::cut).collect())
    }
}

impl Utterance {
    fn position(&self, now: Instant) -> usize {
        let left = self.until.map(|until| until.saturating_duration_since(now));
        self.sent.saturating_sub(audio::samples_in(left.unwrap_or_default()))
    }

    fn cut(self) -> Cut {
        let words = self.text.split_whitespace();
        let is_whole = matches!(self.progress, Progress::Whole);
        let count = if is_whole && self.reached == self.samples.len() {
            usize::MAX
        } else if self.word_ends.is_empty() {
            self.words_by_proportion(is_whole)
        } else {
            self.word_ends.partition_point(|end| *end <= self.reached)
        };
        let heard = words.take(count).collect::<Vec<_>>().join(" ");
        Cut { id: self.id, heard, played: audio::duration(self.reached) }
    }

    fn words_by_proportion(&self, is_whole: bool) -> usize {
        let letters = self.text.chars().count();
        let guessed = if is_whole { 1 } else { letters * SAMPLES_A_LETTER };
        let heard = letters * self.reached / self.samples.len().max(guessed).max(1);
        let ends = self.text.split_whitespace().scan(0, |end, word| {
            *end += word.chars().count() + 1;
            Some(*end - 1)
        });
        ends.take_while(|end| *end <= heard).count()
    }
}
