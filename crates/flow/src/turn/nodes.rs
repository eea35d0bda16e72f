//! What a node does when the run arrives at it.

use cauce_json::{Json, Kind, Values};
use cauce_locale::phrase;
use cauce_template::{Error, Scope, Template};

use super::{Done, Fault, Turn};
use crate::{
    Context, Flow, Message, Node, Status, Wording,
    node::{Condition, Escalate, Reply, Set},
    run::Waiting,
};

impl Turn {
    pub(super) fn arrive(&mut self, node: &Node, flow: &Flow, context: &Context) -> Done {
        match node {
            Node::Start(start) => self.leave("next", &start.next),
            Node::Collect(collect) => self.collect(collect, flow, context),
            Node::Extract(extract) => {
                self.extract(&extract.variables, flow, context);
                self.leave("next", &extract.next)
            }
            Node::Action(action) => self.call(action, flow, context),
            Node::Condition(condition) => self.decide(condition, flow, context),
            Node::Reply(reply) => {
                self.reply(reply, flow, context)?;
                match flow.waits_at(node) {
                    true => self.wait(Waiting::default(), flow, context),
                    false => self.leave("next", &reply.next),
                }
            }
            Node::Escalate(escalate) => self.escalate(escalate, flow, context),
            Node::Delegate(delegate) => {
                self.outcome.skill = Some(delegate.skill.clone());
                self.end(Status::Delegated, None);
                Ok(())
            }
            Node::End(end) => {
                self.outcome.remembered.extend(self.frame.pick(&end.remember));
                self.end_flow();
                Ok(())
            }
            Node::Set(set) => self.set(set, flow, context),
            Node::Subflow(subflow) => self.go_into(subflow, flow, context),
        }
    }

    fn decide(&mut self, condition: &Condition, flow: &Flow, context: &Context) -> Done {
        let (output, target) = self.evaluate(flow, context, |scope| {
            for branch in &condition.branches {
                if scope.test(&branch.r#if)? {
                    return Ok((branch.id.as_str(), &branch.next));
                }
            }
            Ok(("default", &condition.default))
        })?;
        self.leave(output, target)
    }

    fn reply(&mut self, reply: &Reply, flow: &Flow, context: &Context) -> Done {
        let (text, keep, files) = self.evaluate(flow, context, |scope| {
            let keep = reply.rewrite.then(|| scope.marker_texts(&reply.template)).transpose()?;
            let files = reply.files.iter().map(|file| file_value(file, scope, flow));
            Ok((scope.render(&reply.template)?, keep, files.collect::<Result<Vec<_>, _>>()?))
        })?;
        let files = files.into_iter().filter(|file| !file.is_empty()).map(sendable);
        let files = files.collect::<Result<_, _>>()?;
        let wording = keep.map(|keep| Wording::Rewrite { keep });
        self.send(Message { text, files, wording, options: Vec::new() });
        Ok(())
    }

    fn escalate(&mut self, escalate: &Escalate, flow: &Flow, context: &Context) -> Done {
        let message = match escalate.message.as_ref().filter(|message| !message.is_blank()) {
            Some(message) => self.evaluate(flow, context, |scope| scope.render(message))?,
            None => context.handoff_message.to_owned(),
        };
        self.hand_over(&escalate.reason, message, self.frame.pick(&escalate.attach));
        Ok(())
    }

    fn set(&mut self, set: &Set, flow: &Flow, context: &Context) -> Done {
        let values: Vec<_> = self.evaluate(flow, context, |scope| {
            set.values.values().map(|value| scope.build(value)).collect()
        })?;
        set.clear.iter().for_each(|name| self.clear(name));
        for (name, value) in set.values.keys().zip(values) {
            self.assign(name, value, flow, context);
        }
        self.leave("next", &set.next)
    }

    pub(super) fn clear(&mut self, name: &str) {
        self.frame.clear(name);
        self.cleared.push(name.to_owned());
    }
}

fn file_value(file: &Template, scope: &Scope, flow: &Flow) -> Result<Json, Error> {
    match flow.variables.contains_key(file.source()) {
        true => Ok(scope.variable(file.source())),
        false => scope.value_of(file),
    }
}

fn sendable(file: Json) -> Result<Json, Fault> {
    let is_link = |text: &str| text.starts_with("https://") || text.starts_with("http://");
    match file.view().as_text() {
        Some(text) if is_link(&text) => Ok(Json::of(&Values::from([("url".into(), file.clone())]))),
        None if file.view().kind() == Kind::Object && file.view().get("id").is_some() => Ok(file),
        _ => Err(Fault::Flow(phrase!(
            "one of `files` is neither a file nor a URL",
            "uno de los `files` no es un archivo ni una URL"
        ))),
    }
}
