//! Lists everything that is wrong with a flow.

mod arguments;
mod catalog;
mod filled;
mod graph;
mod problem;
mod uses;

use std::collections::HashSet;

use cauce_locale::{Language, phrase};
use cauce_template::{SyntaxError, What};

pub use catalog::{Catalog, KnownTool};
pub use graph::Graph;
pub use problem::{Code, Finding, Problem, Severity};
pub use uses::Uses;

use crate::{Flow, Node};

/// Starts the id of a node that stands in for work still to be done.
pub const PLACEHOLDER: &str = "unconverted_";
/// Each compares a name with all the others.
const MAX_SUGGESTIONS: usize = 100;

/// Every problem at once, errors first. Without a catalog, no tool, skill or flow is unknown.
pub fn check(flow: &Flow, catalog: Option<&Catalog>, language: Language) -> Vec<Problem> {
    let uses: Vec<_> = flow.nodes.values().map(|node| Uses::of(node, flow)).collect();
    let graph = Graph::new(flow);
    let mut findings = outline(flow);
    for ((id, node), uses) in flow.nodes.iter().zip(&uses) {
        let found = [
            outputs(node, flow),
            fields(node),
            placeholder(id),
            timeout(node, flow),
            names(uses, flow),
            arguments::findings(uses, flow),
            catalog::findings(node, flow, catalog),
        ];
        findings.extend(found.into_iter().flatten().map(|finding| finding.in_node(id)));
    }
    findings.iter_mut().take(MAX_SUGGESTIONS).for_each(|finding| finding.suggest(flow));
    findings.extend(graph.findings());
    findings.extend(filled::findings(flow, &graph, &uses));
    let mut problems: Vec<_> = findings.into_iter().map(|it| it.located(flow, language)).collect();
    problems.retain(|problem| problem.is_error() || !flow.allow.contains(&problem.code));
    problems.sort_by_key(|problem| problem.severity);
    problems
}

fn outline(flow: &Flow) -> Vec<Finding> {
    let mut found = Vec::new();
    let starts = flow.nodes.values().filter(|node| matches!(node, Node::Start(_))).count();
    if starts == 0 {
        let message = phrase!("the flow has no start node", "el flujo no tiene nodo de inicio");
        found.push(Finding::new(Code::NoStart, "nodes", message));
    } else if starts > 1 {
        let message = phrase!(
            "the flow has {starts} start nodes, and needs exactly one",
            "el flujo tiene {starts} nodos de inicio, y necesita solo uno"
        );
        found.push(Finding::new(Code::ManyStarts, "nodes", message));
    }
    if flow.when.trim().is_empty() {
        let message =
            phrase!("`when` must say when the flow applies", "falta decir cuándo aplica el flujo");
        found.push(Finding::new(Code::MissingWhen, "when", message));
    }
    for (name, variable) in &flow.variables {
        if let Some(Err(error)) = &variable.pattern {
            let message = phrase!(
                "bad pattern for `{name}`: {error}",
                "patrón inválido en `{name}`: {error}"
            );
            found.push(
                Finding::new(Code::BadPattern, &format!("variables.{name}.pattern"), message)
                    .about(name),
            );
        }
    }
    found
}

fn outputs(node: &Node, flow: &Flow) -> Vec<Finding> {
    let finding = |(position, (output, target)): (usize, (&str, &Option<String>))| {
        let field = match node {
            Node::Condition(_) if output != "default" => format!("branches.{position}.next"),
            _ => output.to_owned(),
        };
        match target.as_deref().filter(|id| !id.is_empty()) {
            Some(id) if flow.nodes.contains_key(id) => None,
            Some(id) => {
                let message = phrase!(
                    "the output `{output}` leads to `{id}`, which is not a node",
                    "la salida `{output}` lleva a `{id}`, que no es un nodo"
                );
                Some(Finding::new(Code::UnknownNode, &field, message).about(id))
            }
            None => {
                let message = phrase!(
                    "the output `{output}` is not connected",
                    "la salida `{output}` no está conectada"
                );
                Some(Finding::new(Code::UnconnectedOutput, &field, message).about(output))
            }
        }
    };
    node.outputs().into_iter().enumerate().filter_map(finding).collect()
}

/// The fields that a node cannot do without.
fn fields(node: &Node) -> Vec<Finding> {
    let (code, field, message) = match node {
        Node::Collect(it) if it.prompt.is_blank() => (
            Code::MissingPrompt,
            "prompt",
            phrase!("the question has no text to send", "falta el texto de la pregunta"),
        ),
        Node::Reply(it) if it.template.is_blank() && it.files.is_empty() => (
            Code::MissingPrompt,
            "template",
            phrase!("the reply has nothing to send", "falta el texto de la respuesta"),
        ),
        Node::Action(it) if it.tool.trim().is_empty() => (
            Code::MissingTool,
            "tool",
            phrase!("the action has no tool", "la acción no tiene herramienta"),
        ),
        Node::Escalate(it) if it.reason.trim().is_empty() => (
            Code::MissingReason,
            "reason",
            phrase!("the escalation has no reason", "falta el motivo de la derivación"),
        ),
        _ => return Vec::new(),
    };
    vec![Finding::new(code, field, message)]
}

fn placeholder(id: &str) -> Vec<Finding> {
    if !id.starts_with(PLACEHOLDER) {
        return Vec::new();
    }
    let message = phrase!(
        "`{id}` stands in for a step that is missing: build it, or rename the node",
        "`{id}` ocupa el lugar de un paso que falta: créalo o cambia el nombre del nodo"
    );
    vec![Finding::new(Code::Placeholder, "type", message)]
}

/// A timeout that can never be taken.
fn timeout(node: &Node, flow: &Flow) -> Vec<Finding> {
    let (minutes, target) = match node {
        Node::Collect(it) => (it.timeout_minutes, &it.timeout),
        Node::Reply(it) => (it.timeout_minutes, &it.timeout),
        _ => return Vec::new(),
    };
    let message = match minutes {
        None if target.as_ref().is_some_and(|id| !id.is_empty()) => phrase!(
            "`timeout` is never taken without `timeoutMinutes`",
            "la salida `timeout` nunca se toma sin `timeoutMinutes`"
        ),
        Some(_) if !flow.waits_at(node) => phrase!(
            "`timeout` is never taken, since this reply does not wait",
            "la salida `timeout` nunca se toma, porque esta respuesta no espera"
        ),
        _ => return Vec::new(),
    };
    vec![Finding::new(Code::UnusedTimeout, "timeout", message)]
}

/// The variables that a node names, and its templates.
fn names(uses: &Uses, flow: &Flow) -> Vec<Finding> {
    let mut reported = HashSet::new();
    let mut undeclared = |field: &str, name: &str| {
        let message = match name {
            "" => phrase!("no variable is chosen", "falta elegir la variable"),
            _ => phrase!(
                "the variable `{name}` is not declared",
                "la variable `{name}` no está declarada"
            ),
        };
        let finding = Finding::new(Code::UndeclaredVariable, field, message);
        reported.insert(name.to_owned()).then(|| finding.about(name))
    };
    let syntax = |code, field: &str, error: &SyntaxError| {
        Finding::new(code, field, error.message.clone())
            .with_help(error.help.clone())
            .at(error.span.clone())
    };
    let mut found = Vec::new();
    for (field, name) in uses.named.iter().chain(&uses.asked) {
        if !flow.variables.contains_key(*name) {
            found.extend(undeclared(field, name));
        }
    }
    for (field, name) in &uses.asked {
        if flow.variables.get(*name).is_some_and(|variable| variable.is_closed) {
            let message = phrase!(
                "the customer cannot fill `{name}`, because the flow itself writes it",
                "el cliente no puede llenar `{name}`, porque la escribe el propio flujo"
            );
            let help = phrase!("use one variable for each", "usa una variable para cada cosa");
            found.push(
                Finding::new(Code::UnfillableVariable, field, message)
                    .about(name)
                    .with_help(Some(help)),
            );
        }
    }
    for mention in &uses.mentions {
        found.extend(match mention.what {
            What::Variable { expression, .. }
                if !flow.variables.contains_key(&expression.path.root) =>
            {
                undeclared(&mention.field, &expression.path.root)
                    .map(|it| it.at(expression.span.clone()))
            }
            What::Variable { .. } => None,
            What::BadTemplate(error) => Some(syntax(Code::BadTemplate, &mention.field, error)),
            What::BadValue(ref flaw) => {
                Some(Finding::new(Code::BadTemplate, &mention.field, flaw.clone()))
            }
            What::BadPattern(error) => Some(syntax(Code::BadPattern, &mention.field, error)),
        });
    }
    found
}
