//! `cauce push` and `cauce pull`: a folder and a server's workspace, kept in step.
//!
//! Each file is compared three ways: as it is here, as it is there, and as it was when the two last
//! agreed. So neither command replaces a change that the other side has not seen.

mod folder;
mod ledger;
mod pull;
mod push;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, bail};

pub use pull::Pull;
pub use push::Push;

use self::folder::{File, KINDS, Kind};
use self::ledger::Ledger;
use crate::server::{Remote, Server};

#[derive(clap::Args)]
struct Ends {
    /// The workspace's folder.
    #[arg(default_value = ".")]
    folder: PathBuf,
    #[command(flatten)]
    remote: Remote,
    /// Replace what changed on the other side too.
    #[arg(long)]
    force: bool,
}

/// One file, on either side or both.
struct Pair {
    kind: &'static Kind,
    id: String,
    here: Option<File>,
    /// Its tag on the server.
    there: Option<String>,
}

impl Pair {
    fn name(&self) -> String {
        format!("{}/{}", self.kind.route, self.id)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Push,
    Pull,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verdict {
    Same,
    Send,
    /// Only the receiving side changed it.
    Keep,
    Conflict,
}

fn judge(sender: &str, receiver: Option<&str>, agreed: Option<&str>) -> Verdict {
    match receiver {
        Some(receiver) if receiver == sender => Verdict::Same,
        None => Verdict::Send,
        _ if receiver == agreed => Verdict::Send,
        _ if Some(sender) == agreed => Verdict::Keep,
        _ => Verdict::Conflict,
    }
}

struct Session {
    server: Server,
    ledger: Ledger,
    pairs: Vec<(Pair, Verdict)>,
}

impl Ends {
    /// Judges every file that the sending side has, and fails if any is in conflict.
    fn compare(&self, direction: Direction) -> Result<Session> {
        let server = self.remote.server();
        let mut ledger = Ledger::open(&self.folder, server.identity()?)?;
        let mut pairs = Vec::new();
        for kind in &KINDS {
            for pair in self.pairs(kind, &server)? {
                let (here, there) =
                    (pair.here.as_ref().map(|file| &*file.tag), pair.there.as_deref());
                let (sender, receiver) = match direction {
                    Direction::Push => (here, there),
                    Direction::Pull => (there, here),
                };
                let Some(sender) = sender else { continue };
                let verdict = match judge(sender, receiver, ledger.get(&pair.name())) {
                    Verdict::Keep | Verdict::Conflict if self.force => Verdict::Send,
                    verdict => verdict,
                };
                if verdict == Verdict::Same {
                    ledger.set(pair.name(), sender);
                }
                pairs.push((pair, verdict));
            }
        }
        let conflicts = pairs.iter().filter(|(_, verdict)| *verdict == Verdict::Conflict);
        let conflicts: Vec<_> = conflicts.map(|(pair, _)| pair.name()).collect();
        if !conflicts.is_empty() {
            bail!(
                "these changed both here and on the server, so nothing was transferred:\n  {}\n\
                 Pull into another folder to compare them, or add --force to replace them.",
                conflicts.join("\n  ")
            );
        }
        Ok(Session { server, ledger, pairs })
    }

    fn pairs(&self, kind: &'static Kind, server: &Server) -> Result<Vec<Pair>> {
        let mut tags: BTreeMap<_, _> =
            server.list(kind.route)?.into_iter().map(|item| (item.id, item.etag)).collect();
        let mut pairs = Vec::new();
        for (id, file) in kind.read(&self.folder)? {
            pairs.push(Pair { kind, there: tags.remove(&id), id, here: Some(file) });
        }
        pairs.extend(tags.into_iter().map(|(id, tag)| Pair {
            kind,
            id,
            here: None,
            there: Some(tag),
        }));
        Ok(pairs)
    }
}
