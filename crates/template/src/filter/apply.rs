//! What each filter does.

use std::{borrow::Cow, cmp::Ordering, ops::Range};

use cauce_json::{Kind, View};
use cauce_locale::{fold, phrase, same_text};
use rust_decimal::Decimal;

use super::{Comparison, Filter, Operand};
use crate::{
    Error, MAX_RENDERED_BYTES, Path, Scope, date,
    decimal::{self, Total},
    scope::{Item, within_limit},
    value::Value,
};

impl Filter {
    pub(crate) fn apply<'a>(
        &'a self,
        value: Value<'a>,
        scope: &'a Scope,
        item: Item<'a>,
    ) -> Result<Value<'a>, Error> {
        let (locale, zone) = (scope.setting.locale, &scope.setting.zone);
        Ok(match self {
            Self::Count => Value::Number(match &value {
                Value::List(items) => items.len().into(),
                _ => scope.items(&value)?.count().into(),
            }),
            Self::Sum(field) => Value::Number(sum(scope.items(&value)?, field.as_ref())?),
            Self::Where { field, comparison, value: wanted } => {
                select(scope.items(&value)?, field, *comparison, &scope.text(wanted, item)?)?
            }
            Self::First => scope.items(&value)?.next().unwrap_or(Value::ABSENT),
            Self::Last => scope.items(&value)?.last().unwrap_or(Value::ABSENT),
            Self::Join(separator) => join(scope.items(&value)?, separator)?.into(),
            Self::Map(field) => scope.items(&value)?.map(|item| get(&item, field)).collect(),
            Self::Sort { field, descending } => {
                sort(scope.items(&value)?.collect(), field, *descending)
            }
            Self::Each(template) => {
                let render =
                    |item| scope.text(template, Some(&item)).map(|t| t.into_owned().into());
                scope.items(&value)?.map(render).collect::<Result<Value, Error>>()?
            }
            Self::Get(field) => get(&value, field),
            Self::Default(text) if value.is_empty() => Value::Text(scope.text(text, item)?),
            Self::Default(_) => value,
            Self::Label(labels) => {
                let text = |text: &'a String| Value::Text(text.into());
                let label = labels.iter().find(|(key, _)| value.equals(&text(key)));
                label.map_or(value, |(_, label)| text(label))
            }
            Self::Plural { one, many } => {
                let is_one = value.digits().is_some_and(|digits| digits == "1");
                Value::Text(if is_one { one.into() } else { many.into() })
            }

            // What is absent stays absent, so that a later `default` or a null can stand in.
            _ if value.kind() == Kind::Null => value,
            Self::Upper => scope.read(&value)?.to_uppercase().into(),
            Self::Lower => scope.read(&value)?.to_lowercase().into(),
            Self::Digits => {
                scope.read(&value)?.chars().filter(char::is_ascii_digit).collect::<String>().into()
            }
            Self::Slice { from, to } if value.kind() == Kind::List => {
                let range = range(*from, *to, scope.items(&value)?.count());
                scope.items(&value)?.skip(range.start).take(range.len()).collect()
            }
            Self::Slice { from, to } => {
                let text = scope.read(&value)?;
                let range = range(*from, *to, text.chars().count());
                text.chars().skip(range.start).take(range.len()).collect::<String>().into()
            }
            Self::Replace { pattern, replacement } => {
                let text = scope.read(&value)?;
                let work = &mut scope.pattern_work.borrow_mut();
                let replaced = pattern.replace_all(&text, replacement, MAX_RENDERED_BYTES, work)?;
                if replaced == text { value } else { replaced.into() }
            }

            _ if value.is_empty() => value,
            Self::Money { decimals } => decimal::money(value.decimal()?, *decimals, locale).into(),
            Self::Date(style) => {
                date::moment(&value, zone).map_or(value, |time| style.format(time, locale).into())
            }
            Self::Number if value.kind() == Kind::Number => value,
            Self::Number => match decimal::read_local(&value.text(), locale) {
                Some(plain) if value.kind() == Kind::Text => Value::Number(decimal::parse(&plain)?),
                _ => {
                    return Err(Error::expected(
                        phrase!(
                            "a number as the locale writes it",
                            "un número como se escribe en la región"
                        ),
                        &value,
                    ));
                }
            },
            Self::AddDays(days) => days.with(scope, item, |days| {
                let whole = i64::try_from(days).ok().filter(|_| days.is_integer());
                let days = whole.ok_or_else(|| {
                    Error::expected(phrase!("whole days", "días enteros"), &Value::Number(days))
                })?;
                Ok(date::add_days(date::day(&value, zone)?, days)?.to_string().into())
            })?,
            Self::Plus(operand) => operand.combine(&value, scope, item, decimal::add)?,
            Self::Minus(operand) => {
                operand.combine(&value, scope, item, |a, b| decimal::add(a, -b))?
            }
            Self::Times(operand) => operand.combine(&value, scope, item, decimal::multiply)?,
        })
    }
}

impl Operand {
    /// An empty operand gives an absent result: taking it for zero would be a guess.
    fn with<'a>(
        &self,
        scope: &Scope,
        item: Item,
        operation: impl FnOnce(Decimal) -> Result<Value<'a>, Error>,
    ) -> Result<Value<'a>, Error> {
        let operand = match self {
            Self::Number(number) => Value::Number(*number),
            Self::Variable(variable) => scope.evaluate(variable, item)?,
        };
        if operand.is_empty() { Ok(Value::ABSENT) } else { operation(operand.decimal()?) }
    }

    fn combine<'a>(
        &self,
        value: &Value,
        scope: &Scope,
        item: Item,
        operation: fn(Decimal, Decimal) -> Result<Decimal, Error>,
    ) -> Result<Value<'a>, Error> {
        let left = value.decimal()?;
        self.with(scope, item, |right| operation(left, right).map(Value::Number))
    }
}

fn get<'a>(value: &Value<'a>, field: &Path) -> Value<'a> {
    field.field_of(value).filter(|_| value.kind() == Kind::Object).into()
}

#[inline(never)]
fn select<'a>(
    items: impl Iterator<Item = Value<'a>>,
    field: &Path,
    comparison: Comparison,
    wanted: &str,
) -> Result<Value<'a>, Error> {
    let (mut kept, mut failure) = (Vec::new(), None);
    items.for_each(|item| {
        let found = field.field_of(&item);
        let holds = match found.and_then(View::as_plain_text) {
            Some(text) if comparison == Comparison::Equal => {
                found.is_some_and(|it| it.is_text(wanted)) || same_text(text, wanted)
            }
            _ => comparison
                .holds(&found.into(), &Value::Text(wanted.into()))
                .unwrap_or_else(|error| failure.replace(error).is_some()),
        };
        if holds {
            kept.push(item);
        }
    });
    failure.map_or(Ok(Value::List(kept.into())), Err)
}

#[inline(never)]
fn sum<'a>(items: impl Iterator<Item = Value<'a>>, field: Option<&Path>) -> Result<Decimal, Error> {
    let (mut total, mut has_items, mut has_field) = (Total::default(), false, false);
    for item in items {
        has_items = true;
        let entry = match field.map(|field| field.field_of(&item)) {
            None => item,
            Some(Some(found)) => Value::Json(found),
            Some(None) => continue,
        };
        has_field = true;
        if !entry.is_empty() {
            total.add(&entry)?;
        }
    }
    match field {
        Some(field) if has_items && !has_field => Err(Error::NoSuchField(field.to_string())),
        _ => total.finish(),
    }
}

fn join<'a>(items: impl Iterator<Item = Value<'a>>, separator: &str) -> Result<String, Error> {
    let mut text = String::new();
    for (position, item) in items.enumerate() {
        text.push_str(if position == 0 { "" } else { separator });
        item.write(&mut text);
        within_limit(&text)?;
    }
    Ok(text)
}

fn sort<'a>(items: Vec<Value<'a>>, field: &Path, descending: bool) -> Value<'a> {
    let keys: Vec<Value> = items.iter().map(|item| field.field_of(item).into()).collect();
    let numbers: Option<Vec<_>> = keys.iter().map(Value::digits).collect();
    let order: fn(&str, &str) -> Ordering =
        if numbers.is_some() { decimal::compare } else { Ord::cmp };
    // `ñ` goes between `n` and `o`.
    let alphabetical = |key: &Value| Cow::Owned(fold(&key.text()).replace('ñ', "n\u{7f}"));
    let keys = numbers.unwrap_or_else(|| keys.iter().map(alphabetical).collect());
    let mut pairs: Vec<_> = keys.into_iter().zip(items).collect();
    pairs.sort_by(|(a, _), (b, _)| if descending { order(b, a) } else { order(a, b) });
    pairs.into_iter().map(|(_, item)| item).collect()
}

fn range(from: isize, to: isize, length: usize) -> Range<usize> {
    let place = |position: isize| match usize::try_from(position) {
        Ok(position) => position.min(length),
        Err(_) => length.saturating_add_signed(position),
    };
    place(from)..place(to).max(place(from))
}
