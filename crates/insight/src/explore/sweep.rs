//! Many changes to a long conversation in one play. With a play for each, a flow whose branches
//! come together again would take time, and scenarios, by the square of its length.

use std::collections::HashSet;

use super::{
    plan::Edit,
    play::{Exit, Play},
    search::{Search, state},
};
use crate::routes::target;

/// In steps. A shorter conversation makes a better test with one change.
pub const LONG: usize = 60;
/// How many nodes an output may go through before it is back on the conversation's path.
const NEAR: usize = 24;

/// A change that takes a limit's test, at a move, to the other side.
struct Crossing {
    at: usize,
    branch: usize,
    edit: Edit,
}

impl<'a> Search<'a, '_> {
    /// Takes at once one untaken output of each node, among those that come back to the path.
    pub(super) fn sweep(&mut self, play: &Play<'a>) {
        let mut tried = HashSet::new();
        while play.moves.len() >= LONG && !self.stage.is_spent() {
            let (mut aims, mut edits) = (HashSet::new(), Vec::<Edit>::new());
            for (at, step) in play.moves.iter().enumerate().filter(|(_, it)| it.output.is_some()) {
                let mut untaken = self.untaken(step.visit.site);
                let aim =
                    untaken.find(|exit| !tried.contains(exit) && self.comes_back(play, at, *exit));
                let Some(aim) = aim else { continue };
                let mendings = self.stage.turn_aside(play, at, aim.1).unwrap_or_default().1;
                let change = mendings.into_iter().next().unwrap_or_default();
                // Two changes to one message or response would undo each other.
                if change.iter().all(|new| edits.iter().all(|old| old.visit != new.visit)) {
                    aims.insert(aim);
                    edits.extend(change);
                }
            }
            if aims.len() < 2 {
                return;
            }
            let swept = self.stage.play(play.plan.with(&edits));
            // A node that another change led past still has its turn.
            let met: HashSet<_> = swept.moves.iter().map(|step| step.visit.site).collect();
            tried.extend(aims.into_iter().filter(|(site, _)| met.contains(site)));
            if !self.keep(swept) {
                return;
            }
        }
    }

    fn comes_back(&self, play: &Play, at: usize, exit: Exit) -> bool {
        let ahead = || play.moves.iter().skip(at + 1).take(NEAR).map(|step| step.visit.site);
        let mut near = Vec::from_iter(target(self.graph, exit));
        for position in 0..NEAR {
            let Some(&site) = near.get(position) else { break };
            let outputs = self.graph.outputs.get(site).map_or(&[][..], Vec::as_slice);
            if !outputs.is_empty() && ahead().any(|later| later == site) {
                return true;
            }
            near.extend(outputs.iter().filter_map(|(_, target)| *target));
        }
        false
    }

    /// So that moving a limit by one fails a scenario.
    pub(super) fn find_borders(&mut self) {
        let (mut crossed, mut met) = (HashSet::new(), HashSet::new());
        for play in self.plays.clone() {
            let mut left = Vec::new();
            for (at, step) in play.moves.iter().enumerate() {
                let is_own = step.visit.site < self.stage.flow.nodes.len();
                if is_own && step.exit().is_some_and(|exit| met.insert(exit)) {
                    let crossings = self.stage.border_crossings(&play, at).into_iter().flatten();
                    left.extend(crossings.map(|(branch, edit)| Crossing { at, branch, edit }));
                }
            }
            while play.moves.len() >= LONG {
                let mut places = HashSet::new();
                let fits = |it: &mut Crossing| {
                    self.crosses_and_comes_back(&play, it) && places.insert(it.at)
                };
                let batch: Vec<_> = left.extract_if(.., fits).collect();
                let count = batch.len();
                let missed = self.cross(&play, batch, &mut crossed);
                let is_stuck = missed.len() == count;
                left.extend(missed);
                if is_stuck {
                    break;
                }
            }
            left.into_iter().for_each(|one| drop(self.cross(&play, vec![one], &mut crossed)));
        }
    }

    fn crosses_and_comes_back(&self, play: &Play, Crossing { at, branch, .. }: &Crossing) -> bool {
        let Some((site, taken)) = play.moves.get(*at).and_then(|step| step.exit()) else {
            return false;
        };
        self.comes_back(play, *at, (site, if *branch == taken { taken + 1 } else { *branch }))
    }

    /// Gives back those that the play did not make.
    fn cross(
        &mut self,
        play: &Play<'a>,
        mut all: Vec<Crossing>,
        crossed: &mut HashSet<u64>,
    ) -> Vec<Crossing> {
        if all.is_empty() || self.stage.is_spent() {
            return all;
        }
        let edits: Vec<_> = all.iter().map(|it| it.edit.clone()).collect();
        let (across, mut last_new) = (self.stage.play(play.plan.with(&edits)), None);
        all.retain(|Crossing { at, branch, .. }| {
            let before = play.moves.get(*at);
            let after = across.moves.iter().enumerate().find(|(_, it)| {
                before.is_some_and(|before| {
                    it.visit == before.visit
                        && it.output.is_some_and(|it| Some(it) != before.output)
                })
            });
            let new = after.filter(|(_, it)| crossed.insert(state(&across, it, Some(*branch))));
            last_new = last_new.max(new.map(|(position, _)| position));
            after.is_none()
        });
        if let Some(position) = last_new {
            self.note(&across);
            self.borders.insert(self.plays.len(), position);
            self.push(across, true);
        }
        all
    }
}
