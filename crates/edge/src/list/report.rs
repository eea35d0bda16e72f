//! Taking in customers' rows.

use std::cell::RefCell;
use std::rc::Rc;

use cauce_api::{Problem, Result, Store, token};
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use super::{List, Row, position};
use crate::address::CustomerId;
use crate::errand::Errand;
use crate::platform;

/// How long a report waits for others to share its commit, which is most of what it costs.
const GATHER_MS: u32 = 50;
/// Enough for the rows of one millisecond. Four indexes repeat it.
const TIE_BREAKER_CHARS: usize = 10;

/// Adds rows, or replaces them. Hearing it twice does no harm.
#[derive(Serialize, Deserialize)]
pub struct Report {
    pub customer: CustomerId,
    pub rows: Vec<Row>,
    /// Somebody's answer depends on it, so it waits for no others.
    #[serde(default)]
    pub is_awaited: bool,
}

pub(super) type Gathered = RefCell<Vec<(Report, oneshot::Sender<Result<()>>)>>;

impl Errand<List> for Report {
    type Answer = ();

    async fn run(self, list: &Rc<List>) -> Result<()> {
        let ((sender, outcome), is_awaited) = (oneshot::channel(), self.is_awaited);
        list.gathered.borrow_mut().push((self, sender));
        if !is_awaited {
            platform::sleep(GATHER_MS).await;
        }
        // Whoever wakes first stores them all.
        for (report, sender) in list.gathered.take() {
            sender.send(list.transact(|store| report.store(list, store))).ok();
        }
        outcome.await.map_err(Problem::internal)??;
        list.keep_sweeping().await
    }
}

impl Report {
    fn store(&self, list: &List, store: &Store) -> Result<()> {
        let (customer, channel) = (token::hash(&self.customer.customer), &self.customer.channel);
        self.rows.iter().try_for_each(|row| {
            let Row { list: name, agent, key, tag, at, item } = row;
            if name == crate::runs::RUNS {
                list.count(&customer, channel, row)?;
            }
            let mut tie_breaker = token::hash(format!("{customer}{channel}/{agent}/{key}"));
            tie_breaker.truncate(TIE_BREAKER_CHARS);
            let place = position(*at, &tie_breaker);
            let sealed = list.vault.seal(&*store.host, item.text().as_bytes())?;
            store.run(
                "REPLACE INTO items VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                &[&customer, channel, agent, &&**name, key, tag, &place, &sealed.as_slice()],
            )
        })
    }
}
