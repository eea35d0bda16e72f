//! The state is written at every change, and a waiting run may hold a response of megabytes. Such
//! runs have a record of their own, which only turns read and write.

use cauce_agent::Conversation;
use cauce_api::Result;

use super::state::Thread;
use super::{Change, Customer};

const MOST_IN_STATE: usize = 16 << 10;

fn runs_name(agent: &str) -> String {
    format!("{agent}/runs")
}

impl Customer {
    pub(super) fn whole_conversation(
        &self,
        agent: &str,
        thread: Option<&Thread>,
    ) -> Result<Conversation> {
        let Some(thread) = thread else { return Ok(Conversation::default()) };
        let mut conversation = thread.agent.clone();
        if thread.is_lightened {
            conversation.restore(serde_json::from_slice(
                &self.records.bytes(&runs_name(agent))?.unwrap_or_default(),
            )?);
        }
        Ok(conversation)
    }
}

impl Change<'_> {
    pub(super) fn keep_conversation(
        &mut self,
        agent: &str,
        mut conversation: Conversation,
    ) -> Result<()> {
        let (records, runs) = (&self.customer.records, conversation.lighten(MOST_IN_STATE));
        let thread = self.thread(agent);
        thread.agent = conversation;
        let was_lightened = std::mem::replace(&mut thread.is_lightened, runs.is_some());
        match runs {
            Some(runs) => records.put(&runs_name(agent), &runs),
            None if was_lightened => records.delete(&runs_name(agent)),
            None => Ok(()),
        }
    }
}
