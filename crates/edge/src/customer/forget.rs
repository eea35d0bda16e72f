//! Removing conversations and customers, from the lists too.

use std::rc::Rc;

use cauce_api::{Actor, Permission, Result};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Change, Customer, State};
use crate::channels::aliases;
use crate::errand::{Errand, Runner, runner};
use crate::list;

pub const ERRANDS: &[Runner<Customer>] =
    &[runner::<_, Erase>(), runner::<_, Evict>(), runner::<_, Expire>()];

/// Removes the conversation with one agent or, with none, the whole customer.
#[derive(Serialize, Deserialize)]
pub struct Erase {
    pub agent: Option<String>,
    pub actor: Actor,
}

impl Errand<Customer> for Erase {
    type Answer = ();

    async fn run(self, customer: &Rc<Customer>) -> Result<()> {
        let _floor = customer.floor().await?;
        match &self.agent {
            Some(agent) => drop(customer.state()?.thread(agent)?),
            None => customer.require(&self.actor, Permission::WriteConversations)?,
        }
        customer.forget(self.agent.as_deref(), |_| false).await
    }
}

/// Removes a customer whose workspace was deleted.
#[derive(Serialize, Deserialize)]
pub struct Evict;

impl Errand<Customer> for Evict {
    type Answer = ();

    async fn run(self, customer: &Rc<Customer>) -> Result<()> {
        let _floor = customer.floor().await?;
        customer.forget(None, |_| false).await
    }
}

/// Removes a conversation if nothing has happened in it since `cutoff`, and nothing is pending.
/// With an empty `agent`, it removes a stray.
#[derive(Serialize, Deserialize)]
pub struct Expire {
    pub agent: String,
    pub cutoff: Timestamp,
}

impl Errand<Customer> for Expire {
    type Answer = ();

    async fn run(self, customer: &Rc<Customer>) -> Result<()> {
        let _floor = customer.floor().await?;
        let is_in_use = |state: &State| {
            let is_busy = state.post.as_ref().is_some_and(|post| post.is_busy());
            let is_alive = state.threads.get(&self.agent).is_some_and(|thread| {
                let is_pending = thread.open_tickets > 0 || thread.agent.wake_at().is_some();
                is_pending || thread.updated_at >= self.cutoff
            });
            is_busy || is_alive
        };
        if is_in_use(&*customer.state()?) {
            return Ok(());
        }
        customer.forget(Some(&self.agent), is_in_use).await
    }
}

impl Customer {
    /// Memory is shared by a customer's agents, so it takes the permission on each of them.
    pub fn require(&self, actor: &Actor, permission: Permission) -> Result<()> {
        self.state()?.threads.keys().try_for_each(|agent| actor.require(permission, agent))
    }

    pub async fn erase(&self) -> Result<()> {
        let erased = self.records.database.erase();
        self.state.take();
        self.records.look_again();
        erased.await
    }

    /// The customer goes with their last conversation. Messages and calls are taken in without the
    /// floor, so what is to go, and whether it is spared, is decided again after each wait.
    async fn forget(&self, agent: Option<&str>, spares: impl Fn(&State) -> bool) -> Result<()> {
        let _in_order = self.reporting.lock().await;
        let is_spared = || self.state().map(|state| spares(&state));
        let only = || self.state().map(|state| agent.filter(|agent| has_more(&state, agent)));
        // Otherwise it would bring the conversation's rows back.
        while agent.is_some() && !self.state()?.backlog.is_empty() {
            self.report().await?;
        }
        let forget = list::Forget { customer: self.id.clone(), agent: only()?.map(str::to_owned) };
        if self.state()?.format > 0 {
            self.change(|change| {
                change.relist(forget.agent.as_deref());
                Ok(())
            })?;
        }
        list::tell(self, &forget).await?;
        if only()?.is_none() && !is_spared()? {
            aliases::release(self).await?;
        }

        if is_spared()? {
            return Ok(());
        }
        let Some(agent) = only()? else { return self.erase().await };
        self.change(|Change { state, .. }| {
            state.threads.shift_remove(agent);
            state.unlisted.retain(|row| row.agent != agent);
            state.report_at = state.report_at.filter(|_| state.has_news());
            self.records.delete_folder(agent)
        })
    }
}

impl Change<'_> {
    /// Before the lists forget them, so that whatever is left after all is listed again.
    fn relist(&mut self, agent: Option<&str>) {
        for (name, thread) in &mut self.state.threads {
            thread.is_unlisted |= agent.is_none_or(|agent| agent == name);
        }
        if agent.is_none() {
            self.enrol();
        }
        self.report_within(list::SOON);
    }
}

fn has_more(state: &State, agent: &str) -> bool {
    let is_alias = agent.is_empty() && aliases::leads_elsewhere(state);
    is_alias || state.threads.keys().any(|other| other != agent)
}
