//! What operations answer.

use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Paging, Schemas, Shape};
use crate::http::JSON;
use crate::{Response, Result};

pub trait Output: 'static {
    const SHAPE: Shape;
    const STATUSES: &[u16] = &[200];

    fn respond(self) -> Result<Response>;
}

impl<T: Serialize + JsonSchema + 'static> Output for T {
    const SHAPE: Shape = Shape::Fields(Schemas::of::<T>());

    fn respond(self) -> Result<Response> {
        Response::json(200, &self)
    }
}

impl Output for Response {
    const SHAPE: Shape = Shape::Raw("*/*");

    fn respond(self) -> Result<Response> {
        Ok(self)
    }
}

/// 201, with what was made.
pub struct Created<T>(pub T);

impl<T: Serialize + JsonSchema + 'static> Output for Created<T> {
    const SHAPE: Shape = T::SHAPE;
    const STATUSES: &[u16] = &[201];

    fn respond(self) -> Result<Response> {
        Response::json(201, &self.0)
    }
}

/// A `T` that is already JSON, such as another object's answer: it need not be read to be passed on.
pub struct Encoded<T>(Vec<u8>, PhantomData<T>);

impl<T> Encoded<T> {
    pub fn new(json: impl Into<Vec<u8>>) -> Self {
        Self(json.into(), PhantomData)
    }

    pub fn read(&self) -> Result<T>
    where
        T: DeserializeOwned,
    {
        Ok(serde_json::from_slice(&self.0)?)
    }
}

impl<T: JsonSchema + 'static> Output for Encoded<T> {
    const SHAPE: Shape = Shape::Fields(Schemas::of::<T>());

    fn respond(self) -> Result<Response> {
        Ok(Response::new(200, JSON, self.0))
    }
}

/// 204.
pub struct Done;

impl Output for Done {
    const SHAPE: Shape = Shape::Empty;
    const STATUSES: &[u16] = &[204];

    fn respond(self) -> Result<Response> {
        Ok(Response::empty(204))
    }
}

/// A page of a list.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "{T}Page")]
pub struct Page<T> {
    pub items: Vec<T>,
    /// Pass it as `after` for the next page. Null on the last one.
    pub next: Option<String>,
}

impl<T> Page<T> {
    /// The page among `items`, which were read with [`Paging::rows`] as their limit.
    pub fn new(mut items: Vec<T>, paging: &Paging, cursor: impl Fn(&T) -> String) -> Self {
        let size = paging.size() as usize;
        let has_more = items.len() > size;
        items.truncate(size);
        Self { next: items.last().filter(|_| has_more).map(cursor), items }
    }

    pub fn try_map<U>(self, convert: impl FnMut(T) -> Result<U>) -> Result<Page<U>> {
        let items = self.items.into_iter().map(convert).collect::<Result<_>>()?;
        Ok(Page { items, next: self.next })
    }
}
