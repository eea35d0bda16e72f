//! Showing a customer that a slow answer is on its way.

use std::convert::Infallible;
use std::pin::pin;

use cauce_channel::Typing;
use futures_util::future::{Either, select};

use super::service::{Service, Setback};
use crate::customer::Customer;
use crate::platform;

/// A quicker turn needs no sign, and the sign could arrive after its reply.
const PATIENCE_MS: u32 = 1_000;

/// Does `work`, which answers the customer's message with that id.
pub async fn during<T>(
    customer: &Customer,
    agent: &str,
    message: &str,
    work: impl Future<Output = T>,
) -> T {
    match select(pin!(work), pin!(keep_typing(customer, agent, message))).await {
        Either::Left((outcome, _)) => outcome,
    }
}

async fn keep_typing(customer: &Customer, agent: &str, message: &str) -> Infallible {
    let mut pause = Some(PATIENCE_MS);
    while let Some(milliseconds) = pause {
        platform::sleep(milliseconds).await;
        // It is a courtesy, so a failure only ends it.
        pause = show(customer, agent, message).await.ok().flatten();
    }
    std::future::pending().await
}

/// Gives how long the sign lasts, if one was shown.
async fn show(customer: &Customer, agent: &str, message: &str) -> Result<Option<u32>, Setback> {
    let state = customer.state()?;
    let to = state.post.as_ref().and_then(|post| post.address.as_ref());
    let Some(to) = to.filter(|_| !super::is_human(&state, agent)) else { return Ok(None) };
    Service::of(customer, async |service| {
        let typing = service.protocol.typing(service.secrets, to, message)?;
        let Some(Typing { request, lasts_ms }) = typing else { return Ok(None) };
        service.call(request).await.map(|_| Some(lasts_ms))
    })
    .await
}
