//! One call: tells the engine what happens and does what it says.

mod effects;
mod hearing;

use std::{collections::VecDeque, sync::Arc, time::Duration};

use anyhow::Result;
use cauce_locale::{Phrase, phrase};
use cauce_signal::{Ending, Entry, Exit, Order, Problem, Signal, Start};
use effects::Effects;
pub use effects::{Effect, Event};
use hearing::Hearing;
use tokio::{
    sync::{mpsc, watch::Receiver},
    time::{Instant, sleep_until},
};
use tracing::Instrument;

use crate::{
    audio::Recorder,
    engine::{Instance, Step},
    host::{Host, Phase},
    lines::{Input, Line, Output},
    playout::{Cut, Playout},
    providers::{Conversation, Feed, Job, Piece, Providers, Script},
    spool::Journal,
    workspace::Source,
};

/// What a call's other tasks have to report.
pub enum News {
    Signal(Signal),
    Speech(u64, Piece),
    Event(Event, Vec<u8>),
    /// Why a provider failed, for the record.
    Trouble(String),
}

#[derive(Clone)]
pub struct Inbox(mpsc::UnboundedSender<News>);

impl Inbox {
    /// News for a call that is over goes nowhere.
    pub fn post(&self, news: News) {
        self.0.send(news).unwrap_or_default();
    }
}

struct Session<L> {
    host: Arc<Host>,
    /// Absent once the caller has gone; the engine may still be finishing the record.
    line: Option<L>,
    started: Instant,
    /// Dropped before the journal, whose release tells the spool that the recording is whole.
    recorder: Option<Recorder>,
    journal: Journal,
    hearing: Hearing,
    playout: Playout,
    providers: Providers,
    effects: Effects,
    signals: VecDeque<Signal>,
    wake_at: Option<Instant>,
    rescue: Exit,
    has_ended: bool,
    is_closed: bool,
}

pub fn log(outcome: Result<()>) {
    if let Err(error) = outcome {
        tracing::warn!("a call could not be taken: {error:#}");
    }
}

pub async fn run(host: Arc<Host>, line: impl Line, mut start: Start) -> Result<()> {
    start.header.started_at = jiff::Timestamp::now().to_string();
    (start.stt, start.tts) = (host.options.stt.clone(), host.options.tts.clone());
    let (inbox, news) = mpsc::unbounded_channel();
    let inbox = Inbox(inbox);
    let session = Session {
        line: Some(line),
        started: Instant::now(),
        journal: host.spool.open(&start.header)?,
        recorder: None,
        hearing: Hearing::new(),
        playout: Playout::default(),
        providers: Providers::new(host.clone(), inbox.clone()),
        effects: Effects::new(host.clone(), inbox.clone(), &start.header.agent),
        signals: VecDeque::new(),
        wake_at: None,
        rescue: Exit::default(),
        has_ended: false,
        is_closed: false,
        host: host.clone(),
    };
    let agent = start.header.agent.clone();
    let watcher = tokio::spawn(watch(host.clone(), host.phase.subscribe(), inbox, agent));
    let span = tracing::info_span!("call", id = start.header.id);
    let journal = session.serve(start, news).instrument(span).await;
    watcher.abort();
    journal.close().await;
    host.spool.wake();
    Ok(())
}

/// Passes on what changes outside the call. While this runs, the call counts as live.
async fn watch(host: Arc<Host>, mut phase: Receiver<Phase>, inbox: Inbox, agent: String) {
    let mut releases = host.releases.subscribe();
    loop {
        let signal = tokio::select! {
            _ = releases.changed() => {
                let subagents = host.release().listing(&agent).map(|now| now.subagents.clone());
                Signal::Subagents(subagents.unwrap_or_default())
            }
            _ = phase.changed() => match *phase.borrow() {
                Phase::Closing => Signal::Closing,
                Phase::Open | Phase::Draining => continue,
            },
        };
        inbox.post(News::Signal(signal));
    }
}

impl<L: Line> Session<L> {
    async fn serve(mut self, start: Start, news: mpsc::UnboundedReceiver<News>) -> Journal {
        let Err(error) = self.converse(start, news).await else { return self.journal };
        self.complain(phrase!(
            "the engine stopped: {}",
            "el motor se detuvo: {}",
            error.root_cause()
        ))
        .await;
        self.host.metrics.traps.inc();
        self.send(Output::Clear).await;
        let exit = std::mem::take(&mut self.rescue);
        let transferred = self.leave(&exit).await;
        if !self.has_ended {
            let transferred_to = exit.number.filter(|_| transferred);
            let (at_ms, ending) = (self.elapsed(), Ending::Failed);
            self.note(&Entry::Ended { at_ms, ending, transferred_to }).await;
        }
        self.journal
    }

    async fn converse(
        &mut self,
        mut start: Start,
        mut news: mpsc::UnboundedReceiver<News>,
    ) -> Result<()> {
        let (host, release) = (self.host.clone(), self.host.release());
        if let Source::Server(server) = &host.source
            && !start.header.caller().is_empty()
        {
            start.memory = server.memory(start.header.caller()).await.unwrap_or_default();
        }
        let mut engine = host.engine.resume(&release.snapshot).await?;
        let step = engine.start(&start).await?;
        self.follow(step).await;
        let alarm = sleep_until(self.started);
        tokio::pin!(alarm);
        loop {
            self.settle(&mut engine).await?;
            if self.is_closed {
                return Ok(());
            }
            let due = self.wake_at.into_iter().chain(self.playout.deadline()).min();
            if let Some(due) = due.filter(|due| *due != alarm.deadline()) {
                alarm.as_mut().reset(due);
            }
            tokio::select! {
                biased;
                Some(news) = news.recv() => match news {
                    News::Signal(signal) => self.signals.push_back(signal),
                    News::Speech(id, piece) => self.playout.receive(id, piece),
                    News::Event(event, body) => {
                        self.follow(engine.deliver(self.elapsed(), &event, &body).await?).await;
                    }
                    News::Trouble(message) => self.complain(Phrase::of(message)).await,
                },
                () = &mut alarm, if due.is_some() => self.follow(engine.wake(self.elapsed()).await?).await,
                input = receive(&mut self.line) => self.take(input),
            }
        }
    }

    /// Works until both the engine and the line have nothing more to be told.
    async fn settle(&mut self, engine: &mut Instance) -> Result<()> {
        loop {
            while let Some(signal) = self.signals.pop_front() {
                self.follow(engine.signal(self.elapsed(), &signal).await?).await;
            }
            if let Some((id, script, wanted)) = self.playout.next_to_synthesise() {
                self.providers.speak(Job { id, script, wanted });
            }
            for output in self.playout.advance(Instant::now(), &mut self.signals) {
                self.send(output).await;
            }
            if self.signals.is_empty() {
                return Ok(());
            }
        }
    }

    fn elapsed(&self) -> u64 {
        self.started.elapsed().as_millis().try_into().unwrap_or(u64::MAX)
    }

    fn take(&mut self, input: Input) {
        match input {
            Input::Audio(samples) => {
                if let Some(Err(error)) = self.recorder.as_mut().map(|file| file.hear(&samples)) {
                    tracing::error!("the recording stopped: {error:#}");
                    self.recorder = None;
                }
                self.hearing.hear(&samples, &self.providers, &mut self.signals);
            }
            Input::Digit(key) => self.signals.push_back(Signal::Digit(key)),
            Input::Mark(mark) => self.playout.confirm(mark, &mut self.signals),
            Input::Malformed => drop(self.host.metrics.malformed.inc()),
            Input::Closed => self.lose_line(),
        }
    }

    fn lose_line(&mut self) {
        self.line = None;
        self.signals.push_back(Signal::HungUp);
    }

    async fn follow(&mut self, step: Step) {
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
                Err(error) => tracing::error!("the call cannot be recorded: {error:#}"),
            },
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
    async fn leave(&mut self, exit: &Exit) -> bool {
        let Some(line) = &mut self.line else { return false };
        let outcome = line.leave(exit).await;
        let left = outcome.is_ok();
        self.line.take_if(|_| left || exit.number.is_none());
        if let Err(error) = outcome {
            self.complain(phrase!(
                "the call could not be passed on: {error:#}",
                "no se pudo pasar la llamada: {error:#}"
            ))
            .await;
        }
        left
    }

    async fn send(&mut self, output: Output) {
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

    async fn complain(&mut self, message: Phrase) {
        tracing::warn!("{message}");
        self.note(&Entry::Problem(Problem { at_ms: self.elapsed(), message })).await;
    }

    async fn note(&mut self, entry: &Entry) {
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

async fn receive(line: &mut Option<impl Line>) -> Input {
    match line {
        Some(line) => line.receive().await,
        None => std::future::pending().await,
    }
}
