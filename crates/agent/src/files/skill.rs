use std::collections::HashMap;

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MAX_DESCRIPTION_CHARS: usize = 300;

/// A procedure in prose, which the model reads and follows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Skill {
    pub id: String,
    pub name: String,
    /// When it applies.
    pub description: String,
    pub text: String,
}

impl Skill {
    /// Reads Markdown. `name` and `description` come from its front matter, or else from its first
    /// heading and first paragraph.
    pub fn parse(id: &str, markdown: &str) -> Self {
        let markdown =
            markdown.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let markdown = markdown.trim();
        let split = markdown.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---"));
        let (front, text) = split.unwrap_or(("", markdown));
        let heading = text.lines().find_map(|line| line.strip_prefix('#'));
        let heading = heading.map(|line| line.trim_start_matches('#').trim());
        let prose =
            text.lines().map(str::trim).skip_while(|line| line.is_empty() || line.starts_with('#'));
        let paragraph = prose.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
        let description = field(front, "description").unwrap_or(paragraph);
        Self {
            id: id.to_owned(),
            name: field(front, "name").unwrap_or_else(|| heading.unwrap_or(id).to_owned()),
            description: description.chars().take(MAX_DESCRIPTION_CHARS).collect(),
            text: text.trim().to_owned(),
        }
    }
}

/// A front matter field, with the indented lines that continue it.
fn field(front: &str, name: &str) -> Option<String> {
    let mut lines = front.lines();
    let first = lines.find_map(|line| {
        line.split_once(':').filter(|(key, _)| key.trim().eq_ignore_ascii_case(name))
    })?;
    let first = first.1.trim().trim_start_matches(['>', '|', '-']);
    let rest = lines.take_while(|line| line.starts_with([' ', '\t'])).map(str::trim);
    let joined = [first].into_iter().chain(rest).collect::<Vec<_>>().join(" ");
    Some(joined.trim().trim_matches(['"', '\'']).to_owned())
}

/// A piece of knowledge, as Markdown or plain text. The host extracts a PDF's text first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Document {
    pub id: String,
    pub text: String,
}

impl Document {
    /// What a link may call the document with this id: it may leave out the file's extension.
    pub fn names(id: &str) -> impl Iterator<Item = &str> {
        [id].into_iter().chain(id.rsplit_once('.').map(|(stem, _)| stem))
    }

    /// The id that each name leads to: the same one if there is, or else the first.
    pub fn by_name<'a>(ids: impl Iterator<Item = &'a str>) -> HashMap<&'a str, &'a str> {
        let mut by_name = HashMap::new();
        for id in ids {
            for name in Self::names(id) {
                by_name.entry(name).or_insert(id);
            }
            by_name.insert(id, id);
        }
        by_name
    }

    /// Those of the ids that the links lead to, in their order and once each.
    pub fn linked<'a>(
        ids: impl Iterator<Item = &'a str>,
        links: &[String],
    ) -> impl Iterator<Item = &'a str> {
        let by_name = Self::by_name(ids);
        let linked = links.iter().filter_map(|link| by_name.get(link.as_str()).copied());
        linked.collect::<IndexSet<_>>().into_iter()
    }
}
