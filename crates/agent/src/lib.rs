//! Everything in a turn around the flow interpreter: reading the message, routing it, calling
//! tools and models, answering from knowledge, and handing over to a person.
//!
//! Nothing here does I/O or reads a clock. A [`Host`] does, directly or through [`effects`].

pub mod effects;
mod files;
mod host;
mod http;
mod markers;
mod model;
mod network;
mod phrases;
mod redact;
mod text;
mod tools;

pub use async_trait::async_trait;
pub use files::*;
pub use host::{Bytes, Decoded, Failure, File, Headers, Host, Request, Response};
pub use markers::Secrets;
pub use model::{ChatMessage, Completion, Model, ModelError, Prompt, ToolSpec, ToolUse, Usage};
pub use network::Network;
pub use tools::{ToolAnswer, ToolCall, Toolbox};
