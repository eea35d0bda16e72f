#![cfg(test)]

mod cases;
