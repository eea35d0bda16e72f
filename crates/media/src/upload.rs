//! What a server asks of a document or a dataset, which `cauce push` can tell before sending one.

use cauce_locale::phrase;

/// A Worker has 128 MB, and a file is copied a few times on its way to the workspace.
pub const MAX_UPLOAD_BYTES: usize = 16 << 20;
const LONGEST_DOCUMENT: usize = 2 << 20;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DocumentError {
    #[error("{}", phrase!("the document has no text", "el documento no tiene texto"))]
    Empty,
    #[error("{}", phrase!(
        "its text is over {LONGEST_DOCUMENT} bytes; split the document",
        "su texto ocupa más de {LONGEST_DOCUMENT} bytes; divide el documento"
    ))]
    TooLong,
}

/// Of the text that was read from a document, if an agent can use it.
pub fn count_characters(text: &str) -> Result<usize, DocumentError> {
    if text.len() > LONGEST_DOCUMENT {
        return Err(DocumentError::TooLong);
    }
    Some(text.trim().chars().count()).filter(|count| *count > 0).ok_or(DocumentError::Empty)
}

/// The file, if it is its own text already, so that it needs no reader.
pub fn plain_text(file: &[u8]) -> Option<&str> {
    let text = str::from_utf8(file).ok().filter(|_| !is_pdf(file))?;
    let is_clean = !text.starts_with('\u{feff}') && !text.contains('\r') && !text.contains('\0');
    (is_clean && !is_markup(text)).then_some(text)
}

/// A web page or RTF, whose tags would reach customers if it were taken for text.
pub(crate) fn is_markup(text: &str) -> bool {
    let mut start = text.trim_start();
    while let Some((_, rest)) = [("<?xml", "?>"), ("<!--", "-->")]
        .iter()
        .find_map(|(open, close)| start.strip_prefix(open)?.split_once(close))
    {
        start = rest.trim_start();
    }
    ["<!doctype html", "<html", "{\\rtf"]
        .iter()
        .any(|mark| start.get(..mark.len()).is_some_and(|it| it.eq_ignore_ascii_case(mark)))
}

/// Viewers allow a kilobyte of anything before the header, such as the warning of the script that
/// served the file. The ending tells that from a text that only mentions the header.
pub(crate) fn is_pdf(file: &[u8]) -> bool {
    let is_header_near = || file.windows(5).take(1024).any(|it| it == b"%PDF-");
    file.trim_ascii_start().starts_with(b"%PDF-")
        || file.starts_with(b"\xEF\xBB\xBF%PDF-")
        || (file.trim_ascii_end().ends_with(b"%%EOF") && is_header_near())
}
