//! Conditions, and setting variables.

use cauce_json::{View, plain_decimal};
use cauce_locale::phrase;
use cauce_template::Template;
use serde_json::{Value, json};

use super::{Block, Converter, at, is_set, string};

impl Converter<'_> {
    pub(super) fn condition(&mut self, block: &Block) {
        let mut branches = Vec::new();
        for (position, item) in at(block.view, "items").items().enumerate() {
            let comparisons = at(item, "content.comparisons").items();
            let tests: Option<Vec<_>> = comparisons.map(|it| self.comparison(block, it)).collect();
            let join = if string(item, "content.logicalOperator") == "OR" { "or" } else { "and" };
            let test = match tests.filter(|tests| !tests.is_empty()) {
                Some(mut tests) if tests.len() == 1 => tests.remove(0),
                Some(tests) => json!({join: tests}),
                None => {
                    let number = position + 1;
                    let message = phrase!(
                        "condition {number} is incomplete, or has an operator that is not known",
                        "la condición {number} está incompleta, o tiene un operador desconocido"
                    );
                    self.report(block, message);
                    json!({})
                }
            };
            let next = self.follow(item).unwrap_or_else(|| block.next.clone());
            branches.push(json!({"id": format!("if_{}", position + 1), "if": test, "next": next}));
        }
        self.add(
            &block.node,
            json!({"type": "condition", "branches": branches, "default": block.next}),
        );
    }

    fn comparison(&mut self, block: &Block, comparison: View) -> Option<Value> {
        let variable = self.variables.get(comparison, "variableId")?.name.clone();
        let value = self.template(block, &string(comparison, "value"));
        let test = |op: &str, value: &str| json!({"var": variable, "op": op, "value": value});
        let edge = |start: &str, end: &str| {
            let literal = Template::new(&value)
                .as_literal()
                .map(|text| escape(&text.trim().to_lowercase()))?;
            Some(
                json!({"var": format!("{variable} | lower"), "op": "matches", "value": format!("{start}{literal}{end}")}),
            )
        };
        // A pattern may be written as JavaScript does, but no flag carries over.
        let pattern = match value.strip_prefix('/').and_then(|rest| rest.rsplit_once('/')) {
            Some((pattern, flags)) => matches!(flags, "" | "g").then_some(pattern),
            None => Some(&*value),
        };
        Some(match &*string(comparison, "comparisonOperator") {
            "Equal to" => test("eq", &value),
            "Not equal" => test("ne", &value),
            "Contains" => test("contains", &value),
            "Does not contain" => json!({"not": test("contains", &value)}),
            "Greater than" => test("gt", &value),
            "Greater or equal to" => test("gte", &value),
            "Less than" => test("lt", &value),
            "Less or equal to" => test("lte", &value),
            "Is set" => json!({"var": variable, "op": "notEmpty"}),
            "Is empty" => json!({"var": variable, "op": "empty"}),
            "Starts with" => edge("^", "")?,
            "Ends with" => edge("", "$")?,
            "Matches regex" => test("matches", pattern?),
            "Does not match regex" => json!({"not": test("matches", pattern?)}),
            _ => return None,
        })
    }

    pub(super) fn set(&mut self, block: &Block) {
        let options = at(block.view, "options");
        let Some(name) = self.variables.get(options, "variableId").map(|it| it.name.clone()) else {
            return self.add(&block.node, json!({"type": "set", "next": block.next}));
        };
        let kind = string(options, "type");
        let value = match &*kind {
            "Empty" => {
                return self
                    .add(&block.node, json!({"type": "set", "clear": [name], "next": block.next}));
            }
            "Today" => Some("{{today}}".to_owned()),
            "Now" => Some("{{now}}".to_owned()),
            "Yesterday" => Some("{{today | addDays:-1}}".to_owned()),
            "Tomorrow" => Some("{{today | addDays:1}}".to_owned()),
            "" | "Custom" if !is_set(options, "isCode") => {
                let (template, unknown) =
                    self.variables.template(&string(options, "expressionToEvaluate"));
                expression(template.trim()).filter(|_| unknown.is_empty())
            }
            _ => None,
        };
        match (value, &*kind) {
            (Some(value), _) => self.add(
                &block.node,
                json!({"type": "set", "values": {name: value}, "next": block.next}),
            ),
            (None, "" | "Custom") => {
                self.give_up(
                    block,
                    phrase!("`{name}` is set by JavaScript", "`{name}` se calcula con JavaScript"),
                );
            }
            (None, _) => {
                self.give_up(
                    block,
                    phrase!("no template gives \"{kind}\"", "ninguna plantilla da \"{kind}\""),
                );
            }
        }
    }
}

/// Typebot runs the text as JavaScript, and keeps it as text if that fails. Of the first kind,
/// only a quoted text and one sum, difference or product are understood.
fn expression(text: &str) -> Option<String> {
    let name = |side: &str| Some(Template::new(side.trim()).sole_marker()?.source.clone());
    let operand =
        |side: &str| name(side).or_else(|| Some(plain_decimal(side.trim())?.into_owned()));
    for (sign, filter) in [('+', "plus"), ('-', "minus"), ('*', "times")] {
        let sides = text.split_once(sign).and_then(|(left, right)| name(left).zip(operand(right)));
        if let Some((left, right)) = sides {
            return Some(format!("{{{{{left} | default:0 | {filter}:{right}}}}}"));
        }
    }
    let unquoted = ['"', '\'', '`'].into_iter().find_map(|quote| {
        text.strip_prefix(quote)?.strip_suffix(quote).filter(|inside| !inside.contains(quote))
    });
    let signs = ["return ", "=>", "()", "Math.", "new ", "JSON.", "}}.", "}}[", "({{", "}})", "=="];
    let sides: Vec<_> = text.split(['+', '-', '*', '/']).collect();
    let is_sum =
        sides.len() > 1 && text.contains("{{") && sides.iter().all(|it| operand(it).is_some());
    let is_code = is_sum
        || text.starts_with('[')
        || text.contains(" + ")
        || signs.iter().any(|sign| text.contains(sign));
    unquoted.or((!is_code).then_some(text)).map(str::to_owned)
}

fn escape(text: &str) -> String {
    let escaped =
        |letter| r"\^$.|?*+()[]{}".contains(letter).then_some('\\').into_iter().chain([letter]);
    text.chars().flat_map(escaped).collect()
}
