//! The values that a message's attachments give.

use cauce_json::{Json, Values};
use cauce_language::{self as language, Awaited, Kind, Slot};
use cauce_locale::fold;
use cauce_pattern::Work;
use cauce_template::as_text;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// In a variable's name or description, these say that it holds what a barcode does.
const BARCODE_WORDS: [&str; 6] = ["barcode", "barras", "qr", "ean", "upc", "gtin"];
/// A variable with one of these names may hold a product's number.
const CODE_NAMES: [&str; 2] = ["codigo", "code"];
/// A shorter figure may be found inside a product's number by chance.
const TELLING_DIGITS: usize = 5;

/// A file that came with a message, and what was read in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "ReadAttachment")]
pub struct Attachment {
    /// The value for a `file` variable: `{id, mediaType, name, size}`.
    pub file: Json,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// Its barcodes and QR codes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub codes: Vec<String>,
}

impl Attachment {
    /// Codes come first, since they are exact.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &String> {
        self.codes.iter().chain([&self.text]).filter(|text| !text.is_empty())
    }
}

/// Fills only the empty slots. Codes come first, since they are exact.
pub(crate) fn values_in(
    attachments: &[Attachment],
    slots: &[Slot],
    awaited: Option<usize>,
    context: language::Context,
) -> Values {
    let codes = attachments.iter().flat_map(|attachment| &attachment.codes);
    let hear = |text, awaited: Option<usize>| {
        language::read(text, slots, awaited.map(|slot| Awaited { slot, choices: &[] }), context)
    };
    let in_codes = |(position, slot): (usize, &Slot)| {
        let is_asked = awaited == Some(position);
        let takes_any = names_a_barcode(slot) || (is_asked && slot.pattern.is_some());
        let takes_whole = is_asked && slot.kind == Kind::Document;
        let heard = codes.clone().filter(|_| takes_any || takes_whole);
        let heard = heard.map(|code| hear(code, Some(position))).filter(|it| takes_any || it.bare);
        let mut found = heard
            .flat_map(|heard| heard.values)
            .filter(|(at, value)| *at == position && !is_off_a_product(slot, value, codes.clone()));
        let first = found.next()?;
        found.all(|other| other == first).then_some(first)
    };
    let in_text = awaited.filter(|position| slots.get(*position).is_some_and(has_shape));
    let in_texts = attachments.iter().flat_map(|it| hear(&it.text, in_text).values);

    let mut values = Values::new();
    for (position, value) in slots.iter().enumerate().filter_map(in_codes).chain(in_texts) {
        let is_open = |slot: &&Slot| !slot.filled && !is_off_a_product(slot, &value, codes.clone());
        if let Some(slot) = slots.get(position).filter(is_open) {
            values.entry(slot.name.to_owned()).or_insert(value);
        }
    }
    values
}

/// Whether its value can be told from the text around it.
pub(crate) fn has_shape(slot: &Slot) -> bool {
    slot.pattern.is_some() || !matches!(slot.kind, Kind::Text | Kind::Boolean)
}

/// Whether the value is only the barcode of some product in the photo, which the variable does
/// not ask for.
pub fn is_off_a_product<'a>(
    slot: &Slot,
    value: &Json,
    codes: impl IntoIterator<Item = &'a String>,
) -> bool {
    let figure = digits(value);
    let is_matched_whole = |code: &str| {
        let found =
            slot.pattern.and_then(|pattern| pattern.find_all(code, &mut Work::default()).ok());
        found.is_some_and(|found| found.first() == Some(&(0..code.len())))
    };
    let mut products = codes.into_iter().filter(|code| is_product_number(code));
    figure.len() >= TELLING_DIGITS
        && products.any(|code| code.contains(&figure) && !is_matched_whole(code))
        && !(names_a_barcode(slot) || CODE_NAMES.contains(&&*fold(slot.name)))
}

pub(crate) fn digits(value: &Json) -> String {
    as_text(value.view()).chars().filter(char::is_ascii_digit).collect()
}

/// An EAN or UPC, by its length and check digit.
fn is_product_number(code: &str) -> bool {
    let weighed = code.chars().rev().zip([1, 3].into_iter().cycle());
    let sum = weighed.map(|(digit, weight)| Some(digit.to_digit(10)? * weight));
    matches!(code.len(), 8 | 12..=14) && sum.sum::<Option<u32>>().is_some_and(|sum| sum % 10 == 0)
}

fn names_a_barcode(slot: &Slot) -> bool {
    [slot.name, slot.description].map(fold).iter().any(|text| {
        text.split(|letter: char| !letter.is_alphabetic()).any(|word| BARCODE_WORDS.contains(&word))
    })
}
