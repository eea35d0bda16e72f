//! A JSON file opened for editing. Its order is kept, and no number is rounded.

use cauce_json::{Json, Kind, Source, View};
use indexmap::IndexMap;
use serde::Serialize;

use crate::Result;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Tree {
    Object(IndexMap<String, Tree>),
    List(Vec<Tree>),
    Leaf(Json),
}

impl Tree {
    pub fn parse(text: &str) -> Result<Self> {
        Ok(Source::parse(text)?.root().into())
    }

    pub fn write(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }

    /// Its fields. Anything but an object becomes an empty one first.
    pub fn fields(&mut self) -> &mut IndexMap<String, Tree> {
        match self {
            Self::Object(fields) => fields,
            _ => {
                *self = Self::Object(IndexMap::new());
                self.fields()
            }
        }
    }

    /// Its items. Anything but a list becomes an empty one first.
    pub fn items(&mut self) -> &mut Vec<Tree> {
        match self {
            Self::List(items) => items,
            _ => {
                *self = Self::List(Vec::new());
                self.items()
            }
        }
    }

    /// A field, which is added as null if absent.
    pub fn field(&mut self, name: &str) -> &mut Tree {
        self.fields().entry(name.to_owned()).or_insert(Self::Leaf(Json::NULL))
    }

    /// Applies a JSON merge patch (RFC 7396).
    pub fn merge(&mut self, patch: View) {
        if patch.kind() != Kind::Object {
            *self = patch.into();
            return;
        }
        self.fields();
        for (name, value) in patch.entries() {
            match value.kind() {
                Kind::Null => drop(self.fields().shift_remove(&*name)),
                _ => self.field(&name).merge(value),
            }
        }
    }
}

impl From<View<'_>> for Tree {
    fn from(value: View) -> Self {
        match value.kind() {
            Kind::Object => Self::Object(
                value.entries().map(|(name, value)| (name.into_owned(), value.into())).collect(),
            ),
            Kind::List => Self::List(value.items().map(Self::from).collect()),
            _ => Self::Leaf(value.to_json()),
        }
    }
}

impl From<&str> for Tree {
    fn from(text: &str) -> Self {
        Self::Leaf(text.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_merges_objects_replaces_the_rest_and_keeps_order_and_long_numbers() {
        for (file, patch, merged) in [
            (r#"{"b":1.5,"a":2}"#, r#"{"a":3,"c":4}"#, r#"{"b":1.5,"a":3,"c":4}"#),
            (r#"{"a":{"b":1,"c":2}}"#, r#"{"a":{"b":null}}"#, r#"{"a":{"c":2}}"#),
            (r#"{"a":[1,2]}"#, r#"{"a":[null]}"#, r#"{"a":[null]}"#),
            (r#"{"a":1}"#, r#"{"a":{"b":null}}"#, r#"{"a":{}}"#),
            (r#"{"a":1}"#, r#"{"a":{}}"#, r#"{"a":{}}"#),
            ("{}", r#"{"id":2850590940090418135201}"#, r#"{"id":2850590940090418135201}"#),
        ] {
            let mut tree = Tree::parse(file).unwrap();
            tree.merge(Json::parse(patch).unwrap().view());
            assert_eq!(serde_json::to_string(&tree).unwrap(), merged);
        }
    }
}
