//! Counts by flow, version and day, and the messages that matched no flow.

use std::collections::BTreeMap;

use cauce_api::{Context, Operation, Paging, Permission, Problem, Response, Result};
use cauce_insight::{Metric, csv};
use cauce_json::Json;
use indexmap::IndexMap;
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::UNMATCHED;
use crate::list::{self, Filter, Sum, tag};

const READ: Permission = Permission::ReadConversations;
/// Only the latest of a period's messages are grouped.
const MESSAGES_READ: usize = 2_000;
const MESSAGES_GIVEN: usize = 50;

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::get("/v1/flows/{flow}/figures", "get_figures", READ)
            .about(
                "Counts what a flow's runs did: the outputs taken, where customers left, \
                 escalations, API failures and the model's tokens and cost. A run counts on the UTC \
                 day it started. It may be a few seconds behind.",
            )
            .tool()
            .run(figures),
        Operation::get("/v1/flows/{flow}/figures.csv", "export_figures", READ)
            .about("Gives the same counts for a spreadsheet, by day and version.")
            .run(async |context, period: Period| {
                let sum = Sum { is_by_day: true, ..of_flow(&context, period).await? };
                let cells = |((day, version, metric, node, name), count): (Key, i64)| {
                    [day, version.to_string(), tag(metric), node, name, metric.amount(count).to_string()]
                };
                let counts = add_up(&context, &sum).await?.into_iter().map(cells);
                Ok(table(["day", "version", "metric", "node", "name", "count"], counts))
            }),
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

fn table<const N: usize>(head: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Response {
    let text = csv([head.map(str::to_owned)].into_iter().chain(rows));
    Response::new(200, "text/csv; charset=utf-8", text).with("content-disposition", "attachment")
}

#[derive(Default, Deserialize, JsonSchema)]
struct Period {
    /// The first day, as `2027-03-01`.
    #[schemars(with = "Option<String>")]
    from: Option<Date>,
    /// The last day.
    #[schemars(with = "Option<String>")]
    to: Option<Date>,
    /// Of the flow. All of them unless given.
    version: Option<u32>,
    agent: Option<String>,
}

impl Period {
    fn sum(self, context: &Context, flow: &str) -> Result<Sum> {
        self.agent.iter().try_for_each(|agent| context.actor.require(READ, agent))?;
        Ok(Sum {
            flow: flow.to_owned(),
            days: (self.from, self.to),
            version: self.version,
            agents: self.agent.map(|agent| vec![agent]).or_else(|| context.actor.agents()),
            is_by_day: false,
        })
    }
}

/// For the flow in the path, which must exist.
async fn of_flow(context: &Context, period: Period) -> Result<Sum> {
    let study = context.study(Some(context.param("flow").to_owned()), None).await?;
    period.sum(context, &study.flow.id)
}

type Key = (String, u32, Metric, String, String);

async fn add_up(context: &Context, sum: &Sum) -> Result<BTreeMap<Key, i64>> {
    let mut counts = BTreeMap::new();
    for (day, version, metric, node, name, count) in list::sums(context, sum).await? {
        *counts.entry((day, version, metric, node, name)).or_default() += count;
    }
    Ok(counts)
}

pub async fn count_runs(context: &Context, flow: &str, version: Option<u32>) -> Result<i64> {
    let sum = Period { version, ..Period::default() }.sum(context, flow)?;
    let counts = add_up(context, &sum).await?.into_iter();
    Ok(counts.filter(|(key, _)| key.2 == Metric::Runs).map(|(_, count)| count).sum())
}

#[derive(Serialize, JsonSchema)]
struct Figures {
    /// Over the whole period, the largest first.
    totals: Vec<Figure>,
    /// How many runs started on each day that had any.
    days: BTreeMap<String, i64>,
}

#[derive(Serialize, JsonSchema)]
struct Figure {
    metric: Metric,
    node: String,
    name: String,
    /// For `cost`, an amount of money.
    #[schemars(with = "f64")]
    count: Json,
}

async fn figures(context: Context, period: Period) -> Result<Figures> {
    let (mut totals, mut days) = (BTreeMap::<_, i64>::new(), BTreeMap::new());
    for ((day, _, metric, node, name), count) in
        add_up(&context, &of_flow(&context, period).await?).await?
    {
        if metric == Metric::Runs {
            *days.entry(day).or_default() += count;
        }
        *totals.entry((metric, node, name)).or_default() += count;
    }
    let mut totals = Vec::from_iter(totals);
    totals.sort_by_key(|((metric, ..), count)| -metric.amount(*count));
    let figure = |((metric, node, name), count): ((Metric, _, _), _)| Figure {
        metric,
        node,
        name,
        count: Json::parse_or_text(metric.amount(count).to_string()),
    };
    let totals = totals.into_iter().map(figure).collect();
    Ok(Figures { totals, days })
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
