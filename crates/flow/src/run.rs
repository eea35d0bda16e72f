//! What is kept of a flow between turns.

use cauce_json::{Json, Values, is_default};
use cauce_language::Choice;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Context, Flow, Library, Node, Variable, frame::Frame};

/// So that a handoff never depends on the customer writing again.
const MINUTES_BEFORE_HANDOFF: f64 = 10.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Run {
    /// The flow that was started, then each subflow under way.
    pub(crate) frames: Vec<Frame>,
    pub(crate) turns: u32,
    /// Timeouts since the customer last wrote.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) silences: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) waiting: Option<Waiting>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) writes: Vec<(Write, Json)>,
    /// Values to start with, until the first turn.
    #[serde(default, skip_serializing_if = "Values::is_empty")]
    pub(crate) preset: Values,
    /// Values that the customer gave for a subflow, or inside one for its caller, until the run
    /// gets there.
    #[serde(default, skip_serializing_if = "Values::is_empty")]
    pub(crate) unclaimed: Values,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Waiting {
    /// In Unix milliseconds.
    pub until: i64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub retries: u32,
    /// As they were shown, since rendering them again tomorrow could give others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<Choice>,
}

/// A request that changes something at the company.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Write {
    pub flow: String,
    pub node: String,
    pub tool: String,
    /// Absent if it went unanswered, so that nobody knows whether it took effect.
    pub status: Option<u16>,
}

/// A variable that the next message may fill.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    pub name: &'a str,
    pub variable: &'a Variable,
    pub value: Option<&'a Json>,
    pub is_awaited: bool,
}

impl Run {
    pub fn new(flow: &str) -> Self {
        Self { frames: vec![Frame::new(flow)], ..Self::default() }
    }

    /// For a run that the company starts. These values outrank all others, and no message
    /// changes them.
    #[must_use]
    pub fn with_values(self, preset: Values) -> Self {
        Self { preset, ..self }
    }

    /// The id of the flow that was started.
    pub fn flow(&self) -> &str {
        self.frames.first().map_or("", |frame| &frame.flow)
    }

    /// The customer's messages so far.
    pub fn turns(&self) -> u32 {
        self.turns
    }

    pub fn is_waiting(&self) -> bool {
        self.waiting.is_some()
    }

    /// The ids of the innermost flow and of the node where it stands.
    pub fn place(&self) -> Option<(&str, &str)> {
        self.frames.last().map(|frame| (&*frame.flow, &*frame.node))
    }

    /// When silence makes [`Turn::wake`](crate::Turn::wake) due.
    pub fn deadline(&self) -> Option<Timestamp> {
        let until = self.waiting.as_ref()?.until;
        Some(Timestamp::from_millisecond(until).unwrap_or(Timestamp::MAX))
    }

    /// Whether silence has ended it, so that a message now is a new case.
    pub fn has_expired(&self, context: &Context) -> bool {
        let only_expires = self.innermost(context.library).is_some_and(|(flow, frame)| {
            flow.nodes.get(&frame.node).is_some_and(|node| silence(flow, node).1.is_none())
        });
        only_expires && self.deadline().is_some_and(|deadline| deadline <= context.setting.now)
    }

    /// The options on offer.
    pub fn choices(&self) -> &[Choice] {
        self.waiting.as_ref().map_or(&[], |waiting| &waiting.choices)
    }

    /// The values of the flow that was started.
    pub fn variables(&self) -> Values {
        let values = self.frames.iter().take(1).flat_map(Frame::values);
        values.map(|(name, value)| (name.clone(), value.clone())).collect()
    }

    /// The bytes of its values, which may be whole responses.
    pub fn size(&self) -> usize {
        self.frames.iter().map(Frame::size).sum()
    }

    /// Where it stands and what it waits for, with no values. It cannot take a turn.
    #[must_use]
    pub fn outline(&self) -> Self {
        Self { frames: self.frames.iter().map(Frame::outline).collect(), ..self.clone() }
    }

    pub fn writes(&self) -> impl Iterator<Item = &Write> {
        self.writes.iter().map(|(write, _)| write)
    }

    pub fn fields<'a>(&'a self, library: &'a dyn Library) -> Vec<Field<'a>> {
        let Some((flow, frame)) = self.innermost(library) else { return Vec::new() };
        let awaited = self.awaited(flow);
        let fields = flow.variables.iter().map(|(name, variable)| Field {
            name,
            variable,
            value: frame.filled(name).map(|held| &held.0),
            is_awaited: awaited == Some(name),
        });
        let is_open = |it: &Field| it.is_awaited || !frame.is_locked(it.name);
        fields.filter(|field| !field.variable.is_closed && is_open(field)).collect()
    }

    pub(crate) fn innermost<'a>(&self, library: &'a dyn Library) -> Option<(&'a Flow, &Frame)> {
        let frame = self.frames.last()?;
        Some((library.flow(&frame.flow)?, frame))
    }

    pub(crate) fn awaited<'a>(&self, flow: &'a Flow) -> Option<&'a str> {
        match flow.nodes.get(&self.frames.last()?.node)? {
            Node::Collect(collect) if self.is_waiting() => Some(&collect.variable),
            _ => None,
        }
    }
}

/// What silence at a waiting node leads to: the minutes, and the output if the run goes on.
pub(crate) fn silence<'a>(
    flow: &'a Flow,
    node: &'a Node,
) -> (f64, Option<(&'static str, &'a Option<String>)>) {
    match (node.timeout(), node) {
        (Some((minutes, target)), _) => (minutes, Some(("timeout", target))),
        (_, Node::Reply(it)) if matches!(flow.follow(&it.next), Some(Node::Escalate(_))) => {
            (MINUTES_BEFORE_HANDOFF, Some(("next", &it.next)))
        }
        _ => (flow.expires_after_hours * 60.0, None),
    }
}
