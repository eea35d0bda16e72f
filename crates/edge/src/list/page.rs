//! Reading a page: each object gives its latest rows from an index, and the Worker merges them.

use std::rc::Rc;

use cauce_api::{Cell, Context, Encoded, Page, Paging, Param, Permission, Result, token};
use cauce_json::Json;
use futures_util::future::try_join_all;
use serde::{Deserialize, Serialize};

use super::{List, Shard};
use crate::errand::Errand;

/// Sorts after every position.
const END: &str = "~";

#[derive(Default, Serialize, Deserialize)]
pub struct Filter {
    pub agent: Option<String>,
    pub channel: Option<String>,
    pub customer: Option<String>,
    pub tag: Option<String>,
}

/// A page of the rows that the caller may see, whose items are `T`s.
pub async fn page<T>(
    context: &Context,
    list: &str,
    filter: Filter,
    paging: &Paging,
) -> Result<Encoded<Page<T>>> {
    Ok(Encoded::new(serde_json::to_vec(&rows(context, list, filter, paging).await?)?))
}

pub async fn rows(
    context: &Context,
    list: &str,
    filter: Filter,
    paging: &Paging,
) -> Result<Page<Json>> {
    placed_rows(context, list, filter, paging).await?.try_map(|(_, item)| Ok(item))
}

/// Each with its position, which is the `after` of the rows that follow it.
pub async fn placed_rows(
    context: &Context,
    list: &str,
    filter: Filter,
    paging: &Paging,
) -> Result<Page<(String, Json)>> {
    let (actor, platform) = (&context.actor, context.host_as()?);
    filter
        .agent
        .iter()
        .try_for_each(|agent| actor.require(Permission::ReadConversations, agent))?;
    let shards: Vec<_> = match &filter.customer {
        Some(customer) => vec![Shard::of(&actor.workspace, customer)],
        None => Shard::all(&actor.workspace).collect(),
    };
    let before = paging.after.clone().filter(|after| !after.is_empty()).unwrap_or(END.to_owned());
    let read = Read {
        list: list.to_owned(),
        filter,
        agents: actor.agents(),
        before,
        limit: paging.rows(),
    };
    let readings = shards.iter().map(|shard| shard.ask(platform, &read));
    let mut rows: Vec<_> = try_join_all(readings).await?.into_iter().flatten().collect();
    rows.sort_unstable_by(|(left, _), (right, _)| right.cmp(left));
    Ok(Page::new(rows, paging, |(position, _)| position.clone()))
}

#[derive(Serialize, Deserialize)]
pub(super) struct Read {
    pub list: String,
    pub filter: Filter,
    /// Those that the caller may see, if not all.
    pub agents: Option<Vec<String>>,
    pub before: String,
    pub limit: u32,
}

impl Errand<List> for Read {
    /// Each row's position and item.
    type Answer = Vec<(String, Json)>;

    async fn run(self, list: &Rc<List>) -> Result<Self::Answer> {
        let Filter { agent, channel, customer, tag } = self.filter;
        let agents = self.agents.as_ref().map(serde_json::to_string).transpose()?;
        // From the most selective down, since the first one given picks the index.
        let conditions = [
            ("by_customer", "customer = ?", customer.map(token::hash)),
            ("by_tag", "tag = ?", tag),
            ("by_agent", "agent = ?", agent),
            ("by_channel", "channel = ?", channel),
            ("by_time", "agent IN (SELECT value FROM json_each(?))", agents),
            ("by_time", "list = ?", Some(self.list)),
            ("by_time", "position < ?", Some(self.before)),
        ];
        let given: Vec<_> = conditions.iter().filter(|(.., value)| value.is_some()).collect();
        let index = given.first().map_or("by_time", |(index, ..)| index);
        let test = given.iter().map(|(_, test, _)| *test).collect::<Vec<_>>().join(" AND ");
        let query = format!(
            "SELECT position, sealed FROM items INDEXED BY {index} WHERE {test}
             ORDER BY position DESC LIMIT ?"
        );
        let values = given.iter().map(|(.., value)| value.cell());
        let params: Vec<_> = values.chain([self.limit.cell()]).collect();

        let mut found = Vec::new();
        for row in list.transact(|store| store.sql.run(&query, &params))? {
            if let Ok([Cell::Text(position), Cell::Blob(sealed)]) = <[Cell; 2]>::try_from(row) {
                found.push((position, serde_json::from_slice(&list.vault.open(&sealed)?)?));
            }
        }
        Ok(found)
    }
}
