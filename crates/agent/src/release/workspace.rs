//! A workspace's files, and the part of them that one agent needs.

use std::{fmt, sync::Arc};

use cauce_flow::{Catalog, Flow, KnownTool, Scenario};
use cauce_json::{FileError, Location, nearest, read_file};
use cauce_locale::{Phrase, phrase};
use indexmap::IndexMap;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Agent, Document, Published, SetupError, Skill, Tool};

/// Everything that a turn needs but secrets, so it is safe to store and to send.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bundle {
    /// Always 1.
    pub format: u32,
    pub agent: Agent,
    /// The agent's flows, and their subflows.
    #[serde(default)]
    pub flows: IndexMap<String, Published>,
    #[serde(default)]
    pub tools: IndexMap<String, Tool>,
    #[serde(default)]
    pub skills: Vec<Skill>,
    #[serde(default)]
    pub knowledge: Vec<Document>,
}

pub(super) fn compile(id: &str, published: &Published) -> Result<Arc<Flow>, SetupError> {
    let flow = published.flow().map_err(SetupError::new);
    flow.map_err(|error| error.within(phrase!("flow `{id}`", "flujo `{id}`")))
}

/// Everything is keyed by its id.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "WorkspaceFiles")]
pub struct Workspace {
    pub agents: IndexMap<String, Agent>,
    pub flows: IndexMap<String, Published>,
    pub tools: IndexMap<String, Tool>,
    pub skills: IndexMap<String, Skill>,
    pub knowledge: IndexMap<String, Document>,
}

/// Why a workspace's file cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema, thiserror::Error)]
pub struct WorkspaceError {
    pub path: Box<str>,
    pub message: Phrase,
    pub help: Option<Phrase>,
    pub location: Option<Location>,
}

impl fmt::Display for WorkspaceError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.path)?;
        self.location.iter().try_for_each(|at| write!(out, ":{}:{}", at.line, at.column))?;
        write!(out, ": {}", self.message)?;
        self.help.iter().try_for_each(|help| write!(out, ": {help}"))
    }
}

impl From<FileError> for WorkspaceError {
    fn from(FileError { message, help, location }: FileError) -> Self {
        Self { path: Box::default(), message, help, location: Some(location) }
    }
}

impl From<SetupError> for WorkspaceError {
    fn from(SetupError(message): SetupError) -> Self {
        Self { path: Box::default(), message, help: None, location: None }
    }
}

impl Workspace {
    /// Adds a file by its path in a workspace folder, such as `tools/get_customer.json`. Files of
    /// other folders are ignored. For a PDF, `text` is the text that was read in it.
    pub fn add_file(&mut self, path: &str, text: &str) -> Result<(), WorkspaceError> {
        self.add(path, text).map_err(|error| WorkspaceError { path: path.into(), ..error })
    }

    fn add(&mut self, path: &str, text: &str) -> Result<(), WorkspaceError> {
        let (folder, name) = path.split_once('/').unwrap_or_default();
        match (folder, name.rsplit_once('.').unwrap_or((name, ""))) {
            ("agents", (_, "json")) => {
                let agent: Agent = read_file(text)?;
                agent.check()?;
                insert(&mut self.agents, agent.id.clone(), agent)
            }
            ("flows", (_, "json")) => {
                let published = Published::new(0, text);
                insert(&mut self.flows, published.flow()?.id.clone(), published)
            }
            ("tools", (id, "json")) => {
                let tool: Tool = read_file(text)?;
                tool.check()?;
                insert(&mut self.tools, id.to_owned(), tool)
            }
            ("skills", (id, "md")) => insert(&mut self.skills, id.into(), Skill::parse(id, text)),
            ("knowledge", _) => {
                let document = Document { id: name.to_owned(), text: text.to_owned() };
                insert(&mut self.knowledge, name.to_owned(), document)
            }
            _ => Ok(()),
        }
    }

    /// With no id, the workspace must have only one agent.
    pub fn agent(&self, id: Option<&str>) -> Result<&Agent, SetupError> {
        let found = match id {
            Some(id) => self.agents.get(id),
            None => self.agents.values().next().filter(|_| self.agents.len() == 1),
        };
        found.ok_or_else(|| {
            let ids = self.agents.keys().map(String::as_str).collect::<Vec<_>>().join("`, `");
            SetupError(match id {
                _ if ids.is_empty() => phrase!(
                    "there is no agent: add one under agents/",
                    "no hay ningún agente: agrega uno en agents/"
                ),
                Some(id) => phrase!(
                    "there is no agent `{id}`; use one of `{ids}`",
                    "no existe el agente `{id}`; usa uno de `{ids}`"
                ),
                None => phrase!(
                    "there are several agents; choose one of `{ids}`",
                    "hay varios agentes; elige uno de `{ids}`"
                ),
            })
        })
    }

    /// What one agent needs. A link to something that is not there is left out.
    pub fn bundle(&self, agent: Option<&str>) -> Result<Bundle, SetupError> {
        let agent = self.agent(agent)?.clone();
        let (mut flows, mut wanted) = (IndexMap::new(), agent.flows.clone());
        let mut skills = agent.skills.clone();
        while let Some(id) = wanted.pop() {
            if let Some(published) = self.flows.get(&id).filter(|_| !flows.contains_key(&id)) {
                let flow = compile(&id, published)?;
                wanted.extend(flow.subflows().map(str::to_owned));
                skills.extend(flow.skills().map(str::to_owned));
                flows.insert(id, published.clone());
            }
        }
        let skills = self.skills.values().filter(|skill| skills.contains(&skill.id));
        let knowledge = Document::linked(self.document_ids(), &agent.knowledge);
        let knowledge = knowledge.filter_map(|id| self.knowledge.get(id));
        let (skills, knowledge) = (skills.cloned().collect(), knowledge.cloned().collect());
        // Every tool goes, since a run on an older version may call any.
        Ok(Bundle { format: 1, flows, tools: self.tools.clone(), skills, knowledge, agent })
    }

    fn document_ids(&self) -> impl Iterator<Item = &str> {
        self.knowledge.keys().map(String::as_str)
    }

    /// A sentence for each of the agent's links that leads nowhere.
    pub fn missing_links(&self, agent: &Agent) -> Vec<String> {
        let names = Document::by_name(self.document_ids());
        let documents = agent.knowledge.iter().filter(|link| !names.contains_key(link.as_str()));
        [
            missing("flow", &agent.flows, &self.flows),
            missing("tool", &agent.tools, &self.tools),
            missing("skill", &agent.skills, &self.skills),
            missing("document", documents, &self.knowledge),
        ]
        .concat()
    }

    /// Gives a scenario what it leaves unsaid, from the agent that has its flow, or the only one.
    pub fn complete(&self, scenario: &mut Scenario, flow: &str, now: Timestamp) {
        scenario.now.get_or_insert(now);
        let linked = self.agents.values().find(|agent| agent.flows.iter().any(|id| id == flow));
        if let Some(agent) = linked.or_else(|| self.agent(None).ok()) {
            scenario.locale.get_or_insert(agent.locale);
            scenario.time_zone.get_or_insert_with(|| agent.time_zone.clone());
            scenario.handoff_message.get_or_insert_with(|| agent.handoff_message().to_owned());
        }
    }

    /// What `check` needs to know of the workspace.
    pub fn catalog(&self) -> Catalog {
        let known = |tool: &Tool| KnownTool {
            params: tool.required_params(),
            writes: tool.writes(),
            sample: tool.sample.clone(),
        };
        let flows: Vec<_> = self.flows.values().flat_map(Published::flow).collect();
        let calls =
            |flow: &Arc<Flow>| (flow.id.clone(), flow.subflows().map(str::to_owned).collect());
        Catalog {
            tools: self.tools.iter().map(|(name, tool)| (name.clone(), known(tool))).collect(),
            skills: self.skills.keys().cloned().collect(),
            flows: flows.iter().map(calls).collect(),
            remembered: flows.iter().flat_map(|flow| flow.remembered()).cloned().collect(),
        }
    }
}

fn insert<T>(all: &mut IndexMap<String, T>, id: String, item: T) -> Result<(), WorkspaceError> {
    if all.contains_key(&id) {
        return Err(SetupError(phrase!(
            "another file already has the id `{id}`",
            "otro archivo ya tiene el id `{id}`"
        ))
        .into());
    }
    all.insert(id, item);
    Ok(())
}

fn missing<'a, T>(
    kind: &str,
    links: impl IntoIterator<Item = &'a String>,
    known: &IndexMap<String, T>,
) -> Vec<String> {
    let complain = |link: &String| match nearest(link, known.keys().map(String::as_str)) {
        Some(name) => format!("there is no {kind} `{link}`; did you mean `{name}`?"),
        None => format!("there is no {kind} `{link}`"),
    };
    links.into_iter().filter(|link| !known.contains_key(*link)).map(complain).collect()
}
