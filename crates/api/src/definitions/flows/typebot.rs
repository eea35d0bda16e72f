//! Importing a bot from Typebot.

use cauce_insight::{MAX_EXPORT_BYTES, Unconverted, import_typebot};
use cauce_json::Json;
use cauce_locale::phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Flows;
use crate::definitions::{FileKind, Kind, Saved, Tree, tools::Tools};
use crate::{Call, Operation, Permission, Problem, Result, Store};

pub fn operation() -> Operation {
    Operation::post("/v1/flows/import/typebot", "import_typebot", Permission::Write)
        .about("Converts a Typebot export into a draft, with a tool for each HTTP block, and lists what could not be converted.")
        .body_limit(MAX_EXPORT_BYTES)
        .tool()
        .in_workspace(import)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TypebotExport {
    /// The exported file.
    #[schemars(extend("type" = "object"))]
    export: Json,
    /// The flow's id. It comes from the bot's name unless given.
    id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct TypebotImported {
    flow: Saved,
    /// The tools that were added.
    tools: Vec<String>,
    unconverted: Vec<Unconverted>,
}

fn import(
    store: &Store,
    call: &Call,
    TypebotExport { export, id }: TypebotExport,
) -> Result<TypebotImported> {
    let import = import_typebot(export.view().source(), id.as_deref(), call.request.language())?;
    let tools: Vec<_> = import.tools.keys().cloned().collect();
    // The flow's name is the likelier to be taken, and the one to complain of.
    require_free(store, FileKind::Flow, &import.id)?;
    for (name, tool) in &import.tools {
        add::<Tools>(store, call, name, tool)?;
    }
    let flow = add::<Flows>(store, call, &import.id, &import.flow)?;
    Ok(TypebotImported { flow, tools, unconverted: import.unconverted })
}

fn add<K: Kind>(store: &Store, call: &Call, id: &str, file: &Json) -> Result<Saved> {
    require_free(store, K::KIND, id)?;
    store.save::<K>(call, id, Tree::from(file.view()).write()?.as_bytes())
}

fn require_free(store: &Store, kind: FileKind, id: &str) -> Result<()> {
    match store.find_etag(kind, id)? {
        Some(_) => Err(Problem::conflict(phrase!(
            "there is already a {}; give another `id`",
            "ya existe {}; indica otro `id`",
            kind.named(id)
        ))),
        None => Ok(()),
    }
}
