//! `cauce explore`

use std::{fs, path::PathBuf};

use anyhow::{Context, Result};
use cauce_flow::Scenario;
use cauce_insight::{Surrounds, Unreached, explore};
use cauce_locale::Language;
use clap::Args;

use crate::{
    files,
    folder::{self, Around},
    output::{self, BAD, DIM, count},
};

#[derive(Args)]
pub struct Explore {
    flow: PathBuf,
    #[command(flatten)]
    around: Around,
    /// Write the scenarios to this file, which `cauce test` runs if it is under tests/
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print {"scenarios": […], "unreached": […]}
    #[arg(long)]
    json: bool,
}

impl Explore {
    pub fn run(self) -> Result<()> {
        let flow = files::flow(&self.flow)?;
        let workspace = self.around.workspace(&self.flow)?.unwrap_or_default();
        let base = folder::setting(&workspace, &flow.id);
        let (library, catalog) = (folder::library(&workspace)?, workspace.catalog());
        let around = Surrounds { library: &library, catalog: Some(&catalog), base: &base };
        let found = explore(&flow, around, Language::English, None);
        if let Some(path) = &self.output {
            let text = serde_json::to_string_pretty(&found.scenarios)? + "\n";
            fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))?;
        }
        if self.json {
            return output::json(&found);
        }
        for scenario in &found.scenarios {
            let name = scenario.name.as_deref().unwrap_or_default();
            output::line(format!("{name} {DIM}{}{DIM:#}", said(scenario)))?;
        }
        for Unreached { node, output, message, .. } in &found.unreached {
            output::line(format!("{BAD}unreached{BAD:#} {node}:{output}: {message}"))?;
        }
        let total: usize = flow.nodes.values().map(|node| node.outputs().len()).sum();
        let (scenarios, taken) =
            (count(found.scenarios.len(), "scenario"), total - found.unreached.len());
        output::line(format!("\n{scenarios}, taking {taken} of {}.", count(total, "output")))
    }
}

/// The customer's side of a scenario, on one line.
pub fn said(scenario: &Scenario) -> String {
    let said = scenario.turns.iter().map(|turn| turn.say.as_deref().unwrap_or("(silence)"));
    said.collect::<Vec<_>>().join(" → ")
}
