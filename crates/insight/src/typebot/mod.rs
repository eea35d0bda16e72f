//! Converts a Typebot export into a flow and its tools.
//!
//! A block that decides what happens next and cannot be converted becomes an action with no tool,
//! so that the flow cannot be published until somebody has dealt with it.

mod blocks;
mod http;
mod logic;
mod names;

use std::collections::{HashMap, HashSet};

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
    let name = string(bot, "name");
    // It names files too.
    let id = names::slug(id.unwrap_or(&name), "typebot").replace('_', "-");
    let mut converter = Converter::new(bot, &id, language);
    converter.convert();

    let Converter { nodes, variables, tools, unconverted, questions, .. } = converter;
    let flow = json!({
        "format": 1, "id": id, "name": name, "when": name, "maxTurns": (3 * questions + 1).max(12),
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
    /// The text bubble just before it, when that is its question.
    prompt: Option<View<'a>>,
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
    questions: usize,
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
            questions: 0,
        }
    }

    fn convert(&mut self) {
        let groups: Vec<_> =
            at(self.bot, "groups").items().map(|group| self.lay_out(group)).collect();
        // Before version 6 the start was a block, and not an event.
        let old = at(self.bot, "groups").items().flat_map(|group| at(group, "blocks").items());
        let mut starts = at(self.bot, "events").items().chain(old);
        let start = starts.find(|it| string(*it, "type") == "start");
        let next = start.and_then(|start| self.follow(start));
        self.nodes.insert(
            "start".into(),
            json!({"type": "start", "next": next.as_deref().unwrap_or(END)}),
        );

        for mut blocks in groups {
            let mut following = END.to_owned();
            for block in blocks.iter_mut().rev() {
                // A bubble's edge only counts at the end of its group.
                let may_leave = following == END || !BUBBLES.contains(&&*block.kind);
                block.next = self.follow(block.view).filter(|_| may_leave).unwrap_or(following);
                following = block.node.clone();
            }
            blocks.iter().for_each(|block| self.block(block));
        }
        for event in at(self.bot, "events").items().filter(|it| string(*it, "type") != "start") {
            let (kind, none) = (string(event, "type"), String::new);
            let block = Block {
                view: event,
                kind,
                group: none(),
                node: none(),
                prompt: None,
                next: none(),
            };
            self.report(
                &block,
                phrase!("events are not converted", "los eventos no se convierten"),
            );
        }
        let targets = self.nodes.values().filter_map(Value::as_object).flat_map(Map::values);
        let used: HashSet<_> = targets.filter_map(Value::as_str).map(str::to_owned).collect();
        let last = [
            (NO_ANSWER, json!({"type": "escalate", "reason": NO_ANSWER})),
            (END, json!({"type": "end"})),
        ];
        let is_needed = |(id, _): &(&str, Value)| *id == END || used.contains(*id);
        self.nodes
            .extend(last.into_iter().filter(is_needed).map(|(id, node)| (id.to_owned(), node)));
    }

    /// Names a group's blocks. A text bubble and the input after it become one node.
    fn lay_out(&mut self, group: View<'a>) -> Vec<Block<'a>> {
        let title = string(group, "title");
        let mut blocks: Vec<Block> = Vec::new();
        for view in at(group, "blocks").items().filter(|it| string(*it, "type") != "start") {
            let kind = string(view, "type");
            let question =
                blocks.pop_if(|last| last.kind == "text" && blocks::input_type(&kind).is_some());
            let (node, prompt) = match question {
                Some(question) => (question.node, Some(question.view)),
                None => (self.node_names.take(&names::slug(&title, "step")), None),
            };
            self.entries.entry(string(group, "id")).or_insert(node.clone());
            self.entries.insert(string(view, "id"), node.clone());
            blocks.push(Block {
                view,
                kind,
                group: title.clone(),
                node,
                prompt,
                next: String::new(),
            });
        }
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

    /// Leaves an error in the block's place.
    fn give_up(&mut self, block: &Block, why: Phrase) {
        self.add(&block.node, json!({"type": "action", "ok": block.next, "error": block.next}));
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
