//! Keeps a server closed while it is restored, so that nobody meets half of it. Everything needs
//! the directory or the first workspace, so those two are the ones that close.

use cauce_locale::phrase;
use serde::{Deserialize, Serialize};

use super::Piece;
use crate::errand::Errand;
use crate::{Problem, Result, Store};

/// It exists only while the object is closed.
pub(super) const TABLE: &str = "restoring";
/// The code of the problem that a closed server answers with.
pub const RESTORING: &str = "restoring";

const USED_DIRECTORY: &str = "SELECT 1 FROM accounts UNION ALL SELECT count(*) FROM workspaces
    HAVING count(*) > 1 LIMIT 1";
const USED_WORKSPACE: &str = "SELECT 1 FROM revision WHERE tag <> ''
    OR EXISTS (SELECT 1 FROM files) OR EXISTS (SELECT 1 FROM keys)
    OR EXISTS (SELECT 1 FROM invitations) OR EXISTS (SELECT 1 FROM counted)";

impl Store {
    fn is_closed(&self) -> Result<bool> {
        self.sql.has_table(TABLE)
    }

    pub(crate) fn require_open(&self) -> Result<()> {
        if !self.is_closed()? {
            return Ok(());
        }
        let detail = phrase!(
            "the server is being restored; if that was cut off, run the restore again",
            "el servidor se está restaurando; si eso se interrumpió, repite la restauración"
        );
        Err(Problem::new(503, RESTORING, detail))
    }
}

#[derive(Serialize, Deserialize)]
pub struct RequireEmpty;

impl Errand for RequireEmpty {
    type Answer = ();

    fn run(self, store: &Store) -> Result<()> {
        if store.is_closed()? {
            return Ok(());
        }
        store.prepare()?;
        if !store
            .any(if store.workspace.is_empty() { USED_DIRECTORY } else { USED_WORKSPACE }, &[])?
        {
            return Ok(());
        }
        let detail = phrase!(
            "this server already has people, keys or definitions; restore into a new one",
            "este servidor ya tiene personas, claves o definiciones; restaura en uno nuevo"
        );
        Err(Problem::new(409, "not_empty", detail))
    }
}

/// Closes an empty object for the backup with this id.
#[derive(Serialize, Deserialize)]
pub struct Close(pub String);

impl Errand for Close {
    type Answer = ();

    fn run(self, store: &Store) -> Result<()> {
        RequireEmpty.run(store)?;
        Piece::void().write(&*store.sql)?;
        store.run(
            "CREATE TABLE IF NOT EXISTS restoring AS SELECT ? AS backup, 0 AS next",
            &[&self.0],
        )
    }
}

#[derive(Serialize, Deserialize)]
pub struct Open;

impl Errand for Open {
    type Answer = ();

    fn run(self, store: &Store) -> Result<()> {
        if !store.is_closed()? {
            return Ok(());
        }
        store.run("DROP TABLE IF EXISTS restored", &[])?;
        store.run("CREATE TABLE restored AS SELECT backup FROM restoring", &[])?;
        store.run("DROP TABLE restoring", &[])
    }
}

/// Answers with the id of the backup that this server came from.
#[derive(Serialize, Deserialize)]
pub struct Restored;

impl Errand for Restored {
    type Answer = Option<String>;

    fn run(self, store: &Store) -> Result<Option<String>> {
        if !store.sql.has_table("restored")? {
            return Ok(None);
        }
        store.first("SELECT backup FROM restored", &[])
    }
}

/// Notes that the parts before this one are in. It answers with the backup that is being restored,
/// if any, and the part that it needs next.
#[derive(Serialize, Deserialize)]
pub struct Advance(pub u32);

impl Errand for Advance {
    type Answer = Option<(String, u32)>;

    fn run(self, store: &Store) -> Result<Self::Answer> {
        if !store.is_closed()? {
            return Ok(None);
        }
        store.run("UPDATE restoring SET next = ?1 WHERE next < ?1", &[&self.0])?;
        store.first("SELECT backup, next FROM restoring", &[])
    }
}
