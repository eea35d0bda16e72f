//! Reads one quantity from digits, words or both: `1.500,50`, "mil quinientos", "15 mil".

use cauce_locale::Language::{English, Portuguese, Spanish};
use rust_decimal::Decimal;

use super::numeral::{Numeral, numeral};
use crate::message::{Message, Phrases};

/// No value is longer, and looking further from every token would take quadratic time.
const MAX_TOKENS: usize = 64;
const HALF: Decimal = Decimal::from_parts(5, 0, 0, false, 1);

/// Where the digits that start here end, and their value unless they are grouped as no number is.
pub fn literal(message: &Message, start: usize) -> Option<(usize, Option<Decimal>)> {
    if !message.is_digits(start) {
        return None;
    }
    let first = message.word(start);
    let may_group = first.len() <= 3 && !first.starts_with('0');
    let is_group = |at| message.is_digits(at) && message.word(at).len() == 3;
    let mut digits = first.to_owned();
    let mut at = start + 1;
    let is_near = |at| at - start < MAX_TOKENS;
    while may_group && is_near(at) && is_group(at + usize::from(message.ties(at, &["'"]))) {
        at += usize::from(message.word(at) == "'");
        digits.push_str(message.word(at));
        at += 1;
    }
    let mut groups = Vec::new();
    while is_near(at) && message.ties(at, &[".", ","]) && message.is_digits(at + 1) {
        groups.push((message.word(at), message.word(at + 1)));
        at += 2;
    }
    let has_fraction = match groups.as_slice() {
        [] => false,
        // Only `1.500` is in doubt, and the locale settles it.
        [(mark, last)] => {
            !may_group || last.len() != 3 || mark.starts_with(message.context.locale.decimal_mark())
        }
        [.., (before, _), (mark, _)] => before != mark,
    };
    let fraction = groups.pop_if(|_| has_fraction);
    let is_regular = |&(mark, group): &(&str, &str)| {
        may_group && group.len() == 3 && groups.first().is_some_and(|first| first.0 == mark)
    };
    if !groups.iter().all(is_regular) {
        return Some((at, None));
    }
    digits.extend(groups.iter().map(|(_, group)| *group));
    digits.extend(fraction.into_iter().flat_map(|(_, decimals)| [".", decimals]));
    Some((at, Decimal::from_str_exact(&digits).ok()))
}

/// A quantity being added up, left to right.
#[derive(Default)]
struct Sum {
    /// Each part that a scale has multiplied, with that scale.
    scaled: Vec<(Decimal, u64)>,
    /// What no scale has multiplied yet.
    open: Option<Decimal>,
    /// The next count must be below this: 100 after "doscientos".
    room: u64,
}

impl Sum {
    fn is_empty(&self) -> bool {
        self.scaled.is_empty() && self.open.is_none()
    }

    fn add(&mut self, count: Decimal, room: u64) -> Option<()> {
        if !self.is_empty() && (count.is_zero() || count >= self.room.into()) {
            return None;
        }
        self.open = Some(self.open.unwrap_or_default().checked_add(count)?);
        self.room = room;
        Some(())
    }

    fn multiply(&mut self, scale: u64) -> Option<()> {
        let larger = self.scaled.iter().take_while(|(_, earlier)| *earlier > scale).count();
        let smaller = self.scaled.get(larger..)?;
        if smaller.iter().any(|(_, earlier)| *earlier == scale) {
            return None;
        }
        let parts = smaller.iter().map(|(part, _)| *part).chain(self.open);
        let factor = parts.reduce(Decimal::saturating_add).unwrap_or(Decimal::ONE);
        let product = factor.checked_mul(scale.into())?;
        self.scaled.truncate(larger);
        self.scaled.push((product, scale));
        (self.open, self.room) = (None, scale);
        Some(())
    }

    /// "Dos y medio" adds half of one, and "un millón y medio" half of the scale.
    fn add_half(&mut self) -> Option<()> {
        let half = match self.open {
            Some(open) => open.checked_add(HALF)?,
            None if self.room == 100 => HALF,
            None => HALF * Decimal::from(self.room.max(1)),
        };
        (self.open, self.room) = (Some(half), 0);
        Some(())
    }

    fn take(&mut self, numeral: Numeral, joined: bool, message: &Message) -> Option<()> {
        let language = message.language();
        match numeral {
            // "Cuarenta cinco" is two numbers; "forty five" is one.
            Numeral::Count(_) if self.room == 10 && !joined && language != English => None,
            Numeral::Count(count @ 100..) => self.add(count.into(), 100),
            Numeral::Count(10) if language == Spanish => self.add(Decimal::TEN, 10),
            Numeral::Count(count @ 20..) if count % 10 == 0 => self.add(count.into(), 10),
            Numeral::Count(count) => self.add(count.into(), 0),
            Numeral::Thousands(count) => {
                self.add(count.into(), 0).and_then(|()| self.multiply(1000))
            }
            Numeral::Times(_) if self.is_empty() => None,
            Numeral::Scale(scale) | Numeral::Times(scale) => self.multiply(scale),
            Numeral::Half if joined || self.is_empty() => self.add_half(),
            Numeral::Half => None,
        }
    }

    fn total(&self) -> Option<Decimal> {
        let mut parts = self.scaled.iter().map(|(part, _)| *part).chain(self.open);
        let first = parts.next()?;
        parts.try_fold(first, Decimal::checked_add)
    }
}

/// Where the quantity that starts here ends, and its value.
pub fn cardinal(message: &Message, start: usize) -> Option<(usize, Decimal)> {
    let language = message.language();
    let joiners: Phrases = match language {
        Spanish => &["y"],
        English => &["and", "and a", "a"],
        Portuguese => &["e"],
    };
    let mut sum = Sum::default();
    let mut end = start;
    loop {
        let at = if end == start {
            start
        } else if message.ties(end, &["-"]) && message.is_word(end + 1) {
            end + 1
        } else {
            message.skip(end, joiners)
        };
        let next = match literal(message, at) {
            Some((next, Some(count))) if sum.open.is_none() => sum.add(count, 0).map(|()| next),
            Some(_) => None,
            None => numeral(message.word(at), language)
                .and_then(|numeral| sum.take(numeral, at > end, message))
                .map(|()| at + 1),
        };
        match next {
            Some(next) => end = next,
            None => return Some((end, sum.total()?)),
        }
    }
}

/// Digits said aloud, one at a time or in groups: "tres seis, seiscientos doce, doble cinco".
pub fn dictated(message: &Message, start: usize) -> Option<(usize, String)> {
    let mut digits = String::new();
    let mut end = start;
    loop {
        let pause: Phrases = &[",", "-", "guion", "punto", "dash", "traco", "ponto", "hifen"];
        let at = if end == start { start } else { message.skip(end, pause) };
        let group = dictated_group(message, at, end > start).filter(|_| at - start < MAX_TOKENS);
        let Some((next, group)) = group else {
            return (end > start).then_some((end, digits));
        };
        digits.push_str(&group);
        end = next;
    }
}

fn dictated_group(message: &Message, at: usize, is_inside: bool) -> Option<(usize, String)> {
    let repeats = match (message.word(at), message.language()) {
        ("oh" | "o", English) if is_inside => return Some((at + 1, "0".into())),
        ("meia", Portuguese) => return Some((at + 1, "6".into())),
        ("doble" | "double" | "duplo", _) => 2,
        ("triple" | "triplo", _) => 3,
        _ => 1,
    };
    let start = at + usize::from(repeats > 1);
    let (end, value) = cardinal(message, start).filter(|(_, value)| value.is_integer())?;
    let is_typed = end == start + 1 && message.is_digits(start);
    let group = if is_typed { message.word(start).into() } else { value.normalize().to_string() };
    Some((end, group.repeat(repeats)))
}

/// Like `dictated`, but only when some of it is in words.
pub fn dictated_in_words(message: &Message, start: usize) -> Option<(usize, String)> {
    let first = start + usize::from(message.is_digits(start));
    let word = message.word(first);
    let may_start = numeral(word, message.language()).is_some()
        || matches!(word, "doble" | "double" | "duplo" | "triple" | "triplo");
    may_start.then(|| dictated(message, start))?
}
