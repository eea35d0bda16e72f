//! An agent's release in an isolate. After a change, only what changed is sent and compiled again.

use std::collections::HashMap;
use std::rc::Rc;

use cauce_agent::{Bundle, Published, Release};
use cauce_flow::Library;
use serde::{Deserialize, Serialize};

use super::bundle::Tags;
use super::{PATIENCE_MS, Served};
use crate::errand::Errand;
use crate::{Problem, Result, Store, Workspace};

#[derive(Clone)]
pub struct Compiled {
    release: Rc<Release>,
    tags: Tags,
    /// The workspace's revision when they were last confirmed.
    revision: String,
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
        let _pass = served.kept.loading.enter(self, agent, PATIENCE_MS).await;
        match current() {
            Some(release) => Ok(release),
            None => self.renew(&served, agent).await,
        }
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
        let (known, old) = old.map(|old| (old.tags, old.release)).unzip();
        let load = LoadRelease { agent: agent.into(), known: known.unwrap_or_default() };
        let (tags, release) = match (self.ask(&load).await?, old) {
            (Some(Changes { tags, mut bundle, secrets }), old) => {
                old.iter().for_each(|old| fill_in(&mut bundle, old));
                let secrets = secrets.into_iter().collect();
                let release = Release::after(old.as_deref(), bundle, secrets, self.network()?);
                let release = release.map_err(Problem::conflict)?;
                let same = old.as_deref().filter(|_| tags.documents == load.known.documents);
                (tags, Rc::new(same.into_iter().fold(release, Release::with_documents_of)))
            }
            (None, Some(old)) => (load.known, old),
            (None, None) => return Err(Problem::internal("the workspace sent no release")),
        };
        let compiled =
            Compiled { release: release.clone(), tags, revision: served.revision.clone() };
        served.kept.releases.borrow_mut().insert(agent.to_owned(), compiled);
        Ok(release)
    }
}

/// Gives their text back to the flows and documents that came with none.
fn fill_in(bundle: &mut Bundle, old: &Release) {
    for (id, flow) in bundle.flows.iter_mut().filter(|(_, flow)| flow.text().is_empty()) {
        *flow = Published::new(flow.version, old.flow(id).map_or("", |flow| flow.text()));
    }
    let texts: HashMap<_, _> = old.documents().iter().map(|it| (&it.id, &*it.text)).collect();
    for document in bundle.knowledge.iter_mut().filter(|document| document.text.is_empty()) {
        document.text = texts.get(&document.id).copied().unwrap_or_default().to_owned();
    }
}

/// The secrets travel with the bundle, so that both are of one revision.
#[derive(Serialize, Deserialize)]
pub struct Changes {
    tags: Tags,
    bundle: Bundle,
    secrets: Vec<(String, String)>,
}

/// Answers with nothing while the `known` tags stand.
#[derive(Serialize, Deserialize)]
pub struct LoadRelease {
    agent: String,
    known: Tags,
}

impl Errand for LoadRelease {
    type Answer = Option<Changes>;

    fn run(self, store: &Store) -> Result<Option<Changes>> {
        let agent = store.served_agent(&self.agent)?;
        let tags = store.tags(&agent)?;
        if tags == self.known {
            return Ok(None);
        }
        let (bundle, secrets) = (store.bundle_since(&self.known, &tags, agent)?, store.secrets()?);
        Ok(Some(Changes { tags, bundle, secrets }))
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
