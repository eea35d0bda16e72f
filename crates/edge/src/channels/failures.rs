//! The outgoing webhooks that did not go through at once, for whoever runs the receiving end.

use cauce_api::{Context, Encoded, Limit, Operation, Page, Paging, Permission, Result};
use cauce_channel::standard_webhooks::Topic;
use cauce_locale::Phrase;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::customer::Change;
use crate::list::{self, Filter, Item, Row};

const LIST: &str = "webhooks";

pub fn operations() -> Vec<Operation> {
    let path = "/v1/webhooks/failures";
    vec![
        Operation::get(path, "list_webhook_failures", Permission::ReadConversations)
            .about("Lists the outgoing webhooks that have failed at least once, latest first.")
            .run(list),
    ]
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Outcome {
    Retrying,
    /// It will not be sent again.
    Failed,
    /// A later attempt went through.
    Sent,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "WebhookFailure")]
pub struct Failure {
    /// Its `webhook-id`.
    pub id: String,
    pub url: String,
    #[serde(rename = "type")]
    pub topic: Topic,
    pub conversation: String,
    pub state: Outcome,
    /// How many attempts have failed.
    pub failures: u32,
    /// That of the last failure.
    pub cause: Phrase,
    #[schemars(with = "String")]
    pub failed_at: Timestamp,
    #[schemars(with = "Option<String>")]
    pub retry_at: Option<Timestamp>,
}

impl Change<'_> {
    /// It is listed with its conversation, and is erased with it.
    pub(super) fn list_failure(&mut self, agent: &str, failure: &Failure) {
        if !self.state.threads.contains_key(agent) {
            return;
        }
        let row = Row {
            list: LIST.into(),
            agent: agent.to_owned(),
            key: failure.id.clone(),
            tag: cauce_api::name_of(failure.state),
            at: failure.failed_at,
            item: Item::of(failure),
        };
        self.list(row, list::SOON);
    }
}

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "WebhookFailureSearch")]
struct Search {
    state: Option<Outcome>,
    limit: Option<Limit>,
    /// The `next` of the page before.
    after: Option<String>,
}

async fn list(context: Context, search: Search) -> Result<Encoded<Page<Failure>>> {
    let Search { state, limit, after } = search;
    let filter = Filter { tag: state.map(cauce_api::name_of), ..Filter::default() };
    list::page(&context, LIST, filter, &Paging { limit, after }).await
}
