//! `cauce explore`

use std::path::PathBuf;

use anyhow::Result;
use cauce_insight::{Surrounds, Unreached, explore};
use cauce_locale::Language;
use clap::Args;

use crate::{
    files,
    folder::Around,
    output::{self, BAD, DIM, count},
    show,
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
        let folder = self.around.folder(&self.flow)?.unwrap_or_default();
        let (base, library) = (folder.setting(&flow.id), folder.library());
        let catalog = folder.workspace.catalog();
        let around = Surrounds { library: &library, catalog: Some(&catalog), base: &base };
        let found = explore(&flow, around, Language::English, None);
        if let Some(path) = &self.output {
            files::write(path, serde_json::to_string_pretty(&found.scenarios)? + "\n")?;
        }
        if self.json {
            return output::json(&found);
        }
        for scenario in &found.scenarios {
            let name = scenario.name.as_deref().unwrap_or_default();
            output::line(format!("{name} {DIM}{}{DIM:#}", show::said(scenario)))?;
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
