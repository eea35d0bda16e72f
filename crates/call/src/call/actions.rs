//! Carrying out the model's tool calls. Once it has asked, all of them happen whatever the caller
//! does: first the tools, then the one thing that changes who speaks.

use cauce_agent::{Completion, ToolAnswer, ToolCall, ToolUse, invented_id};
use cauce_json::{Json, View};
use cauce_locale::{phrase, same_text};
use cauce_signal::{Cause, Ending, Entry, Order, ToolRun};
use futures_util::future::join_all;

use super::{
    Call,
    history::ToolResult,
    jobs::{News, Work},
    mouth::Role,
    prompt::Action,
};

const MAX_CALLS: usize = 10;

/// The tool calls of one completion.
#[derive(Default)]
pub struct Batch {
    results: Vec<ToolResult>,
    /// By their position among the results.
    running: Vec<(usize, ToolCall)>,
    sequel: Option<(Action, Json)>,
    thoughts: Vec<Json>,
    has_spoken: bool,
}

pub struct Write {
    tool: String,
    params: Json,
    pub answer: ToolAnswer,
}

impl Batch {
    pub fn unanswered(&self) -> impl Iterator<Item = usize> {
        self.running.iter().map(|(position, _)| *position)
    }
}

impl Call {
    pub(super) fn act(&mut self, completion: Completion, sources: &[String]) {
        let Completion { text, calls, thoughts, .. } = completion;
        let mut batch = Batch { thoughts, has_spoken: !text.trim().is_empty(), ..Batch::default() };
        let offers = self.offers();
        for (position, call) in calls.into_iter().enumerate() {
            call.arguments.view().entries().for_each(|(name, it)| self.guard_named(&name, it));
            let offer = offers.iter().find(|(spec, _)| spec.name == call.name);
            let outcome = match offer.map(|(_, action)| action) {
                _ if position >= MAX_CALLS => Err(format!("make {MAX_CALLS} calls at most")),
                None => Err(format!("there is no tool `{}`", call.name)),
                Some(Action::Call(tool)) => self.admit(tool, &call, sources, &mut batch),
                Some(Action::SetVariables) => self.set_for_model(call.arguments.view()),
                Some(Action::Search) => Ok(self.search(call.arguments.view())),
                Some(_) if batch.sequel.is_some() => Err("only the first of these is done".into()),
                Some(action) => {
                    batch.sequel = Some((action.clone(), call.arguments.clone()));
                    Ok("done".into())
                }
            };
            batch.results.push(ToolResult { call, outcome });
        }
        if batch.running.is_empty() {
            return self.finish(batch);
        }
        let (release, running) = (self.plan.release.clone(), batch.running.clone());
        self.jobs.start(Work::Tools(batch), async move |host, inbox| {
            let (toolbox, host, inbox) = (release.toolbox(), &host, &inbox);
            let run = async |(position, call): &(usize, ToolCall)| {
                inbox.post(News::Ran(*position, toolbox.call(host, call).await));
            };
            join_all(running.iter().map(run)).await;
        });
    }

    fn admit(
        &self,
        tool: &str,
        call: &ToolUse,
        sources: &[String],
        batch: &mut Batch,
    ) -> Result<String, String> {
        let (toolbox, params) = (self.plan.release.toolbox(), &call.arguments);
        toolbox
            .get(tool)
            .map_or(Ok(()), |file| file.check_arguments(params))
            .map_err(|it| it.to_string())?;
        let sources: Vec<_> =
            sources.iter().map(String::as_str).chain(self.history.texts()).collect();
        if let Some(id) = invented_id(params, &sources, self.language()) {
            return Err(format!("nobody gave {id}; ask the caller for it"));
        }
        let repeats = |old: &&Write| {
            old.tool == tool && (old.params == *params || old.answer.status.is_none())
        };
        if let Some(old) = self.writes.iter().find(repeats) {
            let outcome = old.answer.for_model().unwrap_or_else(|cause| cause.to_string());
            return Err(format!("this was already sent, and is not sent twice: {outcome}"));
        }
        if batch.running.iter().any(|(_, other)| other.tool == tool && other.params == *params) {
            return Err("this repeats another of these calls".into());
        }
        let position = batch.results.len();
        batch.running.push((position, self.tool_call(tool, params.clone(), position)));
        Ok(String::new())
    }

    pub(super) fn tool_call(&self, tool: &str, params: Json, position: usize) -> ToolCall {
        let key = format!("{}/{position}", self.jobs.next_key(&self.header.id));
        let customer = self.customer.id.clone();
        ToolCall { tool: tool.into(), params, key, customer, ..ToolCall::default() }
    }

    fn search(&self, arguments: View) -> String {
        let query = arguments.get("query").and_then(View::as_text).unwrap_or_default();
        let found = self.passages(&query);
        if found.is_empty() { "nothing was found".into() } else { found }
    }

    pub(super) fn ran(&mut self, position: usize, answer: ToolAnswer) {
        let Some(Work::Tools(batch)) = self.jobs.work() else { return };
        let finished = batch.running.extract_if(.., |(own, _)| *own == position).next();
        let Some(((_, call), result)) = finished.zip(batch.results.get_mut(position)) else {
            return;
        };
        result.outcome = answer.for_model().map_err(|cause| cause.to_string());
        let is_last = batch.running.is_empty();
        self.learn(&call.tool, &answer);
        if self.plan.release.toolbox().writes(&call.tool) && !answer.refused {
            self.conversation.note_model_write(&call.tool, answer.status);
            self.writes.push(Write { tool: call.tool, params: call.params, answer });
        }
        if is_last && let Some(Work::Tools(batch)) = self.jobs.finish() {
            self.finish(batch);
        }
    }

    /// Notes a tool's answer, whoever called it.
    pub(super) fn learn(&mut self, tool: &str, answer: &ToolAnswer) {
        self.note(Entry::Ran(ToolRun {
            tool: tool.into(),
            at_ms: self.now,
            status: answer.status,
        }));
        if let Some(cause) = &answer.error {
            self.problem(phrase!(
                "the tool `{tool}` failed: {cause}",
                "falló la herramienta `{tool}`: {cause}"
            ));
        }
        self.set_from(tool, answer);
    }

    fn finish(&mut self, Batch { results, sequel, thoughts, has_spoken, .. }: Batch) {
        if self.plan.is_live_session() {
            self.orders.extend(results.iter().map(|result| Order::ToolResult {
                call: result.call.id.clone(),
                output: result.text().into(),
            }));
        }
        self.history.tools(results, thoughts);
        let Some((action, arguments)) = sequel.filter(|_| self.is_live()) else { return };
        let plan = self.plan.clone();
        let unless_said = |words| if has_spoken { "" } else { words };
        match action {
            // A variable that this very batch set has the first word.
            Action::HandOver(exit) => {
                if !self.follow_triggers() {
                    self.take(&exit, Cause::Model);
                }
            }
            Action::StartFlow(flow) => self.start_flow(flow),
            Action::Transfer => {
                let name = arguments.view().get("destination").and_then(View::as_text);
                let mut places = self.route.node.transfer.iter();
                let chosen =
                    places.find(|to| name.as_ref().is_some_and(|n| same_text(n, &to.name)));
                let number = chosen.map(|destination| destination.number.clone());
                self.script(unless_said(plan.release.agent().handoff_message()), Role::Scripted);
                self.escalate(self.conversation.ticket("agent_handoff"), number);
            }
            Action::HangUp => {
                self.part(unless_said(plan.phrases.goodbye), Ending::AgentHungUp, None)
            }
            Action::Call(_) | Action::SetVariables | Action::Search => {}
        }
    }
}
