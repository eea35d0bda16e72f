//! What the words around a value say about it.

use crate::{
    Context, Kind, Slot,
    message::{Message, Phrases, Span, tokens},
    words::{self, CURRENCIES, LEAD_INS, UNITS, is_function_word},
};

const OWNERS: Phrases = &["customer", "customers", "user", "users", "account"];

#[rustfmt::skip]
const UNABLE: Phrases = &[
    "no puedo", "no voy", "no estoy", "no me sirve", "imposible", "menos", "excepto", "cant",
    "cannot", "not", "except", "doesnt work", "nao posso", "nao da", "exceto",
];

#[rustfmt::skip]
const DENIALS: Phrases = &[
    "no es", "no son", "no era", "no eran", "no fue", "no fueron", "y no", "en vez de",
    "en lugar de", "not", "isnt", "wasnt", "instead of", "nao e", "nao sao", "nao foi", "e nao",
];

#[rustfmt::skip]
const COUNTS: Phrases = &[
    "cantidad", "cant", "cuantos", "cuantas", "count", "quantity", "qty", "many", "quantidade",
    "qtd", "quantos", "quantas",
];

/// These may count too, but "número de factura" does not.
const NUMBER_NAMES: Phrases = &["numero", "nro", "num", "number", "total"];

const INTRODUCTIONS: Phrases =
    &["me llamo", "mi nombre es", "my name is", "meu nome e", "me chamo"];

pub fn names_of(kind: Kind) -> Phrases {
    match kind {
        Kind::Document => words::DOCUMENT_NAMES,
        Kind::Phone => words::PHONE_NAMES,
        Kind::Email => words::EMAIL_NAMES,
        Kind::Date => words::DATE_NAMES,
        Kind::Number => words::AMOUNT_NAMES,
        Kind::Text | Kind::Boolean => &[],
    }
}

/// The words before a value that may name it: "dni del titular" in "el dni del titular es …".
pub fn label(message: &Message, value: usize) -> Span {
    let is_padding = |at: usize| {
        let is_mark =
            !message.is_alphanumeric(at) && (!message.is_pause(at) || message.word(at) == ".");
        is_mark || message.is(at, LEAD_INS) || message.is(at, CURRENCIES)
    };
    let end = value - (0..value).rev().take(5).take_while(|&at| is_padding(at)).count();
    if !message.is_word(end.wrapping_sub(1)) {
        return end..end;
    }
    let owner = (end.saturating_sub(3)..end - 1)
        .find(|&at| message.is(at, &["de", "del", "of", "do", "da"]));
    owner.map_or(end - 1, |of| of.saturating_sub(1))..end
}

/// Whether the word is one of those in the slot's name or description.
pub fn is_called(slot: &Slot, word: &str) -> bool {
    let is_in = |text| tokens(text).any(|token| singular(&token.word) == singular(word));
    word.len() > 2
        && !is_function_word(word)
        && (is_in(slot.name) || is_in(slot.description) || is_in(&split_camel_case(slot.name)))
}

/// Whether a question names the slot, or its type: "¿Me dice su DNI?".
pub fn is_asked_for(slot: &Slot, question: &str, context: Context) -> bool {
    let question = Message::new(question, context);
    // Free text takes a whole reply, so of "Clave del cliente" only "clave" may ask for it.
    let head = tokens(slot.description)
        .find(|it| !is_function_word(&it.word) && !OWNERS.contains(&&*it.word));
    let head = head.map(|it| it.word).unwrap_or_default();
    let is_free = slot.kind == Kind::Text && slot.pattern.is_none();
    let slot = &if is_free { Slot { description: &head, ..*slot } } else { *slot };
    // The words for an amount or a date name many things besides this one.
    let is_particular = !matches!(slot.kind, Kind::Number | Kind::Date);
    question.all().any(|at| is_called(slot, question.word(at)))
        || (is_particular && question.mentions(question.all(), names_of(slot.kind)))
}

fn split_camel_case(name: &str) -> String {
    name.chars()
        .flat_map(|letter| letter.is_uppercase().then_some(' ').into_iter().chain([letter]))
        .collect()
}

pub fn is_amount(slot: &Slot) -> bool {
    let names = words::AMOUNT_NAMES.iter().chain(&["pago", "payment", "dinero", "money", "pesos"]);
    names.into_iter().any(|name| is_called(slot, name))
}

/// "3 cuotas", for a variable that counts them. That it mentions them is not enough: "2 facturas"
/// is no invoice's number, and "dos veces" is not what was charged twice.
pub fn has_its_unit(message: &Message, slot: &Slot, number: &Span) -> bool {
    let (unit, only_name) = (message.word(number.end), Slot { description: "", ..*slot });
    let is_counted = || {
        let name = split_camel_case(slot.name);
        let [name, description] =
            [&*name, slot.description].map(|text| Message::new(text, message.context));
        let is_unit = |text: &Message, at| singular(text.word(at)) == singular(unit);
        let is_in_name = name.all().any(|at| is_unit(&name, at) && is_plural(name.word(at)));
        (is_in_name && !is_amount(&only_name))
            || [name, description].iter().any(|text| counted(text).any(|at| is_unit(text, at)))
    };
    is_called(slot, unit) && (message.is(number.end, CURRENCIES) || is_counted())
}

/// Where a name or a description says what is counted: "cuántos días…", "la demora, en días".
fn counted(text: &Message) -> impl Iterator<Item = usize> {
    let is_subject = |&at: &usize| {
        let is_lead_in = text.is(at, COUNTS) || text.is(at, NUMBER_NAMES);
        text.is_word(at) && !is_function_word(text.word(at)) && !is_lead_in
    };
    let is_count = |&at: &usize| is_plural(text.word(at)) || text.mentions(text.all(), COUNTS);
    let is_measure =
        |&at: &usize| text.follows(at, &["en", "in", "em", "("]) && !text.is_alphanumeric(at + 1);
    text.all().find(is_subject).filter(is_count).into_iter().chain(text.all().filter(is_measure))
}

fn is_plural(word: &str) -> bool {
    word.ends_with('s') || ["children", "people"].contains(&word)
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}

/// Whether the customer shows that this value is not the slot's.
pub fn is_excluded(message: &Message, slot: &Slot, value: &Span) -> bool {
    let is_money =
        || is_amount(&Slot { description: "", ..*slot }) && !has_its_unit(message, slot, value);
    match slot.kind {
        Kind::Boolean => false,
        Kind::Number if is_measure(message, value) && is_money() => true,
        kind => is_denied(message, kind, value),
    }
}

/// "No son 500", "mañana no puedo".
fn is_denied(message: &Message, kind: Kind, value: &Span) -> bool {
    let is_padding =
        |&at: &usize| message.is(at, CURRENCIES) || message.is(at, &["el", "the", "o"]);
    let start = value.start - (0..value.start).rev().take(2).take_while(is_padding).count();
    let is_ruled_out = || {
        (message.is(value.end, &["no", "nao"]) && message.is_pause(value.end + 1))
            || message.mentions(message.around(value, 4).start..value.start, UNABLE)
            || message.phrase(value.end, UNABLE).is_some()
    };
    message.follows(start, DENIALS) || (kind == Kind::Date && is_ruled_out())
}

/// "Hace dos días", "a las 3".
fn is_measure(message: &Message, number: &Span) -> bool {
    message.phrase(number.end, UNITS).is_some() || message.follows(number.start, &["a las", "las"])
}

/// Free text that the customer labels: "dirección: Mitre 100", "me llamo Ana Paz".
pub fn labelled_text<'a>(message: &'a Message, slot: &'a Slot) -> impl Iterator<Item = Span> {
    let is_name =
        ["nombre", "name", "nome"].iter().any(|name| slot.name.eq_ignore_ascii_case(name));
    message
        .all()
        .filter_map(move |at| {
            if message.word(at + 1) == ":"
                && is_called(&Slot { description: "", ..*slot }, message.word(at))
            {
                let ends =
                    |at: usize| message.is(at, &["", "\n", ";"]) || message.word(at + 1) == ":";
                let end = (at + 2..).take(40).find(|&at| ends(at))?;
                return Some(at + 2..end - usize::from(message.is_pause(end - 1)));
            }
            let start = is_name.then(|| message.phrase(at, INTRODUCTIONS))??;
            let ends = |at: usize| !message.is_word(at) || message.is(at, &["y", "and", "e"]);
            Some(start..(start..).take(5).find(|&at| ends(at))?)
        })
        .filter(|span| !span.is_empty())
}
