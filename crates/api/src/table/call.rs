//! What a handler is given beside its input.

use std::ops::Deref;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::errand::{self, Errand};
use crate::{Actor, Api, Host, Object, Problem, Request, Result, Workspace};

/// One request to one operation, by a caller who has passed its permission check.
#[derive(Serialize, Deserialize)]
pub struct Call {
    pub actor: Actor,
    /// Its body has moved to the operation's input.
    pub request: Request,
    params: Vec<(String, String)>,
    /// What the media module made of the body, if the route asks for that.
    #[serde(skip)]
    pub(crate) extracted: String,
}

impl Call {
    pub(crate) fn new(actor: Actor, request: Request, params: Vec<(String, String)>) -> Self {
        Self { actor, request, params, extracted: String::new() }
    }

    /// The decoded value of `{name}` in the operation's path; empty if there is none.
    pub fn param(&self, name: &str) -> &str {
        self.params.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
    }

    pub(crate) fn origin_on<'a>(&'a self, host: &'a dyn Host) -> &'a str {
        let configured = host.settings().public_url.as_deref();
        configured.map_or(self.request.origin(), |url| url.trim_end_matches('/'))
    }
}

/// A call that runs in the Worker, with the ways out of it.
pub struct Context {
    pub api: Rc<Api>,
    pub host: Rc<dyn Host>,
    pub call: Call,
}

impl Context {
    /// The caller's workspace.
    pub fn workspace(&self) -> Workspace {
        self.workspace_of(&self.actor.workspace)
    }

    pub fn workspace_of(&self, id: &str) -> Workspace {
        self.api.workspace(self.host.clone(), id)
    }

    pub(crate) async fn ask_directory<E: Errand>(&self, errand: &E) -> Result<E::Answer> {
        errand::ask(&*self.host, Object::Directory, errand).await
    }

    /// The address people reach the server at.
    pub fn origin(&self) -> &str {
        self.origin_on(&*self.host)
    }

    /// The host as its own type, for the operations that it registered.
    pub fn host_as<H: Host>(&self) -> Result<&H> {
        let host: &dyn std::any::Any = &*self.host;
        host.downcast_ref().ok_or_else(|| Problem::internal("this operation needs another host"))
    }

    /// Counts one use of `key` in this isolate, and refuses those past `per_minute`.
    pub fn limit(&self, key: &str, per_minute: u32) -> Result<()> {
        self.api.limiter.count(key, per_minute, self.host.now())
    }
}

impl Deref for Context {
    type Target = Call;

    fn deref(&self) -> &Call {
        &self.call
    }
}
