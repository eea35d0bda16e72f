#![cfg(test)]

mod behaviour;
mod limits;
mod node;
