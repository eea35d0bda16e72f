#![cfg(test)]

mod effects;
mod host;
mod models;
mod providers;
mod tools;
