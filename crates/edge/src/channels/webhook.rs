//! Where the services write: verify, store, acknowledge.

use cauce_api::{Context, Operation, Permission, Problem, Request, Response, Result, Served};
use cauce_channel::{Error, Webhook};
use cauce_locale::phrase;
use futures_util::{StreamExt, stream};
use indexmap::IndexMap;

use super::arrival::{Arrival, Receive};
use super::service::secrets;
use crate::address::CustomerId;
use crate::{errand, metrics, platform};

const PATH: &str = "/channels/{workspace}/{channel}";
const LARGEST_BODY: usize = 3 << 20;
/// A service sends every customer's messages from a few addresses.
const PER_MINUTE: u32 = 60_000;
const CUSTOMERS_AT_ONCE: usize = 16;

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::get(PATH, "verify_channel", Permission::Public)
            .about("Answers WhatsApp's check of a channel's address.")
            .run(receive),
        Operation::post(PATH, "receive_webhook", Permission::Public)
            .about(
                "Takes a signed webhook of the channel's service, and answers once it is stored.",
            )
            .body_limit(LARGEST_BODY)
            .per_minute(PER_MINUTE)
            .run(receive),
    ]
}

pub(super) fn problem(error: Error) -> Problem {
    match error {
        Error::Unverified(_) => Problem::unauthorized(error),
        Error::Malformed(_) | Error::Unsupported(_) => Problem::invalid(error),
        // Services repeat a webhook that gets a 500, by when the secret may be set.
        Error::NoSecret(_) => Problem::internal(error),
    }
}

async fn receive(context: Context, request: Request) -> Result<Response> {
    let served = context.workspace_of(context.param("workspace")).served().await?;
    let kind = served.channel(context.param("channel"))?.service.kind();
    // Chatwoot repeats a webhook after a 500, and not after a 503.
    let answer = store(&context, &served, &request).await.map_err(|problem| match problem.status {
        500.. => Problem::internal(problem),
        _ => problem,
    });
    let status = answer.as_ref().map_or_else(|problem| problem.status, |answer| answer.status);
    metrics::count("cauce_webhooks_total", format!("service=\"{kind}\",status=\"{status}\""));
    answer
}

async fn store(context: &Context, served: &Served, request: &Request) -> Result<Response> {
    let id = context.param("channel");
    let channel = served.channel(id)?;
    let protocol = channel.service.protocol();
    let protocol = protocol.ok_or_else(|| {
        Problem::not_found(phrase!(
            "a web chat takes no webhooks",
            "un chat web no recibe webhooks"
        ))
    })?;
    let webhook = Webhook {
        method: &request.method,
        query: request.query(),
        headers: &request.headers,
        body: &request.body,
        now: platform::now(),
    };
    let receipt = protocol.receive(&secrets(served), &webhook).map_err(problem)?;

    let mut by_customer = IndexMap::<_, Vec<_>>::new();
    for event in receipt.events {
        let name = CustomerId::new(id, &event.contact.id)?.object_name(context.param("workspace"));
        by_customer.entry(name).or_default().push(Arrival::new(channel, event));
    }
    let platform = context.host_as()?;
    let deliveries = stream::iter(by_customer).map(async |(name, arrivals)| {
        errand::ask(platform, &name, &Receive { arrivals, is_forwarded: false }).await.map(drop)
    });
    // One customer's refusal must not keep the others' messages waiting.
    let outcomes: Vec<_> = deliveries.buffer_unordered(CUSTOMERS_AT_ONCE).collect().await;
    outcomes.into_iter().collect::<Result<()>>()?;
    Ok(Response::new(200, receipt.media_type, receipt.body))
}
