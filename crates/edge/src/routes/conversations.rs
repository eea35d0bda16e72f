//! Reading and erasing conversations.

use std::rc::Rc;

use cauce_agent::{Bytes, File, Status};
use cauce_api::{
    Context, Done, Encoded, Limit, Nothing, Operation, Page, Paging, Permission, Response, Result,
};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::address::ConversationId;
use crate::customer::{Conversation, Customer, Entry, Erase, Order};
use crate::errand::{Errand, Runner, runner};
use crate::list::{self, Filter};

const READ: Permission = Permission::ReadConversations;
const WRITE: Permission = Permission::WriteConversations;

pub const ERRANDS: &[Runner<Customer>] =
    &[runner::<_, Summarise>(), runner::<_, ReadEntries>(), runner::<_, ReadFile>()];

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
                customer.ask(&context, &Summarise(agent)).await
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
                customer.ask(&context, &ReadEntries(agent, span)).await
            }),
        Operation::get("/v1/conversations/{conversation}/files/{file}", "get_file", READ)
            .about("Downloads a file that was sent or received in a conversation.")
            .run(download),
    ]
}

pub(super) fn find(context: &Context, permission: Permission) -> Result<ConversationId> {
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
    let filter = Filter { agent, channel, customer, search, tag: status.map(cauce_api::name_of) };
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
        let paging = Paging { limit, after };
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
