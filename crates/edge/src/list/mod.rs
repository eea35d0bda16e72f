//! A workspace's lists, spread over several objects by customer. Each row is a copy of something
//! that a customer's object owns, and that it reports from time to time.

mod backup;
mod counts;
mod dissolve;
mod page;
mod report;
mod retention;
mod search;

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use cauce_api::{Host, Result, Store, Vault, token};
use jiff::{SignedDuration, Timestamp};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use worker::worker_sys::DurableObjectState;

pub use backup::{ReadRows, ReadTables, Roster, Write};
pub use counts::{Sum, sums};
pub use dissolve::Dissolve;
pub use page::{Filter, page, placed_rows, rows};
pub use report::Report;

use crate::address::CustomerId;
use crate::customer::Customer;
use crate::errand::{self, Errand, Object, Runner, runner};
use crate::platform::{Database, Platform};

pub const CONVERSATIONS: &str = "conversations";
pub const TICKETS: &str = "tickets";
/// The test chat's conversations, which only retention looks at.
pub const TRIALS: &str = "trials";
/// The customers who have something stored and no conversation yet, for backups and retention.
pub const STRAYS: &str = "strays";

/// How long news waits for more news: what staff are waiting for, and the rest.
pub const SOON: SignedDuration = SignedDuration::from_secs(1);
pub const LATER: SignedDuration = SignedDuration::from_secs(8);

/// Part of the stored format: it decides where each customer's rows are.
const SHARDS: u32 = 8;
const MIGRATIONS: &[&str] = &[include_str!("lists-1.sql"), include_str!("lists-2.sql")];
pub const VERSION: usize = MIGRATIONS.len();

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub list: Cow<'static, str>,
    pub agent: String,
    /// Tells it from the conversation's other rows in this list.
    pub key: String,
    /// What the list can be filtered by, such as a status.
    pub tag: String,
    /// Lists show the latest first.
    pub at: Timestamp,
    pub item: Item,
}

/// What a list shows of a row. It is JSON that is only carried, so it is never indexed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Item(Box<RawValue>);

impl Item {
    pub fn of(value: &impl Serialize) -> Self {
        Self(serde_json::value::to_raw_value(value).unwrap_or_default())
    }

    pub fn text(&self) -> &str {
        self.0.get()
    }
}

impl PartialEq for Item {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}

impl Row {
    pub fn is_version_of(&self, other: &Self) -> bool {
        (&self.list, &self.agent, &self.key) == (&other.list, &other.agent, &other.key)
    }
}

pub struct List {
    platform: Rc<Platform>,
    database: Rc<Database>,
    store: Store,
    vault: Vault,
    gathered: report::Gathered,
    /// Where an unfinished sweep of each list goes on from.
    swept_to: RefCell<HashMap<&'static str, String>>,
}

impl Object for List {
    const NAMESPACE: &str = "LISTS";
    const ERRANDS: &[&[Runner<Self>]] = &[
        backup::ERRANDS,
        &[
            runner::<_, Report>(),
            runner::<_, Forget>(),
            runner::<_, page::Read>(),
            runner::<_, Sum>(),
            runner::<_, Dissolve>(),
        ],
    ];
}

impl List {
    pub fn new(object: DurableObjectState, platform: Rc<Platform>, name: &str) -> Self {
        let (workspace, _) = name.split_once('/').unwrap_or_default();
        let database = Rc::new(Database::new(object));
        let (sql, host) = (database.clone(), platform.clone());
        let store = Store { sql, host, workspace: workspace.to_owned() };
        let vault = Vault::new(platform.settings(), workspace);
        let (gathered, swept_to) = Default::default();
        Self { platform, database, store, vault, gathered, swept_to }
    }

    fn transact<T>(&self, work: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        self.database.atomically(|| {
            self.store.migrate(MIGRATIONS)?;
            work(&self.store)
        })
    }
}

/// One of a workspace's list objects.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    pub workspace: String,
    number: u32,
}

impl Shard {
    pub fn first(workspace: String) -> Self {
        Self { workspace, number: 0 }
    }

    pub fn next(&self) -> Option<Self> {
        let number = self.number + 1;
        (number < SHARDS).then(|| Self { number, ..self.clone() })
    }

    pub fn all(workspace: &str) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(Self::first(workspace.to_owned())), Self::next)
    }

    /// The one that holds this customer's rows.
    fn of(workspace: &str, customer: &str) -> Self {
        let number = token::hash(customer).bytes().map(u32::from).sum::<u32>() % SHARDS;
        Self { workspace: workspace.to_owned(), number }
    }

    pub async fn ask<E>(&self, platform: &Platform, errand: &E) -> Result<E::Answer>
    where
        E: Errand<List, Answer: DeserializeOwned>,
    {
        errand::ask(platform, &format!("{}/{}", self.workspace, self.number), errand).await?.read()
    }
}

/// Runs an errand in the list object that holds this customer's rows.
pub async fn tell<E>(customer: &Customer, errand: &E) -> Result<E::Answer>
where
    E: Errand<List, Answer: DeserializeOwned>,
{
    Shard::of(&customer.workspace.id, &customer.id.customer).ask(&customer.platform, errand).await
}

/// As a page's `after`, it gives the rows before that time.
pub fn position(at: Timestamp, tie_breaker: &str) -> String {
    format!("{:014}{tie_breaker}", at.as_millisecond())
}

/// Removes the rows of one conversation or, with no agent, of the whole customer.
#[derive(Serialize, Deserialize)]
pub struct Forget {
    pub customer: CustomerId,
    pub agent: Option<String>,
}

impl Errand<List> for Forget {
    type Answer = ();

    async fn run(self, list: &Rc<List>) -> Result<()> {
        let query =
            "DELETE FROM items WHERE customer = ? AND channel = ? AND agent = ifnull(?, agent)";
        let CustomerId { channel, customer } = &self.customer;
        list.transact(|store| store.run(query, &[&token::hash(customer), channel, &self.agent]))
    }
}
