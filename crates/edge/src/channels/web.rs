//! The web chat's two calls. A visitor's lines are kept apart from the entries, since those join
//! bursts and hold what only staff may see.

use std::pin::pin;
use std::rc::Rc;

use cauce_agent::{Enclosure, Message};
use cauce_api::{Context, Nothing, Operation, Output, Permission, Problem, Response, Result};
use cauce_channel::{
    Attachment, Contact, Event, Happening, Incoming, Location, Service, Source, Tap,
};
use cauce_locale::phrase;
use futures_util::future::select;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arrival::Arrival;
use super::service::secrets;
use super::{files, inbox, is_human, webhook};
use crate::address::{CustomerId, check_id};
use crate::customer::{Change, Customer, Entry, EntryKind, Order, Upload};
use crate::errand::{self, Errand};
use crate::platform;

const PATH: &str = "/channels/{workspace}/{channel}/messages";
const LONGEST_TEXT: usize = 4_000;
const MOST_FILES: usize = 5;
/// Room for 10 MB of files in base64.
const LARGEST_BODY: usize = 13 << 20;
const PER_VISITOR: u32 = 30;
const PER_ADDRESS: u32 = 120;
const HISTORY: u32 = 200;
const LONGEST_WAIT_MS: u32 = 25_000;

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::post(PATH, "write_to_web_chat", Permission::Public)
            .about("Takes a visitor's message. The same `id` again does nothing.")
            .body_limit(LARGEST_BODY)
            .per_minute(PER_ADDRESS)
            .run(async |context, draft| shared(write(&context, draft).await)),
        Operation::get(PATH, "read_web_chat", Permission::Public)
            .about("Gives a visitor's conversation, oldest first.")
            .run(async |context, span| shared(read(&context, span).await)),
        Operation::route("OPTIONS", PATH, "allow_web_chat", Permission::Public)
            .about("Lets a page on another site make those two calls.")
            .run(async |_, Nothing| {
                let allowed = Response::empty(204)
                    .with("access-control-allow-headers", "authorization, content-type")
                    .with("access-control-max-age", "7200");
                shared(Ok(allowed))
            }),
    ]
}

/// Any page may read the answer: no cookie goes with the call, and `origins` is checked apart.
fn shared(answer: Result<Response>) -> Result<Response> {
    Ok(answer.unwrap_or_else(Response::from).with("access-control-allow-origin", "*"))
}

/// The visitor that the token stands for, the name of their object, and their channel.
async fn identify(context: &Context) -> Result<(Contact, String, cauce_channel::Channel)> {
    let (served, id) = (webhook::workspace(context).served().await?, context.param("channel"));
    let channel = served.channel(id)?;
    let Service::Web(web) = &channel.service else {
        return Err(Problem::not_found(phrase!(
            "the channel `{id}` is not a web chat",
            "el canal `{id}` no es un chat web"
        )));
    };
    if let Some(origin) = context.request.header("origin").filter(|origin| !web.allows(origin)) {
        return Err(Problem::forbidden(phrase!(
            "{origin} is not among the channel's `origins`",
            "{origin} no está entre los `origins` del canal"
        )));
    }
    let token = context.request.header("authorization").and_then(|it| it.strip_prefix("Bearer "));
    let contact = web.visitor(&secrets(&served), token.unwrap_or_default(), platform::now());
    let contact = contact.map_err(webhook::problem)?;
    let name = CustomerId::new(id, &contact.id)?.object_name(context.param("workspace"));
    Ok((contact, name, channel.clone()))
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "VisitorMessage")]
struct Draft {
    id: String,
    #[serde(default)]
    text: String,
    /// The `id` of the line that offered options, and which was chosen, from 0.
    tap: Option<Tap>,
    #[serde(default)]
    attachments: Vec<Upload>,
}

async fn write(context: &Context, draft: Draft) -> Result<Response> {
    let (contact, name, channel) = identify(context).await?;
    context.limit(&name, PER_VISITOR)?;
    let Draft { id, text, tap, attachments: uploads } = draft;
    check_id("id", &id)?;
    if text.trim().is_empty() && uploads.is_empty() {
        return Err(Problem::invalid(phrase!(
            "a message needs `text` or `attachments`",
            "un mensaje necesita texto o adjuntos"
        )));
    }
    if text.chars().nth(LONGEST_TEXT).is_some() || uploads.len() > MOST_FILES {
        let detail = phrase!(
            "a message takes {LONGEST_TEXT} characters and {MOST_FILES} files",
            "un mensaje admite {LONGEST_TEXT} caracteres y {MOST_FILES} archivos"
        );
        return Err(Problem::too_large(detail));
    }
    let happening = Happening::Wrote(Incoming { text, tap, ..Incoming::default() });
    let event = Event { id, at: platform::now(), sequence: 0, contact, happening };
    let write = Write { arrival: Arrival::new(&channel, event), uploads };
    errand::ask(context.host_as()?, &name, &write).await.map(|_| Response::empty(204))
}

#[derive(Serialize, Deserialize)]
pub struct Write {
    arrival: Arrival,
    uploads: Vec<Upload>,
}

impl Errand<Customer> for Write {
    type Answer = ();

    async fn run(mut self, customer: &Rc<Customer>) -> Result<()> {
        customer.change(|change| {
            let Arrival { agent, event: Event { id, happening, .. }, .. } = &mut self.arrival;
            let Happening::Wrote(incoming) = happening else { return Ok(()) };
            if !change.is_news(agent, id)? {
                return Ok(());
            }
            change.require_room()?;
            change.post().is_visitor = true;
            let files = change.save_uploads(agent, &self.uploads)?;
            let attach = |file: &cauce_agent::File| Attachment {
                source: Source::Stored { id: file.id.clone(), size: file.size },
                media_type: Some(file.media_type.clone()),
                name: file.name.clone(),
            };
            incoming.attachments = files.iter().map(attach).collect();
            let files = files.into_iter().map(Enclosure::Stored).collect();
            let said = Said {
                number: change.next_number(),
                from: Author::Customer,
                draft: Some(id.clone()),
                messages: vec![Message { files, ..Message::text(&incoming.text) }],
            };
            said.save(change, agent)?;
            change.apply(self.arrival)
        })
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Author {
    Customer,
    Bot,
    Staff,
}

#[derive(Serialize, Deserialize)]
struct Said {
    number: u32,
    from: Author,
    draft: Option<String>,
    messages: Vec<Message>,
}

fn line_name(agent: &str, number: u32) -> String {
    format!("{agent}/line/{number:010}")
}

impl Said {
    fn save(&self, change: &mut Change, agent: &str) -> Result<()> {
        change.customer.new_lines.notify_waiters();
        change.customer.records.put(&line_name(agent, self.number), self)
    }
}

pub(super) fn show(change: &mut Change, agent: &str, entry: &Entry) -> Result<()> {
    if entry.messages.is_empty() {
        return Ok(());
    }
    let from = if entry.kind == EntryKind::Reply { Author::Staff } else { Author::Bot };
    let messages = entry.messages.clone();
    Said { number: entry.number, from, draft: None, messages }.save(change, agent)
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Span {
    /// The `id` of the last line that you have.
    after: u32,
    /// Holds the answer for up to 25 seconds, until there is a line to give.
    wait: bool,
}

async fn read(context: &Context, span: Span) -> Result<Response> {
    let (_, name, channel) = identify(context).await?;
    let listen = Listen { agent: channel.agent, span };
    errand::ask(context.host_as()?, &name, &listen).await?.encoded().respond()
}

#[derive(Serialize, Deserialize)]
pub struct Listen {
    agent: String,
    span: Span,
}

#[derive(Serialize, JsonSchema)]
pub struct Lines {
    items: Vec<Line>,
    /// Whether the bot has yet to answer the visitor's last message.
    typing: bool,
}

/// The lines of one turn have the same id.
#[derive(Serialize, JsonSchema)]
struct Line {
    id: u32,
    #[schemars(with = "String")]
    from: Author,
    /// The id that the visitor gave their own message.
    #[serde(skip_serializing_if = "Option::is_none")]
    draft: Option<String>,
    text: String,
    options: Vec<String>,
    files: Vec<Linked>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Linked {
    name: String,
    media_type: String,
    /// That of a stored file is relative to the channel's address.
    url: String,
}

impl Errand<Customer> for Listen {
    type Answer = Lines;

    async fn run(self, customer: &Rc<Customer>) -> Result<Lines> {
        let Self { agent, span: Span { after, wait } } = self;
        let (low, high) = (line_name(&agent, after), line_name(&agent, u32::MAX));
        let latest = || customer.records.between::<Said>((&low, &high), Order::Falling, HISTORY);
        let (mut found, _) = latest()?;
        if wait && found.is_empty() {
            let (news, limit) = (customer.new_lines.notified(), platform::sleep(LONGEST_WAIT_MS));
            select(pin!(news), pin!(limit)).await;
            (found, _) = latest()?;
        }
        let link = |enclosure| {
            let cauce_channel::File { name, media_type, location } = files::outgoing(enclosure);
            let url = match location {
                Location::Url(url) => url,
                Location::Stored { id, .. } => {
                    format!("{}/{}", files::FOLDER, files::token(customer, &agent, &id)?)
                }
            };
            Ok(Linked { name, media_type, url })
        };
        let mut items = Vec::new();
        for Said { number: id, from, draft, messages } in found.into_iter().rev() {
            for Message { text, options, files } in messages {
                let files = files.into_iter().map(link).collect::<Result<_>>()?;
                items.push(Line { id, from, draft: draft.clone(), text, options, files });
            }
        }
        let state = customer.state()?;
        let is_reading = inbox::due(&state).is_some() || state.unfinished.is_some();
        Ok(Lines { items, typing: is_reading && !is_human(&state, &agent) })
    }
}
