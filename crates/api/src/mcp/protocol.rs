//! JSON-RPC, and the two generations of MCP.

use std::borrow::Cow;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use cauce_json::{Json, Kind, View};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Request, Response, Result};

pub const STATELESS: &str = "2026-07-28";
const NEWEST_HANDSHAKE: &str = "2025-11-25";
const HANDSHAKES: [&str; 3] = [NEWEST_HANDSHAKE, "2025-06-18", "2025-03-26"];

const VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";
const CAPABILITIES_KEY: &str = "io.modelcontextprotocol/clientCapabilities";
const SERVER_KEY: &str = "io.modelcontextprotocol/serverInfo";

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const HEADER_MISMATCH: i32 = -32020;
const UNSUPPORTED_VERSION: i32 = -32022;

#[derive(Deserialize)]
pub struct Message {
    /// A notification has none.
    pub id: Option<Json>,
    pub method: String,
    #[serde(default)]
    params: Json,
}

impl Message {
    pub fn read(body: &[u8]) -> Result<Self, Fault> {
        serde_json::from_slice(body).map_err(|error| {
            Fault::new(
                400,
                if error.is_data() { INVALID_REQUEST } else { PARSE_ERROR },
                error.to_string(),
            )
        })
    }

    pub fn param(&self, name: &str) -> Option<View<'_>> {
        self.params.view().get(name)
    }

    pub fn text(&self, name: &str) -> Option<Cow<'_, str>> {
        self.param(name)?.as_text()
    }

    fn meta(&self, key: &str) -> Option<View<'_>> {
        self.param("_meta")?.get(key)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Generation {
    /// The versions of 2025, which open with `initialize`.
    Handshake,
    /// Every request says its version, and repeats its method in headers.
    Stateless,
}

impl Generation {
    pub fn of(request: &Request, message: &Message) -> Result<Self, Fault> {
        let header = request.header("mcp-protocol-version");
        let version = message.meta(VERSION_KEY).and_then(View::as_text);
        let has_old_header = header.is_none_or(|header| HANDSHAKES.contains(&header));
        if version.is_none()
            && (has_old_header || (message.method == "initialize" && header != Some(STATELESS)))
        {
            return Ok(Self::Handshake);
        }
        let has_capabilities =
            message.meta(CAPABILITIES_KEY).is_some_and(|value| value.kind() == Kind::Object);
        let Some(version) = version.filter(|_| has_capabilities) else {
            let detail = format!("`params._meta` must have {VERSION_KEY} and {CAPABILITIES_KEY}");
            return Err(Fault::new(400, INVALID_PARAMS, detail));
        };
        require_header(request, "mcp-protocol-version", &version)?;
        if version != STATELESS {
            let fault =
                Fault::new(400, UNSUPPORTED_VERSION, format!("version {version} is not supported"));
            return Err(Fault {
                data: Some(json!({"supported": [STATELESS], "requested": version})),
                ..fault
            });
        }
        require_header(request, "mcp-method", &message.method)?;
        if matches!(message.method.as_str(), "tools/call" | "prompts/get" | "resources/read") {
            let name = message.text("name").or(message.text("uri")).unwrap_or_default();
            require_header(request, "mcp-name", &name)?;
        }
        Ok(Self::Stateless)
    }

    /// Adds what this generation wants on every result.
    pub fn complete(self, mut result: Value) -> Value {
        if let (Self::Stateless, Value::Object(fields)) = (self, &mut result) {
            fields.insert("resultType".to_owned(), json!("complete"));
            fields.insert("_meta".to_owned(), json!({SERVER_KEY: server_info()}));
        }
        result
    }
}

fn require_header(request: &Request, name: &str, expected: &str) -> Result<(), Fault> {
    let value = request.header(name).map(|value| {
        let encoded = value.strip_prefix("=?base64?").and_then(|rest| rest.strip_suffix("?="));
        encoded.map_or(Ok(value.into()), |encoded| BASE64_STANDARD.decode(encoded))
    });
    match value {
        Some(Ok(value)) if value == expected.as_bytes() => Ok(()),
        _ => {
            Err(Fault::new(400, HEADER_MISMATCH, format!("the {name} header must be `{expected}`")))
        }
    }
}

/// The version that `initialize` settles on.
pub fn agree(message: &Message) -> &'static str {
    let wanted = message.text("protocolVersion").unwrap_or_default();
    HANDSHAKES.into_iter().find(|version| *version == wanted).unwrap_or(NEWEST_HANDSHAKE)
}

pub fn server_info() -> Value {
    json!({"name": "cauce", "title": "Cauce", "version": env!("CARGO_PKG_VERSION")})
}

#[derive(Serialize)]
struct Answer<'a> {
    jsonrpc: &'static str,
    id: &'a Json,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<&'a Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a Fault>,
}

pub fn respond(id: &Json, result: &Value) -> Result<Response> {
    Response::json(200, &Answer { jsonrpc: "2.0", id, result: Some(result), error: None })
}

/// A JSON-RPC error.
#[derive(Serialize)]
pub struct Fault {
    #[serde(skip)]
    status: u16,
    code: i32,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<Value>,
}

impl Fault {
    fn new(status: u16, code: i32, message: String) -> Self {
        Self { status, code, message, data: None }
    }

    pub fn unknown_method(method: &str, generation: Generation) -> Self {
        let status = if generation == Generation::Stateless { 404 } else { 200 };
        Self::new(status, METHOD_NOT_FOUND, format!("there is no method `{method}`"))
    }

    pub fn unknown_tool(name: &str) -> Self {
        Self::new(200, INVALID_PARAMS, format!("there is no tool `{name}`"))
    }

    pub fn respond(&self, id: &Json) -> Result<Response> {
        Response::json(self.status, &Answer { jsonrpc: "2.0", id, result: None, error: Some(self) })
    }
}
