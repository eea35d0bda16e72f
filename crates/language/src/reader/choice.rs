//! Picks one of a question's options by its label, number, place, value or words.

use cauce_json::Json;
use cauce_locale::same_text;
use rust_decimal::prelude::ToPrimitive;

use super::{Choice, figure::figures, request};
use crate::{
    Kind, Slot,
    message::{Message, Phrases, Span},
    values::{
        self,
        cardinal::cardinal,
        numeral::{Numeral, numeral, ordinal},
        sole,
    },
    words::{LEAD_INS, NEGATIONS, is_function_word},
};

#[rustfmt::skip]
const PICKING: Phrases = &[
    "opcion", "quiero", "elijo", "prefiero", "me quedo con", "dame", "dale", "option", "choice",
    "i", "want", "choose", "pick", "prefer", "ill", "take", "opcao", "quero", "escolho", "prefiro",
];

const AFTER_PLACE: Phrases =
    &["one", "º", "ª", "ra", "ro", "er", "do", "ta", "to", "st", "nd", "rd", "th"];

pub struct Chosen {
    pub value: Json,
    /// The message says nothing else.
    pub is_bare: bool,
}

pub fn choose(message: &Message, slot: &Slot, choices: &[Choice]) -> Option<Chosen> {
    let chosen = |(index, is_bare): (usize, bool)| {
        Some(Chosen { value: choices.get(index)?.value.clone(), is_bare })
    };
    if let Some(index) = only(choices, |choice| same_text(&choice.label, message.text)) {
        return chosen((index, true));
    }
    let labels: Vec<_> =
        choices.iter().map(|choice| Message::new(&choice.label, message.context)).collect();
    let is_value = |choice: &Choice| match choice.value.view().as_text() {
        Some(text) => same_text(&text, message.text),
        None => choice.value.to_string() == message.text.trim(),
    };
    let exact = only(&labels, |label| has_words(label) && words(label).eq(words(message)))
        .or_else(|| by_place(message, &labels))
        .or_else(|| only(choices, is_value));
    if let Some(index) = exact {
        return chosen((index, true));
    }
    if request::opens_question(message, 0) {
        return None;
    }
    chosen(by_words(message, &labels).or_else(|| by_meaning(message, slot, choices, &labels))?)
}

fn only<T>(items: &[T], matches: impl Fn(&T) -> bool) -> Option<usize> {
    sole(items.iter().enumerate().filter(|(_, item)| matches(item)).map(|(index, _)| index))
}

fn words<'a>(message: &'a Message) -> impl Iterator<Item = &'a str> {
    message.all().filter(|&at| message.is_alphanumeric(at)).map(|at| message.word(at))
}

fn has_words(message: &Message) -> bool {
    words(message).next().is_some()
}

/// "2", "la segunda", "opción dos", "el último", "2. Casa".
fn by_place(message: &Message, labels: &[Message]) -> Option<usize> {
    let place_at = |at| match message.word(at) {
        "ultimo" | "ultima" | "last" => Some((at + 1, labels.len())),
        // An article, unless it is all that was said.
        "un" | "una" | "um" | "uma" if !message.is_pause(at + 1) => None,
        word => match ordinal(word) {
            // In Portuguese "segunda" is also Monday.
            Some(_) if labels.iter().any(|label| words(label).any(|own| own == word)) => None,
            Some(place) => Some((at + 1, usize::try_from(place).ok()?)),
            None => cardinal(message, at)
                .filter(|(_, place)| place.is_integer())
                .and_then(|(end, place)| Some((end, place.to_usize()?))),
        },
    };
    let (start, (end, place)) = message.all().take(8).find_map(|at| Some((at, place_at(at)?)))?;
    // "A-2" is a code, though "a 2" is a place.
    let is_prefix = |at| message.word(at).len() == 1 && message.word(at) != "n";
    let is_code = |span: &Span| span.start < start && start < span.end && is_prefix(span.start);
    if figures(message).iter().any(|figure| is_code(&figure.span)) {
        return None;
    }
    let index = place.checked_sub(1)?;
    let label = labels.get(index)?;
    let rest =
        (end..message.len()).filter(|&at| message.is_alphanumeric(at)).map(|at| message.word(at));
    let is_all = message.holds_only(end..message.len(), &[AFTER_PLACE, PICKING, LEAD_INS])
        || rest.eq(words(label));
    (is_all && message.holds_only(0..start, &[LEAD_INS, PICKING])).then_some(index)
}

/// The words and whole figures that tell options apart, with numbers as digits.
fn key_words(message: &Message) -> Vec<String> {
    let key = |word: &str| match numeral(word, message.language()) {
        Some(Numeral::Count(count @ 2..)) => Some(count.to_string()),
        _ => (!is_function_word(word)).then(|| word.to_owned()),
    };
    let (mut keys, mut at) = (Vec::new(), 0);
    let words_in = |span: Span| span.filter(|&at| message.is_word(at)).map(|at| message.word(at));
    for figure in figures(message) {
        keys.extend(words_in(at..figure.span.start).filter_map(key).chain([figure.key]));
        at = figure.span.end;
    }
    keys.extend(words_in(at..message.len()).filter_map(key));
    keys.retain(|key| !key.is_empty());
    keys.sort();
    keys.dedup();
    keys
}

/// A label also answers to the short names of its figures.
fn label_keys(label: &Message) -> Vec<String> {
    let mut keys = key_words(label);
    keys.extend(figures(label).into_iter().filter_map(|figure| figure.short));
    keys
}

/// The same word but for its plural or one slip of the finger.
fn is_like(said: &str, own: &str) -> bool {
    let (short, long) = if said.len() < own.len() { (said, own) } else { (own, said) };
    let is_text = said.chars().chain(own.chars()).all(char::is_alphabetic);
    let is_plural = short.len() >= 3 && matches!(long.strip_prefix(short), Some("s" | "es"));
    let is_close = short.len() >= 6 && long.len() - short.len() <= 1;
    said == own || (is_text && (is_plural || (is_close && strsim::osa_distance(said, own) <= 1)))
}

/// The option whose label holds every word that the message shares with any label.
fn by_words(message: &Message, labels: &[Message]) -> Option<(usize, bool)> {
    let said = key_words(message);
    let keys: Vec<_> = labels.iter().map(label_keys).collect();
    let holds = |own: &[String], word: &str| own.iter().any(|own| is_like(word, own));
    let shared: Vec<_> =
        said.iter().filter(|word| keys.iter().any(|own| holds(own, word))).collect();
    let has_all =
        |own: &Vec<String>| !shared.is_empty() && shared.iter().all(|word| holds(own, word));
    // Between "Fibra" and "Fibra y TV", "quiero fibra" is the first.
    let index = only(&keys, has_all)
        .or_else(|| only(&keys, |own| has_all(own) && own.len() == shared.len()))?;
    let is_negative = |text: &Message| {
        text.all().any(|at| text.is(at, NEGATIONS) && !text.is_pause(at + 1))
            || text.is(text.len().wrapping_sub(1), NEGATIONS)
    };
    let is_figure = |word: &String| word.contains(|letter: char| letter.is_ascii_digit());
    let others: Vec<_> = said.iter().filter(|word| !shared.contains(word)).collect();
    // "Fibra 500" is not "Fibra 300".
    let is_other_figure = keys.get(index)?.iter().any(|own| is_figure(own) && !said.contains(own))
        && others.iter().any(|word| is_figure(word));
    let is_refused = is_negative(message) && !is_negative(labels.get(index)?);
    let is_bare = others.iter().all(|word| PICKING.contains(&word.as_str()));
    (!is_refused && !is_other_figure).then_some((index, is_bare))
}

/// "Dale" for "Sí", and "mañana" for the option that holds that date.
fn by_meaning(
    message: &Message,
    slot: &Slot,
    choices: &[Choice],
    labels: &[Message],
) -> Option<(usize, bool)> {
    let meaning =
        |kind, text: &Message| sole(values::find(kind, text).into_iter().map(|found| found.value));
    let by_value = || {
        let said = slot.store(&meaning(slot.kind, message)?)?;
        // The options have passed the pattern already.
        let slot = Slot { pattern: None, ..*slot };
        only(choices, |choice| {
            slot.accept(choice.value.view(), message.context).as_ref() == Some(&said)
        })
    };
    let by_label = |kind| {
        let said = meaning(kind, message)?;
        only(labels, |label| meaning(kind, label).as_ref() == Some(&said))
    };
    let index = by_value().or_else(|| by_label(Kind::Date)).or_else(|| by_label(Kind::Boolean))?;
    let is_bare = words(message).count() <= 2;
    // "Sí, pero…" and "mañana no" need more than a look at one word.
    let is_hedged = message.mentions(1..message.len(), &["pero", "but", "mas", "no", "not", "nao"])
        || (1..message.len()).any(|at| message.is_digits(at) && slot.kind == Kind::Boolean);
    (!is_hedged).then_some((index, is_bare))
}
