//! Advancing a run with real tools, and what follows from how it stops.

use cauce_flow::{Act, Library, Outcome, Reading, Response, Type, family};
use cauce_json::{Json, Values, plain};

use super::Turn;
use crate::{
    Enclosure, Message, RunTrace, Status, ToolAnswer, ToolCall, conversation::Active,
    release::Pinned,
};

/// What makes a run advance.
pub(super) enum Cue {
    Message(Box<Reading>),
    Silence,
    /// It comes back after another flow.
    Return,
}

impl<'a> Turn<'a> {
    /// Takes the timeout or the expiry that is due, even if the host's timer never fired.
    pub(super) async fn wake(&mut self) {
        let is_due = |it: &mut Active| it.run.deadline().is_some_and(|at| at <= self.setting.now);
        let Some(active) = self.conversation.active.take_if(is_due) else { return };
        if let Some(library) = self.library_of(&active).await {
            self.advance(active, &library, Cue::Silence).await;
        }
    }

    /// Escalates if a version that the run keeps cannot be had.
    pub(super) async fn library_of(&mut self, active: &Active) -> Option<Pinned<'a>> {
        let library = self.release.pinned(self.host, &active.versions).await;
        if let Err(failure) = &library {
            self.note(failure.0.clone());
            self.conversation.active = Some(active.clone());
            self.escalate("flow_error");
        }
        library.ok()
    }

    pub(super) async fn advance(&mut self, mut active: Active, library: &dyn Library, cue: Cue) {
        let mut trace = self.begin_trace(&active, library);
        let (run, context) = (std::mem::take(&mut active.run), self.context(library));
        let mut turn = match cue {
            Cue::Silence => cauce_flow::Turn::wake(run, &context),
            Cue::Return => {
                trace.repeat = true;
                cauce_flow::Turn::repeat(run, &context)
            }
            Cue::Message(reading) => {
                trace.reading = Some((*reading).clone());
                cauce_flow::Turn::hear(run, *reading, &context)
            }
        };
        while let Some(call) = turn.advance(&context) {
            let key = call.write.map(|nth| format!("{}/{nth}/{}", active.stamp, call.tool));
            let made = self.call_tool(ToolCall {
                tool: call.tool,
                params: call.params,
                key: key.unwrap_or_default(),
                save_as_file: call.wants_file,
                ..ToolCall::default()
            });
            let made = made.await;
            turn.answer(response(&made.answer), &context);
            trace.calls.push(made);
        }
        (active.run, trace.outcome) = turn.finish();
        if trace.started || trace.outcome.status == cauce_flow::Status::Escalated {
            trace.handoff_message = Some(context.handoff_message.to_owned());
        }

        if let Some(reading) = &trace.reading {
            self.take_note_of(reading, library, &trace.flow);
        }
        self.sensitive.append(&mut trace.outcome.sensitive);
        self.send(&mut trace.outcome);
        self.settle(active, &trace.outcome);
        self.reply.trace.runs.push(trace);
    }

    fn begin_trace(&self, active: &Active, library: &dyn Library) -> RunTrace {
        let flow = active.run.flow();
        let mut trace = RunTrace {
            run: active.number,
            flow: flow.to_owned(),
            version: active.version(),
            started: active.run.turns() == 0,
            at: self.setting.now,
            closed: !self.setting.open,
            ..RunTrace::default()
        };
        if trace.started {
            trace.locale = Some(self.setting.locale);
            trace.time_zone = Some(self.setting.zone.clone());
            trace.subflows = active.versions.clone();
            trace.subflows.shift_remove(flow);
            let entry = |all: &Values, key: &String| Some((key.clone(), all.get(key)?.clone()));
            for (name, variable) in family(library, flow).into_iter().flat_map(|it| &it.variables) {
                trace.memory.extend(entry(&self.customer.memory, name));
                let key = variable.identity.as_ref();
                trace.identity.extend(key.and_then(|key| entry(&self.customer.identity, key)));
            }
        }
        trace
    }

    fn take_note_of(&mut self, reading: &Reading, library: &dyn Library, flow: &str) {
        if reading.act == Act::Question {
            self.question = Some((self.reply.trace.runs.len(), self.reply.messages.len()));
        }
        for (name, variable) in family(library, flow).into_iter().flat_map(|it| &it.variables) {
            let offered = [&reading.values, &reading.attached, &reading.earlier];
            let mut offered = offered.into_iter().filter_map(|values| values.get(name));
            if variable.sensitive {
                // The run may never come to hold these, and the trace shows them all the same.
                let key = variable.identity.as_ref();
                let known = key.and_then(|key| self.customer.identity.get(key));
                let known = known.into_iter().chain(self.customer.memory.get(name));
                self.sensitive.extend(offered.clone().chain(known).cloned());
                let message = reading.values.get(name).map(|_| self.reply.trace.message.clone());
                self.reply.trace.sensitive.extend(message);
            }
            if matches!(variable.r#type, Type::Document | Type::Email | Type::Phone) {
                self.conversation.given.extend(offered.next().map(|it| (name.clone(), it.clone())));
            }
        }
    }

    pub(crate) fn send(&mut self, outcome: &mut Outcome) {
        for message in &mut outcome.messages {
            let position = self.reply.messages.len();
            self.wordings.extend(message.wording.take().map(|wording| (position, wording)));
            self.reply.messages.push(Message {
                text: message.text.clone(),
                options: message.options.iter().map(|choice| choice.label.clone()).collect(),
                files: message.files.iter().filter_map(enclosure).collect(),
            });
        }
    }

    fn settle(&mut self, active: Active, outcome: &Outcome) {
        for (name, value) in &outcome.remembered {
            if self.customer.memory.insert(name.clone(), value.clone()).as_ref() != Some(value) {
                self.reply.remembered.push(name.clone());
            }
        }
        let agent = self.release.agent();
        self.reply.status = outcome.status.into();
        match self.reply.status {
            Status::Waiting => return self.conversation.active = Some(active),
            Status::Escalated => {
                let reason = outcome.reason.as_deref().unwrap_or_default();
                let attached = outcome.attached.clone().unwrap_or_default();
                return self.open_ticket(reason, Some(active), attached);
            }
            Status::Delegated => {
                active.run.writes().for_each(|write| self.conversation.note_write(write.clone()));
                self.drop_parked();
                self.conversation.queued.clear();
                self.conversation.skill.clone_from(&outcome.skill);
                self.owed = Some(agent.fallback_message());
            }
            Status::Abandoned if outcome.reason.is_none() => self.owed = Some(agent.farewell()),
            _ => {}
        }
        self.reply.finished.push(active.finished(self.reply.status, outcome.reason.clone()));
    }
}

fn response(answer: &ToolAnswer) -> Response {
    match answer.status {
        Some(status) => {
            Response::Answered { status, body: answer.body.clone().unwrap_or_default() }
        }
        None if answer.refused => Response::NotSent,
        None => Response::Unanswered,
    }
}

fn enclosure(file: &Json) -> Option<Enclosure> {
    let link = file.view().get("url").map(|url| Enclosure::Url(plain(url)));
    link.or_else(|| file.to().ok().map(Enclosure::Stored))
}
