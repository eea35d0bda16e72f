//! What a customer does besides answering: asking for a person, giving up, asking a question.

use super::Act;
use crate::{
    Context, Kind,
    message::{Message, Phrases, Span},
    words::{LEAD_INS, NEGATIONS, is_function_word},
};

#[rustfmt::skip]
const STAFF: Phrases = &[
    "humano", "humana", "agente", "operador", "operadora", "asesor", "asesora", "representante",
    "ejecutivo", "ejecutiva", "supervisor", "encargado", "persona", "alguien", "human", "agent",
    "operator", "representative", "manager", "person", "someone", "somebody", "atendente", "pessoa",
    "alguem",
];

/// Staff only when the customer asks to be put through: "una persona" may be a head count.
const ANYONE: Phrases =
    &["persona", "alguien", "person", "someone", "somebody", "pessoa", "alguem"];

#[rustfmt::skip]
const PUT_THROUGH: Phrases = &[
    "hablar con", "chatear con", "comunicarme con", "contactar con", "contactar a", "pasame con",
    "pasame a", "pasarme con", "paseme con", "pasenme con", "me pasas con", "me pasan con",
    "comunicame con", "comuniqueme con", "derivame con", "derivame a", "transferime con",
    "comuniquen con", "comunicar con", "comunicas con", "pasen con", "pasar con", "derivar con",
    "me puede atender", "ser atendido por", "ser atendida por", "me llame", "me contacte",
    "me atienda", "talk to", "talk with", "speak to", "speak with", "chat with", "connect me to",
    "connect me with", "transfer me to", "put me through to", "get me", "falar com",
    "conversar com", "me passa para", "me passa pra", "me transfere para", "me transfira para",
];

/// "Alguien con quien hablar".
#[rustfmt::skip]
const TO_TALK_TO: Phrases = &[
    "con quien hablar", "con quien pueda hablar", "con la que pueda hablar", "que me atienda",
    "con el que pueda hablar", "i can talk to", "i can speak to", "to talk to", "para me atender",
];

/// The rest of a plain request.
#[rustfmt::skip]
const WISHES: Phrases = &[
    "quiero", "quisiera", "necesito", "prefiero", "puedo", "podes", "puedes", "puede", "podria",
    "me", "dame", "que", "con", "un", "una", "algun", "el", "ser", "real", "de verdad", "atencion",
    "ya", "ahora", "urgente", "mejor", "todo", "esto", "eso", "lo", "asi", "nomas", "i", "id",
    "want", "wanna", "need", "would", "like", "to", "can", "could", "let", "a", "an", "the", "live",
    "being", "now", "just", "it", "this", "that", "quero", "preciso", "gostaria", "posso", "de",
    "eu", "um", "uma", "o", "atendimento", "agora", "de verdade", "isso", "tudo",
];

#[rustfmt::skip]
const GIVING_UP: Phrases = &[
    "cancelar", "cancela", "cancelalo", "cancelo", "cancelemos", "deja", "dejalo", "dejemoslo",
    "olvidalo", "olvidate", "olvidelo", "no quiero seguir", "no quiero continuar", "ya fue",
    "salir", "basta", "cancel", "never mind", "nevermind", "nvm", "forget", "forget about", "stop",
    "quit", "exit", "abort", "cancele", "esquece", "deixa", "deixa pra la", "deixa para la",
    "desisto", "sair", "parar",
];

/// Giving up, unless free text is awaited: these may be the reason that the flow asked for.
#[rustfmt::skip]
const LOSING_INTEREST: Phrases = &[
    "ya no quiero", "no me interesa", "ya no hace falta", "no importa", "lo dejo",
    "lo dejo para despues", "me arrepenti", "not interested", "im not interested",
    "i changed my mind", "nao quero mais", "nao tenho interesse",
    "ya no importa", "ya no es necesario", "ya no necesito", "ya no lo necesito",
    "no longer needed", "no longer need", "dont need it anymore", "nao precisa mais",
    "nao preciso mais",
];

/// Giving up only as all that is said in place of a value: to "¿sigue en rojo?" it is a no.
const NO_LONGER: Phrases = &["ya no", "not anymore", "not any more", "nao mais"];

#[rustfmt::skip]
const INTERROGATIVES: Phrases = &[
    "cuanto", "cuanta", "cuantos", "cuantas", "cual", "cuales", "donde", "por que", "para que",
    "a que hora", "hasta cuando", "como hago", "como puedo", "quiero saber", "quisiera saber",
    "queria saber", "what", "whats", "where", "why", "which", "how much", "how many", "how long",
    "how do", "how can", "do you", "quanto", "quantos", "qual", "quais", "onde", "como faco",
    "quero saber",
];

pub struct Request {
    pub act: Act,
    /// The message says nothing else.
    pub is_alone: bool,
}

pub fn find(message: &Message, awaited: Option<Kind>) -> Option<Request> {
    for_a_person(message, awaited).or_else(|| to_cancel(message, awaited))
}

fn for_a_person(message: &Message, awaited: Option<Kind>) -> Option<Request> {
    let mut mentions = message.all().filter(|&at| message.is_word(at) && message.is(at, STAFF));
    let is_plain = |span| message.holds_only(span, &[STAFF, PUT_THROUGH, WISHES]);
    let asks = |at: usize| {
        let clause = message.around(&(at..at + 1), 8);
        let verb = (clause.start..at).find(|&verb| message.phrase(verb, PUT_THROUGH).is_some());
        match verb {
            Some(verb) => is_plain(verb..at) && !is_declined(message, clause.start..verb),
            None if message.phrase(at + 1, TO_TALK_TO).is_some() => true,
            None if message.is(at, ANYONE) && awaited == Some(Kind::Number) => false,
            None => is_plain(clause),
        }
    };
    mentions.any(asks).then(|| Request { act: Act::Human, is_alone: is_plain(message.all()) })
}

/// "No quiero hablar con…", as against "no puedo hablar con…", which is a complaint.
fn is_declined(message: &Message, before: Span) -> bool {
    let close = before.end.saturating_sub(3).max(before.start)..before.end;
    message.mentions(close.clone(), NEGATIONS)
        && !message.mentions(close, &["puedo", "cant", "consigo"])
}

fn to_cancel(message: &Message, awaited: Option<Kind>) -> Option<Request> {
    let wants_a_value = awaited.is_some_and(|kind| !matches!(kind, Kind::Text | Kind::Boolean));
    if wants_a_value
        && message.holds_only(message.all(), &[NO_LONGER, &["no", "nao"]])
        && message.mentions(message.all(), NO_LONGER)
    {
        return Some(Request { act: Act::Abandon, is_alone: true });
    }
    let softer = if awaited == Some(Kind::Text) { &[] } else { LOSING_INTEREST };
    let gives_up = |clause: Span| {
        clause.len() <= 8
            && [GIVING_UP, softer].iter().any(|list| message.mentions(clause.clone(), list))
            && message.holds_only(clause, &[GIVING_UP, softer, WISHES])
    };
    let is_alone =
        || message.holds_only(message.all(), &[GIVING_UP, LOSING_INTEREST, WISHES, &["no", "nao"]]);
    message.clauses().any(gives_up).then(|| Request { act: Act::Abandon, is_alone: is_alone() })
}

/// Whether some clause asks about something, and is not just a hesitant answer or "hola?".
pub fn is_question(message: &Message, answer: Option<&Span>) -> bool {
    let holds_answer = |clause: &Span| answer.is_some_and(|answer| clause.contains(&answer.start));
    message.clauses().any(|clause| !holds_answer(&clause) && asks(message, &clause))
}

fn asks(message: &Message, clause: &Span) -> bool {
    let is_marked = message.word(clause.end) == "?" || message.word_before(clause.start) == "¿";
    let is_asked = is_marked || (clause.len() > 1 && opens_question(message, clause.start));
    let has_subject =
        || clause.clone().any(|at| message.is_word(at) && !is_function_word(message.word(at)));
    is_asked
        && !message.holds_only(clause.clone(), &[LEAD_INS])
        && (clause.len() > 1 || has_subject())
}

/// A message's clauses that ask something, and the others.
#[derive(Debug, Default)]
pub struct Parts {
    pub question: String,
    pub rest: String,
}

/// `None` unless the message both asks and says something.
pub fn split_question(text: &str, context: Context) -> Option<Parts> {
    let (message, mut parts) = (Message::new(text, context), Parts::default());
    for clause in message.clauses() {
        let part = if asks(&message, &clause) { &mut parts.question } else { &mut parts.rest };
        part.extend([message.typed(clause), ". "]);
    }
    (!parts.question.is_empty() && !parts.rest.is_empty()).then_some(parts)
}

pub fn opens_question(message: &Message, at: usize) -> bool {
    let at = at + usize::from(matches!(message.word(at), "y" | "and" | "e" | "hola" | "¿"));
    let is_accented = || {
        matches!(message.word(at), "que" | "como" | "cuando" | "quien")
            && !message.typed(at..at + 1).is_ascii()
    };
    message.is_word(at) && (message.phrase(at, INTERROGATIVES).is_some() || is_accented())
}
