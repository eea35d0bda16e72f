//! The HTTP API as one table of operations, and the workspaces behind it.
//!
//! Routing, permission checks, the OpenAPI document and the MCP tools all follow from each
//! [`Operation`]. Nothing here knows the runtime: it comes in through [`Host`] and [`Sql`].

mod access;
pub mod backup;
mod cache;
mod definitions;
mod errand;
mod host;
mod html;
mod http;
mod limiter;
mod mcp;
mod oauth;
mod openapi;
mod people;
mod problem;
mod router;
mod sql;
mod table;
pub mod token;
mod vault;
mod voice;
mod workspace;

pub use access::{Access, Actor, FIRST_WORKSPACE, Permission, Role, Scope, name_of};
pub use definitions::{Study, WorkspaceSettings};
pub use host::{Host, MediaJob, Object, Outgoing, Pending, Settings};
pub use http::{Headers, Request, Response};
pub use problem::{Particulars, Problem, Result};
pub use router::Api;
pub use sql::{Cell, Param, Sql, Store};
pub use table::{
    Call, Context, Created, Done, Encoded, Input, Limit, Nothing, Operation, Output, Page, Paging,
    Route, Schemas, Shape,
};
pub use vault::Vault;
pub use workspace::{Served, Workspace};

fn operations() -> impl Iterator<Item = Operation> {
    definitions::operations()
        .chain(voice::operations())
        .chain(people::operations())
        .chain(openapi::operations())
        .chain(mcp::operations())
        .chain(oauth::operations())
}

fn errands() -> Vec<errand::Runner> {
    let groups = [
        backup::errands(),
        definitions::errands(),
        voice::errands(),
        people::errands(),
        workspace::errands(),
        oauth::errands(),
    ];
    groups.concat()
}
