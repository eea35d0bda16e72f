//! Collects plays until every output is taken, or no idea is left.

use std::{
    collections::{BTreeMap, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
    rc::Rc,
};

use cauce_flow::{Graph, Node, node::Branch};
use fastrand::Rng;

use super::{
    plan::Plan,
    play::{Exit, Move, Play},
    solve::{Seen, Solver},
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
    /// An earlier branch, of this node or another, that was taken while this one held too.
    pub shadow: Option<Exit>,
    pub ran_out_of_turns: bool,
}

pub struct Search<'a, 's> {
    pub stage: &'s Stage<'a>,
    pub graph: &'s Graph<'s>,
    pub plays: Vec<Rc<Play<'a>>>,
    /// Those that stand right beside a limit, each with the position of its last move that does.
    pub borders: BTreeMap<usize, usize>,
    /// By site and output.
    pub records: Vec<Vec<Record>>,
    /// The states in which nodes were met, and then those from which outputs were aimed at.
    states: HashSet<u64>,
    expanded: usize,
    /// How many more steps the plays that are kept may have.
    pub room: usize,
}

impl<'a, 's> Search<'a, 's> {
    pub fn run(stage: &'s Stage<'a>, graph: &'s Graph<'s>, room: usize) -> Self {
        let records = stage.sites.iter().map(|it| vec![Record::default(); it.outputs.len()]);
        let (plays, borders, states) = Default::default();
        let mut search = Self {
            stage,
            graph,
            plays,
            borders,
            records: records.collect(),
            states,
            expanded: 0,
            room,
        };
        let usual = stage.play(Plan::default());
        search.note(&usual);
        search.push(usual, true);
        search.expand();
        search.take_detours();
        search.find_borders();
        search
    }

    pub fn record(&self, (site, output): Exit) -> Option<&Record> {
        self.records.get(site)?.get(output)
    }

    fn record_mut(&mut self, (site, output): Exit) -> Option<&mut Record> {
        self.records.get_mut(site)?.get_mut(output)
    }

    pub fn untaken(&self, site: usize) -> impl Iterator<Item = Exit> {
        let records = self.records.get(site).into_iter().flatten().enumerate();
        records.filter(|(_, it)| it.taken_by.is_none()).map(move |(output, _)| (site, output))
    }

    /// Says whether the play takes a new output, or meets in a new state a node that has one left.
    pub fn note(&mut self, play: &Play) -> bool {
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

    /// Says whether it took a new output.
    pub fn keep(&mut self, play: Play<'a>) -> bool {
        let is_fruitful = self.takes_more(&play);
        if self.note(&play) {
            self.push(play, is_fruitful);
        }
        is_fruitful
    }

    /// A play that will be a scenario is the job itself, so only the others use up the budget.
    pub fn push(&mut self, play: Play<'a>, is_fruitful: bool) {
        self.room = self.room.saturating_sub(play.moves.len());
        let refund = if is_fruitful { play.moves.len() } else { 0 };
        self.stage.budget.update(|left| if self.room == 0 { 0 } else { left + refund });
        self.plays.push(play.into());
    }

    fn takes_more(&self, play: &Play) -> bool {
        let is_untaken = |exit| self.record(exit).is_some_and(|it| it.taken_by.is_none());
        play.moves.iter().filter_map(Move::exit).any(is_untaken)
    }

    fn expand(&mut self) {
        while let Some(play) = self.plays.get(self.expanded).cloned() {
            self.expanded += 1;
            self.sweep(&play);
            for (position, step) in play.moves.iter().enumerate() {
                // A node that waits has another move when it leaves.
                if play.moves.get(position + 1).is_some_and(|next| next.visit == step.visit) {
                    continue;
                }
                for exit in self.untaken(step.visit.site).collect::<Vec<_>>() {
                    let is_new = self.states.insert(state(&play, step, Some(exit.1)));
                    let is_spent = self.stage.is_spent();
                    let record = self.record_mut(exit).filter(|it| is_new && it.taken_by.is_none());
                    if let Some(record) =
                        record.filter(|record| record.aims < MOST_AIMS && !is_spent)
                    {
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
            if lucky.is_empty() && self.takes_more(play) {
                lucky.push(play.plan.clone());
            }
            if let Some(record) = self.record_mut(exit) {
                record.shadow = record.shadow.or_else(|| shadow(stage, from, play, exit));
                let last = play.moves.last().map(|it| it.visit.site);
                record.ran_out_of_turns |= play.ran_out_of_turns() && last == Some(exit.0);
            }
        };
        watch(from);
        stage.steer(from, route, &mut watch).into_iter().for_each(|play| _ = self.keep(play));
        lucky.into_iter().for_each(|plan| _ = self.keep(stage.play(plan)));
    }

    /// An output may need a state that only another way in gives: a value that was never
    /// collected, another `set`, one more time round a loop.
    fn take_detours(&mut self) {
        let graph = self.graph;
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
}

/// The earlier branch that the play took, at the output's node or at one before it, although its
/// values would have taken the output. `from` is a play that gets to the node.
fn shadow(stage: &Stage, from: &Play, play: &Play, (site, output): Exit) -> Option<Exit> {
    let Node::Condition(node) = stage.sites.get(site)?.node else { return None };
    let holds =
        |seen: &Seen, branch: &Branch| Solver { seen, setting: &play.setting }.holds(&branch.r#if);
    let mut visits = play.moves.iter().filter(|step| step.visit.site == site).peekable();
    if visits.peek().is_some() {
        let branch = node.branches.get(output)?;
        let earlier = visits.filter(|step| step.output.is_some_and(|taken| taken < output));
        return earlier.filter(|step| holds(&step.seen, branch) == Some(true)).find_map(Move::exit);
    }
    let is_condition = |step: &Move| {
        stage.sites.get(step.visit.site).is_some_and(|it| matches!(it.node, Node::Condition(_)))
    };
    let parting =
        from.moves.iter().zip(&play.moves).position(|(one, other)| one.exit() != other.exit())?;
    let diverted = play.moves.get(parting).filter(|step| is_condition(step))?;
    let mut seen = from.moves.iter().find(|step| step.visit.site == site)?.seen.clone();
    let is_own = |step: &&Move| step.visit.site < stage.flow.nodes.len();
    seen.0.extend(
        play.moves.iter().take(parting + 1).filter(is_own).flat_map(|it| it.seen.0.clone()),
    );
    let taken = node.branches.iter().position(|branch| holds(&seen, branch) == Some(true));
    diverted.exit().filter(|_| taken.unwrap_or(node.branches.len()) == output)
}

/// What a move's output depends on, roughly.
pub fn state(play: &Play, step: &Move, output: Option<usize>) -> u64 {
    let mut hasher = DefaultHasher::new();
    let asked = play.messages.get(step.turn).map(|said| said.visit.site);
    (step.visit.site, output, asked).hash(&mut hasher);
    step.seen.0.iter().for_each(|(name, value)| (name, value.view().source()).hash(&mut hasher));
    hasher.finish()
}
