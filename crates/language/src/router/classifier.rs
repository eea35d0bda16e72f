//! One linear support vector machine for each flow, trained by dual coordinate descent.
//!
//! A flow's examples are pushed towards a score of 1. Other flows' examples are pushed down only
//! when they would pass for this one, which keeps the weights sparse and a score meaningful alone.

use super::{Ranked, best, features::Vector};

const PASSES: usize = 4;
/// What another flow's example may score.
const TOLERANCE: f32 = 0.1;
/// The larger, the less one odd example can bend the weights.
const SLACK: f32 = 0.5;
/// Less on its own flow, where it may stand alone against many look-alikes.
const OWN_SLACK: f32 = 0.2;

/// Smaller changes cost as much and are not worth it.
const LEAST_STEP: f32 = 0.02;

/// A number for each of a few flows.
type ByFlow = Vec<(usize, f32)>;

#[derive(Clone, Debug)]
pub struct Sample {
    pub flow: usize,
    pub vector: Vector,
}

/// How a sample scores without its own pull on the weights, much as a new message would.
pub struct Trial {
    pub own: f32,
    pub rival: Option<Ranked>,
}

#[derive(Clone, Debug, Default)]
pub struct Classifier {
    flows: usize,
    /// For each feature.
    weights: Vec<Weights>,
}

impl Classifier {
    pub fn train(samples: &[Sample], flows: usize, features: usize) -> (Self, Vec<Trial>) {
        let mut classifier = Self { flows, weights: vec![Weights::Few(Vec::new()); features] };
        let mut pulls = vec![ByFlow::new(); samples.len()];
        let mut trials = Vec::new();
        for _ in 0..PASSES {
            let learn = |(sample, pulls)| classifier.learn(sample, pulls);
            trials = samples.iter().zip(&mut pulls).map(learn).collect();
        }
        (classifier, trials)
    }

    /// Sets the sample's pull on each flow to the best one, given all the others.
    fn learn(&mut self, sample: &Sample, pulls: &mut ByFlow) -> Trial {
        let mut scores = self.scores(&sample.vector);
        let mut earlier = std::mem::take(pulls).into_iter().peekable();
        for (flow, score) in scores.iter_mut().enumerate() {
            let old = earlier.next_if(|(pulled, _)| *pulled == flow).map_or(0.0, |(_, pull)| pull);
            // Nearly every flow is far from the sample, and has nothing to learn from it.
            if old == 0.0 && *score <= TOLERANCE && flow != sample.flow {
                continue;
            }
            *score -= old;
            let pull = if flow == sample.flow {
                (1.0 - *score).max(0.0) / (1.0 + OWN_SLACK)
            } else {
                (TOLERANCE - *score).min(0.0) / (1.0 + SLACK)
            };
            let pull = if (pull - old).abs() < LEAST_STEP { old } else { pull };
            if pull != 0.0 {
                pulls.push((flow, pull));
            }
            if pull != old {
                self.add(flow, &sample.vector, pull - old);
            }
        }
        let own = scores.get_mut(sample.flow).map(std::mem::take).unwrap_or_default();
        Trial { own, rival: best(&scores) }
    }

    fn add(&mut self, flow: usize, vector: &Vector, times: f32) {
        for &(feature, value) in vector {
            if let Some(weights) = self.weights.get_mut(feature) {
                weights.add(flow, times * value, self.flows);
            }
        }
    }

    /// For each flow: near 1 for its own examples, near 0 for what has nothing to do with it.
    pub fn scores(&self, vector: &Vector) -> Vec<f32> {
        let mut scores = vec![0.0; self.flows];
        for &(feature, value) in vector {
            if let Some(weights) = self.weights.get(feature) {
                weights.add_to(&mut scores, value);
            }
        }
        scores
    }
}

/// One feature's weight for each flow. Most features concern few flows, but most of the time goes
/// to those that concern many.
#[derive(Clone, Debug)]
enum Weights {
    Few(ByFlow),
    All(Vec<f32>),
}

impl Weights {
    fn add(&mut self, flow: usize, change: f32, flows: usize) {
        match self {
            Self::All(all) => all.get_mut(flow).into_iter().for_each(|weight| *weight += change),
            Self::Few(few) => match few.iter_mut().find(|(other, _)| *other == flow) {
                Some((_, weight)) => *weight += change,
                None => few.push((flow, change)),
            },
        }
        if matches!(self, Self::Few(few) if few.len() > 8 + flows / 8) {
            let mut all = vec![0.0; flows];
            self.add_to(&mut all, 1.0);
            *self = Self::All(all);
        }
    }

    fn add_to(&self, scores: &mut [f32], times: f32) {
        match self {
            Self::All(all) => {
                scores.iter_mut().zip(all).for_each(|(score, weight)| *score += weight * times);
            }
            Self::Few(few) => {
                for &(flow, weight) in few {
                    scores.get_mut(flow).into_iter().for_each(|score| *score += weight * times);
                }
            }
        }
    }
}
