//! Rerunning stored runs against a draft, and keeping one as a test. Sensitive values are needed
//! to rerun, so that is done here, and only what is masked leaves.

use cauce_agent::MASK;
use cauce_api::{Context, Created, Operation, Paging, Permission, Problem, Result};
use cauce_flow::Scenario;
use cauce_insight::Report;
use cauce_json::Json;
use cauce_locale::phrase;
use futures_util::future::try_join_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::recording::{FindRuns, ReadRuns, Traced, WantedRun};
use super::{ListedRun, RUNS, figures};
use crate::address::ConversationId;
use crate::list::{self, Filter};

/// Each may be a request to its customer's object.
const MOST_RUNS: u32 = 200;
/// A run may hold large responses.
const RUNS_AT_ONCE: usize = 10;

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::post("/v1/replay", "replay_flow", Permission::ReadConversations)
            .about(
                "Reruns a flow's stored runs against its draft, the latest first, and groups those \
                 that would change by where they first differ. No model or tool is called. While \
                 `next` is not null, call again with it as `after`, and with `report`.",
            )
            .body_limit(8 << 20)
            .tool()
            .run(replay),
        Operation::post(
            "/v1/conversations/{conversation}/tests",
            "keep_as_test",
            Permission::Write,
        )
        .about(
            "Saves a conversation's last run of a flow as a test of that flow, with made-up \
                 values for the sensitive ones. It also takes leave to read conversations.",
        )
        .tool()
        .run(keep),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct ReplayRequest {
    /// The id of a saved draft. Give this or `file`.
    flow: Option<String>,
    /// A flow's file that is not saved.
    #[schemars(extend("type" = "object"))]
    file: Option<Json>,
    /// Also the runs of versions that are no longer served, which differ for older reasons.
    #[serde(default)]
    all_versions: bool,
    /// Only the runs of this version, in place of the one that is served.
    version: Option<u32>,
    /// Only the runs of this conversation, which may be a test chat's.
    conversation: Option<String>,
    /// How many runs to look at: at most 200.
    limit: Option<u32>,
    /// The `next` of the call before.
    after: Option<String>,
    /// The `report` of the call before, to be added to.
    #[serde(default)]
    report: Report,
}

#[derive(Serialize, JsonSchema)]
struct Replayed {
    /// Its runs are named by their conversations.
    report: Report,
    /// How many such runs there have been, those that were erased since included.
    total: i64,
    next: Option<String>,
}

async fn replay(context: Context, request: ReplayRequest) -> Result<Replayed> {
    let ReplayRequest { flow, file, all_versions, version, conversation, limit, after, mut report } =
        request;
    context.actor.check(Permission::Read, None)?;
    let study = context.study(flow, file).await?;
    let (draft, library) = (&study.flow, study.library()?);
    let version = version.or(study.live.filter(|_| !all_versions));
    let is_wanted = |run: &ListedRun| version.is_none_or(|version| version == run.version);
    let (mut runs, next, total) = match conversation {
        Some(conversation) => {
            let ConversationId { customer, agent } = conversation.parse()?;
            context.actor.require(Permission::ReadConversations, &agent)?;
            let find = FindRuns { agent, flow: draft.id.clone() };
            (customer.ask(&context, &find).await?.read()?, None, None)
        }
        None => {
            let filter = Filter { tag: Some(draft.id.clone()), ..Filter::default() };
            let paging = Paging::new(limit.unwrap_or(MOST_RUNS).min(MOST_RUNS), after);
            let page = list::rows(&context, RUNS, filter, &paging).await?;
            let page = page.try_map(|row| Ok(row.to::<ListedRun>()?))?;
            (page.items, page.next, Some(figures::count_runs(&context, &draft.id, version).await?))
        }
    };
    runs.retain(is_wanted);

    for runs in runs.chunks(RUNS_AT_ONCE) {
        let requests = runs.chunk_by(|one, next| one.conversation == next.conversation);
        let found = try_join_all(requests.map(|runs| read(&context, runs))).await?;
        for (run, traced) in runs.iter().zip(found.into_iter().flatten()) {
            let Some(traced) = traced else { continue };
            let difference = cauce_insight::replay(draft, &library, &traced.recording());
            report.add(&run.conversation, difference.map(|difference| traced.mask(difference)));
        }
    }
    Ok(Replayed { total: total.unwrap_or(report.runs.into()), report, next })
}

/// Some runs of one conversation. Nothing for one that is gone.
async fn read(context: &Context, runs: &[ListedRun]) -> Result<Vec<Option<Traced>>> {
    let Some(first) = runs.first() else { return Ok(Vec::new()) };
    let ConversationId { customer, agent } = first.conversation.parse()?;
    let runs = runs.iter().map(|it| WantedRun { entries: it.entries, run: Some(it.run) }).collect();
    customer.ask(context, &ReadRuns { agent, runs }).await?.read()
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TestToKeep {
    /// The test's id, which must be new. One is made up unless given.
    id: Option<String>,
    name: Option<String>,
    /// The number of an entry: the run that it belongs to is kept, up to there.
    entry: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
struct KeptTest {
    id: String,
    scenario: Scenario,
}

async fn keep(
    context: Context,
    TestToKeep { id, name, entry }: TestToKeep,
) -> Result<Created<KeptTest>> {
    let ConversationId { customer, agent } = context.param("conversation").parse()?;
    context.actor.require(Permission::ReadConversations, &agent)?;
    let runs = vec![WantedRun { entries: (0, entry.unwrap_or(u32::MAX)), run: None }];
    let mut found = customer.ask(&context, &ReadRuns { agent, runs }).await?.read()?;
    let traced = found.pop().flatten().map(|traced| traced.masked());
    let Some((traced, first)) = traced.as_ref().and_then(|it| it.first().map(|first| (it, first)))
    else {
        return Err(Problem::not_found(phrase!(
            "no flow has run in this conversation",
            "en esta conversación no se ejecutó ningún flujo"
        )));
    };
    let workspace = context.workspace();
    let file = Json::parse_or_text(workspace.flow_text(&first.flow, first.version).await?);
    let study = context.study(None, Some(file)).await?;
    let scenario = cauce_insight::keep(&study.flow, &study.library()?, traced.recording(), MASK)
        .ok_or_else(|| {
            Problem::conflict(phrase!(
                "no stand-ins for its sensitive values were found that take the same path",
                "no se encontraron sustitutos de sus datos sensibles que sigan el mismo camino"
            ))
        })?;
    let id =
        id.unwrap_or_else(|| format!("{}-{}", first.flow, cauce_api::token::id(&*context.host)));
    let scenario = Scenario { name, ..scenario };
    workspace.add_test(context.call, &id, &scenario).await?;
    Ok(Created(KeptTest { id, scenario }))
}
