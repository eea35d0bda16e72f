//! The engine's one boundary. Every binding passes an operation's name and JSON, and gets JSON.

#[cfg(feature = "agents")]
mod agents;
#[cfg(feature = "agents")]
mod calls;
mod error;
mod files;
mod flows;
mod insight;
mod operation;
#[cfg(feature = "agents")]
mod schema;
mod stepping;

use slab::Slab;

pub use error::Error;
use operation::operations;
#[cfg(feature = "agents")]
pub use schema::schemas;

/// What operations keep between calls.
#[derive(Default)]
pub struct Engine {
    /// The current request's bytes after its JSON, such as a response's body, with no escaping.
    payload: Vec<u8>,
    flows: Slab<stepping::Compiled>,
    turns: Slab<stepping::Pending>,
    #[cfg(feature = "agents")]
    agents: agents::Agents,
    #[cfg(feature = "agents")]
    calls: calls::Calls,
}

operations! {
    "check" => flows::check,
    "simulate" => flows::simulate,
    "render" => flows::render,
    "vocabulary" => flows::vocabulary,
    "explore" => insight::explore,
    "test" => insight::test,
    "worstCase" => insight::worst_case,
    "replay" => insight::replay,
    "compile" => stepping::compile,
    "turn" => stepping::turn,
    "answer" => stepping::answer,
    "cancel" => stepping::cancel,
    "dispose" => stepping::dispose,
    #[cfg(feature = "agents")] "loadAgent" => agents::load,
    #[cfg(feature = "agents")] "unloadAgent" => agents::unload,
    #[cfg(feature = "agents")] "startTurn" => agents::start_turn,
    #[cfg(feature = "agents")] "deliver" => agents::deliver,
    #[cfg(feature = "agents")] "loadCalls" => calls::load,
    #[cfg(feature = "agents")] "startCall" => calls::start,
    #[cfg(feature = "agents")] "stepCall" => calls::step,
    #[cfg(feature = "agents")] "simulateCall" => calls::simulate,
}

impl Engine {
    /// Answers a request (a name, JSON and any payload, back to back) with `{"ok": …}` or
    /// `{"error": …}`.
    pub fn exchange(&mut self, request: &[u8], name_length: usize, json_length: usize) -> String {
        let answer = split(request, name_length, json_length)
            .and_then(|(name, json, payload)| self.call(name, json, payload));
        answer.unwrap_or_else(|error| {
            format!("{{\"error\":{}}}", serde_json::to_string(&error).unwrap_or_default())
        })
    }

    /// Gives `{"ok": …}`.
    pub fn call(&mut self, name: &str, json: &str, payload: &[u8]) -> Result<String, Error> {
        self.payload = payload.to_vec();
        dispatch(self, name, json)
    }
}

fn split(request: &[u8], name: usize, json: usize) -> Result<(&str, &str, &[u8]), Error> {
    let too_short = || Error::new("the request is shorter than its lengths say");
    let (name, rest) = request.split_at_checked(name).ok_or_else(too_short)?;
    let (json, payload) = rest.split_at_checked(json).ok_or_else(too_short)?;
    let text = |bytes| str::from_utf8(bytes).map_err(|_| Error::new("the request is not UTF-8"));
    Ok((text(name)?, text(json)?, payload))
}
