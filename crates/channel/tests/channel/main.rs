#![cfg(test)]

mod chatwoot;
mod inbox;
mod limits;
mod settings;
mod signatures;
mod support;
mod whatsapp;
