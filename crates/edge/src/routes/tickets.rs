//! The tickets that staff work through.

use std::rc::Rc;

use cauce_api::{Context, Encoded, Limit, Nothing, Operation, Page, Paging, Permission, Result};
use cauce_json::Json;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::BODY_WITH_FILES;
use super::staff::{StaffReply, step_in};
use crate::address::TicketId;
use crate::customer::{Customer, Entry, Order, Stub, Ticket, TicketStatus};
use crate::errand::{Errand, Runner, runner};
use crate::list::{self, Filter};

const READ: Permission = Permission::ReadConversations;
const WRITE: Permission = Permission::WriteConversations;
const TRANSCRIPT_ENTRIES: u32 = 50;
/// After this many bytes a page ends early.
const PAGE_BYTES: usize = 8 << 20;

pub const ERRANDS: &[Runner<Customer>] =
    &[runner::<_, Fetch>(), runner::<_, ReadTicket>(), runner::<_, Close>()];

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::get("/v1/tickets", "list_tickets", READ)
            .about("Lists the cases that were handed to people, newest first.")
            .tool()
            .run(list),
        Operation::get("/v1/tickets/{ticket}", "get_ticket", READ)
            .about("Gives a ticket with its transcript.")
            .run(async |context, Nothing| {
                let TicketId { conversation, number } = find(&context, READ)?;
                let read = ReadTicket { agent: conversation.agent, number };
                conversation.customer.ask(&context, &read).await
            }),
        Operation::post("/v1/tickets/{ticket}/replies", "reply_to_ticket", WRITE)
            .about("Writes to the customer of an open ticket.")
            .body_limit(BODY_WITH_FILES)
            .run(async |context, reply: StaffReply| {
                let TicketId { conversation, number } = find(&context, WRITE)?;
                step_in(&context, conversation, Some(number), Some(reply)).await
            }),
        Operation::post("/v1/tickets/{ticket}/resolve", "resolve_ticket", WRITE)
            .about("Closes a ticket. The bot starts afresh with the customer's next message.")
            .run(|context, Nothing| close(context, TicketStatus::Resolved)),
        Operation::post("/v1/tickets/{ticket}/hand-back", "hand_back_ticket", WRITE)
            .about("Closes a ticket. The bot takes the next message, knowing what was said.")
            .run(|context, Nothing| close(context, TicketStatus::HandedBack)),
    ]
}

fn find(context: &Context, permission: Permission) -> Result<TicketId> {
    let id: TicketId = context.param("ticket").parse()?;
    context.actor.require(permission, &id.conversation.agent)?;
    Ok(id)
}

#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
enum Wanted {
    #[default]
    Open,
    Resolved,
    HandedBack,
    All,
}

#[derive(Deserialize, JsonSchema)]
struct Search {
    #[serde(default)]
    status: Wanted,
    agent: Option<String>,
    channel: Option<String>,
    customer: Option<String>,
    /// A customer's whole id, or phone number with its country code, gives theirs. Other words are
    /// looked for in ids, identities and reasons, in about 4,000 tickets a page: a page
    /// may be empty and still have a `next`.
    search: Option<String>,
    limit: Option<Limit>,
    /// The `next` of the page before.
    after: Option<String>,
}

async fn list(context: Context, query: Search) -> Result<Encoded<Page<Ticket>>> {
    let Search { status, agent, channel, customer, search, limit, after } = query;
    let tag = (status != Wanted::All).then(|| cauce_api::name_of(status));
    let filter = Filter { agent, channel, customer, tag, search };
    let rows = list::placed_rows(&context, list::TICKETS, filter, &Paging { limit, after }).await?;
    let (mut page, mut size) = (Page { items: Vec::new(), next: rows.next }, 0);
    for (position, item) in rows.items {
        let Some(ticket) = whole(&context, item).await? else { continue };
        size += ticket.view().source().len();
        page.items.push(ticket);
        if size > PAGE_BYTES {
            page.next = Some(position);
            break;
        }
    }
    Ok(Encoded::new(serde_json::to_vec(&page)?))
}

/// The list has only a stub of a large ticket, whose customer may just have been erased.
async fn whole(context: &Context, item: Json) -> Result<Option<Json>> {
    let Ok(Stub { stub_of, .. }) = item.to() else { return Ok(Some(item)) };
    let TicketId { conversation, number } = stub_of.parse()?;
    let fetch = Fetch { agent: conversation.agent, number };
    match conversation.customer.ask(context, &fetch).await {
        Err(problem) if problem.status == 404 => Ok(None),
        answer => answer?.read().map(Some),
    }
}

#[derive(Serialize, Deserialize)]
struct Fetch {
    agent: String,
    number: u32,
}

impl Errand<Customer> for Fetch {
    type Answer = Json;

    async fn run(self, customer: &Rc<Customer>) -> Result<Json> {
        Ok(Json::of(&customer.ticket(&self.agent, self.number)?))
    }
}

#[derive(Serialize, JsonSchema)]
struct TicketWithTranscript {
    #[serde(flatten)]
    ticket: Ticket,
    /// The conversation's last 50 entries up to the ticket's closing, oldest first.
    transcript: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct ReadTicket {
    agent: String,
    number: u32,
}

impl Errand<Customer> for ReadTicket {
    type Answer = TicketWithTranscript;

    async fn run(self, customer: &Rc<Customer>) -> Result<TicketWithTranscript> {
        let ticket = customer.ticket(&self.agent, self.number)?;
        let end = ticket.last_entry.map_or(u32::MAX, |last| last + 1);
        let (entries, _) =
            customer.entries(&self.agent, (0, end), Order::Falling, TRANSCRIPT_ENTRIES)?;
        let transcript = entries.into_iter().rev().map(Entry::masked).collect();
        Ok(TicketWithTranscript { ticket, transcript })
    }
}

async fn close(context: Context, status: TicketStatus) -> Result<Encoded<Ticket>> {
    let TicketId { conversation, number } = find(&context, WRITE)?;
    let close = Close { agent: conversation.agent, number, status, by: context.actor.name.clone() };
    conversation.customer.ask(&context, &close).await
}

#[derive(Serialize, Deserialize)]
struct Close {
    agent: String,
    number: u32,
    status: TicketStatus,
    by: String,
}

impl Errand<Customer> for Close {
    type Answer = Ticket;

    async fn run(self, customer: &Rc<Customer>) -> Result<Ticket> {
        customer.change(|it| it.close_ticket(&self.agent, self.number, self.status, &self.by))
    }
}
