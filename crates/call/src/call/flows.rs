//! The agent's flows, on the phone.

use cauce_agent::{
    Conversation, Customer, Finished, Incoming, Input, Message, Reply, Start, Status, Trace,
};
use cauce_json::Json;
use cauce_signal::Entry;
use serde::{Deserialize, Serialize};

use super::{
    Call,
    jobs::{News, Work},
    mouth::Role,
};

/// So that large responses cannot make a record too large to send.
const MOST_TRACED_BYTES: usize = 1 << 20;

/// What a record keeps of a turn of the flows.
#[derive(Serialize, Deserialize)]
pub struct TracedTurn {
    pub at_ms: u64,
    pub trace: Trace,
    pub finished: Vec<Finished>,
}

impl TracedTurn {
    /// Otherwise it only names sensitive texts.
    pub fn ran_flows(&self) -> bool {
        !self.trace.runs.is_empty() || !self.finished.is_empty()
    }
}

pub struct FlowTurn {
    conversation: Conversation,
    customer: Customer,
    reply: Reply,
}

impl Call {
    pub(super) fn offer_to_flows(&mut self) {
        let (id, text) = (self.jobs.next_key(&self.header.id), self.answer.question.clone());
        self.run_flows(Input::Message(Incoming { id, text, ..Incoming::default() }));
    }

    /// A flow trusts the values it starts with, so it gets only those that the model cannot set.
    pub(super) fn start_flow(&mut self, flow: String) {
        let (id, text) = (self.jobs.next_key(&self.header.id), self.answer.question.clone());
        let mut variables = self.variables.clone();
        variables
            .retain(|name, _| self.plan.voice.variables.get(name).is_some_and(|v| !v.is_open()));
        self.run_flows(Input::Start(Start { id, flow, text, variables }));
    }

    /// A flow's timeout is in minutes, which no call waits, so the call's own silence stands for it.
    pub(super) fn wake_flow(&mut self) -> bool {
        let due = self.conversation.wake_at().filter(|_| !self.answer.was_woken);
        let Some(due) = due else { return false };
        self.answer.was_woken = true;
        self.jobs.skip_to(due);
        self.run_flows(Input::Wake);
        true
    }

    fn run_flows(&mut self, input: Input) {
        (self.answer.flows_passed, self.answer.is_filed) = (true, true);
        let (plan, node) = (self.plan.clone(), self.route.node.clone());
        let (mut conversation, mut customer) = (self.conversation.clone(), self.customer.clone());
        self.jobs.start(Work::Flow, async move |host, inbox| {
            let (release, persona) = (&plan.release, plan.persona(&node));
            let reply =
                release.flow_turn(persona, &host, &mut conversation, &mut customer, input).await;
            inbox.post(News::Flowed(Box::new(FlowTurn { conversation, customer, reply })));
        });
    }

    pub(super) fn trace(&mut self, turn: TracedTurn) {
        if self.is_simulated() {
            return;
        }
        if turn.ran_flows() {
            let whole = Json::of(&turn);
            self.traced_bytes += whole.view().source().len();
            if self.traced_bytes <= MOST_TRACED_BYTES {
                return self.note(Entry::Flowed(whole));
            }
        }
        // The traces that were kept may hold what this one found to be sensitive.
        let mut sensitive = turn.trace.sensitive;
        sensitive.retain(|text| !self.transcript.hides(text));
        if !sensitive.is_empty() {
            let trace = Trace { sensitive, ..Trace::default() };
            self.note(Entry::Flowed(Json::of(&TracedTurn { trace, finished: Vec::new(), ..turn })));
        }
    }

    pub(super) fn flowed(&mut self, FlowTurn { conversation, customer, reply }: FlowTurn) {
        self.jobs.finish();
        (self.conversation, self.customer) = (conversation, customer);
        let Reply { messages, status, ticket, remembered, trace, finished, .. } = reply;
        self.trace(TracedTurn { at_ms: self.now, trace: trace.clone(), finished });
        self.spend(trace.usage());
        for call in trace.runs.iter().flat_map(|run| &run.calls) {
            self.learn(&call.tool, &call.answer);
        }
        if !remembered.is_empty() {
            let memory = self.customer.memory.clone().into_iter();
            let changed = memory.filter(|(name, _)| remembered.contains(name));
            self.note(Entry::Remembered(changed.collect()));
        }
        self.hide(trace.sensitive);
        if self.is_live() {
            messages.iter().for_each(|message| self.script(&spoken(message), Role::Scripted));
        }
        let is_silent = messages.is_empty();
        match (status, ticket) {
            (_, Some(ticket)) => {
                self.conversation.resolve();
                // The call may go on, and its record keeps only the last ticket.
                ticket.writes.iter().for_each(|it| self.conversation.note_write(it.clone()));
                self.escalate(ticket, None);
            }
            _ if !self.answer.is_owed && is_silent => self.break_silence(),
            (Status::Waiting, _) => self.conclude(""),
            (Status::Ended | Status::Abandoned, _) if is_silent && !self.has_model() => {
                self.conclude(self.plan.phrases.anything_else);
            }
            (Status::Ended, _) if is_silent => self.conclude(self.plan.phrases.anything_else),
            (Status::Delegated, _) => {}
            _ if is_silent => {}
            _ => self.conclude(""),
        }
    }
}

/// Options are numbered, so that a key can pick one.
fn spoken(message: &Message) -> String {
    let options = message.options.iter().zip(1..).map(|(label, n)| format!("\n{n}: {label}."));
    options.fold(message.text.clone(), |text, option| text + &option)
}
