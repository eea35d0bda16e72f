//! `cargo xtask bench`: builds what a group measures and runs `benches/<group>.js`.

use anyhow::Result;
use clap::{Args, ValueEnum};

use crate::build::{self, Part, Profile};
use crate::shell::{self, command};

#[derive(Args)]
pub struct Bench {
    group: Group,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Group {
    Engine,
    Edge,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let (script, parts): (_, &[Part]) = match self.group {
            Group::Engine => ("benches/engine.js", &[Part::Web]),
            Group::Edge => ("benches/edge.js", &[Part::Edge]),
        };
        build::parts(parts, Profile::Release)?;
        shell::run(command("node").arg(script).args(self.json.then_some("--json")))
    }
}
