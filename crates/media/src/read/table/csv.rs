//! Text with commas, semicolons, tabs or bars between its values.

use std::collections::BTreeMap;

use ::csv::{Reader, ReaderBuilder, StringRecord};
use cauce_locale::phrase;

use super::grid::{Cell, Grid};
use crate::read::MediaError;

/// The later wins a tie: a comma is the likeliest to be part of a value.
const SEPARATORS: [u8; 4] = [b'|', b',', b';', b'\t'];
const SAMPLE: usize = 100;

pub fn read(text: &str) -> Result<Grid, MediaError> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let text = text.trim_end_matches('\u{1A}');
    // Excel's own way to name the separator.
    let (separator, text) = match text.split_at_checked("sep=;".len()) {
        Some((first, rest)) if first.starts_with("sep=") => (first.bytes().last(), rest),
        _ => (None, text),
    };
    let separator = separator.unwrap_or_else(|| find_separator(text));

    let mut grid = Grid::default();
    grid.is_comma_separated = separator == b',';
    let (mut reader, mut record) = (reader(text, separator), StringRecord::new());
    let (mut start, mut line) = (0, 1);
    while reader.read_record(&mut record).map_err(|error| MediaError::damaged("CSV", error))? {
        let end = reader.position().byte() as usize;
        let with_blank_lines = text.get(start..end).unwrap_or_default();
        let source = with_blank_lines.trim_start_matches('\n');
        line += with_blank_lines.len() - source.len();
        check_quotes(&record, source, line)?;
        for (column, field) in record.iter().enumerate() {
            grid.push(Cell { line, column, text: unwrapped(field), is_typed: false })?;
        }
        (start, line) = (end, line + source.matches('\n').count());
    }
    Ok(grid)
}

fn reader(text: &str, separator: u8) -> Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// The separator that cuts the most lines into the same number of values, and the fewest otherwise.
fn find_separator(text: &str) -> u8 {
    let agreement = |separator| {
        let records = reader(text, separator).into_byte_records().flatten().take(SAMPLE);
        let mut lines_by_width = BTreeMap::new();
        for record in records {
            *lines_by_width.entry(record.len()).or_insert(0_i32) += 1;
        }
        let lines: i32 = lines_by_width.values().sum();
        lines_by_width.range(2..).map(|(_, agreeing)| agreeing - (lines - agreeing)).max()
    };
    let best = SEPARATORS.map(|separator| (agreement(separator), separator));
    match best.into_iter().max_by_key(|&(agreement, _)| agreement) {
        Some((Some(_), separator)) => separator,
        _ => b',',
    }
}

/// A stray quote would otherwise swallow the lines after it without a word.
fn check_quotes(record: &StringRecord, source: &str, line: usize) -> Result<(), MediaError> {
    let is_closed = |field: &str| source.contains(&format!("\"{}\"", field.replace('"', "\"\"")));
    let mut fields = record.iter().take(super::COLUMNS.0);
    if !source.contains('"') || fields.all(|field| !field.contains('\n') || is_closed(field)) {
        return Ok(());
    }
    Err(MediaError::at(
        line,
        phrase!(
            "a quote opens a value and never closes it; close it or remove it",
            "unas comillas abren un valor y nunca lo cierran; ciérralas o quítalas"
        ),
    ))
}

/// Without what people put around a value: `="007"` and `'007` keep Excel from dropping zeros, and
/// a space before a quote makes the quote part of the value.
fn unwrapped(field: &str) -> &str {
    let quoted = field.strip_prefix("=\"").or_else(|| field.strip_prefix(" \""));
    let is_digits = |text: &&str| text.bytes().all(|byte| byte.is_ascii_digit());
    (quoted.and_then(|rest| rest.trim_end().strip_suffix('"')))
        .or_else(|| field.strip_prefix('\'').filter(is_digits))
        .unwrap_or(field)
}
