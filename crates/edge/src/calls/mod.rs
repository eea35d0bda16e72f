//! Phone calls. A call is kept with its caller, as part of their conversation with the agent, so
//! tickets, retention and erasure work as they do for chat.

mod filing;
mod recording;

use std::rc::Rc;

use cauce_api::{
    Context, Encoded, Limit, Nothing, Operation, Page, Paging, Permission, Problem, Result,
};
use cauce_json::Values;
use cauce_locale::phrase;
use cauce_signal::{CallRecord, CallUsage, Direction, Ending, Line};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::address::CustomerId;
use crate::customer::Customer;
use crate::errand::{Errand, Runner, runner};
use crate::list::{self, Filter};

pub use filing::subscription;

/// The channel of callers, whose id is their number.
pub const CHANNEL: &str = "phone";
/// Its rows are tagged with the call's id, which is how a call is found.
const LIST: &str = "calls";
const CALL: &str = "/v1/calls/{call}";
const READ: Permission = Permission::ReadConversations;
const LARGEST_RECORD: usize = 4 << 20;

pub const ERRANDS: &[Runner<Customer>] = &[
    runner::<_, Read>(),
    runner::<_, Recall>(),
    runner::<_, filing::File>(),
    runner::<_, recording::Keep>(),
    runner::<_, recording::Fetch>(),
];

pub fn operations() -> Vec<Operation> {
    let mut operations = vec![
        Operation::get("/v1/calls", "list_calls", READ)
            .about("Lists the phone calls that have ended, latest first.")
            .tool()
            .run(list),
        Operation::get(CALL, "get_call", READ)
            .about(
                "Gives a call's record: the nodes that took it and why, the transcript, tools, \
                 analysis, usage and what went wrong.",
            )
            .tool()
            .run(async |context, Nothing| {
                let (call, caller) = find(&context).await?;
                caller.ask(&context, &Read(folder(&call.agent, &call.id))).await
            }),
        Operation::put(CALL, "save_call", Permission::Voice)
            .about(
                "Takes a call's record from a voice host. Sending it again changes nothing: its \
                 transitions are counted, its ticket opened and its webhook sent once.",
            )
            .body_limit(LARGEST_RECORD)
            .run(filing::save),
        Operation::get("/v1/voice/memory", "get_caller_memory", Permission::Voice)
            .about("Gives a voice host what flows have remembered about a caller.")
            .run(async |context, Caller { phone }| {
                CustomerId::new(CHANNEL, &phone)?.ask(&context, &Recall).await
            }),
    ];
    operations.extend(recording::operations());
    operations
}

/// A call that has ended.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct CallSummary {
    id: String,
    agent: String,
    line: Line,
    direction: Direction,
    /// The number of the person on the line; empty if it was not known.
    phone: String,
    started_at: String,
    duration_ms: u64,
    ending: Ending,
    /// The names of the nodes that took it, in order. Empty unless it used a subagent.
    nodes: Vec<String>,
    summary: Option<String>,
    /// 0 if it was not recorded.
    recording_bytes: u64,
    usage: CallUsage,
}

impl From<&CallRecord> for CallSummary {
    fn from(record: &CallRecord) -> Self {
        Self {
            id: record.id.clone(),
            agent: record.agent.clone(),
            line: record.line,
            direction: record.direction,
            phone: record.caller().to_owned(),
            started_at: record.started_at.clone(),
            duration_ms: record.duration_ms,
            ending: record.ending,
            nodes: record.nodes.iter().map(|visit| visit.name.clone()).collect(),
            summary: record.analysis.as_ref().map(|analysis| analysis.summary.clone()),
            recording_bytes: record.recording.map_or(0, |recording| recording.bytes),
            usage: record.usage,
        }
    }
}

/// Callers who hide their number must not share a memory, so each such call is its own customer.
fn caller(phone: &str, call: &str) -> Result<CustomerId> {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
    if !(1..=64).contains(&call.len()) || !call.chars().all(is_plain) {
        return Err(Problem::invalid(phrase!(
            "a call's id is 1 to 64 letters, digits, `-` and `_`",
            "el id de una llamada lleva de 1 a 64 letras, dígitos, `-` y `_`"
        )));
    }
    let digits = phone.trim_start_matches('+');
    let is_number = (1..=15).contains(&digits.len()) && digits.bytes().all(|b| b.is_ascii_digit());
    CustomerId::new(CHANNEL, if is_number { phone } else { call })
}

fn folder(agent: &str, call: &str) -> String {
    format!("{agent}/call/{call}")
}

fn not_found() -> Problem {
    Problem::not_found(phrase!("there is no such call", "no existe esa llamada"))
}

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "CallSearch")]
struct Search {
    agent: Option<String>,
    /// The caller's number.
    phone: Option<String>,
    limit: Option<Limit>,
    /// The `next` of the page before.
    after: Option<String>,
}

async fn list(context: Context, search: Search) -> Result<Encoded<Page<CallSummary>>> {
    let Search { agent, phone, limit, after } = search;
    let filter = Filter { agent, customer: phone, ..Filter::default() };
    list::page(&context, LIST, filter, &Paging { limit, after }).await
}

/// The call in the path, if the caller of the API may see it.
async fn find(context: &Context) -> Result<(CallSummary, CustomerId)> {
    let filter = Filter { tag: Some(context.param("call").to_owned()), ..Filter::default() };
    let rows = list::rows(context, LIST, filter, &Paging::new(1, None)).await?;
    let call: CallSummary = rows.items.first().ok_or_else(not_found)?.to()?;
    caller(&call.phone, &call.id).map(|caller| (call, caller))
}

#[derive(Serialize, Deserialize)]
struct Read(String);

impl Errand<Customer> for Read {
    type Answer = CallRecord;

    async fn run(self, customer: &Rc<Customer>) -> Result<CallRecord> {
        customer.records.get(&self.0)?.ok_or_else(not_found)
    }
}

#[derive(Deserialize, JsonSchema)]
struct Caller {
    phone: String,
}

#[derive(Serialize, Deserialize)]
struct Recall;

impl Errand<Customer> for Recall {
    type Answer = Values;

    async fn run(self, customer: &Rc<Customer>) -> Result<Values> {
        Ok(customer.state()?.memory.clone())
    }
}
