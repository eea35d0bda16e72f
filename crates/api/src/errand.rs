//! Messages from the Worker to the objects that hold the data. Each is one transaction there.
//!
//! A message, like its answer, is a line of JSON followed by a body of bytes.

use std::any::type_name;
use std::cell::Cell;
use std::mem;
use std::rc::Rc;

use cauce_locale::phrase;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::table::Handler;
use crate::{Api, Call, Host, Object, Problem, Response, Result, Sql, Store};

pub(crate) const DIRECTORY_MIGRATIONS: &[&str] = &[include_str!("migrations/directory-1.sql")];
pub(crate) const WORKSPACE_MIGRATIONS: &[&str] = &[
    include_str!("migrations/workspace-1.sql"),
    include_str!("migrations/workspace-2.sql"),
    include_str!("migrations/workspace-3.sql"),
    include_str!("migrations/workspace-4.sql"),
];

/// A typed piece of work for an object.
pub(crate) trait Errand: Serialize + DeserializeOwned {
    type Answer: Serialize + DeserializeOwned;

    fn run(self, store: &Store) -> Result<Self::Answer>;
}

/// An errand's name, and how to run it from its JSON.
pub(crate) type Runner = (&'static str, fn(&Store, &[u8]) -> Result<Response>);

pub(crate) fn runner<E: Errand>() -> Runner {
    (type_name::<E>(), |store, body| {
        Response::json(200, &serde_json::from_slice::<E>(body)?.run(store)?)
    })
}

#[derive(Serialize, Deserialize)]
struct Head {
    /// Empty for the directory.
    workspace: String,
    /// The name of an errand or, with `call`, of an operation.
    name: String,
    call: Option<Call>,
    /// How many bytes at the end of the body are the call's extracted text.
    extracted: usize,
}

pub(crate) async fn ask<E: Errand>(
    host: &dyn Host,
    object: Object,
    errand: &E,
) -> Result<E::Answer> {
    let answer = send(host, object, type_name::<E>(), None, serde_json::to_vec(errand)?).await?;
    Ok(serde_json::from_slice(&answer.body)?)
}

/// Runs an operation in its caller's workspace.
pub(crate) async fn forward(host: &dyn Host, operation: &str, mut call: Call) -> Result<Response> {
    let workspace = Object::Workspace(call.actor.workspace.clone());
    let mut body = mem::take(&mut call.request.body);
    body.extend_from_slice(call.extracted.as_bytes());
    send(host, workspace, operation, Some(call), body).await
}

async fn send(
    host: &dyn Host,
    object: Object,
    name: &str,
    call: Option<Call>,
    body: Vec<u8>,
) -> Result<Response> {
    let workspace = match &object {
        Object::Directory => String::new(),
        Object::Workspace(id) => id.clone(),
    };
    let extracted = call.as_ref().map_or(0, |call| call.extracted.len());
    let message = pack(&Head { workspace, name: name.to_owned(), call, extracted }, body);
    let (head, body) = unpack::<Result<Response>>(&host.call(object, message).await?)?;
    Ok(Response { body, ..head? })
}

fn pack(head: &impl Serialize, body: Vec<u8>) -> Vec<u8> {
    [serde_json::to_vec(head).unwrap_or_default(), body].join(&b'\n')
}

fn unpack<T: DeserializeOwned>(message: &[u8]) -> Result<(T, Vec<u8>)> {
    let mut parts = message.splitn(2, |byte| *byte == b'\n');
    let head = serde_json::from_slice(parts.next().unwrap_or_default())?;
    Ok((head, parts.next().unwrap_or_default().to_vec()))
}

impl Store {
    /// Brings the directory or a workspace up to date, unless it is being restored.
    pub(crate) fn prepare(&self) -> Result<()> {
        self.require_open()?;
        let is_directory = self.workspace.is_empty();
        self.migrate(if is_directory { DIRECTORY_MIGRATIONS } else { WORKSPACE_MIGRATIONS })
    }
}

impl Api {
    /// Answers a message of [`Host::call`], inside the object it was sent to.
    pub fn receive(
        self: &Rc<Self>,
        host: Rc<dyn Host>,
        sql: Rc<dyn Sql>,
        message: &[u8],
    ) -> Vec<u8> {
        let mut answer = self.transact(host, sql, message);
        let body = answer.as_mut().map(|it| mem::take(&mut it.body)).unwrap_or_default();
        pack(&answer, body)
    }

    fn transact(
        self: &Rc<Self>,
        host: Rc<dyn Host>,
        sql: Rc<dyn Sql>,
        message: &[u8],
    ) -> Result<Response> {
        let (Head { workspace, name, mut call, extracted }, mut body) = unpack(message)?;
        if let Some(call) = &mut call {
            let text = body.split_off(body.len().saturating_sub(extracted));
            call.extracted = String::from_utf8(text).map_err(Problem::internal)?;
        }
        let store = Store { sql: sql.clone(), host, workspace };
        let is_dry_run = call.as_ref().is_some_and(|call| call.request.is_dry_run());
        let outcome = Rc::new(Cell::new(None));
        let (api, slot) = (self.clone(), outcome.clone());
        let committed = sql.transaction(Box::new(move || {
            let result = api.work(&store, &name, call, body);
            let keeps = result.is_ok() && !is_dry_run;
            slot.set(Some(result));
            keeps.then_some(()).ok_or_else(|| Problem::internal("undone"))
        }));
        match outcome.take() {
            Some(Ok(response)) if !is_dry_run => committed.map(|()| response),
            Some(undone) => undone,
            None => committed.and_then(|()| Err(Problem::internal("no transaction ran"))),
        }
    }

    fn work(
        &self,
        store: &Store,
        name: &str,
        call: Option<Call>,
        body: Vec<u8>,
    ) -> Result<Response> {
        let find = |runners: Vec<Runner>| runners.into_iter().find(|(errand, _)| *errand == name);
        if let Some((_, run)) = find(crate::backup::restoring_errands()) {
            return run(store, &body);
        }
        store.prepare()?;
        // Old and new code run side by side for a moment during a deploy.
        let unknown = || {
            Problem::unavailable(phrase!(
                "this version of the server has no {name}",
                "esta versión del servidor no tiene {name}"
            ))
        };
        let Some(mut call) = call else {
            return find(crate::errands()).ok_or_else(unknown)?.1(store, &body);
        };
        call.request.body = body;
        let operation = self.operations.iter().find(|operation| operation.route.name == name);
        match operation.map(|operation| &operation.handler) {
            Some(Handler::Workspace(run)) => run(store, call),
            _ => Err(unknown()),
        }
    }
}
