//! The filters: what they are, how they are written and what they do.

mod apply;
mod parse;

use std::cmp::Ordering;

use cauce_pattern::Pattern;
pub(crate) use parse::{not_a_path, path, pattern};
use rust_decimal::Decimal;

use crate::{DateStyle, Error, Expression, Path, Template, value::Value};

/// Each filter's name, with an example of its use.
pub const FILTERS: [(&str, &str); 25] = [
    ("count", "count"),
    ("sum", "sum:amount"),
    ("where", "where:status=overdue"),
    ("first", "first"),
    ("last", "last"),
    ("join", "join:, "),
    ("money", "money:2"),
    ("date", "date:long"),
    ("addDays", "addDays:30"),
    ("label", "label:paid=Pagada,overdue=Vencida"),
    ("upper", "upper"),
    ("lower", "lower"),
    ("digits", "digits"),
    ("slice", "slice:0:3"),
    ("replace", r"replace:^0(\d+)$:$1"),
    ("default", "default:cliente"),
    ("get", "get:amount"),
    ("map", "map:id"),
    ("sort", "sort:due:desc"),
    ("each", r#"each:"{{item.id}}""#),
    ("plural", "plural:factura:facturas"),
    ("number", "number"),
    ("plus", "plus:1"),
    ("minus", "minus:discount"),
    ("times", "times:1.21"),
];

#[derive(Clone, Debug)]
pub enum Filter {
    Count,
    Sum(Option<Path>),
    Where { field: Path, comparison: Comparison, value: Template },
    First,
    Last,
    Join(String),
    Money { decimals: u32 },
    Date(DateStyle),
    AddDays(Operand),
    Label(Vec<(String, String)>),
    Upper,
    Lower,
    Digits,
    Slice { from: isize, to: isize },
    Replace { pattern: Pattern, replacement: String },
    Default(Template),
    Get(Path),
    Map(Path),
    Sort { field: Path, descending: bool },
    Each(Template),
    Plural { one: String, many: String },
    Number,
    Plus(Operand),
    Minus(Operand),
    Times(Operand),
}

#[derive(Clone, Debug)]
pub enum Operand {
    Number(Decimal),
    Variable(Box<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Greater,
    GreaterOrEqual,
    Less,
    LessOrEqual,
}

impl Comparison {
    #[inline]
    pub(crate) fn holds(self, left: &Value, right: &Value) -> Result<bool, Error> {
        let wanted: fn(Ordering) -> bool = match self {
            Self::Equal => return Ok(left.equals(right)),
            Self::NotEqual => return Ok(!left.equals(right)),
            Self::Greater => Ordering::is_gt,
            Self::GreaterOrEqual => Ordering::is_ge,
            Self::Less => Ordering::is_lt,
            Self::LessOrEqual => Ordering::is_le,
        };
        Ok(left.compare(right)?.is_some_and(wanted))
    }
}
