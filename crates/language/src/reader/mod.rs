//! Reads one message against a flow's variables.

mod choice;
mod claim;
mod cues;
mod figure;
mod request;

use cauce_json::Json;
use cauce_pattern::Work;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Context, Kind, Slot,
    message::{Message, Span},
    words::{CURRENCIES, LEAD_INS},
};
use claim::Claim;
pub use cues::is_asked_for;
pub use request::{Parts, split_question};

/// One of the options that a question offers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Choice {
    pub label: String,
    pub value: Json,
}

/// The question that the customer was asked.
#[derive(Clone, Copy, Debug)]
pub struct Awaited<'a> {
    pub slot: usize,
    pub choices: &'a [Choice],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    Answer,
    Correct,
    Question,
    Abandon,
    Human,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Heard {
    /// Stored forms, by the position of their slot.
    pub values: Vec<(usize, Json)>,
    pub act: Act,
    /// The message is only the awaited value or a choice, so a model would find no more in it.
    pub bare: bool,
}

/// What a message says about these slots, and what the customer is doing with it.
pub fn read(message: &str, slots: &[Slot], awaited: Option<Awaited>, context: Context) -> Heard {
    read_within(message, slots, awaited, context, &mut Work::default())
}

/// [`read`], for one of many readings that share their pattern work.
pub fn read_within(
    message: &str,
    slots: &[Slot],
    awaited: Option<Awaited>,
    context: Context,
    work: &mut Work,
) -> Heard {
    let message = Message::new(message, context);
    let asked = awaited.and_then(|awaited| Some((awaited, slots.get(awaited.slot)?)));
    let offered = asked.filter(|(awaited, _)| !awaited.choices.is_empty());
    let chosen = offered.and_then(|(awaited, slot)| {
        Some((awaited.slot, choice::choose(&message, slot, awaited.choices)?))
    });
    if let Some((slot, chosen)) = chosen.as_ref().filter(|(_, chosen)| chosen.is_bare) {
        return Heard { values: vec![(*slot, chosen.value.clone())], act: Act::Answer, bare: true };
    }

    let kind = asked.map(|(_, slot)| slot.kind);
    let takes_all = offered.is_none()
        && asked.is_some_and(|(_, slot)| slot.kind == Kind::Text && slot.pattern.is_none());
    let request = request::find(&message, kind).filter(|request| request.is_alone || !takes_all);
    let awaited = asked.map(|(awaited, _)| awaited.slot);
    let mut claims = claim::settle(&message, slots, awaited, work);
    let is_answer = |claim: &Claim| Some(claim.slot) == awaited;
    if offered.is_some() {
        claims.retain(|claim| !is_answer(claim));
    }
    let answer = claims.iter().find(|claim| is_answer(claim)).map(|claim| claim.span.clone());

    let stored = |claim: &Claim| Some((claim.slot, slots.get(claim.slot)?.store(&claim.value)?));
    let mut values: Vec<_> = claims.iter().filter_map(stored).collect();
    let is_filled = |claim: &Claim| slots.get(claim.slot).is_some_and(|slot| slot.filled);
    let is_answered = answer.is_some() || chosen.is_some();
    let act = match request {
        Some(request) if request.act == Act::Human || !is_answered => request.act,
        _ if claims.iter().any(|claim| is_filled(claim) && !is_answer(claim)) => Act::Correct,
        _ if !takes_all && request::is_question(&message, answer.as_ref()) => Act::Question,
        _ => Act::Answer,
    };
    if !matches!(act, Act::Human | Act::Abandon) {
        let text = message.text.trim();
        values.extend(chosen.map(|(slot, chosen)| (slot, chosen.value)));
        values.extend(
            awaited.filter(|_| takes_all && !text.is_empty()).map(|slot| (slot, text.into())),
        );
    }
    let is_all = |(span, kind)| says_only(&message, span, kind);
    let bare = act == Act::Answer && values.len() == 1 && answer.zip(kind).is_some_and(is_all);
    Heard { values, act, bare }
}

fn says_only(message: &Message, value: Span, kind: Kind) -> bool {
    let padding = [LEAD_INS, CURRENCIES, cues::names_of(kind)];
    message.holds_only(0..value.start, &padding)
        && message.holds_only(value.end..message.len(), &padding)
}
