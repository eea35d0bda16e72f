//! The call's slow work. One job runs at a time, owns none of the call's state, and reports
//! through [`News`].

use std::{cell::RefCell, collections::VecDeque, rc::Rc};

use cauce_agent::{
    Completion, ModelError, ToolAnswer,
    effects::{Effect, EffectHost, Event, Executor, Task, TaskId},
};
use cauce_locale::phrase;
use jiff::{SignedDuration, Timestamp};

use super::{Call, actions::Batch, flows::FlowTurn, sentences::Sentences};

pub enum Work {
    /// `line` is the utterance of a speech-to-speech model.
    Reply {
        sentences: Sentences,
        sources: Vec<String>,
        line: Option<u64>,
    },
    Tools(Batch),
    Check,
    Flow,
    Analysis,
}

impl Work {
    /// How long it may go with no news.
    fn patience_ms(&self) -> u64 {
        match self {
            Self::Check => 5000,
            Self::Reply { line: None, .. } => 12_000,
            Self::Analysis => 20_000,
            Self::Reply { .. } | Self::Tools(_) | Self::Flow => 60_000,
        }
    }
}

pub enum News {
    Text(String),
    Completed(Result<Completion, ModelError>),
    /// The position of a call in its batch, and its answer.
    Ran(usize, ToolAnswer),
    Checked(ToolAnswer),
    Flowed(Box<FlowTurn>),
}

#[derive(Clone, Default)]
pub struct Inbox(Rc<RefCell<VecDeque<News>>>);

impl Inbox {
    pub fn post(&self, news: News) {
        self.0.borrow_mut().push_back(news);
    }
}

struct Job {
    work: Work,
    task: TaskId,
    inbox: Inbox,
    heard_at: u64,
}

pub struct Jobs {
    executor: Executor,
    started_at: Timestamp,
    now: u64,
    started: u32,
    job: Option<Job>,
    /// When each sleeping effect is over.
    sleeps: Vec<(u64, u32)>,
    effects: Vec<Effect>,
}

impl Jobs {
    pub fn new(started_at: Timestamp) -> Self {
        let (now, started, job, sleeps, effects) = Default::default();
        Self { executor: Executor::new(started_at), started_at, now, started, job, sleeps, effects }
    }

    pub fn clock(&self) -> Timestamp {
        let elapsed = SignedDuration::from_millis(self.now.try_into().unwrap_or(i64::MAX));
        self.started_at.saturating_add(elapsed).unwrap_or(self.started_at)
    }

    pub fn pass_time(&mut self, now: u64) {
        self.now = now;
        self.executor.set_time(self.clock());
        for (_, id) in self.sleeps.extract_if(.., |(until, _)| *until <= now) {
            self.executor.deliver(Event::done(id));
        }
    }

    /// Lets the next job believe that it is later, until time next passes.
    pub fn skip_to(&mut self, later: Timestamp) {
        self.executor.set_time(later);
    }

    pub fn deliver(&mut self, event: Event) {
        self.executor.deliver(event);
    }

    /// A name for the next job that no other job of any call has.
    pub fn next_key(&self, call: &str) -> String {
        format!("{call}/{}", self.started)
    }

    pub fn start(&mut self, work: Work, run: impl AsyncFnOnce(EffectHost, Inbox) + 'static) {
        self.finish();
        let (host, inbox) = (self.executor.host(), Inbox::default());
        let own = inbox.clone();
        let task = self.executor.spawn(async move { run(host, own).await });
        self.started += 1;
        self.job = Some(Job { work, task, inbox, heard_at: self.now });
    }

    /// Cancels whatever the job still waits for, and drops its unread news.
    pub fn finish(&mut self) -> Option<Work> {
        let job = self.job.take()?;
        self.executor.abort(job.task);
        Some(job.work)
    }

    pub fn work(&mut self) -> Option<&mut Work> {
        self.job.as_mut().map(|job| &mut job.work)
    }

    pub fn is_idle(&self) -> bool {
        self.job.is_none()
    }

    pub fn is_replying(&self) -> bool {
        matches!(self.job, Some(Job { work: Work::Reply { .. }, .. }))
    }

    pub fn deadline(&self) -> Option<u64> {
        self.job.as_ref().map(|job| job.heard_at + job.work.patience_ms())
    }

    pub fn wake_at(&self) -> Option<u64> {
        self.sleeps.iter().map(|(until, _)| *until).min()
    }

    pub fn next_news(&mut self) -> Option<News> {
        self.run();
        let job = self.job.as_mut()?;
        let news = job.inbox.0.borrow_mut().pop_front()?;
        job.heard_at = self.now;
        Some(news)
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    fn run(&mut self) {
        loop {
            let effects = self.executor.run();
            if effects.is_empty() {
                return;
            }
            effects.into_iter().for_each(|effect| self.sort(effect));
        }
    }

    fn sort(&mut self, effect: Effect) {
        let sleep = self.sleeps.iter().position(|(_, id)| *id == effect.id);
        match (&effect.task, sleep) {
            (Task::Sleep { milliseconds }, _) => {
                self.sleeps.push((self.now + u64::from(*milliseconds), effect.id));
            }
            (Task::Cancel, Some(position)) => drop(self.sleeps.remove(position)),
            // A call is never run twice, so its writes need no journal.
            (Task::Record { .. } | Task::Amend { .. }, _) => {
                self.executor.deliver(Event::done(effect.id));
            }
            _ => self.effects.push(effect),
        }
    }
}

impl Call {
    pub(super) fn take_news(&mut self, news: News) {
        match news {
            News::Text(text) => self.written(&text),
            News::Completed(outcome) if self.jobs.is_replying() => self.completed(outcome),
            News::Completed(outcome) => self.analysed(outcome),
            News::Ran(position, answer) => self.ran(position, answer),
            News::Checked(answer) => self.checked(answer),
            News::Flowed(turn) => self.flowed(*turn),
        }
    }

    pub(super) fn time_out(&mut self) {
        let cause = phrase!("there was no answer in time", "no hubo respuesta a tiempo");
        match self.jobs.work() {
            Some(Work::Reply { .. } | Work::Analysis) => {
                self.take_news(News::Completed(Err(ModelError(cause))));
            }
            Some(Work::Tools(batch)) => {
                let late: Vec<_> = batch.unanswered().collect();
                late.into_iter()
                    .for_each(|position| self.ran(position, ToolAnswer::failed(&cause)));
            }
            Some(Work::Check) => self.checked(ToolAnswer::failed(cause)),
            Some(Work::Flow) | None => {
                self.jobs.finish();
                self.give_up(phrase!(
                    "a flow did not finish its turn in time",
                    "un flujo no terminó su turno a tiempo"
                ));
            }
        }
    }
}
