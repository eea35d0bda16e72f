//! Telling the company's own systems of tickets and finished runs, by signed webhooks.

use std::rc::Rc;

use cauce_agent::{Finished, Status};
use cauce_api::{Result, token};
use cauce_channel::standard_webhooks::{Key, Subscription, Topic, retry_delay};
use cauce_json::{Json, Values};
use cauce_locale::{Phrase, phrase};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::failures::{Failure, Outcome};
use super::service::{self, Setback};
use crate::address::TicketId;
use crate::customer::{Change, Customer, Entry, State, TicketStatus};
use crate::{log, metrics, platform};

const LARGEST_ANSWER: usize = 1 << 20;
const GONE: u16 = 410;

/// An event that an address has yet to accept. Its body is a record of the conversation.
#[derive(Clone, Serialize, Deserialize)]
pub struct Announcement {
    id: String,
    agent: String,
    url: String,
    topic: Topic,
    due: Timestamp,
    failure: Option<Failure>,
}

impl Announcement {
    fn folder(&self) -> String {
        format!("{}/announcement/{}", self.agent, self.id)
    }

    fn body_name(&self) -> String {
        format!("{}/body", self.folder())
    }
}

#[derive(Serialize)]
struct Body<T> {
    #[serde(rename = "type")]
    topic: Topic,
    timestamp: Timestamp,
    data: T,
}

#[derive(Serialize)]
struct Run<'a> {
    conversation: String,
    agent: &'a str,
    channel: &'a str,
    customer: &'a str,
    #[serde(flatten)]
    finished: &'a Finished,
}

/// The addresses to tell. Nobody hears of the test chat.
pub async fn audience(customer: &Customer) -> Result<Vec<Subscription>> {
    if customer.id.is_test() {
        return Ok(Vec::new());
    }
    Ok(customer.workspace.served().await?.settings.webhooks.clone())
}

impl Change<'_> {
    pub fn announce_turn(
        &mut self,
        audience: &[Subscription],
        agent: &str,
        entry: &Entry,
        finished: &[Finished],
    ) -> Result<()> {
        // Staff who overrule a turn have already ended the runs that were waiting before it.
        let advances = || entry.trace.iter().flat_map(|trace| &trace.runs);
        let is_news = |finished: &&Finished| {
            entry.status != Some(Status::Human)
                || advances().any(|advance| advance.started && advance.run == finished.run)
        };
        for finished in finished.iter().filter(is_news) {
            self.announce_run(audience, agent, finished)?;
        }
        entry.ticket.iter().try_for_each(|ticket| self.announce_ticket(audience, &ticket.parse()?))
    }

    pub fn announce_run(
        &mut self,
        audience: &[Subscription],
        agent: &str,
        finished: &Finished,
    ) -> Result<()> {
        if audience.is_empty() {
            return Ok(());
        }
        let id = &self.customer.id;
        let conversation = id.with(agent).to_string();
        let run =
            Run { conversation, agent, channel: &id.channel, customer: &id.customer, finished };
        self.announce(audience, agent, Topic::RunFinished, &run)
    }

    fn announce_dropped_runs(&mut self, audience: &[Subscription]) -> Result<()> {
        for agent in Vec::from_iter(self.state.threads.keys().cloned()) {
            for finished in std::mem::take(&mut self.thread(&agent).dropped) {
                self.announce_run(audience, &agent, &finished)?;
            }
        }
        Ok(())
    }

    /// Opens a ticket that leaves the bot talking, unless one is open for the same reason.
    pub(super) fn raise(
        &mut self,
        audience: &[Subscription],
        agent: &str,
        reason: &str,
        cause: &Phrase,
    ) -> Result<()> {
        let last = self.post().troubles.get(reason).copied();
        let last = last.and_then(|number| self.customer.ticket(agent, number).ok());
        if last.is_some_and(|ticket| ticket.status == TicketStatus::Open) {
            return Ok(());
        }
        let attached = Values::from_iter([("cause".to_owned(), Json::of(cause))]);
        let case =
            cauce_agent::Ticket { reason: reason.to_owned(), attached, ..Default::default() };
        let id = self.open_ticket(agent, case)?;
        self.post().troubles.insert(reason.to_owned(), id.number);
        self.announce_ticket(audience, &id)
    }

    fn announce_ticket(&mut self, audience: &[Subscription], id: &TicketId) -> Result<()> {
        let agent = &id.conversation.agent;
        let ticket = self.customer.ticket(agent, id.number)?;
        self.announce(audience, agent, Topic::TicketOpened, &ticket)
    }

    pub fn announce(
        &mut self,
        audience: &[Subscription],
        agent: &str,
        topic: Topic,
        data: &impl Serialize,
    ) -> Result<()> {
        for Subscription { url, .. } in audience.iter().filter(|it| it.events.contains(&topic)) {
            let id = format!("msg_{}", token::id(&*self.customer.platform));
            let (agent, url, due) = (agent.to_owned(), url.clone(), self.now);
            let announcement = Announcement { id, agent, url, topic, due, failure: None };
            let body = Body { topic, timestamp: self.now, data };
            self.customer.records.put(&announcement.body_name(), &body)?;
            self.state.announcements.push(announcement);
        }
        Ok(())
    }
}

pub fn due(state: &State) -> Option<Timestamp> {
    state.announcements.iter().map(|announcement| announcement.due).chain(dropped_at(state)).min()
}

fn dropped_at(state: &State) -> Option<Timestamp> {
    state.threads.values().find(|thread| !thread.dropped.is_empty()).map(|it| it.updated_at)
}

pub async fn deliver(customer: Rc<Customer>) -> Result<()> {
    loop {
        // Staff must not wait for the workspace's settings, so this is left until now.
        if dropped_at(&*customer.state()?).is_some() {
            let audience = audience(&customer).await?;
            if dropped_at(&*customer.state()?).is_some() {
                customer.change(|change| change.announce_dropped_runs(&audience))?;
            }
        }
        let now = platform::now();
        let next = customer.state()?.announcements.iter().find(|it| it.due <= now).cloned();
        let Some(announcement) = next else { return Ok(()) };
        let setback = attempt(&customer, &announcement).await.err();
        // The customer may have been erased meanwhile.
        if customer.state()?.announcements.iter().any(|other| other.id == announcement.id) {
            customer.change(|change| change.settle(announcement, setback))?;
        }
    }
}

impl Change<'_> {
    /// Notes how an attempt went.
    fn settle(&mut self, announcement: Announcement, setback: Option<Setback>) -> Result<()> {
        let Announcement { id, agent, url, topic, failure: earlier, .. } = &announcement;
        let failure = match setback {
            None => {
                earlier.clone().map(|it| Failure { state: Outcome::Sent, retry_at: None, ..it })
            }
            Some(Setback { cause, retry }) => {
                let failures = earlier.as_ref().map_or(0, |it| it.failures) + 1;
                let wait = retry.and(retry_delay(failures));
                let retry_at = wait.and_then(|wait| self.now.checked_add(wait).ok());
                let state = if retry_at.is_some() { Outcome::Retrying } else { Outcome::Failed };
                log::error("webhook_failed", json!({"id": id, "state": state, "cause": *cause}));
                Some(Failure {
                    id: id.clone(),
                    url: url.clone(),
                    topic: *topic,
                    conversation: self.customer.id.with(agent).to_string(),
                    state,
                    failures,
                    cause,
                    failed_at: self.now,
                    retry_at,
                })
            }
        };
        let outcome = cauce_api::name_of(failure.as_ref().map_or(Outcome::Sent, |it| it.state));
        metrics::count("cauce_announcements_total", format!("outcome=\"{outcome}\""));
        failure.iter().for_each(|failure| self.list_failure(agent, failure));
        self.state.announcements.retain(|other| other.id != *id);
        let Some(due) = failure.as_ref().and_then(|failure| failure.retry_at) else {
            return self.customer.records.delete_folder(&announcement.folder());
        };
        self.state.announcements.push(Announcement { due, failure, ..announcement });
        Ok(())
    }
}

/// One whose conversation was erased is not sent.
async fn attempt(customer: &Customer, announcement: &Announcement) -> Result<(), Setback> {
    let served = customer.workspace.served().await?;
    let of_calls = crate::calls::subscription(customer, &announcement.agent).await?;
    let mut subscriptions = served.settings.webhooks.iter().chain(&of_calls);
    let Some(body) = customer.records.bytes(&announcement.body_name())? else { return Ok(()) };
    let subscription = subscriptions.find(|it| it.url == announcement.url).ok_or_else(|| {
        Setback::lasting(phrase!("the address was removed", "se quitó la dirección"))
    })?;

    // The secret may be put right before the retries run out.
    let secret = served.secrets.get(subscription.secret.name()).unwrap_or_default();
    let key = Key::parse(secret).map_err(Setback::passing)?;
    let request = key.request(&announcement.url, &announcement.id, platform::now(), body);
    match service::send(&customer.workspace, request, LARGEST_ANSWER).await?.status {
        200..300 => Ok(()),
        GONE => Err(Setback::lasting(Phrase::of(format_args!("HTTP {GONE}")))),
        status => Err(Setback::passing(Phrase::of(format_args!("HTTP {status}")))),
    }
}
