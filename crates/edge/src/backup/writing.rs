//! Restoring a backup. Nothing runs until its last part is in, so writing a part twice is harmless.

use cauce_api::backup::{self, Piece};
use cauce_api::{Context, FIRST_WORKSPACE, Problem, Result, token};
use cauce_locale::phrase;
use futures_util::{StreamExt, TryStreamExt, stream};
use schemars::JsonSchema;
use serde::Serialize;

use super::{AT_ONCE, Content, FORMAT, Inside, Part, VERSIONS, vault};
use crate::customer::{Copied, Restore};
use crate::errand;
use crate::list::{self, Shard};
use crate::platform::Platform;

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "RestoreProgress")]
pub struct Progress {
    /// The `number` of the part to send next. Null once the server is restored.
    next: Option<u32>,
}

pub(super) async fn write(context: Context, part: Part) -> Result<Progress> {
    let platform: &Platform = context.host_as()?;
    let Inside { backup: id, number, content } = open(platform, part)?;
    let next = match backup::advance(platform, 0).await? {
        Some((other, _)) if other != id => {
            return Err(Problem::conflict(phrase!(
                "this server holds part of another backup; finish that one, or use a new server",
                "este servidor tiene parte de otra copia; termina esa, o usa un servidor nuevo"
            )));
        }
        None if backup::restored(platform).await?.as_ref() == Some(&id) => {
            let detail = phrase!(
                "this backup is already restored on this server",
                "esta copia ya está restaurada en este servidor"
            );
            return match content {
                Content::End => Ok(Progress { next: None }),
                _ => Err(Problem::new(409, "not_empty", detail)),
            };
        }
        progress => progress.map_or(0, |(_, next)| next),
    };
    if number < next {
        return Ok(Progress { next: Some(next) });
    }
    if number > next {
        return Err(Problem::conflict(phrase!(
            "this is part {number}, and the server needs part {next}",
            "esta es la parte {number}, y el servidor necesita la parte {next}"
        )));
    }
    match content {
        Content::Start { versions } => {
            if versions.iter().zip(VERSIONS).any(|(theirs, ours)| *theirs > ours) {
                return Err(too_new());
            }
            start(platform, &id).await?;
        }
        Content::List(shard, piece) => {
            shard.ask(platform, &list::Write { pieces: vec![piece], sleepers: Vec::new() }).await?;
        }
        Content::Customers(shard, copies) => customers(platform, &shard, copies).await?,
        Content::Tables(object, piece) => backup::write(platform, object, piece).await?,
        Content::End => return backup::open(platform).await.map(|()| Progress { next: None }),
    }
    let progress = backup::advance(platform, number + 1).await?;
    Ok(Progress { next: progress.map(|(_, next)| next) })
}

fn open(platform: &Platform, Part { format, number, sealed, hash, .. }: Part) -> Result<Inside> {
    if format != FORMAT {
        return Err(too_new());
    }
    if token::hash(&sealed) != hash {
        let detail = phrase!("part {number} is damaged", "la parte {number} está dañada");
        return Err(Problem::new(422, "damaged", detail));
    }
    let json = vault(platform).open_text(&sealed).ok_or_else(|| {
        let detail = phrase!(
            "this server's CAUCE_SECRET_KEY is not the one of the server that was backed up",
            "la CAUCE_SECRET_KEY de este servidor no es la del servidor que se copió"
        );
        Problem::new(422, "wrong_secret_key", detail)
    })?;
    Ok(serde_json::from_slice(&json)?)
}

fn too_new() -> Problem {
    let detail = phrase!(
        "this backup was made by a newer version of Cauce; upgrade the server",
        "esta copia es de una versión más nueva de Cauce; actualiza el servidor"
    );
    Problem::new(422, "too_new", detail)
}

async fn start(platform: &Platform, id: &str) -> Result<()> {
    backup::close(platform, id).await?;
    // Merely reading the lists gives them tables, of this version and not the backup's.
    let void = list::Write { pieces: vec![Piece::void()], sleepers: Vec::new() };
    for shard in Shard::all(FIRST_WORKSPACE) {
        shard.ask(platform, &void).await?;
    }
    Ok(())
}

async fn customers(platform: &Platform, shard: &Shard, copies: Vec<Copied>) -> Result<()> {
    let (mut rows, mut restores) = (list::Write::default(), Vec::new());
    for Copied { id, records, rows: piece, has_alarm } in copies {
        restores.push((id.object_name(&shard.workspace), Restore { records, has_alarm }));
        rows.pieces.push(piece);
        rows.sleepers.extend(has_alarm.then_some(id));
    }
    let restore = async |(name, restore): (String, Restore)| {
        errand::visit(platform, &name, &restore).await.map(drop)
    };
    stream::iter(restores).map(restore).buffer_unordered(AT_ONCE).try_collect::<()>().await?;
    shard.ask(platform, &rows).await
}
