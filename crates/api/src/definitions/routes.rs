//! Listing, reading, saving and deleting, for every kind of file.

use std::marker::PhantomData;
use std::mem;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::store::etag_of;
use super::{Blob, FileKind, Kind, Reference, agents};
use crate::http::{JSON, to_utf8};
use crate::{
    Call, Done, Input, Limit, Nothing, Operation, Output, Page, Paging, Request, Response, Result,
    Shape, Store,
};

pub struct Routes {
    pub folder: &'static str,
    pub file: &'static str,
    pub param: &'static str,
    pub list: &'static str,
    pub get: &'static str,
    pub save: &'static str,
    pub delete: &'static str,
}

/// The four operations of a kind, given what to say about each.
pub fn crud<K: Kind>([listing, getting, saving, deleting]: [&'static str; 4]) -> [Operation; 4] {
    let (routes, [reads, saves, deletes]) = (K::ROUTES, K::PERMISSIONS);
    [
        Operation::get(routes.folder, routes.list, reads).about(listing).in_workspace(list::<K>),
        Operation::get(routes.file, routes.get, reads).about(getting).in_workspace(get::<K>),
        Operation::put(routes.file, routes.save, saves)
            .about(saving)
            .conditional()
            .body_limit(K::LARGEST)
            .through_media(K::MEDIA)
            .in_workspace(|store, call, file: File<K>| {
                store.save::<K>(call, call.param(K::ROUTES.param), &file.bytes).map(Tagged)
            }),
        Operation::delete(routes.file, routes.delete, deletes)
            .about(deleting)
            .conditional()
            .in_workspace(delete::<K>),
    ]
}

/// A file's bytes, in a request or a response.
pub struct File<K> {
    pub bytes: Vec<u8>,
    etag: Option<String>,
    kind: PhantomData<K>,
}

impl<K> File<K> {
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self { bytes: bytes.into(), etag: None, kind: PhantomData }
    }

    pub fn tagged(bytes: Vec<u8>) -> Self {
        Self { etag: Some(etag_of(&bytes)), ..Self::new(bytes) }
    }
}

impl<K: Kind> Input for File<K> {
    const SHAPE: Shape = K::SHAPE;

    fn read(request: &mut Request) -> Result<Self> {
        let bytes = mem::take(&mut request.body);
        Ok(Self::new(if K::MEDIA.is_some() { bytes } else { to_utf8(bytes) }))
    }
}

impl<K: Kind> Output for File<K> {
    const SHAPE: Shape = K::SHAPE;

    fn respond(self) -> Result<Response> {
        let media_type = if let Shape::Raw(media_type) = K::SHAPE { media_type } else { JSON };
        let response = Response::new(200, media_type, self.bytes);
        Ok(self.etag.into_iter().fold(response, |response, etag| response.with("etag", etag)))
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "SavedFile")]
pub struct Saved {
    pub id: String,
    /// Send it with the next change, to be told if someone else made one first.
    pub etag: String,
    pub is_new: bool,
    /// What the file names that the workspace does not have yet.
    pub missing: Vec<Reference>,
    /// For a flow, what `check` finds. Errors block publishing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problems: Option<Vec<cauce_flow::Problem>>,
}

/// With its tag in the `ETag` header too.
pub struct Tagged(pub Saved);

impl Output for Tagged {
    const SHAPE: Shape = Saved::SHAPE;

    fn respond(self) -> Result<Response> {
        Ok(Response::json(200, &self.0)?.with("etag", self.0.etag))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Filter {
    limit: Option<Limit>,
    /// The `next` of the page before.
    after: Option<String>,
    /// Only the one with this id.
    id: Option<String>,
    /// Only those that name this flow.
    flow: Option<String>,
}

impl Filter {
    pub fn only(id: &str) -> Self {
        Self { limit: None, after: None, id: Some(id.to_owned()), flow: None }
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "{S}Item")]
pub struct Item<S> {
    pub id: String,
    etag: String,
    updated_at: String,
    updated_by: String,
    /// The files that name it.
    used_by: Vec<Reference>,
    #[serde(flatten)]
    pub summary: S,
}

fn list<K: Kind>(store: &Store, call: &Call, filter: Filter) -> Result<Page<Item<K::Summary>>> {
    items(store, call, K::KIND, filter)?.try_map(|mut item| {
        K::refresh(store, call, &item.id, &mut item.summary)?;
        Ok(item)
    })
}

pub fn items<S: DeserializeOwned>(
    store: &Store,
    call: &Call,
    kind: FileKind,
    Filter { limit, after, id, flow }: Filter,
) -> Result<Page<Item<S>>> {
    let paging = Paging { limit, after };
    let visible = call.actor.agents().filter(|_| kind == FileKind::Agent);
    let visible = visible.map(|agents| serde_json::to_string(&agents)).transpose()?;
    let rows: Vec<(String, String, String, String, String)> = store.all(
        "SELECT id, etag, updated_at, updated_by, summary FROM files
         WHERE kind = ?1 AND id > ?2 AND (?3 IS NULL OR id = ?3)
         AND (?4 IS NULL OR id IN
           (SELECT id FROM links WHERE kind = ?1 AND target_kind = 'flow' AND target = ?4))
         AND (?5 IS NULL OR id IN (SELECT value FROM json_each(?5)))
         ORDER BY id LIMIT ?6",
        &[&kind, &paging.cursor(), &id, &flow, &visible, &paging.rows()],
    )?;
    Page::new(rows, &paging, |row| row.0.clone()).try_map(
        |(id, etag, updated_at, updated_by, summary)| {
            let mut used_by = store.users(kind, &id)?;
            used_by.retain(|it| it.kind != FileKind::Agent || call.actor.access(&it.id).is_some());
            let summary = serde_json::from_str(&summary)?;
            Ok(Item { id, etag, updated_at, updated_by, used_by, summary })
        },
    )
}

fn get<K: Kind>(store: &Store, call: &Call, _: Nothing) -> Result<File<K>> {
    let id = call.param(K::ROUTES.param);
    let etag = Some(store.etag(K::KIND, id)?);
    Ok(File { etag, ..File::new(Blob::original(K::KIND, id).read(store)?) })
}

fn delete<K: Kind>(store: &Store, call: &Call, _: Nothing) -> Result<Done> {
    let id = call.param(K::ROUTES.param);
    let names = store.names(K::KIND, id)?;
    store.delete(call, K::KIND, id)?;
    names.iter().try_for_each(|name| agents::forget(store, call, K::KIND, name))?;
    K::deleted(store, call, id).map(|()| Done)
}
