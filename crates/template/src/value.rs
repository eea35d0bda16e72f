//! What expressions evaluate to, and how values compare.

use std::{borrow::Cow, cmp::Ordering, fmt::Write, rc::Rc};

use cauce_json::{Json, Kind, View, plain_decimal};
use cauce_locale::{Phrase, phrase, same_text};
use rust_decimal::Decimal;

use crate::{Error, decimal};

/// Data is only ever pointed at; the other variants are what filters make.
#[derive(Clone, Debug)]
pub(crate) enum Value<'a> {
    Json(View<'a>),
    Text(Cow<'a, str>),
    Number(Decimal),
    List(Rc<Vec<Value<'a>>>),
}

/// The value as a template shows it.
pub fn as_text(value: View<'_>) -> Cow<'_, str> {
    Value::Json(value).into_text()
}

/// Equality as `eq` has it.
pub fn equal(left: View, right: View) -> bool {
    Value::Json(left).equals(&Value::Json(right))
}

impl<'a> Value<'a> {
    pub const ABSENT: Self = Self::Json(View::NULL);

    #[inline]
    pub fn kind(&self) -> Kind {
        match self {
            Self::Json(view) => view.kind(),
            Self::Text(_) => Kind::Text,
            Self::Number(_) => Kind::Number,
            Self::List(_) => Kind::List,
        }
    }

    pub fn described(&self) -> Phrase {
        match self.kind() {
            Kind::Null => phrase!("nothing", "un valor vacío"),
            Kind::Boolean => phrase!("a boolean", "un sí o no"),
            Kind::Number => phrase!("a number", "un número"),
            Kind::Text => phrase!("other text", "otro texto"),
            Kind::List => phrase!("a list", "una lista"),
            Kind::Object => phrase!("an object", "un objeto"),
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Json(view) => view.is_empty(),
            Self::Text(text) => text.trim_start().is_empty(),
            Self::Number(_) => false,
            Self::List(items) => items.is_empty(),
        }
    }

    pub fn write(&self, out: &mut String) {
        match self {
            Self::Text(text) => out.push_str(text),
            Self::Number(number) => decimal::write(*number, out),
            Self::List(items) => write_joined(items.iter().cloned(), out),
            Self::Json(view) => match view.kind() {
                Kind::Null => {}
                Kind::Text => out.push_str(&view.as_text().unwrap_or_default()),
                Kind::Number => out.push_str(&view.as_number().unwrap_or_default()),
                Kind::List => write_joined(view.items().map(Self::Json), out),
                Kind::Boolean | Kind::Object => drop(write!(out, "{view}")),
            },
        }
    }

    #[inline]
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text) => Cow::Borrowed(text),
            Self::Json(view) => view.as_text().unwrap_or_else(|| self.written().into()),
            _ => self.written().into(),
        }
    }

    pub fn into_text(self) -> Cow<'a, str> {
        match self {
            Self::Text(text) => text,
            Self::Json(view) => view.as_text().unwrap_or_else(|| self.written().into()),
            _ => self.written().into(),
        }
    }

    fn written(&self) -> String {
        let mut text = String::new();
        self.write(&mut text);
        text
    }

    /// The plain decimal of a number, or of text that is one.
    pub fn digits(&self) -> Option<Cow<'_, str>> {
        match (self, self.kind()) {
            (Self::Json(view), Kind::Number) => view.as_number(),
            (_, Kind::Number | Kind::Text) => match self.text() {
                Cow::Borrowed(text) => plain_decimal(text.trim()),
                Cow::Owned(text) => plain_decimal(text.trim()).map(|d| d.into_owned().into()),
            },
            _ => None,
        }
    }

    fn numeric(&self) -> Result<Cow<'_, str>, Error> {
        self.digits().ok_or_else(|| Error::expected(phrase!("a number", "un número"), self))
    }

    pub fn decimal(&self) -> Result<Decimal, Error> {
        match self {
            Self::Number(number) => Ok(*number),
            _ => decimal::parse(&self.numeric()?),
        }
    }

    /// An empty value is an empty list.
    #[inline]
    pub fn items(&self) -> Result<impl Iterator<Item = Self>, Error> {
        let (data, made): (_, &[Self]) = match self {
            Self::Json(view) if view.kind() == Kind::List => (*view, &[]),
            Self::List(items) => (View::NULL, items),
            other if other.is_empty() => (View::NULL, &[]),
            other => return Err(Error::expected(phrase!("a list", "una lista"), other)),
        };
        Ok(data.items().map(Self::Json).chain(made.iter().cloned()))
    }

    #[inline]
    pub fn equals(&self, other: &Value) -> bool {
        match (self.kind(), other.kind()) {
            (Kind::Text, Kind::Text) => same_text(&self.text(), &other.text()),
            _ => self.equals_across_kinds(other),
        }
    }

    fn equals_across_kinds(&self, other: &Value) -> bool {
        if self.is_empty() || other.is_empty() {
            return self.is_empty() && other.is_empty();
        }
        if self.kind() == Kind::Number || other.kind() == Kind::Number {
            return self.digits() == other.digits();
        }
        same_text(&self.text(), &other.text())
    }

    /// By number, however many digits. Nothing if a side is empty.
    pub fn compare(&self, other: &Value) -> Result<Option<Ordering>, Error> {
        if self.is_empty() || other.is_empty() {
            return Ok(None);
        }
        Ok(Some(decimal::compare(&self.numeric()?, &other.numeric()?)))
    }

    pub fn write_json(&self, out: &mut String) {
        match self {
            Self::Json(view) => drop(write!(out, "{view}")),
            Self::Text(text) => out.push_str(Json::from(&**text).view().source()),
            Self::Number(number) => decimal::write(*number, out),
            Self::List(items) => {
                out.push('[');
                for (position, item) in items.iter().enumerate() {
                    out.push_str(if position == 0 { "" } else { "," });
                    item.write_json(out);
                }
                out.push(']');
            }
        }
    }
}

fn write_joined<'a>(items: impl Iterator<Item = Value<'a>>, out: &mut String) {
    for (position, item) in items.enumerate() {
        out.push_str(if position == 0 { "" } else { ", " });
        item.write(out);
    }
}

impl<'a> FromIterator<Value<'a>> for Value<'a> {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        Self::List(Rc::new(items.into_iter().collect()))
    }
}

impl From<String> for Value<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl<'a> From<Option<View<'a>>> for Value<'a> {
    #[inline]
    fn from(view: Option<View<'a>>) -> Self {
        Self::Json(view.unwrap_or(View::NULL))
    }
}
