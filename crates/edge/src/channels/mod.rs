//! Customers who write through a messaging service or the web chat.
//!
//! A webhook's events are stored in the customer's object and acknowledged. The rest are chores of
//! its alarm: [`aliases`] finds whose they are, [`inbox`] reads them as turns, and [`outbox`]
//! delivers each entry. `cauce_channel` knows what each service's requests look like.

pub mod aliases;
pub mod announce;
mod arrival;
mod connect;
mod failures;
mod files;
pub mod inbox;
mod launch;
mod lines;
pub mod outbox;
mod service;
mod typing;
mod web;
mod webhook;

use std::collections::{BTreeMap, VecDeque};

use cauce_api::{Operation, Result};
use cauce_channel::{Address, Inbox, Template};
use cauce_json::Values;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::customer::{Change, Customer, Entry, State};
use crate::errand::{Runner, runner};

pub use outbox::Delivery;

pub const ERRANDS: &[Runner<Customer>] = &[
    runner::<_, arrival::Receive>(),
    runner::<_, aliases::Claim>(),
    runner::<_, aliases::Locate>(),
    runner::<_, aliases::Unlink>(),
    runner::<_, launch::Launch>(),
    runner::<_, web::Write>(),
    runner::<_, lines::Listen>(),
];

pub fn operations() -> Vec<Operation> {
    let groups = [
        webhook::operations(),
        connect::operations(),
        failures::operations(),
        web::operations(),
        files::operations(),
        launch::operations(),
    ];
    groups.into_iter().flatten().collect()
}

/// What is on its way to and from a customer of a channel.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Post {
    aliases: aliases::Aliases,
    /// The agent that the channel named when the customer last wrote.
    agent: String,
    identity: Values,
    /// Where replies go. A visitor of the web chat has no address, and comes for them.
    address: Option<Address>,
    is_visitor: bool,
    /// When the customer last wrote, which opens WhatsApp's window.
    wrote_at: Option<Timestamp>,
    inbox: Inbox,
    outbox: VecDeque<outbox::Parcel>,
    /// The last entry that offered new options.
    offer: Option<u32>,
    /// What goes out in place of the messages of the turn with this id.
    template: Option<(String, Template)>,
    desk: Desk,
    /// The last ticket opened for each kind of trouble.
    troubles: BTreeMap<String, u32>,
}

/// What a help desk such as Chatwoot has been told, or has said, of who has the conversation.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Desk {
    with_staff: bool,
    /// A message written earlier carries an outdated status. The end of time, until it is told.
    since: Timestamp,
}

impl Post {
    /// Whether something that was acknowledged is still to be read or sent.
    pub fn is_busy(&self) -> bool {
        self.inbox.due().is_some() || !self.outbox.is_empty()
    }
}

/// Sends a new entry to the customer, in the transaction that stores it. `id` is the entry's own.
pub fn dispatch(change: &mut Change, agent: &str, id: Option<&str>, entry: &Entry) -> Result<()> {
    let Some(post) = change.state.post.as_deref_mut() else { return Ok(()) };
    if entry.messages.iter().any(|message| !message.options.is_empty()) {
        post.offer = Some(entry.number);
    }
    if post.is_visitor {
        lines::show(change, agent, entry)
    } else {
        outbox::enqueue(change, agent, id, entry)
    }
}

impl Change<'_> {
    fn post(&mut self) -> &mut Post {
        self.state.post.get_or_insert_default()
    }
}

fn is_human(state: &State, agent: &str) -> bool {
    state.threads.get(agent).is_some_and(|thread| thread.agent.is_human())
}
