//! The nodes of a flow, as its file writes them.

use cauce_json::{Json, Kind};
use cauce_locale::{Phrase, phrase};
use cauce_template::{Structure, Template};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

/// The id of the node that an output leads to, if it is connected.
pub type Target = Option<String>;

#[derive(Clone, Debug, JsonSchema)]
#[schemars(tag = "type", rename_all = "lowercase", rename = "FlowNode")]
pub enum Node {
    Start(Start),
    Collect(Box<Collect>),
    Extract(Extract),
    Action(Action),
    Condition(Condition),
    Reply(Reply),
    Escalate(Escalate),
    Delegate(Delegate),
    End(End),
    Set(Set),
    Subflow(Subflow),
}

/// Where the flow begins. There is exactly one.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Start {
    pub next: Target,
}

/// Fills a variable, asking only if it is empty.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Collect {
    #[serde(default)]
    pub variable: String,
    /// The question, sent as written. It is needed even with `ask`.
    #[serde(default)]
    pub prompt: Template,
    /// What to ask for, in words for a model, which then words the question.
    pub ask: Option<Template>,
    /// Sent after an answer that leaves the variable empty.
    pub retry_prompt: Option<Template>,
    #[serde(default = "two")]
    pub max_retries: u32,
    /// For confirmations: only the answer to this question fills the variable.
    #[serde(default)]
    pub always_ask: bool,
    pub options: Option<Options>,
    /// Assigned when `missing` is taken.
    pub default: Option<Structure>,
    /// After this much silence, `timeout` is taken.
    pub timeout_minutes: Option<Positive>,
    pub obtained: Target,
    pub missing: Target,
    pub timeout: Target,
}

/// Shown as buttons or a numbered list.
#[derive(Clone, Debug, JsonSchema)]
#[schemars(untagged)]
pub enum Options {
    Listed(Vec<Offer>),
    Derived(Derived),
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Offer {
    pub label: Template,
    /// The label, if absent.
    pub value: Option<Structure>,
}

/// One option for each `item` of a list.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Derived {
    pub from: Marker,
    pub label: Template,
    /// The label, if absent.
    pub value: Option<Structure>,
}

/// Reads variables from the last message and its attachments. It never waits.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Extract {
    #[serde(default)]
    pub variables: Vec<String>,
    pub next: Target,
}

/// Calls a tool. A 2xx takes `ok`; anything else, or no answer, takes `error`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Action {
    #[serde(default)]
    pub tool: String,
    /// Templates, nested freely. One that is exactly one marker keeps its value's type.
    #[serde(default)]
    pub params: IndexMap<String, Structure>,
    /// The variable for the response's body.
    pub save_as: Option<String>,
    /// The variable for its HTTP status.
    pub save_status_as: Option<String>,
    /// Paths, such as `customer.name`, that must not be empty for `ok` to be taken.
    #[serde(default)]
    pub require: Vec<Marker>,
    pub ok: Target,
    pub error: Target,
}

/// Takes the first branch that holds, or else `default`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "ConditionNode")]
pub struct Condition {
    #[serde(default)]
    pub branches: Vec<Branch>,
    pub default: Target,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Branch {
    pub id: String,
    pub r#if: cauce_template::Condition,
    pub next: Target,
}

/// Sends a template, then waits for the customer unless `next` is an `end` node.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Reply {
    #[serde(default)]
    pub template: Template,
    /// Lets a model reword it, keeping every marker's value.
    #[serde(default)]
    pub rewrite: bool,
    #[serde(default = "yes")]
    pub wait: bool,
    /// Names of file variables, or URLs.
    #[serde(default)]
    pub files: Vec<Template>,
    /// After this much silence, `timeout` is taken.
    pub timeout_minutes: Option<Positive>,
    pub next: Target,
    pub timeout: Target,
}

/// Hands the case to a person.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Escalate {
    /// What staff see on the ticket, such as `customer_not_found`.
    #[serde(default)]
    pub reason: String,
    /// Sent in place of the agent's handoff message.
    pub message: Option<Template>,
    /// Variables for the ticket.
    #[serde(default)]
    pub attach: Vec<String>,
}

/// Gives the rest of the conversation to a skill.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Delegate {
    #[serde(default)]
    pub skill: String,
}

/// Ends the flow.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct End {
    /// Variables to keep in the customer's memory.
    #[serde(default)]
    pub remember: Vec<String>,
}

/// Empties `clear`, then assigns `values`, all rendered from the values on arrival.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "SetNode")]
pub struct Set {
    #[serde(default)]
    pub values: IndexMap<String, Structure>,
    #[serde(default)]
    pub clear: Vec<String>,
    pub next: Target,
}

/// Runs another published flow, and goes on at its `end`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Subflow {
    #[serde(default)]
    pub flow: String,
    /// The other flow's variables, each with a template over this flow's.
    #[serde(default)]
    pub inputs: IndexMap<String, Structure>,
    #[serde(default)]
    pub outputs: Outputs,
    pub next: Target,
}

/// This flow's variables, each with a path in the other flow; or a list of names that both use.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(from = "WrittenOutputs")]
#[schemars(with = "WrittenOutputs")]
pub struct Outputs(pub IndexMap<String, Marker>);

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a list or an object")]
#[schemars(rename = "SubflowOutputs")]
enum WrittenOutputs {
    Same(Vec<String>),
    Renamed(IndexMap<String, Marker>),
}

/// The inside of a marker, such as `customer.invoices | first`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(from = "String")]
#[schemars(with = "String", inline)]
pub struct Marker(pub Template);

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
#[schemars(with = "f64", inline)]
pub struct Positive(pub f64);

fn two() -> u32 {
    2
}

fn yes() -> bool {
    true
}

impl Node {
    /// Each output's name, and where it leads.
    pub fn outputs(&self) -> Vec<(&str, &Target)> {
        let mut outputs = match self {
            Self::Start(Start { next })
            | Self::Extract(Extract { next, .. })
            | Self::Reply(Reply { next, .. })
            | Self::Set(Set { next, .. })
            | Self::Subflow(Subflow { next, .. }) => vec![("next", next)],
            Self::Collect(it) => vec![("obtained", &it.obtained), ("missing", &it.missing)],
            Self::Action(it) => vec![("ok", &it.ok), ("error", &it.error)],
            Self::Condition(it) => {
                let branches = it.branches.iter().map(|branch| (&*branch.id, &branch.next));
                branches.chain([("default", &it.default)]).collect()
            }
            Self::Escalate(_) | Self::Delegate(_) | Self::End(_) => Vec::new(),
        };
        outputs.extend(self.timeout().map(|(_, target)| ("timeout", target)));
        outputs
    }

    /// The minutes of silence that this node allows, and where it then leads.
    pub fn timeout(&self) -> Option<(f64, &Target)> {
        match self {
            Self::Collect(it) => Some((it.timeout_minutes?.0, &it.timeout)),
            Self::Reply(it) => Some((it.timeout_minutes?.0, &it.timeout)),
            _ => None,
        }
    }

    /// The variables that this node writes, and so no message can.
    pub fn written(&self) -> Vec<&String> {
        match self {
            Self::Action(it) => it.saved().collect(),
            Self::Set(it) => it.values.keys().collect(),
            Self::Subflow(it) => it.outputs.0.keys().collect(),
            _ => Vec::new(),
        }
    }
}

impl Action {
    pub fn saved(&self) -> impl Iterator<Item = &String> {
        self.save_as.iter().chain(&self.save_status_as).filter(|name| !name.is_empty())
    }
}

impl<'de> Deserialize<'de> for Options {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = Json::deserialize(deserializer)?;
        let options = match written.view().kind() {
            Kind::List => written.to().map(Self::Listed),
            _ => written.to().map(Self::Derived),
        };
        options.map_err(|error| serde::de::Error::custom(cauce_json::without_position(&error)))
    }
}

impl From<WrittenOutputs> for Outputs {
    fn from(written: WrittenOutputs) -> Self {
        Self(match written {
            WrittenOutputs::Same(names) => {
                names.into_iter().map(|name| (name.clone(), name.into())).collect()
            }
            WrittenOutputs::Renamed(paths) => paths,
        })
    }
}

impl From<String> for Marker {
    fn from(inside: String) -> Self {
        Self(Template::expression(&inside))
    }
}

impl TryFrom<f64> for Positive {
    type Error = Phrase;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        if number > 0.0 {
            Ok(Self(number))
        } else {
            Err(phrase!("expected a number above zero", "se esperaba un número mayor que cero"))
        }
    }
}
