//! The most that one run can cost.

use cauce_flow::{Flow, Graph, Library, Node};
use schemars::JsonSchema;
use serde::Serialize;

use crate::routes::rings;

const MOST_TURNS: u32 = 1_000;
const DEEPEST_SUBFLOW: usize = 4;

/// Upper bounds for one run, with every retry used. A customer's side questions, corrections and
/// attachments are apart, and a ring that never waits counts once a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WorstCase {
    /// From the customer.
    pub turns: u32,
    /// To the customer.
    pub messages: u32,
    /// For an agent with a model: one to read each turn, and one to word its messages.
    pub model_calls: u32,
}

pub fn worst_case(flow: &Flow, library: &dyn Library) -> WorstCase {
    let most = |count| Counter { flow, library, count, depth: 0 }.most();
    let turns = (1 + most(Count::Turns)).min(flow.max_turns.saturating_add(1));
    let model_calls = turns + most(Count::Worded).min(turns);
    WorstCase { turns, messages: most(Count::Messages), model_calls }
}

#[derive(Clone, Copy, PartialEq)]
enum Count {
    Turns,
    Messages,
    Worded,
}

#[derive(Clone, Copy)]
struct Counter<'a> {
    flow: &'a Flow,
    library: &'a dyn Library,
    count: Count,
    depth: usize,
}

impl Counter<'_> {
    /// Works back from no turns left. Within a turn, a ring of nodes is taken as one.
    fn most(self) -> u32 {
        let graph = Graph::new(self.flow);
        let nodes: Vec<_> = self.flow.nodes.values().zip(&graph.outputs).collect();
        let costs: Vec<_> = nodes.iter().map(|(node, _)| self.cost(node)).collect();
        let passes = |node: &Node, output: &str| match node {
            Node::Collect(it) => !it.always_ask || output == "timeout",
            _ => !self.flow.waits_at(node) || output == "timeout",
        };
        let mut edges = nodes.iter().enumerate().flat_map(|(from, (node, outputs))| {
            let passing = outputs.iter().filter(|(output, _)| passes(node, output));
            passing.filter_map(move |(_, to)| Some((from, (*to)?)))
        });
        let rings = rings(nodes.len(), &mut edges);
        let handoff = u32::from(self.count == Count::Messages);
        let mut left: Vec<Vec<u32>> = vec![vec![handoff; nodes.len()]];
        for _ in 0..self.flow.max_turns.min(MOST_TURNS) {
            let mut now = vec![0; nodes.len()];
            for ring in &rings {
                let (mut inside, mut onward) = (0u32, 0);
                for (&(node, outputs), &cost) in
                    ring.iter().filter_map(|at| nodes.get(*at).zip(costs.get(*at)))
                {
                    let is_question = matches!(node, Node::Collect(_));
                    inside = inside.saturating_add(if is_question { 0 } else { cost });
                    for (output, target) in outputs {
                        let at = |row: &[u32]| {
                            target.and_then(|it| row.get(it).copied()).unwrap_or(handoff)
                        };
                        let prompt = if is_question { cost } else { 0 };
                        if passes(node, output) {
                            onward = onward.max(
                                at(&now).saturating_add(prompt * u32::from(*output == "timeout")),
                            );
                        }
                        for (waits, row) in (1..=self.waits(node)).zip(left.iter().rev()) {
                            let each = prompt + u32::from(self.count == Count::Turns);
                            onward = onward.max(at(row).saturating_add(waits * each));
                        }
                    }
                }
                for position in ring {
                    now.get_mut(*position)
                        .into_iter()
                        .for_each(|it| *it = inside.saturating_add(onward));
                }
            }
            left.push(now);
        }
        let from_start = graph.starts.first().and_then(|start| left.last()?.get(*start));
        from_start.copied().unwrap_or(handoff)
    }

    fn waits(self, node: &Node) -> u32 {
        match node {
            Node::Collect(it) => it.max_retries.saturating_add(1).min(MOST_TURNS),
            _ => self.flow.waits_at(node).into(),
        }
    }

    /// Of passing through a node, or of asking its question once.
    fn cost(self, node: &Node) -> u32 {
        match (node, self.count) {
            (Node::Subflow(it), _) if self.depth < DEEPEST_SUBFLOW => {
                let inner = self.library.flow(&it.flow).filter(|inner| inner.id != self.flow.id);
                inner.map_or(0, |flow| Self { flow, depth: self.depth + 1, ..self }.most())
            }
            (Node::Collect(_) | Node::Reply(_) | Node::Escalate(_), Count::Messages) => 1,
            (Node::Collect(it), Count::Worded) => it.ask.is_some().into(),
            (Node::Reply(it), Count::Worded) => it.rewrite.into(),
            _ => 0,
        }
    }
}
