//! `cauce keep`

use anyhow::Result;
use cauce_json::{Json, View};
use clap::Args;

use crate::{output, server::Remote};

#[derive(Args)]
pub struct Keep {
    /// Its id, as the inbox and the API give it
    conversation: String,
    #[command(flatten)]
    remote: Remote,
    /// The test's id
    #[arg(long)]
    id: Option<String>,
}

impl Keep {
    pub fn run(self) -> Result<()> {
        let path = ["conversations", &self.conversation, "tests"];
        let request = serde_json::json!({"id": self.id}).to_string();
        let answer = self.remote.server().send("POST", &path, None, request.as_bytes())?;
        let kept: Json = serde_json::from_slice(&answer)?;
        let id = kept.view().get("id").unwrap_or(View::NULL);
        output::line(format!("Saved the test {id} on the server. `cauce pull` brings it here."))
    }
}
