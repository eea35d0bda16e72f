//! A workspace as the Worker and the customers' objects see it.

mod bundle;
mod release;
mod served;
mod trial;

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

pub use served::Served;

use crate::cache::Cache;
use crate::errand::{self, Errand, Runner, runner};
use crate::people::FindWorkspace;
use crate::{Actor, Api, FIRST_WORKSPACE, Host, Object, Result};

/// How long a request waits for another that is loading what it needs.
const PATIENCE_MS: u32 = 2_000;

pub(crate) fn errands() -> Vec<Runner> {
    vec![
        runner::<release::LoadBundle>(),
        runner::<release::LoadRelease>(),
        runner::<served::LoadSnapshot>(),
        runner::<served::LoadText>(),
        runner::<served::LoadVersion>(),
    ]
}

#[derive(Default)]
pub(crate) struct Caches {
    /// By the hash of their key or session.
    pub actors: Cache<Actor>,
    /// Where `CAUCE_API_KEY` has been used from.
    pub operator_addresses: RefCell<HashSet<String>>,
    pub rivals: RefCell<cauce_insight::Rivals>,
    served: Cache<Rc<Served>>,
    workspaces: RefCell<HashSet<String>>,
}

impl Caches {
    pub fn expire(&self) {
        self.actors.expire();
        self.served.expire();
    }
}

#[derive(Clone)]
pub struct Workspace {
    pub(crate) api: Rc<Api>,
    pub(crate) host: Rc<dyn Host>,
    pub id: String,
}

impl Workspace {
    pub(crate) async fn ask<E: Errand>(&self, errand: &E) -> Result<E::Answer> {
        if !self.exists().await? {
            return Err(Self::not_found(&self.id));
        }
        errand::ask(&*self.host, Object::Workspace(self.id.clone()), errand).await
    }

    /// Calling an object creates it, so an id that a stranger made up must not get that far.
    pub(crate) async fn exists(&self) -> Result<bool> {
        let known = &self.api.caches.workspaces;
        if self.id == FIRST_WORKSPACE || known.borrow().contains(&self.id) {
            return Ok(true);
        }
        let name =
            errand::ask(&*self.host, Object::Directory, &FindWorkspace(self.id.clone())).await?;
        if name.is_some() {
            known.borrow_mut().insert(self.id.clone());
        }
        Ok(name.is_some())
    }
}
