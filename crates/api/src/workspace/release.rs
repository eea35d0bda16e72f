//! An agent's release, compiled once in each isolate for as long as nothing in it changes.

use std::rc::Rc;

use cauce_agent::{Agent, Bundle, Document, Release, Skill};
use cauce_json::read_file;
use serde::{Deserialize, Serialize};

use crate::definitions::FileKind;
use crate::errand::Errand;
use crate::{Problem, Result, Store, Workspace, token};

#[derive(Clone)]
pub struct Compiled {
    release: Rc<Release>,
    /// Of its bundle and secrets.
    fingerprint: String,
    /// The workspace's revision when that was last confirmed.
    revision: String,
}

impl Workspace {
    /// An agent, ready to take turns. It is at most a few seconds old.
    pub async fn release(&self, agent: &str) -> Result<Rc<Release>> {
        let served = self.served().await?;
        let compiled = || served.releases.borrow().get(agent).cloned();
        let old = compiled();
        if let Some(old) = old.as_ref().filter(|old| old.revision == served.revision) {
            return Ok(old.release.clone());
        }
        let known = old.map(|old| old.fingerprint);
        let (fingerprint, sources) = self.ask(&LoadRelease { agent: agent.into(), known }).await?;
        // Other turns ran meanwhile, and one of them may have compiled it.
        let release = match (compiled().filter(|it| it.fingerprint == fingerprint), sources) {
            (Some(same), _) => same.release,
            (None, Some(Sources { bundle, secrets })) => {
                let release = Release::new(bundle, secrets.into_iter().collect(), self.network()?);
                Rc::new(release.map_err(Problem::conflict)?)
            }
            (None, None) => return Box::pin(self.release(agent)).await,
        };
        let revision = served.revision.clone();
        let compiled = Compiled { release: release.clone(), fingerprint, revision };
        served.releases.borrow_mut().insert(agent.to_owned(), compiled);
        Ok(release)
    }

    pub(crate) async fn bundle(&self, agent: &str) -> Result<Bundle> {
        let (_, sources) = self.ask(&LoadRelease { agent: agent.into(), known: None }).await?;
        sources.map(|sources| sources.bundle).ok_or_else(|| Problem::internal("no bundle came"))
    }

    /// With every change made so far.
    pub async fn release_now(&self, agent: &str) -> Result<Rc<Release>> {
        self.served_now().await?;
        self.release(agent).await
    }
}

/// The secrets travel with the bundle, so that both are of one revision.
#[derive(Serialize, Deserialize)]
pub struct Sources {
    bundle: Bundle,
    secrets: Vec<(String, String)>,
}

/// Answers with a fingerprint and, unless that is the `known` one, the sources.
#[derive(Serialize, Deserialize)]
pub struct LoadRelease {
    agent: String,
    known: Option<String>,
}

impl Errand for LoadRelease {
    type Answer = (String, Option<Sources>);

    fn run(self, store: &Store) -> Result<Self::Answer> {
        let sources = Sources { bundle: store.bundle(&self.agent)?, secrets: store.secrets()? };
        let fingerprint = token::hash(serde_json::to_vec(&sources)?);
        let is_new = self.known.as_ref() != Some(&fingerprint);
        Ok((fingerprint, is_new.then_some(sources)))
    }
}

impl Store {
    pub(crate) fn tools_and_skills(&self) -> Result<cauce_agent::Workspace> {
        let skills = self.texts(FileKind::Skill)?.into_iter();
        Ok(cauce_agent::Workspace {
            tools: self.files(FileKind::Tool)?,
            skills: skills.map(|(id, text)| (id.clone(), Skill::parse(&id, &text))).collect(),
            ..cauce_agent::Workspace::default()
        })
    }

    /// Everything that an agent serves, but for secrets.
    pub(crate) fn bundle(&self, id: &str) -> Result<Bundle> {
        let agent: Agent = read_file(&self.text(FileKind::Agent, id)?)?;
        let mut workspace = self.tools_and_skills()?;
        workspace.flows = self.published(agent.flows.iter().map(String::as_str))?;
        for id in self.ids(FileKind::Knowledge)? {
            if agent.knowledge.iter().any(|link| Document::is_named(&id, link)) {
                let text = self.extracted(FileKind::Knowledge, &id)?;
                workspace.knowledge.insert(id.clone(), Document { id, text });
            }
        }
        workspace.agents.insert(id.to_owned(), agent);
        workspace.bundle(Some(id)).map_err(Problem::conflict)
    }
}
