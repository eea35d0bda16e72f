//! Tickets, and a conversation's passing from the bot to people and back.

use cauce_agent::{Message, Status, Write};
use cauce_api::{Problem, Result};
use cauce_json::Values;
use cauce_locale::phrase;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Change, Customer, Entry, EntryKind};
use crate::address::TicketId;
use crate::list::{self, Item, Row};

/// The reason of the ticket that opens when staff step in unasked.
pub const STAFF: &str = "staff";
/// A list keeps only a [`Stub`] of a larger ticket, which is fetched when its page is read.
const LARGEST_LISTED: usize = 8 << 10;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TicketStatus {
    Open,
    /// The bot starts afresh with the next message.
    Resolved,
    /// The bot goes on, knowing what was said.
    HandedBack,
}

/// What a search looks at, and the ticket's id.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stub {
    pub stub_of: String,
    customer: String,
    identity: Values,
    reason: String,
}

/// A case for a person.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Ticket {
    pub id: String,
    pub conversation: String,
    pub agent: String,
    pub channel: String,
    pub customer: String,
    /// What the channel vouched for when it opened, such as a name or a phone number.
    #[serde(default)]
    pub identity: Values,
    pub reason: String,
    /// The flow that escalated.
    pub flow: Option<String>,
    /// The variables that it attached.
    pub attached: Values,
    /// The run's calls that may have changed something.
    pub writes: Vec<Write>,
    /// Other flows that the customer asked for and did not get to.
    pub pending: Vec<String>,
    pub status: TicketStatus,
    #[schemars(with = "String")]
    pub opened_at: Timestamp,
    #[schemars(with = "Option<String>")]
    pub closed_at: Option<Timestamp>,
    pub closed_by: Option<String>,
    /// The number of the entry that closed it.
    pub last_entry: Option<u32>,
}

fn ticket_name(agent: &str, number: u32) -> String {
    format!("{agent}/ticket/{number:010}")
}

impl Customer {
    pub fn ticket(&self, agent: &str, number: u32) -> Result<Ticket> {
        self.records.get(&ticket_name(agent, number))?.ok_or_else(TicketId::not_found)
    }
}

impl Change<'_> {
    /// If the bot has fallen silent and no other ticket is the cause, closing this one ends that.
    pub fn open_ticket(&mut self, agent: &str, case: cauce_agent::Ticket) -> Result<TicketId> {
        let id = self.customer.id.with(agent).ticket(self.next_number());
        let thread = self.thread(agent);
        thread.open_tickets += 1;
        if thread.agent.is_human() {
            thread.holder.get_or_insert(id.number);
        }
        let ticket = Ticket {
            id: id.to_string(),
            conversation: id.conversation.to_string(),
            agent: agent.to_owned(),
            channel: self.customer.id.channel.clone(),
            customer: self.customer.id.customer.clone(),
            identity: self.state.identity.clone(),
            reason: case.reason,
            flow: case.flow,
            attached: case.attached,
            writes: case.writes,
            pending: case.pending,
            status: TicketStatus::Open,
            opened_at: self.now,
            closed_at: None,
            closed_by: None,
            last_entry: None,
        };
        self.save_ticket(id.number, ticket)?;
        crate::metrics::count("cauce_tickets_total", String::new());
        Ok(id)
    }

    /// Closing a ticket again changes nothing.
    pub fn close_ticket(
        &mut self,
        agent: &str,
        number: u32,
        status: TicketStatus,
        by: &str,
    ) -> Result<Ticket> {
        let ticket = self.customer.ticket(agent, number)?;
        if ticket.status != TicketStatus::Open {
            return Ok(ticket);
        }
        let is_resolved = status == TicketStatus::Resolved;
        let thread = self.thread(agent);
        thread.open_tickets = thread.open_tickets.saturating_sub(1);
        if thread.holder.take_if(|holder| *holder == number).is_some() {
            if is_resolved {
                thread.agent.resolve()
            } else {
                thread.agent.hand_back()
            }
            thread.interventions += 1;
            thread.status = Status::Ended;
        }
        let kind = if is_resolved { EntryKind::Resolved } else { EntryKind::HandedBack };
        let (by, id) = (Some(by.to_owned()), Some(ticket.id.clone()));
        let entry = self.append(agent, None, Entry { kind, by, ticket: id, ..Entry::default() })?;
        let (closed_at, last_entry) = (Some(entry.at), Some(entry.number));
        let ticket = Ticket { status, closed_at, closed_by: entry.by, last_entry, ..ticket };
        self.save_ticket(number, ticket.clone())?;
        Ok(ticket)
    }

    /// Silences the bot until the conversation's ticket is closed. With a message, staff wrote it.
    pub fn step_in(
        &mut self,
        agent: &str,
        id: Option<&str>,
        by: &str,
        message: Option<Message>,
    ) -> Result<Entry> {
        let thread = self.thread(agent);
        let flow = thread.agent.flow().map(str::to_owned);
        thread.interventions += 1;
        match &message {
            Some(message) => thread.agent.staff_said(&message.text),
            None => thread.agent.take_over(),
        }
        let case = cauce_agent::Ticket { reason: STAFF.to_owned(), flow, ..Default::default() };
        let ticket = thread.holder.is_none().then(|| self.open_ticket(agent, case)).transpose()?;
        self.drop_runs(agent, Status::Human, Some(STAFF));
        let entry = Entry {
            kind: if message.is_some() { EntryKind::Reply } else { EntryKind::TakenOver },
            by: Some(by.to_owned()),
            messages: Vec::from_iter(message),
            ticket: ticket.map(|id| id.to_string()),
            ..Entry::default()
        };
        self.append(agent, id, entry)
    }

    /// Fails unless the ticket is open.
    pub fn require_open(&self, agent: &str, number: u32) -> Result<()> {
        match self.customer.ticket(agent, number)?.status {
            TicketStatus::Open => Ok(()),
            _ => Err(Problem::conflict(phrase!(
                "this ticket is closed; reply in its conversation instead",
                "este ticket está cerrado; responde en su conversación"
            ))),
        }
    }

    fn save_ticket(&mut self, number: u32, ticket: Ticket) -> Result<()> {
        self.customer.records.put(&ticket_name(&ticket.agent, number), &ticket)?;
        if self.customer.id.is_test() {
            return Ok(());
        }
        let item = Item::of(&ticket);
        let is_small = item.text().len() <= LARGEST_LISTED;
        let Ticket { id, customer, identity, reason, .. } = ticket;
        let row = Row {
            list: list::TICKETS.into(),
            agent: ticket.agent.clone(),
            key: number.to_string(),
            tag: cauce_api::name_of(ticket.status),
            at: ticket.opened_at,
            item: if is_small {
                item
            } else {
                Item::of(&Stub { stub_of: id, customer, identity, reason })
            },
        };
        self.list(row, list::SOON);
        Ok(())
    }
}
