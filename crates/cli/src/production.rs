//! `cauce figures` and `cauce keep`: what a server's real conversations can tell.

use std::io::{self, Write};

use anyhow::Result;
use cauce_json::{Json, View};
use clap::Args;
use jiff::civil::Date;

use crate::{output, server::Remote};

#[derive(Args)]
pub struct Figures {
    /// A flow's id. Without it, the frequent messages that no flow took
    flow: Option<String>,
    #[command(flatten)]
    remote: Remote,
    /// The first day, as 2027-03-01
    #[arg(long, value_name = "DAY")]
    from: Option<Date>,
    /// The last day
    #[arg(long, value_name = "DAY")]
    to: Option<Date>,
    /// Only this version of the flow
    #[arg(long, requires = "flow")]
    version: Option<u32>,
    /// Print JSON, not CSV
    #[arg(long)]
    json: bool,
}

impl Figures {
    pub fn run(self) -> Result<()> {
        let named = |name: &str| if self.json { name.to_owned() } else { format!("{name}.csv") };
        let (figures, unmatched) = (named("figures"), named("unmatched"));
        let path = self.flow.as_deref().map_or(vec![&*unmatched], |id| vec!["flows", id, &figures]);
        let query = [
            ("from", self.from.map(|day| day.to_string())),
            ("to", self.to.map(|day| day.to_string())),
            ("version", self.version.map(|version| version.to_string())),
        ];
        let query = query.into_iter().filter_map(|(name, value)| Some((name, value?)));
        Ok(io::stdout().write_all(&self.remote.server().query(&path, query)?)?)
    }
}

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
