//! What each file names, and so what is missing, what is in use and where secrets go.

use cauce_agent::{Document, SecretUse};
use cauce_locale::{Phrase, phrase};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::FileKind;
use crate::{Actor, Problem, Result, Store};

/// A file of the workspace.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "FileReference")]
pub struct Reference {
    pub kind: FileKind,
    pub id: String,
}

pub struct Link {
    kind: FileKind,
    id: String,
    /// Where a secret is sent; empty if it stays on the server.
    origin: Option<String>,
}

impl Link {
    pub fn to(kind: FileKind, id: impl Into<String>) -> Self {
        Self { kind, id: id.into(), origin: None }
    }
}

impl From<SecretUse> for Link {
    fn from(SecretUse { secret, origin }: SecretUse) -> Self {
        Self { origin: Some(origin), ..Self::to(FileKind::Secret, secret) }
    }
}

impl Store {
    /// Replaces a file's links.
    pub(super) fn link(&self, actor: &Actor, kind: FileKind, id: &str, to: &[Link]) -> Result<()> {
        for Link { id: secret, origin, .. } in to {
            origin.iter().try_for_each(|origin| self.require_origin(actor, secret, origin))?;
        }
        self.replace_links(kind, id, false, to)
    }

    /// Replaces the links of a flow's published version.
    pub(super) fn link_published(&self, flow: &str, to: &[Link]) -> Result<()> {
        self.replace_links(FileKind::Flow, flow, true, to)
    }

    fn replace_links(&self, kind: FileKind, id: &str, published: bool, to: &[Link]) -> Result<()> {
        let published = u32::from(published);
        self.run(
            "DELETE FROM links WHERE kind = ? AND id = ? AND published = ?",
            &[&kind, &id, &published],
        )?;
        to.iter().try_for_each(|link| {
            self.run(
                "INSERT INTO links VALUES (?, ?, ?, ?, ?, ?)",
                &[&kind, &id, &published, &link.kind, &link.id, &link.origin],
            )
        })
    }

    /// What a file names that does not exist.
    pub(super) fn missing(&self, kind: FileKind, id: &str) -> Result<Vec<Reference>> {
        let mut missing: Vec<Reference> = self.all(
            "SELECT DISTINCT target_kind, target FROM links
             WHERE kind = ? AND id = ? AND NOT published AND NOT EXISTS
               (SELECT 1 FROM files WHERE files.kind = target_kind AND files.id = target)
             ORDER BY 1, 2",
            &[&kind, &id],
        )?;
        if missing.iter().any(|it| it.kind == FileKind::Knowledge) {
            let ids = self.ids(FileKind::Knowledge)?;
            let names = Document::by_name(ids.iter().map(String::as_str));
            missing.retain(|it| it.kind != FileKind::Knowledge || !names.contains_key(&*it.id));
        }
        Ok(missing)
    }

    /// The links that lead to a file: its id, and for a document perhaps its stem.
    pub(super) fn names(&self, kind: FileKind, id: &str) -> Result<Vec<String>> {
        let (FileKind::Knowledge, Some((stem, _))) = (kind, id.rsplit_once('.')) else {
            return Ok(vec![id.to_owned()]);
        };
        // Every id that could claim the stem: `/` comes right after `.`.
        let rivals: Vec<String> = self.all(
            "SELECT id FROM files WHERE kind = ?1 AND id >= ?2 AND id < ?2 || '/' ORDER BY id",
            &[&kind, &stem],
        )?;
        let owners = Document::by_name(rivals.iter().map(String::as_str));
        let stem = Some(stem).filter(|stem| owners.get(stem) == Some(&id));
        Ok(stem.into_iter().chain([id]).map(str::to_owned).collect())
    }

    /// The files that name this one.
    pub(super) fn users(&self, kind: FileKind, id: &str) -> Result<Vec<Reference>> {
        self.all(
            "SELECT DISTINCT kind, id FROM links WHERE target_kind = ?
             AND target IN (SELECT value FROM json_each(?)) ORDER BY 1, 2",
            &[&kind, &serde_json::to_string(&self.names(kind, id)?)?],
        )
    }

    /// Refuses to take away what something that is served cannot do without. Drafts and tests are
    /// not served, and an agent can do without anything in its lists.
    pub(super) fn require_unused(&self, kind: FileKind, id: &str) -> Result<()> {
        let users: Vec<Reference> = self.all(
            "SELECT DISTINCT kind, id FROM links WHERE target_kind = ? AND target = ?
             AND (published OR target_kind = 'secret' OR kind IN ('tool', 'channel')) ORDER BY 1, 2",
            &[&kind, &id],
        )?;
        if users.is_empty() {
            return Ok(());
        }
        let name = |user: &Reference| user.kind.named(&user.id).to_string();
        let users = Phrase::each(|| Vec::from_iter(users.iter().map(name)).join(", "));
        let detail =
            phrase!("the {} is used by {users}", "{} está en uso en {users}", kind.named(id));
        Err(Problem::new(409, "in_use", detail))
    }
}
