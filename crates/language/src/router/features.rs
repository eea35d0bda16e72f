//! A text as a vector of word pieces, so that "pagar", "pagué" and "pagr" resemble each other.

use rustc_hash::FxHashMap;

use crate::{
    message::{Shape, Token},
    words::is_function_word,
};

const PIECE_LENGTHS: [usize; 2] = [3, 4];
const LONGEST_WORD: usize = 24;
const FUNCTION_WORD_WEIGHT: f32 = 0.6;
const PAIR_WEIGHT: f32 = 0.4;

/// Up to eight bytes of text, packed.
type Key = u64;

/// Each feature's position in the vocabulary, and its weight.
pub type Vector = Vec<(usize, f32)>;

/// A text's features, sorted, with no repeats.
pub struct Features(Vec<(Key, f32)>);

impl Features {
    pub fn of(tokens: &[Token]) -> Self {
        // A long number is the customer's id or amount, and says nothing of what they want.
        let words = tokens.iter().filter(|token| match token.shape {
            Shape::Word => true,
            Shape::Digits => token.word.len() <= 3,
            Shape::Mark => false,
        });
        let mut features = Vec::with_capacity(tokens.len() * 10);
        let mut padded = Vec::new();
        let mut previous = None;
        for Token { word, shape, .. } in words {
            let is_light = *shape == Shape::Digits || is_function_word(word);
            let weight = if is_light { FUNCTION_WORD_WEIGHT } else { 1.0 };
            padded.clear();
            padded.extend(b" ".iter().chain(word.as_bytes().iter().take(LONGEST_WORD)).chain(b" "));
            let pieces = || PIECE_LENGTHS.into_iter().flat_map(|length| padded.windows(length));
            let share = weight / (pieces().count() as f32).sqrt();
            features.extend(pieces().map(|piece| (pack(piece), share)));

            let start = pack(word.as_bytes().iter().take(4));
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
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    position: usize,
    rarity: f32,
}

impl Vocabulary {
    pub fn new<'a>(examples: impl ExactSizeIterator<Item = &'a Features>) -> Self {
        let total = examples.len() as f32;
        let rarity = |count: f32| 1.0 + libm::logf((total + 1.0) / (count + 1.0));
        let mut counts = FxHashMap::default();
        for (key, _) in examples.flat_map(|example| &example.0) {
            let next = counts.len();
            counts.entry(*key).or_insert((next, 0.0)).1 += 1.0;
        }
        let entry = |(key, (position, count))| (key, Entry { position, rarity: rarity(count) });
        Self { entries: counts.into_iter().map(entry).collect(), rarity_of_unseen: rarity(0.0) }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Of unit length, counting the features that no example has: the more of a message is about
    /// something else, the less is left to match.
    pub fn vector(&self, features: &Features) -> Vector {
        let mut vector = Vec::with_capacity(features.0.len());
        let mut squares = 0.0;
        for (key, weight) in &features.0 {
            let entry = self.entries.get(key);
            let weight = weight * entry.map_or(self.rarity_of_unseen, |entry| entry.rarity);
            squares += weight * weight;
            vector.extend(entry.map(|entry| (entry.position, weight)));
        }
        let length = f32::sqrt(squares);
        vector.iter_mut().for_each(|(_, weight)| *weight /= length);
        vector
    }
}
