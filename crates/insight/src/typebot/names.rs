//! Names for nodes and variables, from titles that may hold anything.

use std::collections::HashMap;

use cauce_json::View;
use cauce_locale::fold;
use cauce_template::RESERVED;
use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::{at, inputs::input_type, string};

const LONGEST: usize = 32;

pub fn slug(title: &str, fallback: &str) -> String {
    let folded: String = fold(title).replace('ñ', "n").chars().take(LONGEST).collect();
    let words =
        folded.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let slug = words.collect::<Vec<_>>().join("_");
    if slug.is_empty() { fallback.to_owned() } else { slug }
}

/// Each name that is taken, with the last number that was added to it.
pub struct Names(HashMap<String, usize>);

impl Names {
    pub fn besides(taken: &[&str]) -> Self {
        Self(taken.iter().map(|name| ((*name).to_owned(), 1)).collect())
    }

    pub fn take(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.0.contains_key(&name) {
            let number = self.0.entry(wanted.to_owned()).or_default();
            *number += 1;
            name = format!("{wanted}_{number}");
        }
        self.0.insert(name.clone(), 1);
        name
    }
}

pub struct Variable {
    pub name: String,
    pub r#type: &'static str,
    title: String,
    /// The flow writes it, so no answer can fill it directly.
    pub is_written: bool,
    /// The key of the channel's identity that fills it.
    identity: Option<&'static str>,
}

pub struct Variables {
    by_id: IndexMap<String, Variable>,
    by_title: HashMap<String, String>,
    names: Names,
    /// Some input saves its answer in no variable.
    pub has_loose_answers: bool,
}

impl Variables {
    /// Typebot's have no type, so each takes the one that its uses imply.
    pub fn of(bot: View) -> Self {
        let (by_id, by_title) = Default::default();
        let mut all =
            Self { by_id, by_title, names: Names::besides(&RESERVED), has_loose_answers: false };
        for variable in at(bot, "variables").items() {
            let title = string(variable, "name");
            let name = all.declare(string(variable, "id"), &title, "text");
            all.by_title.insert(title.trim().to_owned(), name);
        }
        for block in at(bot, "groups").items().flat_map(|group| at(group, "blocks").items()) {
            let (kind, options) = (string(block, "type"), at(block, "options"));
            let is_set = kind == "Set variable" && string(options, "type") != "Empty";
            let r#type = input_type(&kind).filter(|it| *it != "text").or(assigned_type(options));
            all.note(options, "variableId", r#type, is_set);
            all.note(options, "saveItemInVariableId", None, true);
            all.has_loose_answers |=
                input_type(&kind).is_some() && all.get(options, "variableId").is_none();
            all.note(options, "dynamicVariableId", Some("list"), false);
            for mapping in at(options, "responseVariableMapping").items() {
                let path = string(mapping, "bodyPath");
                let r#type =
                    path.contains("=>").then_some("list").or((path == "data").then_some("object"));
                all.note(mapping, "variableId", r#type, true);
            }
        }
        all
    }

    fn note(&mut self, holder: View, field: &str, r#type: Option<&'static str>, is_written: bool) {
        if let Some(variable) = self.by_id.get_mut(&string(holder, field)) {
            variable.r#type = r#type.unwrap_or(variable.r#type);
            variable.is_written |= is_written;
        }
    }

    fn declare(&mut self, id: String, title: &str, r#type: &'static str) -> String {
        let name = self.names.take(&slug(title, "variable"));
        let title = title.to_owned();
        self.by_id.insert(
            id,
            Variable { name: name.clone(), r#type, title, is_written: false, identity: None },
        );
        name
    }

    /// One that the bot did not need.
    pub fn add(&mut self, title: &str, r#type: &'static str) -> String {
        self.declare(format!("added {}", self.by_id.len()), title, r#type)
    }

    /// The one that the channel's identity fills.
    pub fn identity(&mut self, key: &'static str) -> String {
        if !self.by_id.contains_key(key) {
            self.declare(key.to_owned(), &format!("contact {key}"), "text");
        }
        let variable = self.by_id.get_mut(key);
        variable.map_or(String::new(), |it| {
            it.identity = Some(key);
            it.name.clone()
        })
    }

    pub fn name(&self, holder: View, field: &str) -> Option<String> {
        self.get(holder, field).map(|it| it.name.clone())
    }

    /// What Typebot sends when a request has no body of its own.
    pub fn results(&self) -> Map<String, Value> {
        let own =
            self.by_id.values().filter(|it| self.by_title.get(it.title.trim()) == Some(&it.name));
        let all = [("submittedAt", "now")].into_iter().chain(own.map(|it| (&*it.title, &*it.name)));
        all.map(|(title, name)| (title.to_owned(), format!("{{{{{name}}}}}").into())).collect()
    }

    pub fn get(&self, holder: View, field: &str) -> Option<&Variable> {
        self.by_id.get(&string(holder, field))
    }

    /// The text with its variables renamed, and the markers that name none, which are dropped.
    pub fn template(&self, mut text: &str) -> (String, Vec<String>) {
        let (mut template, mut unknown) = (String::new(), Vec::new());
        while let Some((before, rest)) = text.split_once("{{") {
            let (inside, after) = rest.split_once("}}").unwrap_or(("", rest));
            // Inline code may hold markers of its own.
            let code = rest.strip_prefix('=').and_then(|code| code.split_once("=}}"));
            template.push_str(before);
            match self.by_title.get(inside.trim()).filter(|_| code.is_none()) {
                Some(name) => template.push_str(&format!("{{{{{name}}}}}")),
                None => unknown.push(code.map_or(inside, |(code, _)| code).trim().to_owned()),
            }
            text = code.map_or(after, |(_, after)| after);
        }
        (template + text, unknown)
    }

    pub fn declared(&self) -> Map<String, Value> {
        let declare = |it: &Variable| {
            let fields = [("type", it.r#type), ("description", &it.title)].into_iter();
            (it.name.clone(), fields.chain(it.identity.map(|key| ("identity", key))).collect())
        };
        self.by_id.values().map(declare).collect()
    }
}

fn assigned_type(options: View) -> Option<&'static str> {
    let value = string(options, "expressionToEvaluate");
    match (&*string(options, "type"), value.trim_start().as_bytes()) {
        ("Pop" | "Shift", _) | ("" | "Custom", [b'[', ..]) => Some("list"),
        ("" | "Custom", [b'{', next, ..]) if *next != b'{' => Some("object"),
        _ => None,
    }
}
