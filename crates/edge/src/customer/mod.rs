//! One Durable Object for each customer of each channel: memory, conversations, tickets and files.
//!
//! Turns wait in a queue, since any `await` lets another request in. Everything that is stored is
//! stored by a [`Change`], which never awaits and so needs no queue.

mod backup;
mod bulk;
mod change;
mod chores;
mod enrol;
mod entry;
mod files;
mod forget;
mod host;
mod records;
mod report;
mod state;
mod ticket;
mod turn;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cauce_api::{Context, Encoded, Host, Result, Vault, Workspace};
use jiff::Timestamp;
use worker::worker_sys::DurableObjectState;

pub use backup::{Copied, Mark, Restore, Resume, copy};
pub use change::Change;
pub use entry::{Entry, EntryKind, Heard};
pub use files::Upload;
pub use forget::{Erase, Evict, Expire};
pub use records::Order;
pub use state::{Conversation, FORMAT, State};
pub use ticket::{STAFF, Stub, Ticket, TicketStatus};
pub use turn::{Floor, Job};

use crate::address::CustomerId;
use crate::errand::{self, Errand, Object, Runner};
use crate::platform::{Database, Platform};
use crate::{channels, routes};
use records::Records;

pub struct Customer {
    pub id: CustomerId,
    pub platform: Rc<Platform>,
    pub workspace: Workspace,
    pub records: Records,
    /// Wakes the web chat's requests that are waiting for a line.
    pub new_lines: tokio::sync::Notify,
    state: RefCell<Option<Rc<State>>>,
    /// Spares a look at the state before each answer.
    is_known: Cell<bool>,
    turns: turn::Queue,
    chores: chores::Running,
    /// Held while a list is told something, so that lists hear things in order.
    reporting: tokio::sync::Mutex<()>,
    /// When the news that came since the last report began is due.
    next_report: Cell<Option<Timestamp>>,
}

impl Object for Customer {
    const NAMESPACE: &str = "CUSTOMERS";
    const ERRANDS: &[&[Runner<Self>]] = &[
        routes::messages::ERRANDS,
        routes::conversations::ERRANDS,
        routes::staff::ERRANDS,
        routes::tickets::ERRANDS,
        routes::customers::ERRANDS,
        forget::ERRANDS,
        backup::ERRANDS,
        crate::calls::ERRANDS,
        crate::runs::ERRANDS,
        channels::ERRANDS,
    ];

    async fn before_answering(&self) -> Result<()> {
        self.become_known().await
    }
}

impl Customer {
    pub fn new(object: DurableObjectState, platform: Rc<Platform>, name: &str) -> Self {
        let (workspace, id) = CustomerId::of_object(name);
        let vault = Vault::new(platform.settings(), workspace);
        Self {
            id,
            workspace: crate::api().workspace(platform.clone(), workspace),
            records: Records::new(Database::new(object), vault, platform.clone()),
            platform,
            new_lines: tokio::sync::Notify::new(),
            state: RefCell::default(),
            is_known: Cell::default(),
            turns: turn::Queue::default(),
            chores: chores::Running::default(),
            reporting: tokio::sync::Mutex::default(),
            next_report: Cell::default(),
        }
    }
}

impl CustomerId {
    /// Runs an errand in this customer's object, in the caller's workspace.
    pub async fn ask<E: Errand<Customer>>(
        &self,
        context: &Context,
        errand: &E,
    ) -> Result<Encoded<E::Answer>> {
        errand::ask(context.host_as()?, &self.object_name(&context.actor.workspace), errand).await
    }
}
