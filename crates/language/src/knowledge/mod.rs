//! Finds the passages that answer a question, by BM25 over word stems.

mod split;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{
    lexicon::{is_filler, stem, synonyms},
    message::{Phrases, Shape, tokens},
    words::is_function_word,
};

/// BM25's `k1` and `b`.
const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.75;
/// A word of a heading counts as this many of the text.
const HEADING_WEIGHT: u32 = 2;
const SYNONYM_WEIGHT: f32 = 0.5;
/// The share of a question, by the rarity of its words, that a passage must hold to answer it.
const RELEVANT: f32 = 0.55;
const MAX_QUESTION_TERMS: usize = 64;

/// Words of chat that a document may hold by chance, or lack and still answer.
#[rustfmt::skip]
const SMALL_TALK: Phrases = &[
    "bien", "claro", "genial", "hace", "hacen", "listo", "nada", "pasa", "perfecto", "queda",
    "sale", "todo", "vale", "get", "good", "great", "long", "many", "much", "okay", "sure", "take",
    "bem", "beleza", "certo", "faco", "faz", "fazem", "fica", "tudo",
];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Knowledge {
    format: Format,
    passages: Vec<Passage>,
    /// Each passage's number of terms.
    lengths: Vec<u32>,
    /// For each term, the passages that hold it and how often.
    postings: BTreeMap<String, Vec<(u32, u32)>>,
}

/// Stems are stored, so a change in how they are made needs a new format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Format {
    #[default]
    #[serde(rename = "knowledge/1")]
    First,
}

impl Knowledge {
    /// From each document's name and its Markdown or plain text.
    pub fn new<'a>(documents: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let split = |(name, text)| split::passages(name, text);
        let passages: Vec<_> = documents.into_iter().flat_map(split).collect();
        let mut lengths = Vec::with_capacity(passages.len());
        let mut postings: FxHashMap<String, Vec<(u32, u32)>> = FxHashMap::default();
        for (index, passage) in (0..).zip(&passages) {
            let titles = terms(&passage.heading).map(|term| (term, HEADING_WEIGHT));
            let mut length = 0;
            for (term, weight) in titles.chain(terms(&passage.text).map(|term| (term, 1))) {
                let holders = postings.entry(term).or_default();
                match holders.last_mut() {
                    Some((last, count)) if *last == index => *count += weight,
                    _ => holders.push((index, weight)),
                }
                length += weight;
            }
            lengths.push(length);
        }
        Self { format: Format::First, passages, lengths, postings: postings.into_iter().collect() }
    }

    pub fn passages(&self) -> &[Passage] {
        &self.passages
    }

    /// The passages that share any word with the question: the relevant ones first, each group
    /// from best to worst.
    pub fn search(&self, question: &str, limit: usize) -> Vec<Hit<'_>> {
        let mut terms: Vec<_> = terms(question).take(MAX_QUESTION_TERMS).collect();
        terms.sort();
        terms.dedup();
        let total = self.passages.len() as f32;
        let usual_length = self.lengths.iter().map(|&length| u64::from(length)).sum::<u64>() as f32
            / total.max(1.0);
        let mut matches = vec![Match::default(); self.passages.len()];
        let mut asked = 0.0;
        for term in &terms {
            let holders = self.holders(term);
            // A word that no passage has weighs as one that a single passage has.
            let rarity = libm::logf(1.0 + total / holders.len().max(1) as f32);
            asked += rarity;
            for (index, count) in holders {
                if let Some((found, &length)) = matches.get_mut(index).zip(self.lengths.get(index))
                {
                    let size = 1.0 - LENGTH_PENALTY + LENGTH_PENALTY * length as f32 / usual_length;
                    found.score +=
                        rarity * count * (SATURATION + 1.0) / (count + SATURATION * size);
                    found.held += rarity;
                }
            }
        }
        let matches = self.passages.iter().zip(matches).filter(|(_, found)| found.score > 0.0);
        let hit = |(passage, Match { score, held })| Hit {
            passage,
            score,
            is_relevant: held >= RELEVANT * asked,
        };
        best(matches.map(hit), limit)
    }

    /// The passages that hold the term or a synonym, and how much of it.
    fn holders(&self, term: &str) -> Vec<(usize, f32)> {
        let weighed = |term: &str, weight: f32| {
            let postings = self.postings.get(term).into_iter().flatten();
            postings.map(move |&(index, count)| (index as usize, count as f32 * weight))
        };
        let alike = synonyms(term).flat_map(|synonym| weighed(synonym, SYNONYM_WEIGHT));
        let mut holders: Vec<_> = weighed(term, 1.0).chain(alike).collect();
        holders.sort_by_key(|(index, _)| *index);
        holders.dedup_by_key(|(index, _)| *index);
        holders
    }
}

#[derive(Clone, Copy, Default)]
struct Match {
    score: f32,
    /// The rarities of the question's terms that the passage holds.
    held: f32,
}

fn best<'a>(hits: impl Iterator<Item = Hit<'a>>, limit: usize) -> Vec<Hit<'a>> {
    let mut best: Vec<Hit> = Vec::new();
    for hit in hits {
        let is_ahead = |kept: &Hit| (kept.is_relevant, kept.score) >= (hit.is_relevant, hit.score);
        best.insert(best.partition_point(is_ahead), hit);
        best.truncate(limit);
    }
    best
}

fn terms(text: &str) -> impl Iterator<Item = String> {
    let is_idle =
        |word: &str| is_function_word(word) || is_filler(word) || SMALL_TALK.contains(&word);
    let words = tokens(text).filter(|token| token.shape != Shape::Mark);
    words.filter(move |token| !is_idle(&token.word)).map(|token| stem(&token.word))
}
