#![cfg(test)]

mod answers;
mod attachments;
mod chat;
mod conversations;
mod effects;
mod field_reports;
mod flows;
mod host;
mod models;
mod providers;
mod readings;
mod tools;
mod traces;
mod wording;
mod workspace;
