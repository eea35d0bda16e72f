//! Texts that a pattern matches.

use crate::set::Set;
use crate::tree::Node;
use crate::{Pattern, Work, parse, units};

const ATTEMPTS: usize = 48;
const LONGEST: usize = 1_000;
/// What a person would type, before anything else that a class allows.
const FAMILIAR: &str = "1234567890abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_.@ ";

impl Pattern {
    /// Some texts that it matches, perhaps repeated. A pattern full of lookaround may have none.
    pub fn examples(&self) -> impl Iterator<Item = String> {
        let tree = parse::parse(self.source()).ok().map(|(tree, _)| tree);
        let write = move |attempt| {
            let mut writer = Writer { attempt, state: attempt as u32, ..Writer::default() };
            writer.write(tree.as_ref()?);
            Some(String::from_utf16_lossy(&writer.units))
        };
        let matches = |text: &String| self.is_match(text, &mut Work::one_of(ATTEMPTS)) == Ok(true);
        (0..ATTEMPTS).filter_map(write).filter(matches)
    }
}

#[derive(Default)]
struct Writer {
    attempt: usize,
    state: u32,
    work: usize,
    units: Vec<u16>,
    groups: Vec<(usize, Vec<u16>)>,
}

impl Writer {
    /// The first attempt makes the plainest choices; the others vary them.
    fn choose(&mut self, count: usize, plainest: usize) -> usize {
        self.state = self.state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (if self.attempt == 0 { plainest } else { self.state as usize >> 12 }) % count.max(1)
    }

    fn write(&mut self, node: &Node) {
        self.work += 1;
        match node {
            _ if self.is_spent() => {}
            Node::Set(set) => self.write_one_of(set),
            Node::Backreference(group) => {
                let captured = self.groups.iter().rfind(|(number, _)| number == group);
                self.units.extend(captured.iter().flat_map(|(_, units)| units));
            }
            Node::Sequence(nodes) => nodes.iter().for_each(|node| self.write(node)),
            Node::Either(nodes) => {
                nodes.get(self.choose(nodes.len(), 0)).into_iter().for_each(|it| self.write(it));
            }
            Node::Capture(group, body) => {
                let start = self.units.len();
                self.write(body);
                self.groups.push((*group, self.units.iter().skip(start).copied().collect()));
            }
            Node::Look { negated: false, body, .. } if self.attempt % 2 == 1 => self.write(body),
            Node::Look { .. } | Node::Assert(_) => {}
            Node::Repeat { times, body, .. } => {
                let spare = times.max.map_or(8, |max| max.saturating_sub(times.min).min(8));
                let extra = self.choose(spare as usize + 1, usize::from(times.min == 0));
                for _ in 0..(times.min as usize).saturating_add(extra) {
                    if self.is_spent() {
                        break;
                    }
                    self.write(body);
                }
            }
        }
    }

    fn is_spent(&self) -> bool {
        self.units.len() > LONGEST || self.work > 10 * LONGEST
    }

    fn write_one_of(&mut self, set: &Set) {
        let familiar = FAMILIAR.chars().map(units::to_unit).filter(|unit| set.contains(*unit));
        let position = self.choose(familiar.clone().count(), self.units.len());
        let other = || set.ranges().last().map(|(first, _)| *first);
        self.units.extend(familiar.clone().nth(position).or_else(other));
    }
}
