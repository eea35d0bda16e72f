//! Picks the flow that a message asks for, from what each flow says about itself.

mod classifier;
mod features;

use crate::message::{Phrases, Token, tokens};
use classifier::{Classifier, Sample};
use features::{Features, Vocabulary};

/// The score below which a message is for none of the flows.
const THRESHOLD: f32 = 0.32;
/// The score at which a part of a message counts as a request of its own.
const PART_THRESHOLD: f32 = 0.5;
/// A runner-up with this share of the best score fits as well.
const TIE: f32 = 0.9;
/// People say what they want first. The rest of a longer message is not looked at.
const MAX_TOKENS: usize = 200;

#[rustfmt::skip]
const BETWEEN_REQUESTS: Phrases = &[
    "\n", ".", ",", ";", "?", "!", "y", "ademas", "tambien", "aparte", "and", "also", "e", "tambem",
];

/// What a flow says about when it applies.
#[derive(Clone, Copy, Debug)]
pub struct Topic<'a> {
    pub name: &'a str,
    pub when: &'a str,
    pub examples: &'a [String],
}

/// Flows are known by their position among the router's topics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    None,
    One(usize),
    /// Two fit equally, so the customer should be asked. The better comes first.
    Tie(usize, usize),
    /// The message asks for two things, in this order.
    Both(usize, usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ranked {
    pub flow: usize,
    pub score: f32,
}

/// An example that reads more like another flow than like the rest of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Confusion {
    pub flow: usize,
    pub example: usize,
    pub with: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Router {
    vocabulary: Vocabulary,
    classifier: Classifier,
    confusions: Vec<Confusion>,
}

/// One of a topic's texts.
struct Lesson {
    flow: usize,
    /// The examples come first, then `when` and the name.
    place: usize,
    is_example: bool,
    features: Features,
}

impl Router {
    pub fn new<'a>(topics: impl IntoIterator<Item = Topic<'a>>) -> Self {
        let topics: Vec<_> = topics.into_iter().collect();
        let mut lessons: Vec<_> = topics.iter().enumerate().flat_map(lessons).collect();
        // Flows take turns, so that none is favoured for coming last.
        lessons.sort_by_key(|lesson| lesson.place);
        let vocabulary = Vocabulary::new(lessons.iter().map(|lesson| &lesson.features));
        let sample = |lesson: &Lesson| Sample {
            flow: lesson.flow,
            vector: vocabulary.vector(&lesson.features),
        };
        let samples: Vec<_> = lessons.iter().map(sample).collect();
        let mut confusions = Vec::new();
        let review = |index: usize, scores: &[f32]| {
            confusions.extend(lessons.get(index).and_then(|lesson| confusion(lesson, scores)));
        };
        let classifier = Classifier::train(&samples, topics.len(), vocabulary.len(), review);
        confusions.sort();
        Self { vocabulary, classifier, confusions }
    }

    pub fn route(&self, message: &str) -> Route {
        let tokens = opening(message);
        let requests = self.requests(&tokens);
        match (requests.as_slice(), ranked(&self.scores(&tokens)).as_slice()) {
            (&[first, second, ..], _) => Route::Both(first, second),
            (_, [best, next, ..]) if best.score >= THRESHOLD && next.score >= TIE * best.score => {
                Route::Tie(best.flow, next.flow)
            }
            (_, [best, ..]) if best.score >= THRESHOLD => Route::One(best.flow),
            // A plain request in the middle of a long story.
            (&[only], _) => Route::One(only),
            _ => Route::None,
        }
    }

    /// The flows that have anything in common with the message, best first.
    pub fn rank(&self, message: &str) -> Vec<Ranked> {
        ranked(&self.scores(&opening(message)))
    }

    pub fn confusions(&self) -> Vec<Confusion> {
        self.confusions.clone()
    }

    /// The different flows that parts of the message plainly ask for, in order.
    fn requests(&self, tokens: &[Token]) -> Vec<usize> {
        let parts = tokens.split(|token| BETWEEN_REQUESTS.contains(&token.word.as_ref()));
        let parts = parts.filter(|part| (2..tokens.len()).contains(&part.len()));
        let asked = parts.filter_map(|part| best(&self.scores(part)));
        let mut flows: Vec<_> =
            asked.filter(|best| best.score >= PART_THRESHOLD).map(|best| best.flow).collect();
        flows.dedup();
        flows
    }

    fn scores(&self, tokens: &[Token]) -> Vec<f32> {
        self.classifier.scores(&self.vocabulary.vector(&Features::of(tokens)))
    }
}

fn opening(text: &str) -> Vec<Token<'_>> {
    tokens(text).take(MAX_TOKENS).collect()
}

fn lessons((flow, topic): (usize, &Topic)) -> Vec<Lesson> {
    let texts = topic.examples.iter().map(String::as_str).chain([topic.when, topic.name]);
    let lesson = |(place, text)| Lesson {
        flow,
        place,
        is_example: place < topic.examples.len(),
        features: Features::of(&opening(text)),
    };
    texts.enumerate().filter(|(_, text)| !text.trim().is_empty()).map(lesson).collect()
}

fn confusion(lesson: &Lesson, scores: &[f32]) -> Option<Confusion> {
    let rival = best(scores).filter(|best| best.flow != lesson.flow && best.score >= THRESHOLD)?;
    let confusion = Confusion { flow: lesson.flow, example: lesson.place, with: rival.flow };
    lesson.is_example.then_some(confusion)
}

fn candidates(scores: &[f32]) -> impl Iterator<Item = Ranked> {
    let all = scores.iter().enumerate().map(|(flow, &score)| Ranked { flow, score });
    all.filter(|candidate| candidate.score > 0.0)
}

fn best(scores: &[f32]) -> Option<Ranked> {
    candidates(scores).min_by(|left, right| right.score.total_cmp(&left.score))
}

fn ranked(scores: &[f32]) -> Vec<Ranked> {
    let mut ranked: Vec<_> = candidates(scores).collect();
    ranked.sort_by(|left, right| right.score.total_cmp(&left.score));
    ranked
}
