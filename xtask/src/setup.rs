//! Installs what the other chores need and a fresh machine lacks.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::shell::{command, read, root, step};
use crate::wasm::TARGET;

const OLDEST_NODE: u32 = 20;
/// Its name for Debian and for Playwright.
const HEADLESS_SHELL: &str = "chromium-headless-shell";

pub fn toolchain() -> Result<()> {
    wasm_target()?;
    npm_packages()
}

fn wasm_target() -> Result<()> {
    let libraries = read(command("rustc").args(["--print", "target-libdir", "--target", TARGET]))?;
    if Path::new(&libraries).exists() {
        return Ok(());
    }
    step(command("rustup").args(["target", "add", TARGET]))
        .with_context(|| format!("Rust's {TARGET} target is missing and rustup could not add it"))
}

fn npm_packages() -> Result<()> {
    let modified = |path| fs::metadata(root().join(path)).and_then(|file| file.modified()).ok();
    let installed = modified("node_modules/.package-lock.json");
    if installed >= modified("package-lock.json") {
        return Ok(());
    }
    node()?;
    // `npm ci` starts by deleting everything, which would break a server that is running.
    let verb = if installed.is_some() { "install" } else { "ci" };
    step(Command::new("npm").current_dir(root()).args([verb, "--no-audit", "--no-fund"]))
}

fn node() -> Result<()> {
    let Ok(version) = read(Command::new("node").arg("--version")) else {
        bail!("Node.js {OLDEST_NODE} or later is needed: get it from https://nodejs.org");
    };
    let major = version.trim_start_matches('v').split('.').next().and_then(|n| n.parse().ok());
    ensure!(major >= Some(OLDEST_NODE), "Node.js {OLDEST_NODE} or later is needed, not {version}");
    Ok(())
}

/// Chromium, which the browser tests take from `CHROMIUM` or the path.
pub fn browser() -> Result<()> {
    let works = |program: &str| Command::new(program).arg("--version").output().is_ok();
    let names = [HEADLESS_SHELL, "chromium", "chromium-browser", "google-chrome"];
    if std::env::var_os("CHROMIUM").is_some() || names.into_iter().any(works) {
        return Ok(());
    }
    step(command("apt-get").args(["update", "-qq"]))
        .and_then(|()| step(command("apt-get").args(["install", "-qq", "-y", HEADLESS_SHELL])))
        .or_else(|_| step(command("playwright-core").args(["install", HEADLESS_SHELL])))
        .context("the tests need Chromium: install it, or set CHROMIUM to its path")
}
