//! A conversation's history: each turn, and each thing that staff did.

use cauce_agent::{File, Message, Status, Trace};
use cauce_api::Result;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Change, Customer, Order};
use crate::channels::{self, Delivery};
use crate::list;

/// Covers all the messages that an agent remembers.
const HINDSIGHT_ENTRIES: u32 = 12;
const PREVIEW_CHARACTERS: usize = 120;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EntryKind {
    /// The agent's turn: on a message, on a timer, or starting a flow.
    #[default]
    Turn,
    /// Staff wrote.
    Reply,
    TakenOver,
    Resolved,
    HandedBack,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ConversationEntry")]
pub struct Entry {
    /// Rises with each entry, though not by one.
    pub number: u32,
    #[schemars(with = "String")]
    pub at: Timestamp,
    pub kind: EntryKind,
    /// What the customer sent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heard: Option<Heard>,
    /// Which member of staff, or which key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    /// What was sent to the customer.
    pub messages: Vec<Message>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    /// Why it escalated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The ticket that it opened or closed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ticket: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trace: Option<Trace>,
    /// Present if a channel did not simply take its messages.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub delivery: Option<Delivery>,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Heard {
    pub text: String,
    pub attachments: Vec<File>,
}

impl Entry {
    /// As staff see it: with no sensitive value.
    pub fn masked(mut self) -> Self {
        if let Some(trace) = self.trace.take() {
            let heard = self.heard.iter_mut().map(|heard| &mut heard.text);
            let said = self
                .messages
                .iter_mut()
                .flat_map(|message| std::iter::once(&mut message.text).chain(&mut message.options));
            heard.chain(said).for_each(|text| *text = trace.mask(text));
            self.trace = Some(trace.shown());
        }
        self
    }

    fn preview(&self) -> Option<String> {
        let said = self.messages.last().map(|message| &message.text);
        let text = said.or(self.heard.as_ref().map(|heard| &heard.text))?;
        let start = |text: &str| text.chars().take(PREVIEW_CHARACTERS).collect();
        Some(self.trace.as_ref().map_or_else(|| start(text), |trace| start(&trace.mask(text))))
    }
}

fn entry_name(agent: &str, number: u32) -> String {
    format!("{agent}/entry/{number:010}")
}

fn id_name(agent: &str, id: &str) -> String {
    format!("{agent}/id/{id}")
}

impl Customer {
    pub fn entry(&self, agent: &str, number: u32) -> Result<Option<Entry>> {
        self.records.get(&entry_name(agent, number))
    }

    /// The entry that was appended with this id.
    pub fn entry_by_id(&self, agent: &str, id: &str) -> Result<Option<Entry>> {
        let Some(number) = self.records.get(&id_name(agent, id))? else { return Ok(None) };
        self.entry(agent, number)
    }

    /// The entries whose numbers lie strictly between two, and whether more follow.
    pub fn entries(
        &self,
        agent: &str,
        (low, high): (u32, u32),
        order: Order,
        limit: u32,
    ) -> Result<(Vec<Entry>, bool)> {
        self.records.between((&entry_name(agent, low), &entry_name(agent, high)), order, limit)
    }
}

impl Change<'_> {
    /// Adds `entry` to a conversation, giving it its number and time. `id` will find it again.
    pub fn append(&mut self, agent: &str, id: Option<&str>, entry: Entry) -> Result<Entry> {
        let entry = Entry { number: self.next_number(), at: self.now, ..entry };
        self.mask_earlier(agent, &entry)?;
        self.save_entry(agent, &entry)?;
        let records = &self.customer.records;
        id.iter().try_for_each(|id| records.put(&id_name(agent, id), &entry.number))?;

        let thread = self.thread(agent);
        let is_routine = thread.last > 0 && entry.kind == EntryKind::Turn;
        let is_routine = is_routine && !thread.agent.is_human();
        (thread.last, thread.updated_at) = (entry.number, entry.at);
        thread.status = entry.status.unwrap_or(thread.status);
        if let Some(preview) = entry.preview() {
            thread.preview = preview;
        }
        thread.is_unlisted = true;
        self.state.unlisted.retain(|row| row.list != list::STRAYS);
        self.report_within(if is_routine { list::LATER } else { list::SOON });
        channels::dispatch(self, agent, id, &entry)?;
        Ok(entry)
    }

    /// A value may have been sent before any flow knew it for a sensitive one.
    fn mask_earlier(&mut self, agent: &str, entry: &Entry) -> Result<()> {
        let texts = entry.trace.as_ref().map(|trace| &trace.hindsight);
        let Some(texts) = texts.filter(|texts| !texts.is_empty()) else { return Ok(()) };
        let (earlier, _) =
            self.customer.entries(agent, (0, entry.number), Order::Falling, HINDSIGHT_ENTRIES)?;
        for mut entry in earlier {
            let Some(trace) = &mut entry.trace else { continue };
            trace.sensitive.retain(|text| !texts.contains(text));
            trace.sensitive.extend_from_slice(texts);
            self.save_entry(agent, &entry)?;
            self.note_unmatched(agent, &entry);
        }
        Ok(())
    }

    pub fn save_entry(&mut self, agent: &str, entry: &Entry) -> Result<()> {
        self.customer.records.put(&entry_name(agent, entry.number), entry)
    }
}
