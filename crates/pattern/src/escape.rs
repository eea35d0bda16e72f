//! What a backslash means.

use crate::parse::Parser;
use crate::set::{DIGIT, SPACE, Set, WORD};
use crate::{PatternError, Syntax, units};

/// One thing that a class can list.
pub enum Member {
    Unit(u16),
    Set(Set),
}

impl Member {
    pub fn into_set(self) -> Set {
        match self {
            Self::Unit(unit) => Set::of(unit),
            Self::Set(set) => set,
        }
    }
}

impl Parser<'_> {
    /// `\1` or `\k<name>`. Each is another kind of escape if the pattern has no such groups.
    pub fn backreference(&mut self) -> Result<Option<usize>, PatternError> {
        let start = self.rest;
        if !self.groups.names.is_empty() && self.eat(r"\k") {
            let group = self.name().and_then(|name| self.groups.named(name));
            return group.map(Some).ok_or_else(|| self.error(Syntax::UnknownName, start));
        }
        Ok(self.attempt(|parser| {
            if !parser.eat(r"\") || parser.rest.starts_with('0') {
                return None;
            }
            Some(parser.number()? as usize).filter(|&group| group <= parser.groups.count)
        }))
    }

    /// A character, escaped or not, or a shorthand such as `\d`.
    pub fn member(&mut self, in_class: bool) -> Result<Member, PatternError> {
        let start = self.rest;
        if !self.eat(r"\") {
            return Ok(Member::Unit(units::to_unit(self.take().unwrap_or_default())));
        }
        if let Some(unit) = self.attempt(|parser| parser.coded_unit(in_class)) {
            return Ok(Member::Unit(unit as u16));
        }
        if self.rest.starts_with('c') {
            // With no control letter after it, `\c` is a backslash and then a `c`.
            return Ok(Member::Unit(b'\\'.into()));
        }
        Ok(match self.take() {
            None => return Err(self.error(Syntax::TrailingBackslash, start)),
            Some('k') if !self.groups.names.is_empty() => {
                return Err(self.error(Syntax::UnknownName, start));
            }
            Some('d') => Member::Set(Set::new(DIGIT)),
            Some('D') => Member::Set(Set::new(DIGIT).complement()),
            Some('w') => Member::Set(Set::new(WORD)),
            Some('W') => Member::Set(Set::new(WORD).complement()),
            Some('s') => Member::Set(Set::new(SPACE)),
            Some('S') => Member::Set(Set::new(SPACE).complement()),
            Some(itself) => Member::Unit(units::to_unit(itself)),
        })
    }

    fn coded_unit(&mut self, in_class: bool) -> Option<u32> {
        match self.take()? {
            'b' => Some(0x08),
            't' => Some(0x09),
            'n' => Some(0x0A),
            'v' => Some(0x0B),
            'f' => Some(0x0C),
            'r' => Some(0x0D),
            'x' => self.hexadecimal(2),
            'u' => self.hexadecimal(4),
            'c' => {
                let letter = self.take()?;
                let lenient = in_class && (letter.is_ascii_digit() || letter == '_');
                (letter.is_ascii_alphabetic() || lenient).then_some(u32::from(letter) % 32)
            }
            other => {
                let first = other.to_digit(8)?;
                let more = std::iter::from_fn(|| self.digit(8)).take(if first < 4 { 2 } else { 1 });
                Some(more.fold(first, |code, digit| code * 8 + digit))
            }
        }
    }

    fn hexadecimal(&mut self, digits: usize) -> Option<u32> {
        (0..digits).try_fold(0, |code, _| Some(code * 16 + self.digit(16)?))
    }
}
