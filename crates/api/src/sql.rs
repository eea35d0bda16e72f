//! The SQLite of a Durable Object.

use std::rc::Rc;

use jiff::{SignedDuration, Timestamp};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Host, Problem, Result};

/// One value of a row, or one parameter of a statement.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Null,
    Integer(i64),
    Text(String),
    Blob(Vec<u8>),
}

/// Synchronous SQL.
pub trait Sql {
    /// Runs one statement and returns its rows.
    fn run(&self, query: &str, params: &[Cell]) -> Result<Vec<Vec<Cell>>>;

    /// Runs `work`, and undoes its writes if it fails.
    fn transaction(&self, work: Box<dyn FnOnce() -> Result<()>>) -> Result<()>;

    fn has_table(&self, name: &str) -> Result<bool> {
        Ok(!self.run("SELECT 1 FROM sqlite_master WHERE name = ?", &[name.cell()])?.is_empty())
    }
}

/// A value that can be bound to a statement.
pub trait Param {
    fn cell(&self) -> Cell;
}

impl Param for str {
    fn cell(&self) -> Cell {
        Cell::Text(self.to_owned())
    }
}

impl Param for String {
    fn cell(&self) -> Cell {
        self.as_str().cell()
    }
}

impl Param for [u8] {
    fn cell(&self) -> Cell {
        Cell::Blob(self.to_vec())
    }
}

impl Param for i64 {
    fn cell(&self) -> Cell {
        Cell::Integer(*self)
    }
}

impl Param for u32 {
    fn cell(&self) -> Cell {
        Cell::Integer(i64::from(*self))
    }
}

impl<T: Param> Param for Option<T> {
    fn cell(&self) -> Cell {
        self.as_ref().map_or(Cell::Null, Param::cell)
    }
}

impl<T: Param + ?Sized> Param for &T {
    fn cell(&self) -> Cell {
        T::cell(self)
    }
}

/// Whole seconds, so that the order of the texts is the order of the times.
impl Param for Timestamp {
    fn cell(&self) -> Cell {
        Cell::Text(format!("{self:.0}"))
    }
}

/// An object's database, inside a transaction.
pub struct Store {
    pub sql: Rc<dyn Sql>,
    pub host: Rc<dyn Host>,
    /// The workspace's id; empty in the directory.
    pub workspace: String,
}

impl Store {
    pub fn run(&self, query: &str, params: &[&dyn Param]) -> Result<()> {
        self.cells(query, params).map(drop)
    }

    /// Every row, read into a struct or tuple whose fields are in the order of the columns.
    /// A single column is read as itself.
    pub fn all<T: DeserializeOwned>(&self, query: &str, params: &[&dyn Param]) -> Result<Vec<T>> {
        let rows = self.cells(query, params)?.into_iter();
        rows.map(|row| Ok(serde_json::from_value(row_value(row))?)).collect()
    }

    pub fn first<T: DeserializeOwned>(
        &self,
        query: &str,
        params: &[&dyn Param],
    ) -> Result<Option<T>> {
        Ok(self.all(query, params)?.into_iter().next())
    }

    /// The row of a statement that always gives one.
    pub fn one<T: DeserializeOwned>(&self, query: &str, params: &[&dyn Param]) -> Result<T> {
        self.first(query, params)?.ok_or_else(|| Problem::internal(format!("no row for {query}")))
    }

    /// Whether the statement gave any row.
    pub fn any(&self, query: &str, params: &[&dyn Param]) -> Result<bool> {
        Ok(!self.cells(query, params)?.is_empty())
    }

    /// Every blob that the statement gives, joined.
    pub fn bytes(&self, query: &str, params: &[&dyn Param]) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for cell in self.cells(query, params)?.into_iter().flatten() {
            if let Cell::Blob(chunk) = cell {
                bytes.extend(chunk);
            }
        }
        Ok(bytes)
    }

    pub fn now(&self) -> Timestamp {
        self.host.now()
    }

    pub(crate) fn after(&self, duration: SignedDuration) -> Timestamp {
        self.now().checked_add(duration).unwrap_or(Timestamp::MAX)
    }

    /// Brings the database up to date. Each migration is a list of statements separated by
    /// semicolons, and the stored format's version is how many have run.
    pub fn migrate(&self, migrations: &[&str]) -> Result<()> {
        self.run("CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY)", &[])?;
        let applied: usize = self.one("SELECT count(*) FROM migrations", &[])?;
        let pending = migrations.get(applied..).ok_or_else(Problem::newer_data)?;
        for migration in pending {
            for statement in migration.split(';').filter(|text| !text.trim().is_empty()) {
                self.run(statement, &[])?;
            }
            self.run("INSERT INTO migrations DEFAULT VALUES", &[])?;
        }
        Ok(())
    }

    fn cells(&self, query: &str, params: &[&dyn Param]) -> Result<Vec<Vec<Cell>>> {
        let params: Vec<Cell> = params.iter().map(|param| param.cell()).collect();
        self.sql.run(query, &params)
    }
}

fn row_value(row: Vec<Cell>) -> Value {
    let values = row.into_iter().map(|cell| match cell {
        Cell::Integer(number) => number.into(),
        Cell::Text(text) => text.into(),
        Cell::Null | Cell::Blob(_) => Value::Null,
    });
    match <[Value; 1]>::try_from(values.collect::<Vec<_>>()) {
        Ok([only]) => only,
        Err(several) => Value::Array(several),
    }
}
