//! Tables as people save them.

mod csv;
mod grid;
mod header;
mod json;
mod notation;
mod xlsx;

use cauce_json::Json;
use cauce_locale::{phrase, same_text};

use super::error::{Limit, MediaError};
use crate::Table;
use grid::Grid;
use notation::Notations;

const ROWS: Limit = Limit(250_000, || phrase!("rows", "filas"));
const COLUMNS: Limit = Limit(256, || phrase!("columns", "columnas"));
const CELLS: Limit = Limit(2_500_000, || phrase!("cells", "celdas"));
const TEXT: Limit = Limit(25_000_000, || phrase!("bytes of text", "bytes de texto"));

pub fn read(file: &[u8]) -> Result<Table, MediaError> {
    if file.starts_with(b"PK\x03\x04") {
        return from_grid(&xlsx::read(file)?);
    }
    let text = super::text(file).ok_or(MediaError::NotATable)?;
    // Banks and reporting tools give the name .xls to web pages.
    if super::is_pdf(file) || text.trim_start().starts_with('<') {
        return Err(MediaError::NotATable);
    }
    let text = unfenced(&text).unwrap_or(&text);
    if json::is_json(text) { json::read(text) } else { from_grid(&csv::read(text)?) }
}

/// What is inside a Markdown code block, as copied from a chat.
fn unfenced(text: &str) -> Option<&str> {
    let inside = text.trim_end().strip_prefix("```")?.strip_suffix("```")?;
    Some(inside.trim_start_matches(char::is_alphabetic))
}

fn check_size(rows: usize, columns: usize) -> Result<(), MediaError> {
    ROWS.check(rows)?;
    COLUMNS.check(columns)?;
    CELLS.check(rows * columns)
}

fn from_grid(grid: &Grid) -> Result<Table, MediaError> {
    let mut rows = grid.rows();
    let header = header::take(&mut rows)?;
    // Reports repeat the header on every page.
    rows.retain(|row| {
        row.len() != header.len()
            || !row.cells().zip(header.cells()).all(|(a, b)| same_text(a.text, b.text))
    });
    let columns = header::columns(header, &rows)?;
    check_size(rows.len(), columns.len())?;
    let notations = Notations::of(&rows, grid.is_comma_separated);
    let rows = rows.iter().map(|row| {
        let mut cells = row.cells().peekable();
        let values = columns.keys().map(|&column| {
            let cell = cells.next_if(|cell| cell.column == column);
            cell.map(|cell| notations.plain(cell)).transpose()
        });
        Ok(Json::of(&values.collect::<Result<Vec<_>, _>>()?))
    });
    Ok(Table { rows: rows.collect::<Result<_, _>>()?, columns: columns.into_values().collect() })
}
