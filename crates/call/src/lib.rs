//! A phone call: who speaks when, and which subagent does the speaking.
//!
//! A [`Call`] knows no audio, socket or clock. Its host tells it what happened and when, and does
//! what each [`Step`] says.

mod call;
mod phrases;
mod plan;
mod settings;
mod simulation;

pub use call::{Call, Step};
pub use plan::Plan;
pub use settings::*;
pub use simulation::*;
