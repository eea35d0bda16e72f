//! Which row names the columns, and what it names them.

use std::collections::{BTreeMap, BTreeSet};

use cauce_locale::{phrase, same_text};

use super::grid::Row;
use crate::dataset::column_name;
use crate::read::MediaError;

/// The rows that show how wide the table is.
const SAMPLE: usize = 100;
const MAX_NAME: usize = 200;

/// Removes the header from the rows, and any title above it.
pub fn take<'a>(rows: &mut Vec<Row<'a>>) -> Result<Row<'a>, MediaError> {
    let mut widths: Vec<usize> = rows.iter().take(SAMPLE).map(|row| row.len()).collect();
    widths.sort_unstable();
    // The second widest, so that one broken row does not make titles of the rest.
    let width = widths.iter().rev().take(2).min().copied().unwrap_or_default();
    let is_header = |at| rows.get(at..).is_some_and(|rest| !starts_with_title(rest, width));
    let at = (0..rows.len()).find(|&at| is_header(at)).unwrap_or_default();
    let header = rows.drain(..rows.len().min(at + 1)).next_back().ok_or(MediaError::EmptyTable)?;

    // Years and sizes do head columns, but not the first.
    let mut figures = header.cells().enumerate().filter(|(_, cell)| is_figure(cell.text));
    match figures.find(|(nth, cell)| *nth == 0 || cell.text.len() > 4) {
        None => Ok(header),
        Some((_, cell)) => Err(MediaError::at(
            cell.line,
            phrase!(
                "`{}` is a value, not a column's name; add a row of names above",
                "`{}` es un valor, no el nombre de una columna; agrega arriba una fila con los \
                 nombres",
                cell.text
            ),
        )),
    }
}

fn starts_with_title(rows: &[Row], width: usize) -> bool {
    let [row, next, rest @ ..] = rows else { return false };
    let has_figures = |row: &Row| row.cells().any(|cell| is_figure(cell.text));
    let is_label = |text: &str| text.starts_with('#') && text.len() > 1 || text.ends_with(':');
    let is_note = has_figures(row) || row.cells().next().is_some_and(|cell| is_label(cell.text));
    let names_follow = next.len() >= width && !has_figures(next);
    let stands_apart = next.line() > row.line() + 1;
    if row.len() < width {
        // A header with an unnamed column is narrow too, but it reaches the table's right edge.
        let last_column = |row: &Row| row.cells().last().map(|cell| cell.column);
        let falls_short = last_column(row) < last_column(next);
        // The lines between a title and the header often hold a date.
        let first_full = rows.iter().take(SAMPLE).find(|row| row.len() >= width);
        let names_are_below =
            [Some(next), first_full].into_iter().flatten().any(|row| !has_figures(row));
        is_note || (row.len() * 2 <= width && names_are_below) || (names_follow && falls_short)
    } else {
        // A title with commas in it can be as wide as the table.
        let rows_follow = rest.first().is_some_and(|first| first.line() == next.line() + 1);
        stands_apart && names_follow && rows_follow && rest.iter().take(SAMPLE).all(has_figures)
    }
}

/// A number or a date, however it is written.
fn is_figure(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
        && text.bytes().all(|byte| byte.is_ascii_digit() || b" +-.,/:".contains(&byte))
}

/// The name of each column that has a heading or a value, by its position.
pub fn columns(header: Row, rows: &[Row]) -> Result<BTreeMap<usize, String>, MediaError> {
    let mut headings: BTreeMap<_, _> =
        header.cells().map(|cell| (cell.column, cell.text)).collect();
    let last = headings.keys().last().copied();
    let mut used = BTreeSet::new();
    for cell in rows.iter().flat_map(|row| row.cells()) {
        if Some(cell.column) > last {
            let cause = phrase!(
                "`{}` is past the last column named on line {}; name its column, or put quotes \
                 around a value that holds the separator",
                "`{}` queda después de la última columna nombrada en la línea {}; ponle nombre a \
                 su columna, o pon entre comillas el valor que contiene el separador",
                cell.text.chars().take(40).collect::<String>(),
                header.line()
            );
            return Err(MediaError::at(cell.line, cause));
        }
        used.insert(cell.column);
    }
    for column in used {
        headings.entry(column).or_default();
    }
    let mut names = Vec::new();
    for (&column, heading) in &headings {
        names.push(new_name(heading, column, &names, header.line())?);
    }
    Ok(headings.into_keys().zip(names).collect())
}

/// The name for a heading, unless a lookup could not tell it from one already `taken`.
pub fn new_name(
    heading: &str,
    column: usize,
    taken: &[String],
    line: usize,
) -> Result<String, MediaError> {
    let name = Some(column_name(heading)).filter(|name| !name.is_empty());
    let name = name.unwrap_or_else(|| format!("column_{}", column + 1));
    if name.chars().count() > MAX_NAME {
        let cause = phrase!(
            "the name of column {} is over {MAX_NAME} characters",
            "el nombre de la columna {} tiene más de {MAX_NAME} caracteres",
            column + 1
        );
        return Err(MediaError::at(line, cause));
    }
    if taken.iter().any(|other| same_text(other, &name)) {
        return Err(MediaError::at(
            line,
            phrase!(
                "two columns are named `{name}`; rename one",
                "dos columnas se llaman `{name}`; cambia el nombre de una"
            ),
        ));
    }
    Ok(name)
}
