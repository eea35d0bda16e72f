//! Writes scenarios that take every output of a flow.
//!
//! A conversation is played through the real interpreter. Where it should have gone another way,
//! the condition is solved for the values that it saw, those values are traced back to the message
//! or response that gave them, and it is played again. Nothing is reported that did not run.

mod borders;
mod invert;
mod needs;
mod origin;
mod plan;
mod play;
mod satisfy;
mod search;
mod sketch;
mod solve;
mod stage;
mod steer;
mod sweep;
mod unreached;

use std::collections::HashSet;

use cauce_flow::{Expectation, FinalExpectation, Flow, Graph, Library, Scenario, simulate};
use cauce_locale::Language;
use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use self::{
    needs::of_node as needs_of,
    plan::{Edit, Input, Plan, Visit},
    play::{Exit, Play},
    sketch::Sketch,
    stage::{Stage, reads, with_inverter},
};
use play::Move;
pub use satisfy::satisfy;
use search::Search;
pub use stage::Surrounds;
pub use unreached::{Obstacle, Unreached};

/// Steps through nodes, over all the conversations that are tried in vain.
const MOST_STEPS: usize = 1_000_000;
/// After what it is there to show, a long scenario or one in a loop is cut short.
const SPARE_TURNS: usize = 2;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Exploration {
    /// Each expects exactly what the flow does now.
    pub scenarios: Vec<Scenario>,
    pub unreached: Vec<Unreached>,
}

/// The flow may have problems. `language` is that of the reasons.
///
/// Each output that ends a run needs a conversation from the start, so a long flow's scenarios are
/// large. A host with little memory says how many steps they may have in all.
pub fn explore(
    flow: &Flow,
    around: Surrounds,
    language: Language,
    most_steps: Option<usize>,
) -> Exploration {
    let (stage, graph) = (Stage::new(flow, around, MOST_STEPS), Graph::new(flow));
    let search = Search::run(&stage, &graph, most_steps.unwrap_or(usize::MAX));
    let mut taken = HashSet::new();
    let mut scenarios = Vec::new();
    for number in choose(&search, flow) {
        let Some(play) = search.plays.get(number) else { continue };
        let border = search.borders.get(&number).copied();
        let own = || play.moves.iter().enumerate().filter(|it| it.1.visit.site < flow.nodes.len());
        let shown = own().filter(|(position, step)| {
            step.exit().is_some_and(|exit| taken.insert(exit)) || Some(*position) == border
        });
        let shown: Vec<_> = shown.map(|(_, step)| step).collect();
        let mut scenario = play.scenario.clone();
        let is_long = play.ran_out_of_turns() || play.moves.len() >= sweep::LONG;
        if let Some(last) = shown.last().filter(|_| is_long) {
            scenario.turns.truncate(last.turn + 1 + SPARE_TURNS);
        }
        let steps = own().map(|(_, step)| step).chain(shown);
        let title = steps.rev().find_map(|step| choice(&stage, step));
        let name = format!("{}. {}", scenarios.len() + 1, title.as_ref().unwrap_or(&flow.id));
        scenarios.push(expecting(flow, Scenario { name: Some(name), ..scenario }, around.library));
    }
    Exploration { scenarios, unreached: unreached::list(&stage, &graph, &search, language) }
}

/// `node:output`, if the node has other outputs too.
fn choice(stage: &Stage, step: &Move) -> Option<String> {
    let site = stage.sites.get(step.visit.site).filter(|site| site.outputs.len() > 1)?;
    Some(format!("{}:{}", site.id, site.outputs.get(step.output?)?))
}

/// Few plays that take all that was taken: those at limits, and then each that adds an output.
fn choose(search: &Search, flow: &Flow) -> Vec<usize> {
    let exits = |number: &usize| {
        let moves = search.plays.get(*number).into_iter().flat_map(|play| &play.moves);
        moves.filter_map(|step| step.exit()).filter(|(site, _)| *site < flow.nodes.len())
    };
    let mut chosen = Vec::from_iter(search.borders.keys().copied());
    let mut taken: HashSet<_> = chosen.iter().flat_map(exits).collect();
    // A conversation that comes to an end makes a better test than one that is cut off.
    for wants_ending in [true, false] {
        for (number, play) in search.plays.iter().enumerate() {
            let before = taken.len();
            taken.extend(exits(&number).filter(|_| play.ran_out_of_turns() != wants_ending));
            chosen.extend((taken.len() > before).then_some(number));
        }
    }
    chosen.sort_unstable();
    chosen
}

/// The scenario, expecting exactly what the flow does in it.
pub fn expecting(flow: &Flow, mut scenario: Scenario, library: &dyn Library) -> Scenario {
    let simulation = simulate(flow, &scenario, library);
    scenario.turns.truncate(simulation.turns.len());
    for (turn, played) in scenario.turns.iter_mut().zip(&simulation.turns) {
        turn.expect = Some(Expectation::from(&played.outcome));
    }
    let (variables, memory) = (Some(simulation.variables), Some(simulation.memory));
    Scenario { expect: Some(FinalExpectation { variables, memory }), ..scenario }
}
