//! Publishing: a flow's numbered versions, and which of them is served.

use cauce_agent::Published;
use cauce_flow::Flow;
use cauce_locale::phrase;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Flows, links};
use crate::definitions::FileKind;
use crate::definitions::routes::File;
use crate::{Call, Done, Nothing, Operation, Page, Paging, Permission, Problem, Result, Store};

const LONGEST_NOTE: usize = 500;

pub fn operations() -> Vec<Operation> {
    use Permission::{Publish, Read};
    vec![
        Operation::post("/v1/flows/{flow}/publish", "publish_flow", Publish)
            .about("Publishes a flow's draft as its next version. Customers of the agents it is linked to meet it within seconds; runs under way keep their version. Errors in the draft, or saved tests that fail, refuse it with 422.")
            .conditional()
            .tool()
            .in_workspace(publish),
        Operation::post("/v1/flows/{flow}/unpublish", "unpublish_flow", Publish)
            .about("Stops serving a flow. Its draft and versions stay, and runs under way finish.")
            .tool()
            .in_workspace(|store, call, Nothing| unpublish(store, call.param("flow"))),
        Operation::post("/v1/flows/{flow}/rollback", "roll_back_flow", Publish)
            .about("Serves an earlier version of a flow again. The draft stays as it is.")
            .tool()
            .in_workspace(roll_back),
        Operation::get("/v1/flows/{flow}/versions", "list_versions", Read)
            .about("Lists a flow's versions, the newest first.")
            .tool()
            .in_workspace(list),
        Operation::get("/v1/flows/{flow}/versions/{version}", "get_version", Read)
            .about("Gives the file of one version of a flow.")
            .tool()
            .in_workspace(get),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Publishing {
    /// What changed, for the version history.
    #[schemars(length(max = LONGEST_NOTE))]
    note: Option<String>,
    /// Publishes although saved tests fail.
    #[serde(default)]
    ignore_tests: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Rollback {
    version: u32,
}

#[derive(Serialize, JsonSchema)]
struct Publication {
    /// The version now served.
    version: u32,
    /// Warnings.
    problems: Vec<cauce_flow::Problem>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Version {
    version: u32,
    note: Option<String>,
    published_at: String,
    published_by: String,
    /// Whether it is the one served.
    live: bool,
}

fn publish(store: &Store, call: &Call, publishing: Publishing) -> Result<Publication> {
    let Publishing { note, ignore_tests } = publishing;
    let flow = call.param("flow");
    if note.as_ref().is_some_and(|note| note.chars().count() > LONGEST_NOTE) {
        return Err(Problem::invalid(phrase!(
            "`note` is over {LONGEST_NOTE} characters",
            "`note` tiene más de {LONGEST_NOTE} caracteres"
        )));
    }
    let text = store.text(FileKind::Flow, flow)?;
    store.require_unchanged(&call.request, FileKind::Flow, flow)?;
    let version = store.one(
        "INSERT INTO versions SELECT ?1, coalesce(max(version), 0) + 1, ?2, ?3, ?4, ?5
         FROM versions WHERE flow = ?1 RETURNING version",
        &[&flow, &note, &store.now(), &call.actor.name, &text],
    )?;
    let flow = Flow::read(&text)?;
    let publication = serve(store, call, &flow, version)?;
    if !ignore_tests {
        store.require_passing_tests(flow)?;
    }
    Ok(publication)
}

fn roll_back(store: &Store, call: &Call, Rollback { version }: Rollback) -> Result<Publication> {
    let flow = call.param("flow");
    store.etag(FileKind::Flow, flow)?;
    serve(store, call, &Flow::read(&store.version_text(flow, version)?)?, version)
}

/// An old version is checked again too: a tool that it used may be gone.
fn serve(store: &Store, call: &Call, flow: &Flow, version: u32) -> Result<Publication> {
    let problems = store.check(call, flow)?;
    let errors: Vec<_> = problems.iter().filter(|problem| problem.is_error()).collect();
    if let Some(first) = errors.first() {
        let detail = phrase!(
            "the flow has {} error(s); the first: {}",
            "el flujo tiene errores ({}); el primero: {}",
            errors.len(),
            first.message
        );
        let mut refusal = Problem::new(422, "has_errors", detail);
        refusal.more.problems = Some(problems);
        return Err(refusal);
    }
    store.run("REPLACE INTO live VALUES (?, ?)", &[&flow.id, &version])?;
    store.link_published(&flow.id, &links(flow))?;
    note_remembered(store, &flow.id, &Vec::from_iter(flow.remembered()))?;
    store.raise_revision()?;
    Ok(Publication { version, problems })
}

fn unpublish(store: &Store, flow: &str) -> Result<Done> {
    store.etag(FileKind::Flow, flow)?;
    store.require_unused(FileKind::Flow, flow)?;
    withdraw(store, flow).map(|()| Done)
}

pub fn withdraw(store: &Store, flow: &str) -> Result<()> {
    store.run("DELETE FROM live WHERE flow = ?", &[&flow])?;
    store.link_published(flow, &[])?;
    note_remembered(store, flow, &[])?;
    store.raise_revision()
}

/// Checking any flow needs those of all the others.
fn note_remembered(store: &Store, flow: &str, names: &[&String]) -> Result<()> {
    store.run("DELETE FROM remembered WHERE flow = ?", &[&flow])?;
    names
        .iter()
        .try_for_each(|name| store.run("REPLACE INTO remembered VALUES (?, ?)", &[&flow, name]))
}

fn list(store: &Store, call: &Call, paging: Paging) -> Result<Page<Version>> {
    let flow = call.param("flow");
    store.etag(FileKind::Flow, flow)?;
    let live = store.live_version(flow)?;
    let rows: Vec<(u32, Option<String>, String, String)> = store.all(
        "SELECT version, note, published_at, published_by FROM versions
         WHERE flow = ? AND version < ? ORDER BY version DESC LIMIT ?",
        &[&flow, &paging.number()?.unwrap_or(u32::MAX), &paging.rows()],
    )?;
    Page::new(rows, &paging, |row| row.0.to_string()).try_map(
        |(version, note, published_at, published_by)| {
            Ok(Version { version, note, published_at, published_by, live: live == Some(version) })
        },
    )
}

fn get(store: &Store, call: &Call, _: Nothing) -> Result<File<Flows>> {
    let version = call.param("version").parse();
    let version = version.map_err(|_| {
        Problem::invalid(phrase!("a version is a whole number", "una versión es un número entero"))
    })?;
    store.version_text(call.param("flow"), version).map(File::new)
}

impl Store {
    pub(crate) fn version_text(&self, flow: &str, version: u32) -> Result<String> {
        self.first("SELECT text FROM versions WHERE flow = ? AND version = ?", &[&flow, &version])?
            .ok_or_else(|| {
                Problem::not_found(phrase!(
                    "the flow `{flow}` has no version {version}",
                    "el flujo `{flow}` no tiene la versión {version}"
                ))
            })
    }

    pub(super) fn live_version(&self, flow: &str) -> Result<Option<u32>> {
        self.first("SELECT version FROM live WHERE flow = ?", &[&flow])
    }

    /// These flows and every subflow that they reach, if they are served: each with its version,
    /// and when that was published.
    pub(crate) fn reached<'a>(
        &self,
        flows: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<(String, u32, String)>> {
        self.all(
            "WITH RECURSIVE reached (flow) AS (
               SELECT value FROM json_each(?) UNION
               SELECT target FROM reached JOIN links
               ON kind = 'flow' AND id = flow AND published AND target_kind = 'flow')
             SELECT flow, version, published_at
             FROM reached JOIN live USING (flow) JOIN versions USING (flow, version) ORDER BY flow",
            &[&serde_json::to_string(&flows.collect::<Vec<_>>())?],
        )
    }

    /// The served version of each of those.
    pub(crate) fn published<'a>(
        &self,
        flows: impl Iterator<Item = &'a str>,
    ) -> Result<IndexMap<String, Published>> {
        let read = |(id, version, _): (String, u32, String)| {
            let published = Published::new(version, self.version_text(&id, version)?);
            Ok((id, published))
        };
        self.reached(flows)?.into_iter().map(read).collect()
    }
}
