//! An agent's subagents.

use cauce_call::{Settings, Subagent};
use cauce_json::Json;
use cauce_locale::{fold, phrase};
use cauce_signal::{MAIN, VoiceProvider};
use schemars::JsonSchema;
use serde::Serialize;

use super::parts::{Part, edit, names};
use super::settings;
use crate::Permission::{ReadAgent, WriteAgent};
use crate::{Call, Created, Done, Nothing, Operation, Page, Problem, Result, Store};

const ALL: &str = "/v1/agents/{agent}/subagents";
const ONE: &str = "/v1/agents/{agent}/subagents/{subagent}";

pub fn operations() -> Vec<Operation> {
    let operations = [
        Operation::get(ALL, "list_subagents", ReadAgent)
            .about("Lists the other personas that can take part of this agent's phone calls.")
            .in_workspace(list),
        Operation::post(ALL, "create_subagent", WriteAgent)
            .about(
                "Adds a subagent, up to 20. Only `name` is needed: whatever is left out comes from \
                 the main agent. No call reaches it until a transition leads to it.",
            )
            .in_workspace(create),
        Operation::get(ONE, "get_subagent", ReadAgent)
            .about("Gives a subagent.")
            .in_workspace(|store, call, Nothing| find(store, call, call.param("subagent"))),
        Operation::put(ONE, "save_subagent", WriteAgent)
            .about("Saves a subagent whole. A setting that is left out is inherited again.")
            .in_workspace(|store, call, part| save(store, call, part, call.param("subagent"))),
        Operation::delete(ONE, "delete_subagent", WriteAgent)
            .about(
                "Deletes a subagent and its transitions. A call under way that heads for it goes \
                 to the main agent.",
            )
            .in_workspace(delete),
    ];
    operations.map(Operation::tool).into()
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SavedSubagent {
    #[serde(flatten)]
    subagent: Subagent,
    /// Its own or the main agent's. Null if it is left to the voice host.
    voice_provider: Option<VoiceProvider>,
    /// The settings that it does not inherit.
    overrides: Vec<String>,
}

fn describe(settings: &Settings, subagent: &Subagent) -> SavedSubagent {
    let written = Json::of(subagent);
    let fields = written.view().entries().map(|(name, _)| name.into_owned());
    SavedSubagent {
        voice_provider: settings.voice_of(Some(subagent)).provider,
        overrides: fields.filter(|name| name != "id" && name != "name").collect(),
        subagent: subagent.clone(),
    }
}

fn list(store: &Store, call: &Call, _: Nothing) -> Result<Page<SavedSubagent>> {
    let settings = settings(store, call.param("agent"))?;
    let items = settings.subagents.iter().map(|subagent| describe(&settings, subagent));
    Ok(Page { items: items.collect(), next: None })
}

fn find(store: &Store, call: &Call, id: &str) -> Result<SavedSubagent> {
    let found = list(store, call, Nothing)?.items.into_iter().find(|it| it.subagent.id == id);
    found.ok_or_else(|| {
        Problem::not_found(phrase!(
            "this agent has no subagent `{id}`",
            "este agente no tiene el subagente `{id}`"
        ))
    })
}

fn create(store: &Store, call: &Call, mut part: Part<Subagent>) -> Result<Created<SavedSubagent>> {
    let (settings, main) = (settings(store, call.param("agent"))?, MAIN.to_owned());
    let taken: Vec<_> = settings.subagents.iter().map(|other| &other.id).chain([&main]).collect();
    let name = fold(&part.text("name").unwrap_or_default()).replace('ñ', "n");
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
    let stem = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let stem = if (1..=60).contains(&stem.len()) { &stem } else { "subagent" };
    let candidates = [stem.to_owned()].into_iter().chain((2..).map(|n| format!("{stem}-{n}")));
    let id = part.new_id(&taken, candidates)?;
    save(store, call, part, &id).map(Created)
}

fn save(store: &Store, call: &Call, part: Part<Subagent>, id: &str) -> Result<SavedSubagent> {
    part.save(store, call, "subagents", id)?;
    find(store, call, id)
}

fn delete(store: &Store, call: &Call, _: Nothing) -> Result<Done> {
    let id = call.param("subagent");
    find(store, call, id)?;
    edit(store, call, |agent| {
        agent.field("subagents").items().retain(|item| !names(item, "id", id));
        let transitions = agent.field("transitions").items();
        transitions.retain(|item| !names(item, "from", id) && !names(item, "to", id));
    })?;
    Ok(Done)
}
