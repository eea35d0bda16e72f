//! What is printed, with colour only on a terminal.

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
};

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use serde::Serialize;

pub const DIM: Style = Style::new().dimmed();
pub const BOLD: Style = Style::new().bold();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

const BAR_WIDTH: usize = 30;

pub fn line(text: impl Display) -> Result<()> {
    Ok(writeln!(anstream::stdout(), "{text}")?)
}

/// Exactly this text and a newline, which [`line`] would strip of control characters in a pipe.
pub fn verbatim(text: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "{text}")?)
}

pub fn json(value: &impl Serialize) -> Result<()> {
    verbatim(&serde_json::to_string(value)?)
}

pub fn warn(text: &str) {
    anstream::eprintln!("{BOLD}warning{BOLD:#}: {DIM}{text}{DIM:#}");
}

/// Draws a bar on a terminal, until all is done.
pub fn progress(done: usize, total: usize) {
    if !io::stderr().is_terminal() {
        return;
    }
    anstream::eprint!("\r\x1b[K");
    if done < total {
        let bar = "#".repeat(BAR_WIDTH * done / total);
        anstream::eprint!("[{bar:BAR_WIDTH$}] {done} of {total}");
    }
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
