//! Deterministic transitions that can chase each other, spending a call's ten with nobody speaking.

use std::collections::{BTreeSet, HashSet, VecDeque};

use super::{Settings, Transition, Trigger, TriggerKind};

/// Telling whether triggers can all hold is hard in general. Past this many steps it is assumed
/// that they can, so a ring may be reported in vain but is never missed.
const MOST_STEPS: usize = 20_000;

impl Settings {
    /// Every transition that is in a ring is in one of these, each in order. It is no ring if its
    /// triggers want two values of one variable, or if an earlier transition would be taken first.
    pub fn rings(&self) -> Vec<Vec<&Transition>> {
        let (mut rings, mut steps_left) = (Vec::<Vec<&Transition>>::new(), MOST_STEPS);
        for first in self.transitions.iter().filter(|it| it.trigger.kind != TriggerKind::Model) {
            if rings.iter().flatten().any(|known| known.id == first.id) {
                continue;
            }
            let Some(drawn) = self.way_back(first, |_, _| Some(Known::default())) else { continue };
            let possible = self.way_back(first, |known, next| {
                steps_left = steps_left.checked_sub(1)?;
                self.after(known, next)
            });
            rings.extend(possible.or((steps_left == 0).then_some(drawn)));
        }
        rings
    }

    /// Those that leave a node with no model's say, in the order they are tried.
    fn deterministic_exits(&self, node: &str) -> impl Iterator<Item = &Transition> {
        let leaving = self.transitions.iter().filter(move |it| it.from == node);
        leaving.filter(|it| it.trigger.kind != TriggerKind::Model)
    }

    /// The shortest way round. `step` gives what is known after a transition, if it can be taken.
    fn way_back<'a>(
        &'a self,
        first: &'a Transition,
        mut step: impl FnMut(&Known<'a>, &'a Transition) -> Option<Known<'a>>,
    ) -> Option<Vec<&'a Transition>> {
        let mut ways = VecDeque::from([(vec![first], step(&Known::default(), first)?)]);
        let mut reached = HashSet::new();
        while let Some((way, known)) = ways.pop_front() {
            let end = &way.last()?.to;
            if *end == first.from && known.at_start.iter().all(|fact| known.allows(*fact)) {
                return Some(way);
            }
            for next in self.deterministic_exits(end) {
                let after = step(&known, next).filter(|it| reached.insert((&next.to, it.clone())));
                ways.extend(after.map(|after| ([&*way, &[next]].concat(), after)));
            }
        }
        None
    }

    fn after<'a>(&'a self, known: &Known<'a>, taken: &'a Transition) -> Option<Known<'a>> {
        let mut known = known.clone();
        for earlier in self.deterministic_exits(&taken.from).take_while(|it| it.id != taken.id) {
            if takes_every_answer_of(&earlier.trigger, &taken.trigger) {
                return None;
            }
            self.fact(&earlier.trigger, false).into_iter().try_for_each(|it| known.learn(it))?;
        }
        self.fact(&taken.trigger, true).into_iter().try_for_each(|it| known.learn(it))?;

        let entered = self.subagents.iter().find(|subagent| subagent.id == taken.to);
        let tool = entered.and_then(|subagent| Some(&subagent.entry_check.as_ref()?.tool));
        for (name, variable) in &self.voice.variables {
            if variable.from.as_ref().is_some_and(|from| Some(&from.tool) == tool) {
                known.now.retain(|fact| fact.variable != name);
                known.rewritten.insert(name);
            }
        }
        Some(known)
    }

    fn fact<'a>(&self, trigger: &'a Trigger, holds: bool) -> Option<Fact<'a>> {
        let variable = trigger.name.as_deref()?;
        let value = self.transitions.iter().position(|it| it.trigger.equals == trigger.equals)?;
        Some(Fact { variable, value, holds })
    }
}

fn takes_every_answer_of(earlier: &Trigger, later: &Trigger) -> bool {
    let is_success = later.status.is_none_or(|status| (200..300).contains(&status));
    [earlier.kind, later.kind] == [TriggerKind::EntryCheck; 2]
        && (earlier.status == later.status || (earlier.status.is_none() && is_success))
        && (earlier.test.is_none() || earlier.test == later.test)
}

/// Whether a variable has a value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Fact<'a> {
    variable: &'a str,
    /// The position of the first transition that names it.
    value: usize,
    holds: bool,
}

/// What taking a way says of the call's variables.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Known<'a> {
    at_start: BTreeSet<Fact<'a>>,
    now: BTreeSet<Fact<'a>>,
    /// Those that an entry check has set since the start.
    rewritten: BTreeSet<&'a str>,
}

impl<'a> Known<'a> {
    fn allows(&self, fact: Fact) -> bool {
        self.now.iter().filter(|known| known.variable == fact.variable).all(|known| {
            if known.value == fact.value {
                known.holds == fact.holds
            } else {
                !(known.holds && fact.holds)
            }
        })
    }

    fn learn(&mut self, fact: Fact<'a>) -> Option<()> {
        self.allows(fact).then(|| {
            self.now.insert(fact);
            self.at_start.extend((!self.rewritten.contains(fact.variable)).then_some(fact));
        })
    }
}
