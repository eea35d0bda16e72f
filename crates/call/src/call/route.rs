//! Moving between the main agent and its subagents.

use std::rc::Rc;

use cauce_agent::ToolAnswer;
use cauce_locale::{Phrase, phrase};
use cauce_signal::{Cause, Entry, Fallback, Obstacle, Order, Visit, Voice};
use cauce_template::{Condition, Scope, Template};

use super::{
    Call,
    jobs::{News, Work},
    mouth::Role,
};
use crate::{
    MAX_TRANSITIONS_TAKEN,
    plan::{Exit, Node, When},
};

pub struct Route {
    pub node: Rc<Node>,
    /// The subagents that the agent has now, if that has changed since the call began.
    pub existing: Option<Vec<String>>,
    taken: usize,
    visited: Vec<String>,
    /// Subagents that failed, which the call does not try again.
    closed: Vec<String>,
    /// The answer to this visit's entry check.
    checked: Option<ToolAnswer>,
    has_greeted: bool,
}

impl Route {
    pub fn new(node: Rc<Node>) -> Self {
        let (existing, taken, visited, closed, checked, has_greeted) = Default::default();
        Self { node, existing, taken, visited, closed, checked, has_greeted }
    }
}

impl Call {
    pub(super) fn begin_route(&mut self) {
        self.enter(self.plan.main.clone(), Cause::Start, None, None);
    }

    /// The greeting waits for the triggers, so that a call routed at its start is greeted once.
    pub(super) fn greet(&mut self) -> bool {
        if std::mem::replace(&mut self.route.has_greeted, true) {
            return false;
        }
        let greeting = self.plan.voice.greeting.as_deref().unwrap_or(self.plan.phrases.greeting);
        let greeting = self.render(&Template::new(greeting));
        self.script(&greeting, Role::Opening);
        true
    }

    pub(super) fn voice_of(&self, node: &Node) -> Result<Voice, Phrase> {
        if self.is_simulated() || self.plan.is_live_session() {
            return Ok(Voice::default());
        }
        let main = self.plan.voice.tts.clone().unwrap_or_default().over(&self.host_voice);
        let mut voice = node.own_voice.over(&main).over(&self.host_voice);
        voice.provider.ok_or_else(|| {
            phrase!(
                "neither the agent nor the voice host has a `tts` provider",
                "ni el agente ni el servidor de voz tienen proveedor de `tts`"
            )
        })?;
        voice.api_key = self.key(voice.api_key)?;
        Ok(voice)
    }

    pub(super) fn may_take(&self, exit: &Exit) -> bool {
        self.route.taken < MAX_TRANSITIONS_TAKEN && !self.route.closed.contains(&exit.to)
    }

    /// Takes the first transition whose variable or entry check matches.
    pub(super) fn follow_triggers(&mut self) -> bool {
        let node = self.route.node.clone();
        let fired = node.exits.iter().filter(|exit| self.may_take(exit)).find_map(|exit| {
            let cause = match &exit.when {
                When::Variable { name, equals } => {
                    (self.variables.get(name) == Some(equals)).then_some(Cause::Variable)
                }
                When::Checked { status, test } => {
                    self.check_matches(*status, test.as_ref()).then_some(Cause::EntryCheck)
                }
                When::Judged { .. } => None,
            };
            cause.map(|cause| (exit, cause))
        });
        fired.map(|(exit, cause)| self.take(exit, cause)).is_some()
    }

    fn check_matches(&self, status: Option<u16>, test: Option<&Condition>) -> bool {
        let Some(answer) = &self.route.checked else { return false };
        let holds = |test| Scope::new(&self.known_with(answer), &self.setting()).test(test);
        status.map_or(answer.is_success(), |named| named == answer.status.unwrap_or(0))
            && test.is_none_or(|test| holds(test) == Ok(true))
    }

    /// A transition is taken whole, even if that is only as far as the main agent.
    pub(super) fn take(&mut self, exit: &Exit, cause: Cause) {
        self.route.taken += 1;
        let (node, fallback) = match self.reach(&exit.to) {
            Ok(node) => (node, None),
            Err(reason) => {
                self.route.closed.push(exit.to.clone());
                (self.plan.main.clone(), Some(Fallback { subagent: exit.to.clone(), reason }))
            }
        };
        self.enter(node, cause, Some(exit.id.clone()), fallback);
    }

    fn reach(&mut self, id: &str) -> Result<Rc<Node>, Obstacle> {
        let is_listed = |ids: &Vec<String>| ids.iter().any(|listed| listed == id);
        let exists =
            |node: &&Rc<Node>| node.is_main() || self.route.existing.as_ref().is_none_or(is_listed);
        let node = self.plan.node(id).filter(exists).ok_or(Obstacle::Deleted)?.clone();
        let no_model = node.own_model.as_ref().and_then(|model| model.obstacle());
        let (cause, obstacle) = match (self.voice_of(&node), no_model) {
            (Err(cause), _) => (cause, Obstacle::VoiceUnreachable),
            (_, Some(cause)) if !self.is_simulated() => (cause.clone(), Obstacle::ModelUnreachable),
            _ => return Ok(node),
        };
        self.problem(phrase!(
            "the subagent `{id}` cannot be entered: {cause}",
            "no se puede entrar al subagente `{id}`: {cause}"
        ));
        Err(obstacle)
    }

    /// Gives up on a subagent that failed after it was entered.
    pub(super) fn abandon(&mut self, node: &Node, reason: Obstacle) {
        self.route.closed.push(node.id.clone());
        if self.route.node.id == node.id {
            if matches!(self.jobs.work(), Some(Work::Check)) {
                self.jobs.finish();
            }
            let fallback = Fallback { subagent: node.id.clone(), reason };
            self.enter(self.plan.main.clone(), Cause::Failure, None, Some(fallback));
        }
        self.recast_script();
    }

    /// The main agent says what a failed subagent still had to, bar its introduction.
    pub(super) fn recast_script(&mut self) {
        let (closed, main) = (&self.route.closed, &self.plan.main);
        let has_failed = |node: &Node| closed.contains(&node.id);
        let lost = |line: &super::mouth::Line| has_failed(&line.node) && line.role == Role::Opening;
        if self.mouth.script.iter().any(lost) && !self.history.has_caller() {
            self.route.has_greeted = false;
        }
        self.mouth.script.retain(|line| !lost(line));
        let orphans = self.mouth.script.iter_mut().filter(|line| has_failed(&line.node));
        orphans.for_each(|line| line.node = main.clone());
    }

    fn enter(
        &mut self,
        node: Rc<Node>,
        trigger: Cause,
        transition: Option<String>,
        fallback: Option<Fallback>,
    ) {
        if trigger != Cause::Start {
            self.history.forget_thoughts();
            self.history
                .note(&format!("\"{}\" has the call from here on: that is you.", node.name));
        }
        let (id, name, at_ms) = (node.id.clone(), node.name.clone(), self.now);
        self.note(Entry::Entered(Visit { node: id, name, at_ms, trigger, transition, fallback }));
        (self.route.node, self.route.checked) = (node.clone(), None);
        self.orders.push(Order::Rescue(self.rescue()));
        self.warm_voices();
        if !self.route.visited.contains(&node.id) {
            self.route.visited.push(node.id.clone());
            let phrase = node.entry_phrase.as_ref().map(|phrase| self.render(phrase));
            self.script(phrase.as_deref().unwrap_or_default(), Role::Opening);
            self.route.has_greeted |= phrase.is_some_and(|phrase| !phrase.trim().is_empty());
        }
        self.run_check();
    }

    fn warm_voices(&mut self) {
        let node = &self.route.node;
        let exits = node.exits.iter().filter(|exit| self.may_take(exit));
        let near = [node].into_iter().chain(exits.filter_map(|exit| self.plan.node(&exit.to)));
        let mut voices = Vec::new();
        for voice in near.flat_map(|node| self.voice_of(node)) {
            if voice.provider.is_some() && !voices.contains(&voice) {
                voices.push(voice);
            }
        }
        self.orders.extend((!voices.is_empty()).then_some(Order::Warm(voices)));
    }

    fn run_check(&mut self) {
        let Some(check) = &self.route.node.check else { return };
        let params = Scope::new(&self.known(), &self.setting()).build(&check.params);
        let call = params.map(|params| self.tool_call(&check.tool, params, 0));
        let release = self.plan.release.clone();
        self.jobs.start(Work::Check, async move |host, inbox| {
            inbox.post(News::Checked(match call {
                Ok(call) => release.toolbox().call(&host, &call).await,
                Err(error) => ToolAnswer::failed(error),
            }));
        });
    }

    pub(super) fn checked(&mut self, answer: ToolAnswer) {
        self.jobs.finish();
        let node = self.route.node.clone();
        let Some(check) = &node.check else { return };
        self.learn(&check.tool, &answer);
        let outcome = answer.for_model().unwrap_or_else(|cause| cause.to_string());
        self.history.note(&format!("The tool `{}` was called for you: {outcome}", check.tool));
        self.route.checked = Some(answer);
    }
}
