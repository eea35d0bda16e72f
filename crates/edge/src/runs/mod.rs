//! What flows did in production: each run is listed and counted, to be replayed and charted.

mod figures;
mod recording;
mod replay;

use cauce_agent::{RunTrace, Status, Trace};
use cauce_api::Operation;
use cauce_insight::{Metric, Tally};
use cauce_json::Json;
use serde::{Deserialize, Serialize};

pub use recording::ERRANDS;

use crate::customer::{Change, Entry};
use crate::list::{self, Row};

pub const RUNS: &str = "runs";
/// Messages that no flow took.
const UNMATCHED: &str = "unmatched";
/// The run under way, and one that is set aside.
const MOST_OPEN: usize = 2;
const LONGEST_MESSAGE: usize = 200;

pub fn operations() -> Vec<Operation> {
    [figures::operations(), replay::operations()].into_iter().flatten().collect()
}

/// A run, as its conversation keeps it until it finishes, and as the lists do.
#[derive(Clone, Serialize, Deserialize)]
pub struct ListedRun {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    conversation: String,
    pub version: u32,
    /// Its number in the conversation.
    run: u32,
    /// The numbers of its first and last entries.
    entries: (u32, u32),
    started: jiff::Timestamp,
    pub tally: Tally,
}

impl Change<'_> {
    /// Lists what a turn did. The test chat is not production.
    pub fn note_runs(&mut self, agent: &str, entry: &Entry) {
        let Some(trace) = entry.trace.as_ref().filter(|_| !self.customer.id.is_test()) else {
            return;
        };
        for (position, advance) in trace.runs.iter().enumerate() {
            let is_last = position + 1 == trace.runs.len();
            self.note_run(agent, entry, advance, is_last.then_some(trace));
        }
        if is_unmatched(trace, entry.status) {
            let text: String = trace.mask(&trace.message).chars().take(LONGEST_MESSAGE).collect();
            let (key, item) = (entry.number.to_string(), Json::of(&(entry.at, text)));
            let row = Row {
                list: UNMATCHED.into(),
                agent: agent.into(),
                key,
                tag: String::new(),
                at: entry.at,
                item,
            };
            self.list(row, list::LATER);
        }
    }

    /// The turn's model calls are put down to the run that `paying` is given with.
    fn note_run(&mut self, agent: &str, entry: &Entry, advance: &RunTrace, paying: Option<&Trace>) {
        let conversation = self.customer.id.with(agent).to_string();
        let open = &mut self.thread(agent).runs;
        let earlier = open.iter().position(|it| it.run == advance.run).map(|at| open.remove(at));
        let mut run = match earlier {
            _ if advance.started => ListedRun {
                conversation: String::new(),
                version: advance.version,
                run: advance.run,
                entries: (entry.number, entry.number),
                started: entry.at,
                tally: Tally::default(),
            },
            Some(run) => run,
            None => return,
        };
        run.entries.1 = entry.number;
        run.tally.add(&advance.outcome);
        for call in paying.iter().flat_map(|trace| &trace.model_calls) {
            run.tally.count(Metric::ModelCalls, "", &call.model, 1);
            run.tally.count(Metric::InputTokens, "", &call.model, call.usage.input);
            run.tally.count(Metric::OutputTokens, "", &call.model, call.usage.output);
        }
        if Status::from(advance.outcome.status) == Status::Waiting {
            open.insert(0, run.clone());
            open.truncate(MOST_OPEN);
        }
        let row = Row {
            list: RUNS.into(),
            agent: agent.to_owned(),
            key: format!("{}.{}", run.entries.0, run.run),
            tag: advance.flow.clone(),
            at: run.started,
            item: Json::of(&ListedRun { conversation, ..run }),
        };
        self.list(row, list::LATER);
    }
}

fn is_unmatched(trace: &Trace, status: Option<Status>) -> bool {
    let is_for_nothing =
        trace.reading.as_ref().is_some_and(|it| it.flow.is_none() && it.tie.is_none());
    is_for_nothing
        && trace.runs.is_empty()
        && status == Some(Status::Answered)
        && !trace.message.is_empty()
}
