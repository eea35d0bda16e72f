//! `cauce check`

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use cauce_agent::{Agent, Workspace};
use cauce_call::{Settings, Warning};
use cauce_flow::{Flow, Flows, Library, Problem};
use cauce_insight::{Effort, Rivals, Surrounds, WorstCase, check, worst_case};
use cauce_locale::Language;
use clap::Args;
use serde::Serialize;

use crate::{
    diagnostic::{Diagnostic, Reported, Unreadable},
    files,
    folder::{Around, Source},
    output::{self, DIM, count},
    show,
};

#[derive(Args)]
pub struct Check {
    /// A flow file, or a workspace's folder
    #[arg(value_name = "FLOW", default_value = ".")]
    path: PathBuf,
    #[command(flatten)]
    around: Around,
    /// Look for examples only for this node's warnings, if the flow is too large for all
    #[arg(long, value_name = "NODE")]
    examples_at: Option<String>,
    /// Print {"problems": […], "worstCase": {…}}
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    problems: Vec<Found>,
    /// By flow.
    worst_case: BTreeMap<String, WorstCase>,
}

#[derive(Serialize)]
struct Found {
    /// When a folder is checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<PathBuf>,
    #[serde(flatten)]
    problem: Subject,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Subject {
    Flow(Problem),
    Agent(Warning),
}

impl Check {
    pub fn run(self) -> Result<()> {
        let folder = self.around.folder(&self.path)?;
        let catalog = folder.as_ref().map(|folder| folder.workspace.catalog());
        let folder = folder.unwrap_or_default();
        let is_whole = folder.root == self.path;
        let flows = match is_whole {
            true => folder.flows().map(|(path, flow)| (path.to_owned(), flow)).collect(),
            false => loose_flows(&self.path)?,
        };
        let agents: Vec<_> = folder.agents().filter(|_| is_whole).collect();
        ensure!(flows.len() + agents.len() > 0, "{} has no flows/*.json", self.path.display());
        let library = folder.library();
        let confused = confused(&folder.workspace, &library);
        let effort = self.examples_at.as_deref().map_or(Effort::Thorough, Effort::At);

        let mut report = Report::default();
        for (path, flow) in &flows {
            let base = &folder.setting(&flow.id);
            let around = Surrounds { library: &library, catalog: catalog.as_ref(), base };
            // A file from outside the workspace is not the one that the router was given.
            let is_own = |(other, _): &&(&Flow, Problem)| other.text() == flow.text();
            let more = confused.iter().filter(is_own).map(|(_, problem)| problem.clone());
            for problem in check(flow, around, Language::English, effort).into_iter().chain(more) {
                report.problems.push(self.found(path, flow.text(), Subject::Flow(problem))?);
            }
            report.worst_case.insert(flow.id.clone(), worst_case(flow, &library));
        }
        for (Source { path, text }, agent) in agents {
            let warnings = rings(agent, &folder.workspace);
            for warning in warnings.with_context(|| Unreadable(path.clone()))? {
                report.problems.push(self.found(path, text, Subject::Agent(warning))?);
            }
        }
        let is_error =
            |found: &&Found| matches!(&found.problem, Subject::Flow(it) if it.is_error());
        let errors = report.problems.iter().filter(is_error).count();
        if self.json {
            output::json(&report)?
        } else {
            sum_up(&report, errors)?
        }
        ensure!(errors == 0, Reported);
        Ok(())
    }

    /// Shows it, unless all are to be printed as JSON.
    fn found(&self, path: &Path, text: &str, problem: Subject) -> Result<Found> {
        if !self.json {
            let (diagnostic, example) = match &problem {
                Subject::Flow(it) => {
                    (Diagnostic::of_problem(path, text, it), it.example.as_deref().map(show::said))
                }
                Subject::Agent(it) => {
                    (Diagnostic::of_ring(path, text, it), it.example.as_ref().map(show::called))
                }
            };
            let example = example.map(|it| format!("{DIM}for example: {it}{DIM:#}\n"));
            output::line(format!("{diagnostic}\n{}", example.unwrap_or_default()))?;
        }
        Ok(Found { file: self.path.is_dir().then(|| path.to_owned()), problem })
    }
}

fn sum_up(Report { problems, worst_case }: &Report, errors: usize) -> Result<()> {
    for (flow, WorstCase { turns, messages, model_calls }) in worst_case {
        let [turns, messages, calls] =
            [(turns, "turn"), (messages, "message"), (model_calls, "model call")]
                .map(|(number, noun)| count(*number as usize, noun));
        output::line(format!("{DIM}{flow}: at worst {turns}, {messages} and {calls}{DIM:#}"))?;
    }
    output::line(match problems.len() {
        0 => format!("No problems in {}.", count(worst_case.len(), "flow")),
        all => format!("{}, {}.", count(errors, "error"), count(all - errors, "warning")),
    })
}

/// A flow's file, or those of a folder that is not the workspace.
fn loose_flows(path: &Path) -> Result<Vec<(PathBuf, Arc<Flow>)>> {
    let paths = match path.is_dir() {
        true => files::with_extension(&path.join("flows"), "json")?,
        false => vec![path.to_owned()],
    };
    paths.into_iter().map(|path| files::flow(&path).map(|flow| (path, flow.into()))).collect()
}

/// The examples that one of the agents' routers would take for another flow.
fn confused<'a>(workspace: &Workspace, library: &'a Flows) -> Vec<(&'a Flow, Problem)> {
    let (mut found, mut rivals) = (Vec::<(&Flow, Problem)>::new(), Rivals::default());
    for agent in workspace.agents.values() {
        let flows: Vec<_> = agent.flows.iter().filter_map(|id| library.flow(id)).collect();
        for (position, problem) in rivals.confusions(&flows, Language::English) {
            let is_new = found.iter().all(|(_, known)| *known != problem);
            found.extend(flows.get(position).filter(|_| is_new).map(|flow| (*flow, problem)));
        }
    }
    found
}

/// Also refuses call settings that could not be saved.
fn rings(agent: &Agent, workspace: &Workspace) -> Result<Vec<Warning>> {
    if Settings::read(agent)?.rings().is_empty() {
        return Ok(Vec::new());
    }
    Ok(cauce_call::warnings(workspace.bundle(Some(&agent.id))?, Language::English)?)
}
