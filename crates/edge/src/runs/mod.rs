//! What flows did in production: each run is listed and counted, to be replayed and charted.

mod figures;
mod recording;
mod replay;
mod unmatched;

use cauce_agent::{Finished, ModelCall, RunTrace, Status};
use cauce_api::Operation;
use cauce_flow::Status as RunStatus;
use cauce_insight::{Metric, Tally};
use serde::{Deserialize, Serialize};

pub use recording::ERRANDS;

use crate::address::ConversationId;
use crate::customer::{Change, Entry, STAFF};
use crate::list::{self, Item, Row};

pub const RUNS: &str = "runs";

pub fn operations() -> Vec<Operation> {
    [figures::operations(), unmatched::operations(), replay::operations()]
        .into_iter()
        .flatten()
        .collect()
}

/// A run, as its conversation keeps it until it finishes, and as the lists do.
#[derive(Clone, Serialize, Deserialize)]
pub struct ListedRun {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    conversation: String,
    #[serde(default)]
    flow: String,
    pub version: u32,
    /// Its number in the conversation, or in the call.
    run: u32,
    /// The numbers of its first and last entries.
    entries: (u32, u32),
    started: jiff::Timestamp,
    /// How many messages it has heard.
    #[serde(default)]
    turns: u32,
    pub tally: Tally,
}

impl ListedRun {
    fn starting(entry: &Entry, advance: &RunTrace) -> Self {
        Self {
            conversation: String::new(),
            flow: advance.flow.clone(),
            version: advance.version,
            run: advance.run,
            entries: (entry.number, entry.number),
            started: advance.at,
            turns: 0,
            tally: Tally::default(),
        }
    }

    pub fn row(self, conversation: &ConversationId) -> Row {
        Row {
            list: RUNS.into(),
            agent: conversation.agent.clone(),
            key: format!("{}.{}", self.entries.0, self.run),
            tag: self.flow.clone(),
            at: self.started,
            item: Item::of(&Self { conversation: conversation.to_string(), ..self }),
        }
    }

    fn pay(&mut self, ModelCall { model, usage, cost, .. }: &ModelCall) {
        self.tally.count(Metric::ModelCalls, "", model, 1);
        self.tally.count(Metric::InputTokens, "", model, usage.input.into());
        self.tally.count(Metric::OutputTokens, "", model, usage.output.into());
        if let Some(cost) = cost {
            let millionths = cost.millionths.try_into().unwrap_or_default();
            self.tally.count(Metric::Cost, "", &cost.currency, millionths);
        }
    }
}

impl Change<'_> {
    /// Lists what a turn did. The test chat is not production.
    pub fn note_runs(&mut self, agent: &str, entry: &Entry, finished: &[Finished]) {
        let Some(trace) = entry.trace.as_ref().filter(|_| !self.customer.id.is_test()) else {
            return;
        };
        for (position, advance) in trace.runs.iter().enumerate() {
            // The turn's model calls are put down to the last run that it advanced.
            let paid = if position + 1 == trace.runs.len() { &*trace.model_calls } else { &[] };
            self.note_advance(agent, entry, advance, paid);
        }
        // The agent ends some runs without advancing them: those set aside, or that it hands over.
        for Finished { run, status, reason, .. } in finished {
            if let Some(mut run) = self.take_open(agent, *run) {
                run.tally.end(run_status(*status), reason.as_deref());
                self.list_run(agent, run);
            }
        }
        // Staff stepped in during the turn, or it was given up.
        if self.thread(agent).agent.is_human() || entry.status == Some(Status::Human) {
            self.drop_runs(agent, Status::Human, entry.reason.as_deref().or(Some(STAFF)));
        }
        self.note_unmatched(agent, entry);
    }

    /// Ends the runs that were waiting, when they can never go on: staff took over or resolved the
    /// conversation, the agent was deleted or the call ended.
    pub fn drop_runs(&mut self, agent: &str, status: Status, reason: Option<&str>) {
        for mut run in std::mem::take(&mut self.thread(agent).runs) {
            run.tally.end(run_status(status), reason);
            self.thread(agent).dropped.push(Finished {
                run: run.run,
                flow: run.flow.clone(),
                version: run.version,
                status: run_status(status).into(),
                reason: reason.map(str::to_owned),
                turns: run.turns,
            });
            self.list_run(agent, run);
        }
    }

    fn note_advance(&mut self, agent: &str, entry: &Entry, advance: &RunTrace, paid: &[ModelCall]) {
        let mut run = match self.take_open(agent, advance.run) {
            _ if advance.started => ListedRun::starting(entry, advance),
            Some(run) => run,
            None => return,
        };
        run.entries.1 = entry.number;
        run.turns += u32::from(advance.reading.is_some());
        run.tally.add(&advance.outcome);
        paid.iter().for_each(|call| run.pay(call));
        if advance.outcome.status == RunStatus::Waiting {
            self.thread(agent).runs.push(run);
        } else {
            self.list_run(agent, run);
        }
    }

    fn take_open(&mut self, agent: &str, run: u32) -> Option<ListedRun> {
        let open = &mut self.thread(agent).runs;
        open.iter().position(|it| it.run == run).map(|position| open.remove(position))
    }

    fn list_run(&mut self, agent: &str, run: ListedRun) {
        self.list(run.row(&self.customer.id.with(agent)), list::LATER);
    }
}

/// A run that is ended from outside either goes to a person or is left.
fn run_status(status: Status) -> RunStatus {
    match status {
        Status::Escalated | Status::Human => RunStatus::Escalated,
        _ => RunStatus::Abandoned,
    }
}
