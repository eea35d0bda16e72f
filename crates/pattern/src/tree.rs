//! A parsed pattern.

use std::ops::Range;

use crate::set::Set;

pub enum Node {
    Set(Set),
    Assert(Assertion),
    Backreference(usize),
    Sequence(Vec<Node>),
    Either(Vec<Node>),
    Capture(usize, Box<Node>),
    Look {
        direction: Direction,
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

/// A lookbehind is matched from right to left.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Forward,
    Backward,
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
