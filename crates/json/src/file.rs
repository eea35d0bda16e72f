//! Reads users' JSON into Rust types, pointing at what is wrong.

use std::{cell::Cell, ops::Range, sync::OnceLock};

use cauce_locale::{Phrase, phrase};
use serde::de::{DeserializeOwned, value::MapDeserializer};
use serde_json::value::RawValue;

use crate::{
    FileError, Json, Kind, Location, View, error::split, escape::mended, nearest, without_position,
    wording::reword,
};

pub(crate) const BYTE_ORDER_MARK: char = '\u{feff}';

/// Reads a whole file or request body.
pub fn read_file<T: DeserializeOwned>(text: &str) -> Result<T, FileError> {
    let source = Source::parse(text)?;
    source.read(source.root())
}

/// A file that is valid JSON with no repeated key.
#[derive(Clone, Debug)]
pub struct Source {
    json: Json,
    lines: Lines,
}

impl Source {
    pub fn parse(text: &str) -> Result<Self, FileError> {
        let lines = Lines { text: text.to_owned(), starts: OnceLock::new() };
        // Spaces stand in for the mark, so that spans fit the file as it is on disk.
        let unmarked = text.strip_prefix(BYTE_ORDER_MARK).map(|rest| format!("   {rest}"));
        let source = match Json::parse(unmarked.unwrap_or_else(|| text.to_owned())) {
            Ok(json) => Self { json, lines },
            Err(error) => {
                let at = text.floor_char_boundary(error.offset);
                let location = lines.locate(at..text.ceil_char_boundary(at + 1));
                return Err(FileError { message: error.message, help: None, location });
            }
        };
        if let Some(key) = source.root().descendants().find_map(repeated_key) {
            let error = source
                .error(key, phrase!("the key {key} is repeated", "la clave {key} está repetida"));
            return Err(error.with_help(phrase!(
                "remove or rename one of them",
                "quita una de las dos o cámbiale el nombre"
            )));
        }
        Ok(source)
    }

    pub fn text(&self) -> &str {
        &self.lines.text
    }

    pub fn root(&self) -> View<'_> {
        self.json.view()
    }

    pub fn locate(&self, span: Range<usize>) -> Location {
        self.lines.locate(span)
    }

    pub fn error(&self, at: View, message: Phrase) -> FileError {
        FileError { message, help: None, location: self.locate(at.span()) }
    }

    /// Reads one value of this file.
    pub fn read<T: DeserializeOwned>(&self, value: View) -> Result<T, FileError> {
        let read = || serde_json::from_str(&mended(value.source()));
        read().map_err(|error| self.explain(&error, value, &|| read().err()))
    }

    /// Reads an object but for its `tag` field. serde's own tagged enums lose positions and
    /// cannot hold a [`Json`].
    pub fn read_tagged<T: DeserializeOwned>(
        &self,
        object: View,
        tag: &str,
    ) -> Result<T, FileError> {
        let current = Cell::new(object);
        let read = || {
            let fields =
                object.entries().filter(|(key, _)| key != tag).filter_map(|(key, value)| {
                    current.set(value);
                    Some((
                        key.into_owned(),
                        serde_json::from_str::<&RawValue>(value.source()).ok()?,
                    ))
                });
            T::deserialize(MapDeserializer::new(fields))
        };
        read().map_err(|error: serde_json::Error| {
            let about_keys = ["unknown field", "missing field"];
            let is_of_object =
                error.line() == 0 && about_keys.iter().any(|it| error.to_string().starts_with(it));
            self.explain(&error, if is_of_object { object } else { current.get() }, &|| {
                read().err()
            })
        })
    }

    /// serde keeps only the text of a type's own error, so `again` fails once in each language.
    fn explain(
        &self,
        error: &serde_json::Error,
        within: View,
        again: &dyn Fn() -> Option<serde_json::Error>,
    ) -> FileError {
        let (message, stopped) = split(error, within.source());
        let span = within.span();
        let stopped = if stopped == 0 { span.end } else { span.start + stopped };
        let mut read_so_far = within.descendants().filter(|view| view.span().start <= stopped);
        let Some((wrong, valid)) = unknown_name(&message) else {
            let culprit = read_so_far.rfind(|view| view.span().end >= stopped);
            let message = || without_position(again().as_ref().unwrap_or(error));
            let message = Phrase::each(|| reword(&message()).to_string());
            return self.error(culprit.unwrap_or(within), message);
        };
        let own_key = within.members().map(|(key, _)| key).filter(|_| error.line() == 0);
        let culprit = own_key.chain(read_so_far.rev()).find(|view| view.is_text(wrong));
        let message = match message.starts_with("unknown field") {
            true => phrase!("unknown field `{wrong}`", "no se conoce el campo `{wrong}`"),
            false => phrase!("unknown value `{wrong}`", "no se conoce el valor `{wrong}`"),
        };
        let error = self.error(culprit.unwrap_or(within), message);
        error.with_help(match nearest(wrong, valid.iter().copied()) {
            Some(name) => Phrase::did_you_mean(name),
            None if valid.is_empty() => phrase!("remove it", "quítalo"),
            None => phrase!("use one of `{}`", "usa uno de `{}`", valid.join("`, `")),
        })
    }
}

/// The wrong name and the valid ones, from serde's "unknown field" and "unknown variant".
fn unknown_name(message: &str) -> Option<(&str, Vec<&str>)> {
    let names =
        message.strip_prefix("unknown field `").or(message.strip_prefix("unknown variant `"));
    let (wrong, valid) = names?.split_once("`, ")?;
    Some((wrong, valid.split('`').skip(1).step_by(2).collect()))
}

fn repeated_key(object: View<'_>) -> Option<View<'_>> {
    if object.kind() != Kind::Object {
        return None;
    }
    let mut keys: Vec<_> = object.members().map(|(key, _)| (key.as_text(), key)).collect();
    keys.sort_by(|(left, _), (right, _)| left.cmp(right));
    keys.array_windows().find(|[left, right]| left.0 == right.0).map(|[_, second]| second.1)
}

impl Location {
    pub fn of(span: Range<usize>, text: &str) -> Self {
        Lines { text: text.to_owned(), starts: OnceLock::new() }.locate(span)
    }
}

#[derive(Clone, Debug)]
struct Lines {
    text: String,
    starts: OnceLock<Vec<usize>>,
}

impl Lines {
    fn locate(&self, span: Range<usize>) -> Location {
        let first = self.text.len() - self.text.trim_start_matches(BYTE_ORDER_MARK).len();
        let later = || self.text.match_indices('\n').map(|(at, _)| at + 1);
        let starts = self.starts.get_or_init(|| [first].into_iter().chain(later()).collect());
        let line = starts.partition_point(|start| *start <= span.start).max(1);
        let before = starts.get(line - 1).and_then(|start| self.text.get(*start..span.start));
        Location { line, column: 1 + before.unwrap_or_default().chars().count(), span }
    }
}
