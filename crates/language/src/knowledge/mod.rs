//! Finds the passages that answer a question, by BM25 over word stems.

mod index;
mod split;

use crate::lexicon::synonyms;
use index::{Index, terms};

/// BM25's `k1` and `b`.
const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.75;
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
    passages: Vec<Passage>,
    index: Index,
    /// A passage's mean number of terms.
    usual_length: f32,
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
        let split = |(name, text)| split::passages(name, text);
        let passages: Vec<_> = documents.into_iter().flat_map(split).collect();
        let index = Index::new(&passages);
        let all_terms: u64 = index.lengths.iter().copied().map(u64::from).sum();
        let usual_length = all_terms as f32 / passages.len().max(1) as f32;
        Self { passages, index, usual_length }
    }

    pub fn passages(&self) -> &[Passage] {
        &self.passages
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
        for (passage, Match { score, held }) in self.passages.iter().zip(matches) {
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
        let mut terms: Vec<_> = terms(question).take(MAX_QUESTION_TERMS).collect();
        terms.sort();
        terms.dedup();
        let (total, lengths) = (self.passages.len(), &self.index.lengths);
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
            let postings = self.index.postings(term).iter();
            postings.map(move |&(at, count)| (at as usize, count as f32 * weight))
        };
        let alike = synonyms(term).flat_map(|synonym| weighed(synonym, SYNONYM_WEIGHT));
        let mut holders: Vec<_> = weighed(term, 1.0).chain(alike).collect();
        holders.sort_by_key(|(at, _)| *at);
        holders.dedup_by_key(|(at, _)| *at);
        holders
    }
}
