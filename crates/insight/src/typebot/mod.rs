//! Converts a Typebot export into a flow and its tools.
//!
//! A block that cannot be converted is listed, and leaves a node that does nothing and whose id
//! starts with `unconverted_`, so that the rest of the flow can be tried.

mod assign;
mod blocks;
mod http;
mod inputs;
mod logic;
mod names;
mod script;
mod tidy;

use std::collections::HashMap;

use cauce_flow::{Flow, MAX_NODES};
use cauce_json::{FileError, Json, Kind, Source, View};
use cauce_locale::{Language, Phrase, phrase};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value, json};

use names::{Names, Variables};

pub const MAX_EXPORT_BYTES: usize = 4 << 20;
const BUBBLES: [&str; 5] = ["text", "image", "video", "audio", "embed"];
const END: &str = "end";
const NO_ANSWER: &str = "no_answer";

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "TypebotImport")]
pub struct Import {
    pub id: String,
    #[schemars(extend("type" = "object"))]
    pub flow: Json,
    /// One for each HTTP block, by name.
    pub tools: IndexMap<String, Json>,
    pub unconverted: Vec<Unconverted>,
}

/// A block, or a part of one, that the flow does not do as the bot did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Unconverted {
    /// The title of its group.
    pub group: String,
    /// Its id in the export.
    pub block: String,
    pub r#type: String,
    /// The node that stands in its place, if any does.
    pub node: Option<String>,
    pub message: String,
}

/// With no `id`, the flow's comes from the bot's name.
pub fn import_typebot(
    text: &str,
    id: Option<&str>,
    language: Language,
) -> Result<Import, FileError> {
    let source = Source::parse(if text.len() > MAX_EXPORT_BYTES { "0" } else { text })?;
    let bot = source.root().get("typebot").unwrap_or(source.root());
    if at(bot, "groups").kind() != Kind::List {
        let message = match text.len() > MAX_EXPORT_BYTES {
            true => phrase!(
                "the export is larger than {MAX_EXPORT_BYTES} bytes",
                "el archivo ocupa más de {MAX_EXPORT_BYTES} bytes"
            ),
            false => phrase!(
                "this is not a Typebot export: it has no `groups`",
                "no es un archivo exportado de Typebot: no tiene `groups`"
            ),
        };
        return Err(source.error(bot, message));
    }
    let blocks = || at(bot, "groups").items().flat_map(|group| at(group, "blocks").items());
    if let Some(extra) = blocks().nth(MAX_NODES) {
        return Err(source.error(
            extra,
            phrase!(
                "a flow has at most {MAX_NODES} nodes",
                "un flujo admite hasta {MAX_NODES} nodos"
            ),
        ));
    }
    let name = Some(string(bot, "name"))
        .filter(|name| !name.trim().is_empty())
        .unwrap_or("Typebot".into());
    // It names files too.
    let id = names::slug(id.unwrap_or(&name), "typebot").replace('_', "-");
    let mut converter = Converter::new(bot, &id, language);
    converter.convert();
    converter.tidy();

    let Converter { nodes, variables, tools, unconverted, questions, .. } = converter;
    let flow = json!({
        "format": 1, "id": id, "name": name, "when": name, "maxTurns": (3 * questions.len() + 1).max(12),
        "variables": variables.declared(), "nodes": nodes,
    });
    let flow = Json::of(&flow);
    Flow::read(flow.view().source()).map_err(|error| source.error(bot, error.message))?;
    Ok(Import { id, flow, tools, unconverted })
}

/// The value at a dotted path, or null.
fn at<'a>(value: View<'a>, path: &str) -> View<'a> {
    path.split('.').try_fold(value, |value, name| value.get(name)).unwrap_or(View::NULL)
}

fn string(value: View, path: &str) -> String {
    cauce_template::as_text(at(value, path)).into_owned()
}

fn is_set(value: View, path: &str) -> bool {
    at(value, path).as_bool() == Some(true)
}

/// A block, with its place in the flow.
#[derive(Clone)]
struct Block<'a> {
    view: View<'a>,
    kind: String,
    group: String,
    /// The id of its first node.
    node: String,
    /// Where it leads, unless one of its items leads elsewhere.
    next: String,
}

struct Converter<'a> {
    bot: View<'a>,
    id: String,
    language: Language,
    /// The node at which each group or block is entered.
    entries: HashMap<String, String>,
    edges: HashMap<String, View<'a>>,
    node_names: Names,
    variables: Variables,
    nodes: Map<String, Value>,
    tools: IndexMap<String, Json>,
    unconverted: Vec<Unconverted>,
    /// The nodes of the inputs.
    questions: Vec<String>,
    /// The nodes that have a new id, or that another has taken the place of.
    renamed: HashMap<String, String>,
    /// For a list that is one field of a response's items: the path to those, and the field.
    columns: HashMap<String, Vec<(String, String)>>,
    /// The variable that names the last jump, and the branches that lead back from each.
    returns: Option<(String, Vec<Value>)>,
}

impl<'a> Converter<'a> {
    fn new(bot: View<'a>, id: &str, language: Language) -> Self {
        Self {
            bot,
            id: id.to_owned(),
            language,
            entries: HashMap::new(),
            edges: at(bot, "edges")
                .items()
                .map(|edge| (string(edge, "id"), at(edge, "to")))
                .collect(),
            node_names: Names::besides(&["start", END, NO_ANSWER]),
            variables: Variables::of(bot),
            nodes: Map::new(),
            tools: IndexMap::new(),
            unconverted: Vec::new(),
            questions: Vec::new(),
            renamed: HashMap::new(),
            columns: HashMap::new(),
            returns: None,
        }
    }

    fn convert(&mut self) {
        let mut groups: Vec<_> =
            at(self.bot, "groups").items().map(|group| self.lay_out(group)).collect();
        for blocks in &mut groups {
            let mut following = END.to_owned();
            for block in blocks.iter_mut().rev() {
                // A bubble's edge only counts at the end of its group.
                let may_leave = following == END || !BUBBLES.contains(&&*block.kind);
                block.next = self.follow(block.view).filter(|_| may_leave).unwrap_or(following);
                following = block.node.clone();
            }
        }
        self.events();
        let blocks = groups.concat();
        self.note_returns(&blocks);
        // These need to know where every list comes from.
        let (last, first): (Vec<_>, Vec<_>) = blocks.iter().partition(|it| assign::is_lookup(it));
        first.into_iter().chain(last).for_each(|block| self.block(block));
    }

    fn events(&mut self) {
        // Before version 6 the start was a block, and not an event.
        let old = at(self.bot, "groups").items().flat_map(|group| at(group, "blocks").items());
        let mut starts = at(self.bot, "events").items().chain(old);
        let start = starts.find(|it| string(*it, "type") == "start").unwrap_or(View::NULL);
        let next = self.follow(start);
        self.add("start", json!({"type": "start", "next": next.as_deref().unwrap_or(END)}));

        let event = |view, kind, node: &str| Block {
            view,
            kind,
            group: String::new(),
            node: node.to_owned(),
            next: String::new(),
        };
        if next.is_none() {
            let message =
                phrase!("nothing is connected to the start", "no hay nada conectado al inicio");
            self.report(&event(start, "start".into(), "start"), message);
        }
        for view in at(self.bot, "events").items().filter(|it| string(*it, "type") != "start") {
            let message = phrase!("events are not converted", "los eventos no se convierten");
            self.report(&event(view, string(view, "type"), ""), message);
        }
    }

    /// Names a group's blocks.
    fn lay_out(&mut self, group: View<'a>) -> Vec<Block<'a>> {
        let title = string(group, "title");
        let mut blocks = Vec::new();
        for view in at(group, "blocks").items().filter(|it| string(*it, "type") != "start") {
            let node = self.node_names.take(&names::slug(&title, "step"));
            self.entries.insert(string(view, "id"), node.clone());
            let (kind, group) = (string(view, "type"), title.clone());
            blocks.push(Block { view, kind, group, node, next: String::new() });
        }
        let first = blocks.first().map_or(END, |first| &first.node);
        self.entries.insert(string(group, "id"), first.to_owned());
        blocks
    }

    /// The node that the edge of a block, an item or an event leads to.
    fn follow(&self, from: View) -> Option<String> {
        self.entry(*self.edges.get(&string(from, "outgoingEdgeId"))?)
    }

    fn entry(&self, place: View) -> Option<String> {
        let known = |field| at(place, field).as_text().and_then(|id| self.entries.get(&*id));
        known("blockId").or_else(|| known("groupId")).cloned()
    }

    fn add(&mut self, id: &str, node: Value) {
        self.nodes.insert(id.to_owned(), node);
    }

    fn report(&mut self, block: &Block, message: Phrase) {
        self.unconverted.push(Unconverted {
            group: block.group.clone(),
            block: string(block.view, "id"),
            r#type: block.kind.clone(),
            node: Some(block.node.clone()).filter(|node| !node.is_empty()),
            message: message.get(self.language).to_owned(),
        });
    }

    /// A node that does nothing.
    fn pass(&mut self, block: &Block, next: &str) {
        self.add(&block.node, json!({"type": "set", "next": next}));
    }

    /// Lists a block that the flow goes on without.
    fn give_up(&mut self, block: &Block, why: Phrase) {
        self.pass(block, &block.next);
        self.leave_to_do(block, why);
    }

    fn leave_to_do(&mut self, block: &Block, why: Phrase) {
        let kind = names::slug(&block.kind, "block");
        let id = self.node_names.take(&format!("{}{kind}", cauce_flow::PLACEHOLDER));
        self.renamed.insert(block.node.clone(), id);
        self.report(block, why);
    }

    /// A text with Typebot's markers, as a template.
    fn template(&mut self, block: &Block, text: &str) -> String {
        let (template, unknown) = self.variables.template(text);
        for marker in unknown {
            let message = phrase!(
                "`{marker}` is not a variable, and was left out",
                "`{marker}` no es una variable, y se omitió"
            );
            self.report(block, message);
        }
        template
    }
}
