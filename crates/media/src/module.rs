//! The WebAssembly module's exports. An instance reads one file and is thrown away.
//!
//! The host writes the file at `reserve(length)` and calls a job, which says whether it worked. The
//! result, or the error's phrase as JSON, is then the `length()` bytes at `start()`.

#![allow(unsafe_code, reason = "exports need unmangled names")]

use std::cell::RefCell;

use cauce_json::Json;
use cauce_locale::Phrase;

use crate::{Dataset, MediaError};

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    BUFFER.set(vec![0; length]);
    start()
}

#[unsafe(no_mangle)]
extern "C" fn start() -> *mut u8 {
    BUFFER.with_borrow_mut(Vec::as_mut_ptr)
}

#[unsafe(no_mangle)]
extern "C" fn length() -> usize {
    BUFFER.with_borrow(Vec::len)
}

#[unsafe(no_mangle)]
extern "C" fn attachment() -> bool {
    run(|file| Ok(Json::of(&crate::decode(file)?).to_string()))
}

#[unsafe(no_mangle)]
extern "C" fn document() -> bool {
    run(crate::read_document)
}

#[unsafe(no_mangle)]
extern "C" fn table() -> bool {
    run(|file| Ok(Dataset::from(crate::read_table(file)?).into_stored()))
}

fn run(job: fn(&[u8]) -> Result<String, MediaError>) -> bool {
    let result = job(&BUFFER.take());
    let worked = result.is_ok();
    BUFFER
        .set(result.unwrap_or_else(|error| Json::of(&Phrase::of(error)).to_string()).into_bytes());
    worked
}
