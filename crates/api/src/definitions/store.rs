//! Files in the workspace's database.

use cauce_agent::NAME_MARKS;
use cauce_json::read_file;
use cauce_locale::phrase;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{FileKind, Kind, Saved, Tree};
use crate::http::text;
use crate::{Call, Problem, Request, Result, Store, token};

/// A row holds 2 MB.
const CHUNK_BYTES: usize = 1 << 20;
const MOST_FILES_OF_A_KIND: u32 = 5_000;

/// Names the bytes of a file, or the text that the media module made of them.
#[derive(Serialize, Deserialize)]
pub struct Blob(String);

impl Blob {
    pub fn original(kind: FileKind, id: &str) -> Self {
        Self(format!("{kind}/{id}"))
    }

    pub fn extracted(kind: FileKind, id: &str) -> Self {
        Self(format!("{kind}/{id}/text"))
    }

    pub fn read(&self, store: &Store) -> Result<Vec<u8>> {
        store.bytes("SELECT bytes FROM chunks WHERE name = ? ORDER BY part", &[&self.0])
    }

    pub fn text(&self, store: &Store) -> Result<String> {
        String::from_utf8(self.read(store)?).map_err(Problem::internal)
    }

    pub fn write(&self, store: &Store, bytes: &[u8]) -> Result<()> {
        store.run("DELETE FROM chunks WHERE name = ?", &[&self.0])?;
        (0u32..).zip(bytes.chunks(CHUNK_BYTES)).try_for_each(|(part, chunk)| {
            store.run("INSERT INTO chunks VALUES (?, ?, ?)", &[&self.0, &part, &chunk])
        })
    }
}

impl Store {
    pub(crate) fn find_etag(&self, kind: FileKind, id: &str) -> Result<Option<String>> {
        self.first("SELECT etag FROM files WHERE kind = ? AND id = ?", &[&kind, &id])
    }

    pub(crate) fn etag(&self, kind: FileKind, id: &str) -> Result<String> {
        self.find_etag(kind, id)?.ok_or_else(|| kind.not_found(id))
    }

    pub(crate) fn text(&self, kind: FileKind, id: &str) -> Result<String> {
        self.etag(kind, id)?;
        Blob::original(kind, id).text(self)
    }

    pub(crate) fn ids(&self, kind: FileKind) -> Result<Vec<String>> {
        self.all("SELECT id FROM files WHERE kind = ? ORDER BY id", &[&kind])
    }

    /// The id and text of every file of a kind.
    pub(crate) fn texts(&self, kind: FileKind) -> Result<Vec<(String, String)>> {
        let read = |id: String| Blob::original(kind, &id).text(self).map(|text| (id, text));
        self.ids(kind)?.into_iter().map(read).collect()
    }

    /// Every JSON file of a kind, by its id.
    pub(crate) fn files<T: DeserializeOwned, Map: FromIterator<(String, T)>>(
        &self,
        kind: FileKind,
    ) -> Result<Map> {
        self.texts(kind)?.into_iter().map(|(id, text)| Ok((id, read_file(&text)?))).collect()
    }

    /// Saves a file, unless the request's `If-Match` or `If-None-Match` forbids it.
    pub(crate) fn save<K: Kind>(&self, call: &Call, id: &str, bytes: &[u8]) -> Result<Saved> {
        K::authorize(self, call, id)?;
        self.require_unchanged(&call.request, K::KIND, id)?;
        self.overwrite::<K>(call, id, bytes)
    }

    /// Changes part of a JSON file.
    pub(crate) fn edit<K: Kind>(
        &self,
        call: &Call,
        id: &str,
        change: impl FnOnce(&mut Tree) -> Result<()>,
    ) -> Result<Saved> {
        let mut tree = Tree::parse(&self.text(K::KIND, id)?)?;
        change(&mut tree)?;
        self.save::<K>(call, id, tree.write()?.as_bytes())
    }

    pub(super) fn overwrite<K: Kind>(&self, call: &Call, id: &str, bytes: &[u8]) -> Result<Saved> {
        if bytes.len() > K::LARGEST {
            return Err(Problem::too_large(phrase!(
                "the file is over {} bytes",
                "el archivo ocupa más de {} bytes",
                K::LARGEST
            )));
        }
        let is_new = self.admit(K::KIND, id)?;
        let extracted = K::MEDIA.map(|_| call.extracted.as_str());
        let (summary, links) = K::inspect(id, extracted.map_or_else(|| text(bytes), Ok)?)?;
        self.link(&call.actor, K::KIND, id, &links)?;
        Blob::original(K::KIND, id).write(self, bytes)?;
        if let Some(text) = extracted {
            Blob::extracted(K::KIND, id).write(self, text.as_bytes())?;
        }
        let etag = etag_of(bytes);
        self.record(call, K::KIND, id, &etag, &summary)?;
        let missing = self.missing(K::KIND, id)?;
        let mut saved = Saved { id: id.to_owned(), etag, is_new, missing, problems: None };
        K::saved(self, call, &mut saved)?;
        Ok(saved)
    }

    /// Whether the file is new. Refuses a new one with an unusable id, or past the limit.
    pub(super) fn admit(&self, kind: FileKind, id: &str) -> Result<bool> {
        if self.find_etag(kind, id)?.is_some() {
            return Ok(false);
        }
        check_id(kind, id)?;
        let count: u32 = self.one("SELECT count(*) FROM files WHERE kind = ?", &[&kind])?;
        match count < MOST_FILES_OF_A_KIND {
            true => Ok(true),
            false => Err(Problem::conflict(phrase!(
                "a workspace holds at most {MOST_FILES_OF_A_KIND} files of each kind",
                "un espacio de trabajo admite hasta {MOST_FILES_OF_A_KIND} archivos de cada tipo"
            ))),
        }
    }

    pub(super) fn record(
        &self,
        call: &Call,
        kind: FileKind,
        id: &str,
        etag: &str,
        summary: &impl Serialize,
    ) -> Result<()> {
        self.run(
            "REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?)",
            &[&kind, &id, &etag, &self.now(), &call.actor.name, &serde_json::to_string(summary)?],
        )?;
        self.note_change(kind)
    }

    pub(super) fn delete(&self, call: &Call, kind: FileKind, id: &str) -> Result<()> {
        self.etag(kind, id)?;
        self.require_unchanged(&call.request, kind, id)?;
        self.require_unused(kind, id)?;
        self.run("DELETE FROM files WHERE kind = ? AND id = ?", &[&kind, &id])?;
        self.run("DELETE FROM links WHERE kind = ? AND id = ?", &[&kind, &id])?;
        Blob::original(kind, id).write(self, &[])?;
        Blob::extracted(kind, id).write(self, &[])?;
        self.note_change(kind)
    }

    /// Drafts and tests are never served, so saving one leaves the isolates' caches alone.
    fn note_change(&self, kind: FileKind) -> Result<()> {
        match kind {
            FileKind::Flow | FileKind::Test => Ok(()),
            _ => self.raise_revision(),
        }
    }

    /// Has every isolate load what it serves again.
    pub(crate) fn raise_revision(&self) -> Result<()> {
        self.run("UPDATE revision SET tag = ?", &[&token::id(&*self.host)])
    }

    pub(super) fn require_unchanged(
        &self,
        request: &Request,
        kind: FileKind,
        id: &str,
    ) -> Result<()> {
        let current: Option<(String, String, String)> = self.first(
            "SELECT etag, updated_by, updated_at FROM files WHERE kind = ? AND id = ?",
            &[&kind, &id],
        )?;
        let (wanted, unwanted) = (request.header("if-match"), request.header("if-none-match"));
        let file = kind.named(id);
        let detail = match current {
            None if wanted.is_some() => phrase!("the {file} was deleted", "alguien eliminó {file}"),
            Some((etag, ..)) if unwanted.is_some_and(|tags| lists(tags, &etag)) => {
                phrase!(
                    "the {file} already exists; read it, then save with its etag",
                    "ya existe {file}"
                )
            }
            Some((etag, by, at)) if wanted.is_some_and(|tags| !lists(tags, &etag)) => {
                phrase!(
                    "the {file} was changed by {by} at {at}; read it again",
                    "{by} cambió {file} ({at}); carga la última versión"
                )
            }
            _ => return Ok(()),
        };
        Err(Problem::new(412, "stale", detail))
    }
}

pub(super) fn etag_of(bytes: &[u8]) -> String {
    format!("\"{}\"", token::hash(bytes))
}

/// Proxies that compress a response weaken its tag, and people drop the quotes.
fn lists(tags: &str, etag: &str) -> bool {
    let mut tags = tags.split(',').map(|tag| tag.trim().trim_start_matches("W/").trim_matches('"'));
    tags.any(|tag| tag == "*" || tag == etag.trim_matches('"'))
}

fn check_id(kind: FileKind, id: &str) -> Result<()> {
    let marks = match kind {
        FileKind::Secret => "_-",
        FileKind::Knowledge | FileKind::Dataset | FileKind::Skill | FileKind::Test => NAME_MARKS,
        _ => "_-.",
    };
    cauce_agent::check_id(&kind.to_string(), id, marks).map_err(Problem::invalid)
}
