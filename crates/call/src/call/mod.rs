//! One call's state machine. Signals and finished jobs only change its state; [`Call::settle`]
//! then does whatever that state calls for, so no order of events needs a case of its own.

mod actions;
mod ear;
mod floor;
mod flows;
mod history;
mod jobs;
mod mouth;
mod parting;
mod prompt;
mod reply;
mod route;
mod sensitive;
mod sentences;
mod transcript;
mod variables;

pub use flows::TracedTurn;

use std::rc::Rc;

use cauce_agent::{
    Completion, Conversation, Customer, ModelError, Prompt,
    effects::{Effect, Event},
};
use cauce_json::{Json, Values};
use cauce_locale::{Phrase, phrase};
use cauce_signal::{
    Ending, Entry, Header, Line, MachineAction, Order, Problem, Signal, Start, Transcriber, Voice,
};
use cauce_template::Template;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Plan, plan::Node};
use ear::{Ear, Said};
use history::History;
use jobs::Jobs;
use mouth::Mouth;
use parting::Phase;
use reply::Answer;
use route::Route;
use transcript::Transcript;

/// What the host must do now.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "CallStep")]
pub struct Step {
    pub orders: Vec<Order>,
    pub effects: Vec<Effect>,
    /// When to wake the call if nothing happens first. It replaces any earlier time.
    pub wake_at: Option<u64>,
}

/// A time, and what to do then.
type Alarm = (u64, fn(&mut Call));

/// Times are milliseconds since the call began.
pub struct Call {
    plan: Rc<Plan>,
    header: Header,
    host_voice: Voice,
    now: u64,
    orders: Vec<Order>,
    phase: Phase,
    jobs: Jobs,
    ear: Ear,
    mouth: Mouth,
    route: Route,
    history: History,
    /// The caller's finished turns that the agent has not taken up yet.
    unheeded: Vec<Said>,
    answer: Answer,
    /// When either side was last heard.
    quiet_since: u64,
    was_nudged: bool,
    failures_in_a_row: u8,
    variables: Values,
    /// Writes that must not be sent again, with what they answered.
    writes: Vec<actions::Write>,
    conversation: Conversation,
    customer: Customer,
    transcript: Transcript,
    traced_bytes: usize,
    /// In a simulation, what the model would be asked.
    pub(crate) asked: Option<Prompt>,
}

impl Call {
    pub fn start(plan: Rc<Plan>, start: Start) -> (Self, Step) {
        let Start { header, variables, memory, answered_by_machine, stt, tts } = start;
        let phone = header.caller();
        let identity = (!phone.is_empty()).then(|| ("phone".into(), Json::from(phone)));
        let mut call = Self {
            host_voice: tts.unwrap_or_default(),
            now: 0,
            orders: Vec::new(),
            phase: Phase::Live,
            jobs: Jobs::new(header.started_at.parse().unwrap_or_default()),
            ear: Ear::new(plan.voice.response_speed, plan.release.agent().locale),
            mouth: Mouth::default(),
            route: Route::new(plan.main.clone()),
            history: History::default(),
            unheeded: Vec::new(),
            answer: Answer::default(),
            quiet_since: 0,
            was_nudged: false,
            failures_in_a_row: 0,
            variables: Values::new(),
            writes: Vec::new(),
            conversation: Conversation::default(),
            customer: Customer { id: phone.into(), identity: Values::from_iter(identity), memory },
            transcript: Transcript::default(),
            traced_bytes: 0,
            asked: None,
            header,
            plan,
        };
        variables.iter().for_each(|(name, value)| drop(call.set(name, value.view())));
        call.open(stt, answered_by_machine);
        let step = call.settle();
        (call, step)
    }

    pub fn signal(&mut self, at_ms: u64, signal: Signal) -> Step {
        self.pass_time(at_ms);
        match signal {
            Signal::SpeechStarted => self.ear.speech_started(self.now),
            Signal::SpeechStopped => self.ear.speech_stopped(self.now),
            Signal::Words(words) => self.ear.words(&words, self.now),
            Signal::Guess(words) => self.ear.guess(words),
            Signal::Transcribed => self.ear.transcribed(),
            Signal::Digit(key) => self.ear.key(key, self.now),
            Signal::Deaf { lasting: false } => self.ear.garbled(),
            Signal::Deaf { lasting: true } => self.give_up(phrase!(
                "the caller cannot be transcribed",
                "no se puede transcribir a quien llama"
            )),
            Signal::Playing(id) => self.playing(id),
            Signal::Played(id) => self.played(id),
            Signal::Hushed(heard) => self.hushed(&heard),
            Signal::Mute(id) => self.mute(id),
            Signal::Responded { id, text, calls, tokens } => {
                self.responded(id, text, calls, tokens);
            }
            Signal::Subagents(ids) => self.route.existing = Some(ids),
            Signal::Transferred => self.transferred(),
            Signal::TransferFailed => self.transfer_failed(),
            Signal::Closing => self.excuse(Ending::Shutdown),
            Signal::HungUp => self.hung_up(),
        }
        self.settle()
    }

    /// News of an effect.
    pub fn deliver(&mut self, at_ms: u64, event: Event) -> Step {
        self.pass_time(at_ms);
        self.jobs.deliver(event);
        self.settle()
    }

    pub fn wake(&mut self, at_ms: u64) -> Step {
        self.pass_time(at_ms);
        self.settle()
    }

    /// Answers what a simulation was `asked`; with nothing, the built-in reader does.
    pub(crate) fn stand_in(
        &mut self,
        at_ms: u64,
        outcome: Option<Result<Completion, ModelError>>,
    ) -> Step {
        self.pass_time(at_ms);
        match outcome {
            Some(outcome) => {
                outcome.iter().for_each(|completion| self.written(&completion.text));
                self.completed(outcome);
            }
            None => self.reply_with_no_model(),
        }
        self.settle()
    }

    pub(crate) fn node(&self) -> &Node {
        &self.route.node
    }

    fn open(&mut self, host_stt: Option<Transcriber>, answered_by_machine: bool) {
        let plan = self.plan.clone();
        self.begin_route();
        if plan.voice.recording {
            self.orders.push(Order::Record);
        }
        let machine = &plan.voice.answering_machine;
        if answered_by_machine && machine.action == MachineAction::HangUp {
            return self.part("", Ending::AnsweringMachine, None);
        }
        if let Err(cause) = self.connect(host_stt) {
            self.problem(cause);
            self.excuse(Ending::ProviderFailed);
            self.announce();
        } else if answered_by_machine && machine.action == MachineAction::LeaveMessage {
            let message = self.render(&Template::new(&machine.message));
            self.part(&message, Ending::AnsweringMachine, None);
        }
    }

    fn connect(&mut self, host_stt: Option<Transcriber>) -> Result<(), Phrase> {
        if self.is_simulated() {
            return Ok(());
        }
        let language = self.plan.language().map(str::to_owned);
        let order = if self.plan.is_live_session() {
            let mut realtime = self.plan.voice.realtime.clone().unwrap_or_default();
            realtime.api_key = self.key(realtime.api_key)?;
            let (instructions, tools) = self.session_setup();
            Order::Converse { realtime, language, instructions, tools }
        } else {
            self.voice_of(&self.plan.main)?;
            let stt = self.plan.voice.stt.clone().or(host_stt);
            let mut stt = stt.ok_or_else(|| {
                phrase!(
                    "neither the agent nor the voice host has an `stt`",
                    "ni el agente ni el servidor de voz tienen `stt`"
                )
            })?;
            stt.api_key = self.key(stt.api_key)?;
            self.ear.listen_through(stt.provider);
            Order::Listen { stt, language }
        };
        self.orders.push(order);
        Ok(())
    }

    fn key(&self, setting: Option<String>) -> Result<Option<String>, Phrase> {
        let fill = |setting: String| self.plan.release.secrets().fill(&setting);
        setting.map(fill).transpose().map_err(|error| error.0)
    }

    fn is_simulated(&self) -> bool {
        self.header.line == Line::Simulation
    }

    fn pass_time(&mut self, at_ms: u64) {
        self.now = self.now.max(at_ms);
        self.jobs.pass_time(self.now);
        if !self.is_quiet() {
            self.quiet_since = self.now;
        }
    }

    fn is_quiet(&self) -> bool {
        self.mouth.is_empty() && !self.ear.is_open()
    }

    fn settle(&mut self) -> Step {
        loop {
            if let Some(news) = self.jobs.next_news() {
                self.take_news(news);
            } else if !self.advance() {
                break;
            }
        }
        self.hold_while_the_caller_speaks();
        self.note_transcript();
        let alarms = self.alarms().into_iter().flatten().map(|(at, _)| at);
        Step {
            wake_at: alarms.chain(self.pause_at()).chain(self.jobs.wake_at()).min(),
            orders: std::mem::take(&mut self.orders),
            effects: self.jobs.take_effects(),
        }
    }

    /// Does the first thing that is due, and says whether there was any.
    fn advance(&mut self) -> bool {
        let has_moved = match self.phase {
            Phase::Live => self.yield_floor(),
            _ => self.go_on_parting(),
        };
        if has_moved {
            return true;
        }
        let due = self.alarms().into_iter().flatten().find(|(at, _)| *at <= self.now);
        due.map(|(_, ring)| ring(self)).is_some() || self.is_live() && self.proceed()
    }

    /// Ringing an alarm must change the state that set it.
    fn alarms(&self) -> [Option<Alarm>; 6] {
        let always = |at: Option<u64>, ring: fn(&mut Self)| at.map(|at| (at, ring));
        let live = |at: Option<u64>, ring| always(at.filter(|_| self.is_live()), ring);
        let limit = u64::from(self.plan.voice.limits.call_seconds) * 1000;
        [
            always(self.jobs.deadline(), Self::time_out),
            always(self.phase.deadline(), Self::stop_waiting),
            live(Some(limit), Self::run_out_of_time),
            live(self.ear.ends_at(), Self::close_turn),
            live(self.cue_at(), Self::cue),
            live(self.silence_ends_at(), Self::break_silence),
        ]
    }

    /// The agent's next move, once the caller has finished.
    fn proceed(&mut self) -> bool {
        if self.ear.is_open() || self.mouth.is_hushing() {
            return false;
        }
        self.say_script()
            || self.jobs.is_idle()
                && (self.heed() || self.follow_triggers() || self.greet() || self.reply())
    }

    fn note(&mut self, entry: Entry) {
        self.orders.push(Order::Note(entry));
    }

    fn problem(&mut self, message: Phrase) {
        self.note(Entry::Problem(Problem { at_ms: self.now, message }));
    }
}
