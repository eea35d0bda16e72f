//! Collects plays until every output is taken, or no idea is left.

use std::{
    collections::HashSet,
    hash::{DefaultHasher, Hash, Hasher},
    rc::Rc,
};

use cauce_flow::{Graph, Node};
use fastrand::Rng;

use super::{
    plan::Plan,
    play::{Exit, Move, Play},
    solve::Solver,
    stage::Stage,
};
use crate::routes::{Routes, target};

/// How many different states an output is aimed at from.
const MOST_AIMS: usize = 12;
const DETOURS_PER_OUTPUT: usize = 40;
/// Detours are guesses, and an output that nothing reaches uses them all up.
const STEPS_FOR_DETOURS: usize = 60_000;

#[derive(Clone, Default)]
pub struct Record {
    /// The first play that took it.
    pub taken_by: Option<usize>,
    aims: usize,
    /// An earlier branch that was taken while this one held too.
    pub shadow: Option<usize>,
    pub ran_out_of_turns: bool,
}

pub struct Search<'a, 's> {
    stage: &'s Stage<'a>,
    pub plays: Vec<Rc<Play<'a>>>,
    /// Those that stand right beside a limit.
    pub borders: Vec<usize>,
    /// By site and output.
    pub records: Vec<Vec<Record>>,
    /// The states in which nodes were met, and then those from which outputs were aimed at.
    states: HashSet<u64>,
    expanded: usize,
}

impl<'a, 's> Search<'a, 's> {
    pub fn run(stage: &'s Stage<'a>, graph: &Graph) -> Self {
        let records = stage.sites.iter().map(|it| vec![Record::default(); it.outputs.len()]);
        let (plays, borders, states) = Default::default();
        let mut search =
            Self { stage, plays, borders, records: records.collect(), states, expanded: 0 };
        let usual = stage.play(Plan::default());
        search.note(&usual);
        search.plays.push(usual.into());
        search.expand();
        search.take_detours(graph);
        search.find_borders();
        search
    }

    pub fn record(&self, (site, output): Exit) -> Option<&Record> {
        self.records.get(site)?.get(output)
    }

    fn record_mut(&mut self, (site, output): Exit) -> Option<&mut Record> {
        self.records.get_mut(site)?.get_mut(output)
    }

    fn untaken(&self, site: usize) -> impl Iterator<Item = Exit> {
        let records = self.records.get(site).into_iter().flatten().enumerate();
        records.filter(|(_, it)| it.taken_by.is_none()).map(move |(output, _)| (site, output))
    }

    /// Says whether the play takes a new output, or meets in a new state a node that has one left.
    fn note(&mut self, play: &Play) -> bool {
        let (mut is_new, number) = (false, self.plays.len());
        for step in &play.moves {
            if let Some(record) = step.exit().and_then(|exit| self.record_mut(exit)) {
                is_new |= *record.taken_by.get_or_insert(number) == number;
            }
            let has_aims = |exit| self.record(exit).is_some_and(|it| it.aims < MOST_AIMS);
            if self.untaken(step.visit.site).any(has_aims) {
                is_new |= self.states.insert(state(play, step, None));
            }
        }
        is_new
    }

    fn keep(&mut self, play: Play<'a>) {
        if self.note(&play) {
            self.plays.push(play.into());
        }
    }

    fn expand(&mut self) {
        while let Some(play) = self.plays.get(self.expanded).cloned() {
            self.expanded += 1;
            for (position, step) in play.moves.iter().enumerate() {
                // A node that waits has another move when it leaves.
                if play.moves.get(position + 1).is_some_and(|next| next.visit == step.visit) {
                    continue;
                }
                for exit in self.untaken(step.visit.site).collect::<Vec<_>>() {
                    let is_new = self.states.insert(state(&play, step, Some(exit.1)));
                    let record = self.record_mut(exit).filter(|it| is_new && it.taken_by.is_none());
                    if let Some(record) = record.filter(|record| record.aims < MOST_AIMS) {
                        record.aims += 1;
                        self.aim(&play, &[play.route(position), vec![exit]].concat());
                    }
                }
            }
            let hurried = play.ran_out_of_turns().then(|| self.stage.hurry(&play));
            if let Some(edits) = hurried.filter(|edits| !edits.is_empty() && !self.stage.is_spent())
            {
                self.keep(self.stage.play(play.plan.with(&edits)));
            }
        }
    }

    fn aim(&mut self, from: &Play<'a>, route: &[Exit]) {
        let (stage, Some(&exit)) = (self.stage, route.last()) else { return };
        let mut lucky = Vec::new();
        let mut watch = |play: &Play| {
            let is_untaken = |exit| self.record(exit).is_some_and(|it| it.taken_by.is_none());
            if play.moves.iter().filter_map(Move::exit).any(is_untaken) && lucky.is_empty() {
                lucky.push(play.plan.clone());
            }
            if let Some(record) = self.record_mut(exit) {
                record.shadow = record.shadow.or_else(|| shadow(stage, play, exit));
                let last = play.moves.last().map(|it| it.visit.site);
                record.ran_out_of_turns |= play.ran_out_of_turns() && last == Some(exit.0);
            }
        };
        watch(from);
        stage.steer(from, route, &mut watch).into_iter().for_each(|play| self.keep(play));
        lucky.into_iter().for_each(|plan| self.keep(stage.play(plan)));
    }

    /// An output may need a state that only another way in gives: a value that was never
    /// collected, another `set`, one more time round a loop.
    fn take_detours(&mut self, graph: &Graph) {
        let floor = self.stage.budget.get().saturating_sub(STEPS_FOR_DETOURS);
        let (mut rng, reachable) = (Rng::with_seed(0), Routes::plain(graph, &graph.starts));
        for _ in 0..DETOURS_PER_OUTPUT {
            for site in (0..graph.outputs.len()).filter(|site| reachable.reaches(*site)) {
                for exit in self.untaken(site).collect::<Vec<_>>() {
                    if self.stage.budget.get() <= floor {
                        return;
                    }
                    if let Some((play, route)) = self.detour(graph, exit, &mut rng) {
                        self.aim(&play, &route);
                        self.expand();
                    }
                }
            }
        }
    }

    /// Leaves a known play at a random node, and goes from there to the output the shortest way.
    fn detour(
        &self,
        graph: &Graph,
        exit: Exit,
        rng: &mut Rng,
    ) -> Option<(Rc<Play<'a>>, Vec<Exit>)> {
        let passes = |it: &&Rc<Play>| it.moves.iter().any(|step| step.visit.site == exit.0);
        let near: Vec<_> = self.plays.iter().filter(passes).collect();
        let play =
            if near.is_empty() || rng.bool() { rng.choice(&self.plays) } else { rng.choice(near) }?;
        (0..8).find_map(|_| {
            self.stage.budget.update(|left| left.saturating_sub(1 + graph.outputs.len() / 16));
            let position = rng.choice(0..play.moves.len())?;
            let step = play.moves.get(position)?;
            let outputs = 0..graph.outputs.get(step.visit.site)?.len();
            let others: Vec<_> = outputs.filter(|output| Some(*output) != step.output).collect();
            let aside = (step.visit.site, rng.choice(others)?);
            let onward = Routes::plain(graph, &[target(graph, aside)?]).to(exit.0)?;
            Some((play.clone(), [play.route(position), vec![aside], onward, vec![exit]].concat()))
        })
    }

    /// So that moving a limit by one fails a scenario.
    fn find_borders(&mut self) {
        let mut crossed = HashSet::new();
        let own = self.records.iter().take(self.stage.flow.nodes.len()).enumerate();
        let exits = own
            .flat_map(|(site, all)| all.iter().enumerate().map(move |(at, it)| ((site, at), it)));
        let taken: Vec<_> = exits.filter_map(|(exit, it)| Some((exit, it.taken_by?))).collect();
        for (exit, number) in taken {
            let Some(play) = self.plays.get(number).cloned().filter(|_| !self.stage.is_spent())
            else {
                continue;
            };
            let Some(at) = play.moves.iter().position(|it| it.exit() == Some(exit)) else {
                continue;
            };
            for (branch, across) in self.stage.cross_borders(&play, at) {
                let step = across.moves.get(at).filter(|it| it.visit.site == exit.0);
                let step = step.filter(|it| it.output.is_some_and(|output| output != exit.1));
                if step.is_some_and(|step| crossed.insert(state(&across, step, Some(branch)))) {
                    self.note(&across);
                    self.borders.push(self.plays.len());
                    self.plays.push(across.into());
                }
            }
        }
    }
}

fn shadow(stage: &Stage, play: &Play, (site, output): Exit) -> Option<usize> {
    let Node::Condition(node) = stage.sites.get(site)?.node else { return None };
    let branch = node.branches.get(output)?;
    play.moves.iter().filter(|step| step.visit.site == site).find_map(|step| {
        let holds = Solver { seen: &step.seen, setting: &play.setting }.holds(&branch.r#if)?;
        step.output.filter(|taken| holds && *taken < output)
    })
}

/// What a move's output depends on, roughly.
fn state(play: &Play, step: &Move, output: Option<usize>) -> u64 {
    let mut hasher = DefaultHasher::new();
    let asked = play.messages.get(step.turn).map(|said| said.visit.site);
    (step.visit.site, output, asked).hash(&mut hasher);
    step.seen.0.iter().for_each(|(name, value)| (name, value.view().source()).hash(&mut hasher));
    hasher.finish()
}
