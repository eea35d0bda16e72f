//! Finding a table's rows by their values.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, PoisonError};

use cauce_json::{Json, Kind, View, nearest, plain_decimal};
use cauce_locale::{Phrase, fold, phrase, same_text};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::Table;

const FORMAT: u32 = 1;
/// The most rows that one lookup gives.
pub const MAX_MATCHES: usize = 1_000;
/// A model may search by any set of columns, and each set takes an index.
const MAX_INDEXES: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LookupError {
    #[error("{}", phrase!(
        "the dataset has no column `{name}`; {help}",
        "la tabla no tiene la columna `{name}`; {help}"
    ))]
    UnknownColumn { name: String, help: Phrase },
    #[error("{}", phrase!(
        "more than {MAX_MATCHES} rows match; search by more columns",
        "coinciden más de {MAX_MATCHES} filas; busca por más columnas"
    ))]
    TooManyMatches,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", phrase!(
        "the stored dataset is damaged or from a newer Cauce; upload it again",
        "la tabla guardada está dañada o es de un Cauce más nuevo; súbela de nuevo"
    ))]
pub struct OpenError;

/// A table, and an index for each set of columns that it has been searched by.
///
/// It stays in its stored form, a line of JSON for the [`Heading`] and one for each row, so that it
/// opens at once and takes little more memory than its text.
#[derive(Debug)]
pub struct Dataset {
    stored: String,
    columns: Vec<String>,
    indexes: Mutex<HashMap<Vec<usize>, Index>>,
}

#[derive(Serialize, Deserialize)]
struct Heading {
    format: u32,
    columns: Vec<String>,
}

/// The hash of each row's searched cells, and where the row starts, in order.
type Index = Vec<(u32, u32)>;

impl From<Table> for Dataset {
    fn from(Table { columns, rows }: Table) -> Self {
        let heading = Heading { format: FORMAT, columns };
        let lines = std::iter::once(Json::of(&heading)).chain(rows);
        let mut stored = String::new();
        lines.for_each(|line| _ = writeln!(stored, "{line}"));
        Self { stored, columns: heading.columns, indexes: Mutex::default() }
    }
}

impl Dataset {
    /// Takes what [`Self::into_stored`] gave.
    pub fn open(stored: String) -> Result<Self, OpenError> {
        let first = stored.lines().next().and_then(|line| Json::parse(line).ok());
        match first.and_then(|line| line.to().ok()) {
            Some(Heading { format: FORMAT, columns }) if stored.ends_with('\n') => {
                Ok(Self { stored, columns, indexes: Mutex::default() })
            }
            _ => Err(OpenError),
        }
    }

    pub fn into_stored(self) -> String {
        self.stored
    }

    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    pub fn row_count(&self) -> usize {
        self.row_starts().count()
    }

    /// The rows, as objects, whose columns equal the entries of `params`.
    pub fn look_up(&self, params: View) -> Result<Json, LookupError> {
        let mut wanted = (params.entries())
            .map(|(name, value)| Ok((self.column(&name)?, value)))
            .collect::<Result<Vec<_>, _>>()?;
        wanted.sort_by_key(|&(column, _)| column);
        let key = hash(wanted.iter().map(|&(_, value)| value));

        let mut indexes = self.indexes.lock().unwrap_or_else(PoisonError::into_inner);
        if indexes.len() > MAX_INDEXES {
            indexes.clear();
        }
        let index = indexes
            .entry(wanted.iter().map(|&(column, _)| column).collect())
            .or_insert_with_key(|columns| self.index(columns));
        let rows: Vec<Json> = (index.iter())
            .skip(index.partition_point(|&(hash, _)| hash < key))
            .take_while(|&&(hash, _)| hash == key)
            .map(|&(_, start)| self.row(start))
            .filter(|row| wanted.iter().all(|&(column, value)| equal(cell(row, column), value)))
            .take(MAX_MATCHES + 1)
            .collect();
        if rows.len() > MAX_MATCHES {
            return Err(LookupError::TooManyMatches);
        }
        let objects = rows.iter().map(|row| self.columns.iter().zip(row.view().items()).collect());
        Ok(Json::of(&objects.collect::<Vec<IndexMap<_, _>>>()))
    }

    fn row_starts(&self) -> impl Iterator<Item = u32> {
        let starts = self.stored.match_indices('\n').map(|(end, _)| end + 1);
        starts.filter(|&start| start < self.stored.len()).map(|start| start as u32)
    }

    fn row(&self, start: u32) -> Json {
        let line = self.stored.get(start as usize..).and_then(|rest| rest.lines().next());
        line.and_then(|line| Json::parse(line).ok()).unwrap_or_default()
    }

    fn column(&self, name: &str) -> Result<usize, LookupError> {
        let (columns, wanted) = (&self.columns, column_name(name));
        columns.iter().position(|column| same_text(column, &wanted)).ok_or_else(|| {
            let help = match nearest(name, columns.iter().map(String::as_str)) {
                Some(column) => Phrase::did_you_mean(column),
                None => phrase!("it has {}", "tiene {}", columns.join(", ")),
            };
            LookupError::UnknownColumn { name: name.to_owned(), help }
        })
    }

    fn index(&self, columns: &[usize]) -> Index {
        let key = |row: Json| hash(columns.iter().map(|&column| cell(&row, column)));
        let mut index: Index = self.row_starts().map(|at| (key(self.row(at)), at)).collect();
        index.sort_unstable();
        index
    }
}

/// A heading as a name that a template's path can hold: `Precio (con IVA)` is `Precio_con_IVA`.
pub(crate) fn column_name(heading: &str) -> String {
    let is_accent = |c| ('\u{300}'..='\u{36F}').contains(&c);
    let is_gap = |c: char| !(c.is_alphanumeric() || is_accent(c) || matches!(c, '_' | '-'));
    heading.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

fn cell(row: &Json, column: usize) -> View<'_> {
    row.view().items().nth(column).unwrap_or(View::NULL)
}

/// Tables drop the dots of `36.647.595` when they are read, so a param has to as well.
fn text(value: View<'_>) -> Cow<'_, str> {
    if value.is_empty() {
        return "".into();
    }
    let text = value.as_text().or_else(|| value.as_number()).unwrap_or(value.source().into());
    let mut groups = text.trim().split('.');
    let is_grouped = groups.clone().count() == 3
        && groups.clone().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()))
        && groups.next().is_some_and(|first| (1..=3).contains(&first.len()))
        && groups.all(|group| group.len() == 3);
    // pandas writes a column of ids with a gap in it as `36647595.0`.
    let whole = text.strip_suffix(".0").filter(|it| it.bytes().all(|byte| byte.is_ascii_digit()));
    match whole {
        Some(whole) => whole.to_owned().into(),
        None if is_grouped => text.replace('.', "").into(),
        None => text,
    }
}

/// Equal values hash alike.
fn hash<'a>(values: impl Iterator<Item = View<'a>>) -> u32 {
    let mut hasher = DefaultHasher::new();
    for value in values {
        let folded = fold(text(value).trim());
        plain_decimal(&folded).as_deref().unwrap_or(&folded).hash(&mut hasher);
    }
    hasher.finish() as u32
}

/// As in conditions: by number if either is a JSON number, else by text.
fn equal(left: View, right: View) -> bool {
    let by_number = left.kind() == Kind::Number || right.kind() == Kind::Number;
    let (left, right) = (text(left), text(right));
    if by_number {
        plain_decimal(left.trim()) == plain_decimal(right.trim())
    } else {
        same_text(&left, &right)
    }
}
