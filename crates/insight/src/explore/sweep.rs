//! Many changes to a long conversation in one play. With a play for each, a flow whose branches
//! come together again would take time, and scenarios, by the square of its length.

use std::collections::HashSet;

use super::{
    plan::Edit,
    play::{Exit, Play},
    search::Search,
};
use crate::routes::target;

/// In steps. A shorter conversation makes a better test with one change.
pub const LONG: usize = 60;
/// How many nodes an output may go through before it is back on the conversation's path.
const NEAR: usize = 24;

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

    pub(super) fn comes_back(&self, play: &Play, at: usize, exit: Exit) -> bool {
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
}
