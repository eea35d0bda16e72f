//! An agent with all that it needs, compiled once.

mod published;
mod sensitive;
mod shelf;
mod versions;
mod workspace;

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, OnceLock},
};

use cauce_flow::{Flow, Library, Variable};
use cauce_language::{Passage, Route, Router, Topic};
use cauce_template::Setting;
use indexmap::{IndexMap, IndexSet};
use jiff::Timestamp;

pub(crate) use versions::{Pinned, Versions};
pub use workspace::{Bundle, Workspace, WorkspaceError};

pub use published::Published;
pub use sensitive::confided;
use shelf::Shelf;

use crate::{
    Agent, Document, Model, Network, Secrets, SetupError, Skill, Toolbox, files::check_format,
};

/// The most flows, skills and passages that one prompt holds.
const MAX_FLOWS_SHOWN: usize = 24;
const MAX_SKILLS_SHOWN: usize = 3;
const MAX_PASSAGES_SHOWN: usize = 4;
/// Only the likeliest flows are shown with their examples and variables.
pub(crate) const FLOWS_IN_FULL: usize = 8;

/// The indexes are built by the first turn that needs them.
pub struct Release {
    agent: Agent,
    flows: IndexMap<String, (u32, Arc<Flow>)>,
    /// The flows that a message can start, in the router's order.
    linked: IndexSet<String>,
    older: Mutex<BTreeMap<(String, u32), Arc<Flow>>>,
    toolbox: Toolbox,
    model: Option<Model>,
    skills: Vec<Skill>,
    shelf: Arc<Shelf>,
    router: Arc<OnceLock<Router>>,
    skill_router: OnceLock<Router>,
    sensitive: OnceLock<Vec<(String, Variable)>>,
}

impl Release {
    pub fn new(bundle: Bundle, secrets: Secrets, network: Network) -> Result<Self, SetupError> {
        Self::after(None, bundle, secrets, network)
    }

    /// Takes from the release that it replaces the flows and indexed documents that are the same,
    /// and the router if it would learn the same.
    pub fn after(
        old: Option<&Self>,
        bundle: Bundle,
        secrets: Secrets,
        network: Network,
    ) -> Result<Self, SetupError> {
        let Bundle { format, agent, flows, tools, skills, knowledge } = bundle;
        check_format(format)?;
        agent.check()?;
        let compile = |(id, published): (String, Published)| {
            let known = old.and_then(|old| old.flows.get(&id)).map(|(_, flow)| flow.clone());
            let same = known.filter(|flow| flow.text() == published.text());
            let flow = same.map_or_else(|| workspace::compile(&id, &published), Ok)?;
            Ok((flow.id.clone(), (published.version, flow)))
        };
        let flows: IndexMap<_, _> =
            flows.into_iter().map(compile).collect::<Result<_, SetupError>>()?;
        let model = agent.model.as_ref().map(|model| Model::new(model, &secrets, &network));
        let release = Self {
            linked: agent.flows.iter().filter(|id| flows.contains_key(*id)).cloned().collect(),
            model: model.transpose()?,
            toolbox: Toolbox::new(tools, secrets, network)?,
            agent,
            flows,
            skills,
            shelf: match old {
                Some(old) => old.shelf.restocked(knowledge).into(),
                None => Shelf::new(knowledge).into(),
            },
            older: Mutex::default(),
            router: Arc::default(),
            skill_router: OnceLock::new(),
            sensitive: OnceLock::new(),
        };
        Ok(match old.filter(|old| old.topics().eq(release.topics())) {
            Some(old) => Self { router: old.router.clone(), ..release },
            None => release,
        })
    }

    /// With another release's documents, and their index, in place of its own.
    #[must_use]
    pub fn with_documents_of(self, other: &Self) -> Self {
        Self { shelf: other.shelf.clone(), ..self }
    }

    /// Builds the indexes now, rather than in a turn.
    pub fn prepare(&self) {
        self.router();
        self.shelf.knowledge();
    }

    /// A release whose tools are called through [`Host::call_tool`](crate::Host::call_tool).
    pub fn remote(bundle: Bundle, secrets: Secrets, network: Network) -> Result<Self, SetupError> {
        let release = Self::new(bundle, secrets, network)?;
        Ok(Self { toolbox: release.toolbox.remote(true), ..release })
    }

    pub fn agent(&self) -> &Agent {
        &self.agent
    }

    pub fn toolbox(&self) -> &Toolbox {
        &self.toolbox
    }

    pub fn secrets(&self) -> &Secrets {
        &self.toolbox.secrets
    }

    pub fn network(&self) -> &Network {
        &self.toolbox.network
    }

    pub fn model(&self) -> Option<&Model> {
        self.model.as_ref()
    }

    /// The agent's locale, time zone and hours at an instant.
    pub fn setting(&self, now: Timestamp) -> Setting {
        let Agent { locale, time_zone, hours, .. } = &self.agent;
        let open = hours.as_ref().is_none_or(|hours| hours.include(time_zone.local(now)));
        Setting { locale: *locale, zone: time_zone.clone(), now, open }
    }

    /// The flows that a message can start.
    pub fn flows(&self) -> impl Iterator<Item = &Flow> {
        self.linked.iter().filter_map(|id| self.flow(id))
    }

    pub fn has_flow(&self, id: &str) -> bool {
        self.linked.contains(id)
    }

    /// Knows the flows by their position in [`Release::flows`].
    pub fn router(&self) -> &Router {
        self.router.get_or_init(|| Router::new(self.topics()))
    }

    fn topics(&self) -> impl Iterator<Item = Topic<'_>> {
        self.flows().map(|it| Topic { name: &it.name, when: &it.when, examples: &it.examples })
    }

    /// The flow that the built-in reader picks for a message.
    pub fn route(&self, text: &str) -> Option<&str> {
        match self.router().route(text) {
            Route::None => None,
            Route::One(first) | Route::Tie(first, _) | Route::Both(first, _) => self.flow_at(first),
        }
    }

    pub(crate) fn flow_at(&self, position: usize) -> Option<&str> {
        self.linked.get_index(position).map(String::as_str)
    }

    /// The flows worth showing to a model: those most like the first text, then the second.
    pub fn likely_flows(&self, texts: [&str; 2]) -> Vec<&Flow> {
        if self.linked.len() <= FLOWS_IN_FULL {
            return self.flows().collect();
        }
        let [last, recent] = texts.map(|text| self.router().rank(text));
        let (best, rest) = last.split_at(last.len().min(FLOWS_IN_FULL - 2));
        let ranked = best.iter().chain(recent.iter().take(2)).chain(rest).map(|it| it.flow);
        // A model may see what a message means where no word is shared.
        let order: IndexSet<_> = ranked.chain(0..self.linked.len()).collect();
        order.iter().take(MAX_FLOWS_SHOWN).filter_map(|at| self.flow(self.flow_at(*at)?)).collect()
    }

    /// The agent's own skills, and those that its flows delegate to.
    pub fn skills(&self) -> &[Skill] {
        &self.skills
    }

    pub fn skill(&self, id: &str) -> Option<&Skill> {
        self.skills.iter().find(|skill| skill.id == id)
    }

    /// The agent's own skills that are worth showing to a model.
    pub fn likely_skills(&self, text: &str) -> Vec<&Skill> {
        let own: Vec<_> = self.agent.skills.iter().filter_map(|id| self.skill(id)).collect();
        if own.len() <= MAX_SKILLS_SHOWN {
            return own;
        }
        let router = self.skill_router.get_or_init(|| {
            Router::new(own.iter().map(|skill| Topic {
                name: &skill.name,
                when: &skill.description,
                examples: &[],
            }))
        });
        let ranked = router.rank(text).into_iter().take(MAX_SKILLS_SHOWN);
        ranked.filter_map(|ranked| own.get(ranked.flow).copied()).collect()
    }

    pub fn documents(&self) -> &[Document] {
        &self.shelf.documents
    }

    pub fn has_knowledge(&self) -> bool {
        !self.shelf.documents.is_empty()
    }

    /// The passages worth showing to a model, best first, from all documents or from `only` some.
    pub fn search(&self, question: &str, only: Option<&[String]>) -> Vec<&Passage> {
        let hits = self.shelf.search(question, only, MAX_PASSAGES_SHOWN);
        hits.into_iter().map(|hit| hit.passage).collect()
    }

    /// The passage that is good enough to send as the answer, if there is one.
    pub fn quote(&self, question: &str, only: Option<&[String]>) -> Option<&Passage> {
        let best = self.shelf.search(question, only, 1).pop()?;
        best.is_relevant.then_some(best.passage)
    }
}
