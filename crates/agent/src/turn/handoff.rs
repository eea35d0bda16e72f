//! Passing the conversation to a person.

use cauce_json::Values;

use super::Turn;
use crate::{Message, Status, Ticket, conversation::Active};

impl Turn<'_> {
    /// Hands over to a person for a reason of the agent's own.
    pub(super) fn escalate(&mut self, reason: &str) {
        self.reply.messages.push(Message::text(self.release.agent().handoff_message()));
        let active = self.conversation.active.take();
        self.open_ticket(reason, active, Values::new());
    }

    pub(super) fn open_ticket(&mut self, reason: &str, active: Option<Active>, attached: Values) {
        let ticket = Ticket { attached, ..self.conversation.ticket_about(reason, active.as_ref()) };
        let reason = reason.to_owned();
        (self.reply.status, self.reply.reason) = (Status::Escalated, Some(reason.clone()));
        let finished = active.map(|it| it.finished(Status::Escalated, Some(reason)));
        self.reply.finished.extend(finished);
        self.reply.ticket = Some(ticket);
        self.drop_parked();
        self.conversation.take_over();
    }
}
