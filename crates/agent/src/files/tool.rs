use cauce_json::{Json, is_default};
use cauce_locale::phrase;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{SecretUse, SetupError, check_format, check_timeout};
use crate::tools::Endpoint;

/// Something that an action or the model can call: an HTTP endpoint, or a table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Tool {
    /// Where editors find this file's schema.
    #[serde(rename = "$schema", default, skip_serializing_if = "Option::is_none")]
    pub schema: Option<String>,
    /// 1, which is also the default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub format: Option<u32>,
    pub kind: ToolKind,
    /// What it does. The model decides by this when to call it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// What the model may send, besides the URL's markers. Actions may send anything.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub params: IndexMap<String, Param>,
    /// Defaults to GET.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub method: Option<Method>,
    /// Its path and query may hold `{{param}}` and `{{secrets.NAME}}`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// Values may hold the same markers as the URL.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub headers: IndexMap<String, String>,
    /// How the body is written. A file among the params makes it multipart.
    #[serde(default, skip_serializing_if = "is_default")]
    pub encoding: Encoding,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub auth: Option<Auth>,
    /// Changes nothing although it is not a GET, so it may be retried.
    #[serde(default, skip_serializing_if = "is_default")]
    pub read_only: bool,
    /// How long one request may take. Defaults to 10,000.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout_ms: Option<u32>,
    /// The table whose rows a `dataset` tool gives.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dataset: Option<String>,
    /// A typical response, for checking and simulating flows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sample: Option<Json>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ToolKind {
    #[default]
    Http,
    Dataset,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Method {
    #[default]
    #[serde(alias = "get")]
    Get,
    #[serde(alias = "post")]
    Post,
    #[serde(alias = "put")]
    Put,
    #[serde(alias = "patch")]
    Patch,
    #[serde(alias = "delete")]
    Delete,
}

impl Method {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Get => "GET",
            Self::Post => "POST",
            Self::Put => "PUT",
            Self::Patch => "PATCH",
            Self::Delete => "DELETE",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Encoding {
    #[default]
    Json,
    Form,
}

/// Any of the credentials may be `{{secrets.NAME}}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
#[serde(deny_unknown_fields)]
pub enum Auth {
    Basic {
        username: String,
        #[serde(default)]
        password: String,
    },
    /// The client credentials grant.
    Oauth2 {
        token_url: String,
        client_id: String,
        client_secret: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        scope: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        audience: Option<String>,
        #[serde(default, skip_serializing_if = "is_default")]
        client_auth: ClientAuth,
    },
}

/// Where the token request carries the client's id and secret.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ClientAuth {
    #[default]
    Header,
    Body,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Param {
    #[serde(rename = "type")]
    pub kind: ParamType,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(skip_serializing_if = "is_default")]
    pub required: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ParamType {
    #[default]
    Text,
    Number,
    Boolean,
    List,
    Object,
}

impl Tool {
    pub fn check(&self) -> Result<(), SetupError> {
        check_format(self.format.unwrap_or(1))?;
        check_timeout(self.timeout_ms)?;
        match (self.kind, &self.url, &self.dataset) {
            (ToolKind::Http, _, None) => Endpoint::new(self).map(drop),
            (ToolKind::Http, _, Some(_)) => Err(SetupError(phrase!(
                "an `http` tool has no `dataset`",
                "una herramienta `http` no lleva `dataset`"
            ))),
            (ToolKind::Dataset, None, Some(_)) => Ok(()),
            (ToolKind::Dataset, ..) => Err(SetupError(phrase!(
                "a `dataset` tool needs a `dataset`, and has no `url`",
                "una herramienta `dataset` necesita `dataset`, y no lleva `url`"
            ))),
        }
    }

    /// Whether calling it may change something, and so must not be repeated.
    pub fn writes(&self) -> bool {
        self.kind == ToolKind::Http
            && !self.read_only
            && self.method.unwrap_or_default() != Method::Get
    }

    /// The markers of its URL and headers, and the params that it declares required.
    pub fn required_params(&self) -> Vec<String> {
        let mut names = Endpoint::new(self).map(|endpoint| endpoint.params()).unwrap_or_default();
        for (name, param) in &self.params {
            if param.required && !names.contains(name) {
                names.push(name.clone());
            }
        }
        names
    }

    pub fn secret_uses(&self) -> Vec<SecretUse> {
        Endpoint::new(self).map(|endpoint| endpoint.secret_uses()).unwrap_or_default()
    }
}
