//! Excel workbooks.

use std::collections::HashMap;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use cauce_locale::phrase;
use zip::ZipArchive;

use super::CELLS;
use super::grid::{Cell, Grid};
use super::notation::lost_digits;
use crate::read::error::{Limit, MediaError};

const UNPACKED: Limit =
    Limit(200_000_000, || phrase!("bytes once unpacked", "bytes al descomprimirlo"));
/// Spreadsheets keep 15 digits of a number.
const FIRST_INEXACT: f64 = 1e15;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

fn damaged(cause: impl std::fmt::Display) -> MediaError {
    MediaError::damaged("workbook", cause)
}

/// The one visible sheet that holds a table. Beside it, a sheet of one column is taken for notes.
pub fn read(file: &[u8]) -> Result<Grid, MediaError> {
    check_archive(file)?;
    let mut workbook = Xlsx::new(Cursor::new(file)).map_err(damaged)?;
    let (mut table, mut list, mut lists) = (None, None, Vec::new());
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.visible != SheetVisible::Visible || sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let grid = read_sheet(&mut workbook, &sheet.name)?;
        match grid.rows().iter().map(|row| row.len()).max() {
            None => {}
            Some(1) => {
                lists.push(sheet.name);
                list = Some(grid);
            }
            Some(_) => {
                if let Some((earlier, _)) = table.replace((sheet.name.clone(), grid)) {
                    return Err(MediaError::SeveralSheets(vec![earlier, sheet.name]));
                }
            }
        }
    }
    match table {
        Some((_, grid)) => Ok(grid),
        None if lists.len() > 1 => Err(MediaError::SeveralSheets(lists)),
        None => list.ok_or(MediaError::EmptyTable),
    }
}

/// Unpacks everything to measure it, since the sizes that an archive declares can be false.
fn check_archive(file: &[u8]) -> Result<(), MediaError> {
    let mut archive = ZipArchive::new(Cursor::new(file)).map_err(damaged)?;
    archive.index_for_name("xl/workbook.xml").ok_or(MediaError::NotATable)?;
    let mut unpacked = 0;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).map_err(damaged)?.take(UNPACKED.0 as u64 + 1);
        unpacked += io::copy(&mut entry, &mut io::sink()).map_err(damaged)? as usize;
        UNPACKED.check(unpacked)?;
    }
    Ok(())
}

fn read_sheet(workbook: &mut Workbook, name: &str) -> Result<Grid, MediaError> {
    // A cell merged downwards holds for each of its rows.
    let merges = workbook.merge_cells_by_sheet_name(name).map_err(damaged)?;
    let last_rows: HashMap<_, _> = merges.iter().map(|merge| (merge.start, merge.end.0)).collect();

    let mut grid = Grid::default();
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
        let (row, column) = cell.get_position();
        let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
        let format = format.map_or("", |format| &format.format_code);
        let text = text(cell.get_value(), format, row as usize + 1)?;
        if text.trim().is_empty() {
            continue;
        }
        let is_typed = !matches!(cell.get_value(), DataRef::String(_) | DataRef::SharedString(_));
        let last_row = last_rows.get(&(row, column)).map_or(row, |&last| last.max(row));
        CELLS.check((last_row - row) as usize)?;
        for line in row as usize + 1..=last_row as usize + 1 {
            grid.push(Cell { line, column: column as usize, text: &text, is_typed })?;
        }
    }
    grid.sort();
    Ok(grid)
}

fn text(value: &DataRef, format: &str, line: usize) -> Result<String, MediaError> {
    Ok(match value {
        DataRef::Empty => String::new(),
        DataRef::SharedString(text) => text.replace("\r\n", "\n"),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.replace("\r\n", "\n")
        }
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::Int(whole) => number(*whole as f64, format, line)?,
        DataRef::Float(value) => number(*value, format, line)?,
        DataRef::DateTime(moment) => date(moment),
        DataRef::Error(error) => {
            return Err(MediaError::at(
                line,
                phrase!(
                    "a formula gives {error}; fix it or clear it",
                    "una fórmula da {error}; corrígela o bórrala"
                ),
            ));
        }
    })
}

fn number(value: f64, format: &str, line: usize) -> Result<String, MediaError> {
    if value.abs() >= FIRST_INEXACT {
        return Err(lost_digits(line, &value.to_string()));
    }
    if value.fract() != 0.0 {
        // As a spreadsheet shows it: 0.1 + 0.2 is 0.3.
        return Ok(format!("{value:.14e}").parse().unwrap_or(value).to_string());
    }
    // Formats such as `00000` and `00000-000` are how sheets show the zeros and dashes of an id.
    let mask: String = format.chars().filter(|c| !matches!(c, '\\' | '"')).collect();
    let places = mask.matches('0').count();
    let digits = format!("{value:0places$}");
    if value < 0.0 || mask.contains(|c| !matches!(c, '0' | '-')) {
        return Ok(value.to_string());
    }
    if digits.len() > places {
        return Ok(digits);
    }
    let mut digits = digits.chars();
    Ok(mask
        .chars()
        .filter_map(|place| if place == '0' { digits.next() } else { Some(place) })
        .collect())
}

fn date(moment: &ExcelDateTime) -> String {
    let seconds = (moment.as_f64() * 86_400.0).round() as i64;
    let clock = |seconds: i64| {
        let time = format!("{:02}:{:02}", seconds / 3600, seconds / 60 % 60);
        if seconds % 60 == 0 { time } else { format!("{time}:{:02}", seconds % 60) }
    };
    if moment.is_duration() || moment.as_f64() < 1.0 {
        return clock(seconds);
    }
    let (year, month, day, ..) = moment.to_ymd_hms_milli();
    match seconds % 86_400 {
        0 => format!("{year:04}-{month:02}-{day:02}"),
        time => format!("{year:04}-{month:02}-{day:02} {}", clock(time)),
    }
}
