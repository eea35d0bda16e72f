//! Turns a stored run into a test.

use cauce_flow::{Flow, Library, Scenario};
use cauce_json::{Kind, Values, View};

use crate::{
    Recording, expecting,
    explore::{Edit, Input, Plan, Sketch, Stage, Surrounds, Visit},
};

const MOST_STEPS: usize = 50_000;

/// A test that expects what `flow`, the version that ran, did.
///
/// The recording has `mask` in the place of each sensitive value. If it has any, the values are
/// made up again so that the run takes the same outputs, and nothing is given if none are found.
pub fn keep(flow: &Flow, library: &dyn Library, run: Recording, mask: &str) -> Option<Scenario> {
    let Recording { mut scenario, outcomes, .. } = run;
    if !cauce_json::Json::of(&scenario).view().source().contains(mask) {
        return Some(expecting(flow, scenario, library));
    }
    let (turns, mut mocks) =
        (std::mem::take(&mut scenario.turns), std::mem::take(&mut scenario.mocks));
    for values in [&mut scenario.memory, &mut scenario.identity, &mut scenario.variables] {
        values.retain(|_, value| !value.view().source().contains(mask));
    }
    scenario.open = turns.first().and_then(|turn| turn.open);
    let stage = Stage::new(flow, Surrounds { library, catalog: None, base: &scenario }, MOST_STEPS);

    let (mut route, mut edits, mut asked) = (Vec::new(), Vec::new(), Visit::OPENING);
    for (turn, outcome) in turns.iter().zip(&outcomes) {
        let said = turn.reading.iter().flat_map(|it| [&it.earlier, &it.attached, &it.values]);
        for (name, value) in said.flat_map(Values::iter) {
            edits.push(Edit::of(name, asked, Input::Said, unmasked(value.view(), mask)));
        }
        let mut calls = outcome.calls.iter();
        for step in &outcome.steps {
            let site = stage.find(step.flow.as_deref(), &step.node)?;
            asked = Visit { site, count: route.iter().filter(|(at, _)| *at == site).count() };
            let place = stage.sites.get(site)?;
            let Some(output) =
                place.outputs.iter().position(|it| Some(*it) == step.output.as_deref())
            else {
                continue;
            };
            route.push((site, output));
            if let cauce_flow::Node::Action(_) = place.node {
                let waiting = mocks.get_mut(&calls.next()?.tool).filter(|all| !all.is_empty())?;
                let body = waiting.remove(0).body.unwrap_or_default();
                let status = step.status.map_or(Sketch::NULL, |it| Sketch::number(it.into()));
                edits.push(Edit::new(asked, Input::Status, status));
                edits.push(Edit::new(asked, Input::Body, unmasked(body.view(), mask)));
            }
        }
    }
    let play = stage.steer(&stage.play(Plan::default().with(&edits)), &route, &mut |_| ())?;
    // The run may have been left waiting, where the play goes on.
    let last = play.moves.iter().filter(|it| it.output.is_some()).take(route.len()).last();
    let mut scenario = play.scenario.clone();
    scenario.turns.truncate(last.map_or(1, |it| it.turn + 1));
    Some(expecting(flow, scenario, library))
}

fn unmasked(value: View, mask: &str) -> Sketch {
    match value.kind() {
        Kind::List => Sketch::List(value.items().map(|it| unmasked(it, mask)).collect()),
        Kind::Object => Sketch::Object(
            value.entries().map(|(key, it)| (key.into(), unmasked(it, mask))).collect(),
        ),
        _ if value.as_text().is_some_and(|text| text.contains(mask)) => Sketch::Any,
        _ => Sketch::of(value),
    }
}
