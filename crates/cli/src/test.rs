//! `cauce test`

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use cauce_flow::{Failure, Flow, Library, Scenario, simulate};
use cauce_insight::Coverage;
use clap::Args;
use jiff::Timestamp;
use serde::Serialize;

use crate::{
    diagnostic::Reported,
    files,
    folder::Folder,
    junit,
    output::{self, BAD, DIM, GOOD},
    show,
};

#[derive(Args)]
pub struct Test {
    /// A workspace's folder. Each of its tests/*.json is a scenario, or a list of them
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Also write the results to this file, as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print {"passed", "failed", "tests": […], "coverage": {…}}
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    passed: usize,
    failed: usize,
    tests: Vec<Tested>,
    /// By flow.
    coverage: BTreeMap<String, Coverage>,
}

#[derive(Serialize)]
pub struct Tested {
    pub file: PathBuf,
    pub name: String,
    pub flow: String,
    pub failures: Vec<Failure>,
}

impl Test {
    pub fn run(self) -> Result<()> {
        let folder = Folder::open(&self.dir)?;
        let library = folder.library();
        let (mut tests, mut simulations) = (Vec::new(), Vec::new());
        for file in files::with_extension(&self.dir.join("tests"), "json")? {
            for (position, mut scenario) in
                files::parsed(&file, Scenario::read_all)?.into_iter().enumerate()
            {
                let id =
                    scenario.flow.clone().or_else(|| implied_flow(&file, library.by_id.keys()));
                let id = id.with_context(|| {
                    format!("{}: add `flow`, the id of the flow to test", file.display())
                })?;
                let flow = library
                    .flow(&id)
                    .with_context(|| format!("{}: there is no flow `{id}`", file.display()))?;
                folder.workspace.complete(&mut scenario, &id, Timestamp::now());
                let simulation = simulate(flow, &scenario, &library);
                let failures = simulation.failures.clone();
                simulations.push(simulation);
                let name = scenario.name.unwrap_or_else(|| format!("scenario {}", position + 1));
                tests.push(Tested { file: file.clone(), name, flow: id, failures });
            }
        }
        ensure!(!tests.is_empty(), "{} has no tests/*.json", self.dir.display());

        let failed = tests.iter().filter(|test| !test.failures.is_empty()).count();
        let cover = |flow: &Flow| {
            let own = tests.iter().zip(&simulations).filter(|(test, _)| test.flow == flow.id);
            (flow.id.clone(), Coverage::of(flow, own.map(|(_, simulation)| simulation)))
        };
        let coverage = library.by_id.values().map(|flow| cover(flow)).collect();
        if let Some(path) = &self.junit {
            files::write(path, junit::report(&tests)?)?;
        }
        let report = Report { passed: tests.len() - failed, failed, tests, coverage };
        if self.json {
            output::json(&report)?
        } else {
            report.show()?
        }
        ensure!(failed == 0, Reported);
        Ok(())
    }
}

/// The only flow, or else the one whose id starts the file's name.
fn implied_flow<'a>(
    file: &Path,
    flows: impl ExactSizeIterator<Item = &'a String>,
) -> Option<String> {
    let (name, is_only) = (file.file_name()?.to_str()?, flows.len() == 1);
    let starts_name =
        |id: &str| name.strip_prefix(id).is_some_and(|rest| rest.starts_with(['.', '-', '_']));
    flows.filter(|id| is_only || starts_name(id)).max_by_key(|id| id.len()).cloned()
}

impl Report {
    fn show(&self) -> Result<()> {
        for Tested { file, name, flow, failures } in &self.tests {
            match failures.as_slice() {
                [] => output::line(format!("{GOOD}ok{GOOD:#}     {flow}: {name}"))?,
                _ => output::line(format!(
                    "{BAD}FAILED{BAD:#} {flow}: {name} {DIM}({}){DIM:#}",
                    file.display()
                ))?,
            }
            failures.iter().try_for_each(show::failure)?;
        }
        output::line("")?;
        for (flow, Coverage { taken, total, untaken }) in &self.coverage {
            let names: Vec<_> =
                untaken.iter().map(|it| format!(" {}:{}", it.node, it.output)).collect();
            let rest =
                if names.is_empty() { String::new() } else { format!("; not{}", names.join(",")) };
            output::line(format!("{flow}: {taken} of {total} outputs taken{DIM}{rest}{DIM:#}"))?;
        }
        output::line(format!("\n{} passed, {} failed", self.passed, self.failed))
    }
}
