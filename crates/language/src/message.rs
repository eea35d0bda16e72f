//! A message cut into words, runs of digits and marks, for the grammars to walk over.

use std::{borrow::Cow, ops::Range};

use cauce_locale::{Language, fold};

use crate::{Context, words};

/// Folded words and phrases, with one space between the tokens of a phrase.
pub type Phrases = &'static [&'static str];

/// A range of tokens.
pub type Span = Range<usize>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Word,
    Digits,
    Mark,
}

pub struct Token<'a> {
    /// In lower case, with no accents or apostrophes.
    pub word: Cow<'a, str>,
    pub shape: Shape,
    pub bytes: Range<usize>,
    /// No space comes before it.
    pub glued: bool,
}

pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let rest = text.get(position..)?;
        let (gap, first) = rest.char_indices().find(|&(_, letter)| !is_blank(letter))?;
        let glued = position > 0 && (gap == 0 || !rest.get(..gap)?.contains(char::is_whitespace));
        let rest = rest.get(gap..)?;
        let is_digit = |letter| plain(letter).is_ascii_digit();
        let (shape, length) = if is_digit(first) {
            (Shape::Digits, rest.find(|letter| !is_digit(letter)).unwrap_or(rest.len()))
        } else if first.is_alphabetic() {
            (Shape::Word, word_length(rest))
        } else {
            (Shape::Mark, first.len_utf8())
        };
        let typed = in_plain_forms(rest.get(..length)?);
        let word = match (shape, first) {
            (Shape::Word, _) => fold_word(typed),
            (_, '\u{2010}'..='\u{2015}' | '−') => "-".into(),
            (_, '’' | '´') => "'".into(),
            _ => typed,
        };
        let start = position + gap;
        position = start + length;
        Some(Token { word, shape, bytes: start..position, glued })
    })
}

/// The ASCII form of what East Asian and Arabic keyboards type for it.
fn plain(letter: char) -> char {
    let distance = match letter {
        '！'..='～' => 0xFEE0,
        '\u{3000}' => return ' ',
        '\u{660}'..='\u{669}' => 0x630,
        '\u{6f0}'..='\u{6f9}' => 0x6C0,
        _ => return letter,
    };
    char::from_u32(u32::from(letter) - distance).unwrap_or(letter)
}

fn in_plain_forms(text: &str) -> Cow<'_, str> {
    let is_plain = text.is_ascii() || text.chars().all(|letter| plain(letter) == letter);
    if is_plain { text.into() } else { text.chars().map(plain).collect() }
}

/// Spaces, and what cannot be seen: direction marks around pasted numbers, and emoji modifiers.
fn is_blank(letter: char) -> bool {
    match letter {
        '\n' => false,
        '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' => true,
        '\u{20e3}' | '\u{fe0f}' | '\u{feff}' | '\u{1f3fb}'..='\u{1f3ff}' => true,
        _ => letter.is_whitespace(),
    }
}

fn word_length(text: &str) -> usize {
    let mut letters = text.char_indices().peekable();
    while let Some((at, letter)) = letters.next() {
        let inside = match letter {
            '\'' | '’' => letters.peek().is_some_and(|(_, next)| next.is_alphabetic()),
            '\u{300}'..='\u{36f}' => true,
            _ => letter.is_alphabetic(),
        };
        if !inside {
            return at;
        }
    }
    text.len()
}

fn fold_word(typed: Cow<str>) -> Cow<str> {
    let word = if typed.bytes().all(|byte| byte.is_ascii_lowercase()) {
        typed
    } else {
        let mut folded = fold(&typed);
        folded.retain(|letter| !matches!(letter, '\'' | '’'));
        folded.into()
    };
    if !word.as_bytes().array_windows().any(|[a, b, c]| a == b && b == c) {
        return word;
    }
    // No word has the same letter three times running: "siii" is "si".
    let mut letters: Vec<char> = word.chars().collect();
    letters.dedup();
    letters.into_iter().collect()
}

pub struct Message<'a> {
    pub text: &'a str,
    pub context: Context,
    tokens: Vec<Token<'a>>,
}

/// Every position is valid: past either end there is an empty word with no shape.
impl<'a> Message<'a> {
    pub fn new(text: &'a str, context: Context) -> Self {
        let mut all = Vec::with_capacity(text.len() / 3 + 2);
        all.extend(tokens(text));
        Self { text, context, tokens: all }
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    pub fn all(&self) -> Span {
        0..self.len()
    }

    pub fn language(&self) -> Language {
        self.context.locale.language()
    }

    pub fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &token.word)
    }

    pub fn word_before(&self, at: usize) -> &str {
        self.word(at.wrapping_sub(1))
    }

    fn has_shape(&self, at: usize, shape: Shape) -> bool {
        self.tokens.get(at).is_some_and(|token| token.shape == shape)
    }

    pub fn is_word(&self, at: usize) -> bool {
        self.has_shape(at, Shape::Word)
    }

    pub fn is_digits(&self, at: usize) -> bool {
        self.has_shape(at, Shape::Digits)
    }

    pub fn is_alphanumeric(&self, at: usize) -> bool {
        self.is_word(at) || self.is_digits(at)
    }

    pub fn glued(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|token| token.glued)
    }

    /// Whether this token ties its two neighbours together, as the dash of `20-3` does.
    pub fn ties(&self, at: usize, marks: Phrases) -> bool {
        self.glued(at) && self.glued(at + 1) && self.is(at, marks)
    }

    pub fn is(&self, at: usize, words: Phrases) -> bool {
        words.contains(&self.word(at))
    }

    /// The tokens as the customer typed them.
    pub fn typed(&self, span: Span) -> &'a str {
        let bytes = match self.tokens.get(span) {
            Some([only]) => only.bytes.clone(),
            Some([first, .., last]) => first.bytes.start..last.bytes.end,
            _ => 0..0,
        };
        self.text.get(bytes).unwrap_or_default()
    }

    /// The same with full-width and Arabic forms as ASCII, for a value that is stored as typed.
    pub fn written(&self, span: Span) -> Cow<'a, str> {
        in_plain_forms(self.typed(span))
    }

    /// The tokens that these bytes touch.
    pub fn span_of(&self, bytes: &Range<usize>) -> Span {
        let start = self.tokens.partition_point(|token| token.bytes.end <= bytes.start);
        start..self.tokens.partition_point(|token| token.bytes.start < bytes.end)
    }

    /// Where the longest of the phrases that start here ends.
    pub fn phrase(&self, at: usize, phrases: Phrases) -> Option<usize> {
        let initial = self.word(at).as_bytes().first()?;
        let likely = phrases.iter().filter(|phrase| phrase.as_bytes().first() == Some(initial));
        likely.filter_map(|phrase| self.spells(at, phrase)).max()
    }

    fn spells(&self, mut at: usize, mut phrase: &str) -> Option<usize> {
        loop {
            phrase = phrase.strip_prefix(self.word(at))?;
            at += 1;
            if phrase.is_empty() {
                return Some(at);
            }
            phrase = phrase.strip_prefix(' ')?;
        }
    }

    /// The position after the phrase, if one starts here.
    pub fn skip(&self, at: usize, phrases: Phrases) -> usize {
        self.phrase(at, phrases).unwrap_or(at)
    }

    /// Whether one of the phrases ends just before this position.
    pub fn follows(&self, at: usize, phrases: Phrases) -> bool {
        (at.saturating_sub(3)..at).any(|start| self.phrase(start, phrases) == Some(at))
    }

    pub fn mentions(&self, mut span: Span, phrases: Phrases) -> bool {
        span.any(|at| self.phrase(at, phrases).is_some())
    }

    /// Whether the span holds only marks, courtesies and phrases of these lists.
    pub fn holds_only(&self, span: Span, lists: &[Phrases]) -> bool {
        let mut at = span.start;
        while at < span.end {
            if !self.is_alphanumeric(at) {
                at += 1;
                continue;
            }
            let known = lists.iter().chain([&words::COURTESIES]);
            match known.filter_map(|phrases| self.phrase(at, phrases)).max() {
                Some(end) => at = end,
                None => return false,
            }
        }
        true
    }

    /// Whether punctuation, or either end of the message, is here.
    pub fn is_pause(&self, at: usize) -> bool {
        match self.word(at) {
            "" | "\n" | ";" | "!" | "¡" | "?" | "¿" | "…" => true,
            "." | "," => !(self.glued(at + 1) && self.is_digits(at + 1)),
            _ => false,
        }
    }

    /// The stretches between pauses.
    pub fn clauses(&self) -> impl Iterator<Item = Span> {
        let mut start = 0;
        let pauses = (0..=self.len()).filter(|&at| self.is_pause(at));
        pauses
            .map(move |end| std::mem::replace(&mut start, end + 1)..end)
            .filter(|clause| !clause.is_empty())
    }

    /// The span widened to its clause, by `reach` tokens a side at most.
    pub fn around(&self, span: &Span, reach: usize) -> Span {
        let in_clause = |&at: &usize| !self.is_pause(at);
        let before = (0..span.start).rev().take(reach).take_while(in_clause).count();
        span.start - before..span.end + (span.end..).take(reach).take_while(in_clause).count()
    }

    /// Everything that `parse` finds, left to right. It gives where it stopped, and a result
    /// unless what it walked over must be left unread.
    pub fn scan<T>(&self, mut parse: impl FnMut(usize) -> Option<(usize, Option<T>)>) -> Vec<T> {
        let mut found = Vec::new();
        let mut at = 0;
        while at < self.len() {
            let (end, result) = parse(at).unwrap_or((at, None));
            found.extend(result);
            at = end.max(at + 1);
        }
        found
    }
}
