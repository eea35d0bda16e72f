//! A text as a vector of word pieces, so that "pagar", "pagué" and "pagr" resemble each other.

use rustc_hash::FxHashMap;

use crate::{
    lexicon::{meaning, stem},
    message::{Shape, Token},
    words::is_function_word,
};

const PIECE_LENGTHS: [usize; 2] = [3, 4];
const LONGEST_WORD: usize = 24;
const FUNCTION_WORD_WEIGHT: f32 = 0.6;
const PAIR_WEIGHT: f32 = 0.3;
const STEM_WEIGHT: f32 = 0.4;
/// A word with synonyms counts partly for its meaning and partly for its spelling.
const MEANING_WEIGHT: f32 = 0.85;
const SPELLING_WEIGHT: f32 = 0.65;

/// Up to eight bytes of text, packed. No text packs as high as a meaning, which counts down.
type Key = u64;

/// Each feature's position in the vocabulary, and its weight.
pub type Vector = Vec<(usize, f32)>;

/// A text's features, sorted, with no repeats.
pub struct Features(Vec<(Key, f32)>);

/// A long number is the customer's id or amount, and says nothing of what they want.
fn is_word(token: &Token) -> bool {
    token.shape == Shape::Word || (token.shape == Shape::Digits && token.word.len() <= 3)
}

pub fn is_content(token: &Token) -> bool {
    token.shape == Shape::Word && !is_function_word(&token.word)
}

impl Features {
    pub fn of<'a>(tokens: impl IntoIterator<Item = &'a Token<'a>>) -> Self {
        let mut features = Vec::new();
        let mut padded = Vec::new();
        let mut previous = None;
        for token in tokens.into_iter().filter(|token| is_word(token)) {
            let (word, is_content) = (token.word.as_bytes(), is_content(token));
            let weight = if is_content { 1.0 } else { FUNCTION_WORD_WEIGHT };
            let stem = is_content.then(|| stem(&token.word));
            let meaning = stem.as_deref().and_then(meaning);
            features.extend(match meaning {
                Some(meaning) => Some((Key::MAX - meaning as Key, MEANING_WEIGHT)),
                None => {
                    stem.map(|stem| (pack(b"=".iter().chain(stem.as_bytes()).take(8)), STEM_WEIGHT))
                }
            });

            padded.clear();
            padded.extend(b" ".iter().chain(word.iter().take(LONGEST_WORD)).chain(b" "));
            let pieces = || PIECE_LENGTHS.into_iter().flat_map(|length| padded.windows(length));
            let spelling = if meaning.is_some() { SPELLING_WEIGHT } else { weight };
            let share = spelling / (pieces().count() as f32).sqrt();
            features.extend(pieces().map(|piece| (pack(piece), share)));

            let start = pack(word.iter().take(4));
            if let Some((before, its_weight)) = previous.replace((start, weight)) {
                features.push((before << 32 | start, PAIR_WEIGHT * weight.max(its_weight)));
            }
        }
        features
            .sort_unstable_by(|left, right| left.0.cmp(&right.0).then(right.1.total_cmp(&left.1)));
        features.dedup_by_key(|(key, _)| *key);
        Self(features)
    }
}

fn pack<'a>(bytes: impl IntoIterator<Item = &'a u8>) -> Key {
    bytes.into_iter().fold(0, |key, &byte| key << 8 | Key::from(byte))
}

/// The features that the examples have, and how rare each is among them.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    entries: FxHashMap<Key, Entry>,
    rarity_of_unseen: f32,
    usual_length: f32,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    position: usize,
    rarity: f32,
}

impl Vocabulary {
    pub fn new<'a>(examples: impl ExactSizeIterator<Item = &'a Features> + Clone) -> Self {
        let total = examples.len() as f32;
        let rarity = |count: f32| 1.0 + libm::logf((total + 1.0) / (count + 1.0));
        let mut counts = FxHashMap::default();
        for (key, _) in examples.clone().flat_map(|example| &example.0) {
            let next = counts.len();
            counts.entry(*key).or_insert((next, 0.0)).1 += 1.0;
        }
        let entry = |(key, (position, count))| (key, Entry { position, rarity: rarity(count) });
        let entries = counts.into_iter().map(entry).collect();
        let vocabulary = Self { entries, rarity_of_unseen: rarity(0.0), usual_length: 0.0 };
        let lengths: f32 = examples.map(|example| vocabulary.weigh(example).1).sum();
        Self { usual_length: lengths / total, ..vocabulary }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Of unit length.
    pub fn example(&self, features: &Features) -> Vector {
        let (vector, length) = self.weigh(features);
        divided(vector, length)
    }

    /// The more of a message is about something else, the less is left to match, though one that
    /// is longer than the examples is forgiven a little.
    pub fn message(&self, features: &Features) -> Vector {
        let (vector, length) = self.weigh(features);
        divided(vector, length / (length / self.usual_length).sqrt().sqrt())
    }

    /// The known features by their rarity, and the length with the unknown ones too.
    fn weigh(&self, features: &Features) -> (Vector, f32) {
        let mut vector = Vec::with_capacity(features.0.len());
        let mut squares = 0.0;
        for (key, weight) in &features.0 {
            let entry = self.entries.get(key);
            let weight = weight * entry.map_or(self.rarity_of_unseen, |entry| entry.rarity);
            squares += weight * weight;
            vector.extend(entry.map(|entry| (entry.position, weight)));
        }
        (vector, f32::sqrt(squares))
    }
}

fn divided(vector: Vector, by: f32) -> Vector {
    vector.into_iter().map(|(feature, weight)| (feature, weight / by)).collect()
}
