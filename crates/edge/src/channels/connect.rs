//! Telling a service where to send its webhooks.

use cauce_api::{Context, Nothing, Operation, Permission, Problem, Result};
use cauce_locale::phrase;
use schemars::JsonSchema;
use serde::Serialize;

use super::service::{Service, Setback};

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::post("/v1/channels/{channel}/connect", "connect_channel", Permission::Admin)
            .about(
                "Gives a channel's address, and registers it with Telegram in place of the bot's \
                 former one. The other services take it in their own consoles.",
            )
            .run(connect),
    ]
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "ChannelConnection")]
struct Connection {
    url: String,
    /// Whether the service has now been told.
    is_registered: bool,
}

async fn connect(context: Context, _: Nothing) -> Result<Connection> {
    let (workspace, id) = (context.workspace(), context.param("channel"));
    let url = format!("{}/channels/{}/{id}", context.origin(), workspace.id);
    if workspace.served_now().await?.channel(id)?.service.protocol().is_none() {
        return Ok(Connection { url, is_registered: false });
    }
    let register = async |service: &Service| {
        let Some(request) = service.protocol.register(service.secrets, &url)? else {
            return Ok(false);
        };
        service.call(request).await.map(|_| true)
    };
    match Service::with(&workspace, id, register).await {
        Ok(is_registered) => Ok(Connection { url, is_registered }),
        Err(Setback { cause, retry }) => {
            let detail =
                phrase!("{url} was not registered: {cause}", "no se registró {url}: {cause}");
            Err(Problem::new(if retry.is_some() { 502 } else { 422 }, "not_registered", detail))
        }
    }
}
