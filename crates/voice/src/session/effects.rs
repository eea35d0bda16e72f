//! The engine's requests to the outside: the host only moves their bytes.

use std::{collections::HashMap, sync::Arc, time::Duration};

use anyhow::{Result, bail};
use base64::prelude::*;
use serde::{Deserialize, Serialize};
use tokio::task::{AbortHandle, JoinSet};

use super::{Inbox, News};
use crate::{host::Host, workspace::Source};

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
    LookUp,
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
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Progress {
    #[serde(rename = "chunk")]
    Head {
        status: u16,
        headers: Vec<(String, String)>,
    },
    Chunk,
    Done,
    Failed {
        error: String,
    },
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
            match errand.perform(id, task).await {
                Ok(body) => errand.report(id, Progress::Done, body.into()),
                Err(error) => {
                    errand.report(id, Progress::Failed { error: format!("{error:#}") }, Vec::new());
                }
            }
        });
        self.running.insert(id, running);
    }
}

impl Errand {
    fn report(&self, id: u32, progress: Progress, body: Vec<u8>) {
        self.inbox.post(News::Event(Event { id, progress }, body));
    }

    async fn perform(&self, id: u32, task: Task) -> Result<String> {
        match (task, &self.host.source) {
            (Task::Request { method, url, headers, body, timeout_ms }, _) => {
                let request = self.host.net.request(method.parse()?, &url, &headers)?;
                let request = request.timeout(Duration::from_millis(timeout_ms)).body(match body {
                    Some(Bytes::Text(text)) => text.into_bytes(),
                    Some(Bytes::Binary { base64 }) => BASE64_STANDARD.decode(base64)?,
                    None => Vec::new(),
                });
                // A URL may hold a secret or a caller's document.
                self.relay(id, request).await.map_err(reqwest::Error::without_url)?;
                Ok(String::new())
            }
            (Task::CallTool { call }, Source::Server(server)) => {
                server.call_tool(&self.agent, call).await
            }
            (Task::LookUp, _) => bail!("datasets need a server: start the host with --server"),
            _ => bail!("this cannot be done during a call"),
        }
    }

    async fn relay(&self, id: u32, request: reqwest::RequestBuilder) -> reqwest::Result<()> {
        let mut response = request.send().await?;
        let headers = response.headers().iter();
        let headers = headers
            .filter_map(|(name, value)| Some((name.to_string(), value.to_str().ok()?.into())));
        let head =
            Progress::Head { status: response.status().as_u16(), headers: headers.collect() };
        self.report(id, head, Vec::new());
        while let Some(chunk) = response.chunk().await? {
            self.report(id, Progress::Chunk, chunk.into());
        }
        Ok(())
    }
}
