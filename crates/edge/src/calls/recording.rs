//! Recordings, which come and go in parts since a long one does not fit in a Worker's memory.

use std::rc::Rc;

use cauce_agent::Bytes;
use cauce_api::{
    Context, Done, Nothing, Operation, Permission, Problem, Request, Response, Result,
};
use cauce_locale::phrase;
use serde::{Deserialize, Serialize};

use super::{READ, caller, find, folder};
use crate::customer::Customer;
use crate::errand::Errand;

const PART_BYTES: u64 = 1 << 20;
/// Four hours, at 32 kB a second.
const MOST_PARTS: u64 = 450;
const LARGEST_WHOLE: u64 = 32 << 20;

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::get("/v1/calls/{call}/recording", "get_recording", READ)
            .about(
                "Downloads a call's recording: a WAV file with the caller on the left channel and \
                 the agent on the right. One over 32 MB is read with `Range`, 1 MB at a time.",
            )
            .run(download),
        Operation::put("/v1/calls/{call}/recording/{part}", "save_recording", Permission::Voice)
            .about(
                "Takes 1 MiB of a recording from a voice host, before the call's record. Parts \
                 count from 0, and the query has the record's `agent` and the caller's `phone`.",
            )
            .run(upload),
    ]
}

fn part_name(agent: &str, call: &str, part: u64) -> String {
    format!("{}/recording/{part}", folder(agent, call))
}

async fn upload(context: Context, request: Request) -> Result<Done> {
    let given = |wanted: &str| {
        let mut query = url::form_urlencoded::parse(request.query().as_bytes());
        query.find(|(name, _)| name == wanted).unwrap_or_default().1.into_owned()
    };
    let (agent, phone, call) = (given("agent"), given("phone"), context.param("call"));
    let part = context.param("part").parse().ok().filter(|part| *part < MOST_PARTS);
    let Some(part) = part.filter(|_| !agent.is_empty() && !agent.contains('/')) else {
        let detail = phrase!(
            "it takes an `agent`, and a part from 0 to {}",
            "hacen falta `agent` y una parte de 0 a {}",
            MOST_PARTS - 1
        );
        return Err(Problem::invalid(detail));
    };
    context.actor.require(Permission::Voice, &agent)?;
    let keep = Keep(part_name(&agent, call, part), Bytes(request.body));
    caller(&phone, call)?.ask(&context, &keep).await.map(|_| Done)
}

async fn download(context: Context, _: Nothing) -> Result<Response> {
    let (call, caller) = find(&context).await?;
    let size = call.recording_bytes;
    let part = async |part| {
        let Bytes(bytes) =
            caller.ask(&context, &Fetch(part_name(&call.agent, &call.id, part))).await?.read()?;
        Ok::<_, Problem>(bytes)
    };
    let response = match context.request.header("range").and_then(|range| span(range, size)) {
        _ if size == 0 => {
            return Err(Problem::not_found(phrase!(
                "this call was not recorded",
                "esta llamada no se grabó"
            )));
        }
        Some((first, _)) if first >= size => {
            Response::empty(416).with("content-range", format!("bytes */{size}"))
        }
        Some((first, last)) => {
            let wanted = part(first / PART_BYTES).await?.into_iter();
            let wanted = wanted.skip((first % PART_BYTES) as usize);
            let bytes: Vec<_> = wanted.take((last - first).min(PART_BYTES) as usize + 1).collect();
            let last = (first + bytes.len() as u64).saturating_sub(1);
            Response::new(206, "audio/wav", bytes)
                .with("content-range", format!("bytes {first}-{last}/{size}"))
        }
        None if size > LARGEST_WHOLE => {
            return Err(Problem::invalid(phrase!(
                "this recording is over 32 MB; read it with `Range`",
                "esta grabación ocupa más de 32 MB; léela con `Range`"
            )));
        }
        None => {
            let mut bytes = Vec::with_capacity(size as usize);
            for number in 0..size.div_ceil(PART_BYTES) {
                bytes.append(&mut part(number).await?);
            }
            Response::new(200, "audio/wav", bytes)
        }
    };
    Ok(response.with("accept-ranges", "bytes"))
}

/// The first and last byte of a single range. Any other kind is ignored, as HTTP allows.
fn span(range: &str, size: u64) -> Option<(u64, u64)> {
    match range.trim().strip_prefix("bytes=")?.split_once('-')? {
        ("", length) => Some((size.saturating_sub(length.parse().ok()?), u64::MAX)),
        (first, "") => Some((first.parse().ok()?, u64::MAX)),
        (first, last) => Some((first.parse().ok()?, last.parse().ok()?)).filter(|(a, z)| a <= z),
    }
}

#[derive(Serialize, Deserialize)]
pub struct Keep(String, Bytes);

impl Errand<Customer> for Keep {
    type Answer = ();

    async fn run(self, customer: &Rc<Customer>) -> Result<()> {
        customer.change(|_| customer.records.put_bytes(&self.0, &self.1.0))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Fetch(String);

impl Errand<Customer> for Fetch {
    type Answer = Bytes;

    async fn run(self, customer: &Rc<Customer>) -> Result<Bytes> {
        let bytes = customer.records.bytes(&self.0)?;
        bytes.map(Bytes).ok_or_else(|| {
            Problem::not_found(phrase!(
                "a part of the recording never arrived",
                "una parte de la grabación nunca llegó"
            ))
        })
    }
}
