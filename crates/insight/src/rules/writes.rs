//! Actions that change something at the company.

use std::collections::HashSet;

use cauce_flow::{Code, Finding, Node, Type};
use cauce_locale::phrase;

use super::{Paths, Suspicion};
use crate::{
    explore::{Edit, Exit, Input, Sketch, Stage, Visit},
    routes::{Routes, target},
};

const OBTAINED: usize = 0;

impl Paths<'_> {
    /// The variable of the confirmation that is answered by taking this output.
    fn confirmation(&self, (position, output): Exit) -> Option<&str> {
        match self.node(position)? {
            Node::Collect(it) if it.always_ask && output == OBTAINED => Some(&it.variable),
            _ => None,
        }
    }
}

/// A yes or no only confirms anything once a condition has looked at it.
pub(super) fn unconfirmed<'a>(paths: &Paths<'a>) -> Vec<Suspicion<'a>> {
    const ASKED: usize = 1;
    let writes = paths.actions(true);
    if writes.is_empty() {
        return Vec::new();
    }
    let exits = (0..paths.flow.nodes.len()).map(|position| (position, OBTAINED));
    let answers: HashSet<_> = exits.filter_map(|exit| paths.confirmation(exit)).collect();
    let is_boolean =
        |name| paths.flow.variables.get(name).is_some_and(|it| it.r#type == Type::Boolean);
    let routes = Routes::new(&paths.graph, &paths.graph.starts, &|exit, state| {
        let is_condition = matches!(paths.node(exit.0), Some(Node::Condition(_)));
        match paths.confirmation(exit) {
            Some(name) => is_boolean(name).then_some(ASKED),
            None if state == ASKED && is_condition && paths.reads_any(exit.0, &answers) => None,
            None => Some(state),
        }
    });
    let suspect = |(position, action): (usize, &cauce_flow::node::Action)| {
        let (route, tool) = (routes.to(position)?, &action.tool);
        let message = phrase!(
            "`{tool}` changes something, and some path gets here with no confirmation",
            "`{tool}` modifica algo, y algún camino llega aquí sin confirmación"
        );
        let help = phrase!(
            "ask first with an `alwaysAsk` question, and test its answer in a condition",
            "antes haz una pregunta que se haga siempre, y comprueba la respuesta en una condición"
        );
        let finding = Finding::new(Code::UnconfirmedWrite, "tool", message).about(tool);
        let route = [route, vec![(position, 0)]].concat();
        Some(paths.suspect(position, finding.with_help(Some(help)), route))
    };
    writes.into_iter().filter_map(suspect).collect()
}

pub(super) fn repeated<'a>(paths: &Paths<'a>) -> Vec<Suspicion<'a>> {
    let suspect = |(position, action): (usize, &cauce_flow::node::Action)| {
        let (output, back) = [0, 1].into_iter().find_map(|output| {
            let next = target(&paths.graph, (position, output))?;
            Some((output, Routes::plain(&paths.graph, &[next]).to(position)?))
        })?;
        let tool = &action.tool;
        let message = phrase!(
            "a loop comes back to `{tool}`, so its change can be made twice",
            "un ciclo vuelve a `{tool}`, así que su cambio puede hacerse dos veces"
        );
        let finding = Finding::new(Code::RepeatedWrite, "tool", message).about(tool);
        let route = [paths.from_start.to(position)?, vec![(position, output)], back].concat();
        Some(paths.suspect(position, finding, route))
    };
    paths.actions(true).into_iter().filter_map(suspect).collect()
}

/// Memory is safe to act on once the customer has seen it and then answered a confirmation.
pub(super) fn remembered<'a>(paths: &Paths<'a>) -> Vec<Suspicion<'a>> {
    const SHOWN: usize = 1;
    let (writes, mut found) = (paths.actions(true), Vec::new());
    let elsewhere = paths.catalog.iter().flat_map(|catalog| &catalog.remembered);
    let kept: HashSet<_> = paths.flow.remembered().chain(elsewhere).collect();
    for (name, variable) in &paths.flow.variables {
        if writes.is_empty()
            || variable.is_closed
            || variable.identity.is_some()
            || !kept.contains(name)
        {
            continue;
        }
        let derived = paths.derived(HashSet::from([name.as_str()]), true);
        let routes = Routes::new(&paths.graph, &paths.graph.starts, &|exit, state| {
            let state = if paths.shows(exit.0, &derived) { SHOWN } else { state };
            let is_forgotten = match paths.node(exit.0)? {
                Node::Set(it) => it.clear.contains(name),
                Node::Collect(it) => it.variable == *name && (it.always_ask || exit.1 != OBTAINED),
                _ => false,
            };
            let is_confirmed = state == SHOWN && paths.confirmation(exit).is_some();
            (!is_forgotten && !is_confirmed).then_some(state)
        });
        for (position, action) in writes.iter().filter(|(at, _)| paths.reads_any(*at, &derived)) {
            let Some(route) = routes.to(*position) else { continue };
            let tool = &action.tool;
            let message = phrase!(
                "`{name}` may come from an earlier conversation, and reach `{tool}` unconfirmed",
                "`{name}` puede venir de otra conversación, y llegar a `{tool}` sin confirmar"
            );
            let help = phrase!(
                "show it in the confirmation, or clear it before asking",
                "muéstrala en la confirmación, o vacíala antes de pedirla"
            );
            let finding = Finding::new(Code::RememberedWrite, "params", message).about(name);
            let route = [route, vec![(*position, 0)]].concat();
            let mut suspicion = paths.suspect(*position, finding.with_help(Some(help)), route);
            suspicion.setup.push(Box::new(move |stage: &Stage| {
                let value = Sketch::of(stage.usual_value(stage.flow, name).view());
                Edit::of(name, Visit::OPENING, Input::Memory, value)
            }));
            found.push(suspicion);
        }
    }
    found
}
