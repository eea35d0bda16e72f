//! Flows that compete for the same messages.

use cauce_flow::{Code, Finding, Flow, Problem, Scenario, ScenarioTurn};
use cauce_language::{Confusion, Router, Topic};
use cauce_locale::{Language, phrase};

/// Finds them by training a router. That is costly, so it is not repeated until a flow's name,
/// `when` or examples change.
#[derive(Default)]
pub struct Rivals {
    topics: Vec<(String, String, Vec<String>)>,
    confusions: Vec<Confusion>,
}

impl Rivals {
    /// Among one agent's flows, each example that reads more like another flow than like its own,
    /// with the position of the flow that has it.
    pub fn confusions(&mut self, flows: &[&Flow], language: Language) -> Vec<(usize, Problem)> {
        let topic = |it: &&Flow| (it.name.clone(), it.when.clone(), it.examples.clone());
        let topics: Vec<_> = flows.iter().map(topic).collect();
        if topics != self.topics {
            let lessons =
                topics.iter().map(|(name, when, examples)| Topic { name, when, examples });
            *self = Self { confusions: Router::new(lessons).confusions(), topics };
        }
        self.confusions.iter().filter_map(|it| warn(*it, flows, language)).collect()
    }
}

fn warn(confusion: Confusion, flows: &[&Flow], language: Language) -> Option<(usize, Problem)> {
    let Confusion { flow: position, example, with } = confusion;
    let flow = flows.get(position).filter(|it| !it.allow.contains(&Code::ConfusedFlows))?;
    let (text, other) = (flow.examples.get(example)?, &flows.get(with)?.id);
    let message = phrase!(
        "a message like this example could start `{other}` instead",
        "un mensaje como este ejemplo podría iniciar `{other}` en su lugar"
    );
    let help = phrase!(
        "reword or move the example, or add others that tell the two apart",
        "cambia o mueve el ejemplo, o agrega otros que distingan los dos flujos"
    );
    let finding = Finding::new(Code::ConfusedFlows, &format!("examples.{example}"), message);
    let problem = finding.about(other).with_help(Some(help)).located(flow, language);
    let turns = vec![ScenarioTurn { say: Some(text.clone()), ..ScenarioTurn::default() }];
    let example = Some(Scenario { turns, ..Scenario::default() }.into());
    Some((position, Problem { example, ..problem }))
}
