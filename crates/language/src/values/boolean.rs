//! The ways people say yes and no.

use cauce_locale::Language::Portuguese;

use super::Found;
use crate::{
    message::{Message, Phrases, Span},
    words::NEGATIONS,
};

#[rustfmt::skip]
const UNSURE: Phrases = &[
    "no se", "no lo se", "nose", "ni idea", "no estoy seguro", "no estoy segura", "no sabria",
    "no me acuerdo", "no recuerdo", "no entiendo", "no entendi", "tal vez", "talvez", "quizas",
    "quiza", "capaz", "puede ser", "a lo mejor", "depende", "mas o menos", "dont know",
    "do not know", "not sure", "no idea", "dunno", "idk", "maybe", "perhaps", "depends",
    "dont understand", "dont remember", "nao sei", "sei la", "nao tenho certeza", "nao lembro",
    "nao entendi", "mais ou menos", "o no", "or not", "ou nao", "🤷", "🤔",
];

/// A yes wherever it stands.
#[rustfmt::skip]
const YES: Phrases = &[
    "si", "sii", "sip", "sep", "sisi", "simon", "afirmativo", "confirmo", "acepto", "por supuesto",
    "desde luego", "de acuerdo", "asi es", "no hay problema", "sin problema", "por que no",
    "yes", "yess", "yeah", "yea", "yep", "yup", "affirmative", "of course", "i agree", "i confirm",
    "i accept", "go ahead", "no problem", "why not", "sounds good",
    "sim", "aceito", "concordo", "com certeza", "sem problema", "pode ser",
    "👍", "👌", "✅", "✔", "☑", "🆗",
];

/// A yes only when little else is said, since these words have other uses.
#[rustfmt::skip]
const AGREEMENT: Phrases = &[
    "s", "y", "ok", "okay", "okey", "oki", "oka", "okis", "dale", "vale", "va", "sale", "bueno",
    "bien", "listo", "claro", "obvio", "correcto", "exacto", "exactamente", "perfecto", "genial",
    "joya", "seguro", "cierto", "verdad", "adelante", "de una", "confirmar", "confirmado",
    "aceptar", "efectivamente", "tal cual", "aja", "como no", "quiero", "me sirve", "hacelo",
    "hazlo", "sure", "right", "correct", "exactly", "fine", "good", "great", "perfect", "alright",
    "absolutely", "definitely", "certainly", "indeed", "true", "agree", "agreed", "confirm",
    "confirmed", "accept", "do it", "please do", "i do", "that works", "uh huh", "certo", "correto",
    "exato", "isso", "beleza", "blz", "perfeito", "combinado", "fechado", "pode", "quero", "ta",
    "ta bom", "esta bom", "tudo bem", "esta bem", "uhum", "aham", "positivo", "verdadero",
    "verdade", "ss", "por mim tudo bem", "me parece bien", "venga", "works for me", "fine by me",
    "looks good", "orale", "andale", "va que va",
];

#[rustfmt::skip]
const NO: Phrases = &[
    "noo", "nop", "nope", "nono", "nah", "nel", "negativo", "negative", "para nada", "ni loco",
    "ni loca", "ni ahi", "ni hablar de eso", "de ninguna manera", "en absoluto", "jamas",
    "incorrecto", "falso", "esta mal", "rechazo", "no way", "not at all", "not really", "not yet",
    "not now", "incorrect", "thats wrong", "false", "disagree", "dont think so",
    "do not think so", "de jeito nenhum", "incorreto", "esta errado", "ta errado", "discordo",
    "ni de broma", "nem pensar", "not at the moment", "not for now", "thats not it",
    "of course not", "absolutely not", "certainly not", "definitely not",
    "👎", "❌", "✖", "🚫", "🙅",
];

/// What may stand between a negation and the word that it denies, or around a bare answer.
#[rustfmt::skip]
const LINKS: Phrases = &[
    "es", "esta", "estoy", "eso", "lo", "la", "me", "muy", "todo", "que", "ya", "asi", "is", "its",
    "it", "that", "thats", "would", "will", "be", "sounds", "all", "very", "quite", "i", "e", "mesmo", "tudo",
];

/// After "no" these are still a plain refusal, where "no tengo internet" is news.
#[rustfmt::skip]
const REFUSED: Phrases = &[
    "creo", "hace falta", "necesario", "necesito", "interesa", "puedo", "hice", "soy", "funciona",
    "funciono", "anda", "anduvo", "por ahora", "todavia", "aun", "mejor", "want", "need", "i dont",
    "i do not", "i didnt", "i havent", "im not", "i am not", "i cant", "it isnt", "it didnt",
    "it doesnt", "that is all", "thats all", "me parece", "sigue igual", "precisa", "preciso", "posso", "funcionou", "ainda",
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Signal {
    Yes,
    Agreement,
    No,
    Unsure,
}

/// One answer for the whole message, or none.
pub fn find(message: &Message) -> Vec<Found> {
    let signals = message.scan(|at| {
        let (end, signal) = signal(message, at)?;
        let is_asked = message.word(end) == "?" && signal != Signal::Unsure;
        Some((end, (!is_asked).then_some((at..end, signal))))
    });
    let has = |wanted| signals.iter().any(|(_, signal)| *signal == wanted);
    let (Some((first, _)), Some((last, final_signal))) = (signals.first(), signals.last()) else {
        return Vec::new();
    };
    let value = match (has(Signal::Yes), has(Signal::No)) {
        _ if has(Signal::Unsure) => return Vec::new(),
        (true, true) => return Vec::new(),
        // Far into a sentence, "no funciona" is a complaint and not an answer.
        (false, true) if first.start - message.around(first, 6).start == 6 => return Vec::new(),
        // "Bueno, no" is a no; "no, dale" could be either.
        (false, true) if *final_signal == Signal::Agreement => return Vec::new(),
        (_, has_no) => !has_no,
    };
    let is_one_answer =
        message.holds_only(first.end..last.start, &[YES, AGREEMENT, NO, NEGATIONS, LINKS]);
    let span = first.start..if is_one_answer { last.end } else { first.end };
    vec![Found { span, value: value.to_string(), unmistakable: false }]
}

fn signal(message: &Message, at: usize) -> Option<(usize, Signal)> {
    if let Some(end) = message.phrase(at, UNSURE) {
        // "No se puede" and "no se escucha" are not "no sé".
        let is_reflexive = message.typed(at + 1..end) == "se"
            && message.is_word(end)
            && !message.is(end, &["si", "que", "bien", "nada", "la", "cual", "como"]);
        return (!is_reflexive).then_some((end, Signal::Unsure));
    }
    if let Some(end) = message.phrase(at, NO) {
        return Some((end, Signal::No));
    }
    if let Some(end) = message.phrase(at, YES) {
        return (!is_conditional(message, at)).then_some((end, Signal::Yes));
    }
    if message.is(at, NEGATIONS) || (message.word(at) == "n" && message.len() == 1) {
        // "Si no anda, ¿qué hago?" refuses nothing.
        let is_supposed = at > 0 && is_conditional(message, at - 1) && message.is_word(at + 1);
        return refusal(message, at).filter(|_| !is_supposed).map(|end| (end, Signal::No));
    }
    let end = message.phrase(at, AGREEMENT)?;
    is_agreement(message, at..end).then_some((end, Signal::Agreement))
}

/// With no accent, "si me cobran…" means "if".
fn is_conditional(message: &Message, at: usize) -> bool {
    let next = at + 1;
    let clause = message.around(&(at..next), 5);
    let is_plain = || {
        let is_brief = clause.start == at && clause.len() <= 5;
        (is_brief && message.is_pause(clause.end) && !message.mentions(clause.clone(), NEGATIONS))
            || message.holds_only(next..next + 1, &[YES, AGREEMENT, &["pero", "ya", "o"]])
    };
    message.typed(at..next).eq_ignore_ascii_case("si") && !is_plain()
}

fn refusal(message: &Message, at: usize) -> Option<usize> {
    let next = at + 1;
    let is_answer_word = message.is(at, &["no", "nao", "nunca", "never", "n", "not", "dont"]);
    if message.is(next, &["no", "nao"]) || message.holds_only(next..next + 1, &[&["pero", "but"]]) {
        return is_answer_word.then_some(next);
    }
    // In Portuguese "no" is "in the".
    if message.word(at) == "no" && message.language() == Portuguese {
        return None;
    }
    let mut denied = (next..next + 3).take_while(|&at| at == next || message.is(at - 1, LINKS));
    denied.find_map(|at| [YES, AGREEMENT, REFUSED].iter().find_map(|list| message.phrase(at, list)))
}

fn is_agreement(message: &Message, span: Span) -> bool {
    let opens = span.start == 0 && message.is(0, &["dale", "ok", "okay", "sure", "perfecto"]);
    let is_letter = span.len() == 1 && message.word(span.start).len() == 1;
    if is_letter {
        return message.len() == 1;
    }
    let is_all_said = message.holds_only(message.around(&span, 6), &[YES, AGREEMENT, LINKS]);
    is_all_said || (opens && message.len() < 8 && !message.mentions(message.all(), NEGATIONS))
}
