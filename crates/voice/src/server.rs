//! The client of a Cauce server.

use std::time::Duration;

use anyhow::{Result, anyhow};
use cauce_json::Values;
use cauce_signal::CallRecord;
use reqwest::{
    Client, Method, RequestBuilder, Response, StatusCode,
    header::{ETAG, IF_NONE_MATCH},
};
use serde::Deserialize;
use serde_json::json;
use url::{Url, form_urlencoded::byte_serialize};

use crate::options::under;

/// Longer than any tool may take.
const TOOL_TIMEOUT: Duration = Duration::from_secs(90);
/// The caller is waiting for the greeting, and can do without their memory.
const MEMORY_TIMEOUT: Duration = Duration::from_secs(1);

/// A failure that may pass with nothing changed on this side.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
pub struct Outage(anyhow::Error);

pub struct Server {
    pub url: Url,
    pub key: String,
    pub client: Client,
    /// This host's, which the server passes on to the editor for test calls.
    pub public_url: String,
}

impl Server {
    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.client.request(method, under(&self.url, path));
        request.bearer_auth(&self.key).timeout(Duration::from_secs(20))
    }

    /// The workspace and its version, unless that is the one we have.
    pub async fn workspace(&self, version: &str) -> Result<Option<(Values, String)>> {
        let request = self
            .request(Method::GET, &format!("/v1/voice/release?host={}", encode(&self.public_url)));
        let response = send(request.header(IF_NONE_MATCH, version)).await?;
        if response.status() == StatusCode::NOT_MODIFIED {
            return Ok(None);
        }
        let version = response.headers().get(ETAG).and_then(|tag| tag.to_str().ok());
        let version = version.unwrap_or_default().to_owned();
        Ok(Some((response.json().await?, version)))
    }

    pub async fn call_tool(&self, agent: &str, call: String) -> Result<String> {
        let request =
            self.request(Method::POST, &format!("/v1/voice/agents/{}/tools", encode(agent)));
        let request = request.header("content-type", "application/json").body(call);
        Ok(send(request.timeout(TOOL_TIMEOUT)).await?.text().await?)
    }

    pub async fn memory(&self, caller: &str) -> Result<Values> {
        let path = format!("/v1/voice/memory?phone={}", encode(caller));
        Ok(send(self.request(Method::GET, &path).timeout(MEMORY_TIMEOUT)).await?.json().await?)
    }

    /// The agent that a test call's ticket is for.
    pub async fn redeem(&self, ticket: &str) -> Result<Option<String>> {
        #[derive(Deserialize)]
        struct Redeemed {
            agent: Option<String>,
        }
        let request = self.request(Method::POST, "/v1/voice/test-calls");
        Ok(send(request.json(&json!({"ticket": ticket}))).await?.json::<Redeemed>().await?.agent)
    }

    pub async fn put_recording(&self, of: &CallRecord, part: u64, bytes: Vec<u8>) -> Result<()> {
        let (call, agent, phone) = (&of.id, encode(&of.agent), encode(of.caller()));
        let path = format!("/v1/calls/{call}/recording/{part}?agent={agent}&phone={phone}");
        let request = self.request(Method::PUT, &path);
        send(request.header("content-type", "audio/wav").body(bytes)).await.map(drop)
    }

    pub async fn put_record(&self, record: &CallRecord) -> Result<()> {
        let request = self.request(Method::PUT, &format!("/v1/calls/{}", record.id));
        send(request.json(record)).await.map(drop)
    }
}

fn encode(text: &str) -> String {
    byte_serialize(text.as_bytes()).collect()
}

async fn send(request: RequestBuilder) -> Result<Response> {
    #[derive(Default, Deserialize)]
    struct Problem {
        detail: String,
    }
    // The URL may hold a caller's number, which does not belong in a log.
    let response = request.send().await.map_err(|error| Outage(error.without_url().into()))?;
    let status = response.status();
    if status.is_client_error() || status.is_server_error() {
        let Problem { detail } = response.json().await.unwrap_or_default();
        let error = anyhow!("the server answered {status}: {detail}");
        let may_pass = status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS;
        return Err(if may_pass { Outage(error).into() } else { error });
    }
    Ok(response)
}
