//! Channels' settings: which agent answers on which service.

use cauce_agent::SecretUse;
use cauce_channel::Channel;
use cauce_locale::phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FileKind, Kind, Link, Routes, crud};
use crate::Permission::{Admin, Read};
use crate::{Operation, Permission, Problem, Result, Schemas, Shape};

pub fn operations() -> Vec<Operation> {
    crud::<Channels>([
        "Lists the channels.",
        "Gives a channel's settings.",
        "Saves a channel. Its tokens are named as `{{secrets.NAME}}`.",
        "Deletes a channel.",
    ])
    .into()
}

struct Channels;

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Channel")]
struct Summary {
    agent: String,
    /// `whatsapp`, `telegram`, `twilio`, `chatwoot` or `web`.
    service: String,
}

impl Kind for Channels {
    const KIND: FileKind = FileKind::Channel;
    const ROUTES: Routes = routes!("channels", "channel", "channels");
    const SHAPE: Shape = Shape::File(Schemas::of::<Channel>());
    const LARGEST: usize = 64 << 10;
    const PERMISSIONS: [Permission; 3] = [Read, Admin, Admin];

    type Summary = Summary;

    fn inspect(id: &str, text: &str) -> Result<(Summary, Vec<Link>)> {
        if matches!(id, "api" | "test" | "phone") {
            return Err(Problem::invalid(phrase!(
                "`{id}` is the id of a built-in channel",
                "`{id}` es el id de un canal integrado"
            )));
        }
        let channel = Channel::read(text)?;
        let origin = channel.origin().unwrap_or_default();
        let secrets = channel.secrets().into_iter().map(|secret| {
            Link::from(SecretUse { secret: secret.to_owned(), origin: origin.clone() })
        });
        let links = secrets.chain([Link::to(FileKind::Agent, &channel.agent)]).collect();
        Ok((Summary { service: channel.service.kind().to_owned(), agent: channel.agent }, links))
    }
}
