//! An agent's transitions, and how often each has fired.

use cauce_call::Transition;
use cauce_locale::phrase;
use cauce_signal::CallRecord;
use jiff::SignedDuration;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::parts::{Part, edit, names};
use super::settings;
use crate::Permission::{ReadAgent, WriteAgent};
use crate::definitions::FileKind;
use crate::errand::Errand;
use crate::{Call, Created, Done, Nothing, Operation, Page, Problem, Result, Store, Workspace};

const ALL: &str = "/v1/agents/{agent}/transitions";
const ONE: &str = "/v1/agents/{agent}/transitions/{transition}";

/// A host that lost the answer to a record sends it again within a minute, or when it next starts.
const REMEMBERED_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

pub fn operations() -> Vec<Operation> {
    let operations = [
        Operation::get(ALL, "list_transitions", ReadAgent)
            .about(
                "Lists the moves between an agent and its subagents, in the order they are tried, \
                 with how often each has fired.",
            )
            .in_workspace(list),
        Operation::post(ALL, "create_transition", WriteAgent)
            .about(
                "Adds a transition, up to 20 out of a node. The main agent is the node `main`. \
                 Variables and entry checks are tried before the model's judgement.",
            )
            .in_workspace(create),
        Operation::get(ONE, "get_transition", ReadAgent)
            .about("Gives a transition.")
            .in_workspace(|store, call, Nothing| find(store, call, call.param("transition"))),
        Operation::put(ONE, "save_transition", WriteAgent)
            .about("Saves a transition. It keeps its place and its count.")
            .in_workspace(|store, call, part| save(store, call, part, call.param("transition"))),
        Operation::delete(ONE, "delete_transition", WriteAgent)
            .about("Deletes a transition and its count.")
            .in_workspace(delete),
    ];
    operations.map(Operation::tool).into()
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SavedTransition {
    #[serde(flatten)]
    transition: Transition,
    fired: u64,
    last_fired_at: Option<String>,
    /// Whether its two ends speak through different providers.
    changes_voice_provider: bool,
    /// Whether it is in a ring of deterministic transitions that could use up a call's ten.
    /// `check_agent` gives a call that does.
    in_ring: bool,
}

fn list(store: &Store, call: &Call, _: Nothing) -> Result<Page<SavedTransition>> {
    let agent = call.param("agent");
    let settings = settings(store, agent)?;
    let fires: Vec<(String, u64, String)> =
        store.all("SELECT transition, count, last_at FROM fires WHERE agent = ?", &[&agent])?;
    let ringed = settings.rings().concat();
    let provider = |node: &str| {
        settings.voice_of(settings.subagents.iter().find(|subagent| subagent.id == node)).provider
    };
    let describe = |transition: &Transition| {
        let fire = fires.iter().find(|(id, ..)| *id == transition.id);
        SavedTransition {
            fired: fire.map_or(0, |(_, count, _)| *count),
            last_fired_at: fire.map(|(.., at)| at.clone()),
            changes_voice_provider: provider(&transition.from) != provider(&transition.to),
            in_ring: ringed.iter().any(|step| step.id == transition.id),
            transition: transition.clone(),
        }
    };
    Ok(Page { items: settings.transitions.iter().map(describe).collect(), next: None })
}

fn find(store: &Store, call: &Call, id: &str) -> Result<SavedTransition> {
    let found = list(store, call, Nothing)?.items.into_iter().find(|it| it.transition.id == id);
    found.ok_or_else(|| {
        Problem::not_found(phrase!(
            "this agent has no transition `{id}`",
            "este agente no tiene la transición `{id}`"
        ))
    })
}

fn create(
    store: &Store,
    call: &Call,
    mut part: Part<Transition>,
) -> Result<Created<SavedTransition>> {
    let settings = settings(store, call.param("agent"))?;
    let taken: Vec<_> = settings.transitions.iter().map(|other| &other.id).collect();
    // Never an id used before, or a call under way could raise the count of the wrong one.
    let fresh = std::iter::repeat_with(|| crate::token::id(&*store.host));
    let id = part.new_id(&taken, fresh)?;
    save(store, call, part, &id).map(Created)
}

fn save(store: &Store, call: &Call, part: Part<Transition>, id: &str) -> Result<SavedTransition> {
    part.save(store, call, "transitions", id)?;
    find(store, call, id)
}

fn delete(store: &Store, call: &Call, _: Nothing) -> Result<Done> {
    let id = call.param("transition");
    find(store, call, id)?;
    edit(store, call, |agent| {
        agent.field("transitions").items().retain(|item| !names(item, "id", id));
    })?;
    Ok(Done)
}

impl Workspace {
    /// Raises the counts of a call's transitions, unless that call was counted before.
    pub async fn count_transitions(&self, record: &CallRecord) -> Result<()> {
        let taken: Vec<_> = record.transitions().map(str::to_owned).collect();
        if taken.is_empty() {
            return Ok(());
        }
        self.ask(&Count { call: record.id.clone(), agent: record.agent.clone(), taken }).await
    }
}

#[derive(Serialize, Deserialize)]
pub struct Count {
    call: String,
    agent: String,
    taken: Vec<String>,
}

impl Errand for Count {
    type Answer = ();

    fn run(self, store: &Store) -> Result<()> {
        let Self { call, agent, mut taken } = self;
        store.run("DELETE FROM counted WHERE at < ?", &[&store.after(-REMEMBERED_FOR)])?;
        let remember = "INSERT OR IGNORE INTO counted VALUES (?, ?) RETURNING 1";
        let is_new = store.any(remember, &[&call, &store.now()])?;
        if !is_new || store.find_etag(FileKind::Agent, &agent)?.is_none() {
            return Ok(());
        }
        let transitions = settings(store, &agent)?.transitions;
        taken.retain(|id| transitions.iter().any(|transition| transition.id == *id));
        taken.iter().try_for_each(|transition| {
            store.run(
                "INSERT INTO fires VALUES (?1, ?2, 1, ?3)
                 ON CONFLICT DO UPDATE SET count = count + 1, last_at = ?3",
                &[&agent, transition, &store.now()],
            )
        })
    }
}
