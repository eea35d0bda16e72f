//! Which passages hold each term.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Passage;
use crate::{
    lexicon::{is_filler, stem},
    message::{Phrases, Shape, tokens},
    words::is_function_word,
};

/// A word of a heading counts as this many of the text.
const HEADING_WEIGHT: u32 = 2;

/// Words of chat that a document may hold by chance, or lack and still answer.
#[rustfmt::skip]
const SMALL_TALK: Phrases = &[
    "bien", "claro", "genial", "hace", "hacen", "listo", "nada", "pasa", "perfecto", "queda",
    "sale", "todo", "vale", "get", "good", "great", "long", "many", "much", "okay", "sure", "take",
    "bem", "beleza", "certo", "faco", "faz", "fazem", "fica", "tudo",
];

/// A passage's position, and how often it holds a term.
type Posting = (u32, u32);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Index {
    /// Each term's position in `postings`.
    terms: FxHashMap<String, usize>,
    postings: Vec<Vec<Posting>>,
    /// Each passage's number of terms.
    pub lengths: Vec<u32>,
}

impl Index {
    pub fn new(passages: &[Passage]) -> Self {
        let (mut index, mut spellings) = (Self::default(), Spellings::default());
        for (position, passage) in (0..).zip(passages) {
            let mut length = 0;
            for (text, weight) in [(&passage.heading, HEADING_WEIGHT), (&passage.text, 1)] {
                for written in text.split_ascii_whitespace() {
                    for &term in spellings.terms(written, &mut index) {
                        index.count(term, position, weight);
                        length += weight;
                    }
                }
            }
            index.lengths.push(length);
        }
        index
    }

    pub fn postings(&self, term: &str) -> &[Posting] {
        self.terms.get(term).and_then(|&at| self.postings.get(at)).map_or(&[], Vec::as_slice)
    }

    fn position(&mut self, term: String) -> usize {
        *self.terms.entry(term).or_insert_with(|| {
            self.postings.push(Vec::new());
            self.postings.len() - 1
        })
    }

    fn count(&mut self, term: usize, passage: u32, weight: u32) {
        let Some(postings) = self.postings.get_mut(term) else { return };
        match postings.last_mut() {
            Some((last, count)) if *last == passage => *count += weight,
            _ => postings.push((passage, weight)),
        }
    }
}

/// The terms of each word as it is written. Prose repeats its words, and to find one here costs
/// a small part of folding and stemming it again.
#[derive(Default)]
struct Spellings<'a> {
    known: FxHashMap<&'a str, Range<usize>>,
    terms: Vec<usize>,
}

impl<'a> Spellings<'a> {
    fn terms(&mut self, written: &'a str, index: &mut Index) -> &[usize] {
        let range = self.known.entry(written).or_insert_with(|| {
            let start = self.terms.len();
            self.terms.extend(terms(written).map(|term| index.position(term)));
            start..self.terms.len()
        });
        self.terms.get(range.clone()).unwrap_or_default()
    }
}

/// The stems of the words that say what a text is about.
pub fn terms(text: &str) -> impl Iterator<Item = String> {
    let is_idle =
        |word: &str| is_function_word(word) || is_filler(word) || SMALL_TALK.contains(&word);
    let words = tokens(text).filter(|token| token.shape != Shape::Mark);
    words.filter(move |token| !is_idle(&token.word)).map(|token| stem(&token.word))
}
