//! Telling a sensitive value that no flow is there to read.

use cauce_flow::Variable;
use cauce_json::Json;
use cauce_language::{Awaited, Context, Kind, Slot, is_asked_for, read};

use super::Release;

impl Release {
    /// Those of all its flows, once each.
    pub(crate) fn sensitive_variables(&self) -> &[(String, Variable)] {
        self.sensitive.get_or_init(|| {
            let mut distinct = Vec::new();
            for (name, variable) in self.flows.values().flat_map(|(_, flow)| &flow.variables) {
                let is_it =
                    |(other, known): &(String, Variable)| other == name && known == variable;
                if variable.sensitive && !distinct.iter().any(is_it) {
                    distinct.push((name.clone(), variable.clone()));
                }
            }
            distinct
        })
    }

    /// The sensitive variables that words can fill.
    pub fn sensitive_slots(&self) -> impl Iterator<Item = Slot<'_>> {
        self.sensitive_variables().iter().filter_map(|(name, variable)| variable.slot(name, false))
    }
}

/// What a text gives for a sensitive slot: named, unmistakable, or because the agent asked for it.
pub fn confided(slot: Slot, text: &str, question: &str, context: Context) -> Option<Json> {
    let awaited = Awaited { slot: 0, choices: &[] };
    let awaited = is_asked_for(&slot, question, context).then_some(awaited);
    let (_, value) = read(text, &[slot], awaited, context).values.pop()?;
    // "¿Tenés tu clave?" "No."
    let yes_or_no = Slot { kind: Kind::Boolean, pattern: None, ..slot };
    let is_only_that = slot.kind == Kind::Text && yes_or_no.accept(value.view(), context).is_some();
    (!is_only_that).then_some(value)
}
