//! The steps from a crate to a WebAssembly module.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use wasm_bindgen_cli_support::Bindgen;

use crate::build::Profile;
use crate::shell::{cargo, command, step, target_dir};

pub const TARGET: &str = "wasm32-unknown-unknown";

/// Compiles `crates/<name>` and gives the module's path.
pub fn compile(name: &str, profile: Profile) -> Result<PathBuf> {
    compile_with(cargo().arg("build"), name, profile)
}

/// [`compile`], by another of cargo's commands.
pub fn compile_with(cargo: &mut Command, name: &str, profile: Profile) -> Result<PathBuf> {
    let profile = match profile {
        Profile::Quick => "wasm-quick",
        Profile::Release if name == "edge" => "edge",
        Profile::Release => "wasm",
    };
    let package = format!("cauce-{name}");
    step(cargo.args(["--lib", "-p", &package, "--target", TARGET, "--profile", profile]))?;
    Ok(target_dir()?.join(TARGET).join(profile).join(format!("cauce_{name}.wasm")))
}

/// wasm-bindgen, set to write `<name>.js` and `<name>_bg.wasm`.
pub fn bindgen(module: &Path, name: &str, profile: Profile) -> Bindgen {
    let mut bindgen = Bindgen::new();
    bindgen
        .input_path(module)
        .out_name(name)
        .remove_name_section(profile == Profile::Release)
        .remove_producers_section(true);
    bindgen
}

/// Shrinks and speeds up a module in place.
pub fn optimise(module: &Path, profile: Profile) -> Result<()> {
    if profile == Profile::Quick {
        return Ok(());
    }
    // wasm-bindgen's abort handler catches exceptions, which the module does not declare.
    let options = ["-O2", "--enable-exception-handling", "--strip-debug", "-o"];
    step(command("wasm-opt").arg(module).args(options).arg(module))
}
