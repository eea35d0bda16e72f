//! Matching as ECMAScript specifies it, paying for every step.
//!
//! The backtracking libraries do not fit: `regress` has no limit, and `fancy-regex` limits only the
//! failures of one search, so neither can bound a lookahead's scans or a whole `replace`.

use regex_automata::util::primitives::NonMaxUsize;

use crate::program::{Instruction, Program};
use crate::search::{Slot, span};
use crate::set::Set;
use crate::tree::{Assertion, Direction};
use crate::{PatternError, Work, units};

/// Bounds memory, as steps bound time.
const MAX_TRAIL: usize = 500_000;

/// Whether there is a match at `from` or later, whose groups are then in `slots`.
pub fn find(
    program: &Program,
    subject: &str,
    from: usize,
    slots: &mut [Slot],
    work: &mut Work,
) -> Result<bool, PatternError> {
    work.spend(slots.len())?;
    slots.fill(None);
    let mut matcher = Matcher { program, subject, slots, work, trail: Vec::new() };
    let last = if program.anchored { 0 } else { subject.len() };
    for at in (from..=last).filter(|&at| subject.is_char_boundary(at)) {
        if matcher.run(Thread { next: 0, at }, Direction::Forward)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// An instruction to run, and the position in the subject to run it at.
#[derive(Clone, Copy)]
struct Thread {
    next: usize,
    at: usize,
}

/// What to do on the way back from a failure.
enum Mark {
    Try(Thread),
    /// Retries with one unit fewer, until the position is `floor`.
    GiveBack {
        thread: Thread,
        floor: usize,
    },
    Restore {
        slot: usize,
        value: Slot,
    },
}

struct Matcher<'a> {
    program: &'a Program,
    subject: &'a str,
    slots: &'a mut [Slot],
    work: &'a mut Work,
    trail: Vec<Mark>,
}

impl Matcher<'_> {
    /// Runs up to an `Accept`. A failure leaves the slots as they were.
    fn run(&mut self, mut thread: Thread, direction: Direction) -> Result<bool, PatternError> {
        let base = self.trail.len();
        loop {
            self.work.spend(1)?;
            if self.trail.len() > MAX_TRAIL {
                return Err(PatternError::TooMuchWork);
            }
            let moved = match self.program.instructions.get(thread.next) {
                None | Some(Instruction::Accept) => return Ok(true),
                Some(instruction) => self.step(instruction, thread, direction)?,
            };
            match moved.or_else(|| self.back(base, direction)) {
                Some(moved) => thread = moved,
                None => return Ok(false),
            }
        }
    }

    /// Where the thread goes on, or `None` if it fails.
    fn step(
        &mut self,
        instruction: &Instruction,
        Thread { next: current, at }: Thread,
        direction: Direction,
    ) -> Result<Option<Thread>, PatternError> {
        let onward = Thread { next: current + 1, at };
        let jump = |next| Thread { next, at };
        Ok(match *instruction {
            Instruction::Run { ref set, min, max } => {
                self.take(set, min, max, onward, direction)?
            }
            Instruction::Assert(assertion) => self.holds(assertion, at).then_some(onward),
            Instruction::Backreference(group) => self.take_again(group, onward, direction)?,
            Instruction::Fork(other) => Some(self.prefer(onward, jump(other))),
            Instruction::Jump(next) => Some(jump(next)),
            Instruction::Save(slot) => {
                self.set(slot, NonMaxUsize::new(at));
                Some(onward)
            }
            Instruction::Clear(ref slots) => {
                self.work.spend(slots.len())?;
                slots.clone().for_each(|slot| self.set(slot, None));
                Some(onward)
            }
            Instruction::Look { direction, negated, next } => {
                (self.look(onward, direction)? != negated).then_some(jump(next))
            }
            Instruction::Loop { times, rounds, exit } => Some(match self.get(rounds) {
                done if done < times.min as usize => onward,
                done if times.max.is_some_and(|max| done >= max as usize) => jump(exit),
                _ if times.greedy => self.prefer(onward, jump(exit)),
                _ => self.prefer(jump(exit), onward),
            }),
            Instruction::Again { min, rounds, began, head } => {
                let done = self.get(rounds);
                self.set(rounds, NonMaxUsize::new(done + 1));
                (done < min as usize || self.get(began) != at).then_some(jump(head))
            }
            Instruction::Accept => None,
        })
    }

    /// Undoes the trail, no further than `base`, up to the latest choice left to try.
    fn back(&mut self, base: usize, direction: Direction) -> Option<Thread> {
        while self.trail.len() > base {
            match self.trail.pop()? {
                Mark::Try(thread) => return Some(thread),
                Mark::GiveBack { mut thread, floor } => {
                    thread.at = match direction {
                        Direction::Forward => self.subject.floor_char_boundary(thread.at - 1),
                        Direction::Backward => self.subject.ceil_char_boundary(thread.at + 1),
                    };
                    if thread.at != floor {
                        self.trail.push(Mark::GiveBack { thread, floor });
                    }
                    return Some(thread);
                }
                Mark::Restore { slot, value } => *self.slots.get_mut(slot)? = value,
            }
        }
        None
    }

    fn prefer(&mut self, first: Thread, second: Thread) -> Thread {
        self.trail.push(Mark::Try(second));
        first
    }

    fn get(&self, slot: usize) -> usize {
        self.slots.get(slot).copied().flatten().map_or(0, NonMaxUsize::get)
    }

    fn set(&mut self, slot: usize, value: Slot) {
        if let Some(held) = self.slots.get_mut(slot) {
            self.trail.push(Mark::Restore { slot, value: std::mem::replace(held, value) });
        }
    }

    /// A lookaround keeps the groups of its first match and is never retried.
    fn look(&mut self, body: Thread, direction: Direction) -> Result<bool, PatternError> {
        let base = self.trail.len();
        let matched = self.run(body, direction)?;
        self.work.spend(self.trail.len() - base)?;
        self.trail.extract_if(base.., |mark| !matches!(mark, Mark::Restore { .. })).for_each(drop);
        Ok(matched)
    }

    fn take(
        &mut self,
        set: &Set,
        min: u32,
        max: Option<u32>,
        mut thread: Thread,
        direction: Direction,
    ) -> Result<Option<Thread>, PatternError> {
        let (mut taken, mut floor) = (0, thread.at);
        while Some(taken) != max
            && let Some((character, past)) = self.read(thread.at, direction)
            && set.contains(units::to_unit(character))
        {
            self.work.spend(1)?;
            (taken, thread.at) = (taken + 1, past);
            if taken == min {
                floor = past;
            }
        }
        if taken > min {
            self.trail.push(Mark::GiveBack { thread, floor });
        }
        Ok((taken >= min).then_some(thread))
    }

    /// A group that has not matched counts as empty.
    fn take_again(
        &mut self,
        group: usize,
        Thread { next, at }: Thread,
        direction: Direction,
    ) -> Result<Option<Thread>, PatternError> {
        let wanted = span(self.slots, group).and_then(|span| self.subject.get(span)).unwrap_or("");
        self.work.spend(wanted.len() / 8)?;
        let (before, after) = self.subject.split_at_checked(at).unwrap_or_default();
        let past = match direction {
            Direction::Forward => after.starts_with(wanted).then(|| at + wanted.len()),
            Direction::Backward => before.strip_suffix(wanted).map(str::len),
        };
        Ok(past.map(|at| Thread { next, at }))
    }

    /// The next character in that direction, and the position past it.
    fn read(&self, at: usize, direction: Direction) -> Option<(char, usize)> {
        let (before, after) = self.subject.split_at_checked(at)?;
        match direction {
            Direction::Forward => after.chars().next().map(|c| (c, at + c.len_utf8())),
            Direction::Backward => before.chars().next_back().map(|c| (c, at - c.len_utf8())),
        }
    }

    fn holds(&self, assertion: Assertion, at: usize) -> bool {
        let is_word = |direction| {
            self.read(at, direction).is_some_and(|(c, _)| c.is_ascii_alphanumeric() || c == '_')
        };
        match assertion {
            Assertion::Start => at == 0,
            Assertion::End => at == self.subject.len(),
            Assertion::WordEdge => is_word(Direction::Backward) != is_word(Direction::Forward),
            Assertion::NotWordEdge => is_word(Direction::Backward) == is_word(Direction::Forward),
        }
    }
}
