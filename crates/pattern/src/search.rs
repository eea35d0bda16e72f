//! Finding matches, on the automaton while its cost can be paid and on the backtracker otherwise.

use std::ops::Range;

use regex_automata::util::primitives::NonMaxUsize;

use crate::{Compiled, Pattern, PatternError, Work, backtrack};

/// Where a group starts or ends. Group `n` has slots `2n` and `2n + 1`; group 0 is the match.
pub type Slot = Option<NonMaxUsize>;

pub fn span(slots: &[Slot], group: usize) -> Option<Range<usize>> {
    match slots.get(2 * group..2 * group + 2)? {
        [Some(start), Some(end)] => Some(start.get()..end.get()),
        _ => None,
    }
}

impl Pattern {
    pub(crate) fn slots(&self) -> Vec<Slot> {
        vec![None; self.0.program.slots]
    }

    pub(crate) fn each_match(
        &self,
        subject: &str,
        work: &mut Work,
        mut visit: impl FnMut(Range<usize>, &[Slot], &mut Work) -> Result<(), PatternError>,
    ) -> Result<(), PatternError> {
        let mut slots = self.slots();
        let mut from = 0;
        while let Some(range) = self.find(subject, from, &mut slots, work)? {
            from = range.end + usize::from(range.is_empty());
            visit(range, &slots, work)?;
        }
        Ok(())
    }

    /// The first match that starts at `from` or later.
    pub(crate) fn find(
        &self,
        subject: &str,
        mut from: usize,
        slots: &mut [Slot],
        work: &mut Work,
    ) -> Result<Option<Range<usize>>, PatternError> {
        let Compiled { automaton, program, .. } = &*self.0;
        while from <= subject.len() && (from == 0 || !program.anchored) {
            from = subject.ceil_char_boundary(from);
            let found = match automaton {
                Some(automaton) if work.reserve(automaton.worst_case(subject.len() - from)) => {
                    automaton.find(subject, from, slots)
                }
                _ => backtrack::find(program, subject, from, slots, work)?,
            };
            match span(slots, 0).filter(|_| found) {
                // The automaton reads bytes, so its `\B` also holds inside a character.
                Some(range) if !subject.is_char_boundary(range.start) => from = range.start,
                range => return Ok(range),
            }
        }
        Ok(None)
    }
}
