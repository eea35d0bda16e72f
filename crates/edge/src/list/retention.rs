//! Retention. The lists know which conversations are old, so sleeping customers need no alarm and
//! a change of the setting reaches them all.

use std::rc::Rc;

use cauce_api::Result;
use futures_util::future::join_all;
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use super::page::Read;
use super::{CONVERSATIONS, Filter, List, TRIALS, position};
use crate::address::ConversationId;
use crate::customer::{Conversation, Expire};
use crate::errand::{self, Errand};
use crate::{log, platform};

const PERIOD: SignedDuration = SignedDuration::from_hours(6);
const TRIAL_DAYS: u32 = 7;
/// How many customers are asked at once, and how many times in one alarm.
const BATCH: u32 = 10;
const MOST_BATCHES: usize = 50;

impl List {
    pub(super) async fn keep_sweeping(&self) -> Result<()> {
        if !self.database.has_alarm().await? {
            self.database.set_alarm(platform::after(platform::now(), PERIOD));
        }
        Ok(())
    }

    pub async fn alarm(self: Rc<Self>) -> Result<()> {
        let workspace = crate::api().workspace(self.platform.clone(), &self.store.workspace);
        let days = workspace.served().await?.settings.retention_days;
        let mut is_done = self.sweep(TRIALS, days.unwrap_or(TRIAL_DAYS).min(TRIAL_DAYS)).await?;
        if let Some(days) = days {
            is_done &= self.sweep(CONVERSATIONS, days).await?;
        }
        let pause = if is_done { PERIOD } else { SignedDuration::from_secs(1) };
        self.database.set_alarm(platform::after(platform::now(), pause));
        Ok(())
    }

    /// Expires a list's old conversations, and says whether it got to the end of them.
    async fn sweep(self: &Rc<Self>, list: &'static str, days: u32) -> Result<bool> {
        let age = SignedDuration::from_hours(24 * i64::from(days));
        let cutoff = platform::after(platform::now(), -age).max(Timestamp::UNIX_EPOCH);
        let resumed = self.swept_to.borrow_mut().remove(list);
        let mut before = resumed.unwrap_or_else(|| position(cutoff, ""));
        for _ in 0..MOST_BATCHES {
            let filter = Filter::default();
            let read = Read { list: list.to_owned(), filter, agents: None, before, limit: BATCH };
            let rows = read.run(self).await?;
            let Some((last, _)) = rows.last() else { return Ok(true) };
            before = last.clone();
            let expire = async |(_, item): (_, cauce_json::Json)| {
                let id: ConversationId = item.to::<Conversation>()?.id.parse()?;
                let name = id.customer.object_name(&self.store.workspace);
                errand::ask(&self.platform, &name, &Expire { agent: id.agent, cutoff }).await
            };
            for problem in
                join_all(rows.into_iter().map(expire)).await.into_iter().filter_map(Result::err)
            {
                log::error("expiry_failed", json!({"cause": log::cause(&problem)}));
            }
        }
        self.swept_to.borrow_mut().insert(list, before);
        Ok(false)
    }
}
