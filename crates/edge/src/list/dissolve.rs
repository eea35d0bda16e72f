//! Erasing the customers of a deleted workspace, which takes longer than a request may.

use std::rc::Rc;

use cauce_api::Result;
use cauce_api::backup::Piece;
use futures_util::future::try_join_all;
use serde::{Deserialize, Serialize};

use super::{List, Roster};
use crate::address::CustomerId;
use crate::customer::Evict;
use crate::errand::{self, Errand};
use crate::platform;

/// The table that only the lists of a deleted workspace have.
const MARK: &str = "CREATE TABLE IF NOT EXISTS dissolved (unused)";
const ERASED_AT_ONCE: u32 = 20;

#[derive(Serialize, Deserialize)]
pub struct Dissolve;

impl Errand<List> for Dissolve {
    type Answer = ();

    async fn run(self, list: &Rc<List>) -> Result<()> {
        list.store.run(MARK, &[])?;
        list.database.set_alarm(platform::now());
        Ok(())
    }
}

impl List {
    pub(super) fn is_dissolved(&self) -> Result<bool> {
        self.store.sql.has_table("dissolved")
    }

    /// One alarm's share. A customer who reports late sets the alarm again, and is erased then.
    pub(super) async fn dissolve(self: &Rc<Self>) -> Result<()> {
        let customers = Roster { after: None, limit: ERASED_AT_ONCE }.run(self).await?;
        if customers.is_empty() {
            Piece::void().write(&*self.database)?;
            return self.store.run(MARK, &[]);
        }
        let erase = async |id: &CustomerId| {
            errand::visit(&self.platform, &id.object_name(&self.store.workspace), &Evict).await
        };
        try_join_all(customers.iter().map(erase)).await?;
        self.database.set_alarm(platform::now());
        Ok(())
    }
}
