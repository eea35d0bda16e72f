//! Starting a flow for a customer of a channel: a reminder, or notice of an outage.

use std::rc::Rc;
use std::time::Duration;

use cauce_agent::{Input, Start};
use cauce_api::{Context, Encoded, Operation, Permission, Problem, Result};
use cauce_channel::{Contact, Template, web};
use cauce_json::Values;
use cauce_locale::phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{aliases, inbox, outbox, webhook};
use crate::address::{CustomerId, check_id};
use crate::customer::{Change, Customer, Job};
use crate::errand::Errand;
use crate::routes::messages::{TurnAnswer, require_flow};

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::post("/v1/channels/{channel}/runs", "start_channel_run", Permission::Chat)
            .about(
                "Starts a flow for a customer of a channel, in place of any that is waiting. On \
                 WhatsApp, a customer who has not written for 24 hours takes a `template`: without \
                 one the answer is 409 `window_closed`. While a person has the conversation \
                 nothing starts, and `status` is `human`.",
            )
            .run(start),
    ]
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "ChannelRunStart")]
struct Order {
    /// A phone number with its country code, or the `customer` of a conversation.
    customer: String,
    /// Your own id for this start. The same one again does nothing.
    id: String,
    flow: String,
    #[serde(default)]
    variables: Values,
    /// Goes out in place of the flow's first messages if WhatsApp's window is closed.
    template: Option<Template>,
}

async fn start(context: Context, order: Order) -> Result<Encoded<TurnAnswer>> {
    let (served, id) = (context.workspace().served().await?, context.param("channel"));
    let channel = served.channel(id)?;
    context.actor.require(Permission::Chat, &channel.agent)?;
    check_id("id", &order.id)?;
    let protocol = channel.service.protocol();
    let contact = match protocol {
        Some(protocol) => protocol.contact(&order.customer),
        None => web::contact(&order.customer),
    };
    let contact = contact.map_err(webhook::problem)?;
    let customer = aliases::home(&context, CustomerId::new(id, &contact.id)?).await?;
    let launch = Launch {
        agent: channel.agent.clone(),
        contact,
        is_visitor: protocol.is_none(),
        window: protocol.and_then(|protocol| protocol.window()),
        order,
    };
    customer.ask(&context, &launch).await
}

#[derive(Serialize, Deserialize)]
pub struct Launch {
    agent: String,
    contact: Contact,
    is_visitor: bool,
    window: Option<Duration>,
    order: Order,
}

impl Errand<Customer> for Launch {
    type Answer = TurnAnswer;

    async fn run(self, customer: &Rc<Customer>) -> Result<TurnAnswer> {
        let (agent, Order { id, flow, variables, .. }) = (&self.agent, &self.order);
        let floor = customer.floor().await?;
        if let Some(entry) = customer.entry_by_id(agent, id)? {
            return Ok(TurnAnswer::new(customer, agent, entry));
        }
        let release = customer.workspace.release(agent).await?;
        require_flow(&release, flow)?;
        // What the customer wrote earlier is no answer to this flow.
        while inbox::due(&*customer.state()?).is_some() {
            inbox::take_turn(customer, &floor).await?;
        }
        let identity = customer.change(|change| self.prepare(change))?;
        let (id, flow, variables) = (id.clone(), flow.clone(), variables.clone());
        let input = Input::Start(Start { id, flow, variables, ..Start::default() });
        let job = Job { agent: agent.clone(), input, identity };
        Ok(TurnAnswer::new(customer, agent, floor.run(&release, &job).await?))
    }
}

impl Launch {
    /// Makes sure that the customer can be reached, and gives their identity.
    fn prepare(&self, change: &mut Change) -> Result<Values> {
        if change.post().address.is_none() && !self.is_visitor {
            change.recognise(self.contact.clone());
        }
        let post = change.post();
        post.is_visitor = self.is_visitor;
        if post.address.is_none() && !self.is_visitor {
            return Err(Problem::not_found(phrase!(
                "this customer has never written on this channel",
                "este cliente nunca escribió por este canal"
            )));
        }
        if !outbox::is_open(self.window, post.wrote_at) {
            let detail = phrase!(
                "the customer has not written for 24 hours, so this takes a `template`",
                "el cliente no escribe desde hace 24 horas, así que hace falta `template`"
            );
            let template = self.order.template.clone();
            let template = template.ok_or_else(|| Problem::new(409, "window_closed", detail))?;
            post.template = Some((self.order.id.clone(), template));
        }
        Ok(post.identity.clone())
    }
}
