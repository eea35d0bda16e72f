//! The outputs that no conversation was found for, and why.

use cauce_flow::{Graph, Node};
use cauce_locale::{Language, Phrase, phrase};
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    play::Exit,
    search::{Record, Search},
    stage::{Site, Stage},
};
use crate::routes::Routes;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Unreached {
    pub node: String,
    pub output: String,
    pub reason: Obstacle,
    /// The earlier branch, for `shadowed`: its id, or `node:id` if it is another node's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Obstacle {
    /// No output leads to the node.
    NoPath,
    /// The outputs that lead to the node are unreached too.
    NodeUnreached,
    Shadowed,
    /// The timeout of a node that does not wait.
    NeverWaits,
    MaxTurns,
    /// The node failed every time.
    Fails,
    /// The scenarios had all the steps that they may have here.
    TooLarge,
    /// The search gave up, so a conversation may exist.
    NotFound,
}

pub(super) fn list(
    stage: &Stage,
    graph: &Graph,
    search: &Search,
    language: Language,
) -> Vec<Unreached> {
    let reachable = Routes::plain(graph, &graph.starts);
    let (mut visited, mut failed) =
        (vec![false; stage.sites.len()], vec![false; stage.sites.len()]);
    for play in &search.plays {
        let mark = |all: &mut [bool], site: usize| all.get_mut(site).map(|it| *it = true);
        play.moves.iter().for_each(|step| _ = mark(&mut visited, step.visit.site));
        let last = play.moves.last().filter(|_| play.reason.as_deref() == Some("flow_error"));
        last.and_then(|step| mark(&mut failed, step.visit.site));
    }
    let mut all = Vec::new();
    for (position, site) in stage.sites.iter().take(stage.flow.nodes.len()).enumerate() {
        for (index, output) in site.outputs.iter().enumerate() {
            let exit: Exit = (position, index);
            let Some(record) = search.record(exit).filter(|it| it.taken_by.is_none()) else {
                continue;
            };
            let reason = match (visited.get(position), failed.get(position)) {
                _ if !reachable.reaches(position) => Obstacle::NoPath,
                _ if search.room == 0 => Obstacle::TooLarge,
                _ if stage.is_spent() => Obstacle::NotFound,
                (Some(false), _) => Obstacle::NodeUnreached,
                (_, has_failed) => at_node(site, output, record, has_failed == Some(&true)),
            };
            let by = record.shadow.filter(|_| reason == Obstacle::Shadowed);
            let by = by.and_then(|(at, output)| {
                let (other, own) = (stage.sites.get(at)?, stage.flow.nodes.len());
                let output = other.outputs.get(output)?;
                Some(match at {
                    _ if at == position => (*output).to_owned(),
                    _ if at < own => format!("{}:{output}", other.id),
                    _ => format!("{}/{}:{output}", other.flow.id, other.id),
                })
            });
            let message =
                reason.explain(by.as_deref().unwrap_or_default()).get(language).to_owned();
            all.push(Unreached {
                node: site.id.into(),
                output: (*output).into(),
                reason,
                by,
                message,
            });
        }
    }
    all
}

fn at_node(site: &Site, output: &str, record: &Record, has_failed: bool) -> Obstacle {
    match site.node {
        _ if record.shadow.is_some() => Obstacle::Shadowed,
        Node::Reply(_) if output == "timeout" && !site.flow.waits_at(site.node) => {
            Obstacle::NeverWaits
        }
        _ if record.ran_out_of_turns => Obstacle::MaxTurns,
        _ if has_failed => Obstacle::Fails,
        _ => Obstacle::NotFound,
    }
}

impl Obstacle {
    fn explain(self, by: &str) -> Phrase {
        match self {
            Self::NoPath => {
                phrase!("no path leads to this node", "ningún camino llega a este nodo")
            }
            Self::NodeUnreached => phrase!(
                "no conversation was found that gets to this node",
                "no se encontró una conversación que llegue a este nodo"
            ),
            Self::Shadowed => phrase!(
                "whatever would take this output takes `{by}` first",
                "lo que tomaría esta salida toma antes `{by}`"
            ),
            Self::NeverWaits => phrase!(
                "this node does not wait, so it never times out",
                "este nodo no espera, así que su plazo nunca vence"
            ),
            Self::MaxTurns => phrase!(
                "the run is out of turns before it gets here",
                "los turnos se agotan antes de llegar aquí"
            ),
            Self::Fails => phrase!(
                "the node fails before it takes this output",
                "el nodo falla antes de tomar esta salida"
            ),
            Self::TooLarge => phrase!(
                "the flow is too long to explore whole here: use `cauce explore`",
                "el flujo es demasiado largo para explorarlo entero aquí: usa `cauce explore`"
            ),
            Self::NotFound => phrase!(
                "no answers or responses were found that take this output",
                "no se encontraron respuestas ni datos que tomen esta salida"
            ),
        }
    }
}
