//! Decides which variable each value in a message is for.

use cauce_pattern::Work;

use super::cues::{
    has_its_unit, is_amount, is_called, is_excluded, label, labelled_text, names_of,
};
use crate::{
    Kind, Slot,
    message::{Message, Phrases, Span},
    values::{self, Found, sole},
    words::{CURRENCIES, LEAD_INS},
};

#[rustfmt::skip]
const CORRECTIONS: Phrases = &[
    "pero", "perdon", "disculpa", "en realidad", "me equivoque", "quise decir", "digo", "mejor",
    "corrijo", "era", "eran", "but", "sorry", "actually", "i meant", "i mean", "instead",
    "make it", "make that", "na verdade", "desculpa", "errei", "quis dizer", "alias", "eram",
    "melhor", "porem", "*",
];

const ALTERNATIVES: Phrases =
    &["o", "u", "y", "or", "and", "ou", "e", "/", "sino", "no", "not", "nao"];
const TYPED_KINDS: [Kind; 5] = [Kind::Document, Kind::Phone, Kind::Email, Kind::Date, Kind::Number];

/// Why a value may be a variable's, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    /// It can be nothing else.
    Shape,
    /// The customer is correcting something, and this variable could be it.
    Correction,
    Awaited,
    /// "Dni 30111222".
    TypeNamed,
    /// By a word of its own name or description.
    Named,
}

pub struct Claim {
    pub slot: usize,
    pub span: Span,
    pub value: String,
    /// On equal reasons, the awaited variable wins.
    strength: (Reason, bool),
}

/// At most one claim for each slot: the one that no other slot or value disputes.
pub fn settle(
    message: &Message,
    slots: &[Slot],
    awaited: Option<usize>,
    work: &mut Work,
) -> Vec<Claim> {
    let is_correcting = slots.iter().any(|slot| slot.filled) && is_correcting(message);
    let hearing = Hearing { message, slots, awaited, is_correcting };
    let mut claims = Vec::new();
    for (index, slot) in slots.iter().enumerate() {
        hearing.claim(index, slot, &mut claims, work);
    }
    let has_amendment = claims.iter().any(|claim| claim.strength.0 == Reason::Correction);
    if claims.len() > 1 {
        claims = undisputed(message, claims);
    }
    // "Sí, pero eran 51000" confirms nothing, whether or not the figure found its variable.
    let is_boolean =
        |claim: &Claim| slots.get(claim.slot).is_some_and(|slot| slot.kind == Kind::Boolean);
    if claims.iter().any(is_boolean) {
        let replaces = |claim: &Claim| {
            !is_boolean(claim) && slots.get(claim.slot).is_some_and(|slot| slot.filled)
        };
        if has_amendment || (is_correcting && claims.iter().any(replaces)) || has_objection(message)
        {
            claims.retain(|claim| !is_boolean(claim));
        }
    }
    claims
}

fn is_correcting(message: &Message) -> bool {
    message.is(0, &["no", "nao"])
        && (message.is_pause(1) || message.is(1, LEAD_INS) || message.is_digits(1))
        || message.mentions(message.all(), CORRECTIONS)
}

/// A "but" with a figure after it.
fn has_objection(message: &Message) -> bool {
    let objection = message.all().find(|&at| message.is(at, &["pero", "but", "mas", "porem"]));
    objection.is_some_and(|start| {
        (start..message.len()).any(|at| message.is_digits(at))
            || values::find(Kind::Number, message).iter().any(|number| number.span.start > start)
    })
}

fn undisputed(message: &Message, mut claims: Vec<Claim>) -> Vec<Claim> {
    // For each token, its strongest claim and whose it is, unless two slots tie for it.
    let mut owners = vec![None; message.len()];
    for claim in &claims {
        let rank = (claim.strength, claim.span.len());
        for owner in owners.get_mut(claim.span.clone()).unwrap_or_default() {
            *owner = match *owner {
                Some((best, _)) if best == rank => Some((best, None)),
                Some((best, _)) if best > rank => *owner,
                _ => Some((rank, Some(claim.slot))),
            };
        }
    }
    claims.retain(|claim| {
        let owners = owners.get(claim.span.clone()).unwrap_or_default();
        owners.iter().flatten().all(|(_, slot)| *slot == Some(claim.slot))
    });
    let strongest = claims.chunk_by(|left, right| left.slot == right.slot).filter_map(|rivals| {
        let best = rivals.iter().max_by_key(|claim| claim.strength)?;
        let equals = rivals.iter().filter(|claim| claim.strength == best.strength);
        let value = sole(equals.map(|claim| &claim.value))?.clone();
        Some(Claim { value, span: best.span.clone(), ..*best })
    });
    strongest.collect()
}

struct Hearing<'a> {
    message: &'a Message<'a>,
    slots: &'a [Slot<'a>],
    awaited: Option<usize>,
    is_correcting: bool,
}

impl Hearing<'_> {
    fn claim(&self, index: usize, slot: &Slot, claims: &mut Vec<Claim>, work: &mut Work) {
        let is_awaited = self.awaited == Some(index);
        if !is_awaited && slot.kind == Kind::Text && slot.pattern.is_none() {
            claims.extend(labelled_text(self.message, slot).map(|span| {
                let value = self.message.typed(span.clone()).to_owned();
                Claim { slot: index, span, value, strength: (Reason::Named, false) }
            }));
        }
        if !is_awaited && slot.kind == Kind::Boolean {
            return;
        }
        let mut previous: Option<(usize, Reason)> = None;
        let candidates = slot.candidates(self.message, work).into_iter();
        for found in candidates.filter(|found| !is_excluded(self.message, slot, &found.span)) {
            // In "dni 30111222 o 30111223" the name goes for both.
            let shared = previous.filter(|(end, _)| self.are_alternatives(*end..found.span.start));
            let reason =
                self.reason(slot, is_awaited, &found).max(shared.map(|(_, reason)| reason));
            previous = reason.map(|reason| (found.span.end, reason));
            claims.extend(reason.map(|reason| Claim {
                slot: index,
                span: found.span,
                value: found.value,
                strength: (reason, is_awaited),
            }));
        }
    }

    fn are_alternatives(&self, between: Span) -> bool {
        between.len() <= 4 && self.message.holds_only(between, &[ALTERNATIVES, LEAD_INS])
    }

    fn reason(&self, slot: &Slot, is_awaited: bool, found: &Found) -> Option<Reason> {
        let message = self.message;
        if slot.kind == Kind::Boolean {
            return Some(Reason::Awaited);
        }
        // With one variable and one value there is nothing for a name to settle.
        if is_awaited && found.span == message.all() {
            return Some(Reason::Awaited);
        }
        let label = label(message, found.span.start);
        let labelled_as =
            |kind| label.clone().any(|at| message.phrase(at, names_of(kind)).is_some());
        let is_called = |at| message.is_word(at) && is_called(slot, message.word(at));
        let is_amount = slot.kind == Kind::Number && is_amount(slot);
        let is_type_named = labelled_as(slot.kind) && (slot.kind != Kind::Number || is_amount);
        let is_of_other_type = || {
            let named = TYPED_KINDS.into_iter().filter(|kind| labelled_as(*kind));
            let is_worded_date =
                slot.kind == Kind::Date && found.span.clone().any(|at| message.is_word(at));
            sole(named).is_some_and(|kind| kind != slot.kind)
                && !found.unmistakable
                && !is_worded_date
        };
        let is_unit = slot.kind == Kind::Number && has_its_unit(message, slot, &found.span);
        if is_unit || label.clone().next_back().is_some_and(is_called) {
            Some(Reason::Named)
        } else if is_type_named || (is_awaited && is_amount && found.unmistakable) {
            Some(Reason::TypeNamed)
        } else if is_of_other_type() {
            None
        } else if is_awaited {
            Some(Reason::Awaited)
        } else if slot.filled && self.is_correcting && self.may_correct(slot, found) {
            Some(Reason::Correction)
        } else {
            self.can_be_nothing_else(slot, found).then_some(Reason::Shape)
        }
    }

    fn may_correct(&self, slot: &Slot, found: &Found) -> bool {
        let message = self.message;
        let clause = message.around(&found.span, 6);
        let asides = &["si", "yes", "sim", "mas", "r"];
        let padding = [LEAD_INS, CORRECTIONS, CURRENCIES, ALTERNATIVES, asides];
        let is_all_said = message.holds_only(clause.start..found.span.start, &padding)
            && message.holds_only(found.span.end..clause.end, &padding);
        let is_plausible = slot.kind != Kind::Document || found.value.len() >= 7;
        found.unmistakable || (is_all_said && is_plausible)
    }

    fn can_be_nothing_else(&self, slot: &Slot, found: &Found) -> bool {
        let message = self.message;
        match slot.kind {
            Kind::Number => found.unmistakable && is_amount(slot) && !slot.filled,
            Kind::Date => found.unmistakable && !slot.filled,
            // Customers send their id in a message of its own before they are asked for it.
            Kind::Document if !found.unmistakable => {
                let could_take_it = |other: &Slot| other.kind == Kind::Number && !other.filled;
                !slot.filled
                    && found.value.bytes().filter(u8::is_ascii_digit).count() >= 7
                    && message.around(&found.span, 1) == found.span
                    && !self.slots.iter().any(could_take_it)
                    && is_only_an_id(&found.value, message)
            }
            _ => found.unmistakable,
        }
    }
}

/// Neither a phone number here nor a date with no separators.
fn is_only_an_id(value: &str, message: &Message) -> bool {
    let alone = Message::new(value, message.context);
    [Kind::Phone, Kind::Date].into_iter().all(|kind| values::find(kind, &alone).is_empty())
}
