//! `cauce simulate`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use cauce_flow::{Scenario, simulate};
use clap::Args;
use jiff::Timestamp;

use crate::{diagnostic::Reported, files, folder::Around, output, show};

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
        let folder = self.around.folder(&self.flow)?.unwrap_or_default();
        folder.workspace.complete(&mut scenario, &flow.id, Timestamp::now());
        let simulation = simulate(&flow, &scenario, &folder.library());
        if self.json {
            output::json(&simulation)?;
        } else {
            for (turn, played) in scenario.turns.iter().zip(&simulation.turns) {
                show::turn(turn, &played.outcome)?;
            }
            simulation.failures.iter().try_for_each(show::failure)?;
        }
        ensure!(simulation.failures.is_empty(), Reported);
        Ok(())
    }
}
