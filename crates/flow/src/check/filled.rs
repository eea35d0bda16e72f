//! Which variables are filled on every path to each node.

use std::collections::VecDeque;

use cauce_locale::phrase;
use cauce_template::{Comparison, Condition, Structure, Test, What};
use fixedbitset::FixedBitSet;

use super::{Code, Finding, Graph, Uses};
use crate::{Flow, Node};

pub(super) fn findings(flow: &Flow, graph: &Graph, uses: &[Uses]) -> Vec<Finding> {
    let mut found = Vec::new();
    for ((id, uses), known) in flow.nodes.keys().zip(uses).zip(on_arrival(flow, graph)) {
        let Some(mut known) = known else { continue };
        for mention in &uses.mentions {
            let What::Variable { expression, needed: true } = mention.what else { continue };
            let name = &expression.path.root;
            if flow.variables.get_index_of(name).is_some_and(|variable| !known.put(variable)) {
                let message = phrase!(
                    "`{name}` may be empty here: some path arrives without filling it",
                    "`{name}` puede estar vacía aquí: algún camino llega sin llenarla"
                );
                let help = phrase!(
                    "collect it first, test it in a condition, or add `| default:…`",
                    "pídela antes, compruébala en una condición o agrega `| default:…`"
                );
                let finding = Finding::new(Code::MaybeEmpty, &mention.field, message).about(name);
                found.push(finding.with_help(Some(help)).at(expression.span.clone()).in_node(id));
            }
        }
    }
    found
}

/// Nothing for a node that no path reaches.
fn on_arrival(flow: &Flow, graph: &Graph) -> Vec<Option<FixedBitSet>> {
    let mut known: Vec<Option<FixedBitSet>> = vec![None; flow.nodes.len()];
    let nothing = FixedBitSet::with_capacity(flow.variables.len());
    let mut pending: VecDeque<_> = graph.starts.iter().map(|at| (*at, nothing.clone())).collect();
    while let Some((position, mut filled)) = pending.pop_front() {
        let (Some(here), Some((_, node)), Some(outputs)) =
            (known.get_mut(position), flow.nodes.get_index(position), graph.outputs.get(position))
        else {
            continue;
        };
        if let Some(before) = here {
            if before.is_subset(&filled) {
                continue;
            }
            filled.intersect_with(before);
        }
        for (index, (output, target)) in outputs.iter().enumerate() {
            let mut after = filled.clone();
            leave(node, index, output, &mut |name, is_filled| {
                flow.variables
                    .get_index_of(name)
                    .into_iter()
                    .for_each(|it| after.set(it, is_filled));
            });
            pending.extend(target.map(|target| (target, after)));
        }
        *here = Some(filled);
    }
    known
}

/// Tells `set` what taking this output says about each variable.
fn leave(node: &Node, index: usize, output: &str, set: &mut dyn FnMut(&str, bool)) {
    match node {
        Node::Collect(it) => {
            set(
                &it.variable,
                output == "obtained" || (output == "missing" && it.default.is_some()),
            );
        }
        Node::Action(it) => it.saved().for_each(|name| set(name, output == "ok")),
        Node::Set(it) => {
            it.clear.iter().for_each(|name| set(name, false));
            it.values.keys().for_each(|name| set(name, true));
        }
        Node::Subflow(it) => it.outputs.0.keys().for_each(|name| set(name, true)),
        Node::Condition(it) => {
            for (position, branch) in it.branches.iter().enumerate().take(index + 1) {
                implied(&branch.r#if, position == index)
                    .into_iter()
                    .for_each(|name| set(name, true));
            }
        }
        _ => {}
    }
}

/// The variables that must be filled for the condition to give this result.
fn implied(condition: &Condition, result: bool) -> Vec<&str> {
    match (condition, result) {
        (Condition::Not(opposite), _) => implied(opposite, !result),
        (Condition::And(all), true) | (Condition::Or(all), false) => {
            all.iter().flat_map(|each| implied(each, result)).collect()
        }
        (Condition::And(any) | Condition::Or(any), _) => {
            let each = any.iter().map(|each| implied(each, result));
            let common = |all: Vec<_>, next: Vec<_>| {
                all.into_iter().filter(|it| next.contains(it)).collect()
            };
            each.reduce(common).unwrap_or_default()
        }
        (Condition::Test { subject, test }, _) => {
            let plain = subject.sole_marker().filter(|marker| marker.filters.is_empty());
            plain
                .filter(|_| for_empty(test) == Some(!result))
                .map(|it| &*it.path.root)
                .into_iter()
                .collect()
        }
        (Condition::Incomplete(_), _) => Vec::new(),
    }
}

/// What the test gives for an empty value, where that is certain.
fn for_empty(test: &Test) -> Option<bool> {
    let is_filled = |value: &Structure| match value {
        Structure::Literal(json) => !json.is_empty(),
        Structure::Text(text) => text.as_literal().is_some() && !text.is_blank(),
        _ => false,
    };
    match test {
        Test::Empty => Some(true),
        Test::Compare(Comparison::Equal, value) => is_filled(value).then_some(false),
        Test::Compare(Comparison::NotEqual, value) => is_filled(value).then_some(true),
        Test::In(Structure::List(values)) => values.iter().all(is_filled).then_some(false),
        Test::In(_) | Test::Matches(_) | Test::MatchesRendered(_) => None,
        _ => Some(false),
    }
}
