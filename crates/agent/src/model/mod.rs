//! Language models: one way to ask, whatever the provider.

mod anthropic;
mod chat;
mod events;
mod openai;
mod speech;

use std::sync::Mutex;

use cauce_json::{Json, View, plain};
use cauce_locale::{Phrase, phrase};
use futures_util::future::{Either, select};
use url::Url;

pub use chat::{ChatMessage, Completion, Prompt, ToolSpec, ToolUse, Usage};

use crate::{
    Bytes, Failure, Host, ModelSettings, Network, Provider, Request, Response, Secrets, SetupError,
    http::Retries, redact::Redactor, text::clip,
};

const DEFAULT_TIMEOUT_MS: u32 = 15_000;
const FIRST_WAIT_MS: u32 = 500;
const MAX_RESPONSE_BYTES: usize = 4 << 20;
/// Added to the output limit unless thinking is off, since thinking counts against it.
const THINKING_TOKENS: u32 = 2048;

/// Why a model gave no usable answer. It never holds a secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ModelError(pub Phrase);

pub struct Model {
    settings: ModelSettings,
    base: Option<Url>,
    /// The API key, or why the model cannot be used. That must not stop the flows.
    key: Result<String, Phrase>,
    redactor: Redactor,
    refused: Mutex<Vec<Feature>>,
}

/// A part of the request that some servers refuse, and that we can do without.
#[derive(Clone, Copy, PartialEq)]
enum Feature {
    MaxCompletionTokens,
    JsonSchema,
    StreamUsage,
    Effort,
    Tools,
}

impl Feature {
    /// The features that a refusal's message names.
    fn named_in(message: &str) -> impl Iterator<Item = Self> {
        let names = [
            ("max_completion_tokens", Self::MaxCompletionTokens),
            ("json_schema", Self::JsonSchema),
            ("stream_options", Self::StreamUsage),
            ("effort", Self::Effort),
            ("thinking", Self::Effort),
            ("does not support tools", Self::Tools),
        ];
        names.into_iter().filter(|(name, _)| message.contains(name)).map(|(_, feature)| feature)
    }
}

/// Builds a [`Completion`] from one whole response, or from a stream's events.
trait Assembler {
    fn take(&mut self, event: View, on_text: &mut dyn FnMut(&str)) -> Result<(), Failure>;

    fn finish(&mut self) -> Result<Completion, Failure>;
}

impl Model {
    pub fn new(
        settings: &ModelSettings,
        secrets: &Secrets,
        network: &Network,
    ) -> Result<Self, SetupError> {
        settings.check()?;
        let base = settings.base()?;
        let key = settings.key()?.with_secrets(secrets).map(|key| key.trim().to_owned());
        Ok(Self {
            redactor: Redactor::of_secrets(key.as_deref()),
            key: base.iter().try_for_each(|url| network.check(url)).and(key),
            settings: settings.clone(),
            base,
            refused: Mutex::default(),
        })
    }

    pub fn name(&self) -> &str {
        &self.settings.name
    }

    pub fn cost(&self, usage: Usage) -> Option<crate::Cost> {
        self.settings.prices.as_ref().map(|prices| prices.of(usage))
    }

    /// Why no request could succeed, if that is known without sending one.
    pub fn obstacle(&self) -> Option<&Phrase> {
        self.key.as_ref().err()
    }

    /// Whether its server has said that it cannot call tools, so that none are offered.
    pub fn lacks_tools(&self) -> bool {
        !self.may_use(Feature::Tools)
    }

    pub async fn complete(
        &self,
        host: &dyn Host,
        prompt: &Prompt,
    ) -> Result<Completion, ModelError> {
        self.ask(host, prompt, false, &mut |_| {}).await.map_err(|failure| self.error(failure))
    }

    /// Like [`Model::complete`], passing on each piece of text as it arrives.
    pub async fn stream(
        &self,
        host: &dyn Host,
        prompt: &Prompt,
        on_text: &mut dyn FnMut(&str),
    ) -> Result<Completion, ModelError> {
        self.ask(host, prompt, true, on_text).await.map_err(|failure| self.error(failure))
    }

    fn error(&self, failure: Failure) -> ModelError {
        ModelError(Phrase::each(|| clip(&self.redactor.text(&failure.0), 300)))
    }

    async fn ask(
        &self,
        host: &dyn Host,
        prompt: &Prompt,
        streams: bool,
        on_text: &mut dyn FnMut(&str),
    ) -> Result<Completion, Failure> {
        let (path, write, mut assembler): (_, fn(&_, &_, _) -> _, Box<dyn Assembler>) =
            match self.settings.provider {
                Provider::Anthropic => {
                    ("v1/messages", anthropic::body, Box::<anthropic::Blocks>::default())
                }
                _ => ("chat/completions", openai::body, Box::<openai::Choice>::default()),
            };
        let mut response = loop {
            let mut response =
                self.post(host, self.name(), path, &write(self, prompt, streams)).await?;
            match refusal(&mut response).await {
                None => break response,
                Some(cause) if self.adapt(response.status, &cause.0) => {}
                Some(cause) => return Err(cause),
            }
        };
        let is_json = response.header("content-type").is_some_and(|kind| kind.contains("json"));
        if streams && !is_json {
            events::read(&mut response, |event| assembler.take(event, on_text)).await?;
        } else {
            assembler.take(read_json(&mut response).await?.view(), on_text)?;
        }
        let completion = assembler.finish()?;
        Ok(Completion { text: self.redactor.text(&completion.text).into_owned(), ..completion })
    }

    fn may_use(&self, feature: Feature) -> bool {
        self.refused.lock().is_ok_and(|refused| !refused.contains(&feature))
    }

    /// Gives up, for good, a feature that the server has just refused. Says whether there was one.
    fn adapt(&self, status: u16, message: &str) -> bool {
        let feature = Feature::named_in(message).find(|feature| self.may_use(*feature));
        let feature = feature.filter(|_| matches!(status, 400 | 422));
        feature
            .zip(self.refused.lock().ok())
            .map(|(feature, mut refused)| refused.push(feature))
            .is_some()
    }

    /// The effort that the settings ask for, or `quick` if the model is known to take it.
    fn effort(&self, quick: bool) -> Option<&str> {
        let effort = self.settings.reasoning_effort.as_deref().or(quick.then_some("none"));
        effort.filter(|_| self.may_use(Feature::Effort))
    }

    async fn post(
        &self,
        host: &dyn Host,
        model: &str,
        path: &str,
        body: &Json,
    ) -> Result<Response, Failure> {
        if self.base.is_none() {
            return self.run_on_binding(host, model, body).await;
        }
        let run = format!("run/{model}");
        let mut request =
            self.request(if self.settings.provider == Provider::WorkersAi { &run } else { path })?;
        request.set_header("content-type", "application/json");
        request.body = Bytes(body.view().source().into());
        self.send(host, request).await
    }

    async fn run_on_binding(
        &self,
        host: &dyn Host,
        model: &str,
        body: &Json,
    ) -> Result<Response, Failure> {
        let mut retries = Retries::new(host, FIRST_WAIT_MS, self.timeout_ms());
        loop {
            let outcome =
                match select(host.run_ai(model, body), host.sleep(self.timeout_ms())).await {
                    Either::Left((outcome, _)) => outcome,
                    Either::Right(_) => {
                        return Err(Failure(phrase!(
                            "Workers AI did not answer in time",
                            "Workers AI no respondió a tiempo"
                        )));
                    }
                };
            if !retries.wait(host, outcome.as_ref()).await {
                return outcome;
            }
        }
    }

    fn request(&self, path: &str) -> Result<Request, Failure> {
        let key = self.key.clone()?;
        let mut url = self
            .base
            .clone()
            .ok_or_else(|| Failure(phrase!("there is no `baseUrl`", "falta `baseUrl`")))?;
        let base = url.path().trim_end_matches('/');
        let base = base.strip_suffix("/v1").filter(|_| path.starts_with("v1/")).unwrap_or(base);
        url.set_path(&format!("{base}/{path}"));
        let mut headers = Vec::new();
        if self.settings.provider == Provider::Anthropic {
            headers.push(("anthropic-version".into(), anthropic::VERSION.into()));
            headers.push(("x-api-key".into(), key));
        } else if !key.is_empty() {
            headers.push(("authorization".into(), format!("Bearer {key}")));
        }
        let (method, timeout_ms) = ("POST".into(), self.timeout_ms());
        Ok(Request { method, url: url.into(), headers, body: Bytes::default(), timeout_ms })
    }

    fn timeout_ms(&self) -> u32 {
        self.settings.timeout_ms.unwrap_or(DEFAULT_TIMEOUT_MS)
    }

    async fn send(&self, host: &dyn Host, request: Request) -> Result<Response, Failure> {
        let mut retries = Retries::new(host, FIRST_WAIT_MS, request.timeout_ms);
        loop {
            let mut outcome = host.send(request.clone()).await;
            if let Ok(response @ Response { status: 429, .. }) = &mut outcome {
                let body = response.read(MAX_RESPONSE_BYTES).await?;
                let is_unpaid = memchr::memmem::find(&body, b"insufficient_quota").is_some();
                *response = Response::whole(429, std::mem::take(&mut response.headers), body);
                if is_unpaid {
                    return outcome;
                }
            }
            if !retries.wait(host, outcome.as_ref()).await {
                return outcome;
            }
        }
    }
}

fn output_limit(prompt: &Prompt, effort: Option<&str>) -> u32 {
    prompt.max_tokens.saturating_add(if effort == Some("none") { 0 } else { THINKING_TOKENS })
}

async fn refusal(response: &mut Response) -> Option<Failure> {
    if response.is_success() {
        return None;
    }
    let bytes = response.read(MAX_RESPONSE_BYTES).await.unwrap_or_default();
    let body = Json::parse_or_text(String::from_utf8_lossy(&bytes).into_owned());
    let cause = error_in(body.view()).unwrap_or_else(|| plain(body.view()));
    Some(Failure(phrase!(
        "the model answered {}: {cause}",
        "el modelo respondió {}: {cause}",
        response.status
    )))
}

/// The message of an error, in any provider's shape.
fn error_in(body: View) -> Option<String> {
    let listed = || body.get("errors")?.items().next();
    let error = body.get("error").filter(|error| !error.is_empty()).or_else(listed)?;
    Some(plain(error.get("message").unwrap_or(error)))
}

async fn read_json(response: &mut Response) -> Result<Json, Failure> {
    let bytes = response.read(MAX_RESPONSE_BYTES).await?;
    let body = Json::parse(String::from_utf8_lossy(&bytes));
    let body = body.map_err(|_| {
        Failure(phrase!("the model's response is not JSON", "la respuesta del modelo no es JSON"))
    })?;
    // Workers AI wraps its results over HTTP, but not on the binding.
    Ok(body.view().get("result").map(View::to_json).unwrap_or(body))
}

/// The value at a dotted path, or null.
fn at<'a>(value: View<'a>, path: &str) -> View<'a> {
    path.split('.').try_fold(value, View::get).unwrap_or(View::NULL)
}

fn count(value: View, path: &str) -> Option<u32> {
    at(value, path).as_number()?.parse().ok()
}

/// The schema of an object with exactly these properties, as strict structured output needs it.
pub(crate) fn object_schema(properties: serde_json::Value) -> serde_json::Value {
    let required: Vec<_> = properties.as_object().into_iter().flat_map(|it| it.keys()).collect();
    serde_json::json!({
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": false,
    })
}
