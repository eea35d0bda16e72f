//! `cargo xtask build`: everything that ships, into dist/.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};

use crate::shell::{cargo, command, dist, root, step, target_dir};
use crate::{output, setup, wasm};

#[derive(Args)]
pub struct Build {
    /// What to build [default: everything]
    parts: Vec<Part>,
    /// Build fast rather than build something fast
    #[arg(long)]
    quick: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Part {
    /// The Worker, in dist/edge
    Edge,
    /// The Worker that reads files, in dist/media
    Media,
    /// The npm package: dist/web, dist/js and dist/types
    Web,
    /// The engine for any WebAssembly runtime, dist/plugin/cauce.wasm
    Plugin,
    /// The editor, in dist/www
    Www,
    /// dist/bin/cauce
    Cli,
    /// dist/bin/cauce-voice
    Voice,
}

/// What a server needs.
pub const SERVER: &[Part] = &[Part::Edge, Part::Media, Part::Www];

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Quick,
    Release,
}

impl Build {
    pub fn run(self) -> Result<()> {
        let all = Part::value_variants();
        let profile = if self.quick { Profile::Quick } else { Profile::Release };
        parts(if self.parts.is_empty() { all } else { &self.parts }, profile)
    }
}

pub fn parts(parts: &[Part], profile: Profile) -> Result<()> {
    setup::toolchain()?;
    parts.iter().try_for_each(|part| match part {
        Part::Edge => edge(profile),
        Part::Media => crate::media::build(profile),
        Part::Web => web(profile),
        Part::Plugin => plugin(profile),
        Part::Www => web(profile).and_then(|()| plugin(profile)).and_then(|()| www()),
        Part::Cli => binary("cli", "cauce", profile),
        Part::Voice => crate::voice::build(profile),
    })
}

pub fn binary_path(name: &str) -> PathBuf {
    dist().join("bin").join(format!("{name}{EXE_SUFFIX}"))
}

pub fn binary(package: &str, name: &str, profile: Profile) -> Result<()> {
    let (profile, folder) = match profile {
        Profile::Quick => ("dev", "debug"),
        Profile::Release => ("release", "release"),
    };
    step(cargo().args(["build", "-p", &format!("cauce-{package}"), "--profile", profile]))?;
    let built = target_dir()?.join(folder).join(format!("{name}{EXE_SUFFIX}"));
    output::install(&built, &binary_path(name))
}

fn plugin(profile: Profile) -> Result<()> {
    let module = wasm::compile("plugin", profile)?;
    output::refresh("plugin", &[&module], |out| {
        fs::copy(&module, out.join("cauce.wasm"))?;
        wasm::optimise(&out.join("cauce.wasm"), profile)
    })
}

fn web(profile: Profile) -> Result<()> {
    let module = wasm::compile("web", profile)?;
    output::refresh("web", &[&module], |out| {
        let mut bindgen = wasm::bindgen(&module, "cauce", profile);
        bindgen.web(true)?.typescript(true).omit_default_module_path(false).generate(out)?;
        wasm::optimise(&out.join("cauce_bg.wasm"), profile)
    })?;
    let schema = root().join("schemas/engine.json");
    output::refresh("types", &[&schema], |out| {
        step(command("node").arg("xtask/types.js").arg(&schema).arg(out.join("engine.d.ts")))
    })?;
    output::refresh("js", &[&root().join("js")], |out| {
        step(command("tsc").args(["--project", "js", "--noCheck", "--outDir"]).arg(out))
    })
}

fn www() -> Result<()> {
    let inputs =
        [root().join("www"), root().join("package.json"), dist().join("web"), dist().join("js")];
    output::refresh("www", &inputs.each_ref().map(PathBuf::as_path), |out| {
        step(command("vite").args(["build", "www", "--logLevel", "warn", "--outDir"]).arg(out))
    })
}

fn edge(profile: Profile) -> Result<()> {
    let module = wasm::compile("edge", profile)?;
    let shim = root().join("server/worker");
    output::refresh("edge", &[&module, &shim, &root().join("widget")], |out| {
        let glue = output::scratch("edge")?;
        let mut bindgen = wasm::bindgen(&module, "edge", profile);
        bindgen.module(true)?.reset_state_function(true).force_enable_abort_handler(true);
        bindgen.generate(&glue)?;
        adapt_to_workerd(&glue)?;
        fs::copy(glue.join("edge_bg.wasm"), out.join("edge_bg.wasm"))?;
        wasm::optimise(&out.join("edge_bg.wasm"), profile)?;
        widget(&glue.join("widget.txt"))?;
        step(
            command("esbuild")
                .arg(shim.join("index.js"))
                .args(["--bundle", "--format=esm", "--log-level=warning"])
                .args(["--external:./edge_bg.wasm", "--external:cloudflare:*"])
                // The glue lists a module once for each function that it imports from it.
                .arg("--log-override:duplicate-object-key=silent")
                .arg(format!("--inject:{}", shim.join("microtask.js").display()))
                .arg(format!("--alias:cauce-edge={}", glue.join("edge.js").display()))
                .arg(format!("--alias:cauce-shim={}", shim.join("shim.js").display()))
                .arg(format!("--alias:cauce-widget={}", glue.join("widget.txt").display()))
                .arg(format!("--outfile={}", out.join("index.js").display())),
        )
    })
}

/// The web chat's script, which the Worker carries as text.
fn widget(out: &Path) -> Result<()> {
    step(
        command("esbuild")
            .args(["widget/src/main.ts", "--bundle", "--minify", "--log-level=warning"])
            .args(["--target=es2022", "--loader:.css=text"])
            .arg(format!("--outfile={}", out.display())),
    )
}

/// workerd has no source-phase imports, and the `worker` crate's answer to a panic would end the
/// whole process, so it gets the shim's instead.
fn adapt_to_workerd(glue: &Path) -> Result<()> {
    let script = fs::read_to_string(glue.join("edge.js"))?;
    let is_abort = |line: &str| line.starts_with("import { abortIsolate }");
    ensure!(script.lines().any(is_abort), "the worker crate no longer imports abortIsolate");
    let lines = script.lines().map(|line| match is_abort(line) {
        true => "import { abortIsolate } from 'cauce-shim';\n".to_owned(),
        false => line.replace("import source ", "import ") + "\n",
    });
    Ok(fs::write(glue.join("edge.js"), lines.collect::<String>())?)
}
