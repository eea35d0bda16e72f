//! Reading outside a conversation, to measure a reader or to simulate with one. No tool is called.

use cauce_flow::{
    Act, Attachment, Flow, Library, Reading, Run, Scenario, ScenarioTurn, Status, simulate,
};
use cauce_template::Setting;

use super::{Said, Standing};
use crate::{Conversation, Customer, Host, Release, Speaker, Trace, turn::Turn};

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

    /// Gives a `reading` to each of the scenario's messages that has none.
    pub async fn read_scenario(
        &self,
        host: &dyn Host,
        flow: &Flow,
        others: &dyn Library,
        scenario: &mut Scenario,
    ) {
        let (mut history, library) = (Conversation::default(), Draft(flow, others));
        let mut setting = self.setting(scenario.now.unwrap_or_default());
        setting.locale = scenario.locale.unwrap_or(setting.locale);
        for mut turn in std::mem::take(&mut scenario.turns) {
            let so_far = simulate(flow, scenario, others);
            let last = so_far.turns.last().map(|turn| &turn.outcome);
            for message in last.iter().flat_map(|outcome| &outcome.messages) {
                history.add_line(Speaker::Agent, &message.text);
            }
            setting.now = turn.now.unwrap_or(setting.now);
            let ScenarioTurn { say, attachments, reading, .. } = &mut turn;
            if let Some(text) = say.as_deref() {
                if reading.is_none() && last.is_none_or(|it| it.status == Status::Waiting) {
                    let (run, library, setting) = (&so_far.run, &library, setting.clone());
                    let history = &history;
                    let occasion = Occasion {
                        run,
                        library,
                        setting,
                        history,
                        text,
                        attachments,
                        answers: true,
                    };
                    *reading = Some(self.read(host, occasion).await.0);
                }
                history.push_line(Speaker::Customer, text, attachments);
            }
            scenario.turns.push(turn);
        }
    }
}
