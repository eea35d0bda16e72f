//! Running filters backwards: from what an expression should give, to what its path should hold.

use cauce_template::{
    Comparison, Expression, Filter, Operand, Path, Scope, Setting, Template, as_text, read_day,
};
use jiff::{Span, civil::Date};
use rust_decimal::Decimal;

use super::{
    needs,
    sketch::{LONGEST_LIST, Sketch},
};

/// A value that a variable, or a part of it, should have.
#[derive(Clone, Debug, PartialEq)]
pub struct Wish {
    pub variable: String,
    pub path: Vec<String>,
    pub value: Sketch,
    /// It is the nearest value on its side of a limit.
    pub is_border: bool,
}

#[derive(Clone, Copy)]
pub struct Inverter<'a> {
    pub scope: &'a Scope<'a>,
    pub setting: &'a Setting,
}

impl Inverter<'_> {
    /// Filters lose information, so this is a guess for a run to confirm.
    pub fn wish(self, expression: &Expression, result: Sketch) -> Wish {
        let filters = expression.filters.iter().rev();
        Wish {
            variable: expression.path.root.clone(),
            path: expression.path.rest.clone(),
            value: filters.fold(result, |result, filter| self.undo(filter, result)),
            is_border: false,
        }
    }

    /// Changes only the part of the present value that the expression looks at, so that what other
    /// tests need of the rest, and the form of an id, are kept.
    pub fn wish_in_place(self, expression: &Expression, result: Sketch) -> Option<Wish> {
        let present = self.value(&Template::expression(&expression.path.to_string()));
        let is_slice = matches!(expression.filters.last(), Some(Filter::Slice { .. }));
        let (part, mut wish) = (result.as_text(), self.wish(expression, result));
        let filter = if is_slice { expression.filters.last() } else { expression.filters.first() };
        wish.value = match (filter?, present, wish.value) {
            (Filter::Slice { from, .. }, Sketch::Leaf(whole), _) => {
                let mut letters: Vec<_> = as_text(whole.view()).chars().collect();
                let start = if *from < 0 {
                    letters.len().checked_add_signed(*from)?
                } else {
                    from.unsigned_abs()
                };
                letters.iter_mut().skip(start).zip(part?.chars()).for_each(|(old, new)| *old = new);
                Sketch::text(&String::from_iter(letters))
            }
            (filter, Sketch::List(mut items), Sketch::List(mut wished)) if items.len() > 1 => {
                let mut item = wished.pop()?;
                let (position, path) = match filter {
                    Filter::First => (0, None),
                    Filter::Last => (items.len() - 1, None),
                    Filter::Sum(field) => (0, Some(Vec::from_iter(field.iter().flat_map(steps)))),
                    _ => return None,
                };
                if let Some(path) = path {
                    let mut others =
                        items.iter().skip(1).filter_map(|it| it.get(&path)?.as_number());
                    let rest =
                        others.try_fold(item.get(&path)?.as_number()?, Decimal::checked_sub)?;
                    *item.place(&path) = Sketch::number(rest);
                }
                item.fill(items.get(position)?);
                *items.get_mut(position)? = item;
                Sketch::List(items)
            }
            _ => return None,
        };
        Some(wish)
    }

    fn undo(self, filter: &Filter, result: Sketch) -> Sketch {
        let text = result.as_text().unwrap_or_default();
        let number = result.as_number();
        let calculate = |operand: &Operand, undo: fn(Decimal, Decimal) -> Option<Decimal>| {
            let before = number.zip(self.operand(operand)).and_then(|(it, by)| undo(it, by));
            Sketch::number(before.unwrap_or(needs::AMOUNT))
        };
        match filter {
            Filter::Count => {
                let count = number.map_or(Ok(1), |it| usize::try_from(it.ceil())).unwrap_or(0);
                Sketch::List(vec![Sketch::Any; count.min(LONGEST_LIST)])
            }
            Filter::Sum(field) => {
                let total = Sketch::number(number.unwrap_or(needs::AMOUNT));
                Sketch::List(vec![field.iter().fold(total, Sketch::under)])
            }
            Filter::Where { field, comparison, value } => {
                let limit = self.scope.render(value).unwrap_or_default();
                let passing = compared(*comparison, &literal(&limit)).into_iter().next();
                let passing =
                    passing.filter(|_| !limit.is_empty()).unwrap_or_default().under(field);
                each_item(result, &|mut item| {
                    item.fill(&passing);
                    item
                })
            }
            Filter::Map(field) => each_item(result, &|item| item.under(field)),
            Filter::Sort { field, .. } => each_item(result, &|mut item| {
                item.fill(&Sketch::Any.under(field));
                item
            }),
            Filter::Each(template) => each_item(result, &|_| needs::of_item(self, template)),
            Filter::First | Filter::Last | Filter::Join(_) if result == Sketch::NULL => {
                Sketch::List(Vec::new())
            }
            Filter::First | Filter::Last | Filter::Join(_) => Sketch::List(vec![result]),
            Filter::Get(field) => result.under(field),
            Filter::Label(labels) => {
                let is_wanted = |label: &String| result == Sketch::Any || *label == text;
                let key = labels.iter().find(|(_, label)| is_wanted(label));
                key.map_or(result.clone(), |(key, _)| literal(key))
            }
            Filter::Plural { one, .. } => Sketch::number((if *one == text { 1 } else { 2 }).into()),
            Filter::Slice { from, .. } if *from > 0 && !text.is_empty() => {
                Sketch::text(&("1".repeat(from.unsigned_abs().min(LONGEST_LIST)) + &text))
            }
            _ if result == Sketch::NULL => result,
            Filter::Money { decimals } if number.is_none() => {
                let digits = text.replace(|it: char| !it.is_ascii_digit() && it != '-', "").parse();
                let amount = digits.ok().and_then(|it| Decimal::try_new(it, *decimals).ok());
                Sketch::number(amount.unwrap_or(needs::AMOUNT))
            }
            Filter::Money { .. } | Filter::Number => {
                Sketch::number(number.unwrap_or(needs::AMOUNT))
            }
            Filter::Digits if result == Sketch::Any => Sketch::text(needs::DIGITS),
            Filter::Date(_) => day(self.day(&text), 0),
            Filter::AddDays(days) => {
                let days = self.operand(days).and_then(|days| i64::try_from(-days).ok());
                day(self.day(&text), days.unwrap_or_default())
            }
            Filter::Plus(operand) => calculate(operand, Decimal::checked_sub),
            Filter::Minus(operand) => calculate(operand, Decimal::checked_add),
            Filter::Times(operand) => calculate(operand, Decimal::checked_div),
            _ => result,
        }
    }

    fn operand(self, operand: &Operand) -> Option<Decimal> {
        match operand {
            Operand::Number(number) => Some(*number),
            Operand::Variable(it) => self.value(&Template::expression(&it.source)).as_number(),
        }
    }

    pub fn value(self, template: &Template) -> Sketch {
        Sketch::of(self.scope.value_of(template).unwrap_or_default().view())
    }

    /// Today, if the text names no day.
    pub fn day(self, text: &str) -> Date {
        read_day(text, self.setting).unwrap_or_else(|| self.setting.today())
    }
}

fn steps(path: &Path) -> impl Iterator<Item = String> {
    [&path.root].into_iter().chain(&path.rest).cloned()
}

pub fn day(from: Date, days: i64) -> Sketch {
    let moved = Span::new().try_days(days).and_then(|span| from.checked_add(span));
    Sketch::text(&moved.unwrap_or(from).to_string())
}

/// A filter's argument, as an API would write it.
fn literal(text: &str) -> Sketch {
    let as_number = Sketch::text(text).as_number().filter(|number| number.to_string() == text);
    match text {
        "true" | "false" => Sketch::Leaf((text == "true").into()),
        _ => as_number.map_or_else(|| Sketch::text(text), Sketch::number),
    }
}

fn each_item(list: Sketch, change: &dyn Fn(Sketch) -> Sketch) -> Sketch {
    Sketch::List(match list {
        Sketch::List(items) => items.into_iter().map(change).collect(),
        Sketch::Any => vec![change(Sketch::Any)],
        _ => Vec::new(),
    })
}

/// Values that stand in this relation to another, the nearest whole step first.
pub fn compared(comparison: Comparison, other: &Sketch) -> Vec<Sketch> {
    let near = |hundredths: &[i64]| {
        let Some(limit) = other.as_number() else { return vec![Sketch::number(needs::AMOUNT)] };
        let moved = hundredths.iter().filter_map(|by| limit.checked_add(Decimal::new(*by, 2)));
        moved.map(Sketch::number).collect()
    };
    let text = other.as_text().unwrap_or_default();
    match comparison {
        Comparison::Equal => vec![other.clone()],
        Comparison::NotEqual if other.as_number().is_some() => near(&[100, -100, 1]),
        Comparison::NotEqual => match &*text {
            "true" | "false" => vec![Sketch::Leaf((text == "false").into())],
            "" => vec![Sketch::Any],
            _ => vec![Sketch::text(if text == "other" { "another" } else { "other" })],
        },
        Comparison::Greater => near(&[100, 1]),
        Comparison::GreaterOrEqual => near(&[0, 100]),
        Comparison::Less => near(&[-100, -1]),
        Comparison::LessOrEqual => near(&[0, -100]),
    }
}
