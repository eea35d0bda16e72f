//! Who takes a turn: the agent itself, or a subagent of a call.

use cauce_flow::family;

use crate::{Model, Release};

/// What a subagent may change about a turn.
#[derive(Clone, Copy)]
pub struct Persona<'a> {
    pub prompt: &'a str,
    pub model: Option<&'a Model>,
    /// The agent's tools that it may not use.
    pub withheld_tools: &'a [String],
    /// The documents that it may read, unless it may read all.
    pub knowledge: Option<&'a [String]>,
}

impl<'a> Persona<'a> {
    pub fn of(release: &'a Release) -> Self {
        let (prompt, model) = (&release.agent().prompt, release.model());
        Self { prompt, model, withheld_tools: &[], knowledge: None }
    }

    pub fn may_use(&self, tool: &str) -> bool {
        self.withheld_tools.iter().all(|withheld| withheld != tool)
    }

    /// A flow is not started if it, or a subflow of it, would be refused a tool.
    pub fn may_start(&self, release: &Release, flow: &str) -> bool {
        let has_its_tools = || {
            let mut tools = family(release, flow).into_iter().flat_map(|flow| flow.tools());
            tools.all(|tool| self.may_use(tool))
        };
        release.has_flow(flow) && (self.withheld_tools.is_empty() || has_its_tools())
    }
}
