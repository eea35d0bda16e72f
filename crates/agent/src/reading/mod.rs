//! One reading a turn: what the message asks for, and the values in it.

mod built_in;
mod ground;
mod prompt;
mod trial;

use cauce_flow::{Act, Attachment, Library, Reading, Run};
use cauce_json::{View, plain};
use cauce_locale::phrase;
use serde::{Deserialize, Serialize};

pub(crate) use prompt::transcript;
pub use trial::{ModelWork, Occasion};

use crate::{Purpose, Reader, ReadingTrace, turn::Turn};

/// A customer's message, once its attachments have been read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Said {
    pub text: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
    /// If a model read it: the names and values that it proposes, not yet checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proposals: Option<Vec<(String, String)>>,
}

impl Said {
    pub fn new(text: &str, attachments: &[Attachment]) -> Self {
        Self { text: text.to_owned(), attachments: attachments.to_vec(), proposals: None }
    }

    fn has_words(&self) -> bool {
        let is_read = |it: &Attachment| !it.text.is_empty() || !it.codes.is_empty();
        !self.text.trim().is_empty() || self.attachments.iter().any(is_read)
    }
}

/// A message and what its attachments hold, as one text.
pub(crate) fn describe(text: &str, attachments: &[Attachment]) -> String {
    let mut whole = text.to_owned();
    for Attachment { file, text, codes } in attachments {
        let media_type = file.view().get("mediaType").map(plain).unwrap_or_default();
        whole.extend(["\n[Attachment, ", &media_type, "] ", text]);
        whole.extend(codes.iter().flat_map(|code| ["\n[Barcode] ", code]));
    }
    whole
}

/// A run that a message is for, and the built-in reader's reading of that message.
#[derive(Clone, Copy)]
pub(crate) struct Standing<'a> {
    pub run: &'a Run,
    pub library: &'a dyn Library,
    pub plain: &'a Reading,
}

impl Turn<'_> {
    /// What the message asks for. A model's values are left in `said`, for [`Turn::values`].
    pub(crate) async fn understand(
        &mut self,
        said: &mut Said,
        standing: Option<Standing<'_>>,
    ) -> ReadingTrace {
        let needs_model = match standing {
            Some(standing) => !standing.plain.is_bare,
            None => !self.flows_only && self.release.flows().next().is_some(),
        };
        let by_model = match needs_model && said.has_words() {
            true => self.read_with_model(said, standing).await,
            false => None,
        };
        let intent = by_model.unwrap_or_else(|| match standing {
            Some(standing) => self.read_answer(said, standing),
            None => self.read_request(said),
        });
        self.reply.trace.reading = Some(intent.clone());
        intent
    }

    /// The reading that a run is given: the model's values if there are any, or else `plain`'s.
    pub(crate) fn values(&mut self, said: &Said, act: Act, standing: Standing) -> Reading {
        let reading = match &said.proposals {
            Some(proposals) => self.ground(proposals, said, act, standing),
            None => Reading { act, ..standing.plain.clone() },
        };
        if standing.run.turns() > 0 {
            return reading;
        }
        let mut earlier = self.earlier_values(standing, said.proposals.is_none());
        earlier.extend(reading.earlier);
        Reading { earlier, ..reading }
    }

    async fn read_with_model(
        &mut self,
        said: &mut Said,
        standing: Option<Standing<'_>>,
    ) -> Option<ReadingTrace> {
        self.model()?;
        let prompt = self.reading_prompt(said, standing);
        let answer = self.ask_model(Purpose::Reading, &prompt).await?.json().unwrap_or_default();
        let Some((act, proposals)) = parse(answer.view()) else {
            self.note(phrase!(
                "the model's reading made no sense, so the built-in reader took over",
                "la lectura del modelo no tenía sentido, así que se usó el lector integrado"
            ));
            return None;
        };
        said.proposals = Some(proposals);

        let current = standing.map(|standing| standing.run.flow());
        let named = |field| answer.view().get(field).map(plain);
        let other =
            |field| named(field).filter(|id| self.may_start(id) && Some(id.as_str()) != current);
        let leaves = current.is_none() || matches!(act, Act::Switch | Act::Abandon);
        let asked = other("flow").filter(|_| leaves);
        let [also, tie] =
            ["also", "tie"].map(|it| other(it).filter(|it| asked.as_ref() != Some(it)));
        let tie = tie.filter(|_| asked.is_some() && also.is_none());
        let act = match act {
            Act::Switch if current.is_none() || asked.is_none() => Act::Answer,
            // Small models say this of plain requests, and only starting the flow can be undone.
            Act::Human if asked.is_some() && !self.asks_for_a_person(&said.text) => Act::Answer,
            act => act,
        };
        let flow = asked.or(current.map(str::to_owned));
        Some(ReadingTrace { reader: Reader::Model, act, flow, also, tie, dropped: Vec::new() })
    }
}

/// Not every server holds its model to the schema.
fn parse(answer: View) -> Option<(Act, Vec<(String, String)>)> {
    let act = serde_json::from_str(&answer.get("act")?.source().to_lowercase()).ok()?;
    let values = answer.get("values").unwrap_or(View::NULL);
    let listed = values.items().filter_map(|it| Some((plain(it.get("name")?), it.get("value")?)));
    let pairs = listed.chain(values.entries().map(|(name, value)| (name.into_owned(), value)));
    let given = pairs.filter(|(_, value)| !value.is_empty());
    Some((act, given.map(|(name, value)| (name, plain(value))).collect()))
}
