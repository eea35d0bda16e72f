//! Standard output, with colour only on a terminal.

use std::{fmt::Display, io::Write};

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use serde::Serialize;

pub const DIM: Style = Style::new().dimmed();
pub const BOLD: Style = Style::new().bold();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

pub fn line(text: impl Display) -> Result<()> {
    Ok(writeln!(anstream::stdout(), "{text}")?)
}

/// Exactly this text and a newline, which [`line`] would strip of control characters in a pipe.
pub fn verbatim(text: &str) -> Result<()> {
    Ok(writeln!(std::io::stdout(), "{text}")?)
}

pub fn json(value: &impl Serialize) -> Result<()> {
    verbatim(&serde_json::to_string(value)?)
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
