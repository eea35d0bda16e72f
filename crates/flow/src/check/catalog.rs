//! What a workspace has, and whether a flow names only that.

use std::collections::HashSet;

use cauce_json::{Json, nearest};
use cauce_locale::{Phrase, phrase};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Code, Finding};
use crate::{Flow, Flows, Node};

/// What a workspace has for a flow to name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Catalog {
    pub tools: IndexMap<String, KnownTool>,
    pub skills: Vec<String>,
    /// Each published flow, with the flows that it calls.
    pub flows: IndexMap<String, Vec<String>>,
    /// The variables that those flows keep in a customer's memory.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remembered: Vec<String>,
}

impl Catalog {
    /// One that knows which tools write, and has no flow yet.
    pub fn library(&self) -> Flows {
        let writing = self.tools.iter().filter(|(_, tool)| tool.writes);
        Flows { writing_tools: writing.map(|(name, _)| name.clone()).collect(), ..Flows::default() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct KnownTool {
    /// The params that it cannot do without.
    pub params: Vec<String>,
    pub writes: bool,
    /// A sample response.
    pub sample: Option<Json>,
}

/// The tools, skills and flows that a node names.
pub(super) fn findings(node: &Node, flow: &Flow, catalog: Option<&Catalog>) -> Vec<Finding> {
    let unknown = |code, field, name: &str, known: Vec<&String>, message: Phrase| {
        vec![Finding::new(code, field, message).or_one_of(name, known)]
    };
    match (node, catalog) {
        (Node::Action(it), Some(catalog)) if !it.tool.trim().is_empty() => {
            let name = &it.tool;
            let Some(tool) = catalog.tools.get(name) else {
                let message =
                    phrase!("there is no tool `{name}`", "no existe la herramienta `{name}`");
                return unknown(
                    Code::UnknownTool,
                    "tool",
                    name,
                    catalog.tools.keys().collect(),
                    message,
                );
            };
            let missing = |param: &String| {
                let message = phrase!(
                    "`{name}` needs the param `{param}`",
                    "`{name}` necesita el parámetro `{param}`"
                );
                Finding::new(Code::MissingParam, "params", message).about(param)
            };
            tool.params
                .iter()
                .filter(|param| !it.params.contains_key(*param))
                .map(missing)
                .collect()
        }
        (Node::Delegate(it), _) if it.skill.is_empty() => unknown(
            Code::UnknownSkill,
            "skill",
            "",
            vec![],
            phrase!("no skill is chosen", "falta elegir la skill"),
        ),
        (Node::Delegate(it), Some(catalog)) if !catalog.skills.contains(&it.skill) => {
            let name = &it.skill;
            let message = phrase!("there is no skill `{name}`", "no existe la skill `{name}`");
            unknown(Code::UnknownSkill, "skill", name, catalog.skills.iter().collect(), message)
        }
        (Node::Subflow(it), _) if it.flow.is_empty() => unknown(
            Code::UnknownFlow,
            "flow",
            "",
            vec![],
            phrase!("no flow is chosen", "falta elegir el flujo"),
        ),
        (Node::Subflow(it), _) if leads_to(&it.flow, &flow.id, catalog) => {
            let name = &it.flow;
            let message = phrase!(
                "`{name}` leads back to this flow, and flows may not call each other in a ring",
                "`{name}` vuelve a llamar a este flujo, y los flujos no pueden llamarse en círculo"
            );
            vec![Finding::new(Code::EndlessLoop, "flow", message).about(name)]
        }
        (Node::Subflow(it), Some(catalog)) if !catalog.flows.contains_key(&it.flow) => {
            let name = &it.flow;
            let message = phrase!(
                "there is no published flow `{name}`",
                "no hay un flujo publicado `{name}`"
            );
            unknown(Code::UnknownFlow, "flow", name, catalog.flows.keys().collect(), message)
        }
        _ => Vec::new(),
    }
}

fn leads_to(from: &str, to: &str, catalog: Option<&Catalog>) -> bool {
    let (mut seen, mut pending) = (HashSet::new(), vec![from]);
    while let Some(id) = pending.pop() {
        let called = catalog.and_then(|catalog| catalog.flows.get(id)).filter(|_| seen.insert(id));
        pending.extend(called.into_iter().flatten().map(String::as_str));
        if id == to {
            return true;
        }
    }
    false
}

impl Finding {
    fn or_one_of<'a>(self, name: &str, known: impl IntoIterator<Item = &'a String>) -> Self {
        let meant =
            nearest(name, known.into_iter().map(String::as_str)).filter(|_| !name.is_empty());
        self.about(name).with_help(meant.map(Phrase::did_you_mean))
    }
}
