//! Requests to a channel's service.

use cauce_api::{Outgoing, Response, Served, Workspace};
use cauce_channel::{Answer, Channel, Error, Protocol, Request, Secrets, Source, Verdict};
use cauce_locale::{Phrase, phrase};
use url::Url;
use worker::js_sys;

use crate::customer::Customer;
use crate::platform::fetch::{self, Streamed};

const TIMEOUT_MS: u32 = 15_000;
const FILE_TIMEOUT_MS: u32 = 60_000;
const LARGEST_ANSWER: usize = 1 << 20;
const LARGEST_FILE: usize = 16 << 20;
const MOST_REDIRECTS: usize = 5;

/// Why a request came to nothing.
pub struct Setback {
    pub cause: Phrase,
    /// Present if another attempt may do better, with the wait that the service asked for.
    pub retry: Option<std::time::Duration>,
}

impl Setback {
    pub fn lasting(cause: impl std::error::Error) -> Self {
        Self { cause: Phrase::of(cause), retry: None }
    }

    pub fn passing(cause: impl std::error::Error) -> Self {
        Self { retry: Some(Default::default()), ..Self::lasting(cause) }
    }
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::lasting(error)
    }
}

impl From<cauce_api::Problem> for Setback {
    fn from(problem: cauce_api::Problem) -> Self {
        if problem.status < 500 { Self::lasting(problem) } else { Self::passing(problem) }
    }
}

pub fn secrets(served: &Served) -> impl Fn(&str) -> Option<String> {
    |name| served.secrets.get(name).map(str::to_owned)
}

/// Sends a request once, and reads an answer of up to `limit` bytes.
pub async fn send(
    workspace: &Workspace,
    request: Request,
    limit: usize,
) -> Result<Response, Setback> {
    let Request { method, url, headers, body } = request;
    let address = Url::parse(&url).map_err(Setback::lasting)?;
    workspace.network()?.check(&address).map_err(Setback::lasting)?;
    let has_file = limit.max(body.len()) > LARGEST_ANSWER;
    let timeout_ms = if has_file { FILE_TIMEOUT_MS } else { TIMEOUT_MS };
    let request =
        Outgoing { method: method.to_owned(), url, headers, body, timeout_ms, max_bytes: limit };
    let response = fetch::streamed(&js_sys::global(), request).await;
    let Streamed { status, headers, mut body } = response.map_err(Setback::passing)?;
    let body = fetch::collect(&mut body, limit).await.map_err(Setback::passing)?;
    let body = body.ok_or_else(|| {
        Setback::lasting(phrase!("it is over {} MB", "ocupa más de {} MB", limit >> 20))
    })?;
    Ok(Response { headers, body, ..Response::empty(status) })
}

/// A channel, ready to be spoken to.
pub struct Service<'a> {
    workspace: &'a Workspace,
    channel: &'a Channel,
    pub protocol: &'a dyn Protocol,
    pub secrets: Secrets<'a>,
}

impl<'a> Service<'a> {
    /// [`with`](Self::with) a customer's own channel.
    pub async fn of<T>(
        customer: &Customer,
        work: impl AsyncFnOnce(&Service) -> Result<T, Setback>,
    ) -> Result<T, Setback> {
        Self::with(&customer.workspace, &customer.id.channel, work).await
    }

    /// Runs `work`, and takes the channel's secrets out of its failure, which staff will read.
    pub async fn with<T>(
        workspace: &Workspace,
        channel: &str,
        work: impl AsyncFnOnce(&Service) -> Result<T, Setback>,
    ) -> Result<T, Setback> {
        let served = workspace.served().await?;
        let (channel, secrets) = (served.channel(channel)?, &secrets(&served));
        let protocol = channel.service.protocol();
        let protocol = protocol.ok_or_else(|| {
            Setback::lasting(phrase!(
                "the channel is now a web chat",
                "el canal ahora es un chat web"
            ))
        })?;
        let service = Service { workspace, channel, protocol, secrets };
        work(&service).await.map_err(|setback| service.scrub(setback))
    }

    /// The answer to a request that the service accepted.
    pub async fn call(&self, request: Request) -> Result<Response, Setback> {
        self.accepted(send(self.workspace, request, LARGEST_ANSWER).await?)
    }

    pub async fn download(&self, source: &Source) -> Result<Response, Setback> {
        let url = match source {
            Source::Url(url) => url.clone(),
            Source::Id(id) | Source::Stored { id, .. } => {
                let found = self.call(self.protocol.locate(self.secrets, id)?).await?;
                self.protocol.located(self.secrets, &answer(&found))?
            }
        };
        let mut request = self.protocol.download(self.secrets, &url)?;
        for _ in 0..=MOST_REDIRECTS {
            let from = Url::parse(&request.url).map_err(Setback::lasting)?;
            let response = send(self.workspace, request, LARGEST_FILE).await?;
            match response.header("location").filter(|_| (300..400).contains(&response.status)) {
                // With no headers, so that the token stays behind.
                Some(to) => request = Request::get(from.join(to).map_err(Setback::lasting)?),
                None => return self.accepted(response),
            }
        }
        Err(Setback::lasting(phrase!(
            "it is behind more than {MOST_REDIRECTS} redirects",
            "está tras más de {MOST_REDIRECTS} redirecciones"
        )))
    }

    fn accepted(&self, response: Response) -> Result<Response, Setback> {
        match self.protocol.verdict(&answer(&response)) {
            Verdict::Accepted => Ok(response),
            Verdict::Retry { after, cause } => {
                Err(Setback { cause, retry: Some(after.unwrap_or_default()) })
            }
            Verdict::Refused { cause } => Err(Setback::lasting(cause)),
        }
    }

    fn scrub(&self, setback: Setback) -> Setback {
        Setback {
            cause: Phrase::each(|| self.channel.scrub(self.secrets, &setback.cause)),
            ..setback
        }
    }
}

fn answer(response: &Response) -> Answer<'_> {
    Answer { status: response.status, headers: &response.headers, body: &response.body }
}
