//! The JSON Schemas in `schemas/`.

use cauce_agent::{Agent, Tool};
use cauce_flow::{Flow, Scenario};
use schemars::{Schema, SchemaGenerator, json_schema, schema_for};

use crate::Error;

/// By name: one for each of users' files, and `engine` for every operation.
pub fn schemas() -> [(&'static str, Schema); 5] {
    [
        ("flow", schema_for!(Flow)),
        ("scenario", schema_for!(Scenario)),
        ("agent", schema_for!(Agent)),
        ("tool", schema_for!(Tool)),
        ("engine", operations()),
    ]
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
