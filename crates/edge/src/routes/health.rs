//! What an operator's monitoring asks.

use cauce_api::{
    Context, FIRST_WORKSPACE, Nothing, Operation, Permission, Problem, Response, Result,
};
use schemars::JsonSchema;
use serde::Serialize;

use crate::metrics;

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::get("/health", "get_health", Permission::Public)
            .about("Says whether the server can read its data.")
            .run(health),
        Operation::get("/v1/metrics", "get_metrics", Permission::Server)
            .about("Gives the counters of the isolate that answers, in Prometheus's text format.")
            .run(async |_, Nothing| {
                let text = metrics::text().map_err(Problem::internal)?;
                Ok(Response::new(200, "text/plain; version=0.0.4", text))
            }),
    ]
}

#[derive(Serialize, JsonSchema)]
struct Health {
    version: &'static str,
}

async fn health(context: Context, _: Nothing) -> Result<Health> {
    context.workspace_of(FIRST_WORKSPACE).served().await?;
    Ok(Health { version: env!("CARGO_PKG_VERSION") })
}
