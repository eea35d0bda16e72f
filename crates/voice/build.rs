//! Finds the engine's module for the host to embed: the file in `CAUCE_PLUGIN`, or a new build.

use std::{env, path::PathBuf, process::Command};

use anyhow::{Result, ensure};

const TARGET: &str = "wasm32-unknown-unknown";

fn main() -> Result<()> {
    println!("cargo::rerun-if-env-changed=CAUCE_PLUGIN");
    let module = env::var_os("CAUCE_PLUGIN").map_or_else(build, |path| Ok(path.into()))?;
    println!("cargo::rustc-env=CAUCE_PLUGIN={}", module.display());
    Ok(())
}

fn build() -> Result<PathBuf> {
    println!("cargo::rerun-if-changed=..");
    let mut rustc = Command::new(env::var("RUSTC")?);
    let libraries = rustc.args(["--print", "target-libdir", "--target", TARGET]).output()?.stdout;
    let has_target = PathBuf::from(String::from_utf8(libraries)?.trim()).exists();
    ensure!(has_target, "the engine is WebAssembly: run `rustup target add {TARGET}`");

    // The outer build holds the lock of its own folder, and its flags are for another target.
    let folder = PathBuf::from(env::var("OUT_DIR")?).join("plugin");
    let status = Command::new(env::var("CARGO")?)
        .args(["build", "-p", "cauce-plugin", "--profile", "wasm", "--target", TARGET])
        .arg("--target-dir")
        .arg(&folder)
        .env("CARGO_ENCODED_RUSTFLAGS", "")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    ensure!(status.success(), "the engine's module could not be built");
    Ok(folder.join(TARGET).join("wasm/cauce_plugin.wasm"))
}
