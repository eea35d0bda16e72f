//! The repository's chores, run as `cargo xtask CHORE`.

mod bench;
mod build;
mod deploy;
mod dev;
mod media;
mod output;
mod setup;
mod shell;
mod test;
mod voice;
mod wasm;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Builds, tests, serves and measures Cauce")]
enum Chore {
    /// Build into dist/
    Build(build::Build),
    /// Build, then serve the example workspace and chat with it
    Dev(dev::Dev),
    /// Check format, lints and types, then run every test
    Test,
    /// Place calls with recorded speech through local Whisper, and print what was heard
    Speech,
    /// Run a group of benchmarks beside their peers
    Bench(bench::Bench),
    /// Build, then deploy the Worker to Cloudflare
    Deploy(deploy::Deploy),
}

fn main() -> ExitCode {
    let outcome = match Chore::parse() {
        Chore::Build(build) => build.run(),
        Chore::Dev(dev) => dev.run(),
        Chore::Test => test::run(),
        Chore::Speech => voice::speech(),
        Chore::Bench(bench) => bench.run(),
        Chore::Deploy(deploy) => deploy.run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
