//! What a message means to a run, and reading that with no model.

use cauce_json::{Json, Values};
use cauce_language::{self as language, Awaited, Slot};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Context, Node, Run, is_default, variable::hearing};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Reading {
    /// By variable. Each must still pass its type and pattern.
    #[serde(skip_serializing_if = "Values::is_empty")]
    pub values: Values,
    #[serde(skip_serializing_if = "is_default")]
    pub act: Act,
    /// For a `question`: what goes before the turn's first message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    /// Values read in the message's attachments.
    #[serde(skip_serializing_if = "Values::is_empty")]
    pub attached: Values,
    /// Values from earlier messages. They replace nothing that the customer gave since.
    #[serde(skip_serializing_if = "Values::is_empty")]
    pub earlier: Values,
    /// The attachments themselves, for `file` variables.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<Json>,
    /// Texts for an `extract` node to search: the message, then its attachments.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub texts: Vec<String>,
    /// The message was only the awaited value or an option, so a model would find no more in it.
    #[serde(skip)]
    pub is_bare: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Act {
    #[default]
    Answer,
    Correct,
    Question,
    Abandon,
    Human,
    /// Asks for another flow. To this run it is a question that needs no answer.
    Switch,
}

/// A file that came with a message, and what was read in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "ReadAttachment")]
pub struct Attachment {
    /// The value for a `file` variable: `{id, mediaType, name, size}`.
    pub file: Json,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// Its barcodes and QR codes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub codes: Vec<String>,
}

impl Attachment {
    /// Codes come first, since they are exact.
    fn texts(&self) -> impl Iterator<Item = &String> {
        self.codes.iter().chain([&self.text]).filter(|text| !text.is_empty())
    }
}

impl Run {
    /// The built-in reader's reading of the next message.
    pub fn read(&self, text: &str, attachments: &[Attachment], context: &Context) -> Reading {
        let fields = self.fields(context.library);
        let slots = fields.iter().filter_map(|it| it.variable.slot(it.name, it.value.is_some()));
        let mut slots: Vec<Slot> = slots.collect();
        let mut asked = fields.iter().find(|field| field.is_awaited).map(|field| field.name);
        // An option's value may be of any type, so a stand-in takes the place of one with no slot.
        if let Some(name) = asked.filter(|name| slots.iter().all(|slot| slot.name != *name)) {
            let kind = language::Kind::Text;
            match self.choices() {
                [] => asked = None,
                _ => slots.push(Slot { name, description: "", kind, pattern: None, filled: false }),
            }
        }
        let awaited = slots.iter().position(|slot| Some(slot.name) == asked);
        let awaited = awaited.map(|slot| Awaited { slot, choices: self.choices() });
        let hear = |text, awaited| language::read(text, &slots, awaited, hearing(context.setting));
        let named = |(slot, value): (usize, Json)| Some((slots.get(slot)?.name.to_owned(), value));

        let heard = hear(text, awaited);
        let values: Values = heard.values.into_iter().filter_map(named).collect();
        // Any product has a barcode, so only a pattern shows a code to be the awaited value.
        let awaited_if = |fits: fn(&Slot) -> bool| {
            awaited.filter(|it| it.choices.is_empty() && slots.get(it.slot).is_some_and(fits))
        };
        let (in_code, in_text) = (awaited_if(|slot| slot.pattern.is_some()), awaited_if(has_shape));
        let codes = attachments.iter().flat_map(|it| &it.codes).filter(|_| in_code.is_some());
        let texts = attachments.iter().map(|it| (&it.text, in_text));
        let mut attached = Values::new();
        for (text, awaited) in codes.map(|code| (code, in_code)).chain(texts) {
            let found = hear(text, awaited).values;
            let is_new = |(slot, _): &(usize, Json)| slots.get(*slot).is_some_and(|it| !it.filled);
            for (name, value) in found.into_iter().filter(is_new).filter_map(named) {
                attached.entry(name).or_insert(value);
            }
        }
        Reading {
            values,
            act: heard.act.into(),
            attached,
            files: attachments.iter().map(|it| it.file.clone()).collect(),
            texts: self.texts_to_extract(text, attachments, context),
            is_bare: heard.bare && attachments.is_empty(),
            ..Reading::default()
        }
    }

    fn texts_to_extract(&self, text: &str, files: &[Attachment], context: &Context) -> Vec<String> {
        let flows = self.frames.iter().filter_map(|frame| context.library.flow(&frame.flow));
        let mut nodes = flows.flat_map(|flow| flow.nodes.values());
        if !nodes.any(|node| matches!(node, Node::Extract(_) | Node::Subflow(_))) {
            return Vec::new();
        }
        let attached = files.iter().flat_map(Attachment::texts).cloned();
        [text.to_owned()].into_iter().chain(attached).collect()
    }
}

/// Whether its value can be told from the text around it.
pub(crate) fn has_shape(slot: &Slot) -> bool {
    slot.pattern.is_some() || !matches!(slot.kind, language::Kind::Text | language::Kind::Boolean)
}

impl From<language::Act> for Act {
    fn from(act: language::Act) -> Self {
        match act {
            language::Act::Answer => Self::Answer,
            language::Act::Correct => Self::Correct,
            language::Act::Question => Self::Question,
            language::Act::Abandon => Self::Abandon,
            language::Act::Human => Self::Human,
        }
    }
}
