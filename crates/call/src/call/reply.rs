//! Answering the caller: by a flow, by the model, or with what the built-in reader finds.

use cauce_agent::{Completion, ModelError, Speaker, ToolUse};
use cauce_language::{Act, Fact, FactKind, Route, read, unsupported};
use cauce_locale::phrase;
use cauce_signal::{Cause, Entry, Invocation, Latency, Obstacle, Order, QUIET_MS, Tokens};

use super::{
    Call,
    jobs::{News, Work},
    mouth::{Line, Role},
    sentences::Sentences,
};

/// Model requests for one turn of the caller: enough for ten transitions and some tools.
const MAX_ROUNDS: u8 = 16;
/// Shorter figures are mostly counts ("2 plans"), which a model may work out.
const CHECKED_DIGITS: usize = 3;

/// What the agent owes for the caller's last turn.
#[derive(Default)]
pub struct Answer {
    pub is_owed: bool,
    pub question: String,
    /// Whether the flows' conversation has the question.
    pub is_filed: bool,
    /// Whether flows have had their chance with it.
    pub flows_passed: bool,
    pub was_cued: bool,
    /// Whether the silence since has been passed on to a waiting flow.
    pub was_woken: bool,
    pub written_at: Option<u64>,
    rounds: u8,
    /// When the caller stopped, and when that was acted on.
    timing: Option<(u64, u64)>,
}

impl Answer {
    /// A question that nothing came of yet runs on into the next.
    pub fn after(last: &Self, stopped_at: u64, now: u64) -> Self {
        let runs_on = last.is_owed && last.written_at.is_none() && !last.flows_passed;
        let question = if runs_on { last.question.clone() } else { String::new() };
        let timing = Some((stopped_at.saturating_sub(QUIET_MS), now));
        Self { is_owed: true, question, timing, ..Self::default() }
    }

    pub fn add_question(&mut self, text: &str) {
        self.question.extend([if self.question.is_empty() { "" } else { " " }, text]);
    }

    /// Given once, at the first sound.
    pub fn latency(&mut self, now: u64) -> Option<Latency> {
        let written_at = self.written_at?;
        let (stopped_at, heeded_at) = self.timing.take()?;
        Some(Latency {
            listening_ms: heeded_at.saturating_sub(stopped_at),
            thinking_ms: written_at.saturating_sub(heeded_at),
            speaking_ms: now.saturating_sub(written_at),
        })
    }
}

impl Call {
    pub(super) fn reply(&mut self) -> bool {
        if !self.answer.is_owed {
            return false;
        }
        self.answer.rounds += 1;
        let is_in_flow = self.conversation.flow().is_some() && !self.answer.flows_passed;
        if self.answer.rounds > MAX_ROUNDS {
            self.problem(phrase!(
                "the model gave no answer in {MAX_ROUNDS} requests",
                "el modelo no dio respuesta en {MAX_ROUNDS} solicitudes"
            ));
            self.conclude(self.plan.release.clone().agent().fallback_message());
        } else if is_in_flow {
            self.offer_to_flows();
        } else if self.plan.is_live_session() && !self.is_simulated() {
            self.respond();
        } else if self.has_model() || self.is_simulated() {
            self.ask();
        } else {
            self.reply_with_no_model();
        }
        true
    }

    pub(super) fn has_model(&self) -> bool {
        self.plan.is_live_session() || self.plan.model(&self.route.node).is_some()
    }

    /// Settles the answer with these words.
    pub(super) fn conclude(&mut self, words: &str) {
        self.file_question();
        self.answer.is_owed = false;
        self.script(words, Role::Scripted);
    }

    /// Flows read values from earlier turns too, so they get the ones that they did not take.
    fn file_question(&mut self) {
        if !std::mem::replace(&mut self.answer.is_filed, true) {
            self.conversation.add_line(Speaker::Customer, &self.answer.question);
        }
    }

    fn ask(&mut self) {
        let (plan, node, prompt) = (self.plan.clone(), self.route.node.clone(), self.prompt());
        let (sentences, sources) = (Sentences::default(), prompt.system.clone());
        let work = Work::Reply { sentences, sources, line: None };
        if self.is_simulated() {
            self.asked = Some(prompt);
            return self.jobs.start(work, async |_, _| {});
        }
        self.jobs.start(work, async move |host, inbox| {
            let Some(model) = plan.model(&node) else { return };
            let mut on_text = |text: &str| inbox.post(News::Text(text.into()));
            inbox.post(News::Completed(model.stream(&host, &prompt, &mut on_text).await));
        });
    }

    fn respond(&mut self) {
        let id = self.mouth.push(Line::new("", &self.route.node, Role::Reply));
        self.history.agent(id, "");
        self.answer.written_at.get_or_insert(self.now);
        self.orders.push(Order::Respond { id });
        let (sentences, sources) = (Sentences::default(), self.prompt().system);
        self.jobs.start(Work::Reply { sentences, sources, line: Some(id) }, async |_, _| {});
    }

    pub(super) fn responded(
        &mut self,
        id: u64,
        text: String,
        calls: Vec<Invocation>,
        spent: Tokens,
    ) {
        self.note(Entry::Spent(spent));
        if matches!(self.jobs.work(), Some(Work::Reply { line, .. }) if *line == Some(id)) {
            self.history.cut(id, &text);
            self.mouth.line(id).into_iter().for_each(|line| line.text.clone_from(&text));
            let call = |Invocation { id, name, arguments }| ToolUse { id, name, arguments };
            let calls = calls.into_iter().map(call).collect();
            self.completed(Ok(Completion { text, calls, ..Completion::default() }));
        }
    }

    pub(super) fn stop_replying(&mut self) -> bool {
        self.asked = None;
        self.jobs.is_replying() && self.jobs.finish().is_some()
    }

    pub(super) fn written(&mut self, text: &str) {
        if let Some(Work::Reply { sentences, .. }) = self.jobs.work() {
            sentences.push(text).into_iter().for_each(|sentence| self.say_if_founded(sentence));
        }
    }

    fn say_if_founded(&mut self, sentence: String) {
        let context = self.language();
        let Some(Work::Reply { sources, .. }) = self.jobs.work() else { return };
        let sources = sources.iter().map(String::as_str).chain(self.history.texts());
        let matters = |fact: &Fact| {
            let digits = fact.value.replace(|letter: char| !letter.is_ascii_digit(), "");
            fact.kind != FactKind::Figure
                || digits.len() >= CHECKED_DIGITS && !self.history.was_dictated(&digits)
        };
        if unsupported(&sentence, sources, context).iter().any(matters) {
            self.stop_replying();
            self.problem(phrase!(
                "a sentence was not said, since no source holds its figure, date or link",
                "no se dijo una frase, porque ninguna fuente contiene su cifra, fecha o enlace"
            ));
            self.conclude(self.plan.phrases.no_answer);
        } else {
            self.file_question();
            self.say(Line::new(sentence, &self.route.node, Role::Reply));
        }
    }

    pub(super) fn completed(&mut self, outcome: Result<Completion, ModelError>) {
        let completion = match outcome {
            Ok(completion) => completion,
            Err(error) => return self.model_failed(&error),
        };
        self.failures_in_a_row = 0;
        self.spend(completion.usage);
        if let Some(Work::Reply { sentences, .. }) = self.jobs.work() {
            sentences.take().into_iter().for_each(|last| self.say_if_founded(last));
        }
        let Some(Work::Reply { sources, .. }) = self.jobs.finish() else { return };
        if !completion.calls.is_empty() {
            return self.act(completion, &sources);
        }
        let has_spoken = match self.plan.is_live_session() {
            true => !completion.text.trim().is_empty(),
            false => self.answer.written_at.is_some(),
        };
        let release = self.plan.release.clone();
        self.conclude(if has_spoken { "" } else { release.agent().fallback_message() });
    }

    pub(super) fn spend(&mut self, usage: cauce_agent::Usage) {
        if usage != Default::default() {
            let (input, output) = (usage.input.into(), usage.output.into());
            self.note(Entry::Spent(Tokens { input, output }));
        }
    }

    fn model_failed(&mut self, error: &ModelError) {
        if matches!(self.jobs.finish(), Some(Work::Reply { line: Some(_), .. })) {
            self.fall_silent();
        }
        let node = self.route.node.clone();
        let cause = phrase!(
            "the model of `{}` failed: {error}",
            "falló el modelo de `{}`: {error}",
            node.id
        );
        self.failures_in_a_row += u8::from(node.own_model.is_none());
        if self.failures_in_a_row > 1 {
            return self.give_up(cause);
        }
        self.problem(cause);
        if node.own_model.is_some() {
            self.abandon(&node, Obstacle::ModelUnreachable);
        } else {
            self.conclude(self.plan.phrases.pardon);
        }
    }

    pub(super) fn reply_with_no_model(&mut self) {
        self.stop_replying();
        let (plan, node) = (self.plan.clone(), self.route.node.clone());
        let question = self.answer.question.clone();
        let asked_for = match node.router.route(&question) {
            Route::One(exit) | Route::Both(exit, _) => node.judged_exits().nth(exit),
            Route::None | Route::Tie(..) => None,
        };
        // Similarity cannot tell a way on from a way back, so it moves a call once a turn.
        if let Some(exit) = asked_for.filter(|exit| self.answer.rounds == 1 && self.may_take(exit))
        {
            self.take(exit, Cause::Model);
        } else if !self.answer.flows_passed {
            self.offer_to_flows();
        } else if read(&question, &[], None, self.language()).act == Act::Human {
            self.conclude(plan.release.agent().handoff_message());
            self.escalate(self.conversation.ticket("customer_request"), None);
        } else if let Some(passage) = plan.release.quote(&question, Some(&node.knowledge)) {
            self.conclude(&passage.text);
        } else {
            // An entry phrase has already invited the caller to go on.
            let has_spoken = self.answer.written_at.is_some();
            self.conclude(if has_spoken { "" } else { plan.release.agent().fallback_message() });
        }
    }
}
