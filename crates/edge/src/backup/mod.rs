//! Backing up a whole server and restoring it, in numbered parts that each fit one request.
//!
//! Objects cannot be listed, so the directory names the workspaces, their lists name the customers,
//! and each customer names its aliases. What is referred to is read after what refers to it: a
//! run's flow version is never missing.

mod reading;
mod writing;

use cauce_api::backup::{self, Piece};
use cauce_api::{Host, Object, Operation, Permission, Result, Vault, token};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::customer::{self, Copied};
use crate::list::{self, Shard};

/// The version of [`Part`] and of what it seals.
const FORMAT: u32 = 1;
const LARGEST_PART: usize = 24 << 20;
/// How many customers are read or written at a time.
const AT_ONCE: usize = 6;

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::get("/v1/backup", "read_backup", Permission::Server)
            .about(
                "Gives one part of a backup of the whole server. Ask again with its `next` as \
                 `after` until that is null, and keep every answer. Parts are encrypted with \
                 CAUCE_SECRET_KEY. `cauce-server backup` does all this.",
            )
            .run(reading::read),
        Operation::post("/v1/restore", "restore_backup", Permission::Server)
            .about(
                "Takes one part of a backup, as it was given, into a server that has never been \
                 used. Send part 0, and then the one that each answer asks for. Any part may be \
                 sent again, and the server answers 503 to all else until the last is in. \
                 `cauce-server restore` does all this.",
            )
            .body_limit(LARGEST_PART)
            .run(writing::write),
    ]
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "BackupPart")]
struct Part {
    /// Always 1.
    format: u32,
    /// The id that the parts of one backup share.
    backup: String,
    /// From 0.
    number: u32,
    sealed: String,
    /// The SHA-256 of `sealed` in base64url, which shows damage without the key.
    hash: String,
    /// Null on the last part.
    next: Option<String>,
}

/// What a part seals. It repeats the part's place, which can then not be changed.
#[derive(Serialize, Deserialize)]
struct Inside {
    backup: String,
    number: u32,
    content: Content,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Content {
    Start {
        versions: Versions,
    },
    /// Whatever a list object holds besides its customers' rows.
    List(Shard, Piece),
    Customers(Shard, Vec<Copied>),
    Tables(Object, Piece),
    End,
}

/// The stored formats of the directory, a workspace, a list and a customer.
type Versions = [usize; 4];

const VERSIONS: Versions = {
    let [directory, workspace] = backup::VERSIONS;
    [directory, workspace, list::VERSION, customer::FORMAT as usize]
};

impl Part {
    fn new(host: &dyn Host, inside: Inside, next: Option<String>) -> Result<Self> {
        let sealed = vault(host).seal_text(host, &inside)?;
        let Inside { backup, number, .. } = inside;
        Ok(Self { format: FORMAT, backup, number, hash: token::hash(&sealed), sealed, next })
    }
}

/// No workspace has this id, so nothing else is sealed with the same key.
fn vault(host: &dyn Host) -> Vault {
    Vault::new(host.settings(), "/backup")
}
