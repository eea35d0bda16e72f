//! An operation is declared once. Routing, the permission check, OpenAPI and MCP follow from it.

mod call;
mod input;
mod output;

use cauce_locale::phrase;
use futures_util::future::LocalBoxFuture;
use schemars::{JsonSchema, Schema, SchemaGenerator};

pub use call::{Call, Context};
pub use input::{Input, Limit, Nothing, Paging};
pub use output::{Created, Done, Encoded, Output, Page};

use crate::{MediaJob, Permission, Problem, Response, Result, Store};

pub(crate) const DEFAULT_BODY_LIMIT: usize = 1 << 20;
const PUBLIC_REQUESTS_PER_MINUTE: u32 = 600;

/// What a request or a response carries. Schemas are built only when a document asks for them.
#[derive(Clone, Copy)]
pub enum Shape {
    Empty,
    /// A JSON object, or a query string.
    Fields(Schemas),
    /// A user's JSON file, kept as it was written.
    File(Schemas),
    /// Bytes of this media type.
    Raw(&'static str),
}

#[derive(Clone, Copy)]
pub struct Schemas {
    pub(crate) inline: fn(&mut SchemaGenerator) -> Schema,
    pub(crate) reference: fn(&mut SchemaGenerator) -> Schema,
}

impl Schemas {
    pub const fn of<T: JsonSchema>() -> Self {
        Self { inline: T::json_schema, reference: SchemaGenerator::subschema_for::<T> }
    }
}

type InWorker = Box<dyn Fn(Context) -> LocalBoxFuture<'static, Result<Response>>>;
type InWorkspace = Box<dyn Fn(&Store, Call) -> Result<Response>>;

pub(crate) enum Handler {
    Worker(InWorker),
    Workspace(InWorkspace),
}

/// An operation that has no handler yet.
pub struct Route {
    pub method: &'static str,
    /// With `{name}` for each parameter.
    pub path: &'static str,
    /// Its `operationId`, and its name as an MCP tool.
    pub name: &'static str,
    pub permission: Permission,
    pub(crate) about: &'static str,
    pub(crate) is_tool: bool,
    pub(crate) is_conditional: bool,
    pub(crate) body_limit: usize,
    pub(crate) per_minute: Option<u32>,
    pub(crate) media: Option<MediaJob>,
}

impl Route {
    /// Describes it to people and to models. The first sentence is its summary.
    pub fn about(self, about: &'static str) -> Self {
        Self { about, ..self }
    }

    /// Offers it through MCP too.
    pub fn tool(self) -> Self {
        Self { is_tool: true, ..self }
    }

    /// Says that it honours `If-Match`.
    pub fn conditional(self) -> Self {
        Self { is_conditional: true, ..self }
    }

    /// Takes bodies of up to this many bytes, instead of 1 MiB.
    pub fn body_limit(self, body_limit: usize) -> Self {
        Self { body_limit, ..self }
    }

    /// Takes this many requests a minute from one address. Public operations take 600 unless told.
    pub fn per_minute(self, requests: u32) -> Self {
        Self { per_minute: Some(requests), ..self }
    }

    /// Has the media module read the body first.
    pub(crate) fn through_media(self, media: Option<MediaJob>) -> Self {
        Self { media, ..self }
    }

    /// Runs `handler` in the Worker.
    pub fn run<I: Input, O: Output, F>(
        self,
        handler: impl Fn(Context, I) -> F + 'static,
    ) -> Operation
    where
        F: Future<Output = Result<O>> + 'static,
    {
        self.with::<I, O>(Handler::Worker(Box::new(move |mut context| {
            let work = I::read(&mut context.call.request).map(|input| handler(context, input));
            Box::pin(async move { work?.await?.respond() })
        })))
    }

    /// Runs `handler` in the caller's workspace, as one transaction.
    pub fn in_workspace<I: Input, O: Output>(
        self,
        handler: fn(&Store, &Call, I) -> Result<O>,
    ) -> Operation {
        self.with::<I, O>(Handler::Workspace(Box::new(move |store, mut call| {
            let input = I::read(&mut call.request)?;
            handler(store, &call, input)?.respond()
        })))
    }

    fn with<I: Input, O: Output>(self, handler: Handler) -> Operation {
        Operation { route: self, input: I::SHAPE, output: O::SHAPE, statuses: O::STATUSES, handler }
    }

    /// Whether its input is the query string rather than the body.
    pub(crate) fn takes_query(&self) -> bool {
        matches!(self.method, "GET" | "DELETE")
    }

    pub(crate) fn param_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.path.split('/').filter_map(param_name)
    }

    pub(crate) fn matches(&self, path: &str) -> bool {
        let mut segments = path.split('/');
        let fits = self.path.split('/').all(|expected| {
            segments.next().is_some_and(|segment| match param_name(expected) {
                Some(_) => !segment.is_empty(),
                None => segment == expected,
            })
        });
        fits && segments.next().is_none()
    }

    /// The parameters of a path that it [matches](Self::matches).
    pub(crate) fn params(&self, path: &str) -> Result<Vec<(String, String)>> {
        let pairs = self.path.split('/').zip(path.split('/'));
        pairs
            .filter_map(|(expected, segment)| Some((param_name(expected)?, segment)))
            .map(|(name, segment)| {
                match percent_encoding::percent_decode_str(segment).decode_utf8() {
                    Ok(value) => Ok((name.to_owned(), value.into_owned())),
                    Err(_) => Err(Problem::invalid(phrase!(
                        "the {name} in the path is not UTF-8",
                        "el valor de {name} en la ruta no es UTF-8"
                    ))),
                }
            })
            .collect()
    }
}

fn param_name(segment: &str) -> Option<&str> {
    segment.strip_prefix('{')?.strip_suffix('}')
}

/// A row of the table.
pub struct Operation {
    pub route: Route,
    pub(crate) input: Shape,
    pub(crate) output: Shape,
    pub(crate) statuses: &'static [u16],
    pub(crate) handler: Handler,
}

impl Operation {
    /// Offers it through MCP too.
    pub(crate) fn tool(self) -> Self {
        Self { route: self.route.tool(), ..self }
    }

    pub fn get(path: &'static str, name: &'static str, permission: Permission) -> Route {
        Self::route("GET", path, name, permission)
    }

    pub fn post(path: &'static str, name: &'static str, permission: Permission) -> Route {
        Self::route("POST", path, name, permission)
    }

    pub fn put(path: &'static str, name: &'static str, permission: Permission) -> Route {
        Self::route("PUT", path, name, permission)
    }

    pub fn delete(path: &'static str, name: &'static str, permission: Permission) -> Route {
        Self::route("DELETE", path, name, permission)
    }

    pub fn route(
        method: &'static str,
        path: &'static str,
        name: &'static str,
        permission: Permission,
    ) -> Route {
        Route {
            method,
            path,
            name,
            permission,
            about: "",
            is_tool: false,
            is_conditional: false,
            body_limit: DEFAULT_BODY_LIMIT,
            media: None,
            per_minute: (permission == Permission::Public).then_some(PUBLIC_REQUESTS_PER_MINUTE),
        }
    }
}
