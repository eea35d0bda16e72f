//! What a template reads and what is wrong with it, for a checker.

use cauce_json::Kind;
use cauce_locale::{Phrase, phrase};

use crate::{
    Comparison, Condition, Expression, Filter, Operand, Part, RESERVED, Setting, Structure,
    SyntaxError, Template, Test, read_day, value::Value,
};

pub struct Mention<'a> {
    /// The dotted path of the text in its file, such as `params.dni` or `if.and.0.var`.
    pub field: String,
    pub what: What<'a>,
}

pub enum What<'a> {
    /// `needed` unless emptiness is provided for, by a `default` or by being tested.
    Variable {
        expression: &'a Expression,
        needed: bool,
    },
    BadTemplate(&'a SyntaxError),
    BadPattern(&'a SyntaxError),
    /// A literal that would be an error whenever it is compared.
    BadValue(Phrase),
}

pub type Mentions<'a> = Vec<Mention<'a>>;

pub trait Inspect {
    /// Adds what this mentions, in order. `has_item` says whether `item` names anything here.
    fn mention<'a>(&'a self, field: &str, has_item: bool, found: &mut Mentions<'a>);
}

fn add<'a>(found: &mut Mentions<'a>, field: &str, what: What<'a>) {
    found.push(Mention { field: field.to_owned(), what });
}

/// Says that the mentions from this one on provide for an empty value.
pub fn not_needed(mentions: &mut Mentions, from: usize) {
    for mention in mentions.iter_mut().skip(from) {
        if let What::Variable { needed, .. } = &mut mention.what {
            *needed = false;
        }
    }
}

impl Inspect for Template {
    fn mention<'a>(&'a self, field: &str, has_item: bool, found: &mut Mentions<'a>) {
        if let Some(error) = self.error() {
            add(found, field, What::BadTemplate(error));
        }
        for part in self.parts() {
            if let Part::Marker(expression) = part {
                expression.mention(field, has_item, found);
            }
        }
    }
}

impl Inspect for Expression {
    fn mention<'a>(&'a self, field: &str, has_item: bool, found: &mut Mentions<'a>) {
        let (root, first) = (self.path.root.as_str(), found.len());
        if !RESERVED.contains(&root) || (root == "item" && !has_item) {
            add(found, field, What::Variable { expression: self, needed: true });
        }
        for filter in &self.filters {
            match filter {
                Filter::Where { comparison, value, .. } => {
                    value.mention(field, has_item, found);
                    let flaw = value
                        .as_literal()
                        .and_then(|text| unordered(*comparison, text.to_owned().into()));
                    flaw.into_iter().for_each(|flaw| add(found, field, What::BadValue(flaw)));
                }
                Filter::Each(template) => template.mention(field, true, found),
                Filter::Default(template) => {
                    not_needed(found, first);
                    template.mention(field, has_item, found);
                }
                Filter::AddDays(Operand::Variable(operand))
                | Filter::Plus(Operand::Variable(operand))
                | Filter::Minus(Operand::Variable(operand))
                | Filter::Times(Operand::Variable(operand)) => {
                    operand.mention(field, has_item, found)
                }
                _ => {}
            }
        }
    }
}

impl Inspect for Structure {
    fn mention<'a>(&'a self, field: &str, has_item: bool, found: &mut Mentions<'a>) {
        match self {
            Self::Literal(_) => {}
            Self::Text(template) => template.mention(field, has_item, found),
            Self::List(items) => items.mention(field, has_item, found),
            Self::Object(fields) => {
                for (key, value) in fields {
                    value.mention(&format!("{field}.{key}"), has_item, found);
                }
            }
        }
    }
}

impl<T: Inspect> Inspect for Vec<T> {
    fn mention<'a>(&'a self, field: &str, has_item: bool, found: &mut Mentions<'a>) {
        for (position, each) in self.iter().enumerate() {
            each.mention(&format!("{field}.{position}"), has_item, found);
        }
    }
}

impl<T: Inspect> Inspect for Option<T> {
    fn mention<'a>(&'a self, field: &str, has_item: bool, found: &mut Mentions<'a>) {
        self.iter().for_each(|present| present.mention(field, has_item, found));
    }
}

impl Inspect for Condition {
    fn mention<'a>(&'a self, field: &str, has_item: bool, found: &mut Mentions<'a>) {
        let (first, inside) = (found.len(), |key: &str| format!("{field}.{key}"));
        match self {
            Self::And(all) => all.mention(&inside("and"), has_item, found),
            Self::Or(any) => any.mention(&inside("or"), has_item, found),
            Self::Not(opposite) => opposite.mention(&inside("not"), has_item, found),
            Self::Incomplete(error) => add(found, field, What::BadTemplate(error)),
            Self::Test { subject, test } => {
                subject.mention(&inside("var"), has_item, found);
                if let Some(flaw) = test.flaw() {
                    add(found, &inside("value"), What::BadValue(flaw));
                }
                match test {
                    Test::Compare(_, value)
                    | Test::Contains(value)
                    | Test::In(value)
                    | Test::Day(_, value) => {
                        value.mention(&inside("value"), has_item, found);
                    }
                    Test::Matches(Err(error)) => {
                        add(found, &inside("value"), What::BadPattern(error))
                    }
                    Test::MatchesRendered(value) => {
                        value.mention(&inside("value"), has_item, found)
                    }
                    Test::Some(each) | Test::Every(each) => {
                        each.mention(&inside("where"), true, found)
                    }
                    Test::Matches(Ok(_)) | Test::Empty | Test::NotEmpty => {}
                }
            }
        }
        not_needed(found, first);
    }
}

impl Test {
    /// What is wrong with its value, if that has no markers.
    fn flaw(&self) -> Option<Phrase> {
        match self {
            Self::Compare(comparison, value) => unordered(*comparison, literal(value)?),
            Self::In(value) => (literal(value)?.kind() != Kind::List)
                .then(|| phrase!("`in` takes a list of values", "`in` lleva una lista de valores")),
            Self::Day(_, value) => {
                let value = literal(value)?;
                let text = value.text();
                read_day(&text, &Setting::default()).is_none().then(|| {
                    phrase!(
                        "`{text}` is not a date; write it like 2027-03-10, today or today-30d",
                        "`{text}` no es una fecha; escríbela como 2027-03-10, today o today-30d"
                    )
                })
            }
            _ => None,
        }
    }
}

/// A single value with no markers. An empty one is never an error.
fn literal(structure: &Structure) -> Option<Value<'_>> {
    let value = match structure {
        Structure::Literal(json) => Value::Json(json.view()),
        Structure::Text(template) => Value::Text(template.as_literal()?.into()),
        Structure::List(_) | Structure::Object(_) => return None,
    };
    (!value.is_empty()).then_some(value)
}

/// Only numbers are greater or less.
fn unordered(comparison: Comparison, value: Value) -> Option<Phrase> {
    comparison.holds(&value, &value).is_err().then(|| {
        let text = value.text();
        phrase!(
            "`{text}` is not a number; write it like 1500.50",
            "`{text}` no es un número; escríbelo como 1500.50"
        )
    })
}
