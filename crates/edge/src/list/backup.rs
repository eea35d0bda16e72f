//! A list object's part in a backup. It also knows who the customers are, and after a restore it
//! wakes those who have work to do.

use std::rc::Rc;

use cauce_api::backup::tables::{self, Key};
use cauce_api::backup::{Bookmark, Piece};
use cauce_api::{Cell, Param, Result, token};
use futures_util::future::try_join_all;
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::{CONVERSATIONS, List, STRAYS, TRIALS};
use crate::address::CustomerId;
use crate::customer::Resume;
use crate::errand::{self, Errand, Runner, runner};
use crate::platform;

pub const ERRANDS: &[Runner<List>] = &[
    runner::<_, ReadTables>(),
    runner::<_, Roster>(),
    runner::<_, ReadRows>(),
    runner::<_, Write>(),
];

/// How often a restored list looks whether the rest of the server is there. By then no isolate
/// still trusts what it saw of the empty one.
pub(super) const RESTORE_WATCH: SignedDuration = SignedDuration::from_secs(5);

/// It is in no migration, since a restore fills it before any may run.
const SLEEPERS: &str = "CREATE TABLE IF NOT EXISTS sleepers (sealed BLOB NOT NULL)";
const WOKEN_AT_ONCE: u32 = 10;

/// Reads everything but the rows, which go with their customers.
#[derive(Serialize, Deserialize)]
pub struct ReadTables(pub Option<Bookmark>);

impl Errand<List> for ReadTables {
    type Answer = (Piece, Option<Bookmark>);

    async fn run(self, list: &Rc<List>) -> Result<Self::Answer> {
        list.transact(|store| tables::read(&*store.sql, String::new(), Some("items"), self.0))
    }
}

/// The customers who have anything stored, aliases aside, in an order of their own.
#[derive(Serialize, Deserialize)]
pub struct Roster {
    pub after: Option<CustomerId>,
    pub limit: u32,
}

impl Errand<List> for Roster {
    type Answer = Vec<CustomerId>;

    async fn run(self, list: &Rc<List>) -> Result<Vec<CustomerId>> {
        let query = "SELECT sealed FROM items INDEXED BY by_customer
            WHERE (customer, channel) > (?, ?) AND list IN (?, ?, ?)
            GROUP BY customer, channel ORDER BY customer, channel LIMIT ?";
        let after = self.after.map(|id| (token::hash(id.customer), id.channel));
        let (customer, channel) = after.unwrap_or_default();
        let params: [&dyn Param; 6] =
            [&customer, &channel, &CONVERSATIONS, &TRIALS, &STRAYS, &self.limit];
        list.customers(query, &params.map(Param::cell))
    }
}

/// Reads one customer's rows.
#[derive(Serialize, Deserialize)]
pub struct ReadRows {
    pub customer: CustomerId,
    pub after: Option<Key>,
}

impl Errand<List> for ReadRows {
    type Answer = (Piece, Option<Key>);

    async fn run(self, list: &Rc<List>) -> Result<Self::Answer> {
        let CustomerId { channel, customer } = &self.customer;
        let key = ["customer", "channel", "agent", "list", "key"].map(str::to_owned);
        let start = || [&token::hash(customer), channel, "", "", ""].map(Into::into).into();
        let (mut piece, after) = (Piece::default(), self.after.unwrap_or_else(start));
        let rest = list.transact(|store| piece.scan(&*store.sql, "items", &key, 2, after))?;
        Ok((piece, rest))
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Write {
    pub pieces: Vec<Piece>,
    /// The customers to wake when the restore is over.
    pub sleepers: Vec<CustomerId>,
}

impl Errand<List> for Write {
    type Answer = ();

    async fn run(self, list: &Rc<List>) -> Result<()> {
        let List { store, vault, database, .. } = &**list;
        database.atomically(|| {
            self.pieces.iter().try_for_each(|piece| piece.write(&**database))?;
            self.sleepers.iter().try_for_each(|id| {
                let sealed = vault.seal(&*store.host, &serde_json::to_vec(id)?)?;
                store.run(SLEEPERS, &[])?;
                store.run("INSERT INTO sleepers VALUES (?)", &[&sealed.as_slice()])
            })
        })?;
        database.set_alarm(platform::after(platform::now(), RESTORE_WATCH));
        Ok(())
    }
}

impl List {
    /// Wakes some of the restored customers, and says whether there were any.
    pub(super) async fn wake_sleepers(&self) -> Result<bool> {
        let first = format!("FROM sleepers ORDER BY rowid LIMIT {WOKEN_AT_ONCE}");
        self.transact(|store| store.run(SLEEPERS, &[]))?;
        let sleepers = self.customers(&format!("SELECT sealed {first}"), &[])?;
        let wake = async |id: &CustomerId| {
            errand::visit(&self.platform, &id.object_name(&self.store.workspace), &Resume).await
        };
        try_join_all(sleepers.iter().map(wake)).await?;
        self.store
            .run(&format!("DELETE FROM sleepers WHERE rowid IN (SELECT rowid {first})"), &[])?;
        Ok(!sleepers.is_empty())
    }

    /// Who the sealed values that a query gives are about.
    fn customers(&self, query: &str, params: &[Cell]) -> Result<Vec<CustomerId>> {
        let mut ids = Vec::new();
        for cell in self.transact(|store| store.sql.run(query, params))?.into_iter().flatten() {
            if let Cell::Blob(sealed) = cell {
                ids.push(serde_json::from_slice(&self.vault.open(&sealed)?)?);
            }
        }
        Ok(ids)
    }
}
