#![cfg(test)]

mod endings;
mod flows;
mod interruptions;
mod rig;
mod rings;
mod sensitive;
mod settings;
mod simulation;
mod speech_to_speech;
mod subagents;
mod turns;
