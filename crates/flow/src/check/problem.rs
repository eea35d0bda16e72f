//! A problem, and its place in the file.

use std::ops::Range;

use cauce_json::{Kind, Location, View, nearest};
use cauce_locale::{Language, Phrase};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Flow, Scenario};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "FlowProblem")]
pub struct Problem {
    pub code: Code,
    pub severity: Severity,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<String>,
    /// A dotted path from the node, or from the file if there is no node: `params.dni`.
    pub field: String,
    /// The variable, output, node, tool or param that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    pub location: Location,
    /// A conversation that shows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<Box<Scenario>>,
}

/// Errors block publishing, but not simulation.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "ProblemCode")]
pub enum Code {
    NoStart,
    ManyStarts,
    UnconnectedOutput,
    UnknownNode,
    UndeclaredVariable,
    UnfillableVariable,
    MissingTool,
    MissingPrompt,
    MissingReason,
    MissingWhen,
    BadTemplate,
    BadPattern,
    EndlessLoop,
    UnknownTool,
    UnknownSkill,
    UnknownFlow,
    MissingParam,
    // Warnings, from here on.
    UnreachableNode,
    MaybeEmpty,
    UnusedTimeout,
    LiteralName,
    Placeholder,
    UnconfirmedWrite,
    RepeatedWrite,
    RememberedWrite,
    UnverifiedCustomer,
    FieldNotInSample,
    TooManyTurns,
    ConfusedFlows,
    TransitionRing,
}

impl Code {
    pub fn severity(self) -> Severity {
        if self < Self::UnreachableNode { Severity::Error } else { Severity::Warning }
    }
}

impl Problem {
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// A problem before it is given a language and a place.
pub struct Finding {
    code: Code,
    node: Option<String>,
    field: String,
    name: Option<String>,
    message: Phrase,
    help: Option<Phrase>,
    /// Within the field's text.
    part: Range<usize>,
}

impl Finding {
    pub fn new(code: Code, field: &str, message: Phrase) -> Self {
        Self {
            code,
            node: None,
            field: field.to_owned(),
            name: None,
            message,
            help: None,
            part: 0..0,
        }
    }

    #[must_use]
    pub fn in_node(self, id: &str) -> Self {
        Self { node: Some(id.to_owned()), ..self }
    }

    #[must_use]
    pub fn about(self, name: &str) -> Self {
        Self { name: Some(name.to_owned()).filter(|name| !name.is_empty()), ..self }
    }

    #[must_use]
    pub fn with_help(self, help: Option<Phrase>) -> Self {
        Self { help, ..self }
    }

    #[must_use]
    pub fn at(self, part: Range<usize>) -> Self {
        Self { part, ..self }
    }

    /// Offers the nearest of the flow's own names for an unknown one.
    pub(super) fn suggest(&mut self, flow: &Flow) {
        let meant = match (self.code, &self.name) {
            (Code::UnknownNode, Some(id)) => nearest(id, flow.nodes.keys().map(String::as_str)),
            (Code::UndeclaredVariable, Some(name)) => {
                nearest(name, flow.variables.keys().map(String::as_str))
            }
            _ => return,
        };
        self.help = meant.map(Phrase::did_you_mean);
    }

    pub fn located(self, flow: &Flow, language: Language) -> Problem {
        Problem {
            location: flow.source().locate(self.span(flow.source().root())),
            code: self.code,
            severity: self.code.severity(),
            node: self.node,
            field: self.field,
            name: self.name,
            message: self.message.get(language).to_owned(),
            help: self.help.map(|help| help.get(language).to_owned()),
            example: None,
        }
    }

    /// The field; or, where the file lacks it, the name of the nearest thing around it.
    fn span(&self, root: View) -> Range<usize> {
        let node = self.node.iter().flat_map(|id| ["nodes", id]);
        let (mut value, mut name) = (root, None);
        for step in node.chain(self.field.split('.').filter(|step| !step.is_empty())) {
            let inner = match value.kind() {
                Kind::List => {
                    step.parse().ok().and_then(|at| value.items().nth(at)).map(|it| (None, it))
                }
                _ => value
                    .members()
                    .find(|(key, _)| key.is_text(step))
                    .map(|(key, it)| (Some(key), it)),
            };
            let Some(inner) = inner else { break };
            (name, value) = inner;
        }
        match value.kind() {
            Kind::Text if !self.part.is_empty() => value.span_of(self.part.clone()),
            Kind::List | Kind::Object => {
                name.map_or(value.span().start..value.span().start + 1, View::span)
            }
            _ => value.span(),
        }
    }
}
