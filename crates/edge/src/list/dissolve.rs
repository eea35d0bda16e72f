//! Erasing the customers of a deleted workspace, which takes longer than a request may.

use std::rc::Rc;

use cauce_api::backup::Piece;
use cauce_api::{Context, Done, Nothing, Operation, Permission, Result};
use futures_util::future::try_join_all;
use serde::{Deserialize, Serialize};

use super::{List, Roster, Shard};
use crate::address::CustomerId;
use crate::customer::Evict;
use crate::errand::{self, Errand};
use crate::platform;

/// The table that only the lists of a deleted workspace have.
const MARK: &str = "CREATE TABLE IF NOT EXISTS dissolved (unused)";
const ERASED_AT_ONCE: u32 = 20;

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::delete("/v1/workspaces/{workspace}", "delete_workspace", Permission::Server)
            .about(
                "Deletes a workspace for good, with its definitions, keys and customers. Its \
                 people keep their accounts. The first workspace cannot be deleted.",
            )
            .run(delete),
    ]
}

/// It stays in the directory to the end, so a request that is cut off can be repeated.
async fn delete(context: Context, _: Nothing) -> Result<Done> {
    let workspace = context.api.workspace(context.host.clone(), context.param("workspace"));
    workspace.empty().await?;
    for shard in Shard::all(&workspace.id) {
        shard.ask(context.host_as()?, &Dissolve).await?;
    }
    workspace.unregister().await.map(|()| Done)
}

#[derive(Serialize, Deserialize)]
pub(super) struct Dissolve;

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
        self.store.any("SELECT 1 FROM sqlite_master WHERE name = 'dissolved'", &[])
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
