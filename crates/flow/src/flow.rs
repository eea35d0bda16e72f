//! Reads a flow file. Only what cannot be understood is refused here; a flow that is half drawn
//! reads, and [`check`](crate::check) lists what it lacks.

use std::{borrow::Cow, collections::HashSet};

use cauce_json::{FileError, Json, Kind, Location, Source, View};
use cauce_locale::{Phrase, phrase};
use cauce_template::{Path, RESERVED};
use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, IgnoredAny},
};

use crate::{Code, Node, Variable, node::Positive};

const FORMAT: u32 = 1;
pub const MAX_FLOW_BYTES: usize = 1_500_000;
pub const MAX_NODES: usize = 5_000;
pub const MAX_VARIABLES: usize = 1_000;
pub(crate) const MAX_OPTIONS: usize = 1_000;

/// A compiled flow. It serializes as the file it was read from.
#[derive(Clone, Debug)]
pub struct Flow {
    pub id: String,
    pub name: String,
    pub when: String,
    pub examples: Vec<String>,
    pub max_turns: u32,
    pub expires_after_hours: f64,
    pub allow: Vec<Code>,
    pub variables: IndexMap<String, Variable>,
    pub nodes: IndexMap<String, Node>,
    source: Source,
}

/// A procedure that an agent follows step by step.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "Flow")]
struct File {
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    #[serde(rename = "format")]
    #[schemars(extend("const" = FORMAT))]
    _format: u32,
    id: String,
    #[serde(default)]
    name: String,
    /// When the flow applies, in plain words. It is needed to publish.
    #[serde(default)]
    when: String,
    /// Messages that should start it.
    #[serde(default)]
    examples: Vec<String>,
    /// Past this many customer messages the case escalates. 12 by default.
    max_turns: Option<u32>,
    /// A run that has waited this long ends in silence. 24 by default.
    expires_after_hours: Option<Positive>,
    /// Warnings that this flow accepts, and that `check` leaves out.
    #[serde(default)]
    allow: Vec<Code>,
    #[serde(default)]
    variables: IndexMap<String, Variable>,
    /// By id. Each output of a node is a field that names the next node.
    #[serde(rename = "nodes")]
    #[schemars(with = "IndexMap<String, Node>")]
    _nodes: IndexMap<String, IgnoredAny>,
    /// Where the editor draws each node.
    #[serde(default, rename = "layout")]
    _layout: IndexMap<String, [f64; 2]>,
}

impl Flow {
    pub fn read(text: &str) -> Result<Self, FileError> {
        if text.len() > MAX_FLOW_BYTES {
            let message = phrase!(
                "the flow is larger than {MAX_FLOW_BYTES} bytes",
                "el flujo ocupa más de {MAX_FLOW_BYTES} bytes"
            );
            let location = Location { line: 1, column: 1, span: 0..0 };
            return Err(FileError { message, help: Some(split()), location });
        }
        let source = Source::parse(text)?;
        check_outline(&source)?;
        let file: File = source.read(source.root())?;
        let nodes = entries(source.root(), "nodes")
            .map(|(id, node)| Ok((id.into_owned(), read_node(&source, node)?)))
            .collect::<Result<IndexMap<_, _>, FileError>>()?;

        let mut variables = file.variables;
        for name in nodes.values().flat_map(Node::written) {
            variables.get_mut(name).into_iter().for_each(|variable| variable.is_closed = true);
        }
        Ok(Self {
            id: file.id,
            name: file.name,
            when: file.when,
            examples: file.examples,
            max_turns: file.max_turns.unwrap_or(12),
            expires_after_hours: file.expires_after_hours.map_or(24.0, |hours| hours.0),
            allow: file.allow,
            variables,
            nodes,
            source,
        })
    }

    /// The file as it was written.
    pub fn text(&self) -> &str {
        self.source.text()
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The id of the start node.
    pub fn start(&self) -> Option<&str> {
        let mut nodes = self.nodes.iter();
        nodes.find(|(_, node)| matches!(node, Node::Start(_))).map(|(id, _)| id.as_str())
    }

    /// The tool of each action, repeats included.
    pub fn tools(&self) -> impl Iterator<Item = &str> {
        self.nodes.values().filter_map(|node| match node {
            Node::Action(action) if !action.tool.is_empty() => Some(action.tool.as_str()),
            _ => None,
        })
    }

    /// The flow of each subflow node, repeats included.
    pub fn subflows(&self) -> impl Iterator<Item = &str> {
        self.nodes.values().filter_map(|node| match node {
            Node::Subflow(subflow) if !subflow.flow.is_empty() => Some(subflow.flow.as_str()),
            _ => None,
        })
    }

    /// The skill of each delegate node, repeats included.
    pub fn skills(&self) -> impl Iterator<Item = &str> {
        self.nodes.values().filter_map(|node| match node {
            Node::Delegate(delegate) if !delegate.skill.is_empty() => Some(delegate.skill.as_str()),
            _ => None,
        })
    }

    /// The variables that its `end` nodes keep in the customer's memory, repeats included.
    pub fn remembered(&self) -> impl Iterator<Item = &String> {
        self.nodes.values().flat_map(|node| match node {
            Node::End(end) => end.remember.as_slice(),
            _ => &[],
        })
    }

    /// The node that an output leads to.
    pub fn follow(&self, target: &Option<String>) -> Option<&Node> {
        self.nodes.get(target.as_deref()?)
    }

    /// Whether the run can stop at this node for the customer's next message.
    pub fn waits_at(&self, node: &Node) -> bool {
        match node {
            Node::Collect(_) => true,
            Node::Reply(reply) => {
                reply.wait && !matches!(self.follow(&reply.next), Some(Node::End(_)))
            }
            _ => false,
        }
    }
}

fn split() -> Phrase {
    phrase!("move part of it to a subflow", "pasa una parte a un subflujo")
}

fn entries<'a>(object: View<'a>, field: &str) -> impl Iterator<Item = (Cow<'a, str>, View<'a>)> {
    object.get(field).unwrap_or(View::NULL).entries()
}

/// The format, limits and names, before any work is spent on the rest.
fn check_outline(source: &Source) -> Result<(), FileError> {
    let root = source.root();
    if root.kind() != Kind::Object {
        return Err(source.error(
            root,
            phrase!(
                "a flow is an object with `format`, `id` and `nodes`",
                "un flujo es un objeto con `format`, `id` y `nodes`"
            ),
        ));
    }
    if let Some(format) = root.get("format").filter(|it| *it != Json::of(&FORMAT).view()) {
        let error = source
            .error(format, phrase!("unknown format {format}", "no se conoce el formato {format}"));
        return Err(error.with_help(phrase!(
            "this version of Cauce reads format {FORMAT}",
            "esta versión de Cauce lee el formato {FORMAT}"
        )));
    }
    if let Some(id) = root.get("id").filter(|id| id.is_empty()) {
        return Err(source.error(id, phrase!("the id is empty", "el id está vacío")));
    }
    for (field, limit) in [("nodes", MAX_NODES), ("variables", MAX_VARIABLES)] {
        if let Some((_, extra)) = entries(root, field).nth(limit) {
            let message = phrase!(
                "a flow has at most {limit} {field}",
                "un flujo admite hasta {limit} elementos en `{field}`"
            );
            return Err(source.error(extra, message).with_help(split()));
        }
    }
    let mut options = entries(root, "nodes").filter_map(|(_, node)| node.get("options"));
    if let Some(extra) = options.find_map(|listed| listed.items().nth(MAX_OPTIONS)) {
        return Err(source.error(
            extra,
            phrase!(
                "a question has at most {MAX_OPTIONS} options",
                "una pregunta admite hasta {MAX_OPTIONS} opciones"
            ),
        ));
    }
    for (name, variable) in entries(root, "variables") {
        if RESERVED.contains(&&*name) || !Path::is_name(&name) {
            let error = source.error(
                variable,
                phrase!(
                    "`{name}` cannot name a variable",
                    "`{name}` no sirve como nombre de variable"
                ),
            );
            let reserved = RESERVED.join("`, `");
            return Err(error.with_help(phrase!(
                "use letters, digits, `_` and `-`, and none of `{reserved}`",
                "usa letras, dígitos, `_` y `-`, y ninguno de `{reserved}`"
            )));
        }
    }
    Ok(())
}

fn read_node(source: &Source, node: View) -> Result<Node, FileError> {
    #[derive(Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Type {
        Start,
        Collect,
        Extract,
        Action,
        Condition,
        Reply,
        Escalate,
        Delegate,
        End,
        Set,
        Subflow,
    }
    const TAG: &str = "type";
    let untyped = || {
        source.error(
            node,
            phrase!("a node is an object with a `type`", "un nodo es un objeto con `type`"),
        )
    };
    Ok(match source.read(node.get(TAG).ok_or_else(untyped)?)? {
        Type::Start => Node::Start(source.read_tagged(node, TAG)?),
        Type::Collect => Node::Collect(source.read_tagged(node, TAG)?),
        Type::Extract => Node::Extract(source.read_tagged(node, TAG)?),
        Type::Action => Node::Action(source.read_tagged(node, TAG)?),
        Type::Condition => {
            check_branch_ids(source, node)?;
            Node::Condition(source.read_tagged(node, TAG)?)
        }
        Type::Reply => Node::Reply(source.read_tagged(node, TAG)?),
        Type::Escalate => Node::Escalate(source.read_tagged(node, TAG)?),
        Type::Delegate => Node::Delegate(source.read_tagged(node, TAG)?),
        Type::End => Node::End(source.read_tagged(node, TAG)?),
        Type::Set => Node::Set(source.read_tagged(node, TAG)?),
        Type::Subflow => Node::Subflow(source.read_tagged(node, TAG)?),
    })
}

/// A trace names a branch by its id alone.
fn check_branch_ids(source: &Source, node: View) -> Result<(), FileError> {
    let mut taken = HashSet::from([Some(Cow::from("default"))]);
    let branches = node.get("branches").unwrap_or(View::NULL).items();
    match branches.filter_map(|branch| branch.get("id")).find(|id| !taken.insert(id.as_text())) {
        Some(id) => Err(source
            .error(
                id,
                phrase!(
                    "this node already has an output named {id}",
                    "este nodo ya tiene una salida llamada {id}"
                ),
            )
            .with_help(phrase!("give the branch another id", "dale otro id a la rama"))),
        None => Ok(()),
    }
}

impl Serialize for Flow {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.source.root().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Flow {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let file = Json::deserialize(deserializer)?;
        Self::read(file.view().source()).map_err(|error| D::Error::custom(error.message))
    }
}

impl JsonSchema for Flow {
    fn schema_name() -> Cow<'static, str> {
        File::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        File::json_schema(generator)
    }
}
