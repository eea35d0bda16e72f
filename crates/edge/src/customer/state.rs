//! What a turn needs to know about a customer, stored as one value.

use std::ops::Range;

use cauce_agent::Status;
use cauce_api::Result;
use cauce_json::Values;
use indexmap::IndexMap;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Job;
use crate::address::ConversationId;
use crate::channels::{Post, announce::Announcement};
use crate::list::Row;
use crate::runs::ListedRun;

/// The version of everything in a customer's database.
pub const FORMAT: u32 = 1;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct State {
    pub format: u32,
    pub identity: Values,
    pub memory: Values,
    /// By agent.
    pub threads: IndexMap<String, Thread>,
    /// The last number given to an entry or a ticket.
    pub count: u32,
    /// The turn that has sent a write and has not finished, and since when.
    pub unfinished: Option<(Job, Timestamp)>,
    /// What the lists have yet to be told, and when.
    pub unlisted: Vec<Row>,
    pub report_at: Option<Timestamp>,
    /// The lists may have no row of this customer.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_unknown: bool,
    /// The numbers of the records that hold older rows.
    pub backlog: Range<u32>,
    /// Only for a customer of a messaging service or the web chat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub post: Option<Box<Post>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub announcements: Vec<Announcement>,
    /// When the object's alarm is set for.
    pub alarm: Option<Timestamp>,
}

impl State {
    /// Whether the lists have yet to be told anything.
    pub fn has_news(&self) -> bool {
        let has_rows = !self.unlisted.is_empty() || !self.backlog.is_empty();
        has_rows || self.threads.values().any(|thread| thread.is_unlisted)
    }

    pub fn thread(&self, agent: &str) -> Result<&Thread> {
        self.threads.get(agent).ok_or_else(ConversationId::not_found)
    }

    pub fn conversation(&self, id: &ConversationId) -> Result<Conversation> {
        let thread = self.thread(&id.agent)?;
        let is_human = thread.agent.is_human();
        Ok(Conversation {
            id: id.to_string(),
            agent: id.agent.clone(),
            channel: id.customer.channel.clone(),
            customer: id.customer.customer.clone(),
            identity: self.identity.clone(),
            status: if is_human { Status::Human } else { thread.status },
            flow: thread.agent.flow().map(str::to_owned),
            ticket: thread.holder.map(|number| id.ticket(number).to_string()),
            preview: thread.preview.clone(),
            last: thread.last,
            started_at: thread.started_at,
            updated_at: thread.updated_at,
        })
    }
}

/// Where a conversation stands.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Thread {
    /// The agent's own state.
    pub agent: cauce_agent::Conversation,
    /// Its runs hold large values, and are whole only in a record of their own.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_lightened: bool,
    /// That of the last turn.
    pub status: Status,
    /// The ticket that keeps the bot silent.
    pub holder: Option<u32>,
    /// How many of its tickets are open.
    pub open_tickets: u32,
    /// Rises whenever staff act, which overrules a turn that is under way.
    pub interventions: u32,
    /// The runs that are waiting.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub runs: Vec<ListedRun>,
    /// Those that ended outside any turn, until webhooks are made of them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<cauce_agent::Finished>,
    /// The lists have an older row of it, and of its waiting runs, or none.
    pub is_unlisted: bool,
    pub preview: String,
    pub last: u32,
    pub started_at: Timestamp,
    pub updated_at: Timestamp,
}

impl Thread {
    pub fn is_overdue(&self, now: Timestamp) -> bool {
        self.agent.wake_at().is_some_and(|time| time <= now)
    }
}

/// All that one customer and one agent have said to each other.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "ConversationSummary")]
pub struct Conversation {
    pub id: String,
    pub agent: String,
    pub channel: String,
    pub customer: String,
    /// What the channel vouches for, such as a name or a phone number.
    pub identity: Values,
    /// `human` while a person has it; otherwise that of its last turn.
    pub status: Status,
    /// The flow that is waiting for the customer.
    pub flow: Option<String>,
    /// The open ticket that keeps the bot silent.
    pub ticket: Option<String>,
    /// The start of the last message.
    pub preview: String,
    /// The number of its last entry.
    pub last: u32,
    #[schemars(with = "String")]
    pub started_at: Timestamp,
    #[schemars(with = "String")]
    pub updated_at: Timestamp,
}
