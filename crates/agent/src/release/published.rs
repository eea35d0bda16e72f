//! A flow's file as it is stored and sent, compiled at most once.

use std::sync::{Arc, OnceLock};

use cauce_flow::Flow;
use cauce_json::FileError;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "PublishedFlow")]
pub struct Published {
    /// 0 for a draft, or a file in a folder.
    pub version: u32,
    text: String,
    #[serde(skip)]
    compiled: OnceLock<Result<Arc<Flow>, FileError>>,
}

impl Published {
    pub fn new(version: u32, text: impl Into<String>) -> Self {
        Self { version, text: text.into(), compiled: OnceLock::new() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn flow(&self) -> Result<Arc<Flow>, FileError> {
        self.compiled.get_or_init(|| Flow::read(&self.text).map(Arc::new)).clone()
    }
}

impl PartialEq for Published {
    fn eq(&self, other: &Self) -> bool {
        (self.version, &self.text) == (other.version, &other.text)
    }
}
