//! "Set variable" blocks.

use cauce_json::View;
use cauce_locale::{Phrase, phrase};
use serde_json::{Map, Value, json};

use super::{Block, Converter, at, is_set, script, string};

const LOOKUP: &str = "Map item with same index";

pub fn is_lookup(block: &Block) -> bool {
    string(block.view, "options.type") == LOOKUP
}

impl Converter<'_> {
    pub(super) fn assign(&mut self, block: &Block) {
        let options = at(block.view, "options");
        let Some(name) = self.variables.name(options, "variableId") else {
            return self.pass(block, &block.next);
        };
        let node = match self.values(options, &name) {
            Ok(values) if values.is_empty() => {
                json!({"type": "set", "clear": [name], "next": block.next})
            }
            Ok(values) => json!({"type": "set", "values": values, "next": block.next}),
            Err(why) => return self.give_up(block, why),
        };
        self.add(&block.node, node);
    }

    /// None, if the block empties the variable.
    fn values(&mut self, options: View, name: &str) -> Result<Map<String, Value>, Phrase> {
        let (kind, mut values) = (string(options, "type"), Map::new());
        let marker = |inside: &str| Value::from(format!("{{{{{inside}}}}}"));
        let value = match &*kind {
            "Empty" => return Ok(values),
            "" | "Custom" => {
                let (text, unknown) = self.variables.template(&string(options, "expressionToEvaluate"));
                let value = script::value(&text, is_set(options, "isCode"));
                value.filter(|_| unknown.is_empty()).ok_or_else(|| {
                    phrase!("`{name}` is set by JavaScript", "`{name}` se calcula con JavaScript")
                })?
            }
            "Today" => marker("today"),
            "Now" => marker("now"),
            "Yesterday" => marker("today | addDays:-1"),
            "Tomorrow" => marker("today | addDays:1"),
            "Moment of the day" => marker(&format!("now | date:HH | label:{}", moments())),
            "Contact name" => marker(&self.variables.identity("name")),
            "Phone number" => marker(&format!("{} | digits", self.variables.identity("phone"))),
            "Pop" | "Shift" => {
                let (item, rest) = if kind == "Pop" { ("last", "0:-1") } else { ("first", "1") };
                let saved = self.variables.name(options, "saveItemInVariableId");
                values.extend(saved.map(|saved| (saved, marker(&format!("{name} | {item}")))));
                marker(&format!("{name} | slice:{rest}"))
            }
            LOOKUP => marker(&self.lookup(at(options, "mapListItemParams")).ok_or_else(|| {
                phrase!(
                    "`{name}` is not set: its two lists are not fields of one response's items",
                    "`{name}` no se llena: sus dos listas no son campos de los elementos de una misma respuesta"
                )
            })?),
            _ => {
                return Err(phrase!(
                    "`{name}` is not set: no template gives \"{kind}\"",
                    "`{name}` no se llena: ninguna plantilla da \"{kind}\""
                ));
            }
        };
        values.insert(name.to_owned(), value);
        Ok(values)
    }

    /// A template cannot index a list by a variable, but it can find the item that both came from.
    fn lookup(&self, params: View) -> Option<String> {
        let column =
            |field| match self.columns.get(&self.variables.name(params, field)?)?.as_slice() {
                [only] => Some(only),
                _ => None,
            };
        let (items, key) = column("baseListVariableId")?;
        let (_, field) = column("targetListVariableId").filter(|(other, _)| other == items)?;
        let item = self.variables.name(params, "baseItemVariableId")?;
        Some(format!("{items} | where:{key}=\"{{{{{item}}}}}\" | first | get:{field}"))
    }
}

fn moments() -> String {
    let moment = |hour| match hour {
        ..12 => "morning",
        12..18 => "afternoon",
        _ => "evening",
    };
    Vec::from_iter((0..24).map(|hour| format!("{hour:02}={}", moment(hour)))).join(",")
}
