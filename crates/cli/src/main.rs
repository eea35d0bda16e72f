//! The `cauce` command.

mod agent;
mod chat;
mod check;
mod diagnostic;
mod eval;
mod explore;
mod figures;
mod files;
mod folder;
mod host;
mod http;
mod import;
mod init;
mod junit;
mod keep;
mod output;
mod render;
mod replay;
mod route;
mod server;
mod show;
mod simulate;
mod sync;
mod test;

use std::{io, process::ExitCode};

use clap::{CommandFactory, FromArgMatches, Parser};

#[derive(Parser)]
#[command(
    name = "cauce",
    version,
    about = "Checks, tests and runs customer-support flows",
    after_help = "Exits with 0 on success, 1 when a file or test is at fault, and 2 on wrong usage."
)]
enum Command {
    /// Create a starter workspace
    Init(init::Init),
    /// List the problems of a flow, or of every flow in a workspace
    Check(check::Check),
    /// Render a template
    Render(render::Render),
    /// Run a flow through a scenario, calling nothing real
    Simulate(simulate::Simulate),
    /// Run a workspace's saved scenarios
    Test(test::Test),
    /// Write scenarios that take every output of a flow
    Explore(explore::Explore),
    /// Rerun a server's stored runs against a draft, and show those that would change
    Replay(replay::Replay),
    /// Print what a flow did on a server, as CSV
    Figures(figures::Figures),
    /// Save a server's conversation as a test, with its sensitive values replaced
    Keep(keep::Keep),
    /// Convert a Typebot export into a flow and its tools
    Import(import::Import),
    /// Talk to a workspace's agent, with real tools
    Chat(chat::Chat),
    /// For each line of standard input, print the flow that it would start, or -
    Route(route::Route),
    /// Measure routing and value reading on labelled messages
    Eval(eval::Eval),
    /// Send a workspace's files to a server; flows are saved as drafts
    Push(sync::Push),
    /// Write a server's files into a folder; secrets stay behind
    Pull(sync::Pull),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    let arguments = Command::command().get_matches();
    match run(Command::from_arg_matches(&arguments).unwrap_or_else(|error| error.exit())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let json = arguments.subcommand().and_then(|(_, own)| own.try_get_one("json").ok()?);
            diagnostic::report(&error, json == Some(&true));
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Init(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Render(command) => command.run(),
        Command::Simulate(command) => command.run(),
        Command::Test(command) => command.run(),
        Command::Explore(command) => command.run(),
        Command::Replay(command) => command.run(),
        Command::Figures(command) => command.run(),
        Command::Keep(command) => command.run(),
        Command::Import(command) => command.run(),
        Command::Chat(command) => command.run(),
        Command::Route(command) => command.run(),
        Command::Eval(command) => command.run(),
        Command::Push(command) => command.run(),
        Command::Pull(command) => command.run(),
        Command::Completions { shell } => {
            clap_complete::generate(shell, &mut Command::command(), "cauce", &mut io::stdout());
            Ok(())
        }
    }
}
