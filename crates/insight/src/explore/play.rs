//! Runs a plan through the real interpreter, keeping what each node saw.

use cauce_flow::{
    Attachment, Call, Choice, Flow, Mock, Node, Reading, Response, Scenario, ScenarioTurn,
    Simulator, Status, Surroundings, Turn, Type,
};
use cauce_json::{Json, Values};
use cauce_locale::{Language, phrase};
use cauce_template::{Setting, as_text, equal};

use super::{
    needs,
    plan::{Input, Plan, Visit},
    sketch::Sketch,
    solve::Seen,
    stage::Stage,
};

/// Besides one for each node, whatever a flow's `maxTurns` is.
const SPARE_TURNS: usize = 300;

pub struct Play<'a> {
    pub plan: Plan,
    pub moves: Vec<Move<'a>>,
    /// One for each of the scenario's turns.
    pub messages: Vec<Said>,
    pub scenario: Scenario,
    pub setting: Setting,
    /// Why it escalated.
    pub reason: Option<String>,
}

pub struct Move<'a> {
    pub visit: Visit,
    /// The position of the output that it took, if it took one.
    pub output: Option<usize>,
    pub seen: Seen<'a>,
    /// The position of the last message before it.
    pub turn: usize,
}

pub struct Said {
    pub visit: Visit,
    pub values: Values,
    pub choices: Vec<Choice>,
}

/// A node's site, and the position of one of its outputs.
pub type Exit = (usize, usize);

impl Move<'_> {
    pub fn exit(&self) -> Option<Exit> {
        Some((self.visit.site, self.output?))
    }
}

impl Play<'_> {
    pub fn ran_out_of_turns(&self) -> bool {
        self.reason.as_deref() == Some("max_turns")
    }

    /// The outputs taken before the move at this position.
    pub fn route(&self, end: usize) -> Vec<Exit> {
        self.moves.iter().take(end).filter_map(Move::exit).collect()
    }
}

struct Player<'a, 's> {
    stage: &'s Stage<'a>,
    play: Play<'a>,
    counts: Vec<usize>,
}

impl<'a> Stage<'a> {
    pub fn play(&self, plan: Plan) -> Play<'a> {
        let mut scenario = self.base.clone();
        let opening = |input| plan.scalar(Visit::OPENING, input);
        scenario.now = opening(Input::Now).and_then(|now| now.parse().ok()).or(scenario.now);
        scenario.open = opening(Input::Open).map(|open| open == "true").or(scenario.open);
        let memory = plan.input(Visit::OPENING, Input::Memory, &Sketch::default);
        scenario.memory.extend(self.values(self.flow, memory.unwrap_or_default(), &[]));

        let given = scenario.clone();
        let mut simulator = Simulator::new(self.flow, &given, self.library);
        let (moves, messages, setting) = (Vec::new(), Vec::new(), simulator.setting.clone());
        let play = Play { plan, moves, messages, scenario, setting, reason: None };
        let mut player = Player { stage: self, play, counts: vec![0; self.sites.len()] };
        let mut visit = Visit::OPENING;
        while player.play.messages.len() < self.sites.len() + SPARE_TURNS {
            let turn = player.answer(visit, &simulator);
            let outcome = simulator.play(&turn, &mut player);
            player.play.scenario.turns.push(turn);
            player.play.reason = outcome.reason;
            match player.play.moves.last() {
                Some(last) if outcome.status == Status::Waiting => visit = last.visit,
                _ => break,
            }
        }
        self.budget.update(|left| left.saturating_sub(player.play.moves.len() + 1));
        player.play
    }

    /// The values in a sketch of a message. One that its variable would refuse is left out.
    fn values(&self, flow: &Flow, sketch: Sketch, choices: &[Choice]) -> Values {
        let Sketch::Object(fields) = sketch else { return Values::new() };
        let typed = |(name, mut value): (String, Sketch)| {
            if !matches!(value, Sketch::Leaf(_)) {
                value.fill(&Sketch::of(self.usual_value(flow, &name).view()));
            }
            let value = Some(value.to_json(&name)).filter(|value| !value.is_empty())?;
            let chosen = choices.iter().find(|choice| choice.value == value).map(|_| value.clone());
            let fitting = || needs::fit(flow.variables.get(&name)?, &value, &self.setting);
            chosen.or_else(fitting).map(|value| (name, value))
        };
        fields.into_iter().filter_map(typed).collect()
    }
}

impl Player<'_, '_> {
    fn answer(&mut self, visit: Visit, simulator: &Simulator) -> ScenarioTurn {
        let (stage, choices) = (self.stage, simulator.run.choices().to_vec());
        let site = stage.sites.get(visit.site);
        if self.play.plan.scalar(visit, Input::Silent).is_some_and(|silent| silent == "true") {
            self.play.messages.push(Said { visit, values: Values::new(), choices });
            let wait = simulator.run.deadline().map(|at| at.duration_since(simulator.setting.now));
            let silence_minutes = wait.map(|wait| (wait.as_secs_f64() / 60.0).ceil());
            return ScenarioTurn { silence_minutes, ..ScenarioTurn::default() };
        }
        let usual = || match site.map(|site| (site, site.node)) {
            Some((site, Node::Collect(collect))) => {
                let value = choices.first().map_or_else(|| stage.usual(site), |first| &first.value);
                Sketch::Object(vec![(collect.variable.clone(), Sketch::of(value.view()))])
            }
            _ => Sketch::Any,
        };
        let flow = site.map_or(stage.flow, |site| site.flow);
        let said = self.play.plan.input(visit, Input::Said, &usual).unwrap_or_else(usual);
        let values = stage.values(flow, said, &choices);

        let is_file =
            |name: &String| flow.variables.get(name).is_some_and(|it| it.r#type == Type::File);
        let (files, words): (Values, Values) =
            values.clone().into_iter().partition(|(name, _)| is_file(name));
        let attach = |file| Attachment { file, ..Attachment::default() };
        let turn = ScenarioTurn {
            say: Some(self.words(site.map(|site| site.node), &words, &choices, !files.is_empty())),
            attachments: files.into_values().map(attach).collect(),
            reading: Some(Reading { values: words, ..Reading::default() }),
            ..ScenarioTurn::default()
        };
        self.play.messages.push(Said { visit, values, choices });
        turn
    }

    /// What a customer might type to give these values.
    fn words(
        &self,
        to: Option<&Node>,
        values: &Values,
        choices: &[Choice],
        has_file: bool,
    ) -> String {
        let (flow, language) = (self.stage.flow, self.stage.setting.locale.language());
        let mut words: Vec<_> = values.values().map(|it| spell(it, choices, language)).collect();
        let filler = match to {
            None => flow.examples.first().cloned().ok_or_else(|| phrase!("hello", "hola")),
            Some(_) if !words.is_empty() || has_file => return words.join(", "),
            Some(Node::Collect(_)) => Err(phrase!("I don't know", "no sé")),
            Some(_) => Err(phrase!("all right", "bueno")),
        };
        words.insert(0, filler.unwrap_or_else(|phrase| phrase.get(language).to_owned()));
        words.join(", ")
    }

    fn visit(&self, turn: &Turn) -> Option<Visit> {
        let step = turn.last_step()?;
        let site = self.stage.find(step.flow.as_deref(), &step.node)?;
        Some(Visit { site, count: *self.counts.get(site)? })
    }
}

fn spell(value: &Json, choices: &[Choice], language: Language) -> String {
    let chosen = choices.iter().find(|choice| equal(choice.value.view(), value.view()));
    match (chosen, value.view().as_bool()) {
        (Some(choice), _) => choice.label.clone(),
        (_, Some(true)) => phrase!("yes", "sí").get(language).to_owned(),
        (_, Some(false)) => "no".to_owned(),
        _ => as_text(value.view()).into_owned(),
    }
}

impl Surroundings for Player<'_, '_> {
    fn respond(&mut self, call: Call, turn: &Turn) -> Option<Response> {
        let (visit, plan) = (self.visit(turn)?, &self.play.plan);
        let usual = self.stage.usual(self.stage.sites.get(visit.site)?);
        let body = plan.input(visit, Input::Body, &|| Sketch::of(usual.view()));
        let body = body.map(|body| body.to_json("body"));
        let mock = match plan.scalar(visit, Input::Status).map_or(Ok(200), |it| it.parse()) {
            Ok(status) => {
                let body = body.or_else(|| (200..300).contains(&status).then(|| usual.clone()));
                let body = body.filter(|body| *body != Json::NULL);
                Mock { status: Some(status), body, ..Mock::default() }
            }
            Err(_) => Mock { timeout: true, ..Mock::default() },
        };
        if call.write.is_some() && !self.play.scenario.writes.contains(&call.tool) {
            self.play.scenario.writes.push(call.tool.clone());
        }
        let response = mock.response();
        self.play.scenario.mocks.entry(call.tool).or_default().push(mock);
        Some(response)
    }

    fn watch(&mut self, turn: &Turn) {
        let Some((visit, step)) = self.visit(turn).zip(turn.last_step()) else { return };
        let Some(site) = self.stage.sites.get(visit.site) else { return };
        let output = site.outputs.iter().position(|name| Some(*name) == step.output.as_deref());
        let seen = site.reads().iter().filter_map(|name| Some((*name, turn.value(name)?.clone())));
        let (seen, turn) = (Seen(seen.collect()), self.play.scenario.turns.len());
        self.play.moves.push(Move { visit, output, seen, turn });
        if let Some(count) = self.counts.get_mut(visit.site).filter(|_| output.is_some()) {
            *count += 1;
        }
    }
}
