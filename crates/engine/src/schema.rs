//! The JSON Schemas in `schemas/`.

use cauce_agent::{Agent, Tool};
use cauce_flow::{Flow, Scenario};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema, schema_for};
use serde_json::Value;

use crate::Error;

/// By name: one for each of users' files, and `engine` for every operation.
pub fn schemas() -> [(&'static str, Schema); 5] {
    [
        ("flow", schema_for!(Flow)),
        ("scenario", schema_for!(Scenario)),
        ("agent", agent()),
        ("tool", schema_for!(Tool)),
        ("engine", operations()),
    ]
}

/// `cauce_agent` keeps the settings of calls as plain JSON, so their shapes are added here.
fn agent() -> Schema {
    let mut generator = SchemaGenerator::default();
    let calls = cauce_call::Settings::json_schema(&mut generator);
    let mut agent = generator.into_root_schema_for::<Agent>();
    let shapes = calls.get("properties").and_then(Value::as_object).cloned().unwrap_or_default();
    agent.get_mut("properties").and_then(Value::as_object_mut).into_iter().for_each(|fields| {
        fields.extend(shapes.clone());
    });
    agent
}

fn operations() -> Schema {
    let mut generator = SchemaGenerator::default();
    generator.subschema_for::<Error>();
    let operations = crate::describe(&mut generator);
    let names: Vec<_> = operations.iter().map(|(name, _)| *name).collect();
    let operations: serde_json::Map<_, _> =
        operations.into_iter().map(|(name, schema)| (name.to_owned(), schema.into())).collect();
    json_schema!({
        "$schema": generator.settings().meta_schema,
        "title": "Operations",
        "type": "object",
        "properties": operations,
        "required": names,
        "additionalProperties": false,
        "$defs": generator.take_definitions(true),
    })
}
