//! What a visitor of the web chat sees. Lines are kept apart from the entries, since those join
//! bursts and hold what only staff may see.

use std::pin::pin;
use std::rc::Rc;

use cauce_agent::Message;
use cauce_api::Result;
use cauce_channel::Location;
use futures_util::future::select;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{files, inbox, is_human};
use crate::customer::{Change, Customer, Entry, EntryKind, Order};
use crate::errand::Errand;
use crate::platform;

const HISTORY: u32 = 200;
const LONGEST_WAIT_MS: u32 = 25_000;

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

/// Adds the visitor's own message, which they gave the id `draft`.
pub(super) fn hear(change: &mut Change, agent: &str, draft: &str, message: Message) -> Result<()> {
    let (number, draft) = (change.next_number(), Some(draft.to_owned()));
    Said { number, from: Author::Customer, draft, messages: vec![message] }.save(change, agent)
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
pub struct Span {
    /// The `id` of the last line that you have.
    after: u32,
    /// Holds the answer for up to 25 seconds, until there is a line to give.
    wait: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Listen {
    pub agent: String,
    pub span: Span,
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
