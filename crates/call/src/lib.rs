//! A phone call: who speaks when, and which subagent does the speaking.
//!
//! A [`Call`] knows no audio, socket or clock. Its host tells it what happened and when, and does
//! what each [`Step`] says.

mod call;
mod phrases;
mod plan;
mod settings;
mod simulation;
mod warnings;

pub use call::{Call, Step, TracedTurn};
pub use plan::Plan;
pub use settings::*;
pub use simulation::*;
pub use warnings::{Warning, warnings};
