//! JSON that is still being worked out.

use cauce_json::{Json, Kind, View, plain_decimal};
use cauce_template::{Path, as_text};
use rust_decimal::Decimal;

pub const LONGEST_LIST: usize = 200;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Sketch {
    /// Whatever is usual in its place.
    #[default]
    Any,
    Leaf(Json),
    List(Vec<Sketch>),
    Object(Vec<(String, Sketch)>),
}

impl Sketch {
    pub const NULL: Self = Self::Leaf(Json::NULL);

    pub fn of(value: View) -> Self {
        match value.kind() {
            Kind::List => Self::List(value.items().map(Self::of).collect()),
            Kind::Object => {
                Self::Object(value.entries().map(|(key, it)| (key.into(), Self::of(it))).collect())
            }
            _ => Self::Leaf(value.to_json()),
        }
    }

    pub fn text(text: &str) -> Self {
        Self::Leaf(text.into())
    }

    pub fn number(number: Decimal) -> Self {
        Self::Leaf(Json::parse(number.normalize().to_string()).unwrap_or_default())
    }

    pub fn as_text(&self) -> Option<String> {
        match self {
            Self::Leaf(value) => Some(as_text(value.view()).into_owned()),
            _ => None,
        }
    }

    pub fn as_number(&self) -> Option<Decimal> {
        plain_decimal(self.as_text()?.trim())?.parse().ok()
    }

    /// An object that has this value in that field.
    pub fn under(self, field: &Path) -> Self {
        let mut outer = Self::Any;
        *outer.child(&field.root).place(&field.rest) = self;
        outer
    }

    pub fn field(&self, name: &str) -> Option<&Self> {
        match self {
            Self::List(items) => items.get(name.parse::<usize>().ok()?),
            Self::Object(fields) => fields.iter().find(|(key, _)| key == name).map(|(_, it)| it),
            _ => None,
        }
    }

    pub fn get(&self, path: &[String]) -> Option<&Self> {
        path.iter().try_fold(self, |outer, name| outer.field(name))
    }

    /// The value at a path, which is made if it is not there.
    pub fn place(&mut self, path: &[String]) -> &mut Self {
        path.iter().fold(self, |outer, name| outer.child(name))
    }

    pub fn child(&mut self, name: &str) -> &mut Self {
        let index = name.parse().ok().filter(|index| *index < LONGEST_LIST);
        let position = match (&mut *self, index) {
            (Self::Object(fields), _) => {
                fields.iter().position(|(key, _)| key == name).unwrap_or_else(|| {
                    fields.push((name.to_owned(), Self::Any));
                    fields.len() - 1
                })
            }
            (Self::List(items), Some(index)) => {
                items.resize(items.len().max(index + 1), Self::Any);
                index
            }
            _ => {
                *self = index.map_or(Self::Object(Vec::new()), |_| Self::List(Vec::new()));
                return self.child(name);
            }
        };
        #[expect(clippy::indexing_slicing, reason = "the position was just found or made")]
        match self {
            Self::List(items) => &mut items[position],
            Self::Object(fields) => &mut fields[position].1,
            other => other,
        }
    }

    /// Takes from `other` all that this leaves open. A list keeps its length.
    pub fn fill(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Any, _) => *self = other.clone(),
            (Self::List(items), Self::List(others)) => {
                for (position, item) in items.iter_mut().enumerate() {
                    others
                        .get(position)
                        .or(others.first())
                        .into_iter()
                        .for_each(|it| item.fill(it));
                }
            }
            (Self::Object(_), Self::Object(others)) => {
                others.iter().for_each(|(key, other)| self.child(key).fill(other));
            }
            _ => {}
        }
    }

    /// What is still open becomes the name of its field, which reads well in a message.
    pub fn to_json(&self, name: &str) -> Json {
        match self {
            Self::Any => name.into(),
            Self::Leaf(value) => value.clone(),
            Self::List(items) => {
                Json::of(&items.iter().map(|item| item.to_json(name)).collect::<Vec<_>>())
            }
            Self::Object(fields) => {
                let fields = fields.iter().map(|(key, it)| (key.clone(), it.to_json(key)));
                Json::of(&fields.collect::<cauce_json::Values>())
            }
        }
    }
}
