//! Plays that stand on either side of each limit, so that moving one by a unit fails a scenario.

use std::collections::HashSet;

use cauce_flow::Node;

use super::{
    plan::Edit,
    play::Play,
    search::{Search, state},
    solve::Solver,
    stage::Stage,
    sweep::LONG,
};

/// A change that takes a limit's test, at a move, to the other side.
struct Crossing {
    at: usize,
    branch: usize,
    edit: Edit,
}

impl<'a> Search<'a, '_> {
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

impl Stage<'_> {
    /// For each branch that the move tried, the edits that give a test with a limit the nearest
    /// value on the other side of it.
    fn border_crossings(&self, play: &Play, at: usize) -> Option<Vec<(usize, Edit)>> {
        let step = play.moves.get(at)?;
        let (site, taken) = (self.sites.get(step.visit.site)?, step.output?);
        let Node::Condition(node) = site.node else { return None };
        let solver = Solver { seen: &step.seen, setting: &play.setting };
        let mut crossings = Vec::new();
        for (index, branch) in node.branches.iter().enumerate().take(taken + 1) {
            let wishes = solver.gap(&branch.r#if, index != taken).wishes.into_iter();
            for wish in wishes.filter(|wish| wish.is_border) {
                let edit = self.grant(play, at, site.flow, wish).into_iter().next();
                crossings.extend(edit.map(|edit| (index, edit)));
            }
        }
        Some(crossings)
    }
}
