//! The web chat's two calls. The Worker's entry lets any page read their answers.

use std::rc::Rc;

use cauce_agent::{Enclosure, Message};
use cauce_api::{Context, Nothing, Operation, Output, Permission, Problem, Response, Result};
use cauce_channel::{Attachment, Contact, Event, Happening, Incoming, Service, Source, Tap};
use cauce_locale::phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arrival::Arrival;
use super::lines::{self, Listen, Span};
use super::service::secrets;
use super::webhook;
use crate::address::{CustomerId, check_id};
use crate::customer::{Customer, Upload};
use crate::errand::{self, Errand};
use crate::platform;

const PATH: &str = "/channels/{workspace}/{channel}/messages";
const LONGEST_TEXT: usize = 4_000;
const MOST_FILES: usize = 5;
/// Room for 10 MB of files in base64.
const LARGEST_BODY: usize = 13 << 20;
const PER_VISITOR: u32 = 30;
const PER_ADDRESS: u32 = 120;

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::post(PATH, "write_to_web_chat", Permission::Public)
            .about("Takes a visitor's message. The same `id` again does nothing.")
            .body_limit(LARGEST_BODY)
            .per_minute(PER_ADDRESS)
            .run(async |context, draft| write(&context, draft).await),
        Operation::get(PATH, "read_web_chat", Permission::Public)
            .about("Gives a visitor's conversation, oldest first.")
            .run(async |context, span| read(&context, span).await),
        Operation::route("OPTIONS", PATH, "allow_web_chat", Permission::Public)
            .about("Lets a page on another site make those two calls.")
            .run(async |_, Nothing| {
                Ok(Response::empty(204)
                    .with("access-control-allow-headers", "authorization, content-type")
                    .with("access-control-max-age", "7200"))
            }),
    ]
}

/// The visitor that the token stands for, the name of their object, and their channel.
async fn identify(context: &Context) -> Result<(Contact, String, cauce_channel::Channel)> {
    let served = context.workspace_of(context.param("workspace")).served().await?;
    let id = context.param("channel");
    let channel = served.channel(id)?;
    let Service::Web(web) = &channel.service else {
        return Err(Problem::not_found(phrase!(
            "the channel `{id}` is not a web chat",
            "el canal `{id}` no es un chat web"
        )));
    };
    if let Some(origin) = context.request.header("origin").filter(|origin| !web.allows(origin)) {
        return Err(Problem::forbidden(phrase!(
            "{origin} is not among the channel's `origins`",
            "{origin} no está entre los `origins` del canal"
        )));
    }
    let token = context.request.header("authorization").and_then(|it| it.strip_prefix("Bearer "));
    let contact = web.visitor(&secrets(&served), token.unwrap_or_default(), platform::now());
    let contact = contact.map_err(webhook::problem)?;
    let name = CustomerId::new(id, &contact.id)?.object_name(context.param("workspace"));
    Ok((contact, name, channel.clone()))
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "VisitorMessage")]
struct Draft {
    id: String,
    #[serde(default)]
    text: String,
    /// The `id` of the line that offered options, and which was chosen, from 0.
    tap: Option<Tap>,
    #[serde(default)]
    attachments: Vec<Upload>,
}

async fn write(context: &Context, draft: Draft) -> Result<Response> {
    let (contact, name, channel) = identify(context).await?;
    context.limit(&name, PER_VISITOR)?;
    let Draft { id, text, tap, attachments: uploads } = draft;
    check_id("id", &id)?;
    if text.trim().is_empty() && uploads.is_empty() {
        return Err(Problem::invalid(phrase!(
            "a message needs `text` or `attachments`",
            "un mensaje necesita texto o adjuntos"
        )));
    }
    if text.chars().nth(LONGEST_TEXT).is_some() || uploads.len() > MOST_FILES {
        let detail = phrase!(
            "a message takes {LONGEST_TEXT} characters and {MOST_FILES} files",
            "un mensaje admite {LONGEST_TEXT} caracteres y {MOST_FILES} archivos"
        );
        return Err(Problem::too_large(detail));
    }
    let happening = Happening::Wrote(Incoming { text, tap, ..Incoming::default() });
    let event = Event { id, at: platform::now(), sequence: 0, contact, happening };
    let write = Write { arrival: Arrival::new(&channel, event), uploads };
    errand::ask(context.host_as()?, &name, &write).await.map(|_| Response::empty(204))
}

async fn read(context: &Context, span: Span) -> Result<Response> {
    let (_, name, channel) = identify(context).await?;
    let listen = Listen { agent: channel.agent, span };
    errand::ask(context.host_as()?, &name, &listen).await?.respond()
}

#[derive(Serialize, Deserialize)]
pub struct Write {
    arrival: Arrival,
    uploads: Vec<Upload>,
}

impl Errand<Customer> for Write {
    type Answer = ();

    async fn run(mut self, customer: &Rc<Customer>) -> Result<()> {
        customer.change(|change| {
            let Arrival { agent, event: Event { id, happening, .. }, .. } = &mut self.arrival;
            let Happening::Wrote(incoming) = happening else { return Ok(()) };
            if !change.is_news(agent, id)? {
                return Ok(());
            }
            change.require_room()?;
            change.post().is_visitor = true;
            let files = change.save_uploads(agent, &self.uploads)?;
            let attach = |file: &cauce_agent::File| Attachment {
                source: Source::Stored { id: file.id.clone(), size: file.size },
                media_type: Some(file.media_type.clone()),
                name: file.name.clone(),
            };
            incoming.attachments = files.iter().map(attach).collect();
            let files = files.into_iter().map(Enclosure::Stored).collect();
            lines::hear(change, agent, id, Message { files, ..Message::text(&incoming.text) })?;
            change.apply(self.arrival)
        })
    }
}
