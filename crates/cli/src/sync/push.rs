//! `cauce push`

use std::collections::BTreeSet;
use std::env;

use anyhow::{Context, Result, bail, ensure};
use cauce_agent::{NAME_MARKS, check_id};
use cauce_flow::Scenario;
use cauce_media::{MAX_UPLOAD_BYTES, count_characters, read_document, read_table};
use serde_json::json;

use super::{Direction, Ends, Pair, Session, Verdict};
use crate::server::{Refusal, Saved, Server};
use crate::{diagnostic::Diagnostic, files, folder::Folder, output};

#[derive(clap::Args)]
pub struct Push {
    #[command(flatten)]
    ends: Ends,
    /// Publish the folder's flows too, if they differ from what is published.
    #[arg(long)]
    publish: bool,
    /// Publish although saved tests fail.
    #[arg(long, requires = "publish")]
    ignore_tests: bool,
    /// Set a secret from the environment variable of that name.
    #[arg(long = "secret", value_name = "NAME")]
    secrets: Vec<String>,
}

impl Push {
    pub fn run(self) -> Result<()> {
        Folder::open(&self.ends.folder)?;
        for test in files::with_extension(&self.ends.folder.join("tests"), "json")? {
            files::parsed(&test, Scenario::read_all)?;
        }
        let value =
            |name| env::var(name).with_context(|| format!("the variable {name} is not set"));
        let values = self.secrets.iter().map(value).collect::<Result<Vec<_>>>()?;
        let mut session = self.ends.compare(Direction::Push)?;
        let set_secrets = |server: &Server| {
            self.secrets.iter().zip(&values).try_for_each(|(name, value)| {
                let body = json!({"value": value}).to_string();
                let saved = server.send("PUT", &["secrets", name], None, body.as_bytes());
                saved.map(drop).with_context(|| format!("the secret {name}"))
            })
        };
        let rehearsal = session.server.dry_run();
        set_secrets(&rehearsal)?;
        for (pair, verdict) in &session.pairs {
            match pair.here.as_ref().filter(|_| pair.kind.is_upload() && *verdict == Verdict::Send)
            {
                Some(file) => {
                    vet(pair, &file.bytes).with_context(|| file.path.display().to_string())?
                }
                None => drop(save(&rehearsal, pair, *verdict)?),
            }
        }
        set_secrets(&session.server)?;
        let sent = send(&mut session);
        session.ledger.save()?;
        sent?;
        match self.publish {
            true => publish(&session, self.ignore_tests),
            false => Ok(()),
        }
    }
}

/// Uploads are most of the bytes, so the server's rules for them are applied here.
fn vet(Pair { kind, id, .. }: &Pair, bytes: &[u8]) -> Result<()> {
    check_id("file", id, NAME_MARKS)?;
    ensure!(bytes.len() <= MAX_UPLOAD_BYTES, "the file is over {MAX_UPLOAD_BYTES} bytes");
    match kind.route {
        "datasets" => drop(read_table(bytes)?),
        _ => _ = count_characters(&read_document(bytes)?)?,
    }
    Ok(())
}

/// Saves a file, if it is one to send.
fn save(server: &Server, pair: &Pair, verdict: Verdict) -> Result<Option<Saved>> {
    let (Verdict::Send, Some(file)) = (verdict, &pair.here) else { return Ok(None) };
    let saved = server.save(pair.kind.route, &pair.id, pair.there.as_deref(), &file.bytes);
    saved.map(Some).with_context(|| file.path.display().to_string())
}

fn send(Session { server, ledger, pairs }: &mut Session) -> Result<()> {
    let (mut sent, mut missing) = (0, BTreeSet::new());
    for (pair, verdict) in &*pairs {
        if let Some(saved) = save(server, pair, *verdict)? {
            missing.extend(saved.missing.into_iter().map(|it| (it.kind, it.id)));
            ledger.set(pair.name(), &saved.etag);
            output::line(format!("saved {}", pair.name()))?;
            sent += 1;
        } else if *verdict == Verdict::Keep {
            output::line(format!("kept {}, which is newer on the server", pair.name()))?;
        }
    }
    for (_, name) in missing.iter().filter(|(kind, _)| kind == "secret") {
        output::line(format!(
            "the secret {name} is not set on the server; send it with --secret {name}"
        ))?;
    }
    output::line(format!("{sent} of {} files pushed", pairs.len()))?;
    Ok(())
}

/// A flow is refused until its subflows are published, so this goes round while it gets further.
fn publish(Session { server, pairs, .. }: &Session, ignore_tests: bool) -> Result<()> {
    let flows = server.list("flows")?.into_iter();
    let behind: BTreeSet<_> =
        flows.filter(|flow| flow.changed || flow.version.is_none()).map(|flow| flow.id).collect();
    let ours = pairs.iter().filter(|(pair, verdict)| {
        pair.kind.route == "flows" && *verdict != Verdict::Keep && behind.contains(&pair.id)
    });
    let mut waiting: Vec<&Pair> = ours.map(|(pair, _)| pair).collect();
    while !waiting.is_empty() {
        let mut refused = Vec::new();
        for pair in &waiting {
            refused.extend(publish_one(server, pair, ignore_tests)?.map(|errors| (*pair, errors)));
        }
        if refused.len() == waiting.len() {
            for error in refused.into_iter().flat_map(|(_, errors)| errors) {
                output::line(format!("{error}\n"))?;
            }
            bail!("{} could not be published", output::count(waiting.len(), "flow"));
        }
        waiting = refused.into_iter().map(|(pair, _)| pair).collect();
    }
    Ok(())
}

/// Gives the errors that refused it, if any did.
fn publish_one(
    server: &Server,
    pair: &Pair,
    ignore_tests: bool,
) -> Result<Option<Vec<Diagnostic>>> {
    let Some(file) = &pair.here else { return Ok(None) };
    match server.publish(&pair.id, &file.tag, ignore_tests) {
        Ok(version) => {
            output::line(format!("published {} as version {version}", pair.name()))?;
            Ok(None)
        }
        Err(error) => match error.downcast_ref() {
            Some(Refusal { problems, .. }) if !problems.is_empty() => {
                let text = String::from_utf8_lossy(&file.bytes);
                let errors = problems.iter().filter(|problem| problem.is_error());
                Ok(Some(errors.map(|it| Diagnostic::of_problem(&file.path, &text, it)).collect()))
            }
            _ => Err(error.context(pair.name())),
        },
    }
}
