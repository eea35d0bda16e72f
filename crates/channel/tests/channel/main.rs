#![cfg(test)]

mod chatwoot;
mod limits;
mod settings;
mod signatures;
mod support;
mod whatsapp;
