//! Deterministic transitions that can chase each other, spending a call's ten with nobody speaking.

use std::collections::VecDeque;

use super::{Settings, Transition, TriggerKind};

impl Settings {
    /// The ids of the transitions of each ring, in order. A ring whose triggers cannot all hold at
    /// once, as when they want two values of one variable, is not one.
    pub fn rings(&self) -> Vec<Vec<String>> {
        let mut rings: Vec<Vec<String>> = Vec::new();
        for first in self.deterministic() {
            if !rings.iter().any(|ring| ring.contains(&first.id)) {
                let ids =
                    |ring: Vec<&Transition>| ring.iter().map(|step| step.id.clone()).collect();
                rings.extend(self.way_back(first).map(ids));
            }
        }
        rings
    }

    fn deterministic(&self) -> impl Iterator<Item = &Transition> {
        self.transitions.iter().filter(|transition| transition.trigger.kind != TriggerKind::Model)
    }

    /// Only the shortest way to each node is tried, since all ways are too many.
    fn way_back<'a>(&'a self, first: &'a Transition) -> Option<Vec<&'a Transition>> {
        let (mut ways, mut reached) = (VecDeque::from([vec![first]]), vec![&first.to]);
        while let Some(way) = ways.pop_front() {
            let end = &way.last()?.to;
            if *end == first.from {
                return Some(way);
            }
            for next in self.deterministic().filter(|next| next.from == *end) {
                if !reached.contains(&&next.to) && way.iter().all(|step| agree(step, next)) {
                    reached.push(&next.to);
                    ways.push_back(way.iter().copied().chain([next]).collect());
                }
            }
        }
        None
    }
}

fn agree(one: &Transition, other: &Transition) -> bool {
    one.trigger.name != other.trigger.name || one.trigger.equals == other.trigger.equals
}
