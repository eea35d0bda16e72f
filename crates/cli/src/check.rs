//! `cauce check`

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use cauce_agent::Workspace;
use cauce_flow::{Code, Flow, Flows, Library, Problem};
use cauce_insight::{Effort, WorstCase, check, confusions, worst_case};
use cauce_json::Location;
use cauce_locale::Language;
use clap::Args;
use serde::Serialize;

use crate::{
    diagnostic::{Diagnostic, Reported},
    files,
    folder::{self, Around},
    output::{self, DIM, count},
};

#[derive(Args)]
pub struct Check {
    /// A flow file, or a workspace's folder
    #[arg(value_name = "FLOW", default_value = ".")]
    path: PathBuf,
    #[command(flatten)]
    around: Around,
    /// Print {"problems": […], "worstCase": {…}}
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report<'a> {
    problems: Vec<Found<'a>>,
    /// By flow.
    worst_case: BTreeMap<String, WorstCase>,
}

#[derive(Serialize)]
struct Found<'a> {
    /// When a folder is checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a Path>,
    #[serde(flatten)]
    problem: Problem,
}

impl Check {
    pub fn run(self) -> Result<()> {
        let is_folder = self.path.is_dir();
        let paths = match is_folder {
            true => files::with_extension(&self.path.join("flows"), "json")?,
            false => vec![self.path.clone()],
        };
        ensure!(!paths.is_empty(), "{} has no flows/*.json", self.path.display());
        let workspace = self.around.workspace(&self.path)?;
        let catalog = workspace.as_ref().map(Workspace::catalog);
        let workspace = workspace.unwrap_or_default();
        let library = folder::library(&workspace)?;
        let confused = confused(&workspace, &library);
        let agents = files::with_extension(&self.path.join("agents"), "json")?;

        let (mut problems, mut worst) = (Vec::new(), BTreeMap::new());
        let mut report = |path, text: &str, problem: Problem| {
            let shown = if self.json { Ok(()) } else { show(path, text, &problem) };
            problems.push(Found { file: is_folder.then_some(path), problem });
            shown
        };
        for path in &paths {
            let flow = files::flow(path)?;
            // A file from outside the workspace is not the one that the router was given.
            let is_own = |(other, _): &&(&Flow, Problem)| other.text() == flow.text();
            let more = confused.iter().filter(is_own).map(|(_, problem)| problem.clone());
            let own = check(&flow, catalog.as_ref(), Language::English, Effort::Thorough);
            own.into_iter().chain(more).try_for_each(|it| report(&**path, flow.text(), it))?;
            worst.insert(flow.id.clone(), worst_case(&flow, &library));
        }
        for path in &agents {
            let text = files::text(path)?;
            rings(path, &text)?.into_iter().try_for_each(|it| report(path, &text, it))?;
        }
        for (flow, WorstCase { turns, messages, model_calls }) in
            worst.iter().filter(|_| !self.json)
        {
            let [turns, messages, calls] =
                [(turns, "turn"), (messages, "message"), (model_calls, "model call")]
                    .map(|(number, noun)| count(*number as usize, noun));
            output::line(format!("{DIM}{flow}: at worst {turns}, {messages} and {calls}{DIM:#}"))?;
        }
        let errors = problems.iter().filter(|found| found.problem.is_error()).count();
        match (self.json, problems.len() - errors) {
            (true, _) => output::json(&Report { problems, worst_case: worst })?,
            (false, 0) if errors == 0 => {
                output::line(format!("No problems in {}.", count(paths.len(), "flow")))?
            }
            (false, warnings) => output::line(format!(
                "{}, {}.",
                count(errors, "error"),
                count(warnings, "warning")
            ))?,
        }
        ensure!(errors == 0, Reported);
        Ok(())
    }
}

fn show(path: &Path, text: &str, problem: &Problem) -> Result<()> {
    output::line(Diagnostic::of_problem(path, text, problem))?;
    if let Some(example) = &problem.example {
        output::line(format!("{DIM}for example: {}{DIM:#}", crate::explore::said(example)))?;
    }
    output::line("")
}

/// The examples that one of the agents' routers would take for another flow.
fn confused<'a>(workspace: &Workspace, library: &'a Flows) -> Vec<(&'a Flow, Problem)> {
    let mut found: Vec<(&Flow, Problem)> = Vec::new();
    for agent in workspace.agents.values() {
        let flows: Vec<_> = agent.flows.iter().filter_map(|id| library.flow(id)).collect();
        for (position, problem) in confusions(&flows, Language::English) {
            let is_new = found.iter().all(|(_, known)| *known != problem);
            found.extend(flows.get(position).filter(|_| is_new).map(|flow| (*flow, problem)));
        }
    }
    found
}

/// The deterministic transitions that hand a call round and round.
fn rings(path: &Path, text: &str) -> Result<Vec<Problem>> {
    let settings = cauce_call::Settings::read(&files::json(path)?);
    let settings = settings.with_context(|| path.display().to_string())?;
    let start = text.find("\"transitions\"").unwrap_or_default();
    let warn = |ring: Vec<String>| Problem {
        code: Code::TransitionRing,
        severity: Code::TransitionRing.severity(),
        node: None,
        field: "transitions".into(),
        name: ring.first().cloned(),
        message: format!(
            "these transitions can follow each other in a ring: `{}`",
            ring.join("`, `")
        ),
        help: Some("give one of them a trigger that excludes the others".into()),
        location: Location::of(start..start, text),
        example: None,
    };
    Ok(settings.rings().into_iter().map(warn).collect())
}
