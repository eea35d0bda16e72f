//! Scenarios: a conversation to run with nothing real behind it, and what it should do.

mod expect;
mod simulate;

use cauce_json::{FileError, Json, Kind, Source, Values, is_default};
use cauce_locale::{Locale, Zone};
use indexmap::IndexMap;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use expect::{Expectation, Failure, FinalExpectation};
pub use simulate::{SimulatedTurn, Simulation, Simulator, Surroundings, simulate};

use crate::{Attachment, Reading};

/// A conversation with one flow. Nothing real is called.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Scenario {
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    pub schema: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// For a saved test: the id of its flow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flow: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub locale: Option<Locale>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<Zone>,
    /// An instant, such as `2027-03-10T15:00:00Z`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub now: Option<Timestamp>,
    /// Whether the business hours include now. True by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub open: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handoff_message: Option<String>,
    #[serde(default, skip_serializing_if = "Values::is_empty")]
    pub memory: Values,
    #[serde(default, skip_serializing_if = "Values::is_empty")]
    pub identity: Values,
    /// For a run that the company starts: the values that it gives.
    #[serde(default, skip_serializing_if = "Values::is_empty")]
    pub variables: Values,
    /// Tools that write, besides those that the workspace says do.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub writes: Vec<String>,
    /// Each tool's responses, in order. The last repeats; a tool with none gives no answer.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub mocks: IndexMap<String, Vec<Mock>>,
    /// The first starts the flow.
    pub turns: Vec<ScenarioTurn>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expect: Option<FinalExpectation>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Mock {
    /// 200 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<Json>,
    /// No answer comes.
    #[serde(skip_serializing_if = "is_default")]
    pub timeout: bool,
    /// The request is refused before it leaves.
    #[serde(skip_serializing_if = "is_default")]
    pub refused: bool,
}

/// A message; or, with only `silenceMinutes` or `now`, a silence.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct ScenarioTurn {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub say: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
    /// Stands in for the model. Without it, the built-in reader reads `say`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reading: Option<Reading>,
    /// The customer first stays silent this long.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub silence_minutes: Option<f64>,
    /// Sets the clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub now: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub open: Option<bool>,
    /// The run comes back after another flow, and asks its question again.
    #[serde(skip_serializing_if = "is_default")]
    pub repeat: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expect: Option<Expectation>,
}

impl Scenario {
    /// A file of saved tests holds one scenario, or a list of them.
    pub fn read_all(text: &str) -> Result<Vec<Self>, FileError> {
        let source = Source::parse(text)?;
        match source.root().kind() {
            Kind::List => source.read(source.root()),
            _ => Ok(vec![source.read(source.root())?]),
        }
    }
}
