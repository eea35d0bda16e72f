//! The flow as a graph: what cannot be reached, and what cannot be left.

use cauce_locale::phrase;
use petgraph::{algo::kosaraju_scc, graph::DiGraph, visit::Dfs};

use super::{Code, Finding};
use crate::{Flow, Node};

/// Nodes are known by their position in the flow.
pub struct Graph<'a> {
    flow: &'a Flow,
    /// For each node, each output's name and the node behind it.
    pub outputs: Vec<Vec<(&'a str, Option<usize>)>>,
    pub starts: Vec<usize>,
}

impl<'a> Graph<'a> {
    pub fn new(flow: &'a Flow) -> Self {
        let position = |target: &Option<String>| flow.nodes.get_index_of(target.as_deref()?);
        let outputs = |node: &'a Node| {
            node.outputs().into_iter().map(|(name, target)| (name, position(target))).collect()
        };
        let nodes = flow.nodes.values();
        let starts = nodes.clone().enumerate().filter(|(_, node)| matches!(node, Node::Start(_)));
        Self {
            flow,
            outputs: nodes.map(outputs).collect(),
            starts: starts.map(|(at, _)| at).collect(),
        }
    }

    pub(super) fn findings(&self) -> Vec<Finding> {
        let mut graph = DiGraph::<(), (), usize>::default();
        self.outputs.iter().for_each(|_| _ = graph.add_node(()));
        for (from, outputs) in self.outputs.iter().enumerate() {
            graph.extend_with_edges(outputs.iter().filter_map(|(_, to)| Some((from, (*to)?))));
        }
        let mut found = Vec::new();
        for ring in kosaraju_scc(&graph) {
            let mut ring: Vec<_> = ring.iter().map(|node| node.index()).collect();
            ring.sort_unstable();
            if let Some((id, _)) = ring.first().and_then(|first| self.flow.nodes.get_index(*first))
                && self.is_trap(&ring)
            {
                let message = phrase!(
                    "this node is in a ring that never waits for the customer and has no way out",
                    "este nodo está en un ciclo que nunca espera al cliente y no tiene salida"
                );
                found.push(Finding::new(Code::EndlessLoop, "", message).in_node(id));
            }
        }

        let mut search = Dfs::empty(&graph);
        search
            .stack
            .extend(self.starts.iter().map(|start| petgraph::graph::NodeIndex::new(*start)));
        while search.next(&graph).is_some() {}
        for (position, id) in self.flow.nodes.keys().enumerate() {
            // With no start, that one error says it all.
            if !self.starts.is_empty() && !search.discovered.contains(position) {
                let message =
                    phrase!("no path leads to this node", "ningún camino llega a este nodo");
                found.push(Finding::new(Code::UnreachableNode, "", message).in_node(id));
            }
        }
        found
    }

    fn is_trap(&self, ring: &[usize]) -> bool {
        ring.iter().all(|position| {
            let may_wait =
                |(_, node)| self.flow.waits_at(node) || matches!(node, &Node::Subflow(_));
            let stays = |(name, to): &(&str, Option<usize>)| {
                // A node that never waits never times out.
                self.is_timeout(*position, name)
                    || to.is_some_and(|to| ring.binary_search(&to).is_ok())
            };
            let outputs = self.outputs.get(*position).map_or(&[][..], Vec::as_slice);
            let waits = self.flow.nodes.get_index(*position).is_some_and(may_wait);
            !waits && !outputs.is_empty() && outputs.iter().all(stays)
        })
    }

    fn is_timeout(&self, position: usize, output: &str) -> bool {
        let node = self.flow.nodes.get_index(position);
        output == "timeout" && node.is_some_and(|(_, node)| node.timeout().is_some())
    }
}
