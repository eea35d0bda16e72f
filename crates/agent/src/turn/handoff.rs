//! Passing the conversation to a person.

use cauce_json::Values;

use super::Turn;
use crate::{Message, Status, Ticket, Write, conversation::Active};

impl Turn<'_> {
    /// Hands over to a person for a reason of the agent's own.
    pub(super) fn escalate(&mut self, reason: &str) {
        self.reply.messages.push(Message::text(self.release.agent().handoff_message()));
        let active = self.conversation.active.take();
        self.open_ticket(reason, active, Values::new());
    }

    pub(super) fn open_ticket(&mut self, reason: &str, active: Option<Active>, attached: Values) {
        let conversation = &self.conversation;
        let runs = conversation.parked.iter().chain(&active).map(|it| &it.run);
        let writes: Vec<Write> =
            conversation.writes.iter().chain(runs.flat_map(|run| run.writes())).cloned().collect();
        let parked = conversation.parked.iter().map(|it| it.run.flow().to_owned());
        let pending = conversation.queued.iter().map(|it| it.0.clone()).chain(parked).collect();
        let (reason, flow) = (reason.to_owned(), active.as_ref().map(|it| it.run.flow().into()));
        (self.reply.status, self.reply.reason) = (Status::Escalated, Some(reason.clone()));
        let finished = active.map(|it| it.finished(Status::Escalated, Some(reason.clone())));
        self.reply.finished.extend(finished);
        self.reply.ticket = Some(Ticket { reason, flow, attached, writes, pending });
        self.drop_parked();
        self.conversation.take_over();
    }
}
