//! Flows' drafts. Saving one changes nothing that customers meet.

mod study;
mod trial;
mod typebot;
mod versions;

use cauce_flow::{Flow, MAX_FLOW_BYTES};
use cauce_json::Json;
use cauce_locale::phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use study::{LoadStudy, LoadTopics, Study};

use super::routes::{File, Tagged};
use super::{FileKind, Kind, Link, Routes, Saved, Tree, crud, require_same_id};
use crate::http::text;
use crate::{Call, Operation, Permission, Problem, Result, Schemas, Shape, Store};

pub fn operations() -> Vec<Operation> {
    let [list, get, save, delete] = crud::<Flows>([
        "Lists the flows, with the version published and the agents linked to each.",
        "Gives a flow's draft. The file is also its export: it holds no secret.",
        include_str!("guide.md"),
        "Deletes a flow and unlinks it from every agent. Runs under way finish.",
    ]);
    let mut operations = vec![
        list.tool(),
        get.tool(),
        save.tool(),
        Operation::route("PATCH", Flows::ROUTES.file, "edit_flow", Permission::Write)
            .about("Changes part of a flow's draft, and answers with its problems.")
            .conditional()
            .tool()
            .in_workspace(edit),
        delete,
        Operation::post("/v1/flows/import", "import_flow", Permission::Write)
            .about("Adds an exported flow as a draft. `missing` names the tools, skills and flows that it lacks here. If its id is taken, give another as `?id=`.")
            .body_limit(Flows::LARGEST)
            .in_workspace(import),
    ];
    operations.extend(study::operations().into_iter().chain([typebot::operation()]));
    operations.extend(trial::operations().into_iter().chain(versions::operations()));
    operations
}

struct Flows;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Flow")]
struct Summary {
    name: String,
    when: String,
    /// The version served; null unless it is published.
    version: Option<u32>,
    /// Whether the draft differs from that version in more than its layout.
    changed: bool,
    /// The agents it is linked to, among those shared with you.
    agents: Vec<String>,
}

impl Kind for Flows {
    const KIND: FileKind = FileKind::Flow;
    const ROUTES: Routes = routes!("flows", "flow", "flows");
    const SHAPE: Shape = Shape::File(Schemas::of::<Flow>());
    const LARGEST: usize = MAX_FLOW_BYTES;

    type Summary = Summary;

    fn inspect(id: &str, text: &str) -> Result<(Summary, Vec<Link>)> {
        let flow = Flow::read(text)?;
        require_same_id(id, &flow.id)?;
        let links = links(&flow);
        Ok((Summary { name: flow.name, when: flow.when, ..Summary::default() }, links))
    }

    fn refresh(store: &Store, call: &Call, id: &str, summary: &mut Summary) -> Result<()> {
        summary.version = store.live_version(id)?;
        if let Some(version) = summary.version {
            let (draft, live) = (store.text(FileKind::Flow, id)?, store.version_text(id, version)?);
            summary.changed = draft != live && meaning(&draft)? != meaning(&live)?;
        }
        let users = store.users(FileKind::Flow, id)?.into_iter();
        let agents = users.filter(|user| user.kind == FileKind::Agent).map(|user| user.id);
        summary.agents = agents.filter(|agent| call.actor.access(agent).is_some()).collect();
        Ok(())
    }

    fn saved(store: &Store, call: &Call, saved: &mut Saved) -> Result<()> {
        let flow = Flow::read(&store.text(FileKind::Flow, &saved.id)?)?;
        saved.problems = Some(store.check(call, &flow)?);
        Ok(())
    }

    fn deleted(store: &Store, call: &Call, id: &str) -> Result<()> {
        if store.live_version(id)?.is_none() {
            return Ok(());
        }
        call.actor.check(Permission::Publish, None)?;
        versions::withdraw(store, id)
    }
}

fn links(flow: &Flow) -> Vec<Link> {
    let skills = flow.skills().map(|skill| Link::to(FileKind::Skill, skill));
    let tools = flow.tools().map(|tool| Link::to(FileKind::Tool, tool));
    let subflows = flow.subflows().map(|flow| Link::to(FileKind::Flow, flow));
    skills.chain(tools).chain(subflows).collect()
}

fn meaning(text: &str) -> Result<Tree> {
    let mut flow = Tree::parse(text)?;
    flow.fields().retain(|name, _| !matches!(name.as_str(), "layout" | "$schema"));
    Ok(flow)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct FlowEdit {
    /// A JSON merge patch: objects merge, null removes a field, and anything else, lists too,
    /// replaces it. `{"nodes": {"ask": {"missing": "help"}, "old": null}}` connects an output and
    /// removes a node.
    #[schemars(extend("type" = "object"))]
    patch: Json,
}

fn edit(store: &Store, call: &Call, FlowEdit { patch }: FlowEdit) -> Result<Tagged> {
    let merge = |flow: &mut Tree| {
        flow.merge(patch.view());
        Ok(())
    };
    store.edit::<Flows>(call, call.param("flow"), merge).map(Tagged)
}

fn import(store: &Store, call: &Call, file: File<Flows>) -> Result<Tagged> {
    let Flow { mut id, .. } = Flow::read(text(&file.bytes)?)?;
    let mut bytes = file.bytes;
    let mut query = url::form_urlencoded::parse(call.request.query().as_bytes());
    if let Some((_, wanted)) = query.find(|(name, _)| name == "id") {
        let mut flow = Tree::parse(text(&bytes)?)?;
        *flow.field("id") = Tree::from(&*wanted);
        (id, bytes) = (wanted.into_owned(), flow.write()?.into());
    }
    if store.find_etag(FileKind::Flow, &id)?.is_some() {
        let detail = phrase!(
            "there is already a flow `{id}`; import it with `?id=ANOTHER`",
            "ya existe el flujo `{id}`; impórtalo con `?id=OTRO`"
        );
        return Err(Problem::conflict(detail));
    }
    store.save::<Flows>(call, &id, &bytes).map(Tagged)
}
