//! The voice side of an agent: its subagents, transitions and numbers, and what voice hosts ask for.

mod hosts;
mod parts;
mod subagents;
mod transitions;
mod trials;

use cauce_agent::{Agent, SecretUse};
use cauce_call::{Settings, VoiceSettings};
use cauce_json::{Json, Values};
use cauce_locale::phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::definitions::{FileKind, Tree};
use crate::errand::{Runner, runner};
use crate::{Call, Nothing, Operation, Page, Permission, Problem, Result, Store};
use parts::Part;

pub(crate) fn operations() -> impl Iterator<Item = Operation> {
    const VOICE: &str = "/v1/agents/{agent}/voice";
    let own = [
        Operation::get(VOICE, "get_voice_settings", Permission::ReadAgent)
            .about("Gives the `voice` of an agent's file: how it takes phone calls.")
            .in_workspace(read),
        Operation::put(VOICE, "save_voice_settings", Permission::WriteAgent)
            .about("Replaces the `voice` of an agent's file. Its subagents are kept in any mode.")
            .in_workspace(save),
        Operation::get("/v1/numbers", "list_numbers", Permission::ReadAgent)
            .about("Lists the phone numbers, and the agent whose `voice.numbers` has each.")
            .in_workspace(numbers),
    ];
    let groups = [
        own.map(Operation::tool).into(),
        subagents::operations(),
        transitions::operations(),
        trials::operations(),
        hosts::operations(),
    ];
    groups.into_iter().flatten()
}

pub(crate) fn errands() -> Vec<Runner> {
    vec![runner::<transitions::Count>()]
}

/// Refuses an agent whose calls could not work, and gives the secrets that they use.
pub(crate) fn inspect(agent: &Agent) -> Result<Vec<SecretUse>> {
    let settings = Settings::read(agent).map_err(Problem::invalid)?;
    if let Some(webhook) = &settings.voice.webhook {
        let secret = cauce_channel::Secret::try_from(webhook.secret.clone());
        secret.map_err(|cause| {
            Problem::invalid(phrase!("voice: `webhook`: {cause}", "voz: `webhook`: {cause}"))
        })?;
    }
    Ok(settings.secret_uses())
}

/// Brings numbers and counters in line with an agent that was just saved or deleted.
pub(crate) fn reconcile(store: &Store, agent: &str) -> Result<()> {
    let exists = store.find_etag(FileKind::Agent, agent)?.is_some();
    let settings = if exists { settings(store, agent)? } else { Settings::default() };
    store.run("DELETE FROM numbers WHERE agent = ?", &[&agent])?;
    for number in &settings.voice.numbers {
        let digits = number.trim_start_matches('+');
        let others = "SELECT agent FROM numbers WHERE digits = ? AND agent != ?";
        if let Some(other) = store.first::<String>(others, &[&digits, &agent])? {
            let detail = phrase!(
                "the agent `{other}` already answers {number}",
                "el agente `{other}` ya atiende el {number}"
            );
            return Err(Problem::new(409, "number_taken", detail));
        }
        store.run("REPLACE INTO numbers VALUES (?, ?, ?)", &[&digits, number, &agent])?;
    }
    let kept: Vec<_> = settings.transitions.iter().map(|transition| &transition.id).collect();
    store.run(
        "DELETE FROM fires WHERE agent = ? AND transition NOT IN (SELECT value FROM json_each(?))",
        &[&agent, &serde_json::to_string(&kept)?],
    )
}

/// Takes a deleted tool or document out of the subagents that chose it. An entry check or a
/// variable cannot do without its tool.
pub(crate) fn forget(agent: &mut Tree, list: &str, id: &str) -> Result<()> {
    for subagent in agent.fields().get_mut("subagents").into_iter().flat_map(Tree::items) {
        if let Some(Tree::List(chosen)) = subagent.fields().get_mut(list) {
            chosen.retain(|item| *item != Tree::from(id));
        }
    }
    let agent: Agent = cauce_json::read_file(&agent.write()?)?;
    Settings::read(&agent).map(drop).map_err(|cause| {
        Problem::new(
            409,
            "in_use",
            phrase!(
                "the agent `{}` needs it: {cause}",
                "el agente `{}` lo necesita: {cause}",
                agent.id
            ),
        )
    })
}

fn settings(store: &Store, agent: &str) -> Result<Settings> {
    let agent = cauce_json::read_file(&store.text(FileKind::Agent, agent)?)?;
    Settings::saved(&agent).map_err(Problem::invalid)
}

fn read(store: &Store, call: &Call, _: Nothing) -> Result<Json> {
    let agent: Agent = cauce_json::read_file(&store.text(FileKind::Agent, call.param("agent"))?)?;
    Ok(agent.voice.unwrap_or_else(|| Json::of(&Values::new())))
}

fn save(store: &Store, call: &Call, part: Part<VoiceSettings>) -> Result<Json> {
    parts::edit(store, call, |agent| *agent.field("voice") = part.0)?;
    read(store, call, Nothing)
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct PhoneNumber {
    number: String,
    agent: String,
}

fn numbers(store: &Store, call: &Call, _: Nothing) -> Result<Page<PhoneNumber>> {
    let mut items: Vec<PhoneNumber> =
        store.all("SELECT number, agent FROM numbers ORDER BY digits", &[])?;
    items.retain(|item| call.actor.access(&item.agent).is_some());
    Ok(Page { items, next: None })
}
