//! The named schemas of the document.
//!
//! A type is described differently when read and when written: a field with a default is optional
//! in a request and always there in a response. Where the two differ, the first gets a suffix.

use std::collections::BTreeSet;

use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};

use crate::{Result, Schemas};

const INPUTS: &str = "#/inputs/";
const SCHEMAS: &str = "#/components/schemas/";

pub struct Components {
    inputs: SchemaGenerator,
    outputs: SchemaGenerator,
}

impl Default for Components {
    fn default() -> Self {
        let under = |path: &'static str| {
            SchemaSettings::draft2020_12().with(|settings| settings.definitions_path = path.into())
        };
        Self {
            inputs: under(INPUTS).for_deserialize().into_generator(),
            outputs: under(SCHEMAS).for_serialize().into_generator(),
        }
    }
}

impl Components {
    pub fn input(&mut self, schemas: Schemas) -> Value {
        (schemas.reference)(&mut self.inputs).into()
    }

    pub fn inline(&mut self, schemas: Schemas) -> Value {
        (schemas.inline)(&mut self.inputs).into()
    }

    pub fn output(&mut self, schemas: Schemas) -> Value {
        (schemas.reference)(&mut self.outputs).into()
    }

    /// Gives `paths` with its references settled, and the schemas they lead to.
    pub fn finish(mut self, paths: Value) -> Result<(Value, Map<String, Value>)> {
        let inputs = self.inputs.take_definitions(true);
        let mut schemas = self.outputs.take_definitions(true);
        let mut renamed = BTreeSet::new();
        // Renaming one schema makes those that refer to it differ too.
        loop {
            let before = renamed.len();
            for (name, input) in &inputs {
                if let Some(output) = schemas.get(name)
                    && *output != settle(input, &renamed)?
                {
                    renamed.insert(name.clone());
                }
            }
            if renamed.len() == before {
                break;
            }
        }
        for (name, input) in &inputs {
            let suffix = if renamed.contains(name) { "Input" } else { "" };
            schemas.insert(format!("{name}{suffix}"), settle(input, &renamed)?);
        }
        schemas.sort_keys();
        Ok((settle(&paths, &renamed)?, schemas))
    }
}

fn settle(value: &Value, renamed: &BTreeSet<String>) -> Result<Value> {
    let text = renamed.iter().fold(value.to_string(), |text, name| {
        text.replace(&format!("\"{INPUTS}{name}\""), &format!("\"{SCHEMAS}{name}Input\""))
    });
    Ok(serde_json::from_str(&text.replace(INPUTS, SCHEMAS))?)
}
