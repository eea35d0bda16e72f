//! Sums over runs. A run's row has its counts so far, and what is added is the difference from the
//! row that it replaces, so a report that is heard twice counts once.

use std::rc::Rc;

use cauce_api::{Context, Result};
use cauce_insight::Metric;
use futures_util::future::try_join_all;
use jiff::{civil::Date, tz::TimeZone};
use serde::{Deserialize, Serialize};

use super::{List, Row, Shard};
use crate::errand::Errand;
use crate::runs::ListedRun;

impl List {
    /// Before the row is stored. `customer` is a hash.
    pub(super) fn count(&self, customer: &str, channel: &str, row: &Row) -> Result<()> {
        let Row { list, agent, key, tag: flow, at, item } = row;
        let sealed = self.store.bytes(
            "SELECT sealed FROM items
             WHERE customer = ? AND channel = ? AND agent = ? AND list = ? AND key = ?",
            &[&customer, &channel, agent, &&**list, key],
        )?;
        let run: ListedRun = serde_json::from_str(item.text())?;
        let mut changes: Vec<_> = run.tally.signed(1).collect();
        if !sealed.is_empty() {
            let before: ListedRun = serde_json::from_slice(&self.vault.open(&sealed)?)?;
            changes.extend(before.tally.signed(-1));
        }
        let day = TimeZone::UTC.to_datetime(*at).date().to_string();
        self.store.run(
            "INSERT INTO counts
             SELECT ?, ?, ?, ?, value ->> 0, value ->> 1, value ->> 2, sum(value ->> 3) AS more
             FROM json_each(?) GROUP BY 5, 6, 7 HAVING more <> 0
             ON CONFLICT DO UPDATE SET count = count + excluded.count",
            &[flow, &day, &run.version, agent, &serde_json::to_string(&changes)?],
        )
    }
}

#[derive(Serialize, Deserialize)]
pub struct Sum {
    pub flow: String,
    /// The first and the last.
    pub days: (Option<Date>, Option<Date>),
    pub version: Option<u32>,
    pub agents: Option<Vec<String>>,
    /// Otherwise only runs are told apart by day, and nothing by version.
    pub is_by_day: bool,
}

/// A day, a version, a metric, a node, a name and the count.
type Summed = (String, u32, Metric, String, String, i64);

impl Errand<List> for Sum {
    type Answer = Vec<Summed>;

    async fn run(self, list: &Rc<List>) -> Result<Vec<Summed>> {
        let [from, to] = [self.days.0, self.days.1].map(|day| day.map(|day| day.to_string()));
        let agents = self.agents.as_ref().map(serde_json::to_string).transpose()?;
        list.transact(|store| {
            store.all(
                "SELECT iif(?6 OR metric = 'runs', day, ''), iif(?6, version, 0), metric, node, name,
                   sum(count) AS total
                 FROM counts WHERE flow = ?1 AND day BETWEEN ifnull(?2, '') AND ifnull(?3, '~')
                   AND version = ifnull(?4, version)
                   AND (?5 IS NULL OR agent IN (SELECT value FROM json_each(?5)))
                 GROUP BY 1, 2, 3, 4, 5 HAVING total > 0",
                &[&self.flow, &from, &to, &self.version, &agents, &u32::from(self.is_by_day)],
            )
        })
    }
}

/// Those of every list object, still to be added together.
pub async fn sums(context: &Context, sum: &Sum) -> Result<impl Iterator<Item = Summed> + use<>> {
    let platform = context.host_as()?;
    let ask = async |shard: Shard| shard.ask(platform, sum).await;
    Ok(try_join_all(Shard::all(&context.actor.workspace).map(ask)).await?.into_iter().flatten())
}
