//! What turns are served. An isolate keeps it, and asks every few seconds if it has changed.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use cauce_agent::{Network, Secrets, Turnstile};
use cauce_channel::Channel;
use cauce_json::Json;
use cauce_media::Dataset;
use serde::{Deserialize, Serialize};

use super::PATIENCE_MS;
use super::release::Compiled;
use crate::definitions::FileKind;
use crate::errand::Errand;
use crate::{Problem, Result, Store, Workspace, WorkspaceSettings};

/// One revision of a workspace.
pub struct Served {
    /// Changes whenever anything that is served does.
    pub revision: String,
    pub secrets: Secrets,
    pub settings: WorkspaceSettings,
    channels: HashMap<String, Channel>,
    dataset_tags: HashMap<String, String>,
    pub(super) kept: Rc<Kept>,
}

/// What is costly to load, and so passes from each revision to the next.
#[derive(Default)]
pub(super) struct Kept {
    /// By agent.
    pub releases: RefCell<HashMap<String, Compiled>>,
    /// By tag.
    datasets: RefCell<HashMap<String, Rc<Dataset>>>,
    /// The agents and tags that are being loaded.
    pub loading: Turnstile,
}

impl Served {
    pub fn channel(&self, id: &str) -> Result<&Channel> {
        self.channels.get(id).ok_or_else(|| FileKind::Channel.not_found(id))
    }

    pub fn channels(&self) -> impl Iterator<Item = (&String, &Channel)> {
        self.channels.iter()
    }
}

impl Workspace {
    /// At most a few seconds old.
    pub async fn served(&self) -> Result<Rc<Served>> {
        let load = async |old| self.load(old).await;
        self.api.caches.served.get(&self.id, self.host.now(), load).await
    }

    /// With every change made so far.
    pub async fn served_now(&self) -> Result<Rc<Served>> {
        let load = async |old| self.load(old).await;
        self.api.caches.served.reload(&self.id, self.host.now(), load).await
    }

    /// The file of a version that a run started on. Versions outlive their flow.
    pub async fn flow_text(&self, flow: &str, version: u32) -> Result<String> {
        self.ask(&LoadVersion { flow: flow.to_owned(), version }).await
    }

    /// The rows of a dataset whose columns equal `params`.
    pub async fn look_up(&self, dataset: &str, params: &Json) -> Result<Json> {
        let served = self.served().await?;
        let tag = served.dataset_tags.get(dataset);
        let tag = tag.ok_or_else(|| FileKind::Dataset.not_found(dataset))?;
        let _pass = served.kept.loading.enter(self, tag, PATIENCE_MS).await;
        let kept = served.kept.datasets.borrow().get(tag).cloned();
        let table = match kept {
            Some(table) => table,
            None => {
                let text = self.text(FileKind::Dataset, dataset).await?;
                let table = Rc::new(Dataset::open(text).map_err(Problem::internal)?);
                served.kept.datasets.borrow_mut().insert(tag.clone(), table.clone());
                table
            }
        };
        table.look_up(params.view()).map_err(Problem::invalid)
    }

    pub(crate) async fn text(&self, kind: FileKind, id: &str) -> Result<String> {
        self.ask(&LoadText { kind, id: id.to_owned() }).await
    }

    pub fn network(&self) -> Result<Network> {
        self.host.settings().allow_net.parse().map_err(Problem::unavailable)
    }

    async fn load(&self, old: Option<Rc<Served>>) -> Result<Rc<Served>> {
        let known = old.as_ref().map(|old| old.revision.clone());
        let Some(Snapshot { revision, secrets, settings, channels, dataset_tags }) =
            self.ask(&LoadSnapshot { known }).await?
        else {
            return old.ok_or_else(|| Problem::internal("the workspace sent no revision"));
        };
        // Not from `old`: when an isolate starts, several requests get here with none.
        let kept = self.api.caches.served.latest(&self.id).map(|it| it.kept.clone());
        let kept = kept.unwrap_or_default();
        kept.datasets.borrow_mut().retain(|tag, _| dataset_tags.values().any(|it| it == tag));
        let secrets = secrets.into_iter().collect();
        Ok(Rc::new(Served { revision, secrets, settings, channels, dataset_tags, kept }))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    revision: String,
    secrets: Vec<(String, String)>,
    settings: WorkspaceSettings,
    channels: HashMap<String, Channel>,
    dataset_tags: HashMap<String, String>,
}

/// Answers with nothing while the `known` revision stands.
#[derive(Serialize, Deserialize)]
pub struct LoadSnapshot {
    known: Option<String>,
}

impl Errand for LoadSnapshot {
    type Answer = Option<Snapshot>;

    fn run(self, store: &Store) -> Result<Option<Snapshot>> {
        let revision: String = store.one("SELECT tag FROM revision", &[])?;
        if self.known.as_ref() == Some(&revision) {
            return Ok(None);
        }
        let tags = store.all("SELECT id, etag FROM files WHERE kind = 'dataset'", &[])?;
        Ok(Some(Snapshot {
            revision,
            secrets: store.secrets()?,
            settings: store.settings()?,
            channels: store.files(FileKind::Channel)?,
            dataset_tags: tags.into_iter().collect(),
        }))
    }
}

#[derive(Serialize, Deserialize)]
pub struct LoadVersion {
    flow: String,
    version: u32,
}

impl Errand for LoadVersion {
    type Answer = String;

    fn run(self, store: &Store) -> Result<String> {
        store.version_text(&self.flow, self.version)
    }
}

/// For a file that the media module reads, answers with what it made of it.
#[derive(Serialize, Deserialize)]
pub struct LoadText {
    kind: FileKind,
    id: String,
}

impl Errand for LoadText {
    type Answer = String;

    fn run(self, store: &Store) -> Result<String> {
        match self.kind {
            FileKind::Dataset | FileKind::Knowledge => store.extracted(self.kind, &self.id),
            kind => store.text(kind, &self.id),
        }
    }
}
