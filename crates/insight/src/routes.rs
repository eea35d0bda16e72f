//! Searches in a flow's graph.

use std::collections::VecDeque;

use cauce_flow::Graph;

use crate::explore::Exit;

/// Whether to take an output from a state, and the state after it. States are below 4.
pub type Passage<'a> = &'a dyn Fn(Exit, usize) -> Option<usize>;

const STATES: usize = 4;

/// The shortest routes from some nodes, where what was met on the way is a small state.
pub struct Routes(Vec<Option<Arrival>>);

#[derive(Clone, Copy)]
enum Arrival {
    Origin,
    By { exit: Exit, state: usize },
}

impl Routes {
    pub fn new(graph: &Graph, origins: &[usize], passage: Passage) -> Self {
        let mut arrivals = vec![None; graph.outputs.len() * STATES];
        let mut pending: VecDeque<_> = origins.iter().map(|at| (*at, 0, Arrival::Origin)).collect();
        while let Some((node, state, arrival)) = pending.pop_front() {
            let Some(slot @ None) = arrivals.get_mut(node * STATES + state) else { continue };
            *slot = Some(arrival);
            for (output, (_, target)) in graph.outputs.get(node).into_iter().flatten().enumerate() {
                let exit = (node, output);
                if let Some((target, after)) = target.zip(passage(exit, state)) {
                    pending.push_back((target, after, Arrival::By { exit, state }));
                }
            }
        }
        Self(arrivals)
    }

    pub fn plain(graph: &Graph, origins: &[usize]) -> Self {
        Self::new(graph, origins, &|_, _| Some(0))
    }

    pub fn reaches(&self, node: usize) -> bool {
        self.0.iter().skip(node * STATES).take(STATES).any(Option::is_some)
    }

    /// To the node in any state, the lowest first.
    pub fn to(&self, mut node: usize) -> Option<Vec<Exit>> {
        let arrival = |node, state| *self.0.get(node * STATES + state)?;
        let mut state = (0..STATES).find(|state| arrival(node, *state).is_some())?;
        let mut route = Vec::new();
        while let Arrival::By { exit, state: before } = arrival(node, state)? {
            route.push(exit);
            (node, state) = (exit.0, before);
        }
        route.reverse();
        Some(route)
    }
}

pub fn target(graph: &Graph, (node, output): Exit) -> Option<usize> {
    graph.outputs.get(node)?.get(output)?.1
}

/// The groups of nodes that all lead to each other, each before those that lead to it.
pub fn rings(count: usize, edges: &mut dyn Iterator<Item = (usize, usize)>) -> Vec<Vec<usize>> {
    let mut graph = petgraph::graph::DiGraph::<(), (), usize>::default();
    (0..count).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(edges);
    let rings = petgraph::algo::kosaraju_scc(&graph).into_iter();
    rings.map(|ring| ring.iter().map(|node| node.index()).collect()).collect()
}
