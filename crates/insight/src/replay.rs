//! Reruns stored runs against a draft, from their recorded readings and responses.

use cauce_flow::{
    Call, Flow, Library, Node, Outcome, Response, Scenario, Simulator, Status, Step, Surroundings,
    ToolUse, Turn,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// So that a report stays small however many runs go into it.
const MOST_GROUPS: usize = 50;
const RUNS_PER_GROUP: usize = 20;

/// One stored run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Recording {
    pub id: String,
    /// Each turn has its `reading`, and the mocks are the responses that came.
    pub scenario: Scenario,
    /// What each turn did.
    pub outcomes: Vec<Outcome>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "ReplayReport")]
pub struct Report {
    pub runs: u32,
    /// How many would go differently, the stopped ones included.
    pub changed: u32,
    /// How many stopped where the draft needs something that was never recorded.
    pub stopped: u32,
    /// The changed runs by where they first differ, the largest group first. At most 50.
    pub groups: Vec<Group>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ReplayGroup")]
pub struct Group {
    pub count: u32,
    /// The ids of the first 20.
    pub runs: Vec<String>,
    /// The first one's.
    pub example: Difference,
}

/// The first turn of a run that differs. Later ones are not run: the customer never saw this one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ReplayDifference")]
pub struct Difference {
    pub change: Change,
    /// The draft's node where the two first part.
    pub node: String,
    /// From 1.
    pub turn: usize,
    pub before: Outcome,
    pub after: Outcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "ReplayChange")]
pub enum Change {
    /// The draft makes a call whose response was never recorded: the last of `after`.
    UnrecordedCall,
    /// The draft asks a question that the customer never answered.
    UnrecordedAnswer,
    Calls,
    /// Its status, reason, skill, or what it attaches or remembers.
    Ending,
    Messages,
}

impl Report {
    pub fn add(&mut self, id: &str, difference: Option<Difference>) {
        self.runs = self.runs.saturating_add(1);
        let Some(difference) = difference else { return };
        let is_stopped =
            matches!(difference.change, Change::UnrecordedCall | Change::UnrecordedAnswer);
        self.changed = self.changed.saturating_add(1);
        self.stopped = self.stopped.saturating_add(is_stopped.into());
        let has_room = self.groups.len() < MOST_GROUPS;
        let is_alike =
            |it: &Difference| it.change == difference.change && it.node == difference.node;
        match self.groups.iter_mut().find(|group| is_alike(&group.example)) {
            Some(group) => {
                group.count = group.count.saturating_add(1);
                group.runs.extend((group.runs.len() < RUNS_PER_GROUP).then(|| id.to_owned()));
            }
            None if has_room => {
                self.groups.push(Group {
                    count: 1,
                    runs: vec![id.to_owned()],
                    example: difference,
                });
            }
            None => {}
        }
        self.groups.sort_by_key(|group| std::cmp::Reverse(group.count));
    }
}

/// Nothing, if the customer and the company would meet just what they met.
pub fn replay(draft: &Flow, library: &dyn Library, recording: &Recording) -> Option<Difference> {
    let mut simulator = Simulator::new(draft, &recording.scenario, library);
    let mut responses = Recorded::new(recording);
    let turns = recording.scenario.turns.iter().zip(&recording.outcomes);
    for (position, (turn, before)) in turns.enumerate() {
        let after = simulator.play(turn, &mut responses);
        let waits_in_vain = || {
            let flow = |id| draft.flow(id).or_else(|| library.flow(id));
            let node = simulator.run.place().and_then(|(id, node)| flow(id)?.nodes.get(node));
            let is_question =
                after.status == Status::Waiting && matches!(node, Some(Node::Collect(_)));
            is_question && !asks_the_same(node, recording, position, &after)
        };
        let ending = |it| (ending(it), &it.attached, &it.remembered);
        let change = match () {
            () if responses.is_lacking => Change::UnrecordedCall,
            () if waits_in_vain() => Change::UnrecordedAnswer,
            () if before.calls != after.calls => Change::Calls,
            () if ending(before) != ending(&after) => Change::Ending,
            () if !says_the_same(before, &after) => Change::Messages,
            () => continue,
        };
        let node = parting(draft, before, &after);
        return Some(Difference {
            change,
            node,
            turn: position + 1,
            before: before.clone(),
            after,
        });
    }
    None
}

fn ending(outcome: &Outcome) -> (Status, &Option<String>, &Option<String>) {
    (outcome.status, &outcome.reason, &outcome.skill)
}

fn says_the_same(before: &Outcome, after: &Outcome) -> bool {
    let mut pairs = before.messages.iter().zip(&after.messages);
    before.messages.len() == after.messages.len()
        && pairs.all(|(a, b)| (&a.text, &a.options, &a.files) == (&b.text, &b.options, &b.files))
}

/// Whether the recorded run waited at the draft's question too, under any name.
fn asks_the_same(node: Option<&Node>, recording: &Recording, turn: usize, after: &Outcome) -> bool {
    let Some((Node::Collect(question), before)) = node.zip(recording.outcomes.get(turn)) else {
        return false;
    };
    let is_last = turn + 1 == recording.outcomes.len();
    let mut later = recording.scenario.turns.iter().skip(turn + 1).flat_map(|it| &it.reading);
    before.steps.last() == after.steps.last()
        || (is_last && says_the_same(before, after))
        || later.any(|reading| reading.values.contains_key(&question.variable))
}

/// The first node that is left another way; on the same path, the one whose call or message changed.
fn parting(draft: &Flow, before: &Outcome, after: &Outcome) -> String {
    let is_same = |(a, b): (&Step, &Step)| (&a.node, &a.output) == (&b.node, &b.output);
    let shared = before.steps.iter().zip(&after.steps).take_while(|pair| is_same(*pair)).count();
    let mut calls = before.calls.iter().zip(&after.calls);
    let mut messages = before.messages.iter().zip(&after.messages);
    let changed = after.steps.iter().take(shared).find(|step| {
        match draft.nodes.get(&step.node).filter(|_| step.flow.is_none()) {
            Some(Node::Action(_)) => calls.next().is_some_and(|(a, b)| a != b),
            Some(node @ (Node::Collect(_) | Node::Reply(_) | Node::Escalate(_))) => {
                let speaks = step.output.is_none() || !draft.waits_at(node);
                speaks && messages.next().is_some_and(|(a, b)| a.text != b.text)
            }
            _ => false,
        }
    });
    let step = changed.or(after.steps.get(shared)).or(after.steps.last()).or(before.steps.first());
    step.map_or(String::new(), |step| match &step.flow {
        Some(flow) => format!("{flow}/{}", step.node),
        None => step.node.clone(),
    })
}

/// A response is only given to the very call that got it.
struct Recorded<'a> {
    unused: Vec<(&'a ToolUse, Response)>,
    is_lacking: bool,
}

impl<'a> Recorded<'a> {
    fn new(recording: &'a Recording) -> Self {
        let mut unused: Vec<(&ToolUse, Response)> = Vec::new();
        for call in recording.outcomes.iter().flat_map(|outcome| &outcome.calls) {
            let earlier = unused.iter().filter(|(other, _)| other.tool == call.tool).count();
            let mock = recording.scenario.mocks.get(&call.tool).and_then(|all| all.get(earlier));
            unused.extend(mock.map(|mock| (call, mock.response())));
        }
        Self { unused, is_lacking: false }
    }
}

impl Surroundings for Recorded<'_> {
    fn respond(&mut self, call: Call, _: &Turn) -> Option<Response> {
        let is_it = |(it, _): &(&ToolUse, _)| it.tool == call.tool && it.params == call.params;
        let position = self.unused.iter().position(is_it);
        self.is_lacking |= position.is_none();
        Some(self.unused.remove(position?).1)
    }
}
