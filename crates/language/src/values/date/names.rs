//! The names of months and weekdays.

use cauce_locale::{
    Language::{self, English, Portuguese},
    fold,
};
use jiff::civil::Weekday;

use crate::message::Message;

#[rustfmt::skip]
pub fn month(message: &Message, at: usize) -> Option<i8> {
    let language = message.language();
    Some(match message.word(at) {
        "enero" | "january" | "janeiro" | "ene" | "jan" => 1,
        "febrero" | "february" | "fevereiro" | "feb" | "fev" => 2,
        "marzo" | "marso" | "march" | "marco" | "mar" => 3,
        "abril" | "april" | "abr" | "apr" => 4,
        "mayo" | "may" | "maio" | "mai" => 5,
        "junio" | "june" | "junho" | "jun" => 6,
        "julio" | "july" | "julho" | "jul" => 7,
        "agosto" | "august" | "aug" => 8,
        "ago" if language != English => 8,
        "septiembre" | "setiembre" | "september" | "setembro" | "sep" | "sept" => 9,
        "set" if language != English => 9,
        "octubre" | "october" | "outubro" | "oct" => 10,
        "out" if language == Portuguese => 10,
        "noviembre" | "november" | "novembro" | "nov" => 11,
        "diciembre" | "december" | "dezembro" | "dic" | "dec" => 12,
        // Also the number ten.
        "dez" if at > 0 && (message.is_digits(at - 1) || message.is(at - 1, &["de", "/", "-"])) => 12,
        word => return misspelled_month(word, language),
    })
}

/// One slip of the finger in a long name. Weekdays are not guessed: "vienes" is a verb.
fn misspelled_month(word: &str, language: Language) -> Option<i8> {
    let is_close = |name: &str| {
        name.len() >= 7
            && name.len().abs_diff(word.len()) <= 1
            && strsim::osa_distance(word, &fold(name)) == 1
    };
    (1..).zip(language.months()).find(|(_, name)| is_close(name)).map(|(month, _)| month)
}

#[rustfmt::skip]
pub fn weekday(message: &Message, at: usize) -> Option<(usize, Weekday)> {
    let day = match (message.word(at), message.language()) {
        ("lunes" | "monday" | "lun", _) | ("mon", English) | ("segunda", Portuguese) => 1,
        ("martes" | "tuesday", _) | ("tue" | "tues", English) | ("terca", Portuguese) => 2,
        ("miercoles" | "miercole" | "wednesday" | "wensday" | "mie", _) => 3,
        ("wed", English) | ("quarta", Portuguese) => 3,
        ("jueves" | "juebes" | "thursday" | "jue", _) | ("quinta", Portuguese) => 4,
        ("thu" | "thur" | "thurs", English) => 4,
        ("viernes" | "biernes" | "friday" | "vie", _) | ("fri", English) | ("sexta", Portuguese) => 5,
        ("sabado" | "savado" | "saturday" | "sab", _) | ("sat", English) => 6,
        ("domingo" | "sunday" | "dom", _) | ("sun", English) => 7,
        _ => return None,
    };
    // "I sat down".
    let is_common_word = message.is(at, &["sat", "sun", "wed"])
        && matches!(message.word_before(at), "i" | "we" | "he" | "she" | "it" | "they" | "the");
    // In Portuguese most weekdays are also ordinals: "segunda via" is a duplicate bill.
    if is_common_word || message.is(at + 1, &["via", "vez", "opcao", "parcela"]) {
        return None;
    }
    Some((message.skip(at + 1, &["feira", "- feira"]), Weekday::from_monday_one_offset(day).ok()?))
}
