//! serde's messages, which are English and name Rust's types, as phrases for a file's author.

use cauce_locale::{Phrase, phrase};

/// Whole messages, and their Spanish.
const MESSAGES: [(&str, &str); 20] = [
    ("EOF while parsing a list", "el texto termina sin cerrar una lista"),
    ("EOF while parsing an object", "el texto termina sin cerrar un objeto"),
    ("EOF while parsing a string", "el texto termina sin cerrar unas comillas"),
    ("EOF while parsing a value", "el texto termina donde se esperaba un valor"),
    ("expected `:`", "se esperaba `:`"),
    ("expected `,` or `]`", "se esperaba `,` o `]`"),
    ("expected `,` or `}`", "se esperaba `,` o `}`"),
    ("expected ident", "se esperaba `true`, `false` o `null`"),
    ("expected value", "se esperaba un valor"),
    ("expected a text", "se esperaba un texto"),
    ("expected a list or an object", "se esperaba una lista o un objeto"),
    ("invalid escape", "lo que sigue a `\\` no es válido"),
    ("invalid number", "el número está mal escrito"),
    ("number out of range", "el número es demasiado grande"),
    ("invalid unicode code point", "el carácter no es Unicode válido"),
    (
        "control character (\\u0000-\\u001F) found while parsing a string",
        "hay un salto de línea u otro carácter de control entre comillas",
    ),
    ("key must be a string", "se esperaba una clave entre comillas dobles"),
    ("trailing comma", "sobra una coma"),
    ("trailing characters", "sobra texto al final"),
    ("recursion limit exceeded", "anida demasiados niveles"),
];

const OBJECTS: [&str; 3] = ["a map", "struct ", "internally tagged enum "];

/// A message that is not serde's is left as it is.
pub fn reword(message: &str) -> Phrase {
    if let Some((english, spanish)) = MESSAGES.iter().find(|(english, _)| *english == message) {
        return phrase!("{english}", "{spanish}");
    }
    if let Some(name) = message.strip_prefix("missing field ") {
        return phrase!("missing field {name}", "falta el campo {name}");
    }
    // jiff's, for dates and instants.
    if message.starts_with("failed to parse") || message.starts_with("failed to find") {
        return phrase!("{message}", "la fecha o la hora está mal escrita");
    }
    let mismatch = message.strip_prefix("invalid ").and_then(|it| it.rsplit_once(", expected "));
    let Some((found, expected)) = mismatch else { return Phrase::of(message) };
    let expected = as_expected(expected);
    match found.split_once(": ") {
        Some((what, found)) => {
            let found = as_found(found);
            phrase!(
                "invalid {what}: {found}, expected {expected}",
                "se esperaba {expected}, y hay {found}"
            )
        }
        None => phrase!("invalid {found}, expected {expected}", "se esperaba {expected}"),
    }
}

fn as_expected(name: &str) -> Phrase {
    match name {
        "u8" | "u16" | "u32" | "u64" | "usize" => phrase!(
            "a whole number that is not negative or huge",
            "un número entero, ni negativo ni enorme"
        ),
        "a nonzero u32" => phrase!("a whole number above zero", "un número entero mayor que cero"),
        "i32" | "i64" => phrase!("a whole number", "un número entero"),
        "f32" | "f64" => phrase!("a number", "un número"),
        "a string" => phrase!("a string", "un texto"),
        "a boolean" => phrase!("a boolean", "`true` o `false`"),
        "a sequence" => phrase!("a list", "una lista"),
        "a condition" => phrase!("a condition", "una condición"),
        _ if OBJECTS.iter().any(|it| name.starts_with(it)) => phrase!("an object", "un objeto"),
        _ => match name.strip_prefix("an array of length ") {
            Some(length) => phrase!("a list of {length}", "una lista de {length}"),
            None => Phrase::of(name),
        },
    }
}

fn as_found(value: &str) -> Phrase {
    let shown = |kinds: &[&str]| kinds.iter().find_map(|kind| value.strip_prefix(kind));
    match (value, shown(&["string "]), shown(&["integer ", "floating point ", "boolean "])) {
        ("sequence", ..) => phrase!("list", "una lista"),
        ("map", ..) => phrase!("object", "un objeto"),
        (_, Some(text), _) => phrase!("{value}", "el texto {text}"),
        (.., Some(literal)) => phrase!("{value}", "{literal}"),
        _ => Phrase::of(value),
    }
}
