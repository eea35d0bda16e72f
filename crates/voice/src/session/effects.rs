//! The engine's requests to the outside: the host only moves their bytes.

use std::{collections::HashMap, mem, sync::Arc, time::Duration};

use anyhow::{Result, bail};
use base64::prelude::*;
use serde::{Deserialize, Serialize};
use tokio::task::{AbortHandle, JoinSet, spawn_blocking, yield_now};

use super::{Inbox, News};
use crate::{host::Host, workspace::Source};

/// The most of a response that is gathered before the engine is given it.
const GATHERED_BYTES: usize = 64 << 10;

#[derive(Deserialize)]
pub struct Effect {
    id: u32,
    #[serde(flatten)]
    task: Task,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Task {
    Request {
        method: String,
        url: String,
        #[serde(default)]
        headers: Vec<(String, String)>,
        body: Option<Bytes>,
        timeout_ms: u64,
    },
    CallTool {
        call: String,
    },
    LookUp {
        dataset: String,
        params: String,
    },
    Cancel,
    #[serde(other)]
    Unsupported,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Bytes {
    Text(String),
    Binary { base64: String },
}

/// News of an effect. Any bytes travel beside it.
#[derive(Serialize)]
pub struct Event {
    id: u32,
    #[serde(flatten)]
    progress: Progress,
    #[serde(flatten)]
    head: Option<Head>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Progress {
    Chunk,
    Done,
    Failed { error: String },
}

#[derive(Serialize)]
struct Head {
    status: u16,
    headers: Vec<(String, String)>,
}

/// What has arrived of an answer since the engine was last told.
#[derive(Default)]
struct Arrival {
    head: Option<Head>,
    body: Vec<u8>,
}

/// Dropping it cancels whatever is under way.
pub struct Effects {
    errand: Errand,
    tasks: JoinSet<()>,
    running: HashMap<u32, AbortHandle>,
}

#[derive(Clone)]
struct Errand {
    host: Arc<Host>,
    inbox: Inbox,
    agent: Arc<str>,
}

impl Effects {
    pub fn new(host: Arc<Host>, inbox: Inbox, agent: &str) -> Self {
        let errand = Errand { host, inbox, agent: agent.into() };
        Self { errand, tasks: JoinSet::new(), running: HashMap::new() }
    }

    pub fn start(&mut self, Effect { id, task }: Effect) {
        while self.tasks.try_join_next().is_some() {}
        self.running.retain(|_, running| !running.is_finished());
        if matches!(task, Task::Cancel) {
            return self.running.remove(&id).iter().for_each(AbortHandle::abort);
        }
        let errand = self.errand.clone();
        let running = self.tasks.spawn(async move {
            let mut arrival = Arrival::default();
            let Err(error) = errand.perform(id, task, &mut arrival).await else {
                return errand.report(id, Progress::Done, arrival);
            };
            if arrival.head.is_some() || !arrival.body.is_empty() {
                errand.report(id, Progress::Chunk, arrival);
            }
            errand.report(id, Progress::Failed { error: format!("{error:#}") }, Arrival::default());
        });
        self.running.insert(id, running);
    }
}

impl Errand {
    fn report(&self, id: u32, progress: Progress, Arrival { head, body }: Arrival) {
        self.inbox.post(News::Event(Event { id, progress, head }, body));
    }

    async fn perform(&self, id: u32, task: Task, arrival: &mut Arrival) -> Result<()> {
        match (task, &self.host.source) {
            (Task::Request { method, url, headers, body, timeout_ms }, _) => {
                let request = self.host.net.request(method.parse()?, &url, &headers)?;
                let request = request.timeout(Duration::from_millis(timeout_ms)).body(match body {
                    Some(Bytes::Text(text)) => text.into_bytes(),
                    Some(Bytes::Binary { base64 }) => BASE64_STANDARD.decode(base64)?,
                    None => Vec::new(),
                });
                // A URL may hold a secret or a caller's document.
                self.relay(id, request, arrival).await.map_err(reqwest::Error::without_url)?;
            }
            (Task::CallTool { call }, Source::Server(server)) => {
                arrival.body = server.call_tool(&self.agent, call).await?.into();
            }
            (Task::LookUp { dataset, params }, Source::Folder(folder)) => {
                let folder = folder.clone();
                let rows = spawn_blocking(move || folder.look_up(&dataset, params));
                arrival.body = rows.await??.into();
            }
            _ => bail!("this cannot be done during a call"),
        }
        Ok(())
    }

    /// What arrives together makes one event, since each costs a step of the engine.
    async fn relay(
        &self,
        id: u32,
        request: reqwest::RequestBuilder,
        arrival: &mut Arrival,
    ) -> reqwest::Result<()> {
        let mut response = request.send().await?;
        let headers = response.headers().iter();
        let headers = headers
            .filter_map(|(name, value)| Some((name.to_string(), value.to_str().ok()?.into())));
        arrival.head =
            Some(Head { status: response.status().as_u16(), headers: headers.collect() });
        loop {
            tokio::select! {
                biased;
                chunk = response.chunk(), if arrival.body.len() < GATHERED_BYTES => match chunk? {
                    Some(chunk) => arrival.body.extend_from_slice(&chunk),
                    None => return Ok(()),
                },
                () = yield_now(), if !arrival.body.is_empty() => {
                    self.report(id, Progress::Chunk, mem::take(arrival));
                }
            }
        }
    }
}
