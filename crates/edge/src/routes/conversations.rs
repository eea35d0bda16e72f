//! Reading conversations, and stepping into them.

use std::rc::Rc;

use cauce_agent::{Bytes, Enclosure, File, MAX_MESSAGE_CHARS, Message, Status};
use cauce_api::{
    Context, Done, Encoded, Limit, Nothing, Operation, Page, Paging, Permission, Problem, Response,
    Result,
};
use cauce_locale::phrase;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::BODY_WITH_FILES;
use crate::address::{ConversationId, check_id};
use crate::customer::{Conversation, Customer, Entry, Erase, Order, Upload};
use crate::errand::{Errand, Runner, runner};
use crate::list::{self, Filter};

const READ: Permission = Permission::ReadConversations;
const WRITE: Permission = Permission::WriteConversations;

pub const ERRANDS: &[Runner<Customer>] = &[
    runner::<_, Summarise>(),
    runner::<_, ReadEntries>(),
    runner::<_, ReadFile>(),
    runner::<_, StepIn>(),
];

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::get("/v1/conversations", "list_conversations", READ)
            .about("Lists conversations, latest activity first. It may be a few seconds behind.")
            .tool()
            .run(list),
        Operation::get("/v1/conversations/{conversation}", "get_conversation", READ)
            .about("Says where a conversation stands.")
            .run(async |context, Nothing| {
                let ConversationId { customer, agent } = find(&context, READ)?;
                Ok(customer.ask(&context, &Summarise(agent)).await?.encoded())
            }),
        Operation::delete("/v1/conversations/{conversation}", "delete_conversation", WRITE)
            .about(
                "Erases a conversation with its traces, tickets and files. The customer's memory \
                 goes with their last conversation.",
            )
            .run(async |context, Nothing| {
                let ConversationId { customer, agent } = find(&context, WRITE)?;
                let erase = Erase { agent: Some(agent), actor: context.actor.clone() };
                customer.ask(&context, &erase).await.map(|_| Done)
            }),
        Operation::get("/v1/conversations/{conversation}/entries", "read_traces", READ)
            .about(
                "Gives a conversation's messages with each turn's trace, newest first. A trace \
                 says how the message was read, which flow took it and every step that it took. \
                 Sensitive values are masked.",
            )
            .tool()
            .run(async |context, span: Span| {
                let ConversationId { customer, agent } = find(&context, READ)?;
                Ok(customer.ask(&context, &ReadEntries(agent, span)).await?.encoded())
            }),
        Operation::get("/v1/conversations/{conversation}/files/{file}", "get_file", READ)
            .about("Downloads a file that was sent or received in a conversation.")
            .run(download),
        Operation::post("/v1/conversations/{conversation}/replies", "reply_to_conversation", WRITE)
            .about(
                "Writes to the customer as staff. The bot stays silent until the conversation's \
                 ticket is closed; one is opened if there is none.",
            )
            .body_limit(BODY_WITH_FILES)
            .run(async |context, reply: StaffReply| {
                step_in(&context, find(&context, WRITE)?, None, Some(reply)).await
            }),
        Operation::post("/v1/conversations/{conversation}/take-over", "take_over", WRITE)
            .about("Silences the bot as a reply does, without writing.")
            .run(async |context, Nothing| {
                step_in(&context, find(&context, WRITE)?, None, None).await
            }),
    ]
}

fn find(context: &Context, permission: Permission) -> Result<ConversationId> {
    let id: ConversationId = context.param("conversation").parse()?;
    context.actor.require(permission, &id.agent)?;
    Ok(id)
}

#[derive(Deserialize, JsonSchema)]
struct Search {
    agent: Option<String>,
    /// `api` for the customers of this API.
    channel: Option<String>,
    customer: Option<String>,
    /// A customer's whole id, or phone number with its country code, gives theirs. Other words are
    /// looked for in ids, identities and last messages, in about 4,000 conversations a page: a page
    /// may be empty and still have a `next`.
    search: Option<String>,
    /// `human` gives those that people have.
    status: Option<Status>,
    limit: Option<Limit>,
    /// The `next` of the page before.
    after: Option<String>,
}

async fn list(context: Context, query: Search) -> Result<Encoded<Page<Conversation>>> {
    let Search { agent, channel, customer, search, status, limit, after } = query;
    let filter = Filter { agent, channel, customer, search, tag: status.map(list::tag) };
    list::page(&context, list::CONVERSATIONS, filter, &Paging { limit, after }).await
}

#[derive(Serialize, Deserialize)]
struct Summarise(String);

impl Errand<Customer> for Summarise {
    type Answer = Conversation;

    async fn run(self, customer: &Rc<Customer>) -> Result<Conversation> {
        customer.state()?.conversation(&customer.id.with(&self.0))
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Span {
    limit: Option<Limit>,
    /// The `next` of the page before.
    after: Option<String>,
    /// Gives the entries that came after this number instead, oldest first.
    since: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct ReadEntries(String, Span);

impl Errand<Customer> for ReadEntries {
    type Answer = Page<Entry>;

    async fn run(self, customer: &Rc<Customer>) -> Result<Page<Entry>> {
        let Self(agent, Span { limit, after, since }) = self;
        customer.state()?.thread(&agent)?;
        let paging = Paging { limit, after: after.filter(|after| !after.is_empty()) };
        let cursor = paging.number()?;
        let (range, order) = match since {
            Some(since) => ((cursor.unwrap_or(since), u32::MAX), Order::Rising),
            None => ((0, cursor.unwrap_or(u32::MAX)), Order::Falling),
        };
        let (entries, has_more) = customer.entries(&agent, range, order, paging.size())?;
        let next = entries.last().filter(|_| has_more).map(|entry| entry.number.to_string());
        Ok(Page { items: entries.into_iter().map(Entry::masked).collect(), next })
    }
}

#[derive(Serialize, Deserialize)]
pub struct ReadFile {
    pub agent: String,
    pub id: String,
}

impl Errand<Customer> for ReadFile {
    type Answer = (File, Bytes);

    async fn run(self, customer: &Rc<Customer>) -> Result<(File, Bytes)> {
        customer.file(&self.agent, &self.id).map(|(file, bytes)| (file, Bytes(bytes)))
    }
}

async fn download(context: Context, _: Nothing) -> Result<Response> {
    let ConversationId { customer, agent } = find(&context, READ)?;
    let read = ReadFile { agent, id: context.param("file").to_owned() };
    Ok(attachment(customer.ask(&context, &read).await?.read()?))
}

/// A stranger sent it, so it must never run as a page of this site.
pub fn attachment((file, Bytes(bytes)): (File, Bytes)) -> Response {
    let name = file.name.as_deref().map(|name| utf8_percent_encode(name, NON_ALPHANUMERIC));
    let name = name.map(|name| format!("; filename*=UTF-8''{name}")).unwrap_or_default();
    Response::new(200, &file.media_type, bytes)
        .with("content-disposition", format!("attachment{name}"))
        .with("content-security-policy", "sandbox")
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StaffReply {
    /// Your own id for it. The same one again sends nothing.
    id: String,
    #[serde(default)]
    text: String,
    #[serde(default)]
    attachments: Vec<Upload>,
}

/// With a `ticket`, only while it is open.
pub async fn step_in(
    context: &Context,
    ConversationId { customer, agent }: ConversationId,
    ticket: Option<u32>,
    reply: Option<StaffReply>,
) -> Result<Encoded<Entry>> {
    if let Some(StaffReply { id, text, attachments }) = &reply {
        check_id("id", id)?;
        if customer.channel == crate::calls::CHANNEL {
            let why = phrase!(
                "this conversation is of phone calls, so a written reply would reach nobody",
                "esta conversación es de llamadas, así que una respuesta escrita no llegaría a nadie"
            );
            return Err(Problem::new(409, "phone_conversation", why));
        }
        if text.trim().is_empty() && attachments.is_empty() {
            return Err(Problem::invalid(phrase!(
                "a reply needs `text` or `attachments`",
                "una respuesta necesita texto o adjuntos"
            )));
        }
        if text.chars().nth(MAX_MESSAGE_CHARS).is_some() {
            return Err(Problem::too_large(phrase!(
                "`text` is over {MAX_MESSAGE_CHARS} characters",
                "el texto tiene más de {MAX_MESSAGE_CHARS} caracteres"
            )));
        }
    }
    let errand = StepIn { agent, by: context.actor.name.clone(), ticket, reply };
    Ok(customer.ask(context, &errand).await?.encoded())
}

#[derive(Serialize, Deserialize)]
struct StepIn {
    agent: String,
    by: String,
    ticket: Option<u32>,
    reply: Option<StaffReply>,
}

impl Errand<Customer> for StepIn {
    type Answer = Entry;

    async fn run(self, customer: &Rc<Customer>) -> Result<Entry> {
        let Self { agent, by, ticket, reply } = self;
        // No customer's message has such an id, since those are one line.
        let id = reply.as_ref().map(|reply| format!("staff\n{}", reply.id));
        if let Some(sent) =
            id.as_ref().map(|id| customer.entry_by_id(&agent, id)).transpose()?.flatten()
        {
            return Ok(sent);
        }
        customer.change(|change| {
            ticket.iter().try_for_each(|number| change.require_open(&agent, *number))?;
            change.state.thread(&agent)?;
            let message = reply.map(|StaffReply { text, attachments, .. }| -> Result<_> {
                let files = change.save_uploads(&agent, &attachments)?.into_iter();
                Ok(Message { files: files.map(Enclosure::Stored).collect(), ..Message::text(text) })
            });
            change.step_in(&agent, id.as_deref(), &by, message.transpose()?)
        })
    }
}
