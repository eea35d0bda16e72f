//! The record's transcript, and keeping sensitive values out of it and out of the recording.

use std::ops::Range;

use cauce_agent::{MASK, Trace};
use cauce_json::{Json, plain};
use cauce_language::{Kind, ends_in_numeral};
use cauce_signal::{Entry, Order, Speaker, Utterance};

use super::{Call, ear::Said, mouth::Line, variables::slot};

/// Speech is noticed, and a key reported, a little after it begins.
const LEAD_IN_MS: u64 = 400;

#[derive(Default)]
pub struct Transcript {
    lines: Vec<Spoken>,
    /// How many of the lines have been checked against all that is known to be sensitive.
    checked: usize,
    /// Holds nothing but the sensitive texts of every turn so far.
    sensitive: Trace,
}

struct Spoken {
    said: Utterance,
    /// The part of the recording that holds it.
    span: Range<u64>,
    /// Its text in the record, once it is there.
    noted: Option<String>,
}

impl Transcript {
    /// Earlier lines may hold these too, as when a caller opens with their document. Says whether
    /// any was new.
    pub fn hide(&mut self, texts: Vec<String>) -> bool {
        let known = self.sensitive.sensitive.len();
        for text in texts {
            if !self.hides(&text) {
                self.sensitive.sensitive.push(text);
                self.checked = 0;
            }
        }
        self.sensitive.sensitive.len() > known
    }

    pub fn hides(&self, text: &String) -> bool {
        self.sensitive.sensitive.contains(text)
    }

    pub fn gives_away(&self, value: &Json) -> bool {
        let text = plain(value.view());
        self.sensitive.mask(&text) != text
    }

    /// As it is in the record.
    pub fn for_model(&self) -> String {
        let line = |Spoken { said, noted, .. }: &Spoken| {
            let text = noted.as_ref().filter(|text| !text.is_empty())?;
            Some(format!("{:?}: {text}\n", said.speaker))
        };
        self.lines.iter().filter_map(line).collect()
    }

    fn last_end(&self) -> u64 {
        self.lines.last().map_or(0, |last| last.span.end)
    }
}

impl Call {
    pub(super) fn transcribe_caller(&mut self, turn: &Said) {
        self.guard_words(&turn.text);
        self.history.caller(&turn.text, self.dictated(&turn.text));
        let (text, at_ms, node) = (turn.text.clone(), turn.began_at, self.route.node.id.clone());
        let said = Utterance {
            speaker: Speaker::Caller,
            text,
            at_ms,
            node: Some(node),
            interrupted: false,
        };
        // A transcriber may find words before the point where the detector heard a voice.
        let from = at_ms.saturating_sub(LEAD_IN_MS).min(self.transcript.last_end());
        self.transcript.lines.push(Spoken { said, span: from..turn.stopped_at, noted: None });
    }

    /// No flow will read this turn, so a figure in it may be the sensitive value that one asked for.
    pub(super) fn transcribe_unread(&mut self, turn: &Said) {
        let waiting = self.plan.release.flows().find(|it| self.conversation.flow() == Some(&it.id));
        let is_guarded = waiting.is_some_and(|flow| flow.variables.values().any(|it| it.sensitive));
        if is_guarded && self.has_numeral(&turn.text) {
            self.hide(vec![turn.text.clone()]);
        }
        self.transcribe_caller(turn);
    }

    pub(super) fn transcribe_agent(&mut self, line: &Line, text: String, interrupted: bool) {
        let (at_ms, node) = (line.began_at.unwrap_or(self.now), Some(line.node.id.clone()));
        let said = Utterance { speaker: Speaker::Agent, text, at_ms, node, interrupted };
        // A line is sent while the one before it is still playing.
        let from = at_ms.max(self.transcript.last_end().saturating_sub(LEAD_IN_MS));
        self.transcript.lines.push(Spoken { said, span: from..self.now, noted: None });
    }

    /// Waits while a flow is still reading, since it may yet find a sensitive value in these lines.
    pub(super) fn note_transcript(&mut self) {
        let may_be_read = self.answer.is_owed || !self.jobs.is_idle();
        if may_be_read && self.plan.release.flows().next().is_some() {
            return;
        }
        let mut lines = std::mem::take(&mut self.transcript.lines);
        for (position, line) in lines.iter_mut().enumerate().skip(self.transcript.checked) {
            let text = self.masked(&line.said.text);
            let before = line.noted.replace(text.clone());
            let has_changed = text != *before.as_ref().unwrap_or(&line.said.text);
            if has_changed && self.plan.voice.recording {
                self.orders.push(Order::Blank { from_ms: line.span.start, to_ms: line.span.end });
            }
            match before {
                None => self.note(Entry::Said(Utterance { text, ..line.said.clone() })),
                Some(_) if has_changed => self.note(Entry::Masked { position, text }),
                Some(_) => {}
            }
        }
        (self.transcript.checked, self.transcript.lines) = (lines.len(), lines);
    }

    /// A line that still spells a sensitive value, or a part of one, is hidden whole.
    fn masked(&self, text: &str) -> String {
        let trace = &self.transcript.sensitive;
        if trace.sensitive.is_empty() {
            return text.into();
        }
        let masked = trace.mask(text);
        let (words, context) = (Json::from(masked.as_str()), self.language());
        let kinds = [Kind::Document, Kind::Phone, Kind::Number, Kind::Email, Kind::Date];
        let mut values =
            kinds.into_iter().filter_map(|kind| slot(kind).accept(words.view(), context));
        let spells_one = values.any(|value| trace.mask(&value.to_string()).contains(MASK));
        let is_part = || trace.sensitive.iter().any(|whole| whole.contains(text));
        if spells_one || self.has_numeral(text) && is_part() { MASK.into() } else { masked }
    }

    fn has_numeral(&self, text: &str) -> bool {
        let language = self.plan.release.agent().locale.language();
        text.split_whitespace().any(|word| ends_in_numeral(word, language))
    }
}
