//! The interpreter: takes a run from node to node until one waits or ends it.

mod action;
mod collect;
mod extract;
mod hear;
mod nodes;
mod subflow;
mod values;

use std::mem;

use cauce_json::{Json, Values};
use cauce_locale::Phrase;
use cauce_pattern::{PatternError, Work};
use cauce_template::{Budget, Error};

pub use action::{Call, Response};

use crate::{
    Context, Flow, Message, Node, Note, Outcome, Reading, Run, Status, Step,
    frame::Frame,
    node::Target,
    run::{Waiting, silence},
};

pub const MAX_NODES_PER_TURN: usize = 200;

/// A turn under way. Every method takes the same [`Context`].
#[derive(Debug)]
pub struct Turn {
    run: Run,
    /// The innermost of the run's frames, which is kept out of it during the turn.
    frame: Frame,
    next: Next,
    reading: Reading,
    /// Variables cleared in this turn, which its message must not fill again.
    cleared: Vec<String>,
    earlier_writes: usize,
    /// For all the turn's nodes together, or a ring of them would multiply a slow one's cost.
    budget: Budget,
    /// Apart from the budget: a value that exhausts it is only left unread.
    reading_work: Work,
    outcome: Outcome,
}

/// What to do at the frame's node.
#[derive(Debug)]
enum Next {
    Arrive,
    /// The customer answered the node's message.
    Resume(Waiting),
    TimeOut,
    /// Its subflow has ended.
    Return(Box<Frame>),
    Await(Call),
    Stop,
}

/// Why a node could not do its job.
#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error(transparent)]
    Template(#[from] Error),
    #[error("{0}")]
    Flow(Phrase),
}

type Done = Result<(), Fault>;

impl Turn {
    fn open(mut run: Run, context: &Context) -> Self {
        let mut outcome = Outcome::default();
        for frame in &run.frames {
            let Some(flow) = context.library.flow(&frame.flow) else { continue };
            let sensitive = flow.variables.iter().filter(|(_, variable)| variable.sensitive);
            outcome.sensitive.extend(sensitive.filter_map(|(name, _)| frame.value(name).cloned()));
        }
        Self {
            frame: run.frames.pop().unwrap_or_default(),
            earlier_writes: run.writes.len(),
            run,
            next: Next::Stop,
            reading: Reading::default(),
            cleared: Vec::new(),
            budget: Budget::default(),
            reading_work: Work::default(),
            outcome,
        }
    }

    /// The turn that silence causes. It does nothing before the run's deadline.
    pub fn wake(run: Run, context: &Context) -> Self {
        let is_due = run.deadline().is_some_and(|deadline| deadline <= context.setting.now);
        let mut turn = Self::open(run, context);
        if is_due {
            turn.run.waiting = None;
            turn.run.silences += 1;
            turn.next = Next::TimeOut;
        }
        turn
    }

    /// Asks the waiting node's question again, for a run that was set aside.
    pub fn repeat(run: Run, context: &Context) -> Self {
        let mut turn = Self::open(run, context);
        if turn.run.waiting.take().is_some() {
            turn.next = Next::Arrive;
        }
        turn
    }

    /// Goes on until the turn is over, or a tool must be called: then [`Turn::answer`] is next.
    pub fn advance(&mut self, context: &Context) -> Option<Call> {
        self.advance_watched(context, |_| ())
    }

    /// The same, showing `watch` the turn after each step but one that calls a tool.
    pub(crate) fn advance_watched(
        &mut self,
        context: &Context,
        mut watch: impl FnMut(&Self),
    ) -> Option<Call> {
        loop {
            let steps = self.outcome.steps.len();
            match &self.next {
                Next::Stop => return None,
                Next::Await(call) => return Some(call.clone()),
                _ if self.outcome.steps.len() >= MAX_NODES_PER_TURN => {
                    self.give_up("flow_loop", context);
                }
                _ => self.step(context),
            }
            if self.outcome.steps.len() > steps && !matches!(self.next, Next::Await(_)) {
                watch(self);
            }
        }
    }

    pub fn last_step(&self) -> Option<&Step> {
        self.outcome.steps.last()
    }

    /// What a variable of the innermost flow holds now.
    pub fn value(&self, name: &str) -> Option<&Json> {
        self.frame.value(name)
    }

    /// The run is over unless the status is [`Status::Waiting`].
    pub fn finish(mut self) -> (Run, Outcome) {
        self.outcome.prepend(self.reading.answer.as_deref().unwrap_or_default());
        self.run.frames.push(self.frame);
        (self.run, self.outcome)
    }

    fn step(&mut self, context: &Context) {
        let next = mem::replace(&mut self.next, Next::Stop);
        let Some((flow, node)) = self.place(context) else {
            return self.give_up("flow_dead_end", context);
        };
        if matches!(next, Next::TimeOut) {
            return self.time_out(flow, node, context);
        }
        self.begin_step();
        let done = match (next, node) {
            (Next::Resume(waiting), Node::Collect(it)) => self.resume(it, waiting, flow, context),
            (Next::Resume(_), Node::Reply(it)) => self.leave("next", &it.next),
            (Next::Return(inner), Node::Subflow(it)) => self.come_back(it, &inner, flow, context),
            _ => self.arrive(node, flow, context),
        };
        self.settle(done, context);
    }

    fn time_out(&mut self, flow: &Flow, node: &Node, context: &Context) {
        match silence(flow, node).1 {
            None => self.end(Status::Abandoned, Some("expired")),
            // Or a ring of timeouts would write to a silent customer for ever.
            Some(_) if self.run.silences > flow.max_turns => self.give_up("max_turns", context),
            Some((output, target)) => {
                self.begin_step();
                let done = self.leave(output, target);
                self.settle(done, context);
            }
        }
    }

    fn place<'a>(&self, context: &Context<'a>) -> Option<(&'a Flow, &'a Node)> {
        let flow = context.library.flow(&self.frame.flow)?;
        Some((flow, flow.nodes.get(&self.frame.node)?))
    }

    fn begin_step(&mut self) {
        let flow = (!self.run.frames.is_empty()).then(|| self.frame.flow.clone());
        self.outcome.steps.push(Step { flow, node: self.frame.node.clone(), ..Step::default() });
    }

    fn mark_step(&mut self, mark: impl FnOnce(&mut Step)) {
        self.outcome.steps.last_mut().map(mark);
    }

    fn note(&mut self, text: Phrase) {
        let step = self.outcome.steps.len().saturating_sub(1);
        self.outcome.notes.push(Note { step, text });
    }

    fn settle(&mut self, done: Done, context: &Context) {
        // A variable's pattern that ran out of work only refused its value, and raised nothing.
        let is_spent = self.budget.patterns.is_spent();
        let overrun = is_spent.then(|| Error::from(PatternError::TooMuchWork).into());
        if let Some(fault) = done.err().or(overrun) {
            self.note(Phrase::of(fault));
            self.give_up("flow_error", context);
        }
    }

    fn leave(&mut self, output: &str, target: &Target) -> Done {
        self.mark_step(|step| step.output = Some(output.to_owned()));
        target.as_deref().unwrap_or_default().clone_into(&mut self.frame.node);
        self.next = Next::Arrive;
        Ok(())
    }

    fn wait(&mut self, waiting: Waiting, flow: &Flow, context: &Context) -> Done {
        let minutes = flow.nodes.get(&self.frame.node).map_or(0.0, |node| silence(flow, node).0);
        let until = context.setting.now.as_millisecond().saturating_add((minutes * 60e3) as i64);
        self.run.waiting = Some(Waiting { until, ..waiting });
        Ok(())
    }

    fn end(&mut self, status: Status, reason: Option<&str>) {
        (self.next, self.run.waiting) = (Next::Stop, None);
        (self.outcome.status, self.outcome.reason) = (status, reason.map(str::to_owned));
    }

    /// An escalation that the flow did not ask for.
    fn give_up(&mut self, reason: &str, context: &Context) {
        self.hand_over(reason, context.handoff_message.to_owned(), Values::new());
    }

    fn hand_over(&mut self, reason: &str, message: String, attached: Values) {
        self.send(message.into());
        self.outcome.attached = Some(attached);
        self.end(Status::Escalated, Some(reason));
    }

    fn send(&mut self, mut message: Message) {
        if message.text.trim().is_empty() {
            message.text.clear();
        }
        if !(message.text.is_empty() && message.files.is_empty() && message.options.is_empty()) {
            self.outcome.messages.push(message);
        }
    }
}
