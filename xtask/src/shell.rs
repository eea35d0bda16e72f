//! The checkout's folders, and running programs in it.

use std::env;
use std::io::stderr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub fn root() -> PathBuf {
    // Asked at run time, since one build cache may serve several checkouts.
    let xtask = env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    Path::new(&xtask).ancestors().nth(1).unwrap_or(Path::new(".")).to_owned()
}

pub fn dist() -> PathBuf {
    root().join("dist")
}

pub fn target_dir() -> Result<PathBuf> {
    let metadata = read(cargo().args(["metadata", "--no-deps", "--format-version", "1"]))?;
    let metadata: serde_json::Value = serde_json::from_str(&metadata)?;
    let folder = metadata.get("target_directory").and_then(|folder| folder.as_str());
    Ok(folder.context("cargo did not name its target directory")?.into())
}

/// A program run from the root, with the npm packages' commands (Node 22 among them) first on
/// the path and their telemetry off.
pub fn command(program: impl AsRef<Path>) -> Command {
    let inherited = env::var_os("PATH").unwrap_or_default();
    let folders = [root().join("node_modules/.bin")].into_iter();
    let path = env::join_paths(folders.chain(env::split_paths(&inherited)));
    let mut command = Command::new(program.as_ref());
    command.current_dir(root()).env("PATH", path.unwrap_or(inherited.clone())).envs([
        ("WRANGLER_SEND_METRICS", "false"),
        ("WRANGLER_SEND_ERROR_REPORTS", "false"),
        ("WRANGLER_HIDE_BANNER", "true"),
        ("WRANGLER_NO_SKILLS_UPDATE_PROMPTS", "true"),
        ("CLOUDFLARE_CF_FETCH_ENABLED", "false"),
    ]);
    command
}

pub fn cargo() -> Command {
    // With the path left as it is, cargo sees the same build here as from a terminal.
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(root());
    for (name, _) in env::vars_os() {
        if name.to_string_lossy().starts_with("CARGO_PKG_") || name == "CARGO_MANIFEST_DIR" {
            cargo.env_remove(name);
        }
    }
    cargo
}

/// Runs a step whose output is progress, leaving standard output to the chore's result.
pub fn step(command: &mut Command) -> Result<()> {
    run(command.stdout(stderr()))
}

pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot run `{}`", describe(command)))?;
    ensure!(status.success(), "`{}` failed", describe(command));
    Ok(())
}

pub fn read(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot run `{}`", describe(command)))?;
    ensure!(output.status.success(), "`{}` failed", describe(command));
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}

fn describe(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_name().into_iter();
    let words: Vec<_> = program.chain(command.get_args()).map(|w| w.to_string_lossy()).collect();
    words.join(" ")
}
