//! The operator's log: a line of JSON for each event. It never holds what a customer wrote, a
//! customer's id or a secret.

use cauce_locale::Phrase;
use serde_json::{Value, json};
use worker::web_sys::console;

use crate::platform;

pub fn error(event: &str, fields: Value) {
    let mut line = json!({"time": platform::now(), "level": "error", "event": event});
    if let (Value::Object(line), Value::Object(fields)) = (&mut line, fields) {
        line.extend(fields);
    }
    console::log_1(&line.to_string().into());
}

/// A parser's error may go on to quote what it was reading.
pub fn cause(detail: &Phrase) -> &str {
    detail.split(['"', '`']).next().unwrap_or_default()
}

/// A panic's message may quote a customer, so only its place is logged.
pub fn hide_panic_messages() {
    std::panic::set_hook(Box::new(|panic| {
        error("panic", json!({"at": panic.location().map(ToString::to_string)}));
    }));
}
