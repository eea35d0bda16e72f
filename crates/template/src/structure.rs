use cauce_json::{Json, Kind, View};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Error, Scope, Template, scope::Item, value::Value};

/// JSON whose texts are templates. One that is exactly one marker keeps its value's type.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(from = "Json")]
#[schemars(with = "Json", inline)]
pub enum Structure {
    Literal(Json),
    Text(Template),
    List(Vec<Structure>),
    Object(Vec<(String, Structure)>),
}

impl Structure {
    pub fn new(json: View) -> Self {
        match json.kind() {
            Kind::Text => Self::Text(Template::new(&json.as_text().unwrap_or_default())),
            Kind::List => Self::List(json.items().map(Self::new).collect()),
            Kind::Object => Self::Object(
                json.entries().map(|(key, json)| (key.into(), Self::new(json))).collect(),
            ),
            _ => Self::Literal(json.to_json()),
        }
    }
}

impl From<Json> for Structure {
    fn from(json: Json) -> Self {
        Self::new(json.view())
    }
}

impl Scope<'_> {
    pub fn build(&self, structure: &Structure) -> Result<Json, Error> {
        let mut text = String::new();
        self.write_json(structure, None, &mut text)?;
        finish(text)
    }

    /// A template's text; or, if it is exactly one marker, that marker's value.
    pub fn value_of(&self, template: &Template) -> Result<Json, Error> {
        let mut text = String::new();
        self.value(template, None)?.write_json(&mut text);
        finish(text)
    }

    /// An object of these fields, as an action's `params` are.
    pub fn build_object<'a>(
        &self,
        fields: impl IntoIterator<Item = (&'a String, &'a Structure)>,
    ) -> Result<Json, Error> {
        let mut text = String::new();
        self.write_fields(fields, None, &mut text)?;
        finish(text)
    }

    pub(crate) fn operand<'a>(
        &'a self,
        structure: &'a Structure,
        item: Item<'a>,
    ) -> Result<Value<'a>, Error> {
        match structure {
            Structure::Literal(json) => Ok(Value::Json(json.view())),
            Structure::Text(template) => self.value(template, item),
            Structure::List(items) => items.iter().map(|each| self.operand(each, item)).collect(),
            Structure::Object(fields) if fields.is_empty() => Ok(Value::ABSENT),
            // Objects are compared by their text.
            Structure::Object(_) => {
                let mut text = String::new();
                self.write_json(structure, item, &mut text)?;
                Ok(text.into())
            }
        }
    }

    fn write_json(&self, structure: &Structure, item: Item, out: &mut String) -> Result<(), Error> {
        let start = out.len();
        match structure {
            Structure::Object(fields) => {
                self.write_fields(fields.iter().map(|(key, field)| (key, field)), item, out)
            }
            Structure::List(items) => {
                out.push('[');
                for (position, each) in items.iter().enumerate() {
                    out.push_str(if position == 0 { "" } else { "," });
                    self.write_json(each, item, out)?;
                }
                out.push(']');
                Ok(())
            }
            leaf => {
                self.operand(leaf, item)?.write_json(out);
                self.spend((out.len() - start) / 2)
            }
        }
    }

    fn write_fields<'a>(
        &self,
        fields: impl IntoIterator<Item = (&'a String, &'a Structure)>,
        item: Item,
        out: &mut String,
    ) -> Result<(), Error> {
        out.push('{');
        for (position, (key, field)) in fields.into_iter().enumerate() {
            out.push_str(if position == 0 { "" } else { "," });
            Value::Text(key.into()).write_json(out);
            out.push(':');
            self.write_json(field, item, out)?;
        }
        out.push('}');
        Ok(())
    }
}

fn finish(text: String) -> Result<Json, Error> {
    Json::parse(text).map_err(|_| Error::TooDeep)
}
