//! What each event does to a customer. None of it waits for a turn, so staff always get in first.

use std::rc::Rc;
use std::time::Duration;

use cauce_agent::{Message, Status};
use cauce_api::{Problem, Result};
use cauce_channel::{Channel, Contact, Event, Happening, Letter};
use cauce_locale::phrase;
use serde::{Deserialize, Serialize};

use super::{announce, is_human, outbox};
use crate::customer::{Change, Customer, TicketStatus};
use crate::errand::Errand;

const MOST_WAITING: usize = 200;
/// The id of an entry that staff wrote in the service's own app, which has delivered it.
pub(super) const ECHO: &str = "echo\n";

/// An event, with what its channel said when it came.
#[derive(Clone, Serialize, Deserialize)]
pub struct Arrival {
    pub agent: String,
    pub pause: Duration,
    pub event: Event,
}

impl Arrival {
    pub fn new(channel: &Channel, event: Event) -> Self {
        Self { agent: channel.agent.clone(), pause: channel.burst(), event }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Receive {
    pub arrivals: Vec<Arrival>,
    /// An alias sent them here, so they go no further.
    pub is_forwarded: bool,
}

impl Errand<Customer> for Receive {
    type Answer = ();

    async fn run(self, customer: &Rc<Customer>) -> Result<()> {
        // News of someone who was erased, or who never wrote, must not create them.
        let is_news_of_nobody = |it: &Arrival| {
            use Happening::{HandedBack, Resolved, TakenOver, Undelivered};
            matches!(it.event.happening, Undelivered { .. } | TakenOver | HandedBack | Resolved)
        };
        if customer.state()?.post.is_none() && self.arrivals.iter().all(is_news_of_nobody) {
            return Ok(());
        }
        // A delivery report names the object that sent the message.
        let is_report = |it: &Arrival| matches!(it.event.happening, Happening::Undelivered { .. });
        let audience = match self.arrivals.iter().any(is_report) {
            true => announce::audience(customer).await?,
            false => Vec::new(),
        };
        customer.change(|change| {
            if self.arrivals.iter().any(|it| matches!(it.event.happening, Happening::Wrote(_))) {
                change.require_room()?;
            }
            for arrival in self.arrivals {
                if let Happening::Undelivered { part, cause } = &arrival.event.happening {
                    if change.is_news(&arrival.agent, &arrival.event.id)? {
                        outbox::report(change, &audience, &arrival.agent, *part, cause)?;
                    }
                } else if self.is_forwarded || change.post().aliases.is_home(&arrival.event) {
                    change.admit(arrival)?;
                } else {
                    let now = change.now;
                    change.post().aliases.hold(arrival, now);
                }
            }
            Ok(())
        })
    }
}

impl Change<'_> {
    pub(super) fn require_room(&mut self) -> Result<()> {
        let post = self.post();
        if post.inbox.waiting().len() + post.aliases.waiting().len() < MOST_WAITING {
            return Ok(());
        }
        Err(Problem::too_many(
            phrase!(
                "{MOST_WAITING} messages of this customer are waiting",
                "hay {MOST_WAITING} mensajes de este cliente en espera"
            ),
            5,
        ))
    }

    /// True only the first time for each id.
    pub(super) fn is_news(&mut self, agent: &str, id: &str) -> Result<bool> {
        let (records, name) = (&self.customer.records, format!("{agent}/seen/{id}"));
        let is_new = records.bytes(&name)?.is_none();
        if is_new {
            records.put_bytes(&name, &[])?;
        }
        Ok(is_new)
    }

    pub(super) fn admit(&mut self, arrival: Arrival) -> Result<()> {
        match self.is_news(&arrival.agent, &arrival.event.id)? {
            true => self.apply(arrival),
            false => Ok(()),
        }
    }

    pub(super) fn apply(&mut self, Arrival { agent, pause, event }: Arrival) -> Result<()> {
        let Event { id, at, sequence, contact, happening } = event;
        let (now, own) = (self.now, &self.customer.id);
        let post = self.post();
        post.aliases.note(&contact, &own.customer);
        // A help desk also reports on a customer's earlier conversations.
        let is_current = post.address.is_some()
            && (contact.address.is_none() || contact.address == post.address);
        let desk = own.channel.as_str();
        match happening {
            Happening::Wrote(incoming) => {
                if post.wrote_at.is_none_or(|last| last <= at) {
                    post.wrote_at = Some(at.min(now));
                    self.recognise(contact);
                }
                // The webhook that told of a change of hands may have been lost.
                match incoming.with_staff.filter(|_| self.post().desk.since < at) {
                    Some(true) => self.take_over(&agent, desk)?,
                    Some(false) => self.give_back(&agent, TicketStatus::HandedBack, desk)?,
                    None => {}
                }
                let pause = if self.can_wait(&agent, pause) { pause } else { Duration::ZERO };
                let post = self.post();
                post.inbox.push(
                    Letter { id, order: (at.as_second(), sequence), incoming },
                    now,
                    pause,
                );
                post.agent = agent;
            }
            Happening::Renamed => self.recognise(contact),
            Happening::StaffWrote { name, text } => {
                post.address = contact.address.or(post.address.take());
                let by = name.as_deref().unwrap_or(desk);
                self.step_in(&agent, Some(&format!("{ECHO}{id}")), by, Some(Message::text(text)))?;
            }
            _ if !is_current => {}
            Happening::TakenOver => {
                post.desk.since = now;
                self.take_over(&agent, desk)?;
            }
            Happening::HandedBack => {
                post.desk.since = now;
                self.give_back(&agent, TicketStatus::HandedBack, desk)?;
            }
            Happening::Resolved => {
                post.desk.since = now;
                self.give_back(&agent, TicketStatus::Resolved, desk)?;
            }
            Happening::Undelivered { .. } => {}
        }
        Ok(())
    }

    /// Staff see a message at once, and an answer that beat a timeout must be read before it.
    fn can_wait(&self, agent: &str, pause: Duration) -> bool {
        let deadline = self.state.threads.get(agent).and_then(|thread| thread.agent.wake_at());
        let is_near = |time| self.now.duration_until(time).unsigned_abs() <= pause * 2;
        !is_human(self.state, agent) && !deadline.is_some_and(is_near)
    }

    pub(super) fn recognise(&mut self, contact: Contact) {
        let post = self.post();
        post.address = contact.address.or(post.address.take());
        if !contact.is_partial {
            post.identity.clear();
        }
        post.identity.extend(contact.identity);
        // Until a turn runs, such as when staff write first, they would not know who this is.
        let identity = post.identity.clone();
        if self.state.identity.is_empty() {
            self.state.identity = identity;
        }
    }

    fn take_over(&mut self, agent: &str, by: &str) -> Result<()> {
        self.post().desk.with_staff = true;
        if !is_human(self.state, agent) {
            self.step_in(agent, None, by, None)?;
        }
        Ok(())
    }

    fn give_back(&mut self, agent: &str, status: TicketStatus, by: &str) -> Result<()> {
        self.post().desk.with_staff = false;
        let Some(thread) = self.state.threads.get_mut(agent) else { return Ok(()) };
        match thread.holder {
            Some(ticket) => drop(self.close_ticket(agent, ticket, status, by)?),
            None if status == TicketStatus::Resolved => {
                thread.agent.resolve();
                thread.interventions += 1;
                self.drop_runs(agent, Status::Abandoned, None);
            }
            None => {}
        }
        Ok(())
    }
}
