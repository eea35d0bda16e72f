//! Sending a tool's request and reading its answer.

use std::borrow::Cow;

use cauce_json::{Json, Kind};
use cauce_locale::phrase;
use percent_encoding::percent_decode_str;
use url::Url;

use super::{Endpoint, ToolAnswer, ToolCall, Toolbox, journal::Entry};
use crate::{
    Bytes, Failure, Host, Request, Response,
    http::{Retries, essence},
    redact::Redactor,
    text::decode,
};

const MAX_RESPONSE_BYTES: usize = 8 << 20;
const MAX_FILE_BYTES: usize = 16 << 20;
const MAX_REDIRECTS: usize = 3;
const FIRST_WAIT_MS: u32 = 200;
/// A read is not tried again later than its timeout and this much more.
const GRACE_MS: u32 = 5_000;

type Answered = (Response, Vec<u8>);

pub(super) async fn call(
    toolbox: &Toolbox,
    host: &dyn Host,
    endpoint: &Endpoint,
    call: &ToolCall,
) -> Result<ToolAnswer, Failure> {
    toolbox.network.check(&endpoint.origin)?;
    let request = endpoint.request(host, &toolbox.secrets, call.params.view()).await?;
    let redactor = toolbox.redactor();
    let mut exchange = Exchange { toolbox, host, endpoint, call, request, redactor };
    exchange.sign().await?;
    if !endpoint.writes {
        return Ok(exchange.answer().await);
    }
    let entry = Entry::of(call);
    if let Some(earlier) = entry.open(host, &call.key).await? {
        return Ok(earlier);
    }
    if exchange.request.header("idempotency-key").is_none() {
        exchange.request.set_header("idempotency-key", entry.idempotency_key(host, call));
    }
    let answer = exchange.answer().await;
    entry.close(host, &call.key, &answer).await;
    Ok(answer)
}

struct Exchange<'a> {
    toolbox: &'a Toolbox,
    host: &'a dyn Host,
    endpoint: &'a Endpoint,
    call: &'a ToolCall,
    request: Request,
    /// Also knows the tokens used.
    redactor: Cow<'a, Redactor>,
}

impl Exchange<'_> {
    async fn sign(&mut self) -> Result<(), Failure> {
        if let Some(credentials) = &self.endpoint.credentials {
            let used = credentials.sign(self.toolbox, self.host, &mut self.request).await?;
            self.toolbox.remember(used);
            self.redactor = self.toolbox.redactor();
        }
        Ok(())
    }

    async fn answer(&mut self) -> ToolAnswer {
        let answer = self.run().await;
        answer.unwrap_or_else(|failure| ToolAnswer::failed(self.redactor.phrase(&failure.0)))
    }

    async fn run(&mut self) -> Result<ToolAnswer, Failure> {
        let mut answered = self.follow().await?;
        let credentials = self.endpoint.credentials.as_ref();
        if answered.0.status == 401
            && credentials.is_some_and(|auth| auth.forget_token(&self.request))
        {
            self.sign().await?;
            answered = self.follow().await?;
        }
        let (response, bytes) = answered;
        let body = if bytes.trim_ascii().is_empty() {
            None
        } else if self.call.save_as_file && response.is_success() {
            Some(self.keep(&response, bytes).await?)
        } else {
            Some(self.parse(&response, &bytes))
        };
        Ok(ToolAnswer { status: Some(response.status), body, ..ToolAnswer::default() })
    }

    async fn follow(&self) -> Result<Answered, Failure> {
        let limit = if self.call.save_as_file { MAX_FILE_BYTES } else { MAX_RESPONSE_BYTES };
        let mut answered = if self.endpoint.writes {
            read(self.host, &self.request, limit).await?
        } else {
            read_with_retries(self.host, &self.request, limit).await?
        };
        let mut request = Cow::Borrowed(&self.request);
        for _ in 0..MAX_REDIRECTS {
            let Some(next) = self.redirected(&request, &answered.0) else { break };
            answered = read_with_retries(self.host, &next, limit).await?;
            request = Cow::Owned(next);
        }
        Ok(answered)
    }

    /// The request that a redirect asks for, if it stays in the origin and repeats no write.
    fn redirected(&self, request: &Request, response: &Response) -> Option<Request> {
        let follows = match response.status {
            303 => true,
            301 | 302 => request.method == "GET",
            307 | 308 => request.method == "GET" || !self.endpoint.writes,
            _ => false,
        };
        let location = response.header("location").filter(|_| follows)?;
        let target = Url::parse(&request.url).ok()?.join(location).ok()?;
        if target.origin() != self.endpoint.origin.origin() {
            return None;
        }
        let mut next = Request { url: target.into(), ..request.clone() };
        if response.status == 303 {
            next = Request { method: "GET".into(), body: Bytes::default(), ..next };
            next.headers.retain(|(name, _)| !name.eq_ignore_ascii_case("content-type"));
        }
        Some(next)
    }

    fn parse(&self, response: &Response, bytes: &[u8]) -> Json {
        let body = Json::parse_or_text(decode(bytes));
        let is_plain =
            response.header("content-type").is_some_and(|it| essence(it) == "text/plain");
        self.redactor.json(match body.view().kind() {
            // The version `1.10` is not the number 1.1.
            Kind::Number | Kind::Boolean if is_plain => Json::from(body.view().source()),
            _ => body,
        })
    }

    async fn keep(&self, response: &Response, bytes: Vec<u8>) -> Result<Json, Failure> {
        let media_type =
            essence(response.header("content-type").unwrap_or("application/octet-stream"));
        // A proxy's page or an error in JSON is not the invoice that the flow would send on.
        if matches!(media_type.as_str(), "text/html" | "application/json") {
            return Ok(Json::from(self.redactor.text(&decode(&bytes)).as_ref()));
        }
        if self.redactor.finds(&bytes) {
            return Err(Failure(phrase!(
                "the file holds a secret, so it was not kept",
                "el archivo contiene un secreto, así que no se guardó"
            )));
        }
        let name = response.header("content-disposition").and_then(file_name);
        let name = name.as_deref().map(|name| self.redactor.text(name));
        Ok(Json::of(&self.host.save_file(&media_type, name.as_deref(), bytes).await?))
    }
}

fn file_name(disposition: &str) -> Option<String> {
    let parameter = |name| disposition.split(';').find_map(|part| part.trim().strip_prefix(name));
    let encoded = parameter("filename*=").and_then(|value| value.rsplit('\'').next());
    let name = match encoded {
        Some(encoded) => percent_decode_str(encoded).decode_utf8_lossy(),
        None => parameter("filename=")?.trim_matches('"').into(),
    };
    name.rsplit(['/', '\\']).next().map(str::to_owned)
}

async fn read(host: &dyn Host, request: &Request, limit: usize) -> Result<Answered, Failure> {
    let mut response = host.send(request.clone()).await?;
    let bytes = response.read(limit).await?;
    Ok((response, bytes))
}

pub(super) async fn read_with_retries(
    host: &dyn Host,
    request: &Request,
    limit: usize,
) -> Result<Answered, Failure> {
    let mut retries = Retries::new(host, FIRST_WAIT_MS, request.timeout_ms + GRACE_MS);
    loop {
        let outcome = host.send(request.clone()).await;
        if !retries.wait(host, outcome.as_ref()).await {
            let mut response = outcome?;
            let bytes = response.read(limit).await?;
            return Ok((response, bytes));
        }
    }
}
