//! One libFuzzer binary for every target; `FUZZ_TARGET` picks one, and `run.js` drives it.
//!
//! A target fails on a panic, an overflow, a slow input, too much memory or a broken property.

#![no_main]

mod audio;
mod mutate;
mod targets;
mod webhook;

use std::{env, sync::LazyLock};

use libfuzzer_sys::{fuzz_mutator, fuzz_target};

type Target = fn(&[u8]);

static TARGET: LazyLock<Target> = LazyLock::new(|| match env::var("FUZZ_TARGET").as_deref() {
    Ok("json") => |bytes| as_text(bytes, targets::json),
    Ok("template") => |bytes| as_text(bytes, targets::template),
    Ok("pattern") => |bytes| as_text(bytes, targets::pattern),
    Ok("flow") => |bytes| as_text(bytes, targets::flow),
    Ok("values") => |bytes| as_text(bytes, targets::values),
    Ok("webhook") => |bytes| as_text(bytes, webhook::receive),
    Ok("audio") => audio::frames,
    other => panic!("FUZZ_TARGET names no target: {other:?}"),
});

/// A reader gives `None` for an input that does not reach the code under test.
fn as_text(bytes: &[u8], read: fn(&str) -> Option<()>) {
    read(&String::from_utf8_lossy(bytes));
}

fuzz_target!(|bytes: &[u8]| TARGET(bytes));

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate::mutate(data, size, max_size, seed)
});
