//! A call's record is the sum of the entries noted during it, so a host that keeps them as they
//! come has the record whatever happens to the engine.

use cauce_json::{Json, Values};
use cauce_locale::Phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Tokens;

pub const RECORD_FORMAT: u32 = 1;

/// The id of the main agent among a call's nodes.
pub const MAIN: &str = "main";

/// Times ending in `Ms` count from the start of the call.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CallRecord {
    pub format: u32,
    pub id: String,
    pub agent: String,
    pub line: Line,
    pub direction: Direction,
    pub from: String,
    pub to: String,
    pub started_at: String,
    pub duration_ms: u64,
    pub ending: Ending,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transferred_to: Option<String>,
    /// Absent unless the call used a subagent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub nodes: Vec<Visit>,
    pub transcript: Vec<Utterance>,
    pub tools: Vec<ToolRun>,
    pub variables: Values,
    /// What flows asked to remember about the caller.
    #[serde(default, skip_serializing_if = "Values::is_empty")]
    pub remembered: Values,
    /// The turns of its flows, for the server to replay and count. They may hold sensitive values,
    /// so they are only sent to it, and it only gives them back masked, in the conversation.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flow_turns: Vec<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub escalation: Option<Escalation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recording: Option<Recording>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub analysis: Option<Analysis>,
    pub usage: CallUsage,
    pub latency: Vec<Latency>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Header {
    pub id: String,
    pub agent: String,
    pub line: Line,
    pub direction: Direction,
    pub from: String,
    pub to: String,
    /// RFC 3339.
    pub started_at: String,
}

impl Header {
    /// The number of the person on the line.
    pub fn caller(&self) -> &str {
        if self.direction == Direction::Inbound { &self.from } else { &self.to }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Line {
    Twilio,
    Asterisk,
    Browser,
    #[default]
    Simulation,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Direction {
    #[default]
    Inbound,
    Outbound,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Ending {
    CallerHungUp,
    AgentHungUp,
    Transferred,
    Silence,
    TimeLimit,
    AnsweringMachine,
    Unanswered,
    ProviderFailed,
    Shutdown,
    /// The engine or its host stopped before the call did.
    #[default]
    Failed,
}

/// A node taking charge of the call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Visit {
    pub node: String,
    pub name: String,
    pub at_ms: u64,
    pub trigger: Cause,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transition: Option<String>,
    /// Present when this is a return to the main agent because a subagent could not go on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fallback: Option<Fallback>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Cause {
    Start,
    Variable,
    EntryCheck,
    Model,
    Failure,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fallback {
    pub subagent: String,
    pub reason: Obstacle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Obstacle {
    Deleted,
    VoiceUnreachable,
    ModelUnreachable,
}

/// A turn of the transcript. The agent's hold only what the caller heard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Utterance {
    pub speaker: Speaker,
    pub text: String,
    pub at_ms: u64,
    /// Absent unless the call used a subagent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub interrupted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Speaker {
    Caller,
    Agent,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ToolRun {
    pub tool: String,
    pub at_ms: u64,
    /// Absent if the tool did not answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
}

/// Something that went wrong, for whoever runs the agent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "CallProblem")]
pub struct Problem {
    pub at_ms: u64,
    pub message: Phrase,
}

/// Why the caller needed a person.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Escalation {
    pub reason: String,
    /// The flow that escalated, or that was waiting.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flow: Option<String>,
    pub attached: Values,
    /// The calls that may have changed something, as a ticket lists them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub writes: Vec<Json>,
}

/// A WAV file: the caller on the left channel, the agent on the right.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Recording {
    pub bytes: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Analysis {
    pub summary: String,
    pub fields: Values,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CallUsage {
    pub seconds: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// Sent to be spoken, heard or not.
    pub characters: u64,
}

/// From the end of the caller's speech to the first sound of the answer, by stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Latency {
    /// Until the turn was over and transcribed.
    pub listening_ms: u64,
    /// Until the first sentence was written.
    pub thinking_ms: u64,
    /// Until it began to play.
    pub speaking_ms: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Entry {
    Entered(Visit),
    Said(Utterance),
    /// An earlier [`Entry::Said`], by its position among them, turned out to hold a sensitive value.
    Masked {
        position: usize,
        text: String,
    },
    Ran(ToolRun),
    Set {
        name: String,
        value: Json,
    },
    Remembered(Values),
    Flowed(Json),
    Escalated(Escalation),
    Spent(Tokens),
    Voiced(u64),
    Timed(Latency),
    Ended {
        at_ms: u64,
        ending: Ending,
        transferred_to: Option<String>,
    },
    Analysed(Analysis),
    Problem(Problem),
}

impl CallRecord {
    pub fn new(header: Header, entries: impl IntoIterator<Item = Entry>) -> Self {
        let Header { id, agent, line, direction, from, to, started_at } = header;
        let (format, rest) = (RECORD_FORMAT, Self::default());
        let mut record = Self { format, id, agent, line, direction, from, to, started_at, ..rest };
        let mut lines = Vec::new();
        entries.into_iter().for_each(|entry| record.add(entry, &mut lines));
        lines.into_iter().for_each(|said| record.transcribe(said));
        record.usage.seconds = record.duration_ms.div_ceil(1000);
        if record.nodes.len() < 2 {
            record.nodes.clear();
            record.transcript.iter_mut().for_each(|turn| turn.node = None);
        }
        record
    }

    pub fn caller(&self) -> &str {
        if self.direction == Direction::Inbound { &self.from } else { &self.to }
    }

    /// The transitions taken, once for each time.
    pub fn transitions(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().filter_map(|visit| visit.transition.as_deref())
    }

    fn add(&mut self, entry: Entry, lines: &mut Vec<Utterance>) {
        match entry {
            Entry::Entered(visit) => self.nodes.push(visit),
            Entry::Said(said) => lines.push(said),
            Entry::Masked { position, text } => {
                lines.get_mut(position).into_iter().for_each(|said| said.text.clone_from(&text));
            }
            Entry::Ran(run) => self.tools.push(run),
            Entry::Set { name, value } => drop(self.variables.insert(name, value)),
            Entry::Remembered(values) => self.remembered.extend(values),
            Entry::Flowed(turn) => self.flow_turns.push(turn),
            Entry::Escalated(escalation) => self.escalation = Some(escalation),
            Entry::Spent(tokens) => {
                self.usage.input_tokens += tokens.input;
                self.usage.output_tokens += tokens.output;
            }
            Entry::Voiced(characters) => self.usage.characters += characters,
            Entry::Timed(latency) => self.latency.push(latency),
            Entry::Ended { at_ms, ending, transferred_to } => {
                (self.duration_ms, self.ending) = (at_ms, ending);
                self.transferred_to = transferred_to;
            }
            Entry::Analysed(analysis) => self.analysis = Some(analysis),
            Entry::Problem(problem) => self.problems.push(problem),
        }
    }

    /// A node's consecutive sentences make one turn.
    fn transcribe(&mut self, said: Utterance) {
        self.duration_ms = self.duration_ms.max(said.at_ms);
        let goes_on = |last: &&mut Utterance| {
            [last.speaker, said.speaker] == [Speaker::Agent; 2]
                && last.node == said.node
                && !last.interrupted
        };
        match self.transcript.last_mut().filter(goes_on) {
            Some(last) => {
                last.interrupted = said.interrupted;
                if !said.text.is_empty() {
                    last.text.extend([" ", &said.text]);
                }
            }
            None if said.text.is_empty() => {}
            None => self.transcript.push(said),
        }
    }
}
