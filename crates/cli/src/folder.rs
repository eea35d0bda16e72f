//! A workspace's folder.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, anyhow, ensure};
use cauce_agent::{Agent, Workspace, WorkspaceError};
use cauce_flow::{Flow, Flows, Scenario};
use cauce_json::FileError;
use clap::Args;
use jiff::Timestamp;

use crate::{
    diagnostic::{Diagnostic, Unreadable},
    files,
};

/// For a command that takes one flow, and does more when it knows the flow's workspace.
#[derive(Args)]
pub struct Around {
    /// The flow's workspace [default: the folder that holds its flows/, if that has agents/ too]
    #[arg(long, value_name = "DIR")]
    workspace: Option<PathBuf>,
}

impl Around {
    /// `path` is a flow's, or a folder's.
    pub fn folder(&self, path: &Path) -> Result<Option<Folder>> {
        let implied = || {
            let absolute = std::path::absolute(path).ok()?;
            let flows = absolute.parent().filter(|folder| folder.ends_with("flows"));
            let root = if path.is_dir() { Some(path) } else { flows?.parent() };
            root.filter(|root| root.join("agents").is_dir()).map(Path::to_owned)
        };
        self.workspace.clone().or_else(implied).map(|root| Folder::open(&root)).transpose()
    }
}

#[derive(Default)]
pub struct Folder {
    pub root: PathBuf,
    pub workspace: Workspace,
    /// Each in the workspace's order.
    agents: Vec<Source>,
    flows: Vec<Source>,
}

pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

impl Folder {
    /// Reads the agents, flows, tools and skills.
    pub fn open(root: &Path) -> Result<Self> {
        ensure!(root.is_dir(), "there is no folder {}", root.display());
        let mut folder = Self { root: root.into(), ..Self::default() };
        folder.agents = folder.add_all("agents", "json")?;
        folder.flows = folder.add_all("flows", "json")?;
        folder.add_all("tools", "json")?;
        folder.add_all("skills", "md")?;
        Ok(folder)
    }

    /// Reads everything but the datasets.
    pub fn with_knowledge(root: &Path) -> Result<Self> {
        let mut folder = Self::open(root)?;
        for path in files::inside(&root.join("knowledge"))? {
            let text = cauce_media::read_document(&files::bytes(&path)?);
            let source = Source { text: text.with_context(|| Unreadable(path.clone()))?, path };
            folder.add("knowledge", &source.path, &source)?;
        }
        Ok(folder)
    }

    pub fn agents(&self) -> impl Iterator<Item = (&Source, &Agent)> {
        self.agents.iter().zip(self.workspace.agents.values())
    }

    pub fn flows(&self) -> impl Iterator<Item = (&Path, Arc<Flow>)> {
        let compiled = self.workspace.flows.values().flat_map(|published| published.flow());
        self.flows.iter().map(|source| &*source.path).zip(compiled)
    }

    /// What a simulation needs.
    pub fn library(&self) -> Flows {
        let mut library = self.workspace.catalog().library();
        self.flows().for_each(|(_, flow)| library.add(flow));
        library
    }

    /// What generated scenarios take from a flow's agent. It has no time, so they are the same on
    /// any day.
    pub fn setting(&self, flow: &str) -> Scenario {
        let mut base = Scenario::default();
        self.workspace.complete(&mut base, flow, Timestamp::UNIX_EPOCH);
        Scenario { now: None, ..base }
    }

    fn add_all(&mut self, kind: &str, extension: &str) -> Result<Vec<Source>> {
        let paths = files::with_extension(&self.root.join(kind), extension)?;
        let add = |path: PathBuf| {
            let source = Source { text: files::text(&path)?, path };
            self.add(kind, &source.path.with_extension(extension), &source).map(|()| source)
        };
        paths.into_iter().map(add).collect()
    }

    /// The workspace knows the file by the last part of `name`.
    fn add(&mut self, kind: &str, name: &Path, Source { path, text }: &Source) -> Result<()> {
        let name = name.file_name().unwrap_or_default().to_string_lossy();
        let added = self.workspace.add_file(&format!("{kind}/{name}"), text);
        added.map_err(|WorkspaceError { message, help, location, .. }| match (location, help) {
            (Some(location), help) => {
                Diagnostic::new(path, text, FileError { message, help, location }).into()
            }
            (None, Some(help)) => anyhow!("{message}: {help}").context(Unreadable(path.clone())),
            (None, None) => anyhow!("{message}").context(Unreadable(path.clone())),
        })
    }
}
