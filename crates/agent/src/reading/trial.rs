//! Reading outside a conversation, to measure a reader or to simulate with one. No tool is called.

use cauce_flow::{
    Act, Attachment, Flow, Library, Outcome, Reading, Run, Scenario, ScenarioTurn, Status, simulate,
};
use cauce_template::Setting;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Said, Standing};
use crate::{Conversation, Customer, Host, ModelCall, Release, Speaker, Trace, Worded, turn::Turn};

/// A message for a run, and what came before it.
pub struct Occasion<'a> {
    pub run: &'a Run,
    pub library: &'a dyn Library,
    pub setting: Setting,
    pub history: &'a Conversation,
    pub text: &'a str,
    pub attachments: &'a [Attachment],
    /// Whether a question gets its answer, which takes a model one more call.
    pub answers: bool,
}

/// What a model did for one turn of a scenario.
#[derive(Debug, Serialize, JsonSchema)]
pub struct ModelWork {
    /// The messages of `ask` and `rewrite`, as the customer would get them.
    pub worded: Vec<Worded>,
    pub calls: Vec<ModelCall>,
}

/// A flow that stands in front of a library.
struct Draft<'a>(&'a Flow, &'a dyn Library);

impl Library for Draft<'_> {
    fn flow(&self, id: &str) -> Option<&Flow> {
        self.0.flow(id).or_else(|| self.1.flow(id))
    }
}

impl Release {
    /// Reads a conversation's first message. The trace's `reading` has the flow that it asks for.
    pub async fn read_request(&self, host: &dyn Host, text: &str) -> Trace {
        let (mut conversation, mut customer) = Default::default();
        let mut turn = Turn::new(self, host, &mut conversation, &mut customer);
        turn.understand(&mut Said::new(text, &[]), None).await;
        turn.reply.trace
    }

    /// The reading that a turn would give the run.
    pub async fn read(&self, host: &dyn Host, occasion: Occasion<'_>) -> (Reading, Trace) {
        let Occasion { run, library, setting, history, text, attachments, answers } = occasion;
        let (mut conversation, mut customer) = (history.clone(), Customer::default());
        let mut turn = Turn::new(self, host, &mut conversation, &mut customer);
        (turn.setting, turn.reply.trace.message) = (setting, text.to_owned());
        let mut said = Said::new(text, attachments);
        let plain = run.read(text, attachments, &turn.context(library));
        let standing = Standing { run, library, plain: &plain };
        let intent = turn.understand(&mut said, Some(standing)).await;
        let mut reading = turn.values(&said, intent.act, standing);
        turn.conversation.push_line(Speaker::Customer, text, attachments);
        reading.answer = turn.word(answers && reading.act == Act::Question).await;
        (reading, turn.reply.trace)
    }

    /// Gives a `reading` to each of the scenario's messages that has none, and words its replies.
    pub async fn read_scenario(
        &self,
        host: &dyn Host,
        flow: &Flow,
        others: &dyn Library,
        scenario: &mut Scenario,
    ) -> Vec<Option<ModelWork>> {
        let (mut history, library) = (Conversation::default(), &Draft(flow, others));
        let mut setting = self.setting(scenario.now.unwrap_or_default());
        setting.locale = scenario.locale.unwrap_or(setting.locale);
        let turns = std::mem::take(&mut scenario.turns);
        let (mut so_far, mut works) = (simulate(flow, scenario, others), Vec::new());
        for mut turn in turns {
            let is_open = so_far.turns.last().is_none_or(|it| it.outcome.status == Status::Waiting);
            setting.now = turn.now.unwrap_or(setting.now);
            let ScenarioTurn { say, attachments, reading, .. } = &mut turn;
            let mut work = None;
            if let Some(text) = say.as_deref() {
                if reading.is_none() && is_open {
                    let (run, history, setting) = (&so_far.run, &history, setting.clone());
                    let occasion = Occasion {
                        run,
                        library,
                        setting,
                        history,
                        text,
                        attachments,
                        answers: true,
                    };
                    let (read, trace) = self.read(host, occasion).await;
                    work = Some((trace.model_calls, read.answer.clone()));
                    *reading = Some(read);
                }
                history.push_line(Speaker::Customer, text, attachments);
            }
            scenario.turns.push(turn);
            so_far = simulate(flow, scenario, others);
            let outcome = so_far.turns.get(works.len()).map(|turn| turn.outcome.clone());
            let outcome = outcome.unwrap_or_default();
            works.push(match work {
                Some((calls, answer)) => {
                    let flows_own = without_answer(outcome.clone(), answer.as_deref());
                    let trace = self.word(host, &history, setting.clone(), flows_own).await;
                    let calls = [calls, trace.model_calls].concat();
                    Some(ModelWork { worded: trace.worded, calls })
                }
                None => None,
            });
            for message in &outcome.messages {
                history.add_line(Speaker::Agent, &message.text);
            }
        }
        works
    }

    async fn word(
        &self,
        host: &dyn Host,
        history: &Conversation,
        setting: Setting,
        mut outcome: Outcome,
    ) -> Trace {
        let (mut conversation, mut customer) = (history.clone(), Customer::default());
        let mut turn = Turn::new(self, host, &mut conversation, &mut customer);
        turn.setting = setting;
        turn.send(&mut outcome);
        turn.word(false).await;
        turn.reply.trace
    }
}

/// A simulation puts the answer to a question before the first message. It is not worded again.
fn without_answer(mut outcome: Outcome, answer: Option<&str>) -> Outcome {
    if let Some((first, answer)) = outcome.messages.first_mut().zip(answer) {
        first.text = first.text.strip_prefix(answer).unwrap_or(&first.text).trim_start().to_owned();
    }
    outcome
}
