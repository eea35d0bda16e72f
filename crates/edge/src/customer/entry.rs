//! A conversation's history: each turn, and each thing that staff did.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use cauce_agent::{File, MAX_ATTACHMENTS, Message, Status, Trace};
use cauce_api::{Problem, Result, token};
use cauce_locale::phrase;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Change, Customer, Order};
use crate::channels::{self, Delivery};
use crate::list::{self, Item, Row};

/// Covers all the messages that an agent remembers.
const HINDSIGHT_ENTRIES: u32 = 12;
const PREVIEW_CHARACTERS: usize = 120;
const LARGEST_ATTACHMENT: usize = 16 << 20;
const LONGEST_LABEL: usize = 255;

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

/// A file sent along with a message.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Upload {
    pub media_type: String,
    /// In base64. At most 16 MB once decoded.
    pub data: String,
    pub name: Option<String>,
}

fn entry_name(agent: &str, number: u32) -> String {
    format!("{agent}/entry/{number:010}")
}

fn id_name(agent: &str, id: &str) -> String {
    format!("{agent}/id/{id}")
}

fn file_name(agent: &str, id: &str) -> String {
    format!("{agent}/file/{id}")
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

    pub fn file(&self, agent: &str, id: &str) -> Result<(File, Vec<u8>)> {
        let name = file_name(agent, id);
        let found = self.records.get(&name)?.zip(self.records.bytes(&format!("{name}/bytes"))?);
        found.ok_or_else(|| {
            Problem::not_found(phrase!("there is no such file", "no existe ese archivo"))
        })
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
        let conversation = self.state.conversation(&self.customer.id.with(agent))?;
        let row = Row {
            list: if self.customer.id.is_test() { list::TRIALS } else { list::CONVERSATIONS }
                .into(),
            agent: agent.to_owned(),
            key: String::new(),
            tag: cauce_api::name_of(conversation.status),
            at: entry.at,
            item: Item::of(&conversation),
        };
        self.state.unlisted.retain(|row| row.list != list::STRAYS);
        self.list(row, if is_routine { list::LATER } else { list::SOON });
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

    pub fn save_file(
        &mut self,
        agent: &str,
        media_type: &str,
        name: Option<&str>,
        bytes: &[u8],
    ) -> Result<File> {
        let file = File {
            id: token::id(&*self.customer.platform),
            media_type: media_type.to_owned(),
            name: name.map(str::to_owned),
            size: bytes.len() as u64,
        };
        let (records, name) = (&self.customer.records, file_name(agent, &file.id));
        records.put(&name, &file)?;
        records.put_bytes(&format!("{name}/bytes"), bytes)?;
        Ok(file)
    }

    pub fn save_uploads(&mut self, agent: &str, uploads: &[Upload]) -> Result<Vec<File>> {
        if uploads.len() > MAX_ATTACHMENTS {
            let detail = phrase!(
                "a message takes at most {MAX_ATTACHMENTS} attachments",
                "un mensaje admite hasta {MAX_ATTACHMENTS} adjuntos"
            );
            return Err(Problem::invalid(detail));
        }
        let save = |upload: &Upload| {
            let (media_type, name) = (upload.media_type.trim(), upload.name.as_deref());
            self.save_file(agent, media_type, name, &upload.bytes()?)
        };
        uploads.iter().map(save).collect()
    }
}

impl Upload {
    fn bytes(&self) -> Result<Vec<u8>> {
        let is_plain = |letter: char| letter.is_ascii() && !letter.is_control();
        let media_type = &self.media_type;
        if !media_type.contains('/') || !media_type.chars().all(is_plain) {
            return Err(Problem::invalid(phrase!(
                "`mediaType` must be one such as image/png",
                "`mediaType` debe ser un tipo como image/png"
            )));
        }
        if media_type.len().max(self.name.as_ref().map_or(0, String::len)) > LONGEST_LABEL {
            let detail = phrase!(
                "`mediaType` and `name` take at most {LONGEST_LABEL} bytes",
                "el tipo y el nombre de un adjunto admiten hasta {LONGEST_LABEL} bytes"
            );
            return Err(Problem::invalid(detail));
        }
        // The `base64` command breaks its output into lines.
        let data: Vec<u8> = self.data.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
        let bytes = BASE64_STANDARD.decode(data).map_err(|error| {
            Problem::invalid(phrase!(
                "an attachment is not base64: {error}",
                "un adjunto no está en base64: {error}"
            ))
        })?;
        if bytes.len() > LARGEST_ATTACHMENT {
            let detail = phrase!(
                "an attachment is over {} MB",
                "un adjunto ocupa más de {} MB",
                LARGEST_ATTACHMENT >> 20
            );
            return Err(Problem::too_large(detail));
        }
        Ok(bytes)
    }
}
