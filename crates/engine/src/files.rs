//! Users' files as operations take them.

use std::{borrow::Cow, marker::PhantomData};

use cauce_flow::{Catalog, Flow, Flows};
use cauce_json::{Json, read_file};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, de::DeserializeOwned};

use crate::Error;

/// A file's JSON, or its text as a string. It is read apart, so that errors point into it.
#[derive(Deserialize)]
#[serde(transparent, bound = "")]
pub struct File<T> {
    json: Json,
    #[serde(skip)]
    kind: PhantomData<T>,
}

impl<T> File<T> {
    pub fn text(&self) -> Cow<'_, str> {
        self.json.view().as_text().unwrap_or(self.json.view().source().into())
    }
}

impl<T: DeserializeOwned> File<T> {
    pub fn read(&self, name: &str) -> Result<T, Error> {
        read_file(&self.text()).map_err(|error| Error::in_file(name, error))
    }
}

impl File<Flow> {
    pub fn compile(&self) -> Result<Flow, Error> {
        Flow::read(&self.text()).map_err(|error| Error::in_file("flow", error))
    }
}

impl<T: JsonSchema> JsonSchema for File<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("FileOf{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [generator.subschema_for::<T>(), {"type": "string"}]})
    }
}

/// The subflows, and the tools that write.
pub fn library(flows: &[File<Flow>], catalog: Option<&Catalog>) -> Result<Flows, Error> {
    let mut library = catalog.map(Catalog::library).unwrap_or_default();
    for flow in flows {
        library.add(flow.compile()?);
    }
    Ok(library)
}
