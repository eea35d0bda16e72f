//! Conversations, simulated or real, as a person reads them.

use anyhow::Result;
use cauce_agent::{Enclosure, Reply, Trace};
use cauce_call::CallScenario;
use cauce_flow::{Failure, Outcome, Scenario, ScenarioTurn, Status, Step};
use cauce_json::Json;
use cauce_locale::list_options;

use crate::output::{self, BAD, BOLD, DIM};

pub fn turn(turn: &ScenarioTurn, outcome: &Outcome) -> Result<()> {
    output::line(format!("{BOLD}> {}{BOLD:#}", turn.say.as_deref().unwrap_or("(silence)")))?;
    self::outcome(outcome)
}

pub fn outcome(outcome: &Outcome) -> Result<()> {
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

fn describe(step: &Step) -> String {
    let flow = step.flow.iter().map(|flow| format!("{flow}/"));
    let output = step.output.iter().map(|output| format!(":{output}"));
    let source = step.source.map(|source| format!("{source:?}").to_lowercase());
    let detail =
        source.or(step.status.map(|status| status.to_string())).map(|it| format!(" ({it})"));
    flow.chain([step.node.clone()]).chain(output).chain(detail).collect()
}

pub fn failure(failure: &Failure) -> Result<()> {
    output::line(format!("  {BAD}{}{BAD:#} {}", failure.field, explain(failure)))
}

pub fn explain(Failure { turn, expected, actual, .. }: &Failure) -> String {
    let place = turn.map_or("at the end".to_owned(), |turn| format!("in turn {turn}"));
    let actual = if *actual == Json::NULL { "nothing".to_owned() } else { actual.to_string() };
    format!("{place}\n    expected {expected}\n    but got  {actual}")
}

/// The customer's side of a scenario, on one line.
pub fn said(scenario: &Scenario) -> String {
    let said = scenario.turns.iter().map(|turn| turn.say.as_deref().unwrap_or("(silence)"));
    said.collect::<Vec<_>>().join(" → ")
}

/// What a call starts with, what its tools answer and what the caller says, on one line.
pub fn called(CallScenario { variables, mocks, turns, .. }: &CallScenario) -> String {
    let given = variables.iter().map(|(name, value)| format!("{name} is {value}"));
    let answers = mocks.iter().map(|(tool, mocks)| format!("{tool} answers {}", Json::of(mocks)));
    let said = turns.iter().map(|turn| format!("the caller says \"{}\"", turn.say));
    format!("a call in which {}", Vec::from_iter(given.chain(answers).chain(said)).join(", "))
}

fn aside(text: impl std::fmt::Display) -> Result<()> {
    output::line(format_args!("{DIM}  {text}{DIM:#}"))
}

pub fn reply(reply: &Reply) -> Result<()> {
    for message in &reply.messages {
        output::line(message.numbered())?;
        for file in &message.files {
            aside(match file {
                Enclosure::Url(url) => format!("file: {url}"),
                Enclosure::Stored(it) => format!("file: {}, {} bytes", it.media_type, it.size),
            })?;
        }
    }
    if let Some(ticket) = &reply.ticket {
        let attached = reply.trace.mask(&Json::of(&ticket.attached).to_string());
        aside(format_args!("ticket: {} {attached}", ticket.reason))?;
    }
    if reply.status == cauce_agent::Status::Human {
        aside("a person has this conversation; /resolve gives it back to the agent")?;
    }
    Ok(())
}

pub fn trace(trace: &Trace) -> Result<()> {
    for read in &trace.attachments {
        aside(format_args!("attachment: {:?}, codes {:?}", read.text, read.codes))?;
    }
    trace.reading.iter().try_for_each(|it| aside(format_args!("reading: {}", Json::of(it))))?;
    for run in &trace.runs {
        aside(format_args!("{} {}", run.flow, if run.started { "started" } else { "continued" }))?;
        let given = run.reading.iter().flat_map(|it| [&it.values, &it.attached, &it.earlier]);
        for (name, value) in given.flatten() {
            aside(format_args!("  {name} = {value}"))?;
        }
        for step in &run.outcome.steps {
            aside(format_args!("  {}", describe(step)))?;
        }
    }
    for call in trace.runs.iter().flat_map(|run| &run.calls).chain(&trace.tool_calls) {
        let status = call.answer.status.map_or("no answer".into(), |status| status.to_string());
        aside(format_args!("{} {}: {status}, {} ms", call.tool, call.params, call.milliseconds))?;
    }
    for source in &trace.sources {
        aside(format_args!("source: {}, {}", source.document, source.heading))?;
    }
    for call in &trace.model_calls {
        let (input, output, time) = (call.usage.input, call.usage.output, call.milliseconds);
        let purpose = format!("{:?}", call.purpose).to_lowercase();
        aside(format_args!("{purpose} by {}: {input} + {output} tokens, {time} ms", call.model))?;
    }
    Ok(())
}
