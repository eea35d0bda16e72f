//! A workspace as the host of a trial: a tool's try or a simulation's model, for no customer.

use cauce_agent::{Failure, Request, Response, async_trait};
use cauce_json::Json;
use jiff::Timestamp;

use crate::{Outgoing, Workspace};

const LARGEST_RESPONSE: usize = 8 << 20;

#[async_trait(?Send)]
impl cauce_agent::Host for Workspace {
    fn now(&self) -> Timestamp {
        self.host.now()
    }

    async fn sleep(&self, milliseconds: u32) {
        // A wait that fails only makes a retry early.
        self.host.sleep(milliseconds).await.ok();
    }

    async fn send(&self, request: Request) -> Result<Response, Failure> {
        let outgoing = Outgoing::new(request, LARGEST_RESPONSE);
        let response = self.host.fetch(outgoing).await.map_err(Failure::new)?;
        Ok(Response::whole(response.status, response.headers, response.body))
    }

    /// A trial is never resumed, so its writes need no journal.
    async fn record(&self, _: &str, _: &str) -> Result<Option<String>, Failure> {
        Ok(None)
    }

    async fn amend(&self, _: &str, _: &str) -> Result<(), Failure> {
        Ok(())
    }

    async fn look_up(&self, dataset: &str, params: &Json) -> Result<Json, Failure> {
        Self::look_up(self, dataset, params).await.map_err(Failure::new)
    }
}
