//! One libFuzzer binary for every target; `FUZZ_TARGET` picks one, and `run.js` drives it.
//!
//! A target fails on a panic, an overflow, a slow input, too much memory or a broken property.

#![no_main]

mod mutate;
mod targets;
mod webhook;

use std::{env, sync::LazyLock};

use libfuzzer_sys::{fuzz_mutator, fuzz_target};

/// Gives `None` for an input that does not reach the code under test.
type Target = fn(&str) -> Option<()>;

static TARGET: LazyLock<Target> = LazyLock::new(|| match env::var("FUZZ_TARGET").as_deref() {
    Ok("json") => targets::json,
    Ok("template") => targets::template,
    Ok("pattern") => targets::pattern,
    Ok("flow") => targets::flow,
    Ok("values") => targets::values,
    Ok("webhook") => webhook::receive,
    other => panic!("FUZZ_TARGET names no target: {other:?}"),
});

fuzz_target!(|bytes: &[u8]| {
    TARGET(&String::from_utf8_lossy(bytes));
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate::mutate(data, size, max_size, seed)
});
