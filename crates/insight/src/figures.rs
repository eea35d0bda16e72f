//! What runs did in production, as counts that can be added up.

use cauce_flow::{Outcome, Status, Step};
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    Runs,
    /// `node` was left by the output `name`.
    Output,
    /// The run last stood at `node`, and has not finished.
    Waiting,
    /// The customer gave up, or stayed silent, at `node`.
    Left,
    Ended,
    /// At `node`, for the reason `name`.
    Escalated,
    /// To the skill `name`.
    Delegated,
    /// The action `node` took `error`, with the HTTP status `name`, or with no answer.
    ApiFailure,
    /// Of the model `name`, as are the tokens.
    ModelCalls,
    InputTokens,
    OutputTokens,
    /// Of the models that have prices, in the currency `name`.
    Cost,
}

impl Metric {
    /// A count as it is shown. Money is counted in millionths, so that its sums are exact.
    pub fn amount(self, count: i64) -> Decimal {
        Decimal::new(count, if self == Self::Cost { 6 } else { 0 }).normalize()
    }
}

/// One run's counts so far: a metric, a node, a name and how many.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally(pub Vec<(Metric, String, String, i64)>);

impl Tally {
    pub fn count(&mut self, metric: Metric, node: &str, name: &str, more: i64) {
        match self.0.iter_mut().find(|it| (it.0, &*it.1, &*it.2) == (metric, node, name)) {
            Some((.., count)) => *count = count.saturating_add(more),
            None => self.0.push((metric, node.to_owned(), name.to_owned(), more)),
        }
    }

    /// The counts, to be added to a sum or taken from it.
    pub fn signed(self, sign: i64) -> impl Iterator<Item = (Metric, String, String, i64)> {
        self.0
            .into_iter()
            .map(move |(metric, node, name, count)| (metric, node, name, sign * count))
    }

    /// Adds one advance of the run.
    pub fn add(&mut self, outcome: &Outcome) {
        if self.0.is_empty() {
            self.count(Metric::Runs, "", "", 1);
        }
        let mut place = self.stop_waiting();
        for step in &outcome.steps {
            // What happens inside a subflow is put down to the node that called it.
            if step.flow.is_none() {
                place.clone_from(&step.node);
                step.output.iter().for_each(|output| self.count(Metric::Output, &place, output, 1));
            }
            if let Step { output: Some(output), status, .. } = step
                && output == "error"
            {
                let status = status.map(|status| status.to_string()).unwrap_or_default();
                self.count(Metric::ApiFailure, &place, &status, 1);
            }
        }
        self.stand(&place, outcome.status, outcome.reason.as_deref().or(outcome.skill.as_deref()));
    }

    /// For a run that is ended from outside, where it was waiting.
    pub fn end(&mut self, status: Status, reason: Option<&str>) {
        let place = self.stop_waiting();
        self.stand(&place, status, reason);
    }

    /// Gives the node where it waited.
    fn stop_waiting(&mut self) -> String {
        let waited = self.0.iter().position(|(metric, ..)| *metric == Metric::Waiting);
        waited.map(|position| self.0.remove(position).1).unwrap_or_default()
    }

    fn stand(&mut self, node: &str, status: Status, name: Option<&str>) {
        let metric = match status {
            Status::Waiting => Metric::Waiting,
            Status::Ended => Metric::Ended,
            Status::Escalated => Metric::Escalated,
            Status::Delegated => Metric::Delegated,
            Status::Abandoned => Metric::Left,
        };
        self.count(metric, node, name.unwrap_or_default(), 1);
    }
}
