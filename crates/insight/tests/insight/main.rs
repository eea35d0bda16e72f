#![cfg(test)]

mod awkward;
mod explore;
mod generated;
mod replay;
mod rules;
mod support;
mod typebot;
