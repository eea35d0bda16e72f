//! A workspace's files on disk, and the record of how they stood when last in step.

use std::collections::BTreeMap;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use cauce_json::Source;
use encoding_rs::{Encoding, UTF_8};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::files;

pub struct Kind {
    /// Its path under `/v1`.
    pub route: &'static str,
    folder: &'static str,
    /// With none, any file counts, and its whole name is its id.
    extensions: &'static [&'static str],
}

/// In the order they are pushed: what is named goes before what names it.
pub static KINDS: [Kind; 8] = [
    Kind { route: "datasets", folder: "data", extensions: &["csv", "tsv", "xlsx", "json"] },
    Kind { route: "tools", folder: "tools", extensions: &["json"] },
    Kind { route: "skills", folder: "skills", extensions: &["md"] },
    Kind { route: "knowledge", folder: "knowledge", extensions: &[] },
    Kind { route: "flows", folder: "flows", extensions: &["json"] },
    Kind { route: "agents", folder: "agents", extensions: &["json"] },
    Kind { route: "channels", folder: "channels", extensions: &["json"] },
    Kind { route: "tests", folder: "tests", extensions: &["json"] },
];

pub struct File {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// The `ETag` that a server gives these bytes.
    pub tag: String,
}

impl File {
    fn new(path: PathBuf, bytes: Vec<u8>) -> Self {
        let tag = format!("\"{}\"", BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&bytes)));
        Self { path, bytes, tag }
    }
}

impl Kind {
    /// Its files, by id.
    pub fn read(&self, root: &Path) -> Result<BTreeMap<String, File>> {
        let mut files = BTreeMap::new();
        for path in files::inside(&root.join(self.folder))? {
            let Some(name) = self.name_of(&path) else { continue };
            let bytes = self.as_stored(files::bytes(&path)?);
            let id = self.own_id(&bytes).unwrap_or(name);
            if let Some(twin) = files.insert(id.clone(), File::new(path.clone(), bytes)) {
                bail!("{} and {} are both `{id}`", twin.path.display(), path.display());
            }
        }
        Ok(files)
    }

    /// Replaces `old`, or adds a file.
    pub fn write(&self, root: &Path, id: &str, old: Option<&File>, bytes: Vec<u8>) -> Result<File> {
        let path = match old {
            Some(old) => old.path.clone(),
            None => root.join(self.folder).join(self.new_name(id, &bytes)?),
        };
        fs::create_dir_all(root.join(self.folder))?;
        // A new id must not land on another's file, as it can where case does not tell names apart.
        let mut options = fs::File::options();
        let opened = options.write(true).truncate(true).create_new(old.is_none()).open(&path);
        let written = opened.and_then(|mut file| file.write_all(&bytes));
        written.with_context(|| path.display().to_string())?;
        Ok(File::new(path, bytes))
    }

    /// A server keeps a definition that was saved as UTF-16 as UTF-8.
    fn as_stored(&self, bytes: Vec<u8>) -> Vec<u8> {
        let is_upload = matches!(self.route, "datasets" | "knowledge");
        match Encoding::for_bom(&bytes) {
            Some((encoding, _)) if encoding != UTF_8 && !is_upload => {
                encoding.decode(&bytes).0.into_owned().into()
            }
            _ => bytes,
        }
    }

    fn name_of(&self, path: &Path) -> Option<String> {
        let name = path.file_name()?.to_str()?;
        if self.extensions.is_empty() {
            return Some(name.to_owned());
        }
        let (stem, extension) = name.rsplit_once('.')?;
        self.extensions.contains(&&*extension.to_lowercase()).then(|| stem.to_owned())
    }

    /// Flows and agents say their id, whatever their file is called.
    fn own_id(&self, bytes: &[u8]) -> Option<String> {
        let text = str::from_utf8(bytes).ok().filter(|_| matches!(self.route, "flows" | "agents"));
        Some(Source::parse(text?).ok()?.root().get("id")?.as_text()?.into_owned())
    }

    fn new_name(&self, id: &str, bytes: &[u8]) -> Result<String> {
        if id.starts_with('.') || id.contains(['/', '\\', ':']) {
            bail!("the server's `{id}` cannot be the name of a file");
        }
        Ok(match (self.extensions, bytes.trim_ascii_start()) {
            ([], _) => id.to_owned(),
            ([only], _) => format!("{id}.{only}"),
            (_, [b'P', b'K', 3, 4, ..]) => format!("{id}.xlsx"),
            (_, [b'[' | b'{', ..]) => format!("{id}.json"),
            _ => format!("{id}.csv"),
        })
    }
}

const LEDGER_FORMAT: u32 = 1;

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
                Some(LedgerFile { format: LEDGER_FORMAT, workspaces: BTreeMap::new() })
            }
            bytes => serde_json::from_slice(&bytes?).ok(),
        };
        let saved = saved.filter(|saved| saved.format == LEDGER_FORMAT).with_context(|| {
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
        fs::create_dir_all(&self.folder)?;
        fs::write(self.folder.join(".gitignore"), "*\n")?;
        Ok(fs::write(self.folder.join("sync.json"), serde_json::to_vec_pretty(&self.saved)?)?)
    }
}
