//! A customer: who they are, their memory, and erasing them.

use std::rc::Rc;

use cauce_api::{Actor, Context, Done, Encoded, Nothing, Operation, Permission, Problem, Result};
use cauce_json::Values;
use cauce_locale::phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::address::CustomerId;
use crate::channels::aliases;
use crate::customer::{Conversation, Customer, Erase};
use crate::errand::{Errand, Runner, runner};

const CUSTOMER: &str = "/v1/channels/{channel}/customers/{customer}";
const MEMORY: &str = "/v1/channels/{channel}/customers/{customer}/memory";
const LARGEST_MEMORY: usize = 64 << 10;

pub const ERRANDS: &[Runner<Customer>] = &[runner::<_, Describe>(), runner::<_, Memory>()];

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::get(CUSTOMER, "get_customer", Permission::ReadConversations)
            .about("Gives a customer, by any of their ids, with their conversations.")
            .run(async |context, Nothing| {
                let describe = Describe(context.actor.clone());
                find(&context).await?.ask(&context, &describe).await
            }),
        Operation::get(MEMORY, "get_memory", Permission::ReadConversations)
            .about("Gives what flows have remembered about a customer. The API's channel is `api`.")
            .run(|context, Nothing| memory(context, None)),
        Operation::put(MEMORY, "save_memory", Permission::WriteConversations)
            .about("Replaces the memory of a customer who has a conversation.")
            .body_limit(LARGEST_MEMORY)
            .run(|context, values: Values| memory(context, Some(values))),
        Operation::delete(MEMORY, "delete_memory", Permission::WriteConversations)
            .about("Empties a customer's memory.")
            .run(async |context, Nothing| memory(context, Some(Values::new())).await.map(|_| Done)),
        Operation::delete(CUSTOMER, "erase_customer", Permission::WriteConversations)
            .about("Erases a customer for good: memory, conversations, traces, tickets and files.")
            .run(async |context, Nothing| {
                let erase = Erase { agent: None, actor: context.actor.clone() };
                find(&context).await?.ask(&context, &erase).await.map(|_| Done)
            }),
    ]
}

async fn find(context: &Context) -> Result<CustomerId> {
    let id = CustomerId::new(context.param("channel"), context.param("customer"))?;
    aliases::meant(context, id).await
}

async fn memory(context: Context, replacement: Option<Values>) -> Result<Encoded<Values>> {
    let errand = Memory { actor: context.actor.clone(), replacement };
    find(&context).await?.ask(&context, &errand).await
}

/// Fails unless the customer has a conversation, and the actor may read them all.
fn require_visible(customer: &Customer, actor: &Actor) -> Result<()> {
    if customer.state()?.threads.is_empty() {
        return Err(Problem::not_found(phrase!(
            "there is no such customer",
            "no existe ese cliente"
        )));
    }
    customer.require(actor, Permission::ReadConversations)
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Customer")]
struct Description {
    channel: String,
    /// The id that their conversations are under.
    customer: String,
    identity: Values,
    memory: Values,
    /// One for each agent.
    conversations: Vec<Conversation>,
}

#[derive(Serialize, Deserialize)]
struct Describe(Actor);

impl Errand<Customer> for Describe {
    type Answer = Description;

    async fn run(self, customer: &Rc<Customer>) -> Result<Description> {
        require_visible(customer, &self.0)?;
        let (state, id) = (customer.state()?, &customer.id);
        let conversations = state.threads.keys().map(|agent| state.conversation(&id.with(agent)));
        Ok(Description {
            channel: id.channel.clone(),
            customer: id.customer.clone(),
            identity: state.identity.clone(),
            memory: state.memory.clone(),
            conversations: conversations.collect::<Result<_>>()?,
        })
    }
}

#[derive(Serialize, Deserialize)]
struct Memory {
    actor: Actor,
    replacement: Option<Values>,
}

impl Errand<Customer> for Memory {
    type Answer = Values;

    async fn run(self, customer: &Rc<Customer>) -> Result<Values> {
        require_visible(customer, &self.actor)?;
        if let Some(memory) = self.replacement {
            customer.require(&self.actor, Permission::WriteConversations)?;
            customer.change(|change| Ok(std::mem::replace(&mut change.state.memory, memory)))?;
        }
        Ok(customer.state()?.memory.clone())
    }
}
