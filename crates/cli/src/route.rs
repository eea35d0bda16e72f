//! `cauce route`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use pollster::block_on;

use crate::{agent, files, folder::Folder, output};

#[derive(Args)]
pub struct Route {
    #[arg(default_value = ".", value_name = "DIR")]
    workspace: PathBuf,
    /// Print each whole reading, with any tie or second request
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: agent::Options,
}

impl Route {
    pub fn run(self) -> Result<()> {
        let mut workspace = Folder::open(&self.workspace)?.workspace;
        // Knowledge plays no part in routing, so it is not read.
        workspace.agents.values_mut().for_each(|agent| agent.knowledge.clear());
        let release = self.options.release(self.options.bundle(&workspace)?)?;
        let host = self.options.host(&self.workspace)?;
        for line in files::input_lines() {
            let trace = block_on(release.read_request(&host, &line?));
            trace.troubles().for_each(output::warn);
            let reading = trace.reading.unwrap_or_default();
            match self.json {
                true => output::json(&reading)?,
                false => output::verbatim(reading.flow.as_deref().unwrap_or("-"))?,
            }
        }
        Ok(())
    }
}
