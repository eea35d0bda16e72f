//! Talking to an agent through the API, as a customer.

use std::rc::Rc;

use cauce_agent::{Incoming, Input, MAX_MESSAGE_CHARS, Message, Release, Start, Status, Trace};
use cauce_api::{Context, Encoded, Operation, Page, Permission, Problem, Result};
use cauce_json::Values;
use cauce_locale::phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use super::BODY_WITH_FILES;
use crate::address::{API_CHANNEL, CustomerId, TEST_CHANNEL, check_id};
use crate::customer::{Customer, Entry, Job, Order, Upload};
use crate::errand::{Errand, Runner, runner};

const MESSAGES_PER_PAGE: u32 = 100;
const LARGEST_IDENTITY: usize = 4 << 10;

pub const ERRANDS: &[Runner<Customer>] =
    &[runner::<_, To<Said>>(), runner::<_, To<Launch>>(), runner::<_, To<Since>>()];

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::post("/v1/agents/{agent}/messages", "send_message", Permission::Chat)
            .about(
                "Runs a turn on a customer's message. The same `id` again gives the same answer \
                 and does nothing, so a request that failed is safe to repeat.",
            )
            .body_limit(BODY_WITH_FILES)
            .run(send),
        Operation::get("/v1/agents/{agent}/messages", "poll_messages", Permission::Chat)
            .about(
                "Gives what a customer was sent after an entry, oldest first. This is how staff's \
                 replies and the messages of a timeout reach a customer of the API.",
            )
            .run(async |context, since: Since| {
                To::deliver(&context, &customer(&since.customer, since.test)?, since).await
            }),
        Operation::post("/v1/agents/{agent}/runs", "start_run", Permission::Chat)
            .about(
                "Starts one of the agent's flows for a customer, in place of any that is waiting. \
                 While a person has the conversation nothing starts, and `status` is `human`.",
            )
            .run(async |context, launch: Launch| {
                check_id("id", &launch.id)?;
                To::deliver(&context, &customer(&launch.customer, launch.test)?, launch).await
            }),
    ]
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "CustomerMessage")]
struct Said {
    /// Your own id for the customer.
    customer: String,
    /// Your own id for the message.
    id: String,
    #[serde(default, deserialize_with = "or_default")]
    text: String,
    /// The option that was tapped, from 0, among those on offer.
    choice: Option<usize>,
    /// What you vouch for, such as `phone`. It is kept for later turns.
    #[serde(default, deserialize_with = "or_default")]
    identity: Values,
    #[serde(default, deserialize_with = "or_default")]
    attachments: Vec<Upload>,
    /// Uses the test chat, which sees every change at once and appears in no list.
    #[serde(default)]
    test: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "RunStart")]
struct Launch {
    customer: String,
    /// Your own id for this start. The same one again does nothing.
    id: String,
    flow: String,
    #[serde(default, deserialize_with = "or_default")]
    variables: Values,
    #[serde(default, deserialize_with = "or_default")]
    identity: Values,
    #[serde(default)]
    test: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Since {
    customer: String,
    /// The `number` of the last entry that you have seen.
    #[serde(default)]
    since: u32,
    #[serde(default)]
    test: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct TurnAnswer {
    messages: Vec<Message>,
    /// A run's status, `answered` when no flow took the message, or `human`.
    status: Status,
    /// Why it escalated.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    /// The ticket that it opened.
    #[serde(skip_serializing_if = "Option::is_none")]
    ticket: Option<String>,
    conversation: String,
    /// That of its entry in the conversation.
    number: u32,
    /// With sensitive values masked, and only the start of a response over 64 kB.
    trace: Trace,
}

#[derive(Serialize, JsonSchema)]
struct Sent {
    number: u32,
    /// Absent if it was the bot.
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<String>,
    messages: Vec<Message>,
}

fn customer(id: &str, is_test: bool) -> Result<CustomerId> {
    CustomerId::new(if is_test { TEST_CHANNEL } else { API_CHANNEL }, id)
}

async fn send(context: Context, said: Said) -> Result<Encoded<TurnAnswer>> {
    check_id("id", &said.id)?;
    if said.text.trim().is_empty() && said.choice.is_none() && said.attachments.is_empty() {
        return Err(Problem::invalid(phrase!(
            "a message needs `text`, `choice` or `attachments`",
            "un mensaje necesita texto, una opción o adjuntos"
        )));
    }
    check_length(&said.text)?;
    To::deliver(&context, &customer(&said.customer, said.test)?, said).await
}

pub(super) fn check_length(text: &str) -> Result<()> {
    if text.chars().nth(MAX_MESSAGE_CHARS).is_some() {
        return Err(Problem::too_large(phrase!(
            "`text` is over {MAX_MESSAGE_CHARS} characters",
            "el texto tiene más de {MAX_MESSAGE_CHARS} caracteres"
        )));
    }
    Ok(())
}

/// A request, and the agent that it is for.
#[derive(Serialize, Deserialize)]
struct To<T>(String, T);

impl<T> To<T>
where
    Self: Errand<Customer>,
{
    async fn deliver(
        context: &Context,
        customer: &CustomerId,
        request: T,
    ) -> Result<Encoded<<Self as Errand<Customer>>::Answer>> {
        let errand = Self(context.param("agent").to_owned(), request);
        customer.ask(context, &errand).await
    }
}

impl Errand<Customer> for To<Said> {
    type Answer = TurnAnswer;

    async fn run(self, customer: &Rc<Customer>) -> Result<TurnAnswer> {
        let Self(agent, Said { id, text, choice, identity, attachments, .. }) = self;
        let input = |_: &Release| {
            let save = || customer.change(|change| change.save_uploads(&agent, &attachments));
            let attachments = if attachments.is_empty() { Vec::new() } else { save()? };
            Ok(Input::Message(Incoming { id: id.clone(), text, attachments, choice }))
        };
        take_turn(customer, &agent, &id, identity, input).await
    }
}

impl Errand<Customer> for To<Launch> {
    type Answer = TurnAnswer;

    async fn run(self, customer: &Rc<Customer>) -> Result<TurnAnswer> {
        let Self(agent, Launch { id, flow, variables, identity, .. }) = self;
        let input = |release: &Release| {
            require_flow(release, &flow)?;
            Ok(Input::Start(Start { id: id.clone(), flow, variables, ..Start::default() }))
        };
        take_turn(customer, &agent, &id, identity, input).await
    }
}

/// Many clients write null for a field that they leave out.
fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> std::result::Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

pub fn require_flow(release: &Release, flow: &str) -> Result<()> {
    let agent = &release.agent().id;
    let missing = || {
        Problem::not_found(phrase!(
            "the agent `{agent}` has no published flow `{flow}`",
            "el agente `{agent}` no tiene un flujo publicado `{flow}`"
        ))
    };
    release.has_flow(flow).then_some(()).ok_or_else(missing)
}

async fn take_turn(
    customer: &Rc<Customer>,
    agent: &str,
    id: &str,
    identity: Values,
    input: impl FnOnce(&Release) -> Result<Input>,
) -> Result<TurnAnswer> {
    let size =
        |(name, value): (&String, &cauce_json::Json)| name.len() + value.view().source().len();
    if identity.iter().map(size).sum::<usize>() > LARGEST_IDENTITY {
        return Err(Problem::too_large(phrase!(
            "`identity` is over {LARGEST_IDENTITY} bytes",
            "`identity` ocupa más de {LARGEST_IDENTITY} bytes"
        )));
    }
    let floor = customer.floor().await?;
    let entry = match customer.entry_by_id(agent, id)? {
        Some(entry) => entry,
        None => {
            if customer.id.is_test() {
                customer.workspace.served_now().await?;
            }
            let release = customer.workspace.release(agent).await?;
            let job = Job { agent: agent.to_owned(), input: input(&release)?, identity };
            floor.run(&release, &job).await?
        }
    };
    Ok(TurnAnswer::new(customer, agent, entry))
}

impl TurnAnswer {
    pub fn new(customer: &Customer, agent: &str, entry: Entry) -> Self {
        let Entry { number, messages, status, reason, ticket, trace, .. } = entry;
        Self {
            messages,
            status: status.unwrap_or_default(),
            reason,
            ticket,
            conversation: customer.id.with(agent).to_string(),
            number,
            trace: trace.unwrap_or_default().shown(),
        }
    }
}

impl Errand<Customer> for To<Since> {
    type Answer = Page<Sent>;

    async fn run(self, customer: &Rc<Customer>) -> Result<Page<Sent>> {
        let Self(agent, Since { since, .. }) = self;
        let (entries, has_more) =
            customer.entries(&agent, (since, u32::MAX), Order::Rising, MESSAGES_PER_PAGE)?;
        let next = entries.last().filter(|_| has_more).map(|entry| entry.number.to_string());
        let sent = entries.into_iter().filter(|entry| !entry.messages.is_empty());
        let items = sent.map(|Entry { number, by, messages, .. }| Sent { number, by, messages });
        Ok(Page { items: items.collect(), next })
    }
}
