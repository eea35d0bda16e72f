//! The warning about a ring of transitions, with a call that goes round it.

use std::{collections::VecDeque, rc::Rc};

use cauce_agent::{Bundle, SetupError};
use cauce_flow::{Code, Mock, Severity};
use cauce_json::{Json, Values};
use cauce_locale::{Language, phrase};
use cauce_signal::MAIN;
use cauce_template::{Comparison, Condition, Template, Test, as_text};
use futures_util::FutureExt;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    CallScenario, CallTurn, MAX_TRANSITIONS_TAKEN, ModelCall, ModelReply, Plan, Settings,
    Transition, TriggerKind,
    plan::When,
    simulation::{run, simulated},
};

/// How many ways from the main agent into a ring are tried.
const MOST_WAYS_IN: usize = 8;
/// Those that an entry check is tried with, after the one that its transition names.
const STATUSES: [u16; 5] = [200, 201, 404, 500, 0];

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "AgentWarning")]
pub struct Warning {
    pub code: Code,
    pub severity: Severity,
    /// The ids of the ring's transitions, in order.
    pub transitions: Vec<String>,
    pub message: String,
    pub help: String,
    /// A call that was simulated, and went round until it had no transition left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<CallScenario>,
}

pub fn warnings(bundle: Bundle, language: Language) -> Result<Vec<Warning>, SetupError> {
    let settings = Settings::saved(&bundle.agent)?;
    let rings = settings.rings();
    if rings.is_empty() {
        return Ok(Vec::new());
    }
    let plan = simulated(bundle)?;
    let warn = |ring: Vec<&Transition>| {
        let nodes = ring.iter().chain(ring.first()).map(|step| format!("`{}`", step.from));
        let (nodes, most) = (Vec::from_iter(nodes).join(" → "), MAX_TRANSITIONS_TAKEN);
        let message = phrase!(
            "a call can go round {nodes} with nobody speaking, until its {most} transitions are spent",
            "una llamada puede dar vueltas por {nodes} sin que nadie hable, hasta gastar sus {most} transiciones"
        );
        let help = phrase!(
            "give one of them a trigger that excludes the others",
            "ponle a una de ellas un disparador que excluya a las demás"
        );
        Warning {
            code: Code::TransitionRing,
            severity: Code::TransitionRing.severity(),
            transitions: ring.iter().map(|step| step.id.clone()).collect(),
            message: message.get(language).to_owned(),
            help: help.get(language).to_owned(),
            example: routes(&settings, &ring).iter().find_map(|route| example(&plan, route)),
        }
    };
    Ok(rings.into_iter().map(warn).collect())
}

/// From the main agent into the ring, and round it for as long as a call may: the shortest first.
fn routes<'a>(settings: &'a Settings, ring: &[&'a Transition]) -> Vec<Vec<&'a Transition>> {
    let (mut ways, mut routes) = (VecDeque::from([Vec::<&Transition>::new()]), Vec::new());
    let mut arrivals = vec![MAIN];
    while let Some(way) = ways.pop_front().filter(|_| routes.len() < MOST_WAYS_IN) {
        let end = way.last().map_or(MAIN, |last| &last.to);
        if let Some(entry) = ring.iter().position(|step| step.from == end) {
            let route = way.iter().chain(ring.iter().cycle().skip(entry));
            routes.push(route.take(MAX_TRANSITIONS_TAKEN).copied().collect());
        }
        for next in settings.transitions.iter().filter(|next| next.from == end) {
            let has_room = arrivals.iter().filter(|node| **node == next.to).count() < MOST_WAYS_IN;
            if has_room && way.len() + 1 < MAX_TRANSITIONS_TAKEN {
                arrivals.push(&next.to);
                ways.push_back([&*way, &[next]].concat());
            }
        }
    }
    routes
}

/// Values that are there from the start make the plainer example, but may lead the call elsewhere.
fn example(plan: &Rc<Plan>, route: &[&Transition]) -> Option<CallScenario> {
    [true, false].into_iter().find_map(|starts_with_values| {
        let (scenario, values) = Default::default();
        let mut script = Script { plan, starts_with_values, scenario, values };
        (0..route.len()).try_for_each(|position| script.take(route.get(position..)?))?;
        let mut scenario = script.scenario;
        for mocks in scenario.mocks.values_mut() {
            // The last one repeats by itself.
            while matches!(mocks.as_slice(), [.., one, other] if one == other) {
                mocks.pop();
            }
        }
        let call = run(plan.clone(), &scenario, async |_, _| None).now_or_never()?;
        call.record.transitions().eq(route.iter().map(|step| &step.id)).then_some(scenario)
    })
}

/// A call being written, one transition at a time.
struct Script<'a> {
    plan: &'a Plan,
    starts_with_values: bool,
    scenario: CallScenario,
    /// The call's variables by now.
    values: Values,
}

impl Script<'_> {
    /// Has the call take the first of these transitions.
    fn take(&mut self, onward: &[&Transition]) -> Option<()> {
        let step = onward.first()?;
        let node = self.plan.node(&step.from)?;
        if let Some(check) = &node.check {
            self.answer_check(&check.tool, onward)?;
        }
        match &node.exits.iter().find(|exit| exit.id == step.id)?.when {
            When::Judged { condition, .. } => {
                let (say, take) = (condition.clone(), Some(step.id.clone()));
                self.scenario.turns.push(CallTurn { say, take, ..CallTurn::default() });
            }
            When::Variable { name, equals } if self.values.get(name) != Some(equals) => {
                let is_open = self.plan.voice.variables.get(name)?.is_open();
                let is_first = self.values.insert(name.clone(), equals.clone()).is_none();
                if is_first && (self.starts_with_values || !is_open) {
                    self.scenario.variables.insert(name.clone(), equals.clone());
                } else {
                    self.tell(name, equals);
                }
            }
            _ => {}
        }
        Some(())
    }

    /// The caller gives a value, and the model saves it.
    fn tell(&mut self, name: &str, value: &Json) {
        let arguments = Values::from_iter([(name.to_owned(), value.clone())]);
        let calls = vec![ModelCall { name: "set_variables".into(), arguments }];
        self.scenario.turns.push(CallTurn {
            say: format!("{name}: {}", as_text(value.view())),
            replies: vec![ModelReply { calls, ..ModelReply::default() }],
            ..CallTurn::default()
        });
    }

    fn answer_check(&mut self, tool: &str, onward: &[&Transition]) -> Option<()> {
        let (step, plan) = (onward.first()?, self.plan);
        let sample = plan.release.toolbox().get(tool).and_then(|file| file.sample.clone());
        // What this answer sets must suit the next transition that looks at it.
        let set = plan.voice.variables.iter().filter_map(|(name, variable)| {
            let from = variable.from.as_ref().filter(|from| from.tool == tool)?;
            let mut triggers = onward.iter().map(|step| &step.trigger);
            let wanted = triggers.find(|it| it.name.as_ref() == Some(name))?.equals.clone()?;
            Some((name.clone(), Template::new(&from.value), wanted))
        });
        let set: Vec<_> = set.collect();
        let is_free = |name: &str| {
            name == "body"
                || (plan.voice.variables.contains_key(name) && !self.values.contains_key(name))
        };
        let (status, mut found) =
            step.trigger.status.into_iter().chain(STATUSES).find_map(|status| {
                let (mut goals, mut values) = (self.goals(step, status)?, self.values.clone());
                for (name, subject, wanted) in set.iter().filter(|_| (200..300).contains(&status)) {
                    let test = Test::Compare(Comparison::Equal, wanted.clone().into());
                    goals.push(Condition::Test { subject: subject.clone(), test });
                    values.insert(name.clone(), wanted.clone());
                }
                values.insert("status".into(), Json::of(&status));
                values.insert("body".into(), sample.clone().unwrap_or_default());
                let setting = plan.release.setting(Default::default());
                Some((
                    status,
                    cauce_insight::satisfy(&Condition::And(goals), values, &setting, &is_free)?,
                ))
            })?;
        found.shift_remove("status");
        let body = found.shift_remove("body").filter(|body| *body != Json::NULL);
        let mock = match status {
            0 => Mock { timeout: true, ..Mock::default() },
            _ => Mock { status: Some(status), body, ..Mock::default() },
        };
        self.scenario.mocks.entry(tool.to_owned()).or_default().push(mock);
        let is_given = |name: &String| is_free(name) && set.iter().all(|(set, ..)| set != name);
        let given: Values = found.clone().into_iter().filter(|(name, _)| is_given(name)).collect();
        self.scenario.variables.extend(given);
        self.values = found;
        Some(())
    }

    /// What must hold of an answer with this status, for no other transition to come before `step`.
    fn goals(&self, step: &Transition, status: u16) -> Option<Vec<Condition>> {
        let mut goals = Vec::new();
        for exit in &self.plan.node(&step.from)?.exits {
            let is_step = exit.id == step.id;
            if let When::Checked { status: named, test } = &exit.when {
                let matches = named.map_or((200..300).contains(&status), |named| named == status);
                match (matches, is_step, test.clone()) {
                    (true, true, test) => goals.extend(test),
                    (true, false, Some(test)) => goals.push(Condition::Not(test.into())),
                    (true, false, None) | (false, true, _) => return None,
                    (false, false, _) => {}
                }
            }
            // A model is only asked once every other transition has been tried.
            if is_step && step.trigger.kind != TriggerKind::Model {
                break;
            }
        }
        Some(goals)
    }
}
