//! Carrying out what the engine orders.

use std::{fs, ops::Range, time::Duration};

use cauce_audio::{Recorder, frames::Output};
use cauce_locale::{Phrase, phrase};
use cauce_signal::{Entry, Exit, Order, Problem, Signal};
use tokio::time::Instant;

use super::Session;
use crate::{
    engine::Step,
    lines::Line,
    logging,
    playout::Cut,
    providers::{Conversation, Feed, Script},
};

impl<L: Line> Session<L> {
    pub(super) async fn follow(&mut self, step: Step) {
        self.wake_at = step.wake_at.map(|at| self.started + Duration::from_millis(at));
        step.effects.into_iter().for_each(|effect| self.effects.start(effect));
        for order in step.orders {
            self.obey(order).await;
        }
    }

    async fn obey(&mut self, order: Order) {
        match order {
            Order::Listen { stt, language } => self.providers.listen(stt, language),
            Order::Converse { realtime, language, instructions, tools } => {
                self.providers.converse(realtime, language, Conversation { instructions, tools });
            }
            Order::Rescue(exit) => self.rescue = exit,
            Order::Record => match Recorder::create(&self.journal.recording) {
                Ok(recorder) => self.recorder = Some(recorder),
                Err(error) => {
                    let cause = logging::cause(error);
                    tracing::error!(event = "recording_failed", call = self.id, cause);
                }
            },
            Order::Blank { from_ms, to_ms } => self.blank(from_ms..to_ms),
            Order::Warm(voices) => voices.iter().for_each(|voice| drop(self.providers.warm(voice))),
            Order::Say { id, text, voice } => self.playout.add(id, Script::Text(text, voice)),
            Order::Respond { id } => self.playout.add(id, Script::Reply),
            Order::Tell(text) => self.providers.feed(Feed::Tell(text)),
            Order::ToolResult { call, output } => {
                self.providers.feed(Feed::ToolResult { call, output })
            }
            Order::Pause => {
                if let Some(clear) = self.playout.pause(Instant::now()) {
                    self.send(clear).await;
                }
            }
            Order::Resume => self.playout.resume(),
            Order::Hush => self.hush().await,
            Order::Leave(exit) => {
                let outcome = match (self.leave(&exit).await, exit.number) {
                    (true, Some(_)) => Some(Signal::Transferred),
                    (false, Some(_)) => Some(Signal::TransferFailed),
                    (_, None) => None,
                };
                self.signals.extend(outcome);
            }
            Order::Note(entry) => self.note(&entry).await,
            Order::Close => self.is_closed = true,
        }
    }

    /// A recording that cannot be rid of a sensitive value is not kept.
    fn blank(&mut self, span: Range<u64>) {
        self.record(|recorder| recorder.blank(span));
        if self.recorder.is_none() {
            fs::remove_file(&self.journal.recording).unwrap_or_default();
        }
    }

    async fn hush(&mut self) {
        let (clear, cuts) = self.playout.hush(Instant::now());
        let mut heard = Vec::new();
        for Cut { id, heard: words, played } in cuts {
            let milliseconds = played.as_millis();
            self.providers.feed(Feed::Truncate { id, milliseconds, heard: words.clone() });
            heard.push((id, words));
        }
        self.signals.push_back(Signal::Hushed(heard));
        if let Some(clear) = clear {
            self.send(clear).await;
        }
    }

    /// Whether the line did as asked. It is kept only when a transfer fails.
    pub(super) async fn leave(&mut self, exit: &Exit) -> bool {
        self.journal.save();
        let Some(line) = &mut self.line else { return false };
        let outcome = line.leave(exit).await;
        let left = outcome.is_ok();
        self.line.take_if(|_| left || exit.number.is_none());
        if let Err(error) = outcome {
            let why = phrase!(
                "the call could not be passed on: {error:#}",
                "no se pudo pasar la llamada: {error:#}"
            );
            self.complain(why).await;
        }
        left
    }

    pub(super) async fn send(&mut self, output: Output) {
        match (&output, &mut self.recorder) {
            (Output::Audio(samples), Some(recorder)) => recorder.play(samples),
            (Output::Clear, Some(recorder)) => recorder.clear(),
            _ => {}
        }
        if let Some(line) = &mut self.line
            && line.send(output).await.is_err()
        {
            self.lose_line();
        }
    }

    pub(super) async fn complain(&mut self, message: Phrase) {
        tracing::warn!(event = "call_problem", call = self.id, cause = logging::cause(&message));
        self.note(&Entry::Problem(Problem { at_ms: self.elapsed(), message })).await;
    }

    pub(super) async fn note(&mut self, entry: &Entry) {
        self.has_ended |= matches!(entry, Entry::Ended { .. });
        self.journal.note(entry);
        self.host.metrics.observe(entry);
        if let Some(line) = &mut self.line
            && line.show(entry).await.is_err()
        {
            self.lose_line();
        }
    }
}
