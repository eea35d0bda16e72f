//! `cargo xtask bench`: builds what a group measures and runs `benches/<group>.js`.

use anyhow::Result;
use clap::{Args, ValueEnum};

use crate::build::{self, Part, Profile};
use crate::shell::{self, command};
use crate::{output, wasm};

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
    Editor,
    Voice,
    Wide,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let (script, parts): (_, &[Part]) = match self.group {
            Group::Engine => ("benches/engine.js", &[Part::Web, Part::Plugin]),
            Group::Editor => ("benches/editor.js", &[Part::Edge, Part::Www]),
            Group::Voice => ("benches/voice.js", &[Part::Voice]),
            Group::Edge => ("benches/edge.js", &[Part::Edge]),
            Group::Wide => (
                "benches/wide.js",
                &[Part::Cli, Part::Edge, Part::Media, Part::Www, Part::Plugin, Part::Voice],
            ),
        };
        build::parts(parts, Profile::Release)?;
        if matches!(self.group, Group::Engine) {
            template_loops()?;
        }
        shell::run(command("node").arg(script).args(self.json.then_some("--json")))
    }
}

/// Builds benches/engine, as a module and as a program.
fn template_loops() -> Result<()> {
    let module = wasm::compile("bench", Profile::Release)?;
    output::refresh("bench", &[&module], |out| {
        wasm::bindgen(&module, "bench", Profile::Release).web(true)?.generate(out)?;
        wasm::optimise(&out.join("bench_bg.wasm"), Profile::Release)
    })?;
    build::binary("bench", "templates", Profile::Release)
}
