//! Deleting a workspace. Its other operations need no customers, and are `cauce_api`'s.

use cauce_api::{Context, Done, Nothing, Operation, Permission, Result};

use crate::list::{Dissolve, Shard};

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
    let workspace = context.workspace_of(context.param("workspace"));
    workspace.empty().await?;
    for shard in Shard::all(&workspace.id) {
        shard.ask(context.host_as()?, &Dissolve).await?;
    }
    workspace.unregister().await.map(|()| Done)
}
