//! Reads files: the codes in an image, the text of a PDF, the rows of a table.
//!
//! A file's format is told from its bytes, since names and media types are often wrong. Servers run
//! this as a WebAssembly module of its own, with a fresh instance for each file.

mod dataset;
#[cfg(feature = "module")]
mod module;
#[cfg(feature = "decode")]
mod read;
mod upload;

use cauce_json::Json;
use serde::{Deserialize, Serialize};

pub use dataset::{Dataset, LookupError, MAX_MATCHES, OpenError};
#[cfg(feature = "decode")]
pub use read::{MediaError, decode, read_document, read_table};
pub use upload::{DocumentError, MAX_UPLOAD_BYTES, count_characters, plain_text};

pub const MAX_FILE_BYTES: usize = 25 << 20;

/// What an attachment holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decoded {
    /// A PDF's text.
    pub text: String,
    /// Its barcodes and QR codes.
    pub codes: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    pub columns: Vec<String>,
    /// Each is a list with a cell for every column; an empty cell is null.
    pub rows: Vec<Json>,
}
