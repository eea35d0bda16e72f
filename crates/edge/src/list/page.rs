//! Reading a page: each object gives its latest rows from an index, and the Worker merges them.

use std::rc::Rc;

use cauce_api::{Cell, Context, Encoded, Page, Paging, Param, Permission, Result, token};
use cauce_json::Json;
use futures_util::future::try_join_all;
use serde::{Deserialize, Serialize};

use super::{List, Shard, search};
use crate::errand::Errand;
use crate::runs::RUNS;

/// Sorts after every position.
const END: &str = "~";

#[derive(Default)]
pub struct Filter {
    pub agent: Option<String>,
    pub channel: Option<String>,
    pub customer: Option<String>,
    pub tag: Option<String>,
    /// What staff typed.
    pub search: Option<String>,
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
    let Filter { agent, channel, customer, tag, search } = filter;
    agent.iter().try_for_each(|it| context.actor.require(Permission::ReadConversations, it))?;
    let mut read = Read {
        list: list.to_owned(),
        agent,
        agents: context.actor.agents(),
        channel,
        customers: Vec::from_iter(customer),
        tag,
        words: Vec::new(),
        before: paging.after.clone().filter(|after| !after.is_empty()).unwrap_or(END.to_owned()),
        limit: paging.rows(),
    };
    if let Some(text) = search.as_deref().map(str::trim).filter(|text| !text.is_empty()) {
        if read.customers.is_empty() {
            let customers = search::customers(context, text).await?;
            if let Some(page) = read.of_customers(customers, context, paging).await? {
                return Ok(page);
            }
        }
        read.words = search::words(text);
    }
    read.merged(context, paging).await
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Read {
    pub list: String,
    pub agent: Option<String>,
    /// Those that the caller may see, if not all.
    pub agents: Option<Vec<String>>,
    pub channel: Option<String>,
    /// With none, anyone's.
    pub customers: Vec<String>,
    pub tag: Option<String>,
    pub words: Vec<String>,
    pub before: String,
    pub limit: u32,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Found {
    /// Each one's position and item.
    pub rows: Vec<(String, Json)>,
    /// The position at which a search stopped, with rows still unread.
    stopped_at: Option<String>,
}

impl Read {
    /// Nothing if they have no row on any page, so that all of a search's pages are of one kind.
    async fn of_customers(
        &self,
        customers: Vec<String>,
        context: &Context,
        paging: &Paging,
    ) -> Result<Option<Page<(String, Json)>>> {
        let theirs = Self { customers, ..self.clone() };
        let page = theirs.merged(context, paging).await?;
        if !page.items.is_empty() {
            return Ok(Some(page));
        }
        let from_the_top = Self { before: END.to_owned(), ..theirs };
        let has_earlier_pages =
            self.before != END && !from_the_top.merged(context, paging).await?.items.is_empty();
        Ok(has_earlier_pages.then_some(page))
    }

    async fn merged(&self, context: &Context, paging: &Paging) -> Result<Page<(String, Json)>> {
        let (workspace, platform) = (&context.actor.workspace, context.host_as()?);
        let holds = |shard: &Shard, customer: &String| Shard::of(workspace, customer) == *shard;
        let shards = Shard::all(workspace).filter(|shard| {
            self.customers.is_empty() || self.customers.iter().any(|it| holds(shard, it))
        });
        let found = try_join_all(shards.map(async |shard| shard.ask(platform, self).await)).await?;
        // Below it some rows are unread, so a page that went on would skip them.
        let horizon = found.iter().filter_map(|found| found.stopped_at.clone()).max();
        let mut rows: Vec<_> = found.into_iter().flat_map(|found| found.rows).collect();
        rows.retain(|(position, _)| Some(position) >= horizon.as_ref());
        rows.sort_unstable_by(|(left, _), (right, _)| right.cmp(left));
        let Page { items, next } = Page::new(rows, paging, |(position, _)| position.clone());
        Ok(Page { items, next: next.or(horizon) })
    }
}

impl Errand<List> for Read {
    type Answer = Found;

    async fn run(self, list: &Rc<List>) -> Result<Found> {
        let agents = self.agents.as_ref().map(serde_json::to_string).transpose()?;
        let hashes = Vec::from_iter(self.customers.iter().map(token::hash));
        let customers = (!hashes.is_empty()).then(|| serde_json::to_string(&hashes)).transpose()?;
        // SQLite uses the indexes that leave runs out only if the query does so too.
        let no_runs = if self.list == RUNS { "" } else { "AND list <> 'runs'" };
        // From the most selective down, since the first one given picks the index.
        let conditions = [
            ("by_customer", "customer IN (SELECT value FROM json_each(?))", customers),
            ("by_tag", "tag = ?", self.tag),
            ("by_agent", "agent = ?", self.agent),
            ("by_channel", "channel = ?", self.channel),
            ("by_time", "agent IN (SELECT value FROM json_each(?))", agents),
            ("by_time", "list = ?", Some(self.list)),
            ("by_time", "position < ?", Some(self.before)),
        ];
        let given: Vec<_> = conditions.iter().filter(|(.., value)| value.is_some()).collect();
        let index = given.first().map_or("by_time", |(index, ..)| index);
        let test = given.iter().map(|(_, test, _)| *test).collect::<Vec<_>>().join(" AND ");
        let query = format!(
            "SELECT position, sealed FROM items INDEXED BY {index} WHERE {test} {no_runs}
             ORDER BY position DESC LIMIT ?"
        );
        let is_search = !self.words.is_empty();
        let most = if is_search { search::ROWS_READ } else { self.limit };
        let values = given.iter().map(|(.., value)| value.cell());
        let params: Vec<_> = values.chain([most.cell()]).collect();
        let mut found = Found::default();
        for (row, count) in
            list.transact(|store| store.sql.run(&query, &params))?.into_iter().zip(1..)
        {
            let Ok([Cell::Text(position), Cell::Blob(sealed)]) = <[Cell; 2]>::try_from(row) else {
                continue;
            };
            found.stopped_at = (is_search && count == most).then(|| position.clone());
            let item = serde_json::from_slice(&list.vault.open(&sealed)?)?;
            if !is_search || search::has_all(&item, &self.words) {
                found.rows.push((position, item));
            }
            if found.rows.len() == self.limit as usize {
                break;
            }
        }
        Ok(found)
    }
}
