//! The model proposes, and code decides: each value must fit its variable, and be found in what
//! the customer sent.

use cauce_flow::{Act, Field, Reading, Type, Variable, is_off_a_product};
use cauce_json::{Json, View, plain};
use cauce_language::{facts, is_said};
use cauce_locale::{Phrase, fold, phrase, same_text};

use super::{Said, Standing, describe, prompt::open_variables};
use crate::{Dropped, turn::Turn};

/// Shorter words are in any message.
const TELLING_LETTERS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Message,
    Attachment,
    Earlier,
}

struct Evidence<'a> {
    turn: &'a Turn<'a>,
    standing: Standing<'a>,
    act: Act,
    texts: Vec<(Place, String)>,
    /// The barcodes among the attachments of those texts.
    codes: Vec<&'a String>,
}

impl Turn<'_> {
    pub(super) fn ground(
        &mut self,
        proposals: &[(String, String)],
        said: &Said,
        act: Act,
        standing: Standing,
    ) -> Reading {
        let Standing { run, library, plain } = standing;
        let mut texts = vec![(Place::Message, said.text.clone())];
        texts.push((Place::Attachment, describe("", &said.attachments)));
        let earlier = self.conversation.customer_lines();
        texts.extend(earlier.map(|line| (Place::Earlier, line.with_attachments())));
        let attachments = self.conversation.customer_lines().flat_map(|line| &line.attachments);
        let codes = attachments.chain(&said.attachments).flat_map(|it| &it.codes).collect();
        let evidence = Evidence { turn: self, standing, act, texts, codes };

        let mut reading = Reading { act, values: Default::default(), ..plain.clone() };
        // The model has read the message, so `extract` is left only the attachments.
        reading.texts.iter_mut().take(1).for_each(String::clear);
        let (fields, others) = (run.fields(library), open_variables(library, run.flow()));
        let mut dropped = Vec::new();
        for (name, text) in proposals {
            let elsewhere = || {
                let variable = others.get(name.as_str())?;
                Some(Field { name, variable, value: None, is_awaited: false })
            };
            let field = fields.iter().find(|field| field.name == name).copied().or_else(elsewhere);
            let field = field.ok_or_else(|| {
                phrase!(
                    "no message can fill a variable of that name",
                    "ningún mensaje puede llenar una variable con ese nombre"
                )
            });
            match field.and_then(|field| evidence.weigh(field, text)) {
                Ok((Place::Message, value)) => reading.values.insert(name.clone(), value),
                Ok((Place::Attachment, value)) => reading.attached.insert(name.clone(), value),
                Ok((Place::Earlier, value)) => reading.earlier.insert(name.clone(), value),
                Err(why) => {
                    dropped.push(Dropped { name: name.clone(), value: text.clone(), why });
                    // The model saw a value there, and the built-in reader copies it faithfully.
                    let is_it = |(own, value): &(&String, &Json)| {
                        *own == name || value.view().is_text(text)
                    };
                    let own = plain.values.iter().find(is_it);
                    own.and_then(|(name, value)| reading.values.insert(name.clone(), value.clone()))
                }
            };
        }
        // "Sí, pero eran 51000" must not confirm the old amount, even if the model missed the new.
        let confirms = fields.iter().any(|it| it.is_awaited && it.variable.r#type == Type::Boolean);
        if confirms && plain.act == Act::Correct && act == Act::Answer {
            reading.act = Act::Correct;
            for (name, value) in &plain.values {
                reading.values.entry(name.clone()).or_insert_with(|| value.clone());
            }
        }
        if let Some(trace) = &mut self.reply.trace.reading {
            trace.dropped.append(&mut dropped);
        }
        reading
    }
}

impl Evidence<'_> {
    fn weigh(&self, field: Field, text: &str) -> Result<(Place, Json), Phrase> {
        let variable = field.variable;
        if field.is_awaited && !self.standing.run.choices().is_empty() {
            let chosen = self.chosen(field.name, text).ok_or_else(|| {
                phrase!("it is not among the options", "no está entre las opciones")
            })?;
            return Ok((Place::Message, chosen));
        }
        // `1.500` is one number in the locale's spelling, and another in JSON's.
        let literal =
            Json::parse(text.to_lowercase()).ok().filter(|_| variable.r#type != Type::Text);
        let structure = Json::parse(text).ok().filter(|it| !it.is_empty());
        let spellings = [Some(Json::from(text)), structure, literal].into_iter().flatten();
        let values: Vec<_> =
            spellings.filter_map(|value| variable.accept(&value, &self.turn.setting)).collect();
        let first = values.first().ok_or_else(|| {
            phrase!(
                "it does not fit the variable's type or pattern",
                "no cumple el tipo o el patrón de la variable"
            )
        })?;
        let found = self.texts.iter().find_map(|(place, text)| {
            let value = values.iter().find(|value| self.holds(text, variable, value.view()))?;
            let is_stray = |slot| is_off_a_product(&slot, value, self.codes.iter().copied());
            let slot = variable.slot(field.name, false).filter(|_| *place != Place::Message);
            (!slot.is_some_and(is_stray)).then(|| (*place, value.clone()))
        });
        let is_exact = variable.pattern.is_some()
            || matches!(variable.r#type, Type::Document | Type::Number | Type::Email | Type::Phone);
        match found {
            Some(found) => Ok(found),
            None if is_exact => Err(phrase!(
                "it is not in what the customer sent",
                "no aparece en lo que envió el cliente"
            )),
            None if variable.r#type == Type::Text && !field.is_awaited && !self.echoes(text) => {
                Err(phrase!(
                    "no word of it is in what the customer sent",
                    "ninguna de sus palabras aparece en lo que envió el cliente"
                ))
            }
            None if variable.r#type == Type::Boolean && self.is_doubtful(field, first) => {
                Err(phrase!("the message does not say so", "el mensaje no dice eso"))
            }
            None if field.is_awaited || self.act == Act::Correct => {
                Ok((Place::Message, first.clone()))
            }
            // It may come from any message, so it replaces nothing.
            None => Ok((Place::Earlier, first.clone())),
        }
    }

    fn chosen(&self, name: &str, text: &str) -> Option<Json> {
        let Standing { run, library, .. } = self.standing;
        let mut read = run.read(text, &[], &self.turn.context(library)).values;
        let mut values = run.choices().iter().map(|choice| &choice.value);
        let by_value = || values.find(|value| same_text(&plain(value.view()), text)).cloned();
        read.swap_remove(name).or_else(by_value)
    }

    fn holds(&self, text: &str, variable: &Variable, value: View) -> bool {
        let (wanted, context) = (plain(value), self.turn.language());
        match (variable.r#type, variable.slot("", false)) {
            (Type::Text, _) => fold(text).contains(&fold(&wanted)),
            (Type::Date, _) => facts(text, context).iter().any(|fact| fact.value == wanted),
            (Type::Boolean, _) | (_, None) => false,
            (_, Some(slot)) => is_said(slot.kind, value, text, context),
        }
    }

    /// A text may be the model's summary of what was said, but not its invention.
    fn echoes(&self, value: &str) -> bool {
        let (value, said) = (fold(value), Vec::from_iter(self.texts.iter().map(|it| fold(&it.1))));
        let mut words = value.split(|letter: char| !letter.is_alphanumeric());
        words.any(|word| word.len() >= TELLING_LETTERS && said.iter().any(|it| it.contains(word)))
    }

    /// A yes from an earlier message must not answer a new question.
    fn is_doubtful(&self, field: Field, value: &Json) -> bool {
        let own = self.standing.plain.values.get(field.name);
        field.is_awaited && own.map_or(self.act != Act::Answer, |own| own != value)
    }
}
