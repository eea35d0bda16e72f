//! JavaScript's regular expressions (no flag but `g`), with bounded work.
//!
//! A pattern is parsed once. It runs on `regex-automata` wherever that gives JavaScript's answer
//! at a cost known beforehand, and otherwise on a backtracker that counts its steps.
//!
//! ```
//! use cauce_pattern::{Pattern, Work};
//!
//! let cuit = Pattern::new(r"^(\d{2})(\d{8})(\d)$")?;
//! assert_eq!(cuit.replace_all("20366475951", "$2", 1024, &mut Work::default())?, "36647595");
//! # Ok::<(), cauce_pattern::PatternError>(())
//! ```

mod automaton;
mod backtrack;
mod error;
mod escape;
mod example;
mod parse;
mod program;
mod search;
mod set;
mod substitute;
mod tree;
mod units;
mod work;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use automaton::Automaton;
pub use error::{PatternError, Syntax};
use parse::Groups;
use program::Program;
pub use work::Work;

/// The longest pattern, in characters.
pub const MAX_LENGTH: usize = 4096;
/// How deep groups may nest.
pub const MAX_NESTING: usize = 32;

/// A compiled pattern. Cloning is cheap.
#[derive(Clone)]
pub struct Pattern(Arc<Compiled>);

struct Compiled {
    source: String,
    groups: Groups,
    automaton: Option<Automaton>,
    program: Program,
}

impl Pattern {
    /// Compiles what JavaScript would take in `new RegExp(source, "g")`.
    pub fn new(source: &str) -> Result<Self, PatternError> {
        if source.chars().count() > MAX_LENGTH {
            return Err(PatternError::TooLong);
        }
        let (tree, groups) = parse::parse(source)?;
        Ok(Self(Arc::new(Compiled {
            source: source.to_owned(),
            automaton: Automaton::new(&tree, groups.count),
            program: Program::new(&tree, groups.count),
            groups,
        })))
    }

    /// The pattern as it was written.
    pub fn source(&self) -> &str {
        &self.0.source
    }

    /// Whether the pattern is found anywhere in `text`.
    pub fn is_match(&self, text: &str, work: &mut Work) -> Result<bool, PatternError> {
        Ok(self.find(&units::split(text), 0, &mut self.slots(), work)?.is_some())
    }

    /// The byte range of every match. One that holds half an emoji is widened to all of it.
    pub fn find_all(&self, text: &str, work: &mut Work) -> Result<Vec<Range<usize>>, PatternError> {
        let subject = units::split(text);
        let mut ranges = Vec::new();
        self.each_match(&subject, work, |range, _, _| {
            ranges.push(range);
            Ok(())
        })?;
        Ok(units::original_ranges(&subject, ranges))
    }

    /// JavaScript's `text.replace(pattern, replacement)`, unless that exceeds `max_bytes`.
    pub fn replace_all(
        &self,
        text: &str,
        replacement: &str,
        max_bytes: usize,
        work: &mut Work,
    ) -> Result<String, PatternError> {
        let (subject, replacement) = (units::split(text), units::split(replacement));
        let mut result = units::Joined::new(max_bytes);
        let mut copied = 0;
        self.each_match(&subject, work, |range, slots, work| {
            result.push(subject.get(copied..range.start).unwrap_or_default())?;
            copied = range.end;
            let found = substitute::Match { subject: &subject, slots, groups: &self.0.groups };
            found.expand(&replacement, &mut result, work)
        })?;
        result.push(subject.get(copied..).unwrap_or_default())?;
        result.finish()
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "/{}/", self.source())
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.source() == other.source()
    }
}
