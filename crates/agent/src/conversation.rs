//! What is kept between one customer's turns with one agent.

use cauce_flow::{Attachment, Run, Write};
use cauce_json::{Values, is_default};
use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize, de::Error};

use crate::{
    Finished, Status, Ticket, files::check_format, reading::Said, release::Versions, text::clip,
};

const MAX_LINES: usize = 12;
const MAX_LINE_CHARS: usize = 2000;
const MAX_WRITES: usize = 20;
/// How many of the customer's last messages say what they are after.
const RECENT_REQUESTS: usize = 3;

/// Small enough to store whole after every turn, but for a large response that a run holds: see
/// [`Conversation::lighten`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Conversation {
    format: Format,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) lines: Vec<Line>,
    /// When the last turn was, in Unix milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) last_turn: Option<i64>,
    pub(crate) turns: u32,
    pub(crate) runs_started: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) active: Option<Active>,
    /// Runs set aside for another flow, the latest last.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) parked: Vec<Active>,
    /// Flows that the customer also asked for, each with the message that did.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) queued: Vec<(String, Said)>,
    /// Who the customer said they are, so that a parked or queued flow need not ask again.
    #[serde(skip_serializing_if = "Values::is_empty")]
    pub(crate) given: Values,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) offer: Option<Offer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) skill: Option<String>,
    /// The model's writes and those of a run that delegated, for a ticket.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) writes: Vec<Write>,
    /// Sensitive values that `lines` may still hold.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) sensitive: Vec<String>,
    /// Counts the signs, in a row, that the other side is a machine.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) strikes: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) is_human: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
struct Format(u32);

impl Default for Format {
    fn default() -> Self {
        Self(1)
    }
}

impl<'de> Deserialize<'de> for Format {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let format = u32::deserialize(deserializer)?;
        check_format(format).map(|()| Self(format)).map_err(D::Error::custom)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    Customer,
    Agent,
    Staff,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Line {
    pub by: Speaker,
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
    /// No flow has read it yet, so the next one to start may.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unread: bool,
}

impl Line {
    pub fn with_attachments(&self) -> String {
        crate::reading::describe(&self.text, &self.attachments)
    }
}

/// A run, with what the agent knows of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Active {
    pub run: Run,
    pub number: u32,
    pub versions: Versions,
    /// Starts the keys of its writes in the journal.
    pub stamp: String,
}

impl Active {
    pub fn version(&self) -> u32 {
        self.versions.get(self.run.flow()).copied().unwrap_or_default()
    }

    pub fn finished(&self, status: Status, reason: Option<String>) -> Finished {
        let (flow, turns) = (self.run.flow().to_owned(), self.run.turns());
        Finished { run: self.number, flow, version: self.version(), status, reason, turns }
    }
}

/// A conversation's runs with their values, for a host that stores them apart.
#[derive(Serialize, Deserialize)]
pub struct Runs(Vec<Active>);

/// A question of the agent's own, which the next message may answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Offer {
    pub labels: Vec<String>,
    pub about: Matter,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Matter {
    /// Which of two flows this message meant.
    Tie([String; 2], Said),
    /// Whether to go back to the last parked run.
    Return,
}

impl Conversation {
    /// Whether a person owns it, so that the agent stays silent.
    pub fn is_human(&self) -> bool {
        self.is_human
    }

    /// The flow that is waiting for the customer.
    pub fn flow(&self) -> Option<&str> {
        self.active.as_ref().map(|active| active.run.flow())
    }

    /// The skill that a flow delegated to.
    pub fn skill(&self) -> Option<&str> {
        self.skill.as_deref()
    }

    pub fn wake_at(&self) -> Option<Timestamp> {
        self.active.as_ref()?.run.deadline()
    }

    /// The labels of the options now on offer.
    pub fn options(&self) -> Vec<String> {
        let choices = self.active.iter().flat_map(|active| active.run.choices());
        let own = self.offer.iter().flat_map(|offer| &offer.labels);
        choices.map(|choice| &choice.label).chain(own).cloned().collect()
    }

    /// Takes out the runs if their values are over `most` bytes, and leaves their outlines. Those
    /// serve for everything but a turn, before which the runs are [restored](Self::restore).
    pub fn lighten(&mut self, most: usize) -> Option<Runs> {
        let size: usize = self.runs().map(|active| active.run.size()).sum();
        let take = |active: &mut Active| {
            std::mem::replace(active, Active { run: active.run.outline(), ..active.clone() })
        };
        (size > most).then(|| Runs(self.runs().map(take).collect()))
    }

    /// Those that were dropped meanwhile stay dropped.
    pub fn restore(&mut self, Runs(whole): Runs) {
        for active in whole {
            if let Some(outline) = self.runs().find(|it| it.number == active.number) {
                *outline = active;
            }
        }
    }

    fn runs(&mut self) -> impl Iterator<Item = &mut Active> {
        self.parked.iter_mut().chain(&mut self.active)
    }

    /// A person takes it: whatever the agent had under way is dropped.
    pub fn take_over(&mut self) {
        self.start_afresh();
        self.is_human = true;
    }

    pub fn staff_said(&mut self, text: &str) {
        self.take_over();
        self.add_line(Speaker::Staff, text);
    }

    /// The agent answers again, and knows what was said.
    pub fn hand_back(&mut self) {
        self.is_human = false;
    }

    /// The matter is closed: the agent answers again, from nothing.
    pub fn resolve(&mut self) {
        self.start_afresh();
        (self.lines, self.sensitive) = Default::default();
    }

    /// Adds to the history something that was said outside a turn.
    pub fn add_line(&mut self, by: Speaker, text: &str) {
        self.push_line(by, text, &[]);
    }

    pub(crate) fn push_line(&mut self, by: Speaker, text: &str, attachments: &[Attachment]) {
        let shorten = |it: &Attachment| Attachment {
            text: clip(&it.text, MAX_LINE_CHARS / attachments.len()),
            ..it.clone()
        };
        self.lines.drain(..self.lines.len().saturating_sub(MAX_LINES - 1));
        self.lines.push(Line {
            by,
            text: clip(text, MAX_LINE_CHARS),
            attachments: attachments.iter().map(shorten).collect(),
            unread: by == Speaker::Customer && !self.is_human,
        });
    }

    /// The customer's lines, the latest first.
    pub(crate) fn customer_lines(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().rev().filter(|line| line.by == Speaker::Customer)
    }

    pub(crate) fn repeats(&self, text: &str) -> bool {
        let last = self.customer_lines().next();
        !text.is_empty() && last.is_some_and(|line| line.text == clip(text, MAX_LINE_CHARS))
    }

    pub(crate) fn recent_requests(&self) -> String {
        let lines = self.customer_lines().take(RECENT_REQUESTS);
        lines.map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n")
    }

    /// The ticket for a handoff that comes between turns.
    pub fn ticket(&self, reason: &str) -> Ticket {
        self.ticket_about(reason, self.active.as_ref())
    }

    pub(crate) fn ticket_about(&self, reason: &str, active: Option<&Active>) -> Ticket {
        let runs = self.parked.iter().chain(active).map(|it| &it.run);
        let parked = self.parked.iter().map(|it| it.run.flow().to_owned());
        Ticket {
            reason: reason.to_owned(),
            flow: active.map(|it| it.run.flow().into()),
            attached: Values::new(),
            writes: self.writes.iter().chain(runs.flat_map(Run::writes)).cloned().collect(),
            pending: self.queued.iter().map(|it| it.0.clone()).chain(parked).collect(),
        }
    }

    pub fn note_model_write(&mut self, tool: &str, status: Option<u16>) {
        let (flow, node) = Default::default();
        self.note_write(Write { flow, node, tool: tool.into(), status });
    }

    /// Keeps a write for the next ticket.
    pub fn note_write(&mut self, write: Write) {
        self.writes.drain(..self.writes.len().saturating_sub(MAX_WRITES - 1));
        self.writes.push(write);
    }

    fn start_afresh(&mut self) {
        let Self { mut lines, last_turn, turns, runs_started, sensitive, .. } =
            std::mem::take(self);
        lines.iter_mut().for_each(|line| line.unread = false);
        *self = Self { lines, last_turn, turns, runs_started, sensitive, ..Self::default() };
    }
}
