//! Inputs: a question, and the nodes that save its answer and branch on it.

use cauce_locale::phrase;
use serde_json::{Value, json};

use super::{Block, Converter, NO_ANSWER, at, is_set, string};

const USUAL_RATING: u32 = 10;
const HIGHEST_RATING: u32 = 100;

/// The type of variable that an input fills.
pub fn input_type(kind: &str) -> Option<&'static str> {
    Some(match kind {
        "text input"
        | "otp input"
        | "url input"
        | "time input"
        | "choice input"
        | "picture choice input" => "text",
        "number input" | "rating input" => "number",
        "email input" => "email",
        "phone number input" => "phone",
        "date input" => "date",
        "file input" => "file",
        _ => return None,
    })
}

impl Converter<'_> {
    /// Typebot asks every time, so these questions do too.
    pub(super) fn input(&mut self, block: &Block, r#type: &'static str) {
        self.questions.push(block.node.clone());
        self.report_lost_options(block);
        let saved = self.variables.get(at(block.view, "options"), "variableId");
        let (variable, copy) = match saved.map(|it| (it.name.clone(), it.is_written)) {
            Some((name, false)) => (name, None),
            saved => {
                let answer = self.variables.add(&format!("{} answer", block.node), r#type);
                (answer, saved.map(|(name, _)| name))
            }
        };
        let prompt = self.template(block, &string(block.view, "options.labels.placeholder"));
        let prompt = if prompt.trim().is_empty() { "👇".to_owned() } else { prompt };
        let (options, mut branches) = self.choices(block, &variable);

        let mut rest = Vec::new();
        let mut next = block.next.clone();
        // If every option has an edge, the last is all that is left for `default`.
        if options.as_ref().and_then(Value::as_array).is_some_and(|all| all.len() == branches.len())
            && let Some(Value::String(last)) = branches.pop().as_ref().and_then(|it| it.get("next"))
        {
            next.clone_from(last);
        }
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
            let first = if is_numbers { number("options.startsAt", 0) } else { 1 };
            let ratings = first..=number("options.length", USUAL_RATING).min(HIGHEST_RATING);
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
                is_set(options, "attachments.isEnabled") || is_set(options, "audioClip.isEnabled"),
                phrase!("its attachments are not saved", "no se guardan sus adjuntos"),
            ),
            (
                !at(options, "defaultCountryCode").is_empty(),
                phrase!(
                    "a number with no country code is taken to be from the agent's country",
                    "un número sin código de país se toma como del país del agente"
                ),
            ),
            (
                block.kind == "picture choice input",
                phrase!("the pictures are not shown", "no se muestran las imágenes"),
            ),
            (
                matches!(&*block.kind, "url input" | "time input" | "otp input"),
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
