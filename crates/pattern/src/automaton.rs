//! Patterns on `regex-automata`, where a search takes linear time.

use regex_automata::{Input, meta};
use regex_syntax::hir::{Capture, Class, ClassUnicode, ClassUnicodeRange, Hir, Look, Repetition};

use crate::search::Slot;
use crate::set::Set;
use crate::tree::{Assertion, Node};
use crate::units;

/// Counted repeats are written out in an automaton, so `(a{999}){999}` must not get one.
const MAX_SIZE: u64 = 2_000;

pub struct Automaton {
    regex: meta::Regex,
    cost_per_byte: u64,
    slots: usize,
}

impl Automaton {
    /// `None` if the automaton would be large, or could answer otherwise than JavaScript.
    pub fn new(tree: &Node, groups: usize) -> Option<Self> {
        let size = Some(size(tree)).filter(|&size| size <= MAX_SIZE)?;
        // Other crates may compile in more engines; leaving them off keeps every build alike.
        let config = meta::Config::new().utf8_empty(false).hybrid(false).dfa(false);
        let regex =
            meta::Builder::new().configure(config).build_from_hir(&translate(tree)?).ok()?;
        // Each live state carries a copy of the groups.
        let cost_per_byte = size * (1 + groups as u64 / 8);
        Some(Self { regex, cost_per_byte, slots: 2 * (groups + 1) })
    }

    pub fn worst_case(&self, bytes: usize) -> u64 {
        (bytes as u64 + 1).saturating_mul(self.cost_per_byte)
    }

    pub fn find(&self, subject: &str, from: usize, slots: &mut [Slot]) -> bool {
        let slots = slots.get_mut(..self.slots).unwrap_or_default();
        slots.fill(None);
        self.regex.search_slots(&Input::new(subject).range(from..), slots).is_some()
    }
}

/// Roughly, the states that the node needs.
fn size(node: &Node) -> u64 {
    match node {
        Node::Set(set) => set.ranges().len() as u64 + 1,
        Node::Assert(_) | Node::Backreference(_) | Node::Look { .. } => 1,
        Node::Sequence(nodes) | Node::Either(nodes) => {
            nodes.iter().map(size).fold(1, u64::saturating_add)
        }
        Node::Capture(_, body) => size(body).saturating_add(2),
        Node::Repeat { times, body, .. } => {
            size(body).saturating_mul(u64::from(times.max.unwrap_or(times.min)) + 1)
        }
    }
}

fn translate(node: &Node) -> Option<Hir> {
    Some(match node {
        Node::Backreference(_) | Node::Look { .. } => return None,
        Node::Set(set) => class(set),
        Node::Assert(Assertion::Start) => Hir::look(Look::Start),
        Node::Assert(Assertion::End) => Hir::look(Look::End),
        Node::Assert(Assertion::WordEdge) => Hir::look(Look::WordAscii),
        Node::Assert(Assertion::NotWordEdge) => Hir::look(Look::WordAsciiNegate),
        Node::Sequence(nodes) => Hir::concat(nodes.iter().map(translate).collect::<Option<_>>()?),
        // The dead branch stops a common prefix being factored out, which would change the branch
        // that wins in `a?ab|a?a+`.
        Node::Either(nodes) => Hir::alternation(
            nodes.iter().map(translate).chain([Some(Hir::fail())]).collect::<Option<_>>()?,
        ),
        Node::Capture(group, body) => Hir::capture(Capture {
            index: u32::try_from(*group).ok()?,
            name: None,
            sub: Box::new(translate(body)?),
        }),
        // JavaScript alone refuses empty rounds and forgets the groups of earlier rounds.
        Node::Repeat { times, body, .. }
            if body.can_be_empty() || (times.max != Some(1) && may_skip_group(body, false)) =>
        {
            return None;
        }
        Node::Repeat { times, body, .. } => Hir::repetition(Repetition {
            min: times.min,
            max: times.max,
            greedy: times.greedy,
            sub: Box::new(translate(body)?),
        }),
    })
}

/// Whether the node can match while one of its groups does not.
fn may_skip_group(node: &Node, optional: bool) -> bool {
    match node {
        Node::Sequence(nodes) => nodes.iter().any(|node| may_skip_group(node, optional)),
        Node::Either(nodes) => nodes.iter().any(|node| may_skip_group(node, true)),
        Node::Capture(_, body) => optional || may_skip_group(body, false),
        Node::Repeat { times, body, .. } => may_skip_group(body, optional || times.min == 0),
        _ => false,
    }
}

fn class(set: &Set) -> Hir {
    let (first_half, last_half) = units::HALVES.into_inner();
    // The halves' stand-ins lie elsewhere, so a range is cut where they start and end.
    let zones = [(0, first_half - 1), (first_half, last_half), (last_half + 1, u16::MAX)];
    let ranges = (set.ranges().iter())
        .flat_map(|&(first, last)| zones.map(|(low, high)| (first.max(low), last.min(high))))
        .filter(|(first, last)| first <= last)
        .map(|(first, last)| ClassUnicodeRange::new(units::to_char(first), units::to_char(last)));
    Hir::class(Class::Unicode(ClassUnicode::new(ranges)))
}
