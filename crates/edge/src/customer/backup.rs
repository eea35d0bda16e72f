//! A customer's part in a backup, and coming back from one.

use std::rc::Rc;

use cauce_api::backup::tables::{self, Key};
use cauce_api::backup::{Bookmark, Piece};
use cauce_api::{Result, token};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Customer, Entry, Job, Order, State};
use crate::address::CustomerId;
use crate::channels::{aliases, inbox};
use crate::errand::{self, Errand, Runner, runner};
use crate::list;
use crate::platform::{self, Platform};

pub const ERRANDS: &[Runner<Customer>] =
    &[runner::<_, Read>(), runner::<_, Restore>(), runner::<_, Resume>()];

const INHERITED: &str = "inherited";
/// More timers in a row than a run is likely to allow.
const MOST_TIMERS: u32 = 50;

/// A customer, or some of a large one, with their rows in the lists as of the same instant.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Copied {
    pub id: CustomerId,
    pub records: Piece,
    pub rows: Piece,
    /// Only a customer's last piece says so.
    pub has_alarm: bool,
}

impl Copied {
    pub fn size(&self) -> usize {
        self.records.size() + self.rows.size()
    }
}

/// Where the copy of a large customer goes on.
#[derive(Serialize, Deserialize)]
pub enum Mark {
    Records(Bookmark),
    Rows(Key),
}

/// The next piece of a customer, with those of their aliases after the last, and where to go on.
pub async fn copy(
    platform: &Platform,
    workspace: &str,
    id: &CustomerId,
    from: Option<Mark>,
) -> Result<(Vec<Copied>, Option<Mark>)> {
    let read = async |id: &CustomerId, from| {
        errand::visit(platform, &id.object_name(workspace), &Read(from)).await?.read()
    };
    let Reading { copied, rest, others, .. } = read(id, from).await?;
    let mut copies = vec![copied];
    for customer in others.into_iter().filter(|_| rest.is_none()) {
        let other = read(&CustomerId { customer, ..id.clone() }, None).await?;
        copies.extend(other.is_only_alias.then_some(other.copied));
    }
    Ok((copies, rest))
}

#[derive(Serialize, Deserialize)]
struct Read(Option<Mark>);

#[derive(Serialize, Deserialize)]
struct Reading {
    copied: Copied,
    rest: Option<Mark>,
    /// The customer's other ids.
    others: Vec<String>,
    /// With conversations of its own, it would be in the lists.
    is_only_alias: bool,
}

impl Errand<Customer> for Read {
    type Answer = Reading;

    async fn run(self, customer: &Rc<Customer>) -> Result<Reading> {
        let _lists_hear_nothing = customer.reporting.lock().await;
        let state = customer.state()?;
        let read = |from| {
            let stamp = token::hash(serde_json::to_vec(&state)?);
            tables::read(&customer.records.database, stamp, None, from)
        };
        let ((records, bookmark), after) = match self.0 {
            None => (read(None)?, None),
            Some(Mark::Records(bookmark)) => (read(Some(bookmark))?, None),
            Some(Mark::Rows(key)) => (Default::default(), Some(key)),
        };
        let id = customer.id.clone();
        let (rows, rest) = match bookmark {
            Some(bookmark) => (Piece::default(), Some(Mark::Records(bookmark))),
            None => {
                let rows = list::ReadRows { customer: id.clone(), after };
                let (rows, key) = list::tell(customer, &rows).await?;
                (rows, key.map(Mark::Rows))
            }
        };
        let has_alarm = rest.is_none() && state.alarm.is_some();
        Ok(Reading {
            copied: Copied { id, records, rows, has_alarm },
            rest,
            others: aliases::others(&state),
            is_only_alias: state.threads.is_empty() && aliases::leads_elsewhere(&state),
        })
    }
}

/// Writes a piece, and sets no alarm.
#[derive(Serialize, Deserialize)]
pub struct Restore {
    pub records: Piece,
    pub has_alarm: bool,
}

impl Errand<Customer> for Restore {
    type Answer = ();

    async fn run(self, customer: &Rc<Customer>) -> Result<()> {
        let database = &customer.records.database;
        // Their rows come with them, and their state may be only half here.
        customer.is_known.set(true);
        customer.state.take();
        customer.records.look_again();
        database.atomically(|| self.records.write(database))?;
        if self.has_alarm {
            customer.records.put(INHERITED, &Inherited::of(&*customer.state()?))?;
        }
        Ok(())
    }
}

/// Sets the alarm of a customer who was restored, once the whole server is.
#[derive(Serialize, Deserialize)]
pub struct Resume;

impl Errand<Customer> for Resume {
    type Answer = ();

    async fn run(self, customer: &Rc<Customer>) -> Result<()> {
        customer.set_alarm_afresh()
    }
}

/// The work that was due in a backup. The server that was backed up may have gone on to do it.
#[derive(Serialize, Deserialize)]
struct Inherited {
    /// The ids of the turns that were under way or waiting.
    turns: Vec<String>,
    /// The agents whose timers were overdue, each with its conversation's last entry.
    overdue: IndexMap<String, u32>,
}

impl Inherited {
    fn of(state: &State) -> Self {
        let unfinished = state.unfinished.iter().filter_map(|(job, _)| job.id().map(str::to_owned));
        let overdue = (state.threads.iter())
            .filter(|(_, thread)| thread.is_overdue(platform::now()))
            .map(|(agent, thread)| (agent.clone(), thread.last));
        Self {
            turns: unfinished.chain(inbox::waiting_turns(state)).collect(),
            overdue: overdue.collect(),
        }
    }
}

impl Customer {
    /// Whether another server may have run this same turn, and sent its writes. That holds for
    /// the timers that follow from inherited work too, until something new happens.
    pub(super) fn is_inherited(&self, job: &Job) -> Result<bool> {
        let Some(Inherited { turns, overdue }) = self.records.get(INHERITED)? else {
            return Ok(false);
        };
        if let Some(id) = job.id() {
            return Ok(turns.iter().any(|turn| turn == id));
        }
        let mut last = overdue.get(&job.agent).copied();
        for turn in &turns {
            last = last.max(self.entry_by_id(&job.agent, turn)?.map(|entry| entry.number));
        }
        let Some(last) = last else { return Ok(false) };
        let (later, _) = self.entries(&job.agent, (last, u32::MAX), Order::Rising, MOST_TIMERS)?;
        let is_new = |entry: &Entry| {
            entry.heard.is_some() || entry.trace.iter().flat_map(|it| &it.runs).any(|it| it.started)
        };
        Ok(!later.iter().any(is_new))
    }
}
