//! Makes a table of typed functions into one that takes and gives JSON.

#[cfg(feature = "agents")]
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, de::DeserializeOwned};

use crate::{Engine, Error};

type Operation<I, O> = fn(&mut Engine, I) -> Result<O, Error>;

/// Two functions, so that the schemas stay out of the modules, which never ask for them.
macro_rules! operations {
    ($($(#[$condition:meta])* $name:literal => $function:path,)*) => {
        fn dispatch(engine: &mut Engine, name: &str, json: &str) -> Result<String, Error> {
            match name {
                $($(#[$condition])* $name => operation::run($function, engine, json),)*
                _ => Err(operation::unknown(name, &[$($(#[$condition])* $name),*])),
            }
        }

        #[cfg(feature = "agents")]
        fn describe(generator: &mut schemars::SchemaGenerator) -> Vec<(&'static str, schemars::Schema)> {
            Vec::from([$($(#[$condition])* ($name, operation::describe($function, generator)),)*])
        }
    };
}
pub(crate) use operations;

pub fn run<I: DeserializeOwned, O: Serialize>(
    operation: Operation<I, O>,
    engine: &mut Engine,
    json: &str,
) -> Result<String, Error> {
    #[derive(Serialize)]
    struct Answer<O> {
        ok: O,
    }
    let input = serde_json::from_str(json)?;
    Ok(serde_json::to_string(&Answer { ok: operation(engine, input)? })?)
}

#[cfg(feature = "agents")]
pub fn describe<I: JsonSchema, O: JsonSchema>(
    _: Operation<I, O>,
    generator: &mut SchemaGenerator,
) -> Schema {
    json_schema!({
        "type": "object",
        "properties": {"input": generator.subschema_for::<I>(), "output": generator.subschema_for::<O>()},
        "required": ["input", "output"],
        "additionalProperties": false,
    })
}

pub fn unknown(name: &str, known: &[&str]) -> Error {
    let help = cauce_json::nearest(name, known.iter().copied());
    Error {
        help: help.map(|name| format!("did you mean `{name}`?")),
        ..Error::new(format!("there is no operation `{name}`"))
    }
}
