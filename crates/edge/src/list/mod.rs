//! A workspace's lists, spread over several objects by customer. Each row is a copy of something
//! that a customer's object owns, and that it reports from time to time.

mod counts;
mod page;
mod retention;

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use cauce_api::{Host, Result, Store, Vault, token};
use cauce_json::Json;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use worker::worker_sys::DurableObjectState;

pub use counts::{Sum, sums};
pub use page::{Filter, page, rows};

use crate::address::CustomerId;
use crate::customer::Customer;
use crate::errand::{self, Errand, Object, Runner, runner};
use crate::platform::{Database, Platform};

pub const CONVERSATIONS: &str = "conversations";
pub const TICKETS: &str = "tickets";
/// The test chat's conversations, which only retention looks at.
pub const TRIALS: &str = "trials";

/// How long news waits for more news: what staff are waiting for, and the rest.
pub const SOON: SignedDuration = SignedDuration::from_secs(1);
pub const LATER: SignedDuration = SignedDuration::from_secs(8);

/// Part of the stored format: it decides where each customer's rows are.
const SHARDS: u32 = 8;
const MIGRATIONS: &[&str] = &[include_str!("lists-1.sql"), include_str!("lists-2.sql")];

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
    pub item: Json,
}

impl Row {
    pub fn is_version_of(&self, other: &Self) -> bool {
        (&self.list, &self.agent, &self.key) == (&other.list, &other.agent, &other.key)
    }
}

/// The name that a unit variant has in JSON.
pub fn tag(variant: impl Serialize) -> String {
    serde_json::to_string(&variant).unwrap_or_default().replace('"', "")
}

pub struct List {
    platform: Rc<Platform>,
    database: Rc<Database>,
    store: Store,
    vault: Vault,
    /// Where an unfinished sweep of each list goes on from.
    swept_to: RefCell<HashMap<&'static str, String>>,
}

impl Object for List {
    const NAMESPACE: &str = "LISTS";
    const ERRANDS: &[&[Runner<Self>]] = &[&[
        runner::<_, Report>(),
        runner::<_, Forget>(),
        runner::<_, page::Read>(),
        runner::<_, Sum>(),
    ]];
}

impl List {
    pub fn new(object: DurableObjectState, platform: Rc<Platform>, name: &str) -> Self {
        let (workspace, _) = name.split_once('/').unwrap_or_default();
        let database = Rc::new(Database::new(object));
        let (sql, host) = (database.clone(), platform.clone());
        let store = Store { sql, host, workspace: workspace.to_owned() };
        let vault = Vault::new(platform.settings(), workspace);
        Self { platform, database, store, vault, swept_to: RefCell::default() }
    }

    fn transact<T>(&self, work: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        self.database.atomically(|| {
            self.store.migrate(MIGRATIONS)?;
            work(&self.store)
        })
    }
}

fn shard_name(workspace: &str, shard: u32) -> String {
    format!("{workspace}/{shard}")
}

fn shard_of(customer: &str) -> u32 {
    token::hash(customer).bytes().map(u32::from).sum::<u32>() % SHARDS
}

/// Runs an errand in the list object that holds this customer's rows.
pub async fn tell<E: Errand<List>>(customer: &Customer, errand: &E) -> Result<()> {
    let name = shard_name(&customer.workspace.id, shard_of(&customer.id.customer));
    errand::ask(&customer.platform, &name, errand).await.map(drop)
}

/// As a page's `after`, it gives the rows before that time.
pub fn position(at: Timestamp, tie_breaker: &str) -> String {
    format!("{:014}{tie_breaker}", at.as_millisecond())
}

/// Adds rows, or replaces them. Hearing it twice does no harm.
#[derive(Serialize, Deserialize)]
pub struct Report {
    pub customer: CustomerId,
    pub rows: Vec<Row>,
}

impl Errand<List> for Report {
    type Answer = ();

    async fn run(self, list: &Rc<List>) -> Result<()> {
        let (customer, channel) = (token::hash(&self.customer.customer), &self.customer.channel);
        list.transact(|store| {
            self.rows.iter().try_for_each(|row| {
                let Row { list: name, agent, key, tag, at, item } = row;
                if name == crate::runs::RUNS {
                    list.count(&customer, channel, row)?;
                }
                let place =
                    position(*at, &token::hash(format!("{customer}{channel}/{agent}/{key}")));
                let sealed = list.vault.seal(&*store.host, item.view().source().as_bytes())?;
                store.run(
                    "REPLACE INTO items VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    &[&customer, channel, agent, &&**name, key, tag, &place, &sealed.as_slice()],
                )
            })
        })?;
        list.keep_sweeping().await
    }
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
