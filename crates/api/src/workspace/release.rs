//! An agent's release in an isolate. After a change, only what changed is compiled again.

use std::rc::Rc;

use cauce_agent::{Bundle, Document, Release};
use serde::{Deserialize, Serialize};

use super::Served;
use crate::errand::Errand;
use crate::{Problem, Result, Store, Workspace, token};

#[derive(Clone)]
pub struct Compiled {
    release: Rc<Release>,
    fingerprints: Fingerprints,
    /// The workspace's revision when they were last confirmed.
    revision: String,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Fingerprints {
    /// Of all that the agent serves but its documents.
    definitions: String,
    documents: String,
}

impl Workspace {
    /// An agent, ready to take turns. It is at most a few seconds old.
    pub async fn release(&self, agent: &str) -> Result<Rc<Release>> {
        let served = self.served().await?;
        let current = || {
            let releases = served.kept.releases.borrow();
            Some(releases.get(agent).filter(|it| it.revision == served.revision)?.release.clone())
        };
        if let Some(release) = current() {
            return Ok(release);
        }
        let renew = async || match current() {
            Some(release) => Ok(release),
            None => self.renew(&served, agent).await,
        };
        served.kept.loading.pass(&*self.host, agent, renew).await
    }

    /// With every change made so far.
    pub async fn release_now(&self, agent: &str) -> Result<Rc<Release>> {
        self.served_now().await?;
        self.release(agent).await
    }

    pub(crate) async fn bundle(&self, agent: &str) -> Result<Bundle> {
        self.ask(&LoadBundle(agent.into())).await
    }

    async fn renew(&self, served: &Served, agent: &str) -> Result<Rc<Release>> {
        let old = served.kept.releases.borrow().get(agent).cloned();
        let known = old.as_ref().map(|old| old.fingerprints.clone()).unwrap_or_default();
        let (fingerprints, sources) = self.ask(&LoadRelease { agent: agent.into(), known }).await?;
        let release = match (sources, old.map(|old| old.release)) {
            (Some(sources), old) => Rc::new(self.compile(sources, old.as_deref())?),
            (None, old) => old.ok_or_else(|| Problem::internal("the workspace sent no release"))?,
        };
        let revision = served.revision.clone();
        let compiled = Compiled { release: release.clone(), fingerprints, revision };
        served.kept.releases.borrow_mut().insert(agent.to_owned(), compiled);
        Ok(release)
    }

    fn compile(&self, sources: Sources, old: Option<&Release>) -> Result<Release> {
        let Sources { bundle, documents, secrets } = sources;
        let same_documents = old.filter(|_| documents.is_none());
        let bundle = Bundle { knowledge: documents.unwrap_or_default(), ..bundle };
        let release = Release::after(old, bundle, secrets.into_iter().collect(), self.network()?);
        let release = release.map_err(Problem::conflict)?;
        Ok(same_documents.into_iter().fold(release, Release::with_documents_of))
    }
}

/// The secrets travel with the bundle, so that both are of one revision.
#[derive(Serialize, Deserialize)]
pub struct Sources {
    bundle: Bundle,
    /// Absent if they are the known ones.
    documents: Option<Vec<Document>>,
    secrets: Vec<(String, String)>,
}

/// Answers with the fingerprints and, unless those are the `known` ones, the sources.
#[derive(Serialize, Deserialize)]
pub struct LoadRelease {
    agent: String,
    known: Fingerprints,
}

impl Errand for LoadRelease {
    type Answer = (Fingerprints, Option<Sources>);

    fn run(self, store: &Store) -> Result<Self::Answer> {
        let agent = store.served_agent(&self.agent)?;
        let tags = store.document_tags(&agent)?;
        let fingerprints = Fingerprints {
            definitions: token::hash(serde_json::to_vec(&store.definition_tags(&agent)?)?),
            documents: token::hash(serde_json::to_vec(&tags)?),
        };
        if fingerprints == self.known {
            return Ok((fingerprints, None));
        }
        let are_new = fingerprints.documents != self.known.documents;
        let documents = are_new.then(|| store.documents(tags)).transpose()?;
        let (bundle, secrets) = (store.bundle_without_documents(agent)?, store.secrets()?);
        Ok((fingerprints, Some(Sources { bundle, documents, secrets })))
    }
}

#[derive(Serialize, Deserialize)]
pub struct LoadBundle(String);

impl Errand for LoadBundle {
    type Answer = Bundle;

    fn run(self, store: &Store) -> Result<Bundle> {
        store.bundle(&self.0)
    }
}
