//! Running filters backwards: from what an expression should give, to what its path should hold.

use cauce_template::{Comparison, Expression, Filter, Operand, Scope, Setting, Template, read_day};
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
                let passing = passing.unwrap_or_default().under(field);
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
