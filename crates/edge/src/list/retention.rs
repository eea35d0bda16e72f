//! Retention. The lists know which conversations are old, so sleeping customers need no alarm and
//! a change of the setting reaches them all.

use std::rc::Rc;

use cauce_api::Result;
use cauce_api::backup::RESTORING;
use futures_util::future::join_all;
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::json;

use super::backup::RESTORE_WATCH;
use super::dissolve::Dissolve;
use super::page::Read;
use super::{CONVERSATIONS, List, STRAYS, TRIALS, position};
use crate::address::CustomerId;
use crate::customer::Expire;
use crate::errand::{self, Errand};
use crate::{log, platform};

const PERIOD: SignedDuration = SignedDuration::from_hours(6);
/// How long the test chat and strays are kept.
const BRIEF_DAYS: u32 = 7;
/// How many customers are asked at once, and how many times in one alarm.
const BATCH: u32 = 10;
const MOST_BATCHES: usize = 50;

/// A stray's row has no agent.
#[derive(Deserialize)]
struct Owner {
    #[serde(default)]
    agent: String,
}

impl List {
    pub(super) async fn keep_sweeping(&self) -> Result<()> {
        if !self.database.has_alarm().await? {
            self.ring_after(PERIOD)?;
        }
        Ok(())
    }

    /// At once, if the workspace was deleted meanwhile.
    fn ring_after(&self, pause: SignedDuration) -> Result<()> {
        let pause = if self.is_dissolved()? { SignedDuration::ZERO } else { pause };
        self.database.set_alarm(platform::after(platform::now(), pause));
        Ok(())
    }

    pub async fn alarm(self: Rc<Self>) -> Result<()> {
        if self.is_dissolved()? {
            return self.dissolve().await;
        }
        let workspace = crate::api().workspace(self.platform.clone(), &self.store.workspace);
        let pause = match workspace.served_now().await {
            Err(problem) if problem.code == RESTORING => RESTORE_WATCH,
            // It was deleted during the backup that brought these rows.
            Err(problem) if problem.status == 404 => return Dissolve.run(&self).await,
            served => match self.tend(served?.settings.retention_days).await? {
                true => PERIOD,
                false => SignedDuration::from_secs(1),
            },
        };
        self.ring_after(pause)
    }

    /// Does one alarm's share of the work, and says whether that was all of it.
    async fn tend(self: &Rc<Self>, days: Option<u32>) -> Result<bool> {
        let mut is_done = false;
        for _ in 0..MOST_BATCHES {
            is_done = is_done || !self.wake_sleepers().await?;
        }
        let briefly = Some(days.unwrap_or(BRIEF_DAYS).min(BRIEF_DAYS));
        for (list, days) in [(STRAYS, briefly), (TRIALS, briefly), (CONVERSATIONS, days)] {
            if let Some(days) = days {
                is_done &= self.sweep(list, days).await?;
            }
        }
        Ok(is_done)
    }

    /// Expires a list's old conversations, and says whether it got to the end of them.
    async fn sweep(self: &Rc<Self>, list: &'static str, days: u32) -> Result<bool> {
        let age = SignedDuration::from_hours(24 * i64::from(days));
        let cutoff = platform::after(platform::now(), -age).max(Timestamp::UNIX_EPOCH);
        let resumed = self.swept_to.borrow_mut().remove(list);
        let mut before = resumed.unwrap_or_else(|| position(cutoff, ""));
        for _ in 0..MOST_BATCHES {
            let read = Read { list: list.to_owned(), before, limit: BATCH, ..Read::default() };
            let rows = read.run(self).await?.rows;
            let Some((last, _)) = rows.last() else { return Ok(true) };
            before = last.clone();
            let expire = async |(_, item): (_, cauce_json::Json)| {
                let Owner { agent } = item.to()?;
                let name = item.to::<CustomerId>()?.object_name(&self.store.workspace);
                errand::visit(&self.platform, &name, &Expire { agent, cutoff }).await
            };
            for problem in
                join_all(rows.into_iter().map(expire)).await.into_iter().filter_map(Result::err)
            {
                log::error("expiry_failed", json!({"cause": log::cause(&problem.detail)}));
            }
        }
        self.swept_to.borrow_mut().insert(list, before);
        Ok(false)
    }
}
