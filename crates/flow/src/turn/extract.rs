//! The `extract` node, for the built-in reader. A model's reading has filled its variables already.

use cauce_json::Json;
use cauce_language::{self as language, Awaited, Kind, Slot};

use super::Turn;
use crate::{
    Context, Flow, Source,
    attachment::{digits, has_shape, is_off_a_product},
    frame::Change,
    variable::hearing,
};

impl Turn {
    pub(super) fn extract(&mut self, names: &[String], flow: &Flow, context: &Context) {
        let open = names.iter().filter_map(|name| Some((name, flow.variables.get(name)?)));
        let open = open.filter(|(_, variable)| !variable.is_closed);
        let mut slots: Vec<Slot> = open.filter_map(|(name, it)| it.slot(name, false)).collect();
        // Any digits can be a number, so the other types choose first.
        slots.sort_by_key(|slot| slot.kind == Kind::Number);
        let read = [&self.reading.values, &self.reading.attached, &self.reading.earlier];
        let mut fresh: Vec<&str> = names.iter().map(String::as_str).collect();
        fresh.retain(|name| read.iter().any(|values| values.contains_key(*name)));
        for (position, slot) in slots.iter().enumerate() {
            if !self.may_extract(slot.name) {
                continue;
            }
            if let Some((value, source)) = self.search(&slots, position, context) {
                self.give(slot.name, value, source, flow);
                fresh.push(slot.name);
            }
        }
        let mut sources = fresh.iter().filter_map(|name| Some(self.frame.filled(name)?.1));
        let source = sources.find(|it| matches!(it, Source::Message | Source::Attachment));
        self.mark_step(|step| step.source = source);
    }

    fn may_extract(&self, name: &str) -> bool {
        let is_free = self.frame.filled(name).is_none_or(|held| held.1 == Source::Memory);
        let is_cleared = self.cleared.iter().any(|cleared| cleared == name);
        is_free
            && !is_cleared
            && !self.frame.is_locked(name)
            && self.frame.change_of_options(name) == Change::Harmless
    }

    /// A variable is read as if it had been asked for, unless another could be mistaken for it.
    fn search(
        &mut self,
        slots: &[Slot],
        wanted: usize,
        context: &Context,
    ) -> Option<(Json, Source)> {
        let slot = slots.get(wanted)?;
        let is_twin =
            |it: &&Slot| it.kind == slot.kind && it.pattern.is_none() && it.name != slot.name;
        let is_distinct = slot.pattern.is_some() || !slots.iter().any(|other| is_twin(&other));
        let texts = &self.reading.texts;
        texts.iter().enumerate().find_map(|(position, text)| {
            let is_message = position == 0;
            let stands_out = has_shape(slot) || (slots.len() == 1 && is_message);
            let awaited =
                (is_distinct && stands_out).then_some(Awaited { slot: wanted, choices: &[] });
            let (hearing, work) = (hearing(context.setting), &mut self.reading_work);
            let heard = language::read_within(text, slots, awaited, hearing, work);
            let (_, value) = heard.values.into_iter().find(|(found, _)| *found == wanted)?;
            let is_taken = |other: &Slot| {
                let held = self.frame.filled(other.name).filter(|_| other.name != slot.name);
                held.is_some_and(|held| digits(&held.0) == digits(&value))
            };
            let is_anothers = slot.kind == Kind::Number && slots.iter().any(is_taken);
            let is_stray = !is_message && is_off_a_product(slot, &value, texts.iter().skip(1));
            let source = if is_message { Source::Message } else { Source::Attachment };
            (!is_anothers && !is_stray).then_some((value, source))
        })
    }
}
