//! `cauce simulate`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use cauce_flow::{Failure, Outcome, Scenario, ScenarioTurn, Status, Step, simulate};
use cauce_json::Json;
use cauce_locale::list_options;
use clap::Args;
use jiff::Timestamp;

use crate::{
    diagnostic::Reported,
    files,
    folder::{self, Around},
    output::{self, BAD, BOLD, DIM},
};

#[derive(Args)]
pub struct Simulate {
    flow: PathBuf,
    scenario: PathBuf,
    #[command(flatten)]
    around: Around,
    /// Print {"turns": […], "variables": {…}, "memory": {…}, "failures": […]}
    #[arg(long)]
    json: bool,
}

impl Simulate {
    pub fn run(self) -> Result<()> {
        let flow = files::flow(&self.flow)?;
        let mut scenario: Scenario = files::json(&self.scenario)?;
        let workspace = self.around.workspace(&self.flow)?.unwrap_or_default();
        workspace.complete(&mut scenario, &flow.id, Timestamp::now());
        let simulation = simulate(&flow, &scenario, &folder::library(&workspace)?);
        if self.json {
            output::json(&simulation)?;
        } else {
            for (turn, played) in scenario.turns.iter().zip(&simulation.turns) {
                show_turn(turn, &played.outcome)?;
            }
            simulation.failures.iter().try_for_each(show_failure)?;
        }
        ensure!(simulation.failures.is_empty(), Reported);
        Ok(())
    }
}

fn show_turn(turn: &ScenarioTurn, outcome: &Outcome) -> Result<()> {
    output::line(format!("{BOLD}> {}{BOLD:#}", turn.say.as_deref().unwrap_or("(silence)")))?;
    show_outcome(outcome)
}

pub fn show_outcome(outcome: &Outcome) -> Result<()> {
    let steps: Vec<_> = outcome.steps.iter().map(describe).collect();
    let calls = outcome.calls.iter().map(|call| format!("{} {}", call.tool, call.params));
    let notes = outcome.notes.iter().map(|note| format!("note: {}", note.text));
    for detail in
        [steps.join(" → ")].into_iter().chain(calls).chain(notes).filter(|it| !it.is_empty())
    {
        output::line(format!("  {DIM}{detail}{DIM:#}"))?;
    }
    for message in &outcome.messages {
        output::line(&message.text)?;
        let labels: Vec<_> = message.options.iter().map(|option| &option.label).collect();
        list_options(&labels).iter().try_for_each(|line| output::line(format!("  {line}")))?;
    }
    if outcome.status != Status::Waiting {
        let status = format!("{:?}", outcome.status).to_lowercase();
        let detail = outcome.reason.as_ref().or(outcome.skill.as_ref());
        let detail = detail.map(|detail| format!(": {detail}")).unwrap_or_default();
        output::line(format!("{BOLD}[{status}{detail}]{BOLD:#}"))?;
    }
    output::line("")
}

pub fn describe(step: &Step) -> String {
    let flow = step.flow.iter().map(|flow| format!("{flow}/"));
    let output = step.output.iter().map(|output| format!(":{output}"));
    let source = step.source.map(|source| format!("{source:?}").to_lowercase());
    let detail =
        source.or(step.status.map(|status| status.to_string())).map(|it| format!(" ({it})"));
    flow.chain([step.node.clone()]).chain(output).chain(detail).collect()
}

pub fn show_failure(failure: &Failure) -> Result<()> {
    output::line(format!("  {BAD}{}{BAD:#} {}", failure.field, explain(failure)))
}

pub fn explain(Failure { turn, expected, actual, .. }: &Failure) -> String {
    let place = turn.map_or("at the end".to_owned(), |turn| format!("in turn {turn}"));
    let actual = if *actual == Json::NULL { "nothing".to_owned() } else { actual.to_string() };
    format!("{place}\n    expected {expected}\n    but got  {actual}")
}
