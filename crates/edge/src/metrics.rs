//! Counters of this isolate since it started, in Prometheus's text format.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Write;

thread_local! {
    static COUNTERS: RefCell<BTreeMap<&'static str, BTreeMap<String, u64>>> = RefCell::default();
}

/// `labels` are as they go between the braces, and take only a few values.
pub fn count(name: &'static str, labels: String) {
    COUNTERS.with_borrow_mut(|all| *all.entry(name).or_default().entry(labels).or_default() += 1);
}

pub fn text() -> Result<String, std::fmt::Error> {
    COUNTERS.with_borrow(|all| {
        let mut text = String::new();
        for (name, series) in all {
            writeln!(text, "# TYPE {name} counter")?;
            for (labels, count) in series {
                writeln!(text, "{name}{{{labels}}} {count}")?;
            }
        }
        Ok(text)
    })
}
