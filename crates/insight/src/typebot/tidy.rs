//! The last touches, once every block has its nodes.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::{Converter, END, NO_ANSWER};

const OUTPUTS: [&str; 6] = ["next", "obtained", "missing", "ok", "error", "default"];

impl Converter<'_> {
    pub(super) fn tidy(&mut self) {
        let merged = self.merge_questions();
        let mut used = HashSet::new();
        for node in self.nodes.values_mut() {
            each_target(node, &mut |target| {
                self.renamed.get(target).into_iter().for_each(|id| target.clone_from(id));
                used.insert(target.clone());
            });
        }
        for (input, bubble) in merged.into_iter().filter(|(input, _)| !used.contains(input)) {
            self.renamed.insert(input, bubble);
        }
        let nodes = std::mem::take(&mut self.nodes);
        for (id, node) in &nodes {
            let id = self
                .renamed
                .get(id)
                .map_or(Some(id), |new| (!nodes.contains_key(new)).then_some(new));
            self.nodes.extend(id.map(|id| (id.clone(), node.clone())));
        }
        for node in self.unconverted.iter_mut().flat_map(|it| &mut it.node) {
            self.renamed.get(node).into_iter().for_each(|id| node.clone_from(id));
        }
        if used.contains(NO_ANSWER) {
            self.add(NO_ANSWER, json!({"type": "escalate", "reason": NO_ANSWER}));
        }
        if used.contains(END) {
            self.add(END, json!({"type": "end"}));
        }
    }

    /// An input has no words of its own, so each text that leads to one becomes its question.
    /// Gives the first such text of each input.
    fn merge_questions(&mut self) -> HashMap<String, String> {
        let question = |id: &String| Some((id.clone(), self.nodes.get(id)?.as_object()?.clone()));
        let questions: HashMap<_, _> = self.questions.iter().filter_map(question).collect();
        let mut merged = HashMap::new();
        for (id, node) in &mut self.nodes {
            let next = node.get("next").and_then(Value::as_str).unwrap_or_default();
            if let Some((text, (input, question))) =
                node.get("template").zip(questions.get_key_value(next))
            {
                let mut question = question.clone();
                question.insert("prompt".into(), text.clone());
                merged.entry(input.clone()).or_insert(id.clone());
                *node = question.into();
            }
        }
        merged
    }
}

fn each_target(node: &mut Value, see: &mut dyn FnMut(&mut String)) {
    for (field, value) in node.as_object_mut().into_iter().flatten() {
        match value {
            Value::String(target) if OUTPUTS.contains(&&**field) => see(target),
            Value::Array(branches) if field == "branches" => {
                branches.iter_mut().for_each(|branch| each_target(branch, see));
            }
            _ => {}
        }
    }
}
