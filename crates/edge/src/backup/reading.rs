//! Making a backup. It changes nothing: where it has got to travels in each part's `next`.

use std::pin::pin;

use cauce_api::backup::tables::PIECE_BYTES;
use cauce_api::backup::{self, Bookmark};
use cauce_api::{Context, Object, Problem, Result, token};
use cauce_locale::phrase;
use futures_util::{StreamExt, TryStreamExt, stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{AT_ONCE, Content, Inside, Part, VERSIONS, vault};
use crate::address::CustomerId;
use crate::customer::{Copied, Mark, copy};
use crate::list::{self, Shard};
use crate::platform::Platform;

const CUSTOMERS_PER_PART: u32 = 100;

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "BackupPlace")]
pub struct Query {
    /// The `next` of the part before. Without it a new backup starts.
    after: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Cursor {
    backup: String,
    number: u32,
    place: Place,
}

impl Cursor {
    fn open(platform: &Platform, sealed: &str) -> Result<Self> {
        let cursor =
            vault(platform).open_text(sealed).and_then(|json| serde_json::from_slice(&json).ok());
        cursor.ok_or_else(|| {
            Problem::invalid(phrase!(
                "`after` must be the `next` of the part before",
                "`after` debe ser el `next` de la parte anterior"
            ))
        })
    }
}

#[derive(Serialize, Deserialize)]
enum Place {
    Start,
    List(Shard, Option<Bookmark>),
    /// After that customer.
    Customers(Shard, Option<CustomerId>),
    /// Within one who is too large for a part.
    Customer(Shard, CustomerId, Mark),
    Tables(Object, Option<Bookmark>),
    End,
}

pub(super) async fn read(context: Context, Query { after }: Query) -> Result<Part> {
    let platform: &Platform = context.host_as()?;
    let Cursor { backup, number, place } = match after.filter(|after| !after.is_empty()) {
        None => Cursor { backup: token::id(platform), number: 0, place: Place::Start },
        Some(after) => Cursor::open(platform, &after)?,
    };
    let (content, place) = step(platform, place).await?;
    let next = place.map(|place| Cursor { backup: backup.clone(), number: number + 1, place });
    let next = next.map(|next| vault(platform).seal_text(platform, &next)).transpose()?;
    Part::new(platform, Inside { backup, number, content }, next)
}

/// What is at a place, and the place after it.
async fn step(platform: &Platform, place: Place) -> Result<(Content, Option<Place>)> {
    let (content, next) = match place {
        Place::Start => {
            (Content::Start { versions: VERSIONS }, workspace_after(platform, "").await?)
        }
        Place::List(shard, from) => {
            let (piece, rest) = shard.ask(platform, &list::ReadTables(from)).await?;
            let next = match rest {
                Some(_) => Place::List(shard.clone(), rest),
                None => Place::Customers(shard.clone(), None),
            };
            (Content::List(shard, piece), next)
        }
        Place::Customers(shard, after) => {
            let roster = list::Roster { after, limit: CUSTOMERS_PER_PART };
            let ids = shard.ask(platform, &roster).await?;
            let is_last = ids.len() < CUSTOMERS_PER_PART as usize;
            customers(platform, shard, ids.into_iter().map(|id| (id, None)).collect(), is_last)
                .await?
        }
        Place::Customer(shard, id, mark) => {
            customers(platform, shard, vec![(id, Some(mark))], false).await?
        }
        Place::Tables(object, from) => {
            let (piece, rest) = backup::read(platform, object.clone(), from).await?;
            let next = match (&rest, &object) {
                (Some(_), _) => Place::Tables(object.clone(), rest),
                (None, Object::Workspace(id)) => workspace_after(platform, id).await?,
                (None, Object::Directory) => Place::End,
            };
            (Content::Tables(object, piece), next)
        }
        Place::End => return Ok((Content::End, None)),
    };
    Ok((content, Some(next)))
}

async fn workspace_after(platform: &Platform, id: &str) -> Result<Place> {
    Ok(match backup::workspace_after(platform, id).await? {
        Some(workspace) => Place::List(Shard::first(workspace), None),
        None => Place::Tables(Object::Directory, None),
    })
}

/// As many of these customers as fit in a part. `is_last` says that the shard has no others.
async fn customers(
    platform: &Platform,
    shard: Shard,
    wanted: Vec<(CustomerId, Option<Mark>)>,
    is_last: bool,
) -> Result<(Content, Place)> {
    let (mut all, mut size, mut next) = (Vec::new(), 0, None);
    {
        let read = async |(id, from): (CustomerId, _)| {
            copy(platform, &shard.workspace, &id, from).await.map(|found| (id, found))
        };
        let mut readings = pin!(stream::iter(wanted).map(read).buffered(AT_ONCE));
        while let Some((id, (copies, rest))) = readings.try_next().await? {
            size += copies.iter().map(Copied::size).sum::<usize>();
            all.extend(copies);
            let is_full = rest.is_some() || size > PIECE_BYTES;
            next = (is_full || !is_last).then(|| match rest {
                Some(mark) => Place::Customer(shard.clone(), id, mark),
                None => Place::Customers(shard.clone(), Some(id)),
            });
            if is_full {
                break;
            }
        }
    }
    let next = next.unwrap_or_else(|| match shard.next() {
        Some(shard) => Place::List(shard, None),
        None => Place::Tables(Object::Workspace(shard.workspace.clone()), None),
    });
    Ok((Content::Customers(shard, all), next))
}
