//! One call: its loop, which tells the engine what happens.

mod effects;
mod hearing;
mod orders;

use std::{collections::VecDeque, sync::Arc};

use anyhow::Result;
use cauce_audio::{
    Recorder,
    frames::{Input, Output},
};
use cauce_locale::{Phrase, phrase};
use cauce_signal::{Ending, Entry, Exit, Signal, Start};
use effects::Effects;
pub use effects::{Effect, Event};
use hearing::Hearing;
use tokio::{
    sync::{mpsc, watch::Receiver},
    task::yield_now,
    time::{Instant, sleep_until},
};

use crate::{
    engine::Instance,
    host::{Host, Phase},
    lines::Line,
    logging,
    playout::Playout,
    providers::{Job, Piece, Providers},
    spool::Journal,
    workspace::Source,
};

/// What a call's other tasks have to report.
pub enum News {
    Signal(Signal),
    Speech(u64, Piece),
    Event(Event, Vec<u8>),
    /// Why a provider failed, for the record.
    Trouble(Phrase),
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
    id: String,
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

pub fn log_refusal(outcome: Result<()>) {
    if let Err(error) = outcome {
        tracing::warn!(event = "call_refused", cause = logging::cause(error));
    }
}

pub async fn run(host: Arc<Host>, line: impl Line, mut start: Start) -> Result<()> {
    start.header.started_at = jiff::Timestamp::now().to_string();
    (start.stt, start.tts) = (host.options.stt.clone(), host.options.tts.clone());
    let (inbox, news) = mpsc::unbounded_channel();
    let inbox = Inbox(inbox);
    let session = Session {
        id: start.header.id.clone(),
        line: Some(line),
        started: Instant::now(),
        journal: host.spool.open(&start.header)?,
        recorder: None,
        hearing: Hearing::default(),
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
    let journal = session.serve(start, news).await;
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
        let why = phrase!("the engine stopped: {}", "el motor se detuvo: {}", error.root_cause());
        self.complain(why).await;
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
                    News::Trouble(message) => self.complain(message).await,
                },
                () = &mut alarm, if due.is_some() => self.follow(engine.wake(self.elapsed()).await?).await,
                input = receive(&mut self.line) => self.take(input),
                // The disk waits until the requests that were just ordered have left.
                () = yield_now(), if self.journal.has_news => self.journal.save(),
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
                let at_ms = self.elapsed();
                self.record(|recorder| recorder.hear(at_ms, &samples));
                self.hearing.hear(&samples, &self.providers, &mut self.signals);
            }
            Input::Digit(key) => self.signals.push_back(Signal::Digit(key)),
            Input::Mark(mark) => self.playout.confirm(mark, &mut self.signals),
            Input::Malformed => drop(self.host.metrics.malformed.inc()),
            Input::Closed => self.lose_line(),
        }
    }

    fn record(&mut self, change: impl FnOnce(&mut Recorder) -> Result<()>) {
        if let Some(Err(error)) = self.recorder.as_mut().map(change) {
            tracing::error!(
                event = "recording_failed",
                call = self.id,
                cause = logging::cause(error)
            );
            self.recorder = None;
        }
    }

    fn lose_line(&mut self) {
        self.line = None;
        self.signals.push_back(Signal::HungUp);
    }
}

async fn receive(line: &mut Option<impl Line>) -> Input {
    match line {
        Some(line) => line.receive().await,
        None => std::future::pending().await,
    }
}
