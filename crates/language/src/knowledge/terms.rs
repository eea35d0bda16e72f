//! The words that say what a text is about, as stems and as numbers.

use std::{ops::Range, sync::LazyLock};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    lexicon::{FILLERS, stem},
    message::{Phrases, Shape, tokens},
    words::FUNCTION_WORDS,
};

/// Words of chat that a document may hold by chance, or lack and still answer.
#[rustfmt::skip]
const SMALL_TALK: Phrases = &[
    "bien", "claro", "genial", "hace", "hacen", "listo", "nada", "pasa", "perfecto", "queda",
    "sale", "todo", "vale", "get", "good", "great", "long", "many", "much", "okay", "sure", "take",
    "bem", "beleza", "certo", "faco", "faz", "fazem", "fica", "tudo",
];

static IDLE_WORDS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| [FUNCTION_WORDS, FILLERS, SMALL_TALK].concat().into_iter().collect());

pub fn stems(text: &str) -> impl Iterator<Item = String> {
    let words = tokens(text).filter(|token| token.shape != Shape::Mark);
    words.filter(|token| !IDLE_WORDS.contains(&*token.word)).map(|token| stem(&token.word))
}

/// A stem's number. They count up from 0.
pub type Term = u32;

pub type Dictionary = FxHashMap<Box<str>, Term>;

/// Numbers stems, and remembers the terms of each word as it is written. Prose repeats its words,
/// and to find one here costs a small part of folding and stemming it again.
pub struct Speller<'a> {
    dictionary: &'a mut Dictionary,
    known: FxHashMap<Spelling, Range<u32>>,
    terms: Vec<Term>,
}

/// A word's bytes, then their count. It is compared with no trip to the text.
type Spelling = u128;

impl<'a> Speller<'a> {
    pub fn new(dictionary: &'a mut Dictionary) -> Self {
        Self { dictionary, known: FxHashMap::default(), terms: Vec::new() }
    }

    pub fn terms(&mut self, word: &str) -> &[Term] {
        let mut learn = || {
            let start = self.terms.len() as u32;
            for stem in stems(word) {
                let next = self.dictionary.len() as Term;
                self.terms.push(*self.dictionary.entry(stem.into()).or_insert(next));
            }
            start..self.terms.len() as u32
        };
        let Range { start, end } = match spelling(word) {
            Some(spelling) => self.known.entry(spelling).or_insert_with(learn).clone(),
            None => learn(),
        };
        self.terms.get(start as usize..end as usize).unwrap_or_default()
    }
}

/// Nothing for a word that is too long, as few are.
fn spelling(word: &str) -> Option<Spelling> {
    let pack = |packed: Spelling, byte| packed << 8 | Spelling::from(byte);
    (word.len() < size_of::<Spelling>()).then(|| pack(word.bytes().fold(0, pack), word.len() as u8))
}
