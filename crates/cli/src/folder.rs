//! A workspace's folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cauce_agent::{Workspace, WorkspaceError};
use cauce_flow::Flows;
use cauce_json::FileError;
use clap::Args;

use crate::{diagnostic::Diagnostic, files};

/// For a command that takes one flow, and does more when it knows the flow's workspace.
#[derive(Args)]
pub struct Around {
    /// The flow's workspace [default: the folder that holds its flows/, if that has agents/ too]
    #[arg(long, value_name = "DIR")]
    workspace: Option<PathBuf>,
}

impl Around {
    pub fn workspace(&self, path: &Path) -> Result<Option<Workspace>> {
        let implied = || {
            let path = std::path::absolute(path).ok()?;
            let flows = path.parent().filter(|folder| folder.ends_with("flows"));
            let root = if path.is_dir() { Some(&*path) } else { flows?.parent() };
            root.filter(|root| root.join("agents").is_dir()).map(Path::to_owned)
        };
        self.workspace.clone().or_else(implied).map(|root| definitions(&root)).transpose()
    }
}

/// Everything but the datasets.
pub fn load(root: &Path) -> Result<Workspace> {
    let mut workspace = definitions(root)?;
    for path in files::inside(&root.join("knowledge"))? {
        let text = cauce_media::read_document(&files::bytes(&path)?);
        let text = text.with_context(|| format!("cannot read {}", path.display()))?;
        add(&mut workspace, "knowledge", &path, &text)?;
    }
    Ok(workspace)
}

/// The agents, flows, tools and skills.
pub fn definitions(root: &Path) -> Result<Workspace> {
    ensure!(root.is_dir(), "there is no folder {}", root.display());
    let mut workspace = Workspace::default();
    for (folder, extension) in
        [("agents", "json"), ("flows", "json"), ("tools", "json"), ("skills", "md")]
    {
        for path in files::with_extension(&root.join(folder), extension)? {
            add(&mut workspace, folder, &path.with_extension(extension), &files::text(&path)?)?;
        }
    }
    Ok(workspace)
}

fn add(workspace: &mut Workspace, folder: &str, path: &Path, text: &str) -> Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    workspace.add_file(&format!("{folder}/{name}"), text).map_err(|error| match error {
        WorkspaceError { message, help, location: Some(location), .. } => {
            Diagnostic::new(path, text, FileError { message, help, location }).into()
        }
        error => WorkspaceError { path: path.to_string_lossy().into(), ..error }.into(),
    })
}

/// What a simulation needs of the workspace.
pub fn library(workspace: &Workspace) -> Result<Flows> {
    let writing = workspace.tools.iter().filter(|(_, tool)| tool.writes());
    let writing_tools = writing.map(|(name, _)| name.clone()).collect();
    let mut library = Flows { writing_tools, ..Flows::default() };
    for published in workspace.flows.values() {
        library.add(published.flow()?);
    }
    Ok(library)
}

/// What generated scenarios take from a flow's agent. It has no time, so they are the same on any day.
pub fn setting(workspace: &Workspace, flow: &str) -> cauce_flow::Scenario {
    let mut base = cauce_flow::Scenario::default();
    workspace.complete(&mut base, flow, jiff::Timestamp::UNIX_EPOCH);
    cauce_flow::Scenario { now: None, ..base }
}
