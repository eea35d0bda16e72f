//! The record of how a folder's files stood when it was last in step with a server.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::files;

const FORMAT: u32 = 1;

/// The tag that each file had when this folder and a workspace last agreed on it.
pub struct Ledger {
    folder: PathBuf,
    workspace: String,
    saved: LedgerFile,
}

#[derive(Serialize, Deserialize)]
struct LedgerFile {
    format: u32,
    workspaces: BTreeMap<String, BTreeMap<String, String>>,
}

impl Ledger {
    pub fn open(root: &Path, workspace: String) -> Result<Self> {
        let folder = root.join(".cauce");
        let path = folder.join("sync.json");
        let saved = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Some(LedgerFile { format: FORMAT, workspaces: BTreeMap::new() })
            }
            bytes => serde_json::from_slice(&bytes?).ok(),
        };
        let saved = saved.filter(|saved| saved.format == FORMAT).with_context(|| {
            format!("{} is damaged or from a newer Cauce; it is safe to delete", path.display())
        })?;
        Ok(Self { folder, workspace, saved })
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.saved.workspaces.get(&self.workspace)?.get(name).map(String::as_str)
    }

    pub fn set(&mut self, name: String, tag: &str) {
        self.saved.workspaces.entry(self.workspace.clone()).or_default().insert(name, tag.into());
    }

    pub fn save(&self) -> Result<()> {
        files::write(&self.folder.join(".gitignore"), "*\n")?;
        files::write(&self.folder.join("sync.json"), serde_json::to_vec_pretty(&self.saved)?)
    }
}
