//! Paths that take more turns than their flow allows.

use cauce_flow::{Code, Finding, Graph};
use cauce_locale::phrase;

use super::{Paths, Suspicion};
use crate::explore::Exit;

/// The longest path that repeats no node, for a customer who answers each question once.
pub(super) fn too_many<'a>(paths: &Paths<'a>) -> Vec<Suspicion<'a>> {
    let (flow, graph) = (paths.flow, &paths.graph);
    let waits = |position| paths.node(position).is_some_and(|node| flow.waits_at(node));
    // The turns taken on arrival at each node, and the output that led there.
    let mut longest: Vec<Option<(u32, Option<Exit>)>> = vec![None; flow.nodes.len()];
    let mut is_done = vec![false; flow.nodes.len()];
    for position in forward_order(graph) {
        is_done.get_mut(position).into_iter().for_each(|done| *done = true);
        let turns = longest.get(position).copied().flatten().map_or(1, |(turns, _)| turns);
        if turns == flow.max_turns && waits(position) {
            let mut route = vec![(position, 0)];
            while let Some((_, Some(exit))) = route.last().and_then(|it| *longest.get(it.0)?) {
                route.push(exit);
            }
            route.reverse();
            let limit = flow.max_turns;
            let message = phrase!(
                "on some path this answer would come after the limit of {limit} turns",
                "en algún camino esta respuesta llegaría después del límite de {limit} turnos"
            );
            let help = phrase!("raise `maxTurns`", "sube el máximo de turnos");
            let finding = Finding::new(Code::TooManyTurns, "", message).with_help(Some(help));
            return vec![paths.suspect(position, finding, route)];
        }
        for (output, (name, target)) in
            graph.outputs.get(position).into_iter().flatten().enumerate()
        {
            let turns = turns + u32::from(waits(position) && *name != "timeout");
            let onward = target.filter(|target| is_done.get(*target) == Some(&false));
            if let Some(best) = onward.and_then(|target| longest.get_mut(target))
                && best.is_none_or(|(most, _)| turns > most)
            {
                *best = Some((turns, Some((position, output))));
            }
        }
    }
    Vec::new()
}

/// The nodes that a path reaches, each before those that it leads to, but for loops.
fn forward_order(graph: &Graph) -> Vec<usize> {
    let (mut order, mut is_seen) = (Vec::new(), vec![false; graph.outputs.len()]);
    let mut stack: Vec<_> = graph.starts.iter().take(1).map(|start| (*start, 0)).collect();
    while let Some((position, output)) = stack.pop() {
        is_seen.get_mut(position).into_iter().for_each(|seen| *seen = true);
        match graph.outputs.get(position).and_then(|outputs| outputs.get(output)) {
            None => order.push(position),
            Some((_, target)) => {
                stack.push((position, output + 1));
                stack
                    .extend(target.filter(|it| is_seen.get(*it) == Some(&false)).map(|it| (it, 0)));
            }
        }
    }
    order.reverse();
    order
}
