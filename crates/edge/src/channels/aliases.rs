//! One customer, several ids: a WhatsApp user id and a phone number, or an id before and after a
//! change. Each id has an object. One of them is the customer's home, and the others lead to it.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use cauce_api::{Context, Result};
use cauce_channel::{Contact, Event};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::arrival::{Arrival, Receive};
use crate::address::CustomerId;
use crate::customer::{Customer, State};
use crate::errand::{self, Errand};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Aliases {
    /// The home of whoever now has this id, if that is elsewhere.
    leads_to: Option<String>,
    /// The id that last gave this one as its alias. Another means that it has changed hands.
    holder: Option<String>,
    /// The alias that this id last gave.
    claimed: Option<String>,
    /// In a home, the customer's other ids.
    others: BTreeSet<String>,
    /// Events that are acknowledged before their home is known, and when each came.
    held: VecDeque<(Arrival, Timestamp)>,
}

impl Aliases {
    /// Whether the event is this object's, with nobody to ask and none ahead of it.
    pub(super) fn is_home(&self, event: &Event) -> bool {
        self.held.is_empty() && self.leads_to.is_none() && self.to_claim(&event.contact).is_empty()
    }

    pub(super) fn hold(&mut self, arrival: Arrival, now: Timestamp) {
        self.held.push_back((arrival, now));
    }

    /// The ids of the events that are held.
    pub(super) fn waiting(&self) -> impl ExactSizeIterator<Item = &str> {
        self.held.iter().map(|(arrival, _)| arrival.event.id.as_str())
    }

    pub(super) fn note(&mut self, contact: &Contact, own: &str) {
        let ids = [Some(&contact.id), contact.alias.as_ref(), contact.former.as_ref()];
        self.others.extend(ids.into_iter().flatten().filter(|id| *id != own).cloned());
    }

    fn to_claim<'a>(&self, contact: &'a Contact) -> Vec<&'a String> {
        let alias = contact.alias.iter().filter(|alias| self.claimed.as_ref() != Some(alias));
        contact.former.iter().chain(alias).filter(|id| **id != contact.id).collect()
    }
}

pub fn leads_elsewhere(state: &State) -> bool {
    state.post.as_ref().is_some_and(|post| post.aliases.leads_to.is_some())
}

/// The customer's other ids.
pub fn others(state: &State) -> Vec<String> {
    state.post.iter().flat_map(|post| &post.aliases.others).cloned().collect()
}

pub fn due(state: &State) -> Option<Timestamp> {
    state.post.as_ref()?.aliases.held.front().map(|(_, since)| *since)
}

/// Takes each held event home. Every step can be repeated after a crash.
pub async fn sort(customer: Rc<Customer>) -> Result<()> {
    let own = &customer.id.customer;
    while let Some(post) = customer.state()?.post.clone() {
        let Some((arrival, _)) = post.aliases.held.front() else { break };
        let contact = &arrival.event.contact;
        let mut home = post.aliases.leads_to.clone().unwrap_or_else(|| own.clone());
        for alias in post.aliases.to_claim(contact) {
            let is_new = home == *own && post.address.is_none();
            home = ask(&customer, alias, &Claim { by: own.clone(), home, is_new }).await?;
        }
        if home != *own {
            let forwarded = Receive { arrivals: vec![arrival.clone()], is_forwarded: true };
            ask(&customer, &home, &forwarded).await?;
        }
        customer.change(|change| {
            let aliases = &mut change.post().aliases;
            aliases.claimed = contact.alias.clone().or(aliases.claimed.take());
            aliases.leads_to = (home != *own).then_some(home);
            match aliases.held.pop_front() {
                Some((arrival, _)) if aliases.leads_to.is_none() => change.admit(arrival),
                _ => Ok(()),
            }
        })?;
    }
    Ok(())
}

/// Runs an errand in the object of another id on the same channel.
async fn ask<E>(customer: &Customer, id: &str, errand: &E) -> Result<E::Answer>
where
    E: Errand<Customer, Answer: for<'de> Deserialize<'de>>,
{
    let other = CustomerId { customer: id.to_owned(), ..customer.id.clone() };
    errand::ask(&customer.platform, &other.object_name(&customer.workspace.id), errand)
        .await?
        .read()
}

/// Says that this id is also `by`'s, and answers with the home of both.
#[derive(Serialize, Deserialize)]
pub struct Claim {
    by: String,
    home: String,
    /// `by` has no history, so it may take on this id's.
    is_new: bool,
}

impl Errand<Customer> for Claim {
    type Answer = String;

    async fn run(self, customer: &Rc<Customer>) -> Result<String> {
        let own = &customer.id.customer;
        customer.change(|change| {
            let post = change.post();
            let aliases = &mut post.aliases;
            let earlier = aliases.leads_to.clone().or(post.address.as_ref().map(|_| own.clone()));
            let is_same_person = aliases.holder.as_ref().is_none_or(|holder| *holder == self.by);
            let home = earlier.filter(|_| self.is_new && is_same_person).unwrap_or(self.home);
            aliases.holder = Some(self.by);
            aliases.leads_to = (home != *own).then(|| home.clone());
            Ok(home)
        })
    }
}

/// Answers with where this id leads, and whether it has conversations of its own.
#[derive(Serialize, Deserialize)]
pub struct Locate;

impl Errand<Customer> for Locate {
    type Answer = (Option<String>, bool);

    async fn run(self, customer: &Rc<Customer>) -> Result<Self::Answer> {
        let state = customer.state()?;
        let leads_to = state.post.as_ref().and_then(|post| post.aliases.leads_to.clone());
        Ok((leads_to, !state.threads.is_empty()))
    }
}

/// The home of whoever has this id now.
pub async fn home(context: &Context, id: CustomerId) -> Result<CustomerId> {
    let (leads_to, _) = id.ask(context, &Locate).await?.read()?;
    Ok(CustomerId { customer: leads_to.unwrap_or(id.customer), ..id })
}

/// The customer that staff mean: by the id in a conversation, or by any other, however written.
pub async fn meant(context: &Context, id: CustomerId) -> Result<CustomerId> {
    let served = context.workspace().served().await?;
    let protocol = served.channel(&id.channel).ok().and_then(|it| it.service.protocol());
    let Some(contact) = protocol.and_then(|it| it.contact(&id.customer).ok()) else {
        return Ok(id);
    };
    match id.ask(context, &Locate).await?.read()? {
        (_, true) => Ok(id),
        (_, false) => home(context, CustomerId::new(&id.channel, &contact.id)?).await,
    }
}

/// Has the other ids of a customer who is being erased forget them too.
pub async fn release(customer: &Customer) -> Result<()> {
    for other in others(&*customer.state()?) {
        ask(customer, &other, &Unlink(customer.id.customer.clone())).await?;
    }
    Ok(())
}

/// Stops leading to that home.
#[derive(Serialize, Deserialize)]
pub struct Unlink(String);

impl Errand<Customer> for Unlink {
    type Answer = ();

    async fn run(self, customer: &Rc<Customer>) -> Result<()> {
        let state = customer.state()?;
        let post = state.post.as_ref().filter(|it| it.aliases.leads_to.as_ref() == Some(&self.0));
        match post {
            None => Ok(()),
            Some(post) if post.address.is_none() && post.aliases.held.is_empty() => {
                customer.erase().await
            }
            Some(_) => customer.change(|change| {
                change.post().aliases.leads_to = None;
                Ok(())
            }),
        }
    }
}
