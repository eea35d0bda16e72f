//! Which of the things said on a call are sensitive, when it is the model that hears them.

use cauce_agent::{MASK, Trace, confided, sensitive_texts};
use cauce_json::View;
use cauce_language::{Kind, Slot};
use cauce_locale::same_text;
use cauce_signal::Entry;

use super::{Call, flows::TracedTurn};
use crate::ValueType;

impl Call {
    /// Those of the flows' variables and of the call's own.
    fn sensitive_slots(&self) -> impl Iterator<Item = Slot<'_>> {
        let own = self.plan.voice.variables.iter().filter(|(_, variable)| variable.sensitive);
        // A call's variable has no type for ids, so its text may be one.
        let own = own.flat_map(|(name, variable)| {
            let (description, pattern) = (&variable.description, None);
            let slot = |kind| Slot { name, description, kind, pattern, filled: false };
            let is_text = variable.kind == ValueType::Text;
            [Some(slot(variable.kind.into())), is_text.then(|| slot(Kind::Document))]
        });
        self.plan.release.sensitive_slots().chain(own.flatten())
    }

    /// A waiting flow reads the caller's words itself, and knows better what they are for.
    pub(super) fn guard_words(&mut self, text: &str) {
        let is_awaited = self.conversation.flow().is_some();
        let question = if is_awaited { String::new() } else { self.history.last_question() };
        let found = |slot| confided(slot, text, &question, self.language());
        let values: Vec<_> = self.sensitive_slots().filter_map(found).collect();
        values.iter().for_each(|value| self.conceal(value.view()));
    }

    /// A variable or a tool's parameter is sensitive if it has the name of a variable that is.
    pub(super) fn guard_named(&mut self, name: &str, value: View) {
        if self.sensitive_slots().any(|slot| same_text(slot.name, name)) {
            self.conceal(value);
        }
    }

    fn conceal(&mut self, value: View) {
        let mut sensitive = Vec::new();
        sensitive_texts(value, &mut sensitive);
        let trace = Trace { sensitive: sensitive.clone(), ..Trace::default() };
        self.trace(TracedTurn { at_ms: self.now, trace, finished: Vec::new() });
        self.hide(sensitive);
    }

    /// Keeps the texts out of the transcript and the variables, those already noted included.
    pub(super) fn hide(&mut self, texts: Vec<String>) {
        if self.transcript.hide(texts) {
            let names =
                self.variables.iter().filter(|(_, value)| self.transcript.gives_away(value));
            let names: Vec<_> = names.map(|(name, _)| name.clone()).collect();
            names.into_iter().for_each(|name| self.note(Entry::Set { name, value: MASK.into() }));
        }
    }
}
