//! What a voice host asks for. Its key reads the keys of speech providers and models, and no other
//! secret: tools are called from here.

use std::collections::BTreeMap;

use cauce_agent::{Bundle, Tool, ToolAnswer, ToolCall};
use cauce_call::Settings;
use cauce_json::Json;
use cauce_locale::phrase;
use jiff::SignedDuration;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::Permission::{Chat, Voice};
use crate::definitions::Tree;
use crate::{Call, Context, Nothing, Operation, Problem, Response, Result, Store, token};

const TICKET_LIFE: SignedDuration = SignedDuration::from_secs(120);
/// Hosts ask every few seconds. This is how often that is written down, and when one is gone.
const NOTED_FOR: SignedDuration = SignedDuration::from_secs(20);
const GONE_AFTER: SignedDuration = SignedDuration::from_secs(60);

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::get("/v1/voice/release", "get_voice_release", Voice)
            .about(
                "Gives a voice host the agents, and the keys of their speech providers and \
                 models. With `If-None-Match`, it answers 304 until something changes.",
            )
            .in_workspace(release),
        Operation::post("/v1/voice/agents/{agent}/tools", "call_tool_for_voice", Voice)
            .about("Calls a tool for a voice host, which never sees its secrets.")
            .run(call_tool),
        Operation::post("/v1/agents/{agent}/test-calls", "start_test_call", Chat)
            .about("Gives a voice host's address, and a ticket for one call from a browser.")
            .in_workspace(issue),
        Operation::post("/v1/voice/test-calls", "redeem_test_call", Voice)
            .about("Spends a test call's ticket, and says which agent it is for.")
            .in_workspace(redeem),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Asker {
    /// The host's public address, which test calls are then sent to.
    host: Option<String>,
}

#[derive(Serialize)]
struct Release {
    bundles: Vec<Bundle>,
    secrets: BTreeMap<String, String>,
}

fn release(store: &Store, call: &Call, asker: Asker) -> Result<Response> {
    asker.host.iter().try_for_each(|host| note_host(store, host))?;
    let mut agents: Vec<String> = store.all("SELECT id FROM files WHERE kind = 'agent'", &[])?;
    agents.retain(|agent| call.actor.require(Voice, agent).is_ok());
    let revision: String = store.one("SELECT tag FROM revision", &[])?;
    let etag = format!("\"{}\"", token::hash(format!("{revision}{agents:?}")));
    if call.request.header("if-none-match").is_some_and(|known| known.ends_with(&etag)) {
        return Ok(Response::empty(304).with("etag", etag));
    }
    let (mut bundles, mut needed) = (Vec::new(), Vec::new());
    for agent in &agents {
        let bundle = store.bundle(agent)?;
        needed.extend(Settings::saved(&bundle.agent).map_err(Problem::invalid)?.provider_secrets());
        needed.extend(bundle.agent.model.iter().flat_map(|model| model.secret_uses()));
        bundles.push(for_a_host(bundle));
    }
    let secrets = store.secrets()?.into_iter();
    let secrets = secrets.filter(|(name, _)| needed.iter().any(|used| used.secret == *name));
    Ok(Response::json(200, &Release { bundles, secrets: secrets.collect() })?.with("etag", etag))
}

/// A tool's address and headers may hold a token as plain text, so they stay here too.
fn for_a_host(mut bundle: Bundle) -> Bundle {
    for tool in bundle.tools.values_mut().filter(|tool| tool.url.is_some()) {
        for name in tool.required_params() {
            tool.params.entry(name).or_default().required = true;
        }
        let (url, headers) = (Some("https://server.invalid".into()), Default::default());
        *tool = Tool { url, headers, auth: None, sample: None, ..tool.clone() };
    }
    if let Some(voice) = &mut bundle.agent.voice {
        let mut settings = Tree::from(voice.view());
        settings.fields().shift_remove("webhook");
        *voice = Json::of(&settings);
    }
    bundle
}

fn note_host(store: &Store, address: &str) -> Result<()> {
    if !Url::parse(address).is_ok_and(|url| matches!(url.scheme(), "http" | "https")) {
        return Err(Problem::invalid(phrase!(
            "`host` must be an http or https address",
            "`host` debe ser una dirección http o https"
        )));
    }
    let noted = "SELECT 1 FROM voice_hosts WHERE address = ? AND seen_at > ?";
    if store.any(noted, &[&address, &store.after(-NOTED_FOR)])? {
        return Ok(());
    }
    store.run("DELETE FROM voice_hosts WHERE seen_at < ?", &[&store.after(-GONE_AFTER)])?;
    store.run("REPLACE INTO voice_hosts VALUES (?, ?)", &[&address, &store.now()])
}

async fn call_tool(context: Context, call: ToolCall) -> Result<ToolAnswer> {
    let workspace = context.workspace();
    Ok(workspace.release(context.param("agent")).await?.toolbox().call(&workspace, &call).await)
}

#[derive(Serialize, JsonSchema)]
struct TestCall {
    host: String,
    /// Good once, for two minutes.
    ticket: String,
}

fn issue(store: &Store, call: &Call, _: Nothing) -> Result<TestCall> {
    let agent = call.param("agent");
    super::settings(store, agent)?;
    let latest =
        "SELECT address FROM voice_hosts WHERE seen_at > ? ORDER BY seen_at DESC, rowid DESC";
    let host = store.first(latest, &[&store.after(-GONE_AFTER)])?.ok_or_else(|| {
        Problem::new(
            409,
            "no_voice_host",
            phrase!(
                "no `cauce-voice` is connected to this workspace",
                "no hay ningún `cauce-voice` conectado a este espacio de trabajo"
            ),
        )
    })?;
    let ticket = token::secret(&*store.host);
    store.run("DELETE FROM call_tickets WHERE expires_at < ?", &[&store.now()])?;
    let row: [&dyn crate::Param; 3] = [&token::hash(&ticket), &agent, &store.after(TICKET_LIFE)];
    store.run("INSERT INTO call_tickets VALUES (?, ?, ?)", &row)?;
    Ok(TestCall { host, ticket })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CallTicket {
    ticket: String,
}

#[derive(Serialize, JsonSchema)]
struct RedeemedTicket {
    /// Null if the ticket is unknown, spent or too old.
    agent: Option<String>,
}

fn redeem(store: &Store, _: &Call, CallTicket { ticket }: CallTicket) -> Result<RedeemedTicket> {
    let spend = "DELETE FROM call_tickets WHERE hash = ? AND expires_at >= ? RETURNING agent";
    Ok(RedeemedTicket { agent: store.first(spend, &[&token::hash(ticket), &store.now()])? })
}
