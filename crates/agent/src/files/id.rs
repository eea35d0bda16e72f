//! What a file may be called. An id is also a file's name when a workspace is a folder.

use cauce_locale::phrase;

use super::SetupError;

const LONGEST_ID: usize = 128;
/// Besides letters and digits, for the files that people name as they would any other.
pub const NAME_MARKS: &str = "_-. (),+&'";

/// `marks` are what it may have besides letters and digits.
pub fn check_id(kind: &str, id: &str, marks: &str) -> Result<(), SetupError> {
    let is_accent = |letter| ('\u{300}'..='\u{36F}').contains(&letter);
    let is_allowed =
        |letter: char| letter.is_alphanumeric() || is_accent(letter) || marks.contains(letter);
    let is_usable = (1..=LONGEST_ID).contains(&id.len())
        && id.chars().all(is_allowed)
        && id.trim_matches(['.', ' ']) == id;
    is_usable.then_some(()).ok_or_else(|| {
        SetupError(phrase!(
            "the id of a {kind} is 1 to {LONGEST_ID} letters, digits and `{marks}`, with no dot or \
             space at either end",
            "el id lleva de 1 a {LONGEST_ID} letras, dígitos y `{marks}`, sin punto ni espacio en \
             los extremos"
        ))
    })
}
