//! The filled cells of a sheet or a CSV file, before anything is known about them.

use std::ops::Range;

use super::{CELLS, COLUMNS, TEXT};
use crate::read::MediaError;

/// All texts share one buffer, since there can be millions.
#[derive(Default)]
pub struct Grid {
    text: String,
    entries: Vec<Entry>,
    pub is_comma_separated: bool,
}

#[derive(Clone)]
struct Entry {
    line: u32,
    column: u8,
    is_typed: bool,
    text: Range<u32>,
}

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    /// From 1, as people count.
    pub line: usize,
    /// From 0.
    pub column: usize,
    pub text: &'a str,
    /// A spreadsheet's own number or date, whose text is already in plain form.
    pub is_typed: bool,
}

/// A line with at least one filled cell.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    grid: &'a Grid,
    entries: &'a [Entry],
}

impl Grid {
    pub fn push(&mut self, Cell { line, column, text, is_typed }: Cell) -> Result<(), MediaError> {
        let text =
            text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}'));
        if text.is_empty() {
            return Ok(());
        }
        COLUMNS.check(column + 1)?;
        // The header and a title need room too.
        CELLS.check(self.entries.len().saturating_sub(4 * COLUMNS.0))?;
        TEXT.check(self.text.len() + text.len())?;
        let start = self.text.len() as u32;
        self.text.push_str(text);
        let text = start..self.text.len() as u32;
        self.entries.push(Entry { line: line as u32, column: column as u8, is_typed, text });
        Ok(())
    }

    /// Puts the cells in reading order. Of two in one place, the earlier stays.
    pub fn sort(&mut self) {
        if !self.entries.is_sorted_by_key(|entry| (entry.line, entry.column)) {
            self.entries.sort_by_key(|entry| (entry.line, entry.column));
        }
        self.entries.dedup_by_key(|entry| (entry.line, entry.column));
    }

    pub fn rows(&self) -> Vec<Row<'_>> {
        let lines = self.entries.chunk_by(|left, right| left.line == right.line);
        lines.map(|entries| Row { grid: self, entries }).collect()
    }
}

impl<'a> Row<'a> {
    pub fn line(self) -> usize {
        self.entries.first().map_or(0, |entry| entry.line as usize)
    }

    /// How many cells are filled.
    pub fn len(self) -> usize {
        self.entries.len()
    }

    pub fn cells(self) -> impl Iterator<Item = Cell<'a>> {
        self.entries.iter().map(|Entry { line, column, is_typed, text }| Cell {
            line: *line as usize,
            column: usize::from(*column),
            text: self.grid.text.get(text.start as usize..text.end as usize).unwrap_or_default(),
            is_typed: *is_typed,
        })
    }
}
