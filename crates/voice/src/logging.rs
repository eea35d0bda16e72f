//! The operator's log: a line of JSON for each event, shaped like the server's. It never holds a
//! caller's number or words, or a secret.

use std::{fmt, io::stderr};

use serde::Serialize;
use tracing::Event;
use tracing_serde::fields::{AsMap, SerializeFieldMap};
use tracing_subscriber::{
    Registry,
    fmt::{
        FmtContext, FormatEvent,
        format::{DefaultFields, Writer},
    },
};

pub fn start() {
    tracing_subscriber::fmt().with_writer(stderr).event_format(JsonLines).init();
    // A panic's message may quote a caller, so only its place is logged.
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(event = "panic", at = panic.location().map(ToString::to_string));
    }));
}

struct JsonLines;

#[derive(Serialize)]
struct Line<'a> {
    time: String,
    level: String,
    #[serde(flatten)]
    fields: SerializeFieldMap<'a, Event<'a>>,
}

impl FormatEvent<Registry, DefaultFields> for JsonLines {
    fn format_event(
        &self,
        _: &FmtContext<Registry, DefaultFields>,
        mut out: Writer,
        event: &Event,
    ) -> fmt::Result {
        // What a library logs could hold anything.
        if !event.metadata().target().starts_with(env!("CARGO_CRATE_NAME")) {
            return Ok(());
        }
        let line = Line {
            time: format!("{:.3}", jiff::Timestamp::now()),
            level: event.metadata().level().as_str().to_lowercase(),
            fields: event.field_map(),
        };
        writeln!(out, "{}", serde_json::to_string(&line).map_err(|_| fmt::Error)?)
    }
}

/// What failed and how. The rest of an error may be a service's own words, or quote a parser's
/// input, and either may repeat a caller's.
pub fn cause(error: impl fmt::Display) -> String {
    let whole = format!("{error:#}");
    let unquoted = whole.split(['"', '`']).next().unwrap_or_default();
    unquoted.split(": ").take(2).collect::<Vec<_>>().join(": ")
}

#[cfg(test)]
mod tests {
    use super::cause;

    #[test]
    fn a_cause_stops_before_the_words_of_others() {
        let refusal = "the call could not be passed on: Twilio refused: +5491155550001 is blocked";
        assert_eq!(cause(refusal), "the call could not be passed on: Twilio refused");
        assert_eq!(cause(r#"invalid type: string "mi clave""#), "invalid type: string ");
    }
}
