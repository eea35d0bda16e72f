//! Reading one run back from its conversation's traces.

use std::rc::Rc;

use cauce_agent::{Agent, RunTrace, Trace};
use cauce_api::Result;
use cauce_insight::{Difference, Recording};
use serde::{Deserialize, Serialize};

use crate::customer::{Customer, Order};
use crate::errand::{Errand, Runner, runner};

pub const ERRANDS: &[Runner<Customer>] = &[runner::<_, ReadRun>()];

const ENTRIES_AT_ONCE: u32 = 20;
const MOST_ENTRIES: u32 = 1_000;

/// The last run that has a trace among some entries, or that with a given number.
#[derive(Serialize, Deserialize)]
pub struct ReadRun {
    pub agent: String,
    /// The numbers of the first and last entries to look at.
    pub entries: (u32, u32),
    pub run: Option<u32>,
}

/// A run's advances in order, with the sensitive texts of all its turns. None of it is masked.
#[derive(Default, Serialize, Deserialize)]
pub struct Traced {
    /// What the customer wrote for each.
    messages: Vec<String>,
    trace: Trace,
}

impl Errand<Customer> for ReadRun {
    /// Nothing, unless the run is there from its start.
    type Answer = Option<Traced>;

    async fn run(mut self, customer: &Rc<Customer>) -> Result<Option<Traced>> {
        let (low, mut high) = (self.entries.0.saturating_sub(1), self.entries.1.saturating_add(1));
        let mut found = Traced::default();
        for _ in 0..MOST_ENTRIES / ENTRIES_AT_ONCE {
            let (entries, _) =
                customer.entries(&self.agent, (low, high), Order::Falling, ENTRIES_AT_ONCE)?;
            let Some(last) = entries.last() else { break };
            high = last.number;
            for trace in entries.into_iter().filter_map(|entry| entry.trace) {
                found.trace.sensitive.extend(trace.sensitive);
                for advance in trace.runs.into_iter().rev() {
                    if *self.run.get_or_insert(advance.run) != advance.run {
                        continue;
                    }
                    let is_first = advance.started;
                    found.messages.insert(0, trace.message.clone());
                    found.trace.runs.insert(0, advance);
                    if is_first {
                        return Ok(Some(found));
                    }
                }
            }
        }
        Ok(None)
    }
}

impl Traced {
    pub fn first(&self) -> Option<&RunTrace> {
        self.trace.runs.first()
    }

    pub fn recording(&self, agent: &Agent) -> Recording {
        let mut scenario =
            cauce_agent::scenario(agent, &self.trace.runs.iter().collect::<Vec<_>>());
        for (turn, message) in scenario.turns.iter_mut().zip(&self.messages) {
            turn.say = turn.reading.as_ref().map(|_| message.clone());
        }
        let outcomes = self.trace.runs.iter().map(|advance| advance.outcome.clone()).collect();
        Recording { id: String::new(), scenario, outcomes }
    }

    pub fn masked(&self) -> Self {
        let messages = self.messages.iter().map(|message| self.trace.mask(message)).collect();
        Self { messages, trace: self.trace.masked() }
    }

    /// Without this run's sensitive values, nor those that only the draft holds to be sensitive.
    pub fn mask(&self, difference: Difference) -> Difference {
        let mut sensitive = self.trace.sensitive.clone();
        let values = difference.after.sensitive.iter();
        values.for_each(|value| cauce_agent::sensitive_texts(value.view(), &mut sensitive));
        let advance = |outcome| RunTrace { outcome, ..RunTrace::default() };
        let runs = [difference.before, difference.after].map(advance).into();
        let mut outcomes = Trace { runs, sensitive, ..Trace::default() }.masked().runs.into_iter();
        let mut next = || outcomes.next().map(|it| it.outcome).unwrap_or_default();
        Difference { before: next(), after: next(), ..difference }
    }
}
