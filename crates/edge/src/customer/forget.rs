//! Removing conversations and customers, from the lists too.

use std::rc::Rc;

use cauce_api::{Actor, Permission, Result};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Customer;
use crate::channels::aliases;
use crate::errand::{Errand, Runner, runner};
use crate::list;

pub const ERRANDS: &[Runner<Customer>] = &[runner::<_, Erase>(), runner::<_, Expire>()];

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
        customer.forget(self.agent.as_deref()).await
    }
}

/// Removes a conversation if nothing has happened in it since `cutoff`, and nothing is pending.
#[derive(Serialize, Deserialize)]
pub struct Expire {
    pub agent: String,
    pub cutoff: Timestamp,
}

impl Errand<Customer> for Expire {
    type Answer = ();

    async fn run(self, customer: &Rc<Customer>) -> Result<()> {
        let _floor = customer.floor().await?;
        let is_busy = customer.state()?.post.as_ref().is_some_and(|post| post.is_busy());
        let is_alive = customer.state()?.threads.get(&self.agent).is_some_and(|thread| {
            let is_pending = thread.open_tickets > 0 || thread.agent.wake_at().is_some();
            is_pending || thread.updated_at >= self.cutoff
        });
        if is_busy || is_alive { Ok(()) } else { customer.forget(Some(&self.agent)).await }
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

    /// The customer goes with their last conversation.
    async fn forget(&self, agent: Option<&str>) -> Result<()> {
        let _in_order = self.reporting.lock().await;
        let forget = list::Forget { customer: self.id.clone(), agent: agent.map(str::to_owned) };
        list::tell(self, &forget).await?;

        let state = self.state()?;
        let Some(agent) = agent.filter(|agent| state.threads.keys().any(|other| other != agent))
        else {
            aliases::release(self).await?;
            return self.erase().await;
        };
        self.change(|change| {
            change.state.threads.shift_remove(agent);
            change.state.unlisted.retain(|row| row.agent != agent);
            change.state.report_at.take_if(|_| change.state.unlisted.is_empty());
            self.records.delete_folder(agent)
        })
    }
}
