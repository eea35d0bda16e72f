//! Agents, and the flows linked to them.

use cauce_agent::Agent;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FileKind, Kind, Link, Routes, Saved, Tree, crud, require_same_id};
use crate::Permission::{ReadAgent, SaveAgent, WriteAgent};
use crate::{
    Access, Call, Done, Nothing, Operation, Permission, Problem, Result, Schemas, Shape, Store,
    voice,
};

pub fn operations() -> Vec<Operation> {
    const LINK: &str = "/v1/agents/{agent}/flows/{flow}";
    let [list, get, save, delete] = crud::<Agents>([
        "Lists the agents shared with you, and the flows linked to each.",
        "Gives an agent's file.",
        "Saves an agent. A new one is shared with whoever made it.",
        "Deletes an agent that no channel uses.",
    ]);
    vec![
        list.tool(),
        get.tool(),
        save,
        delete,
        Operation::put(LINK, "link_flow", WriteAgent)
            .about(
                "Links a flow to an agent. Its customers meet the flow once it is also published.",
            )
            .in_workspace(link)
            .tool(),
        Operation::delete(LINK, "unlink_flow", WriteAgent)
            .about("Unlinks a flow from an agent. Runs under way finish.")
            .in_workspace(unlink)
            .tool(),
    ]
}

pub struct Agents;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Agent")]
pub struct Summary {
    name: String,
    locale: cauce_locale::Locale,
    time_zone: cauce_locale::Zone,
    flows: Vec<String>,
    /// Null when the built-in reader serves.
    model: Option<String>,
    /// What you may do with it.
    access: Access,
}

impl Kind for Agents {
    const KIND: FileKind = FileKind::Agent;
    const ROUTES: Routes = routes!("agents", "agent", "agents");
    const SHAPE: Shape = Shape::File(Schemas::of::<Agent>());
    const LARGEST: usize = 256 << 10;
    const PERMISSIONS: [Permission; 3] = [ReadAgent, SaveAgent, WriteAgent];

    type Summary = Summary;

    fn inspect(id: &str, text: &str) -> Result<(Summary, Vec<Link>)> {
        let agent: Agent = cauce_json::read_file(text)?;
        require_same_id(id, &agent.id)?;
        agent.check().map_err(Problem::invalid)?;
        let lists = [
            (FileKind::Flow, &agent.flows),
            (FileKind::Skill, &agent.skills),
            (FileKind::Knowledge, &agent.knowledge),
            (FileKind::Tool, &agent.tools),
        ];
        let listed =
            lists.into_iter().flat_map(|(kind, ids)| ids.iter().map(move |id| Link::to(kind, id)));
        let secrets = agent.model.iter().flat_map(|model| model.secret_uses());
        let secrets = secrets.chain(voice::inspect(&agent)?).map(Link::from);
        let links = listed.chain(secrets).collect();
        let Agent { name, locale, time_zone, flows, model, .. } = agent;
        let model = model.map(|model| model.name);
        Ok((Summary { name, locale, time_zone, flows, model, access: Access::Read }, links))
    }

    fn refresh(_: &Store, call: &Call, id: &str, summary: &mut Summary) -> Result<()> {
        if call.actor.require(WriteAgent, id).is_ok() {
            summary.access = Access::Write;
        }
        Ok(())
    }

    fn authorize(store: &Store, call: &Call, id: &str) -> Result<()> {
        match store.find_etag(FileKind::Agent, id)? {
            Some(_) => call.actor.require(WriteAgent, id),
            None => call.actor.check(Permission::Write, None),
        }
    }

    fn saved(store: &Store, call: &Call, saved: &mut Saved) -> Result<()> {
        voice::reconcile(store, &saved.id)?;
        let creator = call.actor.person.as_ref().filter(|_| saved.is_new);
        creator.map_or(Ok(()), |creator| {
            store.run("REPLACE INTO shares VALUES (?, ?, 'write')", &[creator, &saved.id])
        })
    }

    fn deleted(store: &Store, _: &Call, id: &str) -> Result<()> {
        voice::reconcile(store, id)?;
        store.run("DELETE FROM shares WHERE agent = ?", &[&id])
    }
}

fn link(store: &Store, call: &Call, _: Nothing) -> Result<Done> {
    let flow = call.param("flow");
    store.etag(FileKind::Flow, flow)?;
    store.edit::<Agents>(call, call.param("agent"), |agent| {
        let flows = agent.field("flows").items();
        if !flows.contains(&flow.into()) {
            flows.push(flow.into());
        }
        Ok(())
    })?;
    Ok(Done)
}

fn unlink(store: &Store, call: &Call, _: Nothing) -> Result<Done> {
    store.edit::<Agents>(call, call.param("agent"), |agent| {
        remove(agent, "flows", call.param("flow"));
        Ok(())
    })?;
    Ok(Done)
}

/// Takes a deleted file out of every agent's lists, so that a new one of that name is not served
/// by surprise.
pub fn forget(store: &Store, call: &Call, kind: FileKind, id: &str) -> Result<()> {
    let list = match kind {
        FileKind::Flow => "flows",
        FileKind::Skill => "skills",
        FileKind::Knowledge => "knowledge",
        FileKind::Tool => "tools",
        _ => return Ok(()),
    };
    for user in store.users(kind, id)?.iter().filter(|user| user.kind == FileKind::Agent) {
        let mut agent = Tree::parse(&store.text(FileKind::Agent, &user.id)?)?;
        remove(&mut agent, list, id);
        voice::forget(&mut agent, list, id)?;
        store.overwrite::<Agents>(call, &user.id, agent.write()?.as_bytes())?;
    }
    Ok(())
}

fn remove(agent: &mut Tree, list: &str, id: &str) {
    let unwanted = Tree::from(id);
    agent.field(list).items().retain(|item| *item != unwanted);
}
