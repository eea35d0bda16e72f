//! What a turn may do outside itself.

use cauce_agent::{Decoded, Failure, File, Host, Request, Response, async_trait};
use cauce_api::Outgoing;
use cauce_json::Json;
use futures_util::{StreamExt, TryStreamExt};
use jiff::Timestamp;
use worker::js_sys;

use super::{Customer, Job};
use crate::platform::fetch::{self, Streamed};
use crate::{metrics, platform};

pub(super) struct TurnHost<'a> {
    pub customer: &'a Customer,
    pub job: &'a Job,
}

/// The folder of the writes of the turn that is under way.
pub(super) fn journal_name(agent: &str) -> String {
    format!("{agent}/write")
}

impl TurnHost<'_> {
    fn write_name(&self, key: &str) -> String {
        format!("{}/{key}", journal_name(&self.job.agent))
    }
}

#[async_trait(?Send)]
impl Host for TurnHost<'_> {
    fn now(&self) -> Timestamp {
        platform::now()
    }

    async fn sleep(&self, milliseconds: u32) {
        platform::sleep(milliseconds).await;
    }

    async fn send(&self, request: Request) -> Result<Response, Failure> {
        let request = Outgoing::new(request, usize::MAX);
        let response = fetch::streamed(&js_sys::global(), request).await;
        let status = response.as_ref().map_or(0, |response| response.status);
        metrics::count("cauce_outgoing_requests_total", format!("status=\"{status}\""));
        Ok(response?.into())
    }

    async fn record(&self, key: &str, entry: &str) -> Result<Option<String>, Failure> {
        let (records, name) = (&self.customer.records, self.write_name(key));
        let is_inherited = self.customer.is_inherited(self.job).map_err(Failure::new)?;
        let earlier = self.customer.change(|change| {
            change.state.unfinished.get_or_insert_with(|| (self.job.clone(), change.now));
            match records.get(&name)? {
                None => records.put(&name, &entry).map(|()| is_inherited.then(|| entry.to_owned())),
                earlier => Ok(earlier),
            }
        });
        earlier.map_err(Failure::new)
    }

    async fn amend(&self, key: &str, entry: &str) -> Result<(), Failure> {
        let amend =
            self.customer.change(|it| it.customer.records.put(&self.write_name(key), &entry));
        amend.map_err(Failure::new)
    }

    async fn flow(&self, id: &str, version: u32) -> Result<String, Failure> {
        self.customer.workspace.flow_text(id, version).await.map_err(Failure::new)
    }

    async fn look_up(&self, dataset: &str, params: &Json) -> Result<Json, Failure> {
        self.customer.workspace.look_up(dataset, params).await.map_err(Failure::new)
    }

    async fn decode(&self, file: &File) -> Result<Decoded, Failure> {
        let read = self.customer.platform.read_file("attachment", self.load_file(file).await?);
        serde_json::from_str(&read.await.map_err(Failure::new)?).map_err(Failure::new)
    }

    async fn load_file(&self, file: &File) -> Result<Vec<u8>, Failure> {
        self.customer.file(&self.job.agent, &file.id).map(|(_, bytes)| bytes).map_err(Failure::new)
    }

    async fn save_file(
        &self,
        media_type: &str,
        name: Option<&str>,
        bytes: Vec<u8>,
    ) -> Result<File, Failure> {
        let agent = &self.job.agent;
        let saved =
            self.customer.change(|change| change.save_file(agent, media_type, name, &bytes));
        saved.map_err(Failure::new)
    }

    async fn run_ai(&self, model: &str, input: &Json) -> Result<Response, Failure> {
        Ok(self.customer.platform.run_ai(model, &input.to_string()).await?.into())
    }
}

impl From<Streamed> for Response {
    fn from(Streamed { status, headers, body }: Streamed) -> Self {
        Self { status, headers, body: body.map_err(Failure).boxed_local() }
    }
}
