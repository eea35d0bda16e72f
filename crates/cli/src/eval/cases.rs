//! Labelled messages, and the flows that stand behind them.

use anyhow::Result;
use cauce_agent::{Conversation, Occasion, Release, Speaker};
use cauce_flow::{Context, Flow, Reading, Run, Turn, Type};
use cauce_json::{Json, Values};
use cauce_locale::{Locale, Zone};
use cauce_template::Setting;
use jiff::{Timestamp, civil::DateTime};
use serde::Deserialize;
use serde_json::{Map, json};

/// The name of the variable that a case with a `type` asks for.
const ASKED: &str = "value";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct IntentSet {
    pub locale: Locale,
    pub intents: Vec<Intent>,
    pub tests: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Intent {
    pub id: String,
    #[serde(default)]
    pub when: String,
    #[serde(default)]
    pub examples: Vec<String>,
}

/// With a `type` it answers a question, with `slots` it fills a form, and otherwise it is routed.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub text: String,
    /// The flow that it should start, if any.
    #[serde(alias = "flow")]
    pub intent: Option<String>,
    r#type: Option<Type>,
    value: Option<Json>,
    slots: Option<Vec<Slot>>,
    #[serde(default)]
    values: Values,
    /// Another right spelling of each of `values`.
    #[serde(default)]
    pub canonical: Values,
    #[serde(default)]
    history: Vec<Line>,
    locale: Option<Locale>,
    /// On the customer's clock.
    now: Option<DateTime>,
    /// Labels for the file's author.
    #[serde(rename = "id")]
    _id: Option<Json>,
    #[serde(rename = "service")]
    _service: Option<Json>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Slot {
    name: String,
    r#type: Option<Type>,
    #[serde(default)]
    description: String,
    #[serde(default)]
    options: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    role: Role,
    text: String,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Role {
    User,
    Assistant,
}

/// A run that waits for the case's message.
pub struct Form {
    flow: Flow,
    run: Run,
    setting: Setting,
    history: Conversation,
}

impl Case {
    /// What should be read. Anything else that is read in the message is wrong.
    pub fn expected(&self) -> Values {
        let asked = self.value.iter().map(|value| (ASKED.to_owned(), value.clone()));
        asked.chain(self.values.clone()).collect()
    }

    pub fn form(&self, release: &Release) -> Result<Option<Form>> {
        let (variables, node): (Map<_, _>, _) = match (self.r#type, &self.slots) {
            (Some(kind), _) => (
                [(ASKED.to_owned(), json!({"type": kind}))].into_iter().collect(),
                json!({"type": "collect", "variable": ASKED, "prompt": "?"}),
            ),
            (None, Some(slots)) => (
                slots.iter().map(Slot::variable).collect(),
                json!({"type": "reply", "template": "?"}),
            ),
            (None, None) => return Ok(None),
        };
        let nodes = json!({"start": {"type": "start", "next": "wait"}, "wait": node});
        let file = json!({"format": 1, "id": "form", "variables": variables, "nodes": nodes});
        let flow = Flow::read(&file.to_string()).map_err(|error| anyhow::anyhow!(error.message))?;

        let mut setting = release.setting(Timestamp::now());
        setting.locale = self.locale.unwrap_or(setting.locale);
        if let Some(now) = self.now {
            setting.zone = Zone::default();
            setting.now = setting.zone.rules().to_timestamp(now)?;
        }
        let context = Context::new(&flow, &setting);
        let mut turn = Turn::hear(Run::new(&flow.id), Reading::default(), &context);
        turn.advance(&context);
        let mut history = Conversation::default();
        for Line { role, text } in &self.history {
            history.add_line(
                if *role == Role::User { Speaker::Customer } else { Speaker::Agent },
                text,
            );
        }
        Ok(Some(Form { run: turn.finish().0, flow, setting, history }))
    }
}

impl Slot {
    fn variable(&self) -> (String, serde_json::Value) {
        let description = match self.options.as_slice() {
            [] => self.description.clone(),
            options => format!("{} (one of: {})", self.description, options.join(", ")),
        };
        let kind = self.r#type.unwrap_or(Type::Text);
        (self.name.clone(), json!({"type": kind, "description": description}))
    }
}

impl Form {
    pub fn occasion<'a>(&'a self, case: &'a Case) -> Occasion<'a> {
        let Self { flow, run, setting, history } = self;
        let (text, setting) = (&case.text, setting.clone());
        Occasion { run, library: flow, setting, history, text, attachments: &[], answers: false }
    }
}
