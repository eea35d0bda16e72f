//! Writes scenarios that take every output of a flow.
//!
//! A conversation is played through the real interpreter. Where it should have gone another way,
//! the condition is solved for the values that it saw, those values are traced back to the message
//! or response that gave them, and it is played again. Nothing is reported that did not run.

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
pub use satisfy::satisfy;
use search::Search;
pub use stage::Surrounds;
pub use unreached::{Obstacle, Unreached};

/// Steps through nodes, over all the conversations that are tried in vain.
const MOST_STEPS: usize = 1_000_000;
/// After what it is there to show, a scenario in a loop is cut short.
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
        let own = play.moves.iter().filter(|step| step.visit.site < flow.nodes.len());
        let new: Vec<_> =
            own.filter(|it| it.exit().is_some_and(|exit| taken.insert(exit))).collect();
        let mut scenario = play.scenario.clone();
        if let Some(last) = new.last().filter(|_| play.ran_out_of_turns()) {
            scenario.turns.truncate(last.turn + 1 + SPARE_TURNS);
        }
        let choices = |it: &Exit| stage.sites.get(it.0).is_some_and(|it| it.outputs.len() > 1);
        let route = play.route(usize::MAX).into_iter().filter(|it| it.0 < flow.nodes.len());
        let route: Vec<_> = route.filter(choices).collect();
        let telling = new.iter().filter_map(|step| step.exit()).rfind(choices);
        let name = telling.or(route.last().copied()).and_then(|(site, output)| {
            let site = stage.sites.get(site)?;
            Some(format!("{}:{}", site.id, site.outputs.get(output)?))
        });
        let name = format!("{}. {}", scenarios.len() + 1, name.as_ref().unwrap_or(&flow.id));
        scenarios.push(expecting(flow, Scenario { name: Some(name), ..scenario }, around.library));
    }
    Exploration { scenarios, unreached: unreached::list(&stage, &graph, &search, language) }
}

/// Few plays that take all that was taken: those at limits, and then each that adds an output.
fn choose(search: &Search, flow: &Flow) -> Vec<usize> {
    let exits = |number: &usize| {
        let moves = search.plays.get(*number).into_iter().flat_map(|play| &play.moves);
        moves.filter_map(|step| step.exit()).filter(|(site, _)| *site < flow.nodes.len())
    };
    let mut chosen = search.borders.clone();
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
