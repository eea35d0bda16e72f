//! Changes one value of a JSON input, since changing its bytes seldom gets past the syntax.

use cauce_json::{Json, View};
use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;

const EXTREMES: &str = r#"[null, true, [], {}, "", " ", 0, -1, 0.5, 1e-28, 1e400, 4294967295,
    9223372036854775807, -9223372036854775808, 79228162514264337593543950335, 253402207200,
    "9999-12-30T22:00:00Z", "9999-12-31", "0000-01-01", "ñİß😀\u0301"]"#;
const GROWTH: usize = 32;

pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    let changed = (rng.u8(..8) > 0).then(|| change_value(&data[..size], &mut rng)).flatten();
    match changed.filter(|text| text.len() <= max_size) {
        Some(text) => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => fuzzer_mutate(data, size, max_size),
    }
}

fn change_value(input: &[u8], rng: &mut Rng) -> Option<String> {
    let mut text = str::from_utf8(input).ok()?.trim().to_owned();
    let json = Json::parse(text.as_str()).ok()?;
    let mut values = Vec::new();
    collect(json.view(), &mut values);
    let value = *rng.choice(&values)?;
    let replacement = match (rng.u8(..6), value.as_text()) {
        (0, _) => {
            let extremes = Json::parse(EXTREMES).ok()?;
            rng.choice(extremes.view().items().collect::<Vec<_>>())?.source().to_owned()
        }
        (1, _) => rng.choice(&values)?.source().to_owned(),
        (_, Some(inside)) => Json::from(change_bytes(&inside).as_str()).to_string(),
        (_, None) => change_bytes(value.source()),
    };
    text.replace_range(value.span(), &replacement);
    Some(text)
}

fn collect<'a>(value: View<'a>, values: &mut Vec<View<'a>>) {
    for inner in value.items().chain(value.members().map(|(_, inner)| inner)) {
        values.push(inner);
        collect(inner, values);
    }
}

fn change_bytes(text: &str) -> String {
    let room = text.len() + GROWTH;
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize(room, 0);
    let size = fuzzer_mutate(&mut bytes, text.len(), room);
    String::from_utf8_lossy(&bytes[..size]).into_owned()
}
