//! One linear support vector machine for each flow, trained by dual coordinate descent.
//!
//! A flow's examples are pushed towards a score of 1. Other flows' examples are pushed down only
//! when they would pass for this one, which keeps the weights sparse and a score meaningful alone.

use super::features::Vector;

const PASSES: usize = 3;
/// What another flow's example may score.
const TOLERANCE: f32 = 0.1;
/// The larger, the less one odd example can bend the weights.
const SLACK: f32 = 0.6;

/// A number for each of a few flows.
type ByFlow = Vec<(usize, f32)>;

pub struct Sample {
    pub flow: usize,
    pub vector: Vector,
}

#[derive(Clone, Debug, Default)]
pub struct Classifier {
    flows: usize,
    /// For each feature.
    weights: Vec<ByFlow>,
}

impl Classifier {
    /// Tells `review` how each sample would score without its own pull on the weights.
    pub fn train(
        samples: &[Sample],
        flows: usize,
        features: usize,
        mut review: impl FnMut(usize, &[f32]),
    ) -> Self {
        let mut classifier = Self { flows, weights: vec![Vec::new(); features] };
        let mut pulls = vec![ByFlow::new(); samples.len()];
        for pass in 1..=PASSES {
            for (index, (sample, pulls)) in samples.iter().zip(&mut pulls).enumerate() {
                let unaided = classifier.learn(sample, pulls);
                if pass == PASSES {
                    review(index, &unaided);
                }
            }
        }
        classifier
    }

    /// Sets the sample's pull on each flow to the best one, given all the others.
    fn learn(&mut self, sample: &Sample, pulls: &mut ByFlow) -> Vec<f32> {
        let mut scores = self.scores(&sample.vector);
        let mut earlier = std::mem::take(pulls).into_iter().peekable();
        for (flow, score) in scores.iter_mut().enumerate() {
            let old = earlier.next_if(|(pulled, _)| *pulled == flow).map_or(0.0, |(_, pull)| pull);
            *score -= old;
            let error = if flow == sample.flow {
                (1.0 - *score).max(0.0)
            } else {
                (TOLERANCE - *score).min(0.0)
            };
            let pull = error / (1.0 + SLACK);
            if pull != 0.0 {
                pulls.push((flow, pull));
            }
            if pull != old {
                self.add(flow, &sample.vector, pull - old);
            }
        }
        scores
    }

    fn add(&mut self, flow: usize, vector: &Vector, times: f32) {
        for &(feature, value) in vector {
            let Some(weights) = self.weights.get_mut(feature) else { continue };
            let at = weights.partition_point(|(other, _)| *other < flow);
            match weights.get_mut(at) {
                Some((same, weight)) if *same == flow => *weight += times * value,
                _ => weights.insert(at, (flow, times * value)),
            }
        }
    }

    /// For each flow: near 1 for its own examples, near 0 for what has nothing to do with it.
    pub fn scores(&self, vector: &Vector) -> Vec<f32> {
        let mut scores = vec![0.0; self.flows];
        for &(feature, value) in vector {
            for &(flow, weight) in self.weights.get(feature).into_iter().flatten() {
                if let Some(score) = scores.get_mut(flow) {
                    *score += weight * value;
                }
            }
        }
        scores
    }
}
