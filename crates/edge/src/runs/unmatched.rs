//! The messages that no flow took.

use cauce_agent::{Status, Trace};
use cauce_api::{Context, Operation, Paging, Permission, Problem, Result};
use indexmap::IndexMap;
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use schemars::JsonSchema;
use serde::Serialize;

use super::figures::{Period, table};
use crate::customer::{Change, Entry};
use crate::list::{self, Filter, Item, Row};

const UNMATCHED: &str = "unmatched";
const READ: Permission = Permission::ReadConversations;
const LONGEST_MESSAGE: usize = 200;
/// Only the latest of a period's messages are grouped.
const MESSAGES_READ: usize = 2_000;
const MESSAGES_GIVEN: usize = 50;

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::get("/v1/unmatched", "list_unmatched", READ)
            .about(
                "Gives the most frequent of the latest 2,000 messages of a period that no flow \
                 took. They suggest examples to add, and flows to write.",
            )
            .tool()
            .run(async |context, period| {
                Ok(Unmatched { items: unmatched(&context, period).await? })
            }),
        Operation::get("/v1/unmatched.csv", "export_unmatched", READ)
            .about("Gives the same messages for a spreadsheet.")
            .run(async |context, period| {
                let all = unmatched(&context, period).await?.into_iter();
                Ok(table(["text", "count"], all.map(|it| [it.text, it.count.to_string()])))
            }),
    ]
}

impl Change<'_> {
    /// Lists a message that no flow took, or lists it again once more of it is masked.
    pub fn note_unmatched(&mut self, agent: &str, entry: &Entry) {
        let trace = entry.trace.as_ref().filter(|_| !self.customer.id.is_test());
        if let Some(trace) = trace.filter(|trace| is_unmatched(trace, entry.status)) {
            let text: String = trace.mask(&trace.message).chars().take(LONGEST_MESSAGE).collect();
            let (key, item) = (entry.number.to_string(), Item::of(&(entry.at, text)));
            let row = Row {
                list: UNMATCHED.into(),
                agent: agent.into(),
                key,
                tag: String::new(),
                at: entry.at,
                item,
            };
            self.list(row, list::LATER);
        }
    }
}

fn is_unmatched(trace: &Trace, status: Option<Status>) -> bool {
    let is_for_nothing =
        trace.reading.as_ref().is_some_and(|it| it.flow.is_none() && it.tie.is_none());
    is_for_nothing
        && trace.runs.is_empty()
        && status == Some(Status::Answered)
        && !trace.message.is_empty()
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "UnmatchedMessages")]
struct Unmatched {
    items: Vec<Frequent>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "UnmatchedMessage")]
struct Frequent {
    /// The latest of those that differ only in case, accents and punctuation.
    text: String,
    count: usize,
}

async fn unmatched(context: &Context, period: Period) -> Result<Vec<Frequent>> {
    let start_of = |day: Date| TimeZone::UTC.to_timestamp(day.into()).map_err(Problem::invalid);
    let since = period.from.map(start_of).transpose()?.unwrap_or(Timestamp::MIN);
    let until = period.to.and_then(|day| start_of(day.tomorrow().ok()?).ok());
    let mut after = Some(until.map(|until| list::position(until, "")).unwrap_or_default());
    let (mut groups, mut read) = (IndexMap::<String, Frequent>::new(), 0);
    while after.is_some() && read < MESSAGES_READ {
        let filter = Filter { agent: period.agent.clone(), ..Filter::default() };
        let page = list::rows(context, UNMATCHED, filter, &Paging::new(500, after)).await?;
        (after, read) = (page.next, read + page.items.len());
        for item in page.items {
            let (at, text): (Timestamp, String) = item.to()?;
            if at < since {
                after = None;
                break;
            }
            let mut key = cauce_locale::fold(&text);
            key.retain(char::is_alphanumeric);
            groups.entry(key).or_insert(Frequent { text, count: 0 }).count += 1;
        }
    }
    let mut all: Vec<_> = groups.into_values().collect();
    all.sort_by_key(|it| std::cmp::Reverse(it.count));
    all.truncate(MESSAGES_GIVEN);
    Ok(all)
}
