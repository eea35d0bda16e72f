#![cfg(test)]

mod cases;
mod files;
mod problems;
mod properties;
