//! The little of JavaScript that a template can say. The texts here have a flow's markers already.

use cauce_json::{Json, plain_decimal};
use cauce_template::{Path, Template};
use serde_json::Value;

/// What a text has when it is JavaScript, and no message would.
const SIGNS_OF_CODE: [&str; 12] =
    ["return ", "=>", "()", "Math.", "new ", "JSON.", "}}.", "}}[", "({{", "}})", "==", " + "];
const METHODS: [(&str, &str); 4] = [
    (".toString()", ""),
    (".toLowerCase()", " | lower"),
    (".toUpperCase()", " | upper"),
    (".trim()", r#" | replace:"^\s+|\s+$":"""#),
];

/// Typebot runs a value as JavaScript, and keeps it as text if that fails.
pub fn value(text: &str, is_code: bool) -> Option<Value> {
    let text = text.trim();
    let code = text.strip_prefix("return ").unwrap_or(text).trim_end_matches(';').trim();
    let unquoted = ['"', '\'', '`'].into_iter().find_map(|quote| {
        code.strip_prefix(quote)?.strip_suffix(quote).filter(|inside| !inside.contains(quote))
    });
    let inside = method_calls(code).or_else(|| arithmetic(code));
    let is_literal = plain_decimal(code).is_some() || matches!(code, "true" | "false");
    let operands: Vec<_> = text.split(['+', '-', '*', '/']).map(operand).collect();
    let is_sum = text.contains("{{") && operands.iter().all(Option::is_some);
    let is_text = !(is_code
        || is_sum
        || text.starts_with('[')
        || SIGNS_OF_CODE.iter().any(|it| text.contains(it)));
    match (inside, unquoted) {
        (Some(inside), _) => Some(format!("{{{{{inside}}}}}").into()),
        (_, Some(text)) => Some(text.into()),
        _ if is_literal => Some(code.into()),
        _ => structure(code).or(is_text.then(|| text.into())),
    }
}

fn variable(code: &str) -> Option<String> {
    Some(Template::new(code.trim()).sole_marker()?.source.clone())
}

fn operand(code: &str) -> Option<String> {
    variable(code).or_else(|| Some(plain_decimal(code.trim())?.into_owned()))
}

/// A variable, perhaps in brackets, and any of the methods that a filter does.
fn method_calls(mut code: &str) -> Option<String> {
    let mut filters = String::new();
    while let Some((rest, filter)) =
        METHODS.iter().find_map(|(method, filter)| code.strip_suffix(method).zip(Some(filter)))
    {
        filters.insert_str(0, filter);
        code = rest;
    }
    let bare = code.strip_prefix('(').and_then(|code| code.strip_suffix(')'));
    Some(variable(bare.unwrap_or(code))? + &filters)
}

/// Filters work from left to right, so products must come before sums.
fn arithmetic(code: &str) -> Option<String> {
    let mut operands = code.split(['+', '-', '*']);
    let (mut inside, mut has_sum) = (variable(operands.next()?)? + " | default:0", false);
    for (sign, next) in code.matches(['+', '-', '*']).zip(operands) {
        let filter = match sign {
            "+" => "plus",
            "-" => "minus",
            _ => Some("times").filter(|_| !has_sum)?,
        };
        has_sum |= sign != "*";
        inside += &format!(" | {filter}:{}", operand(next)?);
    }
    Some(inside)
}

/// A list or an object in JSON, unless it has a number that a float would round.
pub fn structure(code: &str) -> Option<Value> {
    let json = Json::parse(quote_markers(code)).ok()?;
    let value: Value = json.to().ok()?;
    ((value.is_array() || value.is_object()) && Json::of(&value) == json).then_some(value)
}

/// `{"age": {{age}}}` is JSON once its marker is in quotes, and the value keeps its type.
fn quote_markers(body: &str) -> String {
    let (mut quoted, mut is_in_text, mut rest) = (String::new(), false, body);
    while let Some(letter) = rest.chars().next() {
        let marker =
            rest.starts_with("{{").then(|| rest.find("}}")).flatten().filter(|_| !is_in_text);
        let length = match (marker, letter) {
            (Some(end), _) => end + 2,
            (_, '\\') => rest.chars().take(2).map(char::len_utf8).sum(),
            _ => letter.len_utf8(),
        };
        let (piece, after) = rest.split_at_checked(length).unwrap_or((rest, ""));
        let quote = if marker.is_some() { "\"" } else { "" };
        quoted.extend([quote, piece, quote]);
        (is_in_text, rest) = (is_in_text != (letter == '"'), after);
    }
    quoted
}

/// A path into a response, and the field that is then taken of each item: `data.a[0].b.map(x => x.c)`
/// gives `.a.0.b` and `c`.
pub fn body_path(written: &str) -> Option<(String, Option<Path>)> {
    let dotted = written.trim().strip_prefix("data")?.replace("?.[", "[").replace("?.", ".");
    let dotted = dotted.replace('[', ".").replace([']', '"', '\''], "");
    let (path, field) = match dotted.split_once(".flatMap(").or(dotted.split_once(".map(")) {
        Some((path, function)) => {
            let (item, body) = function.strip_suffix(')')?.split_once("=>")?;
            let field = body.trim().strip_prefix(item.trim().trim_matches(['(', ')']))?;
            (path, Some(Path::parse(field.strip_prefix('.')?)?))
        }
        None => (&*dotted, None),
    };
    let is_path = path.starts_with('.') && Path::parse(&format!("data{path}")).is_some();
    (path.is_empty() || is_path).then(|| (path.to_owned(), field))
}
