//! Conditions: how they are written, and when they hold.

use std::cmp::Ordering;

use cauce_json::{Json, Kind};
use cauce_locale::{Phrase, fold, phrase};
use cauce_pattern::Pattern;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use crate::{
    Comparison, Error, Scope, Structure, SyntaxError, Template, date, error::Parsed, filter,
    scope::Item, value::Value,
};

/// Compiling a pattern costs about as much as visiting this many items.
const STEPS_TO_COMPILE: usize = 1_000;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(from = "Written")]
#[schemars(with = "Written")]
pub enum Condition {
    And(Vec<Condition>),
    Or(Vec<Condition>),
    Not(Box<Condition>),
    Test {
        subject: Template,
        test: Test,
    },
    /// Half written, as it is while someone draws it.
    Incomplete(Box<SyntaxError>),
}

#[derive(Clone, Debug)]
pub enum Test {
    Compare(Comparison, Structure),
    Contains(Structure),
    In(Structure),
    Matches(Result<Pattern, Box<SyntaxError>>),
    /// A pattern with markers, which can only be compiled once they are filled.
    MatchesRendered(Template),
    Empty,
    NotEmpty,
    /// `before`, `on` or `after`.
    Day(Ordering, Structure),
    Some(Box<Condition>),
    Every(Box<Condition>),
}

/// Either `var` and `op` (with `value` or `where`), or one of `and`, `or` and `not`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a condition")]
#[schemars(rename = "Condition")]
struct Written {
    /// The inside of a marker, filters included: `customer.invoices | count`.
    var: Option<String>,
    op: Option<Operator>,
    /// A literal or a template. Dates may be `today`, `today+3d` or `today-30d`.
    #[serde(default, deserialize_with = "null_included")]
    value: Option<Json>,
    /// For `some` and `every`: what each `item` is tested for.
    r#where: Option<Box<Condition>>,
    and: Option<Vec<Condition>>,
    or: Option<Vec<Condition>>,
    not: Option<Box<Condition>>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Operator {
    Eq,
    Ne,
    Gt,
    Gte,
    Lt,
    Lte,
    Contains,
    In,
    Matches,
    Empty,
    NotEmpty,
    Before,
    After,
    On,
    Some,
    Every,
}

fn null_included<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Json>, D::Error> {
    Json::deserialize(deserializer).map(Some)
}

impl From<Written> for Condition {
    fn from(Written { var, op, value, r#where, and, or, not }: Written) -> Self {
        let condition = match (var.zip(op), and, or, not) {
            (Some((var, op)), None, None, None) => op
                .test(value, r#where)
                .map(|test| Self::Test { subject: Template::expression(&var), test }),
            (None, Some(all), None, None) => Ok(Self::And(all)),
            (None, None, Some(any), None) => Ok(Self::Or(any)),
            (None, None, None, Some(opposite)) => Ok(Self::Not(opposite)),
            _ => Err(phrase!(
                "a condition has either `var` and `op`, or one of `and`, `or` and `not`",
                "una condición lleva `var` y `op`, o bien uno solo de `and`, `or` y `not`"
            )),
        };
        condition.unwrap_or_else(|message| Self::Incomplete(SyntaxError::new(0..0, message)))
    }
}

impl Operator {
    fn test(self, value: Option<Json>, each: Option<Box<Condition>>) -> Result<Test, Phrase> {
        let no_value =
            || phrase!("this condition needs a `value`", "a esta condición le falta el valor");
        let value = value.ok_or_else(no_value);
        let operand = value.clone().map(Structure::from);
        let each = each.ok_or_else(|| {
            phrase!("this condition needs a `where`", "falta qué debe cumplir cada elemento")
        });
        Ok(match self {
            Self::Eq => Test::Compare(Comparison::Equal, operand?),
            Self::Ne => Test::Compare(Comparison::NotEqual, operand?),
            Self::Gt => Test::Compare(Comparison::Greater, operand?),
            Self::Gte => Test::Compare(Comparison::GreaterOrEqual, operand?),
            Self::Lt => Test::Compare(Comparison::Less, operand?),
            Self::Lte => Test::Compare(Comparison::LessOrEqual, operand?),
            Self::Contains => Test::Contains(operand?),
            Self::In => Test::In(operand?),
            Self::Matches => match crate::as_text(value?.view()) {
                source if source.contains("{{") => Test::MatchesRendered(Template::new(&source)),
                source => Test::Matches(compile(&source)),
            },
            Self::Empty => Test::Empty,
            Self::NotEmpty => Test::NotEmpty,
            Self::Before => Test::Day(Ordering::Less, operand?),
            Self::After => Test::Day(Ordering::Greater, operand?),
            Self::On => Test::Day(Ordering::Equal, operand?),
            Self::Some => Test::Some(each?),
            Self::Every => Test::Every(each?),
        })
    }
}

fn compile(pattern: &str) -> Parsed<Pattern> {
    filter::pattern(pattern, 0..pattern.len())
}

impl Scope<'_> {
    pub fn test(&self, condition: &Condition) -> Result<bool, Error> {
        self.holds(condition, None)
    }

    fn holds(&self, condition: &Condition, item: Item) -> Result<bool, Error> {
        match condition {
            Condition::And(all) => all_of(all, |each| self.holds(each, item)),
            Condition::Or(any) => any_of(any, |each| self.holds(each, item)),
            Condition::Not(opposite) => Ok(!self.holds(opposite, item)?),
            Condition::Test { subject, test } => self
                .passes(self.value(subject, item)?, test, item)
                .map_err(|error| error.inside(subject.source())),
            Condition::Incomplete(error) => Err(error.clone().into()),
        }
    }

    fn passes(&self, subject: Value, test: &Test, item: Item) -> Result<bool, Error> {
        match test {
            Test::Compare(comparison, value) => {
                comparison.holds(&subject, &self.operand(value, item)?)
            }
            Test::Contains(value) => match self.operand(value, item)? {
                value if value.is_empty() || subject.is_empty() => Ok(false),
                value if subject.kind() == Kind::List => self.has(subject, &value),
                _ if subject.kind() == Kind::Object => Err(Error::expected(
                    phrase!("a list or a text", "una lista o un texto"),
                    &subject,
                )),
                value => Ok(fold(&self.read(&subject)?).contains(&fold(&value.text()))),
            },
            Test::In(list) => self.has(self.operand(list, item)?, &subject),
            Test::Matches(pattern) => self.matches(pattern.as_ref().map_err(Box::clone)?, &subject),
            Test::MatchesRendered(pattern) => {
                let source = self.text(pattern, item)?;
                self.spend(STEPS_TO_COMPILE)?;
                self.matches(&compile(&source)?, &subject)
            }
            Test::Empty => Ok(subject.is_empty()),
            Test::NotEmpty => Ok(!subject.is_empty()),
            Test::Day(wanted, value) => match self.operand(value, item)? {
                value if value.is_empty() || subject.is_empty() => Ok(false),
                value => {
                    let day = date::read_day(&value.text(), self.setting);
                    let day =
                        day.ok_or_else(|| Error::expected(phrase!("a date", "una fecha"), &value))?;
                    Ok(date::day(&subject, &self.setting.zone)?.cmp(&day) == *wanted)
                }
            },
            _ if subject.is_empty() && subject.kind() != Kind::List => Ok(false),
            Test::Some(each) => any_of(self.items(&subject)?, |item| self.holds(each, Some(&item))),
            Test::Every(each) => {
                all_of(self.items(&subject)?, |item| self.holds(each, Some(&item)))
            }
        }
    }

    fn matches(&self, pattern: &Pattern, subject: &Value) -> Result<bool, Error> {
        Ok(pattern.is_match(&self.read(subject)?, &mut self.pattern_work.borrow_mut())?)
    }

    fn has(&self, list: Value, wanted: &Value) -> Result<bool, Error> {
        Ok(self.items(&list)?.any(|item| item.equals(wanted)))
    }
}

fn any_of<T>(
    items: impl IntoIterator<Item = T>,
    test: impl Fn(T) -> Result<bool, Error>,
) -> Result<bool, Error> {
    items.into_iter().map(test).find(|result| !matches!(result, Ok(false))).unwrap_or(Ok(false))
}

fn all_of<T>(
    items: impl IntoIterator<Item = T>,
    test: impl Fn(T) -> Result<bool, Error>,
) -> Result<bool, Error> {
    items.into_iter().map(test).find(|result| !matches!(result, Ok(true))).unwrap_or(Ok(true))
}
