//! Operations on one flow or template that keep nothing.

use cauce_flow::{Catalog, Flow, Problem, Scenario, Simulation};
use cauce_insight::{Effort, Surrounds};
use cauce_json::{FileError, Json, Location};
use cauce_locale::{Language, Locale, Zone};
use cauce_template::{FILTERS, Scope, Setting, Template};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Engine, Error,
    files::{File, library},
};

/// The language of messages for a flow's author.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Tongue {
    #[default]
    En,
    Es,
}

impl From<Tongue> for Language {
    fn from(tongue: Tongue) -> Self {
        match tongue {
            Tongue::En => Self::English,
            Tongue::Es => Self::Spanish,
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CheckInput {
    flow: File<Flow>,
    /// With it, unknown tools, skills and flows are problems too.
    catalog: Option<Catalog>,
    /// The subflows, for the examples that go through them.
    #[serde(default)]
    flows: Vec<File<Flow>>,
    /// A node whose warnings need examples. In a large flow only the first few get one otherwise.
    examples_at: Option<String>,
    #[serde(default)]
    language: Tongue,
}

#[derive(Serialize, JsonSchema)]
pub struct Checked {
    problems: Vec<Problem>,
}

pub fn check(_: &mut Engine, input: CheckInput) -> Result<Checked, Error> {
    let (flow, catalog) = (input.flow.compile()?, input.catalog.as_ref());
    let (library, base) = (&library(&input.flows, catalog)?, &Scenario::default());
    let effort = input.examples_at.as_deref().map_or(Effort::Quick, Effort::At);
    let around = Surrounds { library, catalog, base };
    Ok(Checked { problems: cauce_insight::check(&flow, around, input.language.into(), effort) })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SimulateInput {
    flow: File<Flow>,
    scenario: File<Scenario>,
    /// The subflows.
    #[serde(default)]
    flows: Vec<File<Flow>>,
    /// It says which tools write.
    catalog: Option<Catalog>,
    /// For a scenario that has no `now`.
    #[schemars(with = "Option<String>")]
    now: Option<Timestamp>,
}

pub fn simulate(_: &mut Engine, input: SimulateInput) -> Result<Simulation, Error> {
    let (flow, mut scenario) = (input.flow.compile()?, input.scenario.read("scenario")?);
    scenario.now = scenario.now.or(input.now);
    Ok(cauce_flow::simulate(&flow, &scenario, &library(&input.flows, input.catalog.as_ref())?))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RenderInput {
    template: Template,
    /// The variables: an object, or its JSON text.
    data: Option<File<Json>>,
    locale: Option<Locale>,
    time_zone: Option<Zone>,
    #[schemars(with = "Option<String>")]
    now: Option<Timestamp>,
    open: Option<bool>,
}

pub fn render(_: &mut Engine, input: RenderInput) -> Result<String, Error> {
    if let Some(error) = input.template.error() {
        let (message, help) = (error.message.clone(), error.help.clone());
        let location = Location::of(error.span.clone(), input.template.source());
        return Err(Error::in_file("template", FileError { message, help, location }));
    }
    let data = input.data.map(|data| data.read("data")).transpose()?.unwrap_or_default();
    let setting = Setting {
        locale: input.locale.unwrap_or_default(),
        zone: input.time_zone.unwrap_or_default(),
        now: input.now.unwrap_or_default(),
        open: input.open.unwrap_or(true),
    };
    Scope::new(&data.view(), &setting).render(&input.template).map_err(Error::new)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NoInput {}

#[derive(Serialize, JsonSchema)]
pub struct Vocabulary {
    filters: Vec<FilterExample>,
    locales: Vec<Locale>,
}

#[derive(Serialize, JsonSchema)]
struct FilterExample {
    name: &'static str,
    example: &'static str,
}

pub fn vocabulary(_: &mut Engine, _: NoInput) -> Result<Vocabulary, Error> {
    let filters = FILTERS.iter().map(|&(name, example)| FilterExample { name, example });
    Ok(Vocabulary { filters: filters.collect(), locales: Locale::all().collect() })
}
