//! The voice host. It has a profile of its own, so that wasmtime is compiled once for everything.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::build::{self, Part, Profile};
use crate::output;
use crate::shell::{self, cargo, command, dist, root, step, target_dir};

pub fn build(profile: Profile) -> Result<()> {
    install("cauce-voice", &mut host("build", profile)?).map(drop)
}

/// Clippy as the compiler lints the host while it builds its tests. `cargo clippy` would go
/// through wasmtime a second time.
pub fn lint_and_test() -> Result<()> {
    let clippy = [("RUSTC_WORKSPACE_WRAPPER", "clippy-driver"), ("CLIPPY_ARGS", "-Dwarnings")];
    shell::run(host("test", Profile::Quick)?.arg("--quiet").envs(clippy))
}

/// Sets up the host that needs no provider's key, and gives the variables that run it.
pub fn local() -> Result<[(&'static str, PathBuf); 2]> {
    shell::read(command("espeak-ng").arg("--version"))
        .and_then(|_| shell::read(command("cmake").arg("--version")))
        .context("local speech needs espeak-ng and cmake: install both with apt or brew")?;
    let mut build = host("build", Profile::Quick)?;
    build.args(["--features", "local"]).env("WHISPER_DONT_GENERATE_BINDINGS", "1");
    let binary = install("cauce-voice-local", &mut build)?;
    let model = root().join(".cauce/whisper-small.bin");
    if !model.exists() {
        std::fs::create_dir_all(root().join(".cauce"))?;
        step(command("node").args(["xtask/whisper.js", "small"]).arg(&model))?;
    }
    Ok([("CAUCE_VOICE_BINARY", binary), ("CAUCE_WHISPER", model)])
}

/// Whole calls with recorded speech, through Whisper and back through espeak-ng.
pub fn speech() -> Result<()> {
    shell::run(command("node").arg("tests/voice/real-speech.js").envs(local()?))
}

fn host(verb: &str, module: Profile) -> Result<Command> {
    build::parts(&[Part::Plugin], module)?;
    let mut cargo = cargo();
    cargo.args([verb, "-p", "cauce-voice", "--profile", "voice"]);
    cargo.env("CAUCE_PLUGIN", dist().join("plugin/cauce.wasm"));
    Ok(cargo)
}

fn install(name: &str, build: &mut Command) -> Result<PathBuf> {
    step(build)?;
    let binary = build::binary_path(name);
    output::install(&target_dir()?.join("voice/cauce-voice"), &binary)?;
    Ok(binary)
}
