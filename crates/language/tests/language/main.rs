#![cfg(test)]

mod choices;
mod evidence;
mod knowledge;
mod properties;
mod reader;
mod router;
mod values;

use cauce_language::{Context, Kind, Slot};

/// Today is Wednesday 10 March 2027.
fn context(locale: &str) -> Context {
    Context { locale: locale.parse().unwrap(), today: jiff::civil::date(2027, 3, 10) }
}

fn slot(name: &str, kind: Kind) -> Slot<'_> {
    Slot { name, description: "", kind, pattern: None, filled: false }
}

/// Checks every `input => expected` line, and reports all the failures at once.
#[track_caller]
fn check(table: &str, actual: impl Fn(&str) -> String) {
    let rows = table.lines().filter(|line| !line.trim().is_empty());
    let failures: Vec<_> = rows
        .filter_map(|row| {
            let (input, expected) = row.rsplit_once("=>").unwrap();
            let actual = actual(&input.trim().replace("\\n", "\n"));
            (actual != expected.trim()).then(|| format!("{}   but got: {actual}", row.trim()))
        })
        .collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}
