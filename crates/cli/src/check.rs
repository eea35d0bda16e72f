//! `cauce check`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use cauce_flow::{Problem, check};
use cauce_locale::Language;
use clap::Args;
use serde::Serialize;

use crate::{
    diagnostic::{Diagnostic, Reported},
    files,
    folder::Around,
    output::{self, count},
};

#[derive(Args)]
pub struct Check {
    /// A flow file, or a workspace's folder
    #[arg(value_name = "FLOW", default_value = ".")]
    path: PathBuf,
    #[command(flatten)]
    around: Around,
    /// Print {"problems": […]}
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    problems: Vec<Found<'a>>,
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
        let catalog = self.around.workspace(&self.path)?.map(|workspace| workspace.catalog());

        let mut problems = Vec::new();
        for path in &paths {
            let flow = files::flow(path)?;
            for problem in check(&flow, catalog.as_ref(), Language::English) {
                if !self.json {
                    output::line(format!(
                        "{}\n",
                        Diagnostic::of_problem(path, flow.text(), &problem)
                    ))?;
                }
                problems.push(Found { file: is_folder.then_some(path), problem });
            }
        }
        let errors = problems.iter().filter(|found| found.problem.is_error()).count();
        match (self.json, problems.len() - errors) {
            (true, _) => output::json(&Report { problems })?,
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
