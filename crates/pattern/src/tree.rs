//! A parsed pattern.

use std::ops::Range;

pub enum Node {
    Set(Set),
    Assert(Assertion),
    Backreference(usize),
    Sequence(Vec<Node>),
    Either(Vec<Node>),
    Capture(usize, Box<Node>),
    Look {
        behind: bool,
        negated: bool,
        body: Box<Node>,
    },
    /// `groups` are those inside the body, which every round starts without.
    Repeat {
        times: Times,
        groups: Range<usize>,
        body: Box<Node>,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Assertion {
    Start,
    End,
    WordEdge,
    NotWordEdge,
}

#[derive(Clone, Copy)]
pub struct Times {
    pub min: u32,
    pub max: Option<u32>,
    pub greedy: bool,
}

impl Node {
    pub fn can_be_empty(&self) -> bool {
        match self {
            Self::Set(_) => false,
            Self::Assert(_) | Self::Backreference(_) | Self::Look { .. } => true,
            Self::Sequence(nodes) => nodes.iter().all(Self::can_be_empty),
            Self::Either(nodes) => nodes.iter().any(Self::can_be_empty),
            Self::Capture(_, body) => body.can_be_empty(),
            Self::Repeat { times, body, .. } => times.min == 0 || body.can_be_empty(),
        }
    }

    /// Whether it can only match at the start of the text.
    pub fn is_anchored(&self) -> bool {
        match self {
            Self::Assert(assertion) => *assertion == Assertion::Start,
            Self::Sequence(nodes) => nodes.first().is_some_and(Self::is_anchored),
            Self::Either(nodes) => nodes.iter().all(Self::is_anchored),
            Self::Capture(_, body) => body.is_anchored(),
            _ => false,
        }
    }
}

/// Code units, as inclusive ranges that are ordered and apart.
#[derive(Clone)]
pub struct Set(Vec<(u16, u16)>);

impl Set {
    pub fn new(ranges: impl Into<Vec<(u16, u16)>>) -> Self {
        let mut ranges = ranges.into();
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        Self(ranges)
    }

    pub fn of(unit: u16) -> Self {
        Self(vec![(unit, unit)])
    }

    pub fn ranges(&self) -> &[(u16, u16)] {
        &self.0
    }

    pub fn complement(&self) -> Self {
        let mut gaps = Vec::new();
        let mut next = Some(0);
        for &(first, last) in &self.0 {
            gaps.extend(next.zip(first.checked_sub(1)));
            next = last.checked_add(1);
        }
        gaps.extend(next.map(|first| (first, u16::MAX)));
        Self(gaps)
    }

    pub fn contains(&self, unit: u16) -> bool {
        let candidate = self.0.partition_point(|&(_, last)| last < unit);
        self.0.get(candidate).is_some_and(|&(first, _)| first <= unit)
    }
}
