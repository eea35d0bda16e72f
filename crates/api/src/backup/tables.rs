//! Copying any SQLite database a piece at a time. A copy carries its schema, so an old one is
//! restored as it was and then migrated like any other old database.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use cauce_locale::phrase;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::gate;
use crate::{Cell, Problem, Result, Sql};

/// A piece ends with the row that takes it past this.
pub const PIECE_BYTES: usize = 2 << 20;
const ROWS_AT_ONCE: u32 = 500;
const MOST_RESTARTS: u32 = 10;

/// Some of a database.
#[derive(Default, Serialize, Deserialize)]
pub struct Piece {
    /// The database changed while it was being read, so the earlier pieces are void.
    replaces: bool,
    /// The statements that create it, in the first piece.
    schema: Vec<String>,
    rows: Vec<Rows>,
}

#[derive(Serialize, Deserialize)]
struct Rows {
    table: String,
    columns: Vec<String>,
    values: Vec<Vec<Value>>,
}

/// The values of the columns that order a table's rows.
pub type Key = Vec<Value>;

/// Where the next piece starts.
#[derive(Default, Serialize, Deserialize)]
pub struct Bookmark {
    stamp: String,
    restarts: u32,
    table: String,
    after: Key,
}

/// The next piece of all tables but `except`, and where to go on. The copy starts again whenever
/// `stamp` has changed, so its pieces are all of one instant.
pub fn read(
    sql: &dyn Sql,
    stamp: String,
    except: Option<&str>,
    from: Option<Bookmark>,
) -> Result<(Piece, Option<Bookmark>)> {
    let definitions = definitions(sql)?;
    let schema = || definitions.iter().map(|it| it.statement.clone()).collect();
    let (mut piece, mut at) = match from {
        Some(from) if from.stamp == stamp => (Piece::default(), from),
        Some(from) if from.restarts == MOST_RESTARTS => {
            return Err(Problem::conflict(phrase!(
                "a large workspace or customer kept changing while it was copied; try again later",
                "un espacio de trabajo o un cliente grande no dejó de cambiar mientras se copiaba; \
                 inténtalo más tarde"
            )));
        }
        from => {
            let restarts = from.map_or(0, |from| from.restarts + 1);
            let piece = Piece { replaces: restarts > 0, schema: schema(), rows: Vec::new() };
            (piece, Bookmark { stamp, restarts, ..Bookmark::default() })
        }
    };
    let first = at.table.clone();
    for Definition { name, statement, .. } in definitions.iter().filter(|it| it.is_table) {
        if *name < first || except == Some(name) {
            continue;
        }
        let key = match statement.contains("WITHOUT ROWID") {
            true => columns(sql, name, "WHERE pk > 0 ORDER BY pk")?,
            false => vec!["rowid".to_owned()],
        };
        let after = std::mem::take(&mut at.after);
        if let Some(after) = piece.scan(sql, name, &key, 0, after)? {
            return Ok((piece, Some(Bookmark { table: name.clone(), after, ..at })));
        }
    }
    Ok((piece, None))
}

impl Piece {
    /// A piece that only empties the database.
    pub fn void() -> Self {
        Self { replaces: true, ..Self::default() }
    }

    /// About how many bytes it holds.
    pub fn size(&self) -> usize {
        let cells = self.rows.iter().flat_map(|rows| rows.values.iter().flatten());
        cells.map(|cell| 8 + cell.get(0).unwrap_or(cell).as_str().map_or(0, str::len)).sum()
    }

    /// Adds the rows whose `key` comes after `after` and shares its first `shared` values. If they
    /// do not all fit, it gives the key to go on after.
    pub fn scan(
        &mut self,
        sql: &dyn Sql,
        table: &str,
        key: &[String],
        shared: usize,
        mut after: Key,
    ) -> Result<Option<Key>> {
        let mut names = columns(sql, table, "")?;
        names.retain(|name| !key.contains(name));
        let names = [key, &names].concat();
        let lengths = names.iter().map(|name| format!("ifnull(length(\"{name}\"), 0)"));
        let (length, all) = (lengths.collect::<Vec<_>>().join(" + "), quoted(&names));
        loop {
            let Some(mut room) = PIECE_BYTES.checked_sub(self.size()) else {
                return Ok(Some(after));
            };
            let condition = if after.is_empty() { "1".to_owned() } else { following(key, shared) };
            let params = after.iter().map(cell).collect::<Result<Vec<_>>>()?;
            let select = |what: &str, limit: usize| {
                let source = format!("FROM \"{table}\" WHERE {condition} ORDER BY {}", quoted(key));
                sql.run(&format!("SELECT {what} {source} LIMIT {limit}"), &params)
            };
            // Asking for the lengths first keeps large rows out of memory until there is room.
            let lengths = select(&length, ROWS_AT_ONCE as usize)?;
            let fitting = lengths.iter().flatten().take_while(|length| {
                let (had_room, Cell::Integer(length)) = (room > 0, length) else { return true };
                room = room.saturating_sub(*length as usize);
                had_room
            });
            let rows = select(&all, fitting.count().max(1))?.into_iter();
            let values: Vec<Vec<_>> =
                rows.map(|row| row.into_iter().map(value).collect()).collect();
            let Some(last) = values.last() else { return Ok(None) };
            after = last.iter().take(key.len()).cloned().collect();
            let is_all = values.len() == lengths.len() && values.len() < ROWS_AT_ONCE as usize;
            self.rows.push(Rows { table: table.to_owned(), columns: names.clone(), values });
            if is_all {
                return Ok(None);
            }
        }
    }

    /// Writing it twice does no harm, since each row has its key.
    pub fn write(&self, sql: &dyn Sql) -> Result<()> {
        let run = |statement: &str| sql.run(statement, &[]).map(drop);
        if self.replaces {
            let mut tables = definitions(sql)?.into_iter().filter(|it| it.is_table);
            tables.try_for_each(|table| run(&format!("DROP TABLE \"{}\"", table.name)))?;
        }
        if !self.schema.is_empty() && definitions(sql)?.is_empty() {
            self.schema.iter().try_for_each(|statement| run(statement))?;
        }
        for Rows { table, columns, values } in &self.rows {
            let (names, marks) = (quoted(columns), marks(columns.len()));
            let statement = format!("REPLACE INTO \"{table}\" ({names}) VALUES ({marks})");
            for row in values {
                sql.run(&statement, &row.iter().map(cell).collect::<Result<Vec<_>>>()?)?;
            }
        }
        Ok(())
    }
}

/// A table or an index.
struct Definition {
    is_table: bool,
    name: String,
    statement: String,
}

/// Ours and not the runtime's: the tables by name, and then the indexes.
fn definitions(sql: &dyn Sql) -> Result<Vec<Definition>> {
    let query = "SELECT type, name, sql FROM sqlite_master WHERE sql IS NOT NULL AND name <> ?
        AND name NOT GLOB '_*' AND name NOT GLOB 'sqlite_*' ORDER BY type <> 'table', name";
    let rows = sql.run(query, &[Cell::Text(gate::TABLE.to_owned())])?;
    let definition = |row| match <[Cell; 3]>::try_from(row) {
        Ok([Cell::Text(kind), Cell::Text(name), Cell::Text(statement)]) => {
            Some(Definition { is_table: kind == "table", name, statement })
        }
        _ => None,
    };
    Ok(rows.into_iter().filter_map(definition).collect())
}

fn columns(sql: &dyn Sql, table: &str, clauses: &str) -> Result<Vec<String>> {
    let rows = sql.run(&format!("SELECT name FROM pragma_table_info('{table}') {clauses}"), &[])?;
    let name = |cell| if let Cell::Text(name) = cell { Some(name) } else { None };
    Ok(rows.into_iter().flatten().filter_map(name).collect())
}

/// The condition of [`Piece::scan`], with a parameter for each column of the key.
fn following(key: &[String], shared: usize) -> String {
    let (same, rest) = key.split_at_checked(shared).unwrap_or_default();
    let same: String = same.iter().map(|name| format!("\"{name}\" = ? AND ")).collect();
    format!("{same}({}) > ({})", quoted(rest), marks(rest.len()))
}

fn quoted(names: &[String]) -> String {
    format!("\"{}\"", names.join("\", \""))
}

fn marks(count: usize) -> String {
    vec!["?"; count].join(", ")
}

/// A blob is a list of one text, in base64.
fn value(cell: Cell) -> Value {
    match cell {
        Cell::Null => Value::Null,
        Cell::Integer(number) => number.into(),
        Cell::Text(text) => text.into(),
        Cell::Blob(bytes) => vec![BASE64_STANDARD.encode(bytes)].into(),
    }
}

fn cell(value: &Value) -> Result<Cell> {
    if let Some(encoded) = value.get(0).and_then(Value::as_str) {
        return BASE64_STANDARD.decode(encoded).map(Cell::Blob).map_err(Problem::internal);
    }
    let text = value.as_str().map(|text| Cell::Text(text.to_owned()));
    Ok(text.or(value.as_i64().map(Cell::Integer)).unwrap_or(Cell::Null))
}
