//! Picks the flow that a message asks for, from what each flow says about itself.

mod classifier;
mod features;

use std::collections::BTreeMap;

use crate::{
    lexicon::is_filler,
    message::{Phrases, Token, tokens},
};
use classifier::{Classifier, Sample, Trial};
use features::{Features, Vocabulary, is_content};

/// How far above the threshold a score leaves no doubt.
const PLAIN: f32 = 0.15;
/// What a message with no subject, such as "hola", must score: it has to be one of the examples.
const VERBATIM: f32 = 0.5;
/// A runner-up with this share of the best score fits as well.
const TIE: f32 = 0.9;
/// So does a runner-up with a text this much like the message, if the best has none that is closer.
const CLOSE: f32 = 0.6;
/// People say what they want first. The rest of a longer message is not looked at.
const MAX_TOKENS: usize = 200;

#[rustfmt::skip]
const BETWEEN_REQUESTS: Phrases = &[
    "\n", ".", ",", ";", "?", "!", "y", "ademas", "tambien", "aparte", "and", "also", "e", "tambem",
    "porque", "pero", "because", "but",
];

/// What a flow says about when it applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    samples: Vec<Sample>,
    /// The score below which a message is for none of the flows.
    threshold: f32,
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
            vector: vocabulary.example(&lesson.features),
        };
        let samples: Vec<_> = lessons.iter().map(sample).collect();
        let (classifier, trials) = Classifier::train(&samples, topics.len(), vocabulary.len());
        let threshold = threshold(&trials);
        let confusion = |(lesson, trial): (&Lesson, &Trial)| {
            let rival =
                trial.rival.filter(|rival| rival.score > trial.own.max(threshold + PLAIN))?;
            let confusion =
                Confusion { flow: lesson.flow, example: lesson.place, with: rival.flow };
            lesson.is_example.then_some(confusion)
        };
        let mut confusions: Vec<_> = lessons.iter().zip(&trials).filter_map(confusion).collect();
        confusions.sort();
        Self { vocabulary, classifier, samples, threshold, confusions }
    }

    pub fn route(&self, message: &str) -> Route {
        let tokens = opening(message);
        let requests = self.requests(&tokens);
        match (requests.as_slice(), self.fitting(&tokens).as_slice()) {
            (&[first, second, ..], _) => Route::Both(first, second),
            (_, [best, next, ..]) if next.score >= TIE * best.score => {
                Route::Tie(best.flow, next.flow)
            }
            (_, [best, ..]) => match self.twin(&tokens, best.flow) {
                Some(twin) => Route::Tie(best.flow, twin),
                None => Route::One(best.flow),
            },
            // A plain request in the middle of a long story.
            (&[only], []) => Route::One(only),
            ([], []) => Route::None,
        }
    }

    /// The flows that have anything in common with the message, best first.
    pub fn rank(&self, message: &str) -> Vec<Ranked> {
        ranked(&self.scores(&opening(message)))
    }

    pub fn confusions(&self) -> Vec<Confusion> {
        self.confusions.clone()
    }

    /// The runner-up, if its texts are as near to the message as the best flow's. Scores cannot
    /// tell: of two flows that share an example, training favours the one that came last.
    fn twin(&self, tokens: &[Token], best: usize) -> Option<usize> {
        let message = self.vocabulary.message(&Features::of(tokens));
        let scores = self.classifier.scores(&message);
        let other = ranked(&scores).into_iter().find(|candidate| candidate.flow != best)?.flow;
        let weights: BTreeMap<_, _> = message.into_iter().collect();
        let likeness = |sample: &Sample| {
            let shared = sample.vector.iter().filter_map(|(at, own)| Some(weights.get(at)? * own));
            shared.sum::<f32>()
        };
        let nearest = |flow| {
            let own = self.samples.iter().filter(|sample| sample.flow == flow);
            own.map(likeness).fold(0.0, f32::max)
        };
        (nearest(other) >= CLOSE.max(nearest(best))).then_some(other)
    }

    /// The different flows that parts of the message plainly ask for, in order.
    fn requests(&self, tokens: &[Token]) -> Vec<usize> {
        let parts = tokens.split(|token| BETWEEN_REQUESTS.contains(&token.word.as_ref()));
        let parts = parts.filter(|part| (2..tokens.len()).contains(&part.len()));
        let asked = parts.filter_map(|part| self.fitting(part).first().copied());
        let plain = asked.filter(|best| best.score >= self.threshold + PLAIN);
        let mut flows: Vec<_> = plain.map(|best| best.flow).collect();
        flows.dedup();
        flows
    }

    /// The flows that pass the threshold, best first.
    fn fitting(&self, tokens: &[Token]) -> Vec<Ranked> {
        let mut fitting = ranked(&self.scores(tokens));
        fitting.retain(|candidate| candidate.score >= self.threshold);
        // "No tengo hambre" is mostly "no tengo internet", but not in the word that matters.
        if tokens.iter().any(is_content) {
            let subject = self.scores(tokens.iter().filter(|token| is_content(token)));
            let is_about =
                |flow| subject.get(flow).is_some_and(|score| *score >= self.threshold / 2.0);
            fitting.retain(|candidate| is_about(candidate.flow));
        } else {
            fitting.retain(|candidate| candidate.score >= VERBATIM);
        }
        fitting
    }

    fn scores<'a>(&self, tokens: impl IntoIterator<Item = &'a Token<'a>>) -> Vec<f32> {
        self.classifier.scores(&self.vocabulary.message(&Features::of(tokens)))
    }
}

/// Scores grow with the number of examples and with how alike they are. An example on trial shows
/// both what a new request scores for its flow and what an unrelated one scores for another.
fn threshold(trials: &[Trial]) -> f32 {
    let share =
        |trial: &Trial| 0.2 * trial.own + 0.9 * trial.rival.map_or(0.0, |rival| rival.score);
    let usual = trials.iter().map(share).sum::<f32>() / trials.len().max(1) as f32;
    (0.06 + usual).clamp(0.22, 0.48)
}

/// Without its greetings and thanks, unless they are all that it says.
fn opening(text: &str) -> Vec<Token<'_>> {
    let mut tokens: Vec<_> = tokens(text).take(MAX_TOKENS).collect();
    if tokens.iter().any(|token| is_content(token) && !is_filler(&token.word)) {
        tokens.retain(|token| !is_filler(&token.word));
    }
    tokens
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
