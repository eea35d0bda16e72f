//! `cauce eval`

mod cases;
mod score;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cauce_agent::{Agent, Bundle, Published, Release, Trace, Workspace};
use cauce_json::{FileError, Location, read_file};
use clap::Args;
use pollster::block_on;
use serde_json::json;

use crate::{agent, diagnostic::Diagnostic, files, folder::Folder, host::Machine, output};
use cases::{Case, IntentSet};
use score::Report;

#[derive(Args)]
pub struct Eval {
    /// Labelled messages: .jsonl with one on each line, or .json with a list or its own intents
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The workspace whose agent reads the files with no intents; routing needs one
    #[arg(long, value_name = "DIR")]
    workspace: Option<PathBuf>,
    /// Take only this many cases of each file, evenly spaced
    #[arg(long, value_name = "N")]
    limit: Option<std::num::NonZeroUsize>,
    /// Print each file's report, with every mistake, as a line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: agent::Options,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let host = self.options.host(Path::new("."))?;
        for path in &self.files {
            let (bundle, cases) = self.read(path)?;
            let report = self.measure(path, &self.options.release(bundle)?, &host, cases)?;
            if self.json { output::json(&report) } else { report.show() }?;
        }
        Ok(())
    }

    fn read(&self, path: &Path) -> Result<(Bundle, Vec<Case>)> {
        let text = files::text(path)?;
        let in_file = |error| Diagnostic::new(path, &text, error);
        let is_list = text.trim_start().starts_with('[');
        if files::has_extension(path, "json") && !is_list {
            let set: IntentSet = read_file(&text).map_err(in_file)?;
            let mut workspace = empty_workspace(set.locale);
            for intent in &set.intents {
                let flow = json!({"format": 1, "id": intent.id, "when": intent.when,
                    "examples": intent.examples, "nodes": {}});
                let published = Published::new(0, flow.to_string());
                workspace.flows.insert(intent.id.clone(), published);
                workspace.agents.values_mut().for_each(|it| it.flows.push(intent.id.clone()));
            }
            return Ok((workspace.bundle(None)?, set.tests));
        }
        let bundle = match &self.workspace {
            Some(root) => self.options.bundle(&Folder::with_knowledge(root)?.workspace)?,
            None => empty_workspace(Default::default()).bundle(None)?,
        };
        let cases = if is_list { read_file(&text) } else { read_lines(&text) };
        Ok((bundle, cases.map_err(in_file)?))
    }

    fn measure(
        &self,
        path: &Path,
        release: &Release,
        host: &Machine,
        cases: Vec<Case>,
    ) -> Result<Report> {
        ensure!(!cases.is_empty(), "{} has no cases", path.display());
        let limit = self.limit.map_or(cases.len(), |limit| cases.len().min(limit.get()));
        let mut report = Report::new(path, release);
        for done in 0..limit {
            let position = done * cases.len() / limit;
            output::progress(done, limit);
            let case = cases.get(position).map(|case| try_case(case, release, host, &mut report));
            let trace = case
                .transpose()
                .with_context(|| format!("{}, case {}", path.display(), position + 1));
            trace?.iter().for_each(|trace| report.count_cost(trace));
        }
        output::progress(limit, limit);
        Ok(report)
    }
}

fn try_case(case: &Case, release: &Release, host: &Machine, report: &mut Report) -> Result<Trace> {
    if let Some(form) = case.form(release)? {
        let (reading, trace) = block_on(release.read(host, form.occasion(case)));
        report.count_values(case, &reading);
        return Ok(trace);
    }
    ensure!(release.flows().next().is_some(), "routing needs flows: give --workspace DIR");
    if let Some(intent) = case.intent.as_ref().filter(|intent| !release.has_flow(intent)) {
        bail!("the agent has no flow `{intent}`");
    }
    let trace = block_on(release.read_request(host, &case.text));
    report.count_route(case, &trace.reading.clone().unwrap_or_default());
    Ok(trace)
}

fn empty_workspace(locale: cauce_locale::Locale) -> Workspace {
    let agent = Agent::new("eval", locale, Default::default());
    Workspace { agents: [(agent.id.clone(), agent)].into(), ..Workspace::default() }
}

fn read_lines(text: &str) -> Result<Vec<Case>, FileError> {
    let (mut start, mut cases) = (0, Vec::new());
    for line in text.split_inclusive(['\n', '\r']) {
        let in_whole = |error: FileError| {
            let span = error.location.span.start + start..error.location.span.end + start;
            FileError { location: Location::of(span, text), ..error }
        };
        if !line.trim().is_empty() {
            cases.push(read_file(line.trim_end()).map_err(in_whole)?);
        }
        start += line.len();
    }
    Ok(cases)
}
