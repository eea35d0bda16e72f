//! A workspace's files on disk, as a server knows them.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use cauce_json::Source;
use encoding_rs::{Encoding, UTF_8};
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

    /// Whether its files are as people have them, rather than definitions.
    pub fn is_upload(&self) -> bool {
        matches!(self.route, "datasets" | "knowledge")
    }

    /// A server keeps a definition that was saved as UTF-16 as UTF-8.
    fn as_stored(&self, bytes: Vec<u8>) -> Vec<u8> {
        match Encoding::for_bom(&bytes) {
            Some((encoding, _)) if encoding != UTF_8 && !self.is_upload() => {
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
