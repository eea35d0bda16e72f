//! Templates and the expressions inside their markers.

use std::ops::Range;

use cauce_locale::phrase;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Filter, Path, SyntaxError, cursor::Cursor, error::Parsed, filter};

/// Text with markers: `Hola {{customer.name | upper}}`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(from = "String")]
#[schemars(with = "String", inline)]
pub struct Template {
    source: String,
    parts: Parsed<Vec<Part>>,
}

#[derive(Clone, Debug)]
pub enum Part {
    Text(String),
    Marker(Expression),
}

/// The inside of a marker: a path and its filters.
#[derive(Clone, Debug)]
pub struct Expression {
    pub path: Path,
    pub filters: Vec<Filter>,
    /// The whole expression as written.
    pub source: String,
    /// Where the path is in its template.
    pub span: Range<usize>,
    /// How many filters, and how much of the source, only select items.
    pub(crate) selection: (usize, usize),
}

impl Template {
    pub fn new(source: &str) -> Self {
        Self::parse(&mut Cursor::new(source))
            .unwrap_or_else(|error| Self { source: source.to_owned(), parts: Err(error) })
    }

    /// One marker from its inside (`customer.invoices | count`), as conditions write it.
    /// A marker with its braces is taken too.
    pub fn expression(source: &str) -> Self {
        if source.trim_start().starts_with("{{") {
            return Self::new(source.trim());
        }
        let mut cursor = Cursor::new(source);
        let parts = Expression::parse(&mut cursor).and_then(|expression| match cursor.rest() {
            "" => Ok(vec![Part::Marker(expression)]),
            _ => Err(unexpected(&mut cursor)),
        });
        Self { source: source.to_owned(), parts }
    }

    pub(crate) fn literal(text: String) -> Self {
        Self { parts: Ok(vec![Part::Text(text.clone())]), source: text }
    }

    pub(crate) fn parse(cursor: &mut Cursor) -> Parsed<Self> {
        let source = cursor.rest().to_owned();
        let mut parts = Vec::new();
        while !cursor.rest().is_empty() {
            let start = cursor.at;
            if cursor.eat("{{") {
                parts.push(Part::Marker(marker(cursor, start)?));
            } else {
                cursor.at += cursor.rest().find("{{").unwrap_or(cursor.rest().len());
                parts.push(Part::Text(cursor.text_since(start).to_owned()));
            }
        }
        Ok(Self { source, parts: Ok(parts) })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn is_blank(&self) -> bool {
        self.source.trim().is_empty()
    }

    pub fn error(&self) -> Option<&SyntaxError> {
        self.parts.as_ref().err().map(Box::as_ref)
    }

    /// None, if the template has an error.
    pub fn parts(&self) -> &[Part] {
        self.parts.as_deref().unwrap_or_default()
    }

    pub(crate) fn compiled(&self) -> Parsed<&[Part]> {
        self.parts.as_deref().map_err(Box::clone)
    }

    /// The expression of a template that is exactly one marker, and so keeps its value's type.
    pub fn sole_marker(&self) -> Option<&Expression> {
        match self.parts() {
            [Part::Marker(expression)] => Some(expression),
            _ => None,
        }
    }

    /// The text of a template with no marker.
    pub fn as_literal(&self) -> Option<&str> {
        matches!(self.parts.as_deref(), Ok([] | [Part::Text(_)])).then_some(&self.source)
    }
}

fn marker(cursor: &mut Cursor, start: usize) -> Parsed<Expression> {
    if !cursor.rest().contains("}}") {
        cursor.until(char::is_whitespace);
        let message = phrase!("this marker is never closed", "este marcador no se cierra");
        let help = phrase!("end it with `}}}}`", "termínalo con `}}}}`");
        return Err(SyntaxError::new(cursor.span_since(start), message).with_help(Some(help)));
    }
    let expression = Expression::parse(cursor)?;
    if cursor.eat("}}") { Ok(expression) } else { Err(unexpected(cursor)) }
}

fn unexpected(cursor: &mut Cursor) -> Box<SyntaxError> {
    let start = cursor.at;
    cursor.until(|_| false);
    let message = phrase!(
        "expected `|` or the end of the marker here",
        "aquí se esperaba `|` o el final del marcador"
    );
    SyntaxError::new(cursor.span_since(start), message)
}

impl Expression {
    fn parse(cursor: &mut Cursor) -> Parsed<Self> {
        let start = cursor.at;
        let word = cursor.last_word()?;
        if word.quoted {
            return Err(filter::not_a_path(&word));
        }
        let path = filter::path(&word)?;
        let (mut filters, mut selection) = (Vec::new(), (0, 0));
        while cursor.eat("|") {
            filters.push(Filter::parse(cursor)?);
            if selection.0 + 1 == filters.len()
                && matches!(filters.last(), Some(Filter::Where { .. }))
            {
                selection = (filters.len(), cursor.text_since(start).trim().len());
            }
        }
        let source = cursor.text_since(start).trim().to_owned();
        Ok(Self { path, filters, source, span: word.span, selection })
    }

    /// The source up to the last of its leading `where`s, those filters, and the others.
    pub(crate) fn split_at_selection(&self) -> (&str, &[Filter], &[Filter]) {
        let (selection, rest) = self.filters.split_at(self.selection.0);
        (self.source.get(..self.selection.1).unwrap_or_default(), selection, rest)
    }
}

impl Default for Template {
    fn default() -> Self {
        Self::new("")
    }
}

impl From<String> for Template {
    fn from(source: String) -> Self {
        Self::new(&source)
    }
}
