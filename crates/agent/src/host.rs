//! What the agent needs from the world. A host only moves bytes.

use std::borrow::Cow;

use async_trait::async_trait;
use base64::{Engine, engine::general_purpose::STANDARD};
use cauce_json::Json;
use cauce_locale::{Phrase, phrase};
use futures_util::{StreamExt, stream, stream::LocalBoxStream};
use jiff::Timestamp;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use crate::{ToolAnswer, ToolCall};

/// Sockets, storage and a clock. Dropping a future or a body cancels its work.
#[async_trait(?Send)]
pub trait Host {
    fn now(&self) -> Timestamp;

    async fn sleep(&self, milliseconds: u32);

    /// Sends a request once. It must not follow redirects.
    async fn send(&self, request: Request) -> Result<Response, Failure>;

    /// Stores `entry` in this conversation's journal of writes, durably, unless `key` is already
    /// there: then it changes nothing and gives the entry it has.
    async fn record(&self, _key: &str, _entry: &str) -> Result<Option<String>, Failure> {
        Err(Failure::unsupported(phrase!("record writes", "registrar escrituras")))
    }

    /// Replaces an entry of the journal.
    async fn amend(&self, _key: &str, _entry: &str) -> Result<(), Failure> {
        Err(Failure::unsupported(phrase!("record writes", "registrar escrituras")))
    }

    /// The list of rows whose columns equal `params`.
    async fn look_up(&self, _dataset: &str, _params: &Json) -> Result<Json, Failure> {
        Err(Failure::unsupported(phrase!("look up datasets", "consultar tablas")))
    }

    /// A PDF's text, and the barcodes of an image or PDF.
    async fn decode(&self, _file: &File) -> Result<Decoded, Failure> {
        Err(Failure::unsupported(phrase!("decode files", "leer archivos")))
    }

    /// The bytes of one of this customer's files.
    async fn load_file(&self, _file: &File) -> Result<Vec<u8>, Failure> {
        Err(Failure::unsupported(phrase!("keep files", "guardar archivos")))
    }

    async fn save_file(
        &self,
        _media_type: &str,
        _name: Option<&str>,
        _bytes: Vec<u8>,
    ) -> Result<File, Failure> {
        Err(Failure::unsupported(phrase!("keep files", "guardar archivos")))
    }

    /// The file of a version that a waiting run keeps, and that the release no longer has.
    async fn flow(&self, _id: &str, _version: u32) -> Result<String, Failure> {
        Err(Failure::unsupported(phrase!("fetch older versions", "traer versiones anteriores")))
    }

    /// Runs a model on the Worker's own Workers AI binding.
    async fn run_ai(&self, _model: &str, _input: &Json) -> Result<Response, Failure> {
        Err(Failure(phrase!(
            "Workers AI needs a `baseUrl` and an `apiKey` outside Cloudflare",
            "fuera de Cloudflare, Workers AI necesita `baseUrl` y `apiKey`"
        )))
    }

    /// Has the server call a tool, for a release whose tools are remote.
    async fn call_tool(&self, _call: &ToolCall) -> Result<ToolAnswer, Failure> {
        Err(Failure::unsupported(phrase!("call remote tools", "llamar a herramientas remotas")))
    }
}

/// Why the host could not do something.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Failure(pub Phrase);

impl Failure {
    pub fn new(cause: impl std::error::Error) -> Self {
        Self(Phrase::of(cause))
    }

    fn unsupported(what: Phrase) -> Self {
        Self(phrase!("this host cannot {what}", "este entorno no puede {what}"))
    }
}

impl From<Phrase> for Failure {
    fn from(cause: Phrase) -> Self {
        Self(cause)
    }
}

pub type Headers = Vec<(String, String)>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "HttpRequest")]
pub struct Request {
    pub method: String,
    pub url: String,
    pub headers: Headers,
    pub body: Bytes,
    /// For the whole exchange, up to the body's last byte.
    pub timeout_ms: u32,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        header(&self.headers, name)
    }

    pub(crate) fn set_header(&mut self, name: &str, value: impl Into<String>) {
        self.headers.retain(|(other, _)| !other.eq_ignore_ascii_case(name));
        self.headers.push((name.to_owned(), value.into()));
    }
}

pub struct Response {
    pub status: u16,
    pub headers: Headers,
    pub body: LocalBoxStream<'static, Result<Vec<u8>, Failure>>,
}

impl Response {
    pub fn whole(status: u16, headers: Headers, body: Vec<u8>) -> Self {
        Self { status, headers, body: stream::iter([Ok(body)]).boxed_local() }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        header(&self.headers, name)
    }

    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// The whole body, unless it is over `limit` bytes.
    pub async fn read(&mut self, limit: usize) -> Result<Vec<u8>, Failure> {
        let mut bytes = Vec::new();
        while let Some(chunk) = self.body.next().await {
            bytes.append(&mut chunk?);
            if bytes.len() > limit {
                return Err(Failure(phrase!(
                    "the response is over {} kB",
                    "la respuesta ocupa más de {} kB",
                    limit >> 10
                )));
            }
        }
        Ok(bytes)
    }
}

fn header<'a>(headers: &'a Headers, name: &str) -> Option<&'a str> {
    let found = headers.iter().find(|(other, _)| other.eq_ignore_ascii_case(name));
    found.map(|(_, value)| value.as_str())
}

/// A file that the host keeps: an attachment, or a response. The value of a `file` variable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "StoredFile")]
pub struct File {
    pub id: String,
    pub media_type: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default)]
    pub size: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Decoded {
    pub text: String,
    pub codes: Vec<String>,
}

/// In JSON, a string if they are UTF-8, and otherwise `{"base64": "…"}`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bytes(pub Vec<u8>);

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
enum Spelled<'a> {
    Text(Cow<'a, str>),
    Binary { base64: String },
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match str::from_utf8(&self.0) {
            Ok(text) => Spelled::Text(text.into()),
            Err(_) => Spelled::Binary { base64: STANDARD.encode(&self.0) },
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Spelled::deserialize(deserializer)? {
            Spelled::Text(text) => Ok(Self(text.into_owned().into())),
            Spelled::Binary { base64 } => STANDARD.decode(base64).map(Self).map_err(Error::custom),
        }
    }
}

impl JsonSchema for Bytes {
    fn schema_name() -> Cow<'static, str> {
        "Bytes".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Spelled::json_schema(generator)
    }
}
