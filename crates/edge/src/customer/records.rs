//! A customer's database: named values, in order, encrypted, and cut to fit SQLite's rows.
//!
//! It is one table, since creating and reopening an object costs more with each. What belongs to a
//! conversation has a name that starts with `{agent}/`, and goes when the conversation does.

use std::cell::Cell as Flag;
use std::rc::Rc;

use cauce_api::{Cell, Param, Result, Sql, Vault};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::platform::{Database, Platform};

const SCHEMA: &str =
    "CREATE TABLE records (name TEXT, part INTEGER, sealed BLOB, UNIQUE (name, part))";
const OVERWRITE: &str = "INSERT INTO records VALUES (?1, 0, ?2)
    ON CONFLICT DO UPDATE SET sealed = ?2 WHERE length(sealed) < ?3";
const PART_BYTES: usize = 1 << 20;
/// After this many bytes a listing stops early.
const LISTING_BYTES: usize = 8 << 20;

#[derive(Clone, Copy)]
pub enum Order {
    Rising,
    Falling,
}

pub struct Records {
    pub(super) database: Database,
    vault: Vault,
    platform: Rc<Platform>,
    /// Only a write creates the table, so that asking about a stranger stores nothing.
    has_table: Flag<Option<bool>>,
}

impl Records {
    pub(super) fn new(database: Database, vault: Vault, platform: Rc<Platform>) -> Self {
        Self { database, vault, platform, has_table: Flag::new(None) }
    }

    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        Ok(self.bytes(name)?.map(|bytes| serde_json::from_slice(&bytes)).transpose()?)
    }

    pub fn bytes(&self, name: &str) -> Result<Option<Vec<u8>>> {
        // With ORDER BY, SQLite plans the statement again for each name.
        let mut rows = self.read("SELECT part, sealed FROM records WHERE name = ?", &[&name])?;
        rows.sort_by_key(|row| if let [Cell::Integer(part), ..] = **row { part } else { 0 });
        let mut parts = rows.into_iter().flatten().filter_map(|cell| match cell {
            Cell::Blob(part) => Some(part),
            _ => None,
        });
        let Some(mut sealed) = parts.next() else { return Ok(None) };
        parts.for_each(|part| sealed.extend(part));
        self.vault.open(&sealed).map(Some)
    }

    /// Up to `limit` values whose names lie strictly between two, and whether more follow.
    pub fn between<T: DeserializeOwned>(
        &self,
        (low, high): (&str, &str),
        order: Order,
        limit: u32,
    ) -> Result<(Vec<T>, bool)> {
        let direction = if matches!(order, Order::Rising) { "ASC" } else { "DESC" };
        let query = format!(
            "SELECT name FROM records WHERE name > ? AND name < ? AND part = 0
             ORDER BY name {direction} LIMIT ?"
        );
        let (mut values, mut size) = (Vec::new(), 0);
        for cell in self.read(&query, &[&low, &high, &(limit + 1)])?.into_iter().flatten() {
            if values.len() == limit as usize || size > LISTING_BYTES {
                return Ok((values, true));
            }
            let Cell::Text(name) = cell else { continue };
            let bytes = self.bytes(&name)?.unwrap_or_default();
            size += bytes.len();
            values.push(serde_json::from_slice(&bytes)?);
        }
        Ok((values, false))
    }

    pub fn put(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.put_bytes(name, &serde_json::to_vec(value)?)
    }

    pub fn put_bytes(&self, name: &str, bytes: &[u8]) -> Result<()> {
        if !self.has_table()? {
            self.run(SCHEMA, &[])?;
            self.has_table.set(Some(true));
        }
        let sealed = self.vault.seal(&*self.platform, bytes)?;
        // One statement does it when the value has one part, and had no more.
        let params = || [name.cell(), sealed.as_slice().cell(), (PART_BYTES as u32).cell()];
        if sealed.len() < PART_BYTES && self.database.write(OVERWRITE, &params())? {
            return Ok(());
        }
        self.delete(name)?;
        sealed.chunks(PART_BYTES).zip(0_u32..).try_for_each(|(bytes, part)| {
            self.run("INSERT INTO records VALUES (?, ?, ?)", &[&name, &part, &bytes]).map(drop)
        })
    }

    pub fn delete(&self, name: &str) -> Result<()> {
        self.read("DELETE FROM records WHERE name = ?", &[&name]).map(drop)
    }

    /// Deletes every value whose name starts with `{folder}/`.
    pub fn delete_folder(&self, folder: &str) -> Result<()> {
        let query = "DELETE FROM records WHERE name > ?1 || '/' AND name < ?1 || '0'";
        self.read(query, &[&folder]).map(drop)
    }

    /// To be called when the table may have gone: after a rollback, or erasing everything.
    pub(super) fn look_again(&self) {
        self.has_table.set(None);
    }

    fn has_table(&self) -> Result<bool> {
        if self.has_table.get().is_none() {
            self.has_table.set(Some(self.database.has_table("records")?));
        }
        Ok(self.has_table.get() == Some(true))
    }

    fn read(&self, query: &str, params: &[&dyn Param]) -> Result<Vec<Vec<Cell>>> {
        if self.has_table()? { self.run(query, params) } else { Ok(Vec::new()) }
    }

    fn run(&self, query: &str, params: &[&dyn Param]) -> Result<Vec<Vec<Cell>>> {
        self.database.run(query, &params.iter().map(|param| param.cell()).collect::<Vec<_>>())
    }
}
