//! What a draft will do: generated scenarios, saved tests, and what it competes with.

use cauce_flow::{Catalog, Flow, Flows, Library, Scenario};
use cauce_insight::{Coverage, Exploration, Surrounds, TestResult};
use cauce_json::Json;
use cauce_locale::phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::trial::Subject;
use crate::definitions::FileKind;
use crate::errand::Errand;
use crate::{Actor, Context, Operation, Permission, Problem, Result, Store};

/// Each may take a second or two of a Worker.
const EXPLORATIONS_PER_MINUTE: u32 = 60;
/// Scenarios of more would not fit in a Worker's memory.
const MOST_EXPLORED_STEPS: usize = 50_000;

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::post("/v1/explore", "explore_flow", Permission::Read)
            .about("Writes scenarios that take every output of a flow, each expecting what the flow does now, and lists the outputs that none was found for. Save them as tests to notice any later change.")
            .body_limit(2 << 20)
            .per_minute(EXPLORATIONS_PER_MINUTE)
            .tool()
            .run(explore),
        Operation::post("/v1/test", "test_flow", Permission::Read)
            .about("Runs a flow's saved tests, and lists the outputs that none of them takes. A test that fails blocks publishing.")
            .body_limit(2 << 20)
            .tool()
            .in_workspace(|store, _, subject: Subject| store.test(subject.read(store)?)),
    ]
}

/// A flow with all that running it needs. That is done in the Worker, to hold up nobody's changes.
#[derive(Serialize, Deserialize)]
pub struct Study {
    pub flow: Flow,
    /// The version served.
    pub live: Option<u32>,
    subflows: Vec<String>,
    catalog: Catalog,
    /// Those that a scenario can take its locale from.
    pub(super) agents: cauce_agent::Workspace,
}

impl Study {
    pub fn library(&self) -> Result<Flows> {
        let mut library = self.catalog.library();
        for subflow in &self.subflows {
            library.add(Flow::read(subflow)?);
        }
        Ok(library)
    }

    /// Does some work with its subflows, its tools and the setting of its agent.
    pub(super) fn within<T>(
        &self,
        context: &Context,
        work: impl FnOnce(Surrounds) -> T,
    ) -> Result<T> {
        let mut base = Scenario::default();
        self.agents.complete(&mut base, &self.flow.id, context.host.now());
        Ok(work(Surrounds { library: &self.library()?, catalog: Some(&self.catalog), base: &base }))
    }
}

#[derive(Serialize, Deserialize)]
pub struct LoadStudy(Subject, Actor);

impl Errand for LoadStudy {
    type Answer = Study;

    fn run(self, store: &Store) -> Result<Study> {
        let mut study = store.study(self.0.read(store)?)?;
        study.agents.agents.retain(|id, _| self.1.access(id).is_some());
        Ok(study)
    }
}

/// Those of these flows that are published, with only what a router reads of them.
#[derive(Serialize, Deserialize)]
pub struct LoadTopics(Vec<String>);

impl Errand for LoadTopics {
    type Answer = Vec<String>;

    fn run(self, store: &Store) -> Result<Vec<String>> {
        store.all(
            "SELECT json_replace(json_remove(ltrim(text, char(65279)), '$.variables', '$.layout'),
               '$.nodes', json('{}'))
             FROM live JOIN versions USING (flow, version)
             WHERE flow IN (SELECT value FROM json_each(?))",
            &[&serde_json::to_string(&self.0)?],
        )
    }
}

impl Context {
    /// Its examples that read like another published flow of an agent that has it. That may train a
    /// router for each agent, so it is not done on every save.
    pub(super) async fn confusions(
        &self,
        Study { flow, agents, .. }: &Study,
    ) -> Result<Vec<cauce_flow::Problem>> {
        let mut problems = Vec::new();
        for agent in agents.agents.values().filter(|agent| agent.flows.contains(&flow.id)) {
            let texts = self.workspace().ask(&LoadTopics(agent.flows.clone())).await?;
            let mut published = Flows::default();
            for text in texts {
                published.add(Flow::read(&text)?);
            }
            let draft_or_published = |id: &String| flow.flow(id).or_else(|| published.flow(id));
            let flows: Vec<_> = agent.flows.iter().filter_map(draft_or_published).collect();
            let mut rivals = self.api.caches.rivals.borrow_mut();
            for (position, problem) in rivals.confusions(&flows, self.request.language()) {
                let is_own = flows.get(position).is_some_and(|it| it.id == flow.id);
                problems.extend((is_own && !problems.contains(&problem)).then_some(problem));
            }
        }
        Ok(problems)
    }

    /// Of the saved draft `flow`, or else of `file`.
    pub async fn study(&self, flow: Option<String>, file: Option<Json>) -> Result<Study> {
        self.workspace().ask(&LoadStudy(Subject { flow, file }, self.actor.clone())).await
    }
}

async fn explore(context: Context, Subject { flow, file }: Subject) -> Result<Exploration> {
    let study = context.study(flow, file).await?;
    let language = context.request.language();
    study.within(&context, |around| {
        cauce_insight::explore(&study.flow, around, language, Some(MOST_EXPLORED_STEPS))
    })
}

#[derive(Serialize, JsonSchema)]
struct Tested {
    tests: Vec<SavedTest>,
    coverage: Coverage,
}

#[derive(Serialize, JsonSchema)]
struct SavedTest {
    /// Of its file, which may have several.
    id: String,
    #[serde(flatten)]
    result: TestResult,
}

impl Store {
    fn study(&self, flow: Flow) -> Result<Study> {
        let subflows =
            self.published(flow.subflows())?.into_values().map(|it| it.text().into()).collect();
        let (live, agents) = (self.live_version(&flow.id)?, self.agents()?);
        Ok(Study { flow, live, subflows, catalog: self.catalog()?, agents })
    }

    fn agents(&self) -> Result<cauce_agent::Workspace> {
        Ok(cauce_agent::Workspace { agents: self.files(FileKind::Agent)?, ..Default::default() })
    }

    fn test(&self, flow: Flow) -> Result<Tested> {
        let study = self.study(flow)?;
        let flow = &study.flow;
        let (mut ids, mut scenarios) = (Vec::new(), Vec::new());
        let users = self.users(FileKind::Flow, &flow.id)?;
        for file in users.iter().filter(|user| user.kind == FileKind::Test) {
            let all = Scenario::read_all(&self.text(FileKind::Test, &file.id)?)?;
            for mut scenario in all.into_iter().filter(|it| it.flow.as_ref() == Some(&flow.id)) {
                study.agents.complete(&mut scenario, &flow.id, self.now());
                ids.push(file.id.clone());
                scenarios.push(scenario);
            }
        }
        let report = cauce_insight::test(flow, &scenarios, &study.library()?);
        let tests =
            ids.into_iter().zip(report.results).map(|(id, result)| SavedTest { id, result });
        Ok(Tested { tests: tests.collect(), coverage: report.coverage })
    }

    pub(super) fn require_passing_tests(&self, flow: Flow) -> Result<()> {
        let mut failed = self.test(flow)?.tests;
        failed.retain(|test| !test.result.failures.is_empty());
        let Some(first) = failed.first() else { return Ok(()) };
        let detail = phrase!(
            "{} saved test(s) fail, the first in `{}`; fix them, or publish with `ignoreTests`",
            "fallan {} prueba(s) guardada(s), la primera en `{}`; corrígelas, o publica con \
             `ignoreTests`",
            failed.len(),
            first.id
        );
        Err(Problem::new(422, "tests_failed", detail))
    }
}
