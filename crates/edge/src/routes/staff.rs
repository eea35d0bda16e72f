//! Staff stepping into a conversation.

use std::rc::Rc;

use cauce_agent::{Enclosure, Message};
use cauce_api::{Context, Encoded, Nothing, Operation, Permission, Problem, Result};
use cauce_locale::phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::BODY_WITH_FILES;
use super::conversations::find;
use super::messages::check_length;
use crate::address::{ConversationId, check_id};
use crate::customer::{Customer, Entry, Upload};
use crate::errand::{Errand, Runner, runner};

const WRITE: Permission = Permission::WriteConversations;

pub const ERRANDS: &[Runner<Customer>] = &[runner::<_, StepIn>()];

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::post("/v1/conversations/{conversation}/replies", "reply_to_conversation", WRITE)
            .about(
                "Writes to the customer as staff. The bot stays silent until the conversation's \
                 ticket is closed; one is opened if there is none.",
            )
            .body_limit(BODY_WITH_FILES)
            .run(async |context, reply: StaffReply| {
                step_in(&context, find(&context, WRITE)?, None, Some(reply)).await
            }),
        Operation::post("/v1/conversations/{conversation}/take-over", "take_over", WRITE)
            .about("Silences the bot as a reply does, without writing.")
            .run(async |context, Nothing| {
                step_in(&context, find(&context, WRITE)?, None, None).await
            }),
    ]
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StaffReply {
    /// Your own id for it. The same one again sends nothing.
    id: String,
    #[serde(default)]
    text: String,
    #[serde(default)]
    attachments: Vec<Upload>,
}

/// With a `ticket`, only while it is open.
pub async fn step_in(
    context: &Context,
    ConversationId { customer, agent }: ConversationId,
    ticket: Option<u32>,
    reply: Option<StaffReply>,
) -> Result<Encoded<Entry>> {
    if let Some(StaffReply { id, text, attachments }) = &reply {
        check_id("id", id)?;
        if customer.channel == crate::calls::CHANNEL {
            let why = phrase!(
                "this conversation is of phone calls, so a written reply would reach nobody",
                "esta conversación es de llamadas, así que una respuesta escrita no llegaría a nadie"
            );
            return Err(Problem::new(409, "phone_conversation", why));
        }
        if text.trim().is_empty() && attachments.is_empty() {
            return Err(Problem::invalid(phrase!(
                "a reply needs `text` or `attachments`",
                "una respuesta necesita texto o adjuntos"
            )));
        }
        check_length(text)?;
    }
    let errand = StepIn { agent, by: context.actor.name.clone(), ticket, reply };
    customer.ask(context, &errand).await
}

#[derive(Serialize, Deserialize)]
struct StepIn {
    agent: String,
    by: String,
    ticket: Option<u32>,
    reply: Option<StaffReply>,
}

impl Errand<Customer> for StepIn {
    type Answer = Entry;

    async fn run(self, customer: &Rc<Customer>) -> Result<Entry> {
        let Self { agent, by, ticket, reply } = self;
        // No customer's message has such an id, since those are one line.
        let id = reply.as_ref().map(|reply| format!("staff\n{}", reply.id));
        if let Some(sent) =
            id.as_ref().map(|id| customer.entry_by_id(&agent, id)).transpose()?.flatten()
        {
            return Ok(sent);
        }
        customer.change(|change| {
            ticket.iter().try_for_each(|number| change.require_open(&agent, *number))?;
            change.state.thread(&agent)?;
            let message = reply.map(|StaffReply { text, attachments, .. }| -> Result<_> {
                let files = change.save_uploads(&agent, &attachments)?.into_iter();
                Ok(Message { files: files.map(Enclosure::Stored).collect(), ..Message::text(text) })
            });
            change.step_in(&agent, id.as_deref(), &by, message.transpose()?)
        })
    }
}
