#![cfg(test)]

mod budget;
mod cases;
mod files;
mod problems;
mod properties;
