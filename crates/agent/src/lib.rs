//! Everything in a turn around the flow interpreter: reading the message, routing it, calling
//! tools and models, answering from knowledge, and handing over to a person.
//!
//! Nothing here does I/O or reads a clock. A [`Host`] does, directly or through [`effects`].

mod briefing;
mod conversation;
pub mod effects;
mod files;
mod host;
mod http;
mod markers;
mod model;
mod network;
mod phrases;
mod reading;
mod redact;
mod release;
mod reply;
mod text;
mod tools;
mod trace;
mod turn;
mod turnstile;

pub use async_trait::async_trait;
pub use briefing::{invented_id, passages_for_model};
pub use cauce_flow::Write;
pub use cauce_language::Passage;
pub use conversation::{Conversation, Runs, Speaker};
pub use files::*;
pub use host::{Bytes, Decoded, Failure, File, Headers, Host, Request, Response};
pub use markers::Secrets;
pub use model::{ChatMessage, Completion, Model, ModelError, Prompt, ToolSpec, ToolUse, Usage};
pub use network::Network;
pub use reading::{ModelWork, Occasion};
pub use release::{Bundle, Published, Release, Workspace, WorkspaceError, confided};
pub use reply::*;
pub use tools::{ToolAnswer, ToolCall, Toolbox, model_name};
pub use trace::*;
pub use turn::Persona;
pub use turnstile::Turnstile;
