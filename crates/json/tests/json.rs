#![cfg(test)]

use cauce_json::{Json, MAX_DEPTH, Values, plain_decimal, read_file};
use fastrand::Rng;
use serde::Deserialize;
use serde_json::{Value, json};

fn any_value(rng: &mut Rng, depth: u32) -> Value {
    let text = |rng: &mut Rng| -> String {
        let letters = ['a', 'ñ', '"', '\\', '\n', '\u{1}', ' ', '😀', '/', 'z', 'z', 'z'];
        (0..rng.usize(..20)).map(|_| letters[rng.usize(..letters.len())]).collect()
    };
    match rng.u8(..if depth == 0 { 5 } else { 7 }) {
        0 => Value::Null,
        1 => json!(rng.bool()),
        2 => json!(rng.i64(..)),
        3 => json!(f64::from(rng.i32(-9999..9999)) + 0.25),
        4 => json!(text(rng)),
        5 => (0..rng.u8(..4)).map(|_| any_value(rng, depth - 1)).collect(),
        _ => (0..rng.u8(..4)).map(|_| (text(rng), any_value(rng, depth - 1))).collect(),
    }
}

#[test]
fn other_spellings_give_the_same_compact_text() {
    let written = r#"[ "\u00f1\/", "\\u \"", 1.50, -0, 1e2, { "\u0061" : [ ] } ]"#;
    let compact = r#"["ñ/","\\u \"",1.5,0,1e2,{"a":[]}]"#;
    assert_eq!(Json::parse(written).unwrap().to_string(), compact);
}

#[test]
fn any_spacing_gives_the_same_compact_text() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..2000 {
        let value = any_value(&mut rng, 3);
        let json = Json::parse(format!(" {value:#}\r\n")).unwrap();
        assert_eq!(json.to_string(), value.to_string());
        assert_eq!(serde_json::to_string(&json.view().to_json()).unwrap(), value.to_string());
    }
}

#[test]
fn damaged_text_is_refused_exactly_when_serde_json_refuses_it() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..20_000 {
        let mut letters: Vec<char> = any_value(&mut rng, 2).to_string().chars().collect();
        let at = rng.usize(..letters.len());
        match rng.choice("{}[],:\"\\-.0 \t\0u".chars().map(Some).chain([None]).collect::<Vec<_>>())
        {
            Some(Some(letter)) => letters.insert(at, letter),
            _ => drop(letters.remove(at)),
        }
        let text: String = letters.into_iter().collect();
        let valid = serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
        assert_eq!(Json::parse(&*text).is_ok(), valid, "{text}");
    }
}

#[test]
fn numbers_keep_every_digit() {
    let number = |text: &str| Json::parse(text).unwrap().view().as_number().unwrap().into_owned();
    assert_eq!(number("1234567890123456789012345678901234"), "1234567890123456789012345678901234");
    assert_eq!([number("1.50"), number("-0.0"), number("100")], ["1.5", "0", "100"]);
    assert_eq!([number("1.5E+3"), number("-25e-4"), number("0e9")], ["1500", "-0.0025", "0"]);
    assert_eq!(plain_decimal("-007.50").unwrap(), "-7.5");
    assert_eq!(["1.", ".5", "+1", "1,5", "-", ""].map(plain_decimal), [const { None }; 6]);
    let stored: Values = serde_json::from_str(r#"{"n": 12345678901234567890123}"#).unwrap();
    assert_eq!(serde_json::to_string(&stored).unwrap(), r#"{"n":12345678901234567890123}"#);
}

#[test]
fn escapes_are_decoded_in_keys_and_texts() {
    let json = Json::parse(r#"{"a\u00f1o": "\ud83d\ude00 \ud83d \/"}"#).unwrap();
    assert_eq!(json.view().get("año").unwrap().as_text().unwrap(), "😀 \u{fffd} /");
}

#[test]
fn limits_are_named() {
    let refusal = |text: String| Json::parse(text).unwrap_err().message;
    assert!(Json::parse("[".repeat(MAX_DEPTH) + &"]".repeat(MAX_DEPTH)).is_ok());
    assert_eq!(refusal("[".repeat(1_000_000)), "the JSON nests more than 100 levels deep");
    assert_eq!(refusal("1e999999999999".into()), "a number's exponent is beyond 400");
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
struct Plan {
    name: String,
    speeds: Vec<u32>,
}

#[test]
fn errors_point_at_their_cause() {
    let explain = |text: &str| {
        let error = read_file::<Plan>(text).unwrap_err();
        (error.to_string(), text.get(error.location.span).unwrap().to_owned())
    };
    let expect =
        |text, message: &str, at: &str| assert_eq!(explain(text), (message.into(), at.into()));
    let misspelt = "unknown field `nmae` at line 2, column 2: did you mean `name`?";
    expect("\u{feff}{\r\n \"nmae\": 1}", misspelt, "\"nmae\"");
    let repeated = "the key \"a\" is repeated at line 1, column 8: remove or rename one of them";
    expect(r#"{"a":1,"a":2}"#, repeated, "\"a\"");
    expect(r#"{"speeds": {}}"#, "invalid type: object, expected a list at line 1, column 12", "{}");
    expect(r#"{"name": "é"}"#, "missing field `speeds` at line 1, column 1", r#"{"name": "é"}"#);
    expect("{“name”: 1}", "not valid JSON: key must be a string at line 1, column 2", "“");
}

#[test]
fn a_byte_order_mark_changes_nothing() {
    let plan: Plan = read_file("\u{feff}{\"name\": \"a\",\r\n\"speeds\": [1]}\r\n").unwrap();
    assert_eq!(plan, Plan { name: "a".into(), speeds: vec![1] });
    assert_eq!(Json::parse_or_text("\u{feff}[1]".into()).to_string(), "[1]");
    assert_eq!(Json::parse_or_text("<html>".into()), Json::from("<html>"));
}

#[test]
fn a_cut_emoji_spoils_only_itself() {
    let plan: Plan = read_file(r#"{"name": "\ud83d\ude00 \\ud83d \uD83D", "speeds": []}"#).unwrap();
    assert_eq!(plan.name, "😀 \\ud83d \u{fffd}");
}
