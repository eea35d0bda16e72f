//! Every place where a node names a variable.

use cauce_template::{Inspect, Mention, Mentions, Structure, What};
use indexmap::IndexMap;

use crate::{Flow, Node, node::Options};

#[derive(Default)]
pub struct Uses<'a> {
    /// What its templates and conditions read, and what is wrong with them.
    pub mentions: Mentions<'a>,
    /// The variables that it takes from the customer, each with its field.
    pub asked: Vec<(String, &'a str)>,
    /// The others that it names outside a template.
    pub named: Vec<(String, &'a str)>,
}

impl<'a> Uses<'a> {
    pub fn of(node: &'a Node, flow: &Flow) -> Self {
        let mut uses = Self::default();
        let found = &mut uses.mentions;
        match node {
            Node::Start(_) | Node::Delegate(_) => {}
            Node::Collect(it) => {
                uses.asked.push(("variable".into(), &it.variable));
                it.prompt.mention("prompt", false, found);
                it.ask.mention("ask", false, found);
                it.retry_prompt.mention("retryPrompt", false, found);
                it.default.mention("default", false, found);
                it.options.iter().for_each(|options| mention_options(options, found));
            }
            Node::Extract(it) => uses.asked = listed("variables", &it.variables),
            Node::Action(it) => {
                mention_each("params", &it.params, found);
                let first = found.len();
                for (position, path) in it.require.iter().enumerate() {
                    path.0.mention(&format!("require.{position}"), false, found);
                }
                cauce_template::not_needed(found, first);
                let saved = [("saveAs", &it.save_as), ("saveStatusAs", &it.save_status_as)];
                for (field, name) in saved {
                    let name = name.as_deref().filter(|name| !name.is_empty());
                    uses.named.extend(name.map(|name| (field.into(), name)));
                }
            }
            Node::Condition(it) => {
                for (position, branch) in it.branches.iter().enumerate() {
                    branch.r#if.mention(&format!("branches.{position}.if"), false, found);
                }
            }
            Node::Reply(it) => {
                it.template.mention("template", false, found);
                it.files.mention("files", false, found);
                for (position, file) in it.files.iter().enumerate() {
                    let is_name =
                        |text: &&str| flow.variables.contains_key(*text) || !text.contains("://");
                    let name = file.as_literal().filter(is_name);
                    uses.named.extend(name.map(|name| (format!("files.{position}"), name)));
                }
            }
            Node::Escalate(it) => {
                it.message.mention("message", false, found);
                uses.named = listed("attach", &it.attach);
            }
            Node::End(it) => uses.named = listed("remember", &it.remember),
            Node::Set(it) => {
                mention_each("values", &it.values, found);
                uses.named = listed("clear", &it.clear);
                uses.named.extend(it.values.keys().map(|name| (format!("values.{name}"), &**name)));
            }
            Node::Subflow(it) => {
                mention_each("inputs", &it.inputs, found);
                for (name, path) in &it.outputs.0 {
                    let field = format!("outputs.{name}");
                    // The path names the other flow's variables, so only its syntax is known here.
                    let error = path.0.error().map(What::BadTemplate);
                    found.extend(error.map(|what| Mention { field: field.clone(), what }));
                    uses.named.push((field, name));
                }
            }
        }
        uses
    }
}

fn listed<'a>(field: &str, names: &'a [String]) -> Vec<(String, &'a str)> {
    names.iter().enumerate().map(|(at, name)| (format!("{field}.{at}"), &**name)).collect()
}

fn mention_each<'a>(field: &str, all: &'a IndexMap<String, Structure>, found: &mut Mentions<'a>) {
    all.iter().for_each(|(key, each)| each.mention(&format!("{field}.{key}"), false, found));
}

fn mention_options<'a>(options: &'a Options, found: &mut Mentions<'a>) {
    match options {
        Options::Listed(all) => {
            for (position, option) in all.iter().enumerate() {
                option.label.mention(&format!("options.{position}.label"), false, found);
                option.value.mention(&format!("options.{position}.value"), false, found);
            }
        }
        Options::Derived(each) => {
            each.from.0.mention("options.from", false, found);
            each.label.mention("options.label", true, found);
            each.value.mention("options.value", true, found);
        }
    }
}
