//! A host with a virtual clock, whose every answer is scripted.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    rc::Rc,
};

use cauce_agent::{Decoded, Failure, File, Host, Request, Response, async_trait};
use cauce_json::Json;
use futures_util::{FutureExt, StreamExt, stream};
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

#[derive(Clone)]
pub enum Served {
    Answer {
        status: u16,
        headers: Vec<(String, String)>,
        chunks: Vec<Vec<u8>>,
    },
    Timeout,
    /// The host dies with the request in flight.
    Crash,
}

pub fn text(status: u16, body: impl Into<Vec<u8>>) -> Served {
    Served::Answer { status, headers: vec![], chunks: vec![body.into()] }
}

pub fn json(status: u16, body: Value) -> Served {
    text(status, body.to_string()).with("content-type", "application/json")
}

impl Served {
    pub fn with(mut self, name: &str, value: &str) -> Self {
        if let Self::Answer { headers, .. } = &mut self {
            headers.push((name.into(), value.into()));
        }
        self
    }
}

type Handler = Rc<dyn Fn(&Request) -> Served>;

#[derive(Default)]
pub struct Scripted {
    pub now: Cell<Timestamp>,
    pub sleeps: RefCell<Vec<u32>>,
    pub journal: RefCell<HashMap<String, String>>,
    pub journal_is_full: Cell<bool>,
    pub decoded: RefCell<HashMap<String, Result<Decoded, Failure>>>,
    /// Older versions of flows.
    pub versions: RefCell<HashMap<(String, u32), String>>,
    requests: RefCell<Vec<Request>>,
    routes: RefCell<Vec<(String, Handler)>>,
    files: RefCell<Vec<Vec<u8>>>,
}

impl Scripted {
    pub fn new() -> Self {
        Self { now: Cell::new("2027-03-10T15:00:00Z".parse().unwrap()), ..Self::default() }
    }

    /// Serves the URLs that start with `prefix`. A later route wins.
    pub fn serve(&self, prefix: &str, handler: impl Fn(&Request) -> Served + 'static) {
        self.routes.borrow_mut().insert(0, (prefix.into(), Rc::new(handler)));
    }

    /// Gives the answers in order, and repeats the last.
    pub fn script(&self, prefix: &str, answers: impl IntoIterator<Item = Served>) {
        let (answers, used) = (Vec::from_iter(answers), Cell::new(0));
        self.serve(prefix, move |_| {
            answers[used.replace(used.get() + 1).min(answers.len() - 1)].clone()
        });
    }

    pub fn sent(&self, prefix: &str) -> Vec<Request> {
        self.requests.borrow().iter().filter(|sent| sent.url.starts_with(prefix)).cloned().collect()
    }

    pub fn pass(&self, seconds: i64) {
        self.now.set(self.now.get() + SignedDuration::from_secs(seconds));
    }

    pub fn store(&self, media_type: &str, name: Option<&str>, bytes: &[u8]) -> File {
        finish(self.save_file(media_type, name, bytes.to_vec())).unwrap()
    }
}

/// A scripted host answers at once, so one poll is enough.
pub fn finish<T>(future: impl Future<Output = T>) -> T {
    future.now_or_never().expect("it is still waiting")
}

pub fn body_of(request: &Request) -> String {
    String::from_utf8_lossy(&request.body.0).into()
}

#[async_trait(?Send)]
impl Host for Scripted {
    fn now(&self) -> Timestamp {
        self.now.get()
    }

    async fn sleep(&self, milliseconds: u32) {
        self.sleeps.borrow_mut().push(milliseconds);
        self.now.set(self.now.get() + SignedDuration::from_millis(milliseconds.into()));
    }

    async fn send(&self, request: Request) -> Result<Response, Failure> {
        self.requests.borrow_mut().push(request.clone());
        let route =
            self.routes.borrow().iter().find(|(at, _)| request.url.starts_with(at)).cloned();
        match route.unwrap_or_else(|| panic!("nothing serves {}", request.url)).1(&request) {
            Served::Answer { status, headers, chunks } => {
                Ok(Response { status, headers, body: stream::iter(chunks).map(Ok).boxed_local() })
            }
            Served::Timeout => {
                self.now
                    .set(self.now.get() + SignedDuration::from_millis(request.timeout_ms.into()));
                Err(Failure::new(cauce_locale::Phrase::of("timed out")))
            }
            Served::Crash => std::future::pending().await,
        }
    }

    async fn record(&self, key: &str, entry: &str) -> Result<Option<String>, Failure> {
        if self.journal_is_full.get() {
            return Err(Failure::new(cauce_locale::Phrase::of("the disk is full")));
        }
        let earlier = self.journal.borrow().get(key).cloned();
        self.journal.borrow_mut().entry(key.into()).or_insert(entry.into());
        Ok(earlier)
    }

    async fn amend(&self, key: &str, entry: &str) -> Result<(), Failure> {
        self.journal.borrow_mut().insert(key.into(), entry.into());
        Ok(())
    }

    async fn look_up(&self, dataset: &str, params: &Json) -> Result<Json, Failure> {
        let response = self.send(post(&format!("dataset:{dataset}"), params)).await;
        Ok(Json::parse_or_text(String::from_utf8(response?.read(usize::MAX).await?).unwrap()))
    }

    async fn decode(&self, file: &File) -> Result<Decoded, Failure> {
        self.decoded.borrow().get(&file.id).cloned().unwrap_or(Ok(Decoded::default()))
    }

    async fn load_file(&self, file: &File) -> Result<Vec<u8>, Failure> {
        Ok(self.files.borrow()[file.id.parse::<usize>().unwrap()].clone())
    }

    async fn save_file(
        &self,
        media_type: &str,
        name: Option<&str>,
        bytes: Vec<u8>,
    ) -> Result<File, Failure> {
        let (id, size) = (self.files.borrow().len().to_string(), bytes.len() as u64);
        self.files.borrow_mut().push(bytes);
        Ok(File { id, media_type: media_type.into(), name: name.map(String::from), size })
    }

    async fn flow(&self, id: &str, version: u32) -> Result<String, Failure> {
        let text = self.versions.borrow().get(&(id.into(), version)).cloned();
        text.ok_or_else(|| Failure::new(cauce_locale::Phrase::of("there is no such version")))
    }

    async fn run_ai(&self, model: &str, input: &Json) -> Result<Response, Failure> {
        self.send(post(&format!("binding:{model}"), input)).await
    }
}

fn post(url: &str, body: &Json) -> Request {
    let body = cauce_agent::Bytes(body.to_string().into());
    Request { method: "POST".into(), url: url.into(), headers: vec![], body, timeout_ms: 0 }
}
