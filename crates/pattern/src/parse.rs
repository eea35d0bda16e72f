//! The grammar of ECMAScript's patterns, with the leniencies of its Annex B.

use crate::escape::Member;
use crate::set::{LINE_END, Set};
use crate::tree::{Assertion, Direction, Node, Times};
use crate::{MAX_NESTING, PatternError, Syntax, units};

/// A pattern's capturing groups, which are numbered from 1.
#[derive(Default)]
pub struct Groups {
    pub count: usize,
    pub names: Vec<(String, usize)>,
}

impl Groups {
    pub fn named(&self, wanted: &str) -> Option<usize> {
        self.names.iter().find(|(name, _)| name == wanted).map(|&(_, group)| group)
    }
}

pub fn parse(source: &str) -> Result<(Node, Groups), PatternError> {
    let source = units::split(source);
    // What `\2` and `\k` mean depends on groups that may come later, so the first pass finds them.
    let (_, groups) = Parser::run(&source, &Groups::default())?;
    Parser::run(&source, &groups)
}

pub struct Parser<'a> {
    source: &'a str,
    pub rest: &'a str,
    /// Every group of the pattern.
    pub groups: &'a Groups,
    opened: Groups,
}

impl<'a> Parser<'a> {
    fn run(source: &'a str, groups: &'a Groups) -> Result<(Node, Groups), PatternError> {
        let mut parser = Self { source, rest: source, groups, opened: Groups::default() };
        let tree = parser.alternatives(0)?;
        if !parser.rest.is_empty() {
            return Err(parser.error(Syntax::StrayParenthesis, parser.rest));
        }
        Ok((tree, parser.opened))
    }

    /// An error at the start of `rest`.
    pub fn error(&self, cause: Syntax, rest: &str) -> PatternError {
        let before = self.source.strip_suffix(rest).unwrap_or_default();
        let position = char::decode_utf16(before.chars().map(units::to_unit)).count() + 1;
        PatternError::Syntax { cause, position }
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    pub fn take(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next();
        self.rest = characters.as_str();
        next
    }

    /// Reads with `read`, or stays in place if it finds nothing.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.rest;
        let found = read(self);
        if found.is_none() {
            self.rest = start;
        }
        found
    }

    pub fn digit(&mut self, radix: u32) -> Option<u32> {
        self.attempt(|parser| parser.take()?.to_digit(radix))
    }

    pub fn number(&mut self) -> Option<u32> {
        let mut number = self.digit(10)?;
        while let Some(digit) = self.digit(10) {
            number = number.saturating_mul(10).saturating_add(digit);
        }
        Some(number)
    }

    /// `<name>`.
    pub fn name(&mut self) -> Option<&'a str> {
        let (name, rest) = self.rest.strip_prefix('<')?.split_once('>')?;
        self.rest = rest;
        let valid = name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '$'));
        (valid && name.starts_with(|c: char| !c.is_numeric())).then_some(name)
    }

    fn alternatives(&mut self, depth: usize) -> Result<Node, PatternError> {
        let mut alternatives = vec![self.sequence(depth)?];
        while self.eat("|") {
            alternatives.push(self.sequence(depth)?);
        }
        Ok(only_or(alternatives, Node::Either))
    }

    fn sequence(&mut self, depth: usize) -> Result<Node, PatternError> {
        let mut terms = Vec::new();
        while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
            terms.push(self.term(depth)?);
        }
        Ok(only_or(terms, Node::Sequence))
    }

    fn term(&mut self, depth: usize) -> Result<Node, PatternError> {
        use Assertion::{End, NotWordEdge, Start, WordEdge};
        for (sign, assertion) in [("^", Start), ("$", End), (r"\b", WordEdge), (r"\B", NotWordEdge)]
        {
            if self.eat(sign) {
                return Ok(Node::Assert(assertion));
            }
        }
        if self.rest.starts_with("(?<=") || self.rest.starts_with("(?<!") {
            return self.group(depth);
        }
        let first_group = self.opened.count + 1;
        let atom = self.atom(depth)?;
        let start = self.rest;
        match self.times() {
            None => Ok(atom),
            Some(times) if times.max.is_some_and(|max| max < times.min) => {
                Err(self.error(Syntax::ReversedRepeat, start))
            }
            Some(times) => {
                let groups = first_group..self.opened.count + 1;
                Ok(Node::Repeat { times, groups, body: Box::new(atom) })
            }
        }
    }

    fn times(&mut self) -> Option<Times> {
        let (min, max) = self.attempt(|parser| match parser.take()? {
            '*' => Some((0, None)),
            '+' => Some((1, None)),
            '?' => Some((0, Some(1))),
            '{' => {
                let min = parser.number()?;
                let max = if parser.eat(",") { parser.number() } else { Some(min) };
                parser.eat("}").then_some((min, max))
            }
            _ => None,
        })?;
        Some(Times { min, max, greedy: !self.eat("?") })
    }

    fn atom(&mut self, depth: usize) -> Result<Node, PatternError> {
        let start = self.rest;
        if self.times().is_some() {
            Err(self.error(Syntax::NothingToRepeat, start))
        } else if start.starts_with('(') {
            self.group(depth)
        } else if start.starts_with('[') {
            self.class().map(Node::Set)
        } else if self.eat(".") {
            Ok(Node::Set(Set::new(LINE_END).complement()))
        } else if let Some(group) = self.backreference()? {
            Ok(Node::Backreference(group))
        } else {
            Ok(Node::Set(self.member(false)?.into_set()))
        }
    }

    fn group(&mut self, depth: usize) -> Result<Node, PatternError> {
        let start = self.rest;
        if depth == MAX_NESTING {
            return Err(self.error(Syntax::TooDeep, start));
        }
        let look = ["(?=", "(?!", "(?<=", "(?<!"].into_iter().find(|opening| self.eat(opening));
        let capture = if look.is_some() || self.eat("(?:") { None } else { Some(self.open()?) };
        let body = self.alternatives(depth + 1)?;
        if !self.eat(")") {
            return Err(self.error(Syntax::OpenGroup, start));
        }
        Ok(match (look, capture) {
            (Some(opening), _) => Node::Look {
                direction: if opening.contains('<') {
                    Direction::Backward
                } else {
                    Direction::Forward
                },
                negated: opening.contains('!'),
                body: Box::new(body),
            },
            (None, Some(group)) => Node::Capture(group, Box::new(body)),
            (None, None) => body,
        })
    }

    /// Opens a capturing group and gives its number.
    fn open(&mut self) -> Result<usize, PatternError> {
        let start = self.rest;
        self.opened.count += 1;
        if self.eat("(") && self.eat("?") {
            if !self.rest.starts_with('<') {
                return Err(self.error(Syntax::UnknownGroup, start));
            }
            let name = self.name().ok_or_else(|| self.error(Syntax::BadName, start))?;
            if self.opened.named(name).is_some() {
                return Err(self.error(Syntax::RepeatedName, start));
            }
            self.opened.names.push((name.to_owned(), self.opened.count));
        }
        Ok(self.opened.count)
    }

    fn class(&mut self) -> Result<Set, PatternError> {
        let start = self.rest;
        let negated = self.eat("[") && self.eat("^");
        let mut ranges = Vec::new();
        while !self.eat("]") {
            let member_start = self.rest;
            if member_start.is_empty() {
                return Err(self.error(Syntax::OpenClass, start));
            }
            let first = self.member(true)?;
            if self.rest == "-" || self.rest.starts_with("-]") || !self.eat("-") {
                ranges.extend(first.into_set().ranges());
                continue;
            }
            match (first, self.member(true)?) {
                (Member::Unit(first), Member::Unit(last)) if first > last => {
                    return Err(self.error(Syntax::ReversedRange, member_start));
                }
                (Member::Unit(first), Member::Unit(last)) => ranges.push((first, last)),
                // In `[\d-x]` the dash is only a dash.
                (first, last) => {
                    for member in [first, Member::Unit(b'-'.into()), last] {
                        ranges.extend(member.into_set().ranges());
                    }
                }
            }
        }
        let set = Set::new(ranges);
        Ok(if negated { set.complement() } else { set })
    }
}

fn only_or(nodes: Vec<Node>, several: fn(Vec<Node>) -> Node) -> Node {
    <[Node; 1]>::try_from(nodes).map_or_else(several, |[only]| only)
}
