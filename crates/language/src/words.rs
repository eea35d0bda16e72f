//! Vocabulary that several grammars share, in the three languages at once.

use crate::message::Phrases;

/// What people put around an answer without changing it.
#[rustfmt::skip]
pub const COURTESIES: Phrases = &[
    "hola", "buenas", "buenos dias", "buen dia", "buenas tardes", "buenas noches", "gracias",
    "muchas gracias", "mil gracias", "por favor", "porfa", "porfavor", "xfa", "bueno", "pues",
    "entonces", "che", "eh", "ah", "em", "mm", "m", "ok", "señor", "señora", "saludos",
    "hi", "hello", "hey", "good morning", "good afternoon", "good evening", "thanks", "thank you",
    "thx", "please", "pls", "well", "oh", "uh", "sir",
    "oi", "ola", "bom dia", "boa tarde", "boa noite", "obrigado", "obrigada", "valeu", "entao",
];

/// What leads up to a value: "mi número es el …".
#[rustfmt::skip]
pub const LEAD_INS: Phrases = &[
    "es", "son", "era", "eran", "fue", "fueron", "seria", "serian", "el", "la", "los", "las", "mi",
    "su", "de", "del", "en", "para", "numero", "nro", "num", "n", "nº", "nuevo", "correcto",
    "puede ser", "creo", "creo que", "aca va", "ahi va",
    "is", "its", "it", "are", "was", "were", "the", "my", "of", "on", "for", "number", "new",
    "correct", "should be", "how about", "i think",
    "e", "sao", "foi", "eram", "o", "a", "meu", "minha", "do", "da", "novo", "pode ser",
];

#[rustfmt::skip]
pub const NEGATIONS: Phrases = &[
    "no", "ni", "nunca", "tampoco", "not", "dont", "doesnt", "didnt", "isnt", "cant", "cannot",
    "wont", "never", "nao", "nem",
];

#[rustfmt::skip]
pub const CURRENCIES: Phrases = &[
    "$", "€", "£", "s /", "peso", "pesos", "dolar", "dolares", "euro", "euros", "soles", "mangos",
    "bolivares", "bolivianos", "guaranies", "quetzales", "colones", "dollar", "dollars", "bucks",
    "pounds", "reais", "usd", "ars", "mxn", "cop", "clp", "eur", "brl",
];

#[rustfmt::skip]
pub const DOCUMENT_NAMES: Phrases = &[
    "dni", "d . n . i", "cuit", "cuil", "documento", "doc", "cedula", "cc", "ci", "rut", "run",
    "ruc", "nit", "nif", "nie", "cif", "curp", "rfc", "dui", "dpi", "pasaporte", "identificacion",
    "document", "id", "passport", "ssn", "cpf", "cnpj", "rg", "passaporte", "identidade",
];

#[rustfmt::skip]
pub const PHONE_NAMES: Phrases = &[
    "telefono", "tel", "celular", "celu", "cel", "movil", "whatsapp", "wsp", "fono", "phone",
    "telephone", "cell", "mobile", "telefone", "fone", "telemovel", "zap",
];

#[rustfmt::skip]
pub const AMOUNT_NAMES: Phrases = &[
    "monto", "importe", "total", "precio", "saldo", "deuda", "amount", "price", "balance", "valor",
    "preco",
];

/// What a number measures when it is not money.
#[rustfmt::skip]
pub const UNITS: Phrases = &[
    "%", "por ciento", "por cento", "percent", "minutos", "horas", "hs", "am", "pm", "dia", "dias",
    "semanas", "meses", "años", "anos", "cuotas", "veces", "parcelas", "vezes", "minutes", "hours",
    "day", "days", "business days", "weeks", "months", "years", "times",
];

pub const EMAIL_NAMES: Phrases = &["email", "mail", "correo", "correo electronico"];

pub const DATE_NAMES: Phrases = &["fecha", "date", "data"];

/// Words that say nothing of a text's subject. Sorted.
#[rustfmt::skip]
pub const FUNCTION_WORDS: Phrases = &[
    "a", "about", "aca", "adios", "al", "algo", "algun", "alguna", "alguno", "am", "an", "and",
    "ante", "any", "ao", "aos", "aqui", "are", "as", "asi", "at", "be", "been", "boa", "bom",
    "buen", "buenas", "bueno", "buenos", "but", "by", "bye", "can", "chau", "com", "como", "con",
    "could", "cual", "cuales", "cuando", "cuanta", "cuantas", "cuanto", "cuantos", "da", "dale",
    "das", "de", "del", "desde", "did", "do", "does", "donde", "dont", "dos", "e", "el", "ela",
    "ele", "ella", "ellos", "em", "en", "entre", "era", "es", "esa", "ese", "eso", "essa", "esse",
    "esta", "estan", "estar", "estas", "este", "esto", "estos", "estou", "estoy", "eu", "favor",
    "foi", "for", "from", "fue", "gostaria", "gracias", "gustaria", "ha", "hacer", "had", "hago",
    "han", "has", "hasta", "have", "hay", "he", "hello", "hey", "hi", "hola", "how", "i", "id",
    "if", "im", "in", "is", "isso", "it", "its", "ive", "just", "know", "la", "las", "le", "les",
    "like", "lo", "los", "mas", "me", "meu", "meus", "mi", "minha", "minhas", "mis", "muy", "my",
    "na", "nao", "nas", "necesito", "need", "ni", "no", "noches", "nos", "not", "num", "numa", "o",
    "obrigada", "obrigado", "of", "oi", "ok", "ola", "on", "onde", "or", "os", "ou", "our", "para",
    "pela", "pelo", "pero", "please", "pode", "podes", "podria", "podrias", "por", "porfa",
    "porque", "posso", "pra", "preciso", "puede", "pueden", "puedes", "puedo", "quais", "qual",
    "quando", "quanto", "que", "quem", "queria", "quero", "quien", "quiero", "quisiera", "saber",
    "sao", "se", "sem", "ser", "seu", "si", "sim", "sin", "so", "sobre", "some", "son", "soy", "su",
    "sua", "sus", "tal", "tambien", "tardes", "te", "tell", "tem", "tenes", "tengo", "tenho",
    "than", "thank", "thanks", "that", "the", "their", "them", "then", "there", "these", "they",
    "this", "tiene", "tienen", "tienes", "to", "tu", "tus", "u", "um", "uma", "un", "una", "unas",
    "uno", "unos", "us", "usted", "ustedes", "voce", "voces", "vos", "want", "was", "we", "were",
    "what", "whats", "when", "where", "which", "who", "why", "will", "with", "would", "y", "ya",
    "yes", "yo", "you", "your",
];

pub fn is_function_word(word: &str) -> bool {
    FUNCTION_WORDS.binary_search(&word).is_ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn function_words_are_sorted() {
        assert!(super::FUNCTION_WORDS.is_sorted());
    }
}
