//! Which texts a turn's trace must mask, and which of them earlier traces must too.

use std::mem;

use cauce_json::Json;
use indexmap::IndexSet;

use super::Turn;
use crate::{
    Speaker, confided,
    conversation::Line,
    trace::{Mask, sensitive_texts, spellings},
};

/// How many texts a conversation keeps masking in its later turns, and asks to in its earlier ones.
const MAX_CARRIED: usize = 32;

impl Turn<'_> {
    pub(super) fn list_sensitive(&mut self) {
        let mut texts = Vec::new();
        for value in self.sensitive.iter().chain(&self.foreseen()) {
            sensitive_texts(value.view(), &mut texts);
        }
        let carried = mem::take(&mut self.conversation.sensitive);
        if texts.is_empty() && carried.is_empty() {
            return;
        }
        let fresh = texts.iter().filter(|text| !carried.contains(text)).take(MAX_CARRIED);
        self.reply.trace.hindsight = self.hindsight(fresh.cloned().collect());

        let mut texts = [carried, texts].concat();
        texts.extend(spellings(&texts, self.shown(), self.language()));
        let latest: IndexSet<_> = texts.into_iter().rev().collect();
        self.conversation.sensitive = latest.iter().take(MAX_CARRIED).rev().cloned().collect();
        self.reply.trace.sensitive.extend(latest);
    }

    /// What a flow that starts later would take for a sensitive variable, if none took the message.
    fn foreseen(&self) -> Vec<Json> {
        let is_taken = self.reply.trace.runs.iter().any(|run| run.reading.is_some());
        let mut values = Vec::new();
        for (name, variable) in self.release.sensitive_variables().iter().filter(|_| !is_taken) {
            values.extend(self.customer.memory.get(name).cloned());
            // Staff must be able to read the order number that they asked for.
            let slot = variable.slot(name, false).filter(|_| !self.conversation.is_human);
            let Some(slot) = slot else { continue };
            let found = |text| confided(slot, text, self.last_question(), self.language());
            values.extend(self.heard().filter_map(found));
        }
        values
    }

    fn last_question(&self) -> &str {
        let asked = self.conversation.lines.iter().rfind(|line| line.by == Speaker::Agent);
        asked.map_or("", |line| &line.text)
    }

    /// The texts with their earlier spellings, if an earlier line holds any of them.
    fn hindsight(&self, mut texts: Vec<String>) -> Vec<String> {
        let earlier = match self.conversation.lines.split_last() {
            _ if texts.is_empty() => return texts,
            Some((last, rest)) if self.is_this_message(last) => rest,
            _ => &self.conversation.lines,
        };
        let earlier: Vec<_> = earlier.iter().map(Line::with_attachments).collect();
        texts.extend(spellings(&texts, earlier.iter().map(String::as_str), self.language()));
        let mask = Mask::new(&texts);
        if earlier.iter().all(|line| mask.apply(line) == *line) { Vec::new() } else { texts }
    }

    fn is_this_message(&self, line: &Line) -> bool {
        line.by == Speaker::Customer
            && !line.text.is_empty()
            && line.text == self.reply.trace.message
    }

    /// The customer's message and what was read in its attachments.
    fn heard(&self) -> impl Iterator<Item = &str> {
        let trace = &self.reply.trace;
        trace.attachments.iter().map(|it| &it.text).chain([&trace.message]).map(String::as_str)
    }

    /// All the prose that the turn's trace and transcript hold.
    fn shown(&self) -> impl Iterator<Item = &str> {
        let sent = self.reply.messages.iter().flat_map(|it| it.options.iter().chain([&it.text]));
        let templates = self.reply.trace.worded.iter().map(|it| &it.template);
        sent.chain(templates).map(String::as_str).chain(self.heard())
    }
}
