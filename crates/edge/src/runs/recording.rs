//! Reading runs back from their conversation's traces.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::rc::Rc;

use cauce_agent::{RunTrace, Trace};
use cauce_api::Result;
use cauce_insight::{Difference, Recording};
use serde::{Deserialize, Serialize};

use super::ListedRun;
use crate::customer::{Customer, Entry, Order};
use crate::errand::{Errand, Runner, runner};

pub const ERRANDS: &[Runner<Customer>] = &[runner::<_, FindRuns>(), runner::<_, ReadRuns>()];

const ENTRIES_AT_ONCE: u32 = 20;
const MOST_ENTRIES: u32 = 1_000;

/// A flow's runs in the last entries of one conversation, the latest first.
#[derive(Serialize, Deserialize)]
pub struct FindRuns {
    pub agent: String,
    pub flow: String,
}

impl Errand<Customer> for FindRuns {
    type Answer = Vec<ListedRun>;

    async fn run(self, customer: &Rc<Customer>) -> Result<Vec<ListedRun>> {
        customer.state()?.thread(&self.agent)?;
        let conversation = customer.id.with(&self.agent).to_string();
        let (mut found, mut last_entries) = (Vec::new(), HashMap::new());
        customer.look_back(&self.agent, (0, u32::MAX), |entry| {
            let advances = entry.trace.iter().flat_map(|trace| trace.runs.iter().rev());
            for advance in advances.filter(|advance| advance.flow == self.flow) {
                let entries =
                    (entry.number, *last_entries.entry(advance.run).or_insert(entry.number));
                if advance.started {
                    // Each phone call numbers its runs afresh.
                    last_entries.remove(&advance.run);
                    let (conversation, run) =
                        (conversation.clone(), ListedRun::starting(&entry, advance));
                    found.push(ListedRun { conversation, entries, ..run });
                }
            }
            ControlFlow::Continue(())
        })?;
        Ok(found)
    }
}

#[derive(Serialize, Deserialize)]
pub struct ReadRuns {
    pub agent: String,
    pub runs: Vec<WantedRun>,
}

/// The last run that has a trace among some entries, or that with a given number.
#[derive(Serialize, Deserialize)]
pub struct WantedRun {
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

impl Errand<Customer> for ReadRuns {
    type Answer = Vec<Option<Traced>>;

    async fn run(self, customer: &Rc<Customer>) -> Result<Self::Answer> {
        self.runs.into_iter().map(|wanted| customer.read_run(&self.agent, wanted)).collect()
    }
}

impl Customer {
    /// Nothing, unless the run is there from its start.
    fn read_run(&self, agent: &str, mut wanted: WantedRun) -> Result<Option<Traced>> {
        let mut found = Traced::default();
        self.look_back(agent, wanted.entries, |entry| {
            let trace = entry.trace.unwrap_or_default();
            found.trace.sensitive.extend(trace.sensitive);
            for advance in trace.runs.into_iter().rev() {
                if *wanted.run.get_or_insert(advance.run) == advance.run && !found.is_whole() {
                    found.messages.insert(0, trace.message.clone());
                    found.trace.runs.insert(0, advance);
                }
            }
            if found.is_whole() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        Ok(Some(found).filter(Traced::is_whole))
    }

    /// Goes through the entries from `last` down to `first`, a few in memory at a time.
    fn look_back(
        &self,
        agent: &str,
        (first, last): (u32, u32),
        mut see: impl FnMut(Entry) -> ControlFlow<()>,
    ) -> Result<()> {
        let (low, mut high) = (first.saturating_sub(1), last.saturating_add(1));
        for _ in 0..MOST_ENTRIES / ENTRIES_AT_ONCE {
            let (entries, has_more) =
                self.entries(agent, (low, high), Order::Falling, ENTRIES_AT_ONCE)?;
            high = entries.last().map_or(low, |entry| entry.number);
            if entries.into_iter().try_for_each(&mut see).is_break() || !has_more {
                break;
            }
        }
        Ok(())
    }
}

impl Traced {
    pub fn first(&self) -> Option<&RunTrace> {
        self.trace.runs.first()
    }

    fn is_whole(&self) -> bool {
        self.first().is_some_and(|advance| advance.started)
    }

    pub fn recording(&self) -> Recording {
        let mut scenario = cauce_agent::scenario(&self.trace.runs);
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
