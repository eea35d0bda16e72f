//! Bubbles and inputs.

use cauce_json::{Kind, View};
use cauce_locale::phrase;
use serde_json::{Value, json};

use super::{Block, Converter, END, NO_ANSWER, at, is_set, string};

const HIGHEST_RATING: u32 = 10;

/// The type of variable that an input fills.
pub fn input_type(kind: &str) -> Option<&'static str> {
    Some(match kind {
        "text input" | "url input" | "time input" | "choice input" | "picture choice input" => {
            "text"
        }
        "number input" | "rating input" => "number",
        "email input" => "email",
        "phone number input" => "phone",
        "date input" => "date",
        "file input" => "file",
        _ => return None,
    })
}

impl Converter<'_> {
    pub(super) fn block(&mut self, block: &Block) {
        let say = |template: String| json!({"type": "reply", "template": template, "wait": false, "next": block.next});
        let link = string(block.view, "content.url") + &string(block.view, "options.url");
        let node = match (&*block.kind, input_type(&block.kind)) {
            (_, Some(r#type)) => return self.input(block, r#type),
            ("Condition", _) => return self.condition(block),
            ("Set variable", _) => return self.set(block),
            ("Webhook" | "Zapier" | "Make.com" | "Pabbly", _) => return self.request(block),
            ("text", _) => say(self.template(block, &bubble(block.view))),
            ("image" | "audio", _) if !link.is_empty() => {
                json!({"type": "reply", "files": [self.template(block, &link)], "wait": false, "next": block.next})
            }
            ("video" | "embed" | "Redirect", _) if !link.is_empty() => {
                say(self.template(block, &link))
            }
            ("Jump", _) => {
                json!({"type": "set", "next": self.entry(at(block.view, "options")).as_deref().unwrap_or(END)})
            }
            (
                "Wait" | "Google Analytics" | "Pixel" | "image" | "audio" | "video" | "embed"
                | "Redirect",
                _,
            ) => {
                let message =
                    phrase!("the flow goes on without it", "el flujo sigue sin este bloque");
                self.report(block, message);
                json!({"type": "set", "next": block.next})
            }
            _ => {
                let message = phrase!(
                    "no node does what this block does",
                    "ningún nodo hace lo que este bloque"
                );
                return self.give_up(block, message);
            }
        };
        let is_blank =
            node.get("template").and_then(Value::as_str).is_some_and(|it| it.trim().is_empty());
        self.add(
            &block.node,
            if is_blank { json!({"type": "set", "next": block.next}) } else { node },
        );
    }

    /// Typebot asks every time, so these questions do too.
    fn input(&mut self, block: &Block, r#type: &'static str) {
        self.questions += 1;
        self.report_lost_options(block);
        let saved = self.variables.get(at(block.view, "options"), "variableId");
        let (variable, copy) = match saved.map(|it| (it.name.clone(), it.is_written)) {
            Some((name, false)) => (name, None),
            saved => {
                let answer = self.variables.add(&format!("{} answer", block.node), r#type);
                (answer, saved.map(|(name, _)| name))
            }
        };
        let placeholder = || string(block.view, "options.labels.placeholder");
        let prompt = self.template(block, &block.prompt.map_or_else(placeholder, bubble));
        let prompt = if prompt.trim().is_empty() { "👇".to_owned() } else { prompt };
        let (options, branches) = self.choices(block, &variable);

        let mut rest = Vec::new();
        let mut next = block.next.clone();
        if !branches.is_empty() {
            let id = self.node_names.take(&format!("{}_choice", block.node));
            let default = std::mem::replace(&mut next, id.clone());
            rest.push((id, json!({"type": "condition", "branches": branches, "default": default})));
        }
        if let Some(copy) = copy {
            let id = self.node_names.take(&format!("{}_save", block.node));
            let next = std::mem::replace(&mut next, id.clone());
            rest.push((id, json!({"type": "set", "values": {copy: format!("{{{{{variable}}}}}")}, "next": next})));
        }
        let mut node = json!({
            "type": "collect", "variable": variable, "prompt": prompt, "alwaysAsk": true,
            "obtained": next, "missing": NO_ANSWER,
        });
        let retry = self.template(block, &string(block.view, "options.retryMessageContent"));
        let more =
            [("retryPrompt", (!retry.is_empty()).then(|| retry.into())), ("options", options)];
        let more = more.into_iter().filter_map(|(field, value)| Some((field.to_owned(), value?)));
        if let Some(fields) = node.as_object_mut() {
            fields.extend(more);
        }
        self.add(&block.node, node);
        self.nodes.extend(rest.into_iter().rev());
    }

    /// The options, and a branch for each that has an edge of its own.
    fn choices(&mut self, block: &Block, variable: &str) -> (Option<Value>, Vec<Value>) {
        if block.kind == "rating input" {
            let number = |path, usual| string(block.view, path).parse().unwrap_or(usual);
            let is_numbers = string(block.view, "options.buttonType") != "Icons";
            let first = number("options.startsAt", u32::from(!is_numbers));
            let ratings = first..=number("options.length", HIGHEST_RATING).min(HIGHEST_RATING);
            return (
                Some(ratings.map(|it| json!({"label": it.to_string(), "value": it})).collect()),
                Vec::new(),
            );
        }
        if let Some(list) = self.variables.get(at(block.view, "options"), "dynamicVariableId") {
            return (Some(json!({"from": list.name, "label": "{{item}}"})), Vec::new());
        }
        let (mut options, mut branches) = (Vec::new(), Vec::new());
        for item in at(block.view, "items").items() {
            let label = self.template(block, &(string(item, "content") + &string(item, "title")));
            let label =
                if label.trim().is_empty() { (options.len() + 1).to_string() } else { label };
            let value =
                Some(self.template(block, &string(item, "value"))).filter(|it| !it.is_empty());
            if let Some(next) = self.follow(item) {
                let test =
                    json!({"var": variable, "op": "eq", "value": value.as_ref().unwrap_or(&label)});
                branches.push(json!({"id": format!("option_{}", options.len() + 1), "if": test, "next": next}));
            }
            options.push(
                value.map_or(
                    json!({"label": label}),
                    |value| json!({"label": label, "value": value}),
                ),
            );
        }
        (Some(options).filter(|all| !all.is_empty()).map(Value::from), branches)
    }

    fn report_lost_options(&mut self, block: &Block) {
        let options = at(block.view, "options");
        let is_conditional = |item| is_set(item, "displayCondition.isEnabled");
        let lost = [
            (
                is_set(options, "isMultipleChoice"),
                phrase!("only one option can be chosen", "solo se puede elegir una opción"),
            ),
            (
                is_set(options, "isMultipleAllowed"),
                phrase!("only one file is taken", "solo se recibe un archivo"),
            ),
            (
                is_set(options, "isRange") || is_set(options, "hasTime"),
                phrase!("only one day is asked for", "solo se pide un día"),
            ),
            (
                at(block.view, "items").items().any(is_conditional),
                phrase!("every option is always shown", "siempre se muestran todas las opciones"),
            ),
            (
                block.kind == "picture choice input",
                phrase!("the pictures are not shown", "no se muestran las imágenes"),
            ),
            (
                matches!(&*block.kind, "url input" | "time input"),
                phrase!("any text is accepted", "se acepta cualquier texto"),
            ),
            (
                !at(options, "min").is_empty() || !at(options, "max").is_empty(),
                phrase!(
                    "the minimum and maximum are not checked",
                    "no se comprueban el mínimo ni el máximo"
                ),
            ),
        ];
        lost.into_iter()
            .filter(|(is_lost, _)| *is_lost)
            .for_each(|(_, message)| self.report(block, message));
    }
}

fn bubble(block: View) -> String {
    let paragraphs: Vec<_> = at(block, "content.richText").items().map(rich_text).collect();
    if paragraphs.is_empty() { string(block, "content.plainText") } else { paragraphs.join("\n") }
}

/// Without its styles, and with each link's address after its text.
fn rich_text(element: View) -> String {
    if at(element, "children").kind() != Kind::List {
        return string(element, "text");
    }
    let parts: Vec<_> = at(element, "children").items().map(rich_text).collect();
    match (&*string(element, "type"), string(element, "url")) {
        ("ul" | "ol", _) => parts.join("\n"),
        ("li", _) => format!("- {}", parts.concat()),
        (_, url) if url.is_empty() || url == parts.concat() => parts.concat(),
        (_, url) => format!("{} ({url})", parts.concat()),
    }
}
