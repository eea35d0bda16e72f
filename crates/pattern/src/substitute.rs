//! What `$` means in a replacement.

use crate::parse::Groups;
use crate::search::{Slot, span};
use crate::units::Joined;
use crate::{PatternError, Work};

pub struct Match<'a> {
    pub subject: &'a str,
    pub slots: &'a [Slot],
    pub groups: &'a Groups,
}

impl<'a> Match<'a> {
    pub fn expand(
        &self,
        mut replacement: &str,
        result: &mut Joined,
        work: &mut Work,
    ) -> Result<(), PatternError> {
        while let Some((plain, rest)) = replacement.split_once('$') {
            // Looking a name up may read all the names and all that is left of the replacement.
            let lookup = self.groups.names.len() + rest.len() / 8;
            work.spend(if rest.starts_with('<') { 1 + lookup } else { 1 })?;
            let (value, rest) = self.reference(rest).unwrap_or(("$", rest));
            result.push(plain)?;
            result.push(value)?;
            replacement = rest;
        }
        result.push(replacement)
    }

    /// The value of the reference that `text` starts with, and the text after it.
    fn reference<'r>(&self, text: &'r str) -> Option<(&'a str, &'r str)> {
        let (sign, rest) = text.split_at_checked(1)?;
        match sign {
            "$" => Some(("$", rest)),
            "&" => Some((self.group(0), rest)),
            "`" => Some((self.subject.get(..span(self.slots, 0)?.start)?, rest)),
            "'" => Some((self.subject.get(span(self.slots, 0)?.end..)?, rest)),
            "<" if !self.groups.names.is_empty() => {
                let (name, rest) = rest.split_once('>')?;
                Some((self.groups.named(name).map_or("", |group| self.group(group)), rest))
            }
            _ => self.numbered(text, 2).or_else(|| self.numbered(text, 1)),
        }
    }

    fn numbered<'r>(&self, text: &'r str, length: usize) -> Option<(&'a str, &'r str)> {
        let (digits, rest) = text.split_at_checked(length)?;
        let group =
            digits.chars().try_fold(0, |sum, c| Some(sum * 10 + c.to_digit(10)? as usize))?;
        (1..=self.groups.count).contains(&group).then(|| (self.group(group), rest))
    }

    fn group(&self, group: usize) -> &'a str {
        span(self.slots, group).and_then(|span| self.subject.get(span)).unwrap_or_default()
    }
}
