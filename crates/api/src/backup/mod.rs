//! What a backup and a restore ask of the directory and the workspaces. The operations are the
//! host's, which has more objects to copy.

mod gate;
pub mod tables;

use serde::{Deserialize, Serialize};

pub use gate::RESTORING;
pub use tables::{Bookmark, Piece};

use crate::errand::{DIRECTORY_MIGRATIONS, Errand, Runner, WORKSPACE_MIGRATIONS, ask, runner};
use crate::{FIRST_WORKSPACE, Host, Object, Result, Store, token};

/// The stored formats of the directory and of a workspace.
pub const VERSIONS: [usize; 2] = [DIRECTORY_MIGRATIONS.len(), WORKSPACE_MIGRATIONS.len()];

pub(crate) fn errands() -> Vec<Runner> {
    vec![runner::<Read>(), runner::<NextWorkspace>()]
}

/// These run on a database as it is: closed, and not migrated.
pub(crate) fn restoring_errands() -> Vec<Runner> {
    vec![
        runner::<gate::RequireEmpty>(),
        runner::<gate::Close>(),
        runner::<gate::Advance>(),
        runner::<gate::Open>(),
        runner::<gate::Restored>(),
        runner::<Write>(),
    ]
}

/// The first workspace whose id comes after that one.
pub async fn workspace_after(host: &dyn Host, id: &str) -> Result<Option<String>> {
    ask(host, Object::Directory, &NextWorkspace(id.to_owned())).await
}

pub async fn read(
    host: &dyn Host,
    object: Object,
    from: Option<Bookmark>,
) -> Result<(Piece, Option<Bookmark>)> {
    ask(host, object, &Read(from)).await
}

pub async fn write(host: &dyn Host, object: Object, piece: Piece) -> Result<()> {
    ask(host, object, &Write(piece)).await
}

/// The directory is last, since the restore is under way for as long as it is closed.
fn gates() -> [Object; 2] {
    [Object::Workspace(FIRST_WORKSPACE.to_owned()), Object::Directory]
}

/// Starts to restore the backup with that id, unless the server has been used.
pub async fn close(host: &dyn Host, backup: &str) -> Result<()> {
    ask(host, Object::Directory, &gate::RequireEmpty).await?;
    for object in gates() {
        ask(host, object, &gate::Close(backup.to_owned())).await?;
    }
    Ok(())
}

/// The backup that is being restored, and the part that it needs next: `next` at least.
pub async fn advance(host: &dyn Host, next: u32) -> Result<Option<(String, u32)>> {
    ask(host, Object::Directory, &gate::Advance(next)).await
}

pub async fn restored(host: &dyn Host) -> Result<Option<String>> {
    ask(host, Object::Directory, &gate::Restored).await
}

pub async fn open(host: &dyn Host) -> Result<()> {
    for object in gates() {
        ask(host, object, &gate::Open).await?;
    }
    Ok(())
}

#[derive(Serialize, Deserialize)]
struct NextWorkspace(String);

impl Errand for NextWorkspace {
    type Answer = Option<String>;

    fn run(self, store: &Store) -> Result<Option<String>> {
        store.one("SELECT min(id) FROM workspaces WHERE id > ?", &[&self.0])
    }
}

#[derive(Serialize, Deserialize)]
struct Read(Option<Bookmark>);

impl Errand for Read {
    type Answer = (Piece, Option<Bookmark>);

    /// Only definitions span rows. Keys, sessions and counts may go on changing during a copy.
    fn run(self, store: &Store) -> Result<Self::Answer> {
        let definitions = "SELECT tag || (SELECT ifnull(group_concat(id || etag), '') FROM files)
            FROM revision";
        let stamp = match store.workspace.is_empty() {
            true => String::new(),
            false => token::hash(store.one::<String>(definitions, &[])?),
        };
        tables::read(&*store.sql, stamp, None, self.0)
    }
}

#[derive(Serialize, Deserialize)]
struct Write(Piece);

impl Errand for Write {
    type Answer = ();

    fn run(self, store: &Store) -> Result<()> {
        self.0.write(&*store.sql)
    }
}
