//! Delivering a conversation's entries to the customer, one request at a time and in order.

use std::rc::Rc;

use cauce_agent::Message;
use cauce_api::Result;
use cauce_channel::standard_webhooks::Subscription;
use cauce_channel::{
    Address, File, Location, Owner, Part, Reference, Sending, Template, retry_delay,
};
use cauce_locale::{Phrase, phrase};
use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arrival::ECHO;
use super::service::{Service, Setback};
use super::{Desk, announce, files, is_human};
use crate::address::TicketId;
use crate::customer::{Change, Customer, Entry, EntryKind, State};
use crate::{metrics, platform};

/// What has waited this long is not retried, so that an outage's backlog cannot grow for ever.
const PATIENCE: SignedDuration = SignedDuration::from_hours(1);

/// What is left to send of one entry.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Parcel {
    agent: String,
    entry: u32,
    content: Content,
    queued_at: Timestamp,
    /// How many of its parts are behind us.
    done: usize,
    /// Those of the next part.
    failures: u32,
    due: Timestamp,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Content {
    Bot,
    Staff,
    Template(Template),
    Pass(Owner),
}

/// What became of an entry's messages, when the channel did not simply take them.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Delivery {
    Retrying {
        cause: Phrase,
    },
    /// One of them, at least, did not arrive.
    Failed {
        cause: Phrase,
    },
    /// Staff stepped in before they had all gone out.
    Dropped,
}

pub(super) fn enqueue(
    change: &mut Change,
    agent: &str,
    id: Option<&str>,
    entry: &Entry,
) -> Result<()> {
    if matches!(entry.kind, EntryKind::Reply | EntryKind::TakenOver) {
        silence_bot(change)?;
    }
    let (now, with_staff) = (change.now, is_human(change.state, agent));
    let post = change.post();
    let template = post.template.take_if(|(turn, _)| Some(turn.as_str()) == id);
    let says = !entry.messages.is_empty() && !id.is_some_and(|id| id.starts_with(ECHO));
    let messages = says.then_some(match (template, entry.kind) {
        (Some((_, template)), _) => Content::Template(template),
        (None, EntryKind::Reply) => Content::Staff,
        (None, _) => Content::Bot,
    });
    let pass = (with_staff != post.desk.with_staff).then(|| {
        post.desk = Desk { with_staff, since: Timestamp::MAX };
        Content::Pass(match entry.kind {
            _ if with_staff => Owner::Staff,
            EntryKind::Resolved => Owner::Nobody,
            _ => Owner::Bot,
        })
    });
    post.outbox.extend(messages.into_iter().chain(pass).map(|content| Parcel {
        agent: agent.to_owned(),
        entry: entry.number,
        content,
        queued_at: now,
        done: 0,
        failures: 0,
        due: now,
    }));
    Ok(())
}

fn silence_bot(change: &mut Change) -> Result<()> {
    for parcel in std::mem::take(&mut change.post().outbox) {
        match parcel.content {
            Content::Staff | Content::Pass(_) => change.post().outbox.push_back(parcel),
            _ => drop(mark(change, &parcel.agent, parcel.entry, Some(Delivery::Dropped))?),
        }
    }
    Ok(())
}

pub fn due(state: &State) -> Option<Timestamp> {
    next(state).map(|parcel| parcel.due)
}

fn next(state: &State) -> Option<&Parcel> {
    state.post.as_ref()?.outbox.front()
}

pub async fn deliver(customer: Rc<Customer>) -> Result<()> {
    loop {
        let parcel = next(&*customer.state()?).filter(|it| it.due <= platform::now()).cloned();
        let Some(parcel) = parcel else { return Ok(()) };
        let mut count = 0;
        let attempt = async |service: &Service| {
            let Some((to, parts)) = parcel.parts(&customer, service).await? else { return Ok(()) };
            count = parts.len();
            // Staff may have stepped in while that was loading.
            let is_wanted = next(&*customer.state()?) == Some(&parcel);
            match parts.get(parcel.done).filter(|_| is_wanted) {
                Some(part) => parcel.send(&customer, service, &to, part).await,
                None => Ok(()),
            }
        };
        let audience = announce::audience(&customer).await?;
        // A crash between the service's answer and its note repeats the part, so nothing else waits.
        let setback = Service::of(&customer, attempt).await.err();
        if next(&*customer.state()?) == Some(&parcel) {
            customer.change(|change| parcel.settle(change, &audience, count, setback))?;
        }
    }
}

impl Parcel {
    /// Nothing, if the conversation has been erased.
    async fn parts(
        &self,
        customer: &Customer,
        service: &Service<'_>,
    ) -> Result<Option<(Address, Vec<Part>)>, Setback> {
        let Some(entry) = customer.entry(&self.agent, self.entry)? else { return Ok(None) };
        let post = customer.state()?.post.clone().unwrap_or_default();
        let to = post.address.ok_or_else(|| {
            Setback::lasting(phrase!(
                "the customer has no address",
                "el cliente no tiene dirección"
            ))
        })?;
        let parts = match &self.content {
            Content::Template(template) => vec![Part::Template(template.clone())],
            Content::Pass(owner) => service.protocol.pass(*owner, &note(customer, &entry)?),
            Content::Bot | Content::Staff => {
                if !is_open(service.protocol.window(), post.wrote_at) {
                    return Err(Setback::lasting(phrase!(
                        "the customer has not written for 24 hours, so WhatsApp takes only a \
                         template",
                        "el cliente no escribe desde hace 24 horas, así que WhatsApp solo acepta \
                         una plantilla"
                    )));
                }
                let release = customer.workspace.release(&self.agent).await?;
                let language = release.agent().locale.language();
                let split = |it| service.protocol.split(&outgoing(it, self.entry), &to, language);
                entry.messages.into_iter().flat_map(split).collect()
            }
        };
        Ok(Some((to, parts)))
    }

    async fn send(
        &self,
        customer: &Customer,
        service: &Service<'_>,
        to: &Address,
        part: &Part,
    ) -> Result<(), Setback> {
        let (mut content, mut token) = (Vec::new(), String::new());
        if let Part::File(file @ File { location: Location::Stored { id, .. }, .. }) = part {
            (_, content) = customer.file(&self.agent, id)?;
            token = files::token(customer, &self.agent, id)?;
            if let Some(upload) = service.protocol.upload(service.secrets, file, &content)? {
                content = service.call(upload).await?.body;
            }
        }
        let reference =
            &Reference { customer: customer.id.customer.clone(), part: self.entry.into() };
        let link = &[files::FOLDER, &token];
        let sending = Sending { to, part, reference, content: &content, link };
        service.call(service.protocol.send(service.secrets, &sending)?).await.map(drop)
    }

    /// Notes how the attempt at the next of its `count` parts went.
    fn settle(
        mut self,
        change: &mut Change,
        audience: &[Subscription],
        count: usize,
        setback: Option<Setback>,
    ) -> Result<()> {
        let now = change.now;
        let is_fresh = now < platform::after(self.queued_at, PATIENCE);
        let asked = setback.as_ref().and_then(|setback| setback.retry).filter(|_| is_fresh);
        let wait = asked.and_then(|asked| retry_delay(self.failures + 1, Some(asked)));
        let outcome = match (setback, wait) {
            (Some(Setback { cause, .. }), Some(wait)) => {
                mark(change, &self.agent, self.entry, Some(Delivery::Retrying { cause }))?;
                self.due = now.checked_add(wait).unwrap_or(now);
                "retried"
            }
            (Some(Setback { cause, .. }), None) => {
                report(change, audience, &self.agent, self.entry.into(), &cause)?;
                "failed"
            }
            (None, _) => {
                if self.failures > 0 {
                    mark(change, &self.agent, self.entry, None)?;
                }
                if matches!(self.content, Content::Pass(_)) && self.done + 1 >= count {
                    change.post().desk.since = now;
                }
                "sent"
            }
        };
        if count > 0 || outcome != "sent" {
            metrics::count("cauce_deliveries_total", format!("outcome=\"{outcome}\""));
        }
        (self.done, self.failures) =
            if wait.is_some() { (self.done, self.failures + 1) } else { (self.done + 1, 0) };
        let outbox = &mut change.post().outbox;
        outbox.pop_front();
        if wait.is_some() || self.done < count {
            outbox.push_front(self);
        }
        Ok(())
    }
}

/// Whether a service with that window takes messages other than templates.
pub(super) fn is_open(window: Option<std::time::Duration>, wrote_at: Option<Timestamp>) -> bool {
    let closes_at = |window| wrote_at?.checked_add(window).ok();
    window.is_none_or(|window| closes_at(window).is_some_and(|time| platform::now() < time))
}

/// Tells staff that some of an entry never reached the customer.
pub(super) fn report(
    change: &mut Change,
    audience: &[Subscription],
    agent: &str,
    entry: u64,
    cause: &Phrase,
) -> Result<()> {
    let failed = Delivery::Failed { cause: cause.clone() };
    if mark(change, agent, u32::try_from(entry).unwrap_or_default(), Some(failed))? {
        change.raise(audience, agent, "delivery_failed", cause)?;
    }
    Ok(())
}

/// Says whether the entry still exists. Its first failure stands, whatever its other parts do.
fn mark(change: &mut Change, agent: &str, number: u32, delivery: Option<Delivery>) -> Result<bool> {
    let Some(entry) = change.customer.entry(agent, number)? else { return Ok(false) };
    if !matches!(entry.delivery, Some(Delivery::Failed { .. })) {
        change.save_entry(agent, &Entry { delivery, ..entry })?;
    }
    Ok(true)
}

fn outgoing(Message { text, options, files }: Message, entry: u32) -> cauce_channel::Message {
    let files = files.into_iter().map(files::outgoing).collect();
    cauce_channel::Message { id: entry.into(), text, options, files }
}

/// What the staff of a help desk are told of an escalation.
fn note(customer: &Customer, entry: &Entry) -> Result<String> {
    let Some(id) = entry.ticket.as_ref().filter(|_| entry.kind == EntryKind::Turn) else {
        return Ok(String::new());
    };
    let TicketId { conversation, number } = id.parse()?;
    let ticket = customer.ticket(&conversation.agent, number)?;
    let title = ticket.flow.map_or(ticket.reason.clone(), |it| format!("{} ({it})", ticket.reason));
    let attached = ticket.attached.iter().map(|(name, value)| {
        let value = value.view();
        format!("{name}: {}", value.as_text().unwrap_or(value.source().into()))
    });
    let writes = ticket.writes.into_iter().map(|write| {
        let outcome = write.status.map(|status| format!("HTTP {status}"));
        format!("{} → {}", write.tool, outcome.as_deref().unwrap_or("?"))
    });
    Ok([title].into_iter().chain(attached).chain(writes).collect::<Vec<_>>().join("\n"))
}
