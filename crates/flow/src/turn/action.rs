//! The `action` node, which is where a turn stops for its host.

use std::mem;

use cauce_json::Json;
use cauce_locale::phrase;

use super::{Done, Fault, Next, Turn};
use crate::{Context, Flow, Node, ToolUse, Type, Write, node::Action};

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub tool: String,
    pub params: Json,
    /// For a tool that writes: how many writes the run made before this one.
    pub write: Option<usize>,
    /// The body is for a `file` variable.
    pub wants_file: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Response {
    /// The body is null if there was none.
    Answered { status: u16, body: Json },
    /// The request may or may not have arrived.
    Unanswered,
    /// The request was refused before it left.
    NotSent,
}

impl Turn {
    pub(super) fn call(&mut self, action: &Action, flow: &Flow, context: &Context) -> Done {
        if action.tool.is_empty() {
            return Err(Fault::Flow(phrase!(
                "the action has no tool",
                "la acción no tiene herramienta"
            )));
        }
        let params = self.evaluate(flow, context, |scope| scope.build_object(&action.params))?;
        let writes = context.library.writes(&action.tool);
        if writes && self.repeats_write(&action.tool, &params) {
            self.give_up("write_repeated", context);
            return Ok(());
        }
        let saved = action.save_as.as_ref().and_then(|name| flow.variables.get(name));
        self.outcome.calls.push(ToolUse { tool: action.tool.clone(), params: params.clone() });
        self.next = Next::Await(Call {
            tool: action.tool.clone(),
            params,
            write: writes.then_some(self.run.writes.len()),
            wants_file: saved.is_some_and(|variable| variable.r#type == Type::File),
        });
        Ok(())
    }

    fn repeats_write(&self, tool: &str, params: &Json) -> bool {
        self.run.writes.iter().enumerate().any(|(position, (write, sent))| {
            let is_here = write.flow == self.frame.flow && write.node == self.frame.node;
            let is_copy = write.tool == tool && sent == params;
            match write.status {
                Some(_) => is_here && position >= self.earlier_writes,
                None => is_here || is_copy,
            }
        })
    }

    /// Gives the response to the call that [`Turn::advance`] asked for.
    pub fn answer(&mut self, response: Response, context: &Context) {
        let call = match mem::replace(&mut self.next, Next::Stop) {
            Next::Await(call) => call,
            other => return self.next = other,
        };
        let Some((flow, Node::Action(action))) = self.place(context) else {
            return self.give_up("flow_dead_end", context);
        };
        let was_sent = response != Response::NotSent;
        let (status, body) = match response {
            Response::Answered { status, body } => (Some(status), body),
            Response::Unanswered | Response::NotSent => (None, Json::NULL),
        };
        if call.write.is_some() && was_sent {
            let (flow, node) = (self.frame.flow.clone(), self.frame.node.clone());
            self.run.writes.push((Write { flow, node, tool: call.tool, status }, call.params));
            self.run.frames.iter_mut().chain([&mut self.frame]).for_each(|it| it.note_write());
        }
        let done = self.save(action, status, body, flow, context);
        self.settle(done, context);
    }

    fn save(
        &mut self,
        action: &Action,
        status: Option<u16>,
        body: Json,
        flow: &Flow,
        context: &Context,
    ) -> Done {
        self.mark_step(|step| step.status = status);
        let mut is_ok = matches!(status, Some(200..300));
        if let Some(name) = action.save_as.as_deref().filter(|name| !name.is_empty())
            && !self.assign(name, body, flow, context)
        {
            self.frame.derive(name, None);
            is_ok = false;
        }
        if let Some(name) = action.save_status_as.as_deref().filter(|name| !name.is_empty()) {
            self.assign(name, Json::of(&status), flow, context);
        }
        for path in action.require.iter().filter(|_| matches!(status, Some(200..300))) {
            if !self.evaluate(flow, context, |scope| scope.is_filled(&path.0))? {
                self.note(phrase!(
                    "`{}` is required, and was empty",
                    "`{}` es obligatorio, y llegó vacío",
                    path.0.source()
                ));
                is_ok = false;
            }
        }
        if is_ok { self.leave("ok", &action.ok) } else { self.leave("error", &action.error) }
    }
}
