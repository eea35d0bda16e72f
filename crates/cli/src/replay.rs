//! `cauce replay`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use cauce_flow::Flow;
use cauce_insight::{Change, Group, Report};
use clap::Args;
use serde::{Deserialize, Serialize};

use crate::{
    diagnostic::Reported,
    files,
    output::{self, BOLD, count},
    server::Remote,
    show,
};

#[derive(Args)]
pub struct Replay {
    /// The draft. It is not saved on the server
    flow: PathBuf,
    #[command(flatten)]
    remote: Remote,
    /// Also the runs of versions that are no longer served
    #[arg(long)]
    all_versions: bool,
    /// Only the runs of this version
    #[arg(long, conflicts_with = "all_versions")]
    version: Option<u32>,
    /// Only the runs of this conversation
    #[arg(long, value_name = "ID")]
    conversation: Option<String>,
    /// Exit with 1 if any run would change
    #[arg(long)]
    strict: bool,
    /// Print {"runs", "changed", "stopped", "groups": […]}
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Request<'a> {
    file: &'a Flow,
    all_versions: bool,
    version: Option<u32>,
    conversation: Option<&'a str>,
    after: String,
    report: Report,
}

#[derive(Deserialize)]
struct Answer {
    report: Report,
    total: usize,
    next: Option<String>,
}

impl Replay {
    pub fn run(self) -> Result<()> {
        let (file, server) = (&files::flow(&self.flow)?, self.remote.server());
        let (mut report, mut next) = (Report::default(), Some(String::new()));
        while let Some(after) = next {
            let request = serde_json::to_vec(&Request {
                file,
                all_versions: self.all_versions,
                version: self.version,
                conversation: self.conversation.as_deref(),
                after,
                report,
            })?;
            let answer: Answer =
                serde_json::from_slice(&server.send("POST", &["replay"], None, &request)?)?;
            (report, next) = (answer.report, answer.next);
            let done = if next.is_some() { report.runs as usize } else { answer.total };
            output::progress(done, answer.total);
        }
        if self.json {
            output::json(&report)?
        } else {
            sum_up(&report)?
        }
        ensure!(!self.strict || report.changed == 0, Reported);
        Ok(())
    }
}

fn sum_up(Report { runs, changed, stopped, groups }: &Report) -> Result<()> {
    for Group { count: size, example, .. } in groups {
        let what = match example.change {
            Change::UnrecordedCall => "stopped: the draft makes a call that was never recorded",
            Change::UnrecordedAnswer => "stopped: the draft asks something that was never answered",
            Change::Calls => "other calls",
            Change::Ending => "another outcome",
            Change::Messages => "other messages",
        };
        let size = count(*size as usize, "run");
        output::line(format!("{BOLD}{size} at {}: {what}{BOLD:#}", example.node))?;
        for (label, outcome) in [("before", &example.before), ("after", &example.after)] {
            output::line(format!("{BOLD}{label}{BOLD:#} (turn {})", example.turn))?;
            show::outcome(outcome)?;
        }
    }
    let stopped =
        if *stopped > 0 { format!(", of which {stopped} stopped") } else { String::new() };
    output::line(format!("{changed} of {} would change{stopped}.", count(*runs as usize, "run")))
}
