//! `cauce figures`

use std::io::{self, Write};

use anyhow::Result;
use clap::Args;
use jiff::civil::Date;

use crate::server::Remote;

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
