use cauce_json::{Kind, View};
use sha2::{Digest, Sha256};

/// A text without its quotes, nothing for null, and JSON for the rest.
pub(crate) fn plain(value: View) -> String {
    match value.as_text() {
        Some(text) => text.to_string(),
        None if value.kind() == Kind::Null => String::new(),
        None => value.to_string(),
    }
}

/// At most `limit` characters, with an ellipsis if some were cut.
pub(crate) fn clip(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit).and_then(|(end, _)| text.get(..end)) {
        Some(start) => format!("{start}…"),
        None => text.to_owned(),
    }
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    let halves = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    halves.filter_map(|half| char::from_digit(half.into(), 16)).collect()
}

/// 32 hexadecimal digits that differ if any part does.
pub(crate) fn digest<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_be_bytes());
        hash.update(part);
    }
    hex(hash.finalize().get(..16).unwrap_or_default())
}

pub(crate) fn digits(text: &str) -> String {
    text.chars().filter(char::is_ascii_digit).collect()
}
