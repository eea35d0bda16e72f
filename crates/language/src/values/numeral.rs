//! The words for numbers. Each language has its own, since "once" and "dos" mean other things in
//! the others.

use cauce_locale::Language::{self, English, Portuguese, Spanish};

use crate::message::{Shape, tokens};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Numeral {
    /// Adds to what came before: "cuarenta".
    Count(u64),
    /// Multiplies what came before, or one: "mil".
    Scale(u64),
    /// Multiplies what came before, and is no number alone: "millones".
    Times(u64),
    /// A count run together with "mil": "dosmil".
    Thousands(u64),
    Half,
}

use Numeral::{Count, Half, Scale, Thousands, Times};

const MILLION: u64 = 1_000_000;

pub fn numeral(word: &str, language: Language) -> Option<Numeral> {
    match (word, language) {
        ("k", _) => Some(Times(1000)),
        (_, Spanish) => spanish(word),
        (_, English) => english(word),
        (_, Portuguese) => portuguese(word),
    }
}

/// Whether a text stops on a figure or a number's word, so that more digits may follow.
pub fn ends_in_numeral(text: &str, language: Language) -> bool {
    let last = tokens(text).filter(|token| token.shape != Shape::Mark).last();
    last.is_some_and(|last| last.shape == Shape::Digits || numeral(&last.word, language).is_some())
}

fn spanish(word: &str) -> Option<Numeral> {
    Some(match word {
        "mil" => Scale(1000),
        "luca" | "lucas" => Times(1000),
        "millon" => Scale(MILLION),
        "millones" | "palo" | "palos" => Times(MILLION),
        "millardo" | "millardos" => Times(1000 * MILLION),
        "billon" | "billones" => Times(MILLION * MILLION),
        "trillon" | "trillones" => Times(MILLION * MILLION * MILLION),
        "decena" | "decenas" => Times(10),
        "cientos" | "cientas" | "centena" | "centenas" | "centenar" | "centenares" => Times(100),
        "docena" => Scale(12),
        "docenas" => Times(12),
        "medio" | "media" => Half,
        _ => match word.strip_suffix("mil") {
            Some(count) => Thousands(spanish_count(count)?),
            None => Count(spanish_count(word)?),
        },
    })
}

#[rustfmt::skip]
fn spanish_count(word: &str) -> Option<u64> {
    Some(match word {
        "cero" => 0, "un" | "uno" | "una" => 1, "dos" => 2, "tres" => 3, "cuatro" => 4,
        "cinco" => 5, "seis" => 6, "siete" => 7, "ocho" => 8, "nueve" => 9, "diez" => 10,
        "once" => 11, "doce" => 12, "trece" => 13, "catorce" => 14, "quince" => 15, "veinte" => 20,
        "treinta" => 30, "cuarenta" => 40, "cincuenta" | "sincuenta" => 50, "sesenta" => 60,
        "setenta" => 70, "ochenta" => 80, "noventa" => 90, "cien" | "ciento" => 100,
        "quinientos" | "quinientas" => 500,
        _ if (7..=16).contains(&word.len()) => return spanish_compound(word),
        _ => return None,
    })
}

/// "veintidos", "treintaycinco" and "doscientas", with their usual misspellings.
#[rustfmt::skip]
fn spanish_compound(word: &str) -> Option<u64> {
    let unit = |word| spanish_count(word).filter(|unit| (1..10).contains(unit));
    if let Some(stem) = word.strip_suffix("ientos").or_else(|| word.strip_suffix("ientas")) {
        return Some(100 * match stem.strip_suffix(['c', 's'])? {
            "do" => 2, "tre" => 3, "sei" => 6, "sete" => 7, "nove" => 9,
            other => unit(other)?,
        });
    }
    let tens = [
        ("diec", 10), ("dies", 10), ("veint", 20), ("vent", 20), ("treinta", 30), ("cuarenta", 40),
        ("cincuenta", 50), ("sesenta", 60), ("setenta", 70), ("ochenta", 80), ("noventa", 90),
    ];
    tens.iter().find_map(|(stem, tens)| {
        Some(tens + unit(word.strip_prefix(stem)?.strip_prefix(['i', 'y'])?)?)
    })
}

#[rustfmt::skip]
fn english(word: &str) -> Option<Numeral> {
    Some(Count(match word {
        "zero" | "naught" | "nought" => 0, "one" => 1, "two" => 2, "three" => 3, "four" => 4,
        "five" => 5, "six" => 6, "seven" => 7, "eight" => 8, "nine" => 9, "ten" => 10,
        "eleven" => 11, "twelve" => 12, "thirteen" => 13, "fourteen" => 14, "fifteen" => 15,
        "sixteen" => 16, "seventeen" => 17, "eighteen" => 18, "nineteen" => 19, "twenty" => 20,
        "thirty" => 30, "forty" | "fourty" => 40, "fifty" => 50, "sixty" => 60, "seventy" => 70,
        "eighty" => 80, "ninety" => 90,
        "dozen" => return Some(Scale(12)),
        "dozens" => return Some(Times(12)),
        "hundred" => return Some(Scale(100)),
        "thousand" => return Some(Scale(1000)),
        "grand" | "thousands" => return Some(Times(1000)),
        "lakh" | "lakhs" => return Some(Times(100_000)),
        "million" => return Some(Scale(MILLION)),
        "millions" | "mil" | "mln" => return Some(Times(MILLION)),
        "crore" | "crores" => return Some(Times(10 * MILLION)),
        "billion" => return Some(Scale(1000 * MILLION)),
        "billions" | "bn" => return Some(Times(1000 * MILLION)),
        "trillion" => return Some(Scale(MILLION * MILLION)),
        "trillions" => return Some(Times(MILLION * MILLION)),
        "half" => return Some(Half),
        _ => return None,
    }))
}

#[rustfmt::skip]
fn portuguese(word: &str) -> Option<Numeral> {
    Some(Count(match word {
        "zero" => 0, "um" | "uma" | "hum" => 1, "dois" | "duas" => 2, "tres" => 3, "quatro" => 4,
        "cinco" => 5, "seis" => 6, "sete" => 7, "oito" => 8, "nove" => 9, "dez" => 10,
        "onze" => 11, "doze" => 12, "treze" => 13, "catorze" | "quatorze" => 14, "quinze" => 15,
        "dezesseis" | "dezasseis" => 16, "dezessete" | "dezassete" => 17, "dezoito" => 18,
        "dezenove" | "dezanove" => 19, "vinte" => 20, "trinta" => 30, "quarenta" => 40,
        "cinquenta" | "cincoenta" => 50, "sessenta" => 60, "setenta" => 70, "oitenta" => 80,
        "noventa" => 90, "cem" | "cento" => 100,
        "dezena" | "dezenas" => return Some(Times(10)),
        "centena" | "centenas" => return Some(Times(100)),
        "duzia" => return Some(Scale(12)),
        "duzias" => return Some(Times(12)),
        "mil" => return Some(Scale(1000)),
        "milhao" => return Some(Scale(MILLION)),
        "milhoes" | "mi" => return Some(Times(MILLION)),
        "bilhao" | "bilhoes" | "bi" => return Some(Times(1000 * MILLION)),
        "trilhao" | "trilhoes" | "biliao" | "bilioes" => return Some(Times(MILLION * MILLION)),
        "meio" | "meia" => return Some(Half),
        _ => match word.strip_suffix("entos").or_else(|| word.strip_suffix("entas"))? {
            "duz" => 200, "trez" => 300, "quatroc" => 400, "quinh" => 500, "seisc" => 600,
            "setec" => 700, "oitoc" => 800, "novec" => 900,
            _ => return None,
        },
    }))
}

/// The place that a word such as "tercera" names.
#[rustfmt::skip]
pub fn ordinal(word: &str) -> Option<u64> {
    Some(match word.strip_suffix(['o', 'a']).unwrap_or(word) {
        "primer" | "primeir" | "first" => 1, "segund" | "second" => 2,
        "tercer" | "terceir" | "third" => 3, "cuart" | "quart" | "fourth" => 4,
        "quint" | "fifth" => 5, "sext" | "sixth" => 6, "septim" | "setim" | "seventh" => 7,
        "octav" | "oitav" | "eighth" => 8, "noven" | "ninth" => 9, "decim" | "tenth" => 10,
        "twelfth" => 12, "twentieth" => 20, "thirtieth" => 30,
        other => match english(other.strip_suffix("th")?)? {
            Count(count) => count,
            _ => return None,
        },
    })
}
