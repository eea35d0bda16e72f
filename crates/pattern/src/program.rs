//! A pattern as instructions for the backtracker.

use std::ops::Range;

use crate::set::Set;
use crate::tree::{Assertion, Direction, Node, Times};

pub struct Program {
    pub instructions: Vec<Instruction>,
    /// The groups' slots, and then two for each loop.
    pub slots: usize,
    pub anchored: bool,
}

pub enum Instruction {
    /// Takes as many units of a set as allowed, and gives them back one by one.
    Run {
        set: Set,
        min: u32,
        max: Option<u32>,
    },
    Assert(Assertion),
    Backreference(usize),
    /// Goes on, and comes back to this instruction on failure.
    Fork(usize),
    Jump(usize),
    /// Keeps the position in a slot.
    Save(usize),
    Clear(Range<usize>),
    /// Its body follows, up to an `Accept`.
    Look {
        direction: Direction,
        negated: bool,
        next: usize,
    },
    /// Chooses between another round, which follows, and `exit`. Slot `rounds` counts them.
    Loop {
        times: Times,
        rounds: usize,
        exit: usize,
    },
    /// Ends a round that began at the position in slot `began`.
    Again {
        min: u32,
        rounds: usize,
        began: usize,
        head: usize,
    },
    Accept,
}

impl Program {
    pub fn new(tree: &Node, groups: usize) -> Self {
        let (slots, anchored) = (2 * (groups + 1), tree.is_anchored());
        let mut program = Self { instructions: Vec::new(), slots, anchored };
        program.capture(0, tree, Direction::Forward);
        program.push(Instruction::Accept);
        program
    }

    fn push(&mut self, instruction: Instruction) {
        self.instructions.push(instruction);
    }

    /// Keeps a place for an instruction that points to code not yet written.
    fn reserve(&mut self) -> usize {
        self.push(Instruction::Accept);
        self.instructions.len() - 1
    }

    /// Fills a reserved place with an instruction that points here.
    fn fill(&mut self, place: usize, pointing: impl FnOnce(usize) -> Instruction) {
        let here = self.instructions.len();
        if let Some(instruction) = self.instructions.get_mut(place) {
            *instruction = pointing(here);
        }
    }

    fn node(&mut self, node: &Node, direction: Direction) {
        match node {
            Node::Set(set) => {
                self.push(Instruction::Run { set: set.clone(), min: 1, max: Some(1) })
            }
            Node::Assert(assertion) => self.push(Instruction::Assert(*assertion)),
            Node::Backreference(group) => self.push(Instruction::Backreference(*group)),
            Node::Sequence(nodes) if direction == Direction::Backward => {
                nodes.iter().rev().for_each(|node| self.node(node, direction));
            }
            Node::Sequence(nodes) => nodes.iter().for_each(|node| self.node(node, direction)),
            Node::Either(nodes) => self.either(nodes, direction),
            Node::Capture(group, body) => self.capture(*group, body, direction),
            &Node::Look { direction, negated, ref body } => {
                let look = self.reserve();
                self.node(body, direction);
                self.push(Instruction::Accept);
                self.fill(look, |next| Instruction::Look { direction, negated, next });
            }
            Node::Repeat { times, groups, body } => match &**body {
                Node::Set(set) if times.greedy => {
                    self.push(Instruction::Run {
                        set: set.clone(),
                        min: times.min,
                        max: times.max,
                    });
                }
                body => self.repeat(*times, groups, body, direction),
            },
        }
    }

    fn either(&mut self, nodes: &[Node], direction: Direction) {
        let Some((last, others)) = nodes.split_last() else { return };
        let mut jumps = Vec::new();
        for node in others {
            let fork = self.reserve();
            self.node(node, direction);
            jumps.push(self.reserve());
            self.fill(fork, Instruction::Fork);
        }
        self.node(last, direction);
        for jump in jumps {
            self.fill(jump, Instruction::Jump);
        }
    }

    fn capture(&mut self, group: usize, body: &Node, direction: Direction) {
        let backward = usize::from(direction == Direction::Backward);
        self.push(Instruction::Save(2 * group + backward));
        self.node(body, direction);
        self.push(Instruction::Save(2 * group + 1 - backward));
    }

    fn repeat(&mut self, times: Times, groups: &Range<usize>, body: &Node, direction: Direction) {
        let (rounds, began) = (self.slots, self.slots + 1);
        self.slots += 2;
        self.push(Instruction::Clear(rounds..began));
        let head = self.reserve();
        self.push(Instruction::Save(began));
        self.push(Instruction::Clear(2 * groups.start..2 * groups.end));
        self.node(body, direction);
        self.push(Instruction::Again { min: times.min, rounds, began, head });
        self.fill(head, |exit| Instruction::Loop { times, rounds, exit });
    }
}
