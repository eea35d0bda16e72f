//! What the API needs from the runtime it is deployed on.

use std::any::Any;

use futures_util::future::LocalBoxFuture;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Response, Result};

/// An answer that the host is still waiting for.
pub type Pending<T> = LocalBoxFuture<'static, Result<T>>;

/// A clock, randomness and the ways out of the isolate.
pub trait Host: Any {
    fn now(&self) -> Timestamp;

    /// Fills `bytes` from a cryptographically secure source.
    fn fill_random(&self, bytes: &mut [u8]);

    fn sleep(&self, milliseconds: u32) -> Pending<()>;

    fn settings(&self) -> &Settings;

    /// Hands `message` to [`Api::receive`](crate::Api::receive) in `object` and returns its answer.
    fn call(&self, object: Object, message: Vec<u8>) -> Pending<Vec<u8>>;

    /// Sends a request outside, following no redirect and obeying the operator's address rules.
    fn fetch(&self, request: Outgoing) -> Pending<Response>;

    /// Runs the media module on a file. A file it cannot read is [`Problem::invalid`](crate::Problem::invalid).
    fn media(&self, job: MediaJob, file: Vec<u8>) -> Pending<String>;
}

/// What the operator configured.
#[derive(Clone, Default)]
pub struct Settings {
    /// `CAUCE_API_KEY`: the first workspace's owner key.
    pub api_key: Option<String>,
    /// `CAUCE_SECRET_KEY`: encrypts secrets at rest.
    pub secret_key: String,
    /// The address people reach the server at, when a proxy hides it.
    pub public_url: Option<String>,
    /// `--allow-net`: private networks that tools may reach, separated by commas.
    pub allow_net: String,
}

/// A store with its own SQLite database.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Object {
    /// Accounts, sessions and the list of workspaces. There is one on a server.
    Directory,
    Workspace(String),
}

impl Object {
    /// The name of its Durable Object.
    pub fn name(&self) -> String {
        match self {
            Self::Directory => "directory".to_owned(),
            Self::Workspace(id) => format!("workspace/{id}"),
        }
    }
}

/// A request to another server.
pub struct Outgoing {
    pub method: String,
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
    /// Covers the head and the body.
    pub timeout_ms: u32,
    /// A longer response is an error.
    pub max_bytes: usize,
}

impl Outgoing {
    /// What the engine asked to send.
    pub fn new(request: cauce_agent::Request, max_bytes: usize) -> Self {
        let cauce_agent::Request { method, url, headers, body, timeout_ms } = request;
        Self { method, url, headers, body: body.0, timeout_ms, max_bytes }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MediaJob {
    /// Answers with a PDF's text.
    PdfText,
    /// Answers with the JSON of a CSV, XLSX or JSON table.
    Table,
}
