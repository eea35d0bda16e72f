//! The three jobs, and which reader each format goes to.

mod codes;
mod error;
mod pdf;
mod picture;
mod table;

use std::borrow::Cow;
use std::panic::{UnwindSafe, catch_unwind};

use cauce_locale::phrase;
use encoding_rs::{UTF_8, WINDOWS_1252};

pub use error::MediaError;

use crate::upload::{is_markup, is_pdf};
use crate::{Decoded, MAX_FILE_BYTES, Table};

/// The codes in an image, or the text and codes of a PDF. Other files hold neither.
pub fn decode(file: &[u8]) -> Result<Decoded, MediaError> {
    guarded(file, || {
        if is_pdf(file) {
            return pdf::decode(file);
        }
        let codes = picture::open(file)?.map(codes::find).unwrap_or_default();
        Ok(Decoded { text: String::new(), codes })
    })
}

/// The text of a PDF or of a text file.
pub fn read_document(file: &[u8]) -> Result<String, MediaError> {
    guarded(file, || {
        if let Some(text) = crate::plain_text(file) {
            return Ok(text.to_owned());
        }
        if is_pdf(file) {
            return pdf::read(file);
        }
        let text = text(file).ok_or(MediaError::NotADocument)?;
        if is_markup(&text) {
            return Err(MediaError::Markup);
        }
        Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
    })
}

/// The table in a CSV, XLSX or JSON file.
pub fn read_table(file: &[u8]) -> Result<Table, MediaError> {
    guarded(file, || table::read(file))
}

/// The formats' libraries can panic on a damaged file. In WebAssembly that is a trap instead.
fn guarded<T>(
    file: &[u8],
    read: impl FnOnce() -> Result<T, MediaError> + UnwindSafe,
) -> Result<T, MediaError> {
    if file.len() > MAX_FILE_BYTES {
        return Err(MediaError::FileTooLarge);
    }
    catch_unwind(read).unwrap_or_else(|_| {
        Err(MediaError::damaged(
            "file",
            phrase!("its reader gave up", "no se pudo terminar de leer"),
        ))
    })
}

/// `None` if the file is not text. A byte order mark overrides the encoding chosen here.
fn text(file: &[u8]) -> Option<Cow<'_, str>> {
    let encoding = if str::from_utf8(file).is_ok() { UTF_8 } else { WINDOWS_1252 };
    let (text, _, is_malformed) = encoding.decode(file);
    (!is_malformed && !text.contains('\0')).then_some(text)
}
