//! Conditions and jumps.

use cauce_json::View;
use cauce_locale::phrase;
use cauce_template::Template;
use serde_json::{Value, json};

use super::{Block, Converter, END, at, string};

impl Converter<'_> {
    pub(super) fn condition(&mut self, block: &Block) {
        let mut branches = Vec::new();
        for (item, number) in at(block.view, "items").items().zip(1..) {
            let comparisons = at(item, "content.comparisons").items();
            let tests: Option<Vec<_>> = comparisons.map(|it| self.comparison(block, it)).collect();
            let join = if string(item, "content.logicalOperator") == "OR" { "or" } else { "and" };
            let test = match tests.filter(|tests| !tests.is_empty()) {
                Some(mut tests) if tests.len() == 1 => tests.remove(0),
                Some(tests) => json!({join: tests}),
                None => {
                    let message = phrase!(
                        "condition {number} was left out: it is incomplete, or no flow can test it",
                        "se omitió la condición {number}: está incompleta, o un flujo no puede comprobarla"
                    );
                    self.report(block, message);
                    continue;
                }
            };
            let next = self.follow(item).unwrap_or_else(|| block.next.clone());
            branches.push(json!({"id": format!("if_{number}"), "if": test, "next": next}));
        }
        self.branch(block, branches);
    }

    fn branch(&mut self, block: &Block, branches: Vec<Value>) {
        let node = json!({"type": "condition", "branches": branches, "default": block.next});
        self.add(&block.node, node);
    }

    fn comparison(&mut self, block: &Block, comparison: View) -> Option<Value> {
        let variable = self.variables.get(comparison, "variableId")?;
        let (name, r#type) = (variable.name.clone(), variable.r#type);
        let value = self.template(block, &string(comparison, "value"));
        let test = |op: &str| json!({"var": name, "op": op, "value": value});
        let is_null = matches!(&*value, "null" | "undefined");
        let operator = string(comparison, "comparisonOperator");
        // A list is compared by its length, and a date by its day.
        let order = |op: &str, by_day: Value| match r#type {
            "list" => json!({"var": format!("{name} | count"), "op": op, "value": value}),
            "date" => by_day,
            _ => test(op),
        };
        let in_any_case = |pattern: String| json!({"var": format!("{name} | lower"), "op": "matches", "value": pattern});
        let literal =
            || Template::new(&value).as_literal().map(|it| escape(&it.trim().to_lowercase()));
        let matches = || {
            let parts = value.strip_prefix('/').and_then(|rest| rest.rsplit_once('/'));
            let (pattern, flags) = parts.unwrap_or((&value, ""));
            // In lower case, `\D` would mean its opposite.
            let is_caseless =
                pattern.split('\\').skip(1).all(|it| !it.starts_with(char::is_uppercase));
            let test = match &*flags.replace('g', "") {
                "" => json!({"var": name, "op": "matches", "value": pattern}),
                "i" if is_caseless => in_any_case(pattern.to_lowercase()),
                _ => return None,
            };
            cauce_pattern::Pattern::new(pattern).is_ok().then_some(test)
        };
        Some(match &*operator {
            "Is set" | "Not equal" if operator == "Is set" || is_null => {
                json!({"var": name, "op": "notEmpty"})
            }
            "Is empty" | "Equal to" if operator == "Is empty" || is_null => {
                json!({"var": name, "op": "empty"})
            }
            _ if value.trim().is_empty() => return None,
            "Equal to" => test("eq"),
            "Not equal" => test("ne"),
            "Contains" => test("contains"),
            "Does not contain" => json!({"not": test("contains")}),
            "Greater than" => order("gt", test("after")),
            "Greater or equal to" => order("gte", json!({"or": [test("after"), test("on")]})),
            "Less than" => order("lt", test("before")),
            "Less or equal to" => order("lte", json!({"or": [test("before"), test("on")]})),
            "Starts with" => in_any_case(format!("^{}", literal()?)),
            "Ends with" => in_any_case(format!("{}$", literal()?)),
            "Matches regex" => matches()?,
            "Does not match regex" => json!({"not": matches()?}),
            _ => return None,
        })
    }

    /// A `Return` goes back to just after the last jump, so then each jump says where that is.
    pub(super) fn note_returns(&mut self, blocks: &[Block]) {
        let jumps = blocks.iter().filter(|it| it.kind == "Jump" && it.next != END);
        let jumps: Vec<_> = jumps.map(|jump| (jump.node.clone(), jump.next.clone())).collect();
        if jumps.is_empty() || blocks.iter().all(|it| it.kind != "Return") {
            return;
        }
        let variable = self.variables.add("last jump", "text");
        let mut branches = Vec::new();
        for (jump, next) in jumps {
            let back = self.node_names.take(&format!("{jump}_back"));
            self.add(&back, json!({"type": "set", "clear": [variable], "next": next}));
            let test = json!({"var": variable, "op": "eq", "value": jump});
            branches.push(json!({"id": jump, "if": test, "next": back}));
        }
        self.returns = Some((variable, branches));
    }

    pub(super) fn jump(&mut self, block: &Block) {
        let target = self.entry(at(block.view, "options")).unwrap_or_else(|| block.next.clone());
        match self.returns.as_ref().filter(|_| block.next != END) {
            Some((variable, _)) => {
                let node = json!({"type": "set", "values": {variable: block.node}, "next": target});
                self.add(&block.node, node);
            }
            None => self.pass(block, &target),
        }
    }

    pub(super) fn go_back(&mut self, block: &Block) {
        self.branch(block, self.returns.clone().unwrap_or_default().1);
    }
}

fn escape(text: &str) -> String {
    let escaped =
        |letter| r"\^$.|?*+()[]{}".contains(letter).then_some('\\').into_iter().chain([letter]);
    text.chars().flat_map(escaped).collect()
}
