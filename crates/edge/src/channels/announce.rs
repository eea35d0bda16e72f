//! Telling the company's own systems of tickets and finished runs, by signed webhooks.

use std::rc::Rc;

use cauce_agent::Finished;
use cauce_api::{Result, token};
use cauce_channel::standard_webhooks::{Key, Subscription, Topic, retry_delay};
use cauce_json::{Json, Values};
use cauce_locale::Phrase;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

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
    failures: u32,
    due: Timestamp,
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
        let id = &self.customer.id;
        for finished in finished.iter().filter(|_| !audience.is_empty()) {
            let conversation = id.with(agent).to_string();
            let run =
                Run { conversation, agent, channel: &id.channel, customer: &id.customer, finished };
            self.announce(audience, agent, Topic::RunFinished, &run)?;
        }
        entry.ticket.iter().try_for_each(|ticket| self.announce_ticket(audience, &ticket.parse()?))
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
            let announcement = Announcement { id, agent, url, failures: 0, due };
            let body = Body { topic, timestamp: self.now, data };
            self.customer.records.put(&announcement.body_name(), &body)?;
            self.state.announcements.push(announcement);
        }
        Ok(())
    }
}

pub fn due(state: &State) -> Option<Timestamp> {
    state.announcements.iter().map(|announcement| announcement.due).min()
}

pub async fn deliver(customer: Rc<Customer>) -> Result<()> {
    loop {
        let now = platform::now();
        let next = customer.state()?.announcements.iter().find(|it| it.due <= now).cloned();
        let Some(mut announcement) = next else { return Ok(()) };
        let setback = attempt(&customer, &announcement).await.err();
        announcement.failures += 1;
        let wait = setback.as_ref().and_then(|it| it.retry.and(retry_delay(announcement.failures)));
        let outcome = match (&setback, wait) {
            (None, _) => "sent",
            (_, Some(_)) => "retried",
            (_, None) => "failed",
        };
        metrics::count("cauce_announcements_total", format!("outcome=\"{outcome}\""));
        if let Some(Setback { cause, .. }) = setback {
            log::error(
                "webhook_failed",
                json!({"id": announcement.id, "outcome": outcome, "cause": *cause}),
            );
        }
        customer.change(|change| {
            change.state.announcements.retain(|other| other.id != announcement.id);
            let Some(due) = wait.and_then(|wait| change.now.checked_add(wait).ok()) else {
                return customer.records.delete_folder(&announcement.folder());
            };
            change.state.announcements.push(Announcement { due, ..announcement });
            Ok(())
        })?;
    }
}

/// One whose address was removed, or whose conversation was erased, is not sent.
async fn attempt(customer: &Customer, announcement: &Announcement) -> Result<(), Setback> {
    let served = customer.workspace.served().await?;
    let of_calls = crate::calls::subscription(customer, &announcement.agent).await?;
    let mut subscriptions = served.settings.webhooks.iter().chain(&of_calls);
    let subscription = subscriptions.find(|it| it.url == announcement.url);
    let body = customer.records.bytes(&announcement.body_name())?;
    let (Some(subscription), Some(body)) = (subscription, body) else { return Ok(()) };

    // The secret may be put right before the retries run out.
    let secret = served.secrets.get(subscription.secret.name()).unwrap_or_default();
    let key = Key::parse(secret).map_err(Setback::passing)?;
    let request = key.request(&announcement.url, &announcement.id, platform::now(), body);
    match service::send(customer, request, LARGEST_ANSWER).await?.status {
        200..300 => Ok(()),
        GONE => Err(Setback::lasting(Phrase::of(format_args!("HTTP {GONE}")))),
        status => Err(Setback::passing(Phrase::of(format_args!("HTTP {status}")))),
    }
}
