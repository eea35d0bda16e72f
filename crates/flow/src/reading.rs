//! What a message means to a run, and reading that with no model.

use cauce_json::{Json, Values, is_default};
use cauce_language::{self as language, Awaited, Slot};
use cauce_template::{Mention, What, as_text};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Attachment, Context, Node, Run, Uses,
    attachment::{self, has_shape},
    family,
    variable::hearing,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Reading {
    /// As a model's reading names it. It changes nothing, since the run has its flow already.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flow: Option<String>,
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

impl Reading {
    /// For when there is no knowledge to answer from: a question is then just an invalid answer.
    #[must_use]
    pub fn unanswered(self) -> Self {
        Self { act: if self.act == Act::Question { Act::Answer } else { self.act }, ..self }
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
        let named = |(slot, value): (usize, Json)| Some((slots.get(slot)?.name.to_owned(), value));
        let hearing = hearing(context.setting);

        let heard = language::read(text, &slots, awaited, hearing);
        let mut values: Values = heard.values.into_iter().filter_map(named).collect();
        if !heard.bare && self.contradicts_confirmation(text, &values, context) {
            values.retain(|name, _| Some(name.as_str()) != asked);
        }
        if !heard.bare {
            self.read_for_other_flows(text, &mut values, context);
        }
        let unoffered = awaited.filter(|it| it.choices.is_empty()).map(|it| it.slot);
        let attached = match attachments {
            [] => Values::new(),
            _ => attachment::values_in(attachments, &slots, unoffered, hearing),
        };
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

    /// Adds what is left in the message for a subflow, or for the flow that called this one.
    fn read_for_other_flows(&self, text: &str, values: &mut Values, context: &Context) {
        let Some((current, _)) = self.innermost(context.library) else { return };
        let variables =
            family(context.library, self.flow()).into_iter().flat_map(|it| &it.variables);
        let others: IndexMap<_, _> = variables
            .filter(|(name, it)| !it.is_closed && !current.variables.contains_key(*name))
            .collect();
        let slots: Vec<_> = others.iter().filter_map(|(name, it)| it.slot(name, false)).collect();
        if slots.is_empty() {
            return;
        }
        for (slot, value) in language::read(text, &slots, None, hearing(context.setting)).values {
            let is_taken = values
                .values()
                .any(|taken| as_text(taken.view()).contains(&*as_text(value.view())));
            values.extend(slots.get(slot).filter(|_| !is_taken).map(|it| (it.name.into(), value)));
        }
    }

    /// "Sí, 51000" does not confirm 15000: a value that the question showed is given otherwise.
    fn contradicts_confirmation(&self, text: &str, heard: &Values, context: &Context) -> bool {
        let Some((flow, frame)) = self.innermost(context.library) else { return false };
        let Some(node @ Node::Collect(collect)) = flow.nodes.get(&frame.node) else { return false };
        let is_yes = heard.get(&collect.variable).and_then(|it| it.view().as_bool()) == Some(true);
        let is_restated = |mention: &Mention| {
            let What::Variable { expression, .. } = mention.what else { return None };
            let (name, variable) = flow.variables.get_key_value(&expression.path.root)?;
            let (held, slot) = (&frame.filled(name)?.0, variable.slot(name, false)?);
            let awaited = Some(Awaited { slot: 0, choices: &[] }).filter(|_| has_shape(&slot));
            let (_, said) =
                language::read(text, &[slot], awaited, hearing(context.setting)).values.pop()?;
            let is_unexplained = !variable.is_closed && heard.values().all(|it| *it != said);
            Some(is_unexplained && !variable.is_same(held.view(), said.view()))
        };
        collect.always_ask
            && is_yes
            && Uses::of(node, flow).mentions.iter().any(|it| is_restated(it) == Some(true))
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
