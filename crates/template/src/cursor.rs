//! The lexical side of markers: where names and arguments begin and end.

use std::ops::Range;

use cauce_locale::{Phrase, phrase};

use crate::{SyntaxError, Template, error::Parsed};

const MAX_QUOTING_DEPTH: usize = 8;

pub struct Cursor<'a> {
    source: &'a str,
    pub at: usize,
    /// How many quoted arguments enclose this source.
    depth: usize,
    /// Where this source starts in the outermost template.
    origin: usize,
}

/// A name or argument, its quotes removed.
pub struct Word {
    pub text: String,
    pub quoted: bool,
    pub span: Range<usize>,
}

impl Word {
    pub fn error(&self, message: Phrase) -> Box<SyntaxError> {
        SyntaxError::new(self.span.clone(), message)
    }
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, at: 0, depth: 0, origin: 0 }
    }

    pub fn rest(&self) -> &'a str {
        self.source.get(self.at..).unwrap_or_default()
    }

    pub fn text_since(&self, start: usize) -> &'a str {
        self.source.get(start..self.at).unwrap_or_default()
    }

    pub fn span_since(&self, start: usize) -> Range<usize> {
        self.origin + start..self.origin + self.at
    }

    pub fn eat(&mut self, wanted: &str) -> bool {
        let found = self.rest().starts_with(wanted);
        self.at += if found { wanted.len() } else { 0 };
        found
    }

    pub fn skip_spaces(&mut self) {
        self.at = self.source.len() - self.rest().trim_start().len();
    }

    /// Advances to the first character that `stop` accepts, or else to the filter's end.
    pub fn until(&mut self, mut stop: impl FnMut(char) -> bool) -> &'a str {
        let (start, rest) = (self.at, self.rest());
        let closes = |at| rest.get(at..).is_some_and(|rest: &str| rest.starts_with("}}"));
        let end = rest.char_indices().find(|&(at, c)| c == '|' || closes(at) || stop(c));
        self.at += end.map_or(rest.len(), |(at, _)| at);
        self.text_since(start)
    }

    /// A quoted word, or else the trimmed text up to `stop`.
    pub fn word(&mut self, stop: impl FnMut(char) -> bool) -> Parsed<Word> {
        self.skip_spaces();
        if self.rest().starts_with('"') {
            return self.quoted();
        }
        let start = self.origin + self.at;
        let text = self.until(stop).trim_end();
        Ok(Word { text: text.to_owned(), quoted: false, span: start..start + text.len() })
    }

    /// The last argument of a filter, which may hold colons.
    pub fn last_word(&mut self) -> Parsed<Word> {
        self.word(|_| false)
    }

    fn quoted(&mut self) -> Parsed<Word> {
        let (start, rest) = (self.at, self.rest());
        let escaped = |at: usize| rest.as_bytes().get(at - 1) == Some(&b'\\');
        let Some((length, _)) = rest.match_indices('"').skip(1).find(|(at, _)| !escaped(*at))
        else {
            self.at = self.source.len();
            let message = phrase!("this quote is never closed", "estas comillas no se cierran");
            return Err(SyntaxError::new(self.span_since(start), message));
        };
        self.at += length;
        let text = self.text_since(start + 1).replace("\\\"", "\"");
        let span = self.span_since(start + 1);
        self.at += 1;
        self.skip_spaces();
        Ok(Word { text, quoted: true, span })
    }

    /// The last argument as a template if it is quoted, and as plain text if not.
    pub fn template(&mut self) -> Parsed<Template> {
        let word = self.last_word()?;
        if !word.quoted {
            return Ok(Template::literal(word.text));
        }
        if self.depth == MAX_QUOTING_DEPTH {
            return Err(word.error(phrase!(
                "quoted arguments nest more than {MAX_QUOTING_DEPTH} deep",
                "hay más de {MAX_QUOTING_DEPTH} niveles de argumentos entre comillas"
            )));
        }
        let (depth, origin) = (self.depth + 1, word.span.start);
        Template::parse(&mut Cursor { source: &word.text, at: 0, depth, origin })
    }
}
