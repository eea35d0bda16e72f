//! Finds the passages that answer a question, by BM25 over word stems.

mod index;
mod split;
mod terms;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::lexicon::synonyms;
use index::Index;
use terms::{Dictionary, Speller, Term, stems};

/// BM25's `k1` and `b`.
const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.75;
/// A word of a heading counts as this many of the text.
const HEADING_WEIGHT: usize = 2;
const SYNONYM_WEIGHT: f32 = 0.5;
/// The share of a question, by the rarity of its words, that a passage must hold to answer it.
const RELEVANT: f32 = 0.55;
const MAX_QUESTION_TERMS: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    /// The document's name.
    pub source: String,
    /// The titles above it: "Planes > Fibra".
    pub heading: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit<'a> {
    pub passage: &'a Passage,
    pub score: f32,
    /// It holds enough of the question to be quoted as the answer.
    pub is_relevant: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Knowledge {
    entries: Vec<Arc<Entry>>,
    dictionary: Dictionary,
    index: Index,
    /// Each passage's number of terms.
    lengths: Vec<u32>,
    /// Their mean.
    usual_length: f32,
}

#[derive(Debug, PartialEq)]
struct Entry {
    passage: Passage,
    terms: Vec<Term>,
}

impl Entry {
    fn new(passage: Passage, speller: &mut Speller) -> Self {
        let mut terms = Vec::with_capacity(passage.text.len() / 8);
        for text in [&passage.heading; HEADING_WEIGHT].into_iter().chain([&passage.text]) {
            for word in text.split_ascii_whitespace() {
                speller.terms(word).iter().for_each(|term| terms.push(*term));
            }
        }
        Self { passage, terms }
    }
}

#[derive(Clone, Copy, Default)]
struct Match {
    score: f32,
    /// The rarities of the question's terms that the passage holds.
    held: f32,
}

impl Knowledge {
    /// From each document's name and its Markdown or plain text.
    pub fn new<'a>(documents: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        Self::default().updated(documents.into_iter().map(|(name, text)| (name, Some(text))))
    }

    /// The same, much quicker: a document with no text is as it was here, and is not read again.
    pub fn updated<'a>(
        &self,
        documents: impl IntoIterator<Item = (&'a str, Option<&'a str>)>,
    ) -> Self {
        let known = self.entries.chunk_by(|one, next| one.passage.source == next.passage.source);
        let known: FxHashMap<_, _> =
            known.filter_map(|all| Some((&*all.first()?.passage.source, all))).collect();
        let (mut entries, mut dictionary) = (Vec::new(), self.dictionary.clone());
        let mut speller = Speller::new(&mut dictionary);
        for (name, text) in documents {
            let read = |passage| Arc::new(Entry::new(passage, &mut speller));
            match text {
                Some(text) => entries.extend(split::passages(name, text).into_iter().map(read)),
                None => entries.extend_from_slice(known.get(name).copied().unwrap_or_default()),
            }
        }
        let index = Index::new(entries.iter().map(|entry| &*entry.terms), dictionary.len());
        let lengths: Vec<_> = entries.iter().map(|entry| entry.terms.len() as u32).collect();
        let all_terms: u64 = lengths.iter().copied().map(u64::from).sum();
        let usual_length = all_terms as f32 / lengths.len().max(1) as f32;
        Self { entries, dictionary, index, lengths, usual_length }
    }

    pub fn passages(&self) -> impl Iterator<Item = &Passage> {
        self.entries.iter().map(|entry| &entry.passage)
    }

    /// The passages that share any word with the question, from the documents whose names are
    /// allowed: the relevant ones first, each group from best to worst.
    pub fn search(
        &self,
        question: &str,
        limit: usize,
        is_allowed: impl Fn(&str) -> bool,
    ) -> Vec<Hit<'_>> {
        let (matches, asked) = self.matches(question);
        let mut best: Vec<Hit> = Vec::new();
        for (passage, Match { score, held }) in self.passages().zip(matches) {
            if score == 0.0 {
                continue;
            }
            let is_relevant = held >= RELEVANT * asked;
            let place =
                best.partition_point(|it| (it.is_relevant, it.score) >= (is_relevant, score));
            if place < limit && is_allowed(&passage.source) {
                best.insert(place, Hit { passage, score, is_relevant });
                best.truncate(limit);
            }
        }
        best
    }

    /// How each passage matches, and the rarities of all the question's terms.
    fn matches(&self, question: &str) -> (Vec<Match>, f32) {
        let mut terms: Vec<_> = stems(question).take(MAX_QUESTION_TERMS).collect();
        terms.sort();
        terms.dedup();
        let (total, lengths) = (self.lengths.len(), &self.lengths);
        let (mut matches, mut asked) = (vec![Match::default(); total], 0.0);
        for term in &terms {
            let holders = self.holders(term);
            // A word that no passage has weighs as one that a single passage has.
            let rarity = libm::logf(1.0 + total as f32 / holders.len().max(1) as f32);
            asked += rarity;
            for (at, count) in holders {
                let Some((found, &length)) = matches.get_mut(at).zip(lengths.get(at)) else {
                    continue;
                };
                let size =
                    1.0 - LENGTH_PENALTY + LENGTH_PENALTY * length as f32 / self.usual_length;
                found.score += rarity * count * (SATURATION + 1.0) / (count + SATURATION * size);
                found.held += rarity;
            }
        }
        (matches, asked)
    }

    /// The passages that hold the term or a synonym, and how much of it.
    fn holders(&self, term: &str) -> Vec<(usize, f32)> {
        let weighed = |term: &str, weight: f32| {
            let known = self.dictionary.get(term).into_iter();
            let postings = known.flat_map(|term| self.index.postings(*term));
            postings.map(move |&(at, count)| (at as usize, count as f32 * weight))
        };
        let alike = synonyms(term).flat_map(|synonym| weighed(synonym, SYNONYM_WEIGHT));
        let mut holders: Vec<_> = weighed(term, 1.0).chain(alike).collect();
        holders.sort_by_key(|(at, _)| *at);
        holders.dedup_by_key(|(at, _)| *at);
        holders
    }
}
