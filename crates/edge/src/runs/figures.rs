//! Counts by flow, version and day.

use std::collections::BTreeMap;

use cauce_api::{Context, Operation, Permission, Response, Result, name_of};
use cauce_insight::{Metric, csv};
use cauce_json::Json;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::list::{self, Sum};

const READ: Permission = Permission::ReadConversations;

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
                    [day, version.to_string(), name_of(metric), node, name, metric.amount(count).to_string()]
                };
                let counts = add_up(&context, &sum).await?.into_iter().map(cells);
                Ok(table(["day", "version", "metric", "node", "name", "count"], counts))
            }),
    ]
}

pub(super) fn table<const N: usize>(
    head: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Response {
    let text = csv([head.map(str::to_owned)].into_iter().chain(rows));
    Response::new(200, "text/csv; charset=utf-8", text).with("content-disposition", "attachment")
}

#[derive(Default, Deserialize, JsonSchema)]
pub(super) struct Period {
    /// The first day, as `2027-03-01`.
    #[schemars(with = "Option<String>")]
    pub from: Option<Date>,
    /// The last day.
    #[schemars(with = "Option<String>")]
    pub to: Option<Date>,
    /// Of the flow. All of them unless given.
    version: Option<u32>,
    pub agent: Option<String>,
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
