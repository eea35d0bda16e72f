//! Tools as a model sees them.

use cauce_json::{Json, Kind};
use cauce_locale::{Phrase, phrase};
use indexmap::IndexMap;
use serde_json::{Map, json};

use super::Toolbox;
use crate::{Param, ParamType, Tool, ToolSpec};

impl Toolbox {
    pub fn spec(&self, name: &str) -> Option<ToolSpec> {
        self.get(name).map(|tool| tool.spec(name))
    }
}

impl Tool {
    pub fn spec(&self, name: &str) -> ToolSpec {
        let property = |(name, param): (String, Param)| {
            let mut schema = match param.kind {
                ParamType::Text => json!({"type": "string"}),
                ParamType::Number => json!({"type": "number"}),
                ParamType::Boolean => json!({"type": "boolean"}),
                ParamType::List => json!({"type": "array", "items": {}}),
                ParamType::Object => json!({"type": "object"}),
            };
            if let Some(schema) = schema.as_object_mut().filter(|_| !param.description.is_empty()) {
                schema.insert("description".into(), param.description.into());
            }
            (name, schema)
        };
        let parameters = json!({
            "type": "object",
            "properties": self.offered().into_iter().map(property).collect::<Map<_, _>>(),
            "required": self.required_params(),
            "additionalProperties": false,
        });
        let description = self.description.clone();
        ToolSpec { name: model_name(name), description, parameters: Json::of(&parameters) }
    }

    /// Holds a model's arguments to the spec, since a model may send anything.
    pub fn check_arguments(&self, arguments: &Json) -> Result<(), Phrase> {
        let arguments = arguments.view();
        if arguments.kind() != Kind::Object {
            return Err(phrase!(
                "the arguments must be a JSON object",
                "los argumentos deben ser un objeto JSON"
            ));
        }
        let offered = self.offered();
        for (name, value) in arguments.entries() {
            let param = offered.get(&*name).ok_or_else(|| {
                phrase!("there is no param `{name}`", "no existe el parámetro `{name}`")
            })?;
            let nests = matches!(param.kind, ParamType::List | ParamType::Object);
            if !nests && matches!(value.kind(), Kind::List | Kind::Object) {
                return Err(phrase!(
                    "`{name}` must be a single value",
                    "`{name}` debe ser un solo valor"
                ));
            }
        }
        let absent =
            |name: &String| arguments.get(name).is_none_or(|value| value.kind() == Kind::Null);
        match self.required_params().into_iter().find(absent) {
            Some(name) => Err(phrase!("`{name}` is required", "`{name}` es obligatorio")),
            None => Ok(()),
        }
    }

    fn offered(&self) -> IndexMap<String, Param> {
        let required = self.required_params().into_iter().map(|name| (name, Param::default()));
        required.chain(self.params.clone()).collect()
    }
}

/// Providers take only these characters, and only so many, in a tool's name.
pub fn model_name(name: &str) -> String {
    let plain =
        |letter: char| if letter.is_ascii_alphanumeric() || letter == '-' { letter } else { '_' };
    name.chars().map(plain).take(64).collect()
}
