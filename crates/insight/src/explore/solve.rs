//! What would have to change for a condition to come out the other way.

use std::cmp::Ordering;

use cauce_json::{Json, View};
use cauce_pattern::{Pattern, Work};
use cauce_template::{
    Comparison, Condition, Expression, Filter, Path, Scope, Setting, Structure, Template, Test,
    Variables,
};
use jiff::SignedDuration;

use super::{
    invert::{Inverter, Wish, compared, day},
    needs::marker,
    sketch::Sketch,
};

/// The values that a node read.
#[derive(Clone, Default)]
pub struct Seen<'a>(pub Vec<(&'a str, Json)>);

impl Variables for Seen<'_> {
    fn variable(&self, name: &str) -> Option<View<'_>> {
        self.0.iter().rfind(|(held, _)| *held == name).map(|(_, value)| value.view())
    }
}

/// How far a condition is from the result that is wanted.
#[derive(Default)]
pub struct Gap {
    /// How many of its tests must change.
    pub tests: usize,
    /// Alternatives, each of which should change one of them.
    pub wishes: Vec<Wish>,
}

impl Gap {
    /// Both are needed, so the first comes first.
    pub fn and(self, other: Self) -> Self {
        let tests = self.tests + other.tests;
        Self { tests, wishes: if self.tests > 0 { self.wishes } else { other.wishes } }
    }

    fn or(self, other: Self) -> Self {
        let (mut near, far) = if other.tests < self.tests { (other, self) } else { (self, other) };
        if near.tests > 0 {
            near.wishes.extend(far.wishes);
        }
        near
    }
}

#[derive(Clone, Copy)]
pub struct Solver<'a> {
    pub seen: &'a Seen<'a>,
    pub setting: &'a Setting,
}

impl Solver<'_> {
    pub fn holds(self, condition: &Condition) -> Option<bool> {
        Scope::new(self.seen, self.setting).test(condition).ok()
    }

    pub fn gap(self, condition: &Condition, wanted: bool) -> Gap {
        let hopeless = Gap { tests: 1, wishes: Vec::new() };
        match (condition, wanted) {
            _ if self.holds(condition) == Some(wanted) => Gap::default(),
            (Condition::Not(opposite), _) => self.gap(opposite, !wanted),
            (Condition::And(all), true) | (Condition::Or(all), false) => {
                all.iter().map(|each| self.gap(each, wanted)).fold(Gap::default(), Gap::and)
            }
            (Condition::And(any) | Condition::Or(any), _) => {
                any.iter().map(|each| self.gap(each, wanted)).reduce(Gap::or).unwrap_or(hopeless)
            }
            (Condition::Incomplete(_), _) => hopeless,
            (Condition::Test { subject, test }, _) => {
                let scope = Scope::new(self.seen, self.setting);
                let inverter = Inverter { scope: &scope, setting: self.setting };
                let mut gap = match test {
                    Test::Some(each) => self.among(inverter, subject, each, wanted, wanted),
                    Test::Every(each) => self.among(inverter, subject, each, wanted, !wanted),
                    _ => Gap { tests: 1, wishes: wishes(inverter, subject, test, wanted) },
                };
                let dates = subject.sole_marker().map(|it| self.dates(it, condition, wanted));
                gap.wishes.splice(..0, dates.into_iter().flatten());
                self.settle_clock(&mut gap.wishes, condition, wanted);
                gap
            }
        }
    }

    /// For `each` to give `wanted` for one item of a list, or else for all.
    fn among(
        self,
        inverter: Inverter,
        list: &Template,
        each: &Condition,
        wanted: bool,
        is_one_enough: bool,
    ) -> Gap {
        let Some(expression) = list.sole_marker() else { return Gap { tests: 1, wishes: vec![] } };
        let whole = |items| inverter.wish(expression, Sketch::List(items));
        let items = match inverter.value(list) {
            Sketch::List(items) if !items.is_empty() => items,
            _ => {
                let mut wishes = vec![whole(vec![Sketch::Any])];
                wishes.extend((!wanted).then(|| inverter.wish(expression, Sketch::NULL)));
                return Gap { tests: 100, wishes };
            }
        };
        // The item at `position` changes, or a copy of it is added.
        let gap_at = |position: usize, item: &Sketch, is_copy: bool| {
            let mut seen = self.seen.clone();
            seen.0.push(("item", item.to_json("")));
            let Gap { tests, wishes } = Solver { seen: &seen, ..self }.gap(each, wanted);
            let lift = |wish: Wish| {
                if wish.variable != "item" {
                    return wish;
                }
                let (mut items, mut item) = (items.clone(), item.clone());
                *item.place(&wish.path) = wish.value;
                items.splice(position + usize::from(is_copy)..=position, [item]);
                Wish { is_border: wish.is_border && !is_copy, ..whole(items) }
            };
            Gap { tests, wishes: wishes.into_iter().map(lift).collect() }
        };
        let gaps = items.iter().enumerate().map(|(position, item)| gap_at(position, item, false));
        let mut gap = if is_one_enough {
            let copy = items.last().map(|item| gap_at(items.len() - 1, item, true));
            gaps.rev().take(3).chain(copy).reduce(Gap::or).unwrap_or_default()
        } else {
            let mut gap = gaps.fold(Gap::default(), Gap::and);
            gap.wishes.push(whole(Vec::new()));
            gap
        };
        gap.tests = gap.tests.max(1);
        gap
    }

    /// A weekday or a month says too little to undo, so dates are tried until some work.
    fn dates(self, subject: &Expression, condition: &Condition, wanted: bool) -> Vec<Wish> {
        let Path { root, rest } = &subject.path;
        if is_clock(root) || !subject.filters.iter().any(|it| matches!(it, Filter::Date(_))) {
            return Vec::new();
        }
        let today = self.setting.today();
        let days = (0..=366).chain((1..=100).flat_map(|years| [366 * years, -366 * years]));
        let hours = (0..24).map(|hour| Sketch::text(&format!("{today}T{hour:02}:00:00")));
        let present = self.seen.variable(root).map(Sketch::of).unwrap_or_default();
        let works = |value: &Sketch| {
            let (mut whole, mut seen) = (present.clone(), self.seen.clone());
            *whole.place(rest) = value.clone();
            seen.0.push((root, whole.to_json(root)));
            Solver { seen: &seen, ..self }.holds(condition) == Some(wanted)
        };
        let wish =
            |value| Wish { variable: root.clone(), path: rest.clone(), value, is_border: false };
        days.map(|offset| day(today, offset)).chain(hours).filter(works).take(3).map(wish).collect()
    }

    /// No filter of the clock can be undone, so wishes about it give way to times that work.
    fn settle_clock(self, wishes: &mut Vec<Wish>, condition: &Condition, wanted: bool) {
        let is_clock = |wish: &Wish| is_clock(&wish.variable);
        let named = wishes.iter().filter(|wish| is_clock(wish)).map(|wish| {
            let noon = format!("{}T12:00:00Z", wish.value.as_text().unwrap_or_default());
            noon.parse().unwrap_or(self.setting.now)
        });
        let mut times: Vec<jiff::Timestamp> = named.collect();
        if times.is_empty() {
            return;
        }
        let hours = (1..24).chain((1..=366).map(|days| days * 24)).map(SignedDuration::from_hours);
        times.extend(hours.flat_map(|hours| self.setting.now.checked_add(hours)));
        let works = |now: &jiff::Timestamp| {
            let setting = Setting { now: *now, ..self.setting.clone() };
            Solver { setting: &setting, ..self }.holds(condition) == Some(wanted)
        };
        wishes.retain(|wish| !is_clock(wish));
        wishes.extend(times.into_iter().filter(works).take(3).map(|now| Wish {
            variable: "now".into(),
            path: Vec::new(),
            value: Sketch::text(&now.to_string()),
            is_border: false,
        }));
    }
}

fn is_clock(variable: &str) -> bool {
    matches!(variable, "now" | "today")
}

/// For the subject first, then for the other side if that is a variable.
fn wishes(inverter: Inverter, subject: &Template, test: &Test, wanted: bool) -> Vec<Wish> {
    let own = inverter.value(subject);
    let build = |it| Sketch::of(inverter.scope.build(it).unwrap_or_default().view());
    let (mut values, other): (_, Option<(&Structure, Vec<Sketch>)>) = match test {
        Test::Compare(comparison, value) => {
            let comparison = if wanted { *comparison } else { opposite(*comparison) };
            let mirrored = compared(mirror(comparison), &own);
            (compared(comparison, &build(value)), Some((value, mirrored)))
        }
        Test::Day(order, value) => {
            let days = |of: &Sketch, order| days(inverter, of, order, wanted);
            (days(&build(value), *order), Some((value, days(&own, order.reverse()))))
        }
        Test::Contains(value) => {
            let part = build(value);
            let inverse = containing(&own, &part, wanted);
            let mirrored = compared(equality(wanted), own.field("0").unwrap_or(&own));
            (inverse, Some((value, mirrored)))
        }
        Test::In(list) => {
            let items = match build(list) {
                Sketch::List(items) => items,
                _ => Vec::new(),
            };
            let each = items.iter().flat_map(|item| compared(equality(wanted), item));
            let lists = containing(&Sketch::List(items.clone()), &own, wanted);
            (each.take(24).collect(), Some((list, lists)))
        }
        Test::Matches(pattern) => (matching(pattern.as_ref().ok(), &own, wanted), None),
        Test::MatchesRendered(source) => {
            let pattern = Pattern::new(&inverter.scope.render(source).unwrap_or_default());
            (matching(pattern.as_ref().ok(), &own, wanted), None)
        }
        Test::Empty | Test::NotEmpty if matches!(test, Test::Empty) == wanted => {
            let is_list = matches!(own, Sketch::List(_));
            (vec![if is_list { Sketch::List(Vec::new()) } else { Sketch::NULL }], None)
        }
        _ => (vec![Sketch::Any], None),
    };
    // Most tests are false of an empty value.
    values.push(if own == Sketch::NULL { Sketch::Any } else { Sketch::NULL });
    let has_border =
        matches!(test, Test::Day(..)) || matches!(test, Test::Compare(it, _) if mirror(*it) != *it);
    let mut wishes = Vec::new();
    let other = other.map(|(side, values)| (marker(side), values));
    for (side, values) in [(subject.sole_marker(), values)].into_iter().chain(other) {
        for (side, value) in values.into_iter().filter_map(|value| side.zip(Some(value))) {
            wishes.extend(inverter.wish_in_place(side, value.clone()));
            wishes.push(inverter.wish(side, value));
        }
    }
    wishes.iter_mut().take(1).for_each(|wish| wish.is_border = has_border);
    wishes
}

fn days(inverter: Inverter, other: &Sketch, order: Ordering, wanted: bool) -> Vec<Sketch> {
    let offsets = [0, order as i64, -(order as i64), 1, -1].into_iter();
    let fitting = offsets.filter(|offset| (offset.cmp(&0) == order) == wanted);
    let from = inverter.day(&other.as_text().unwrap_or_default());
    fitting.take(2).map(|offset| day(from, offset)).collect()
}

fn containing(whole: &Sketch, part: &Sketch, wanted: bool) -> Vec<Sketch> {
    match (whole, wanted) {
        (Sketch::List(items), true) => {
            vec![Sketch::List(items.iter().chain([part]).cloned().collect())]
        }
        (Sketch::List(items), false) => {
            vec![Sketch::List(items.iter().filter(|item| *item != part).cloned().collect())]
        }
        (_, true) => spliced(whole, &part.as_text().unwrap_or_default()),
        (_, false) => unlike(whole),
    }
}

fn matching(pattern: Option<&Pattern>, own: &Sketch, wanted: bool) -> Vec<Sketch> {
    let Some(pattern) = pattern else { return Vec::new() };
    let mut texts = match wanted {
        true => pattern.examples().take(4).flat_map(|text| spliced(own, &text)).collect(),
        false => unlike(own),
    };
    let work = &mut Work::default();
    texts.retain(|text| pattern.is_match(&text.as_text().unwrap_or_default(), work) == Ok(wanted));
    texts
}

/// The part alone, then inside the present text, which may be what keeps it an id or an address.
fn spliced(whole: &Sketch, part: &str) -> Vec<Sketch> {
    let whole = whole.as_text().unwrap_or_default();
    let (length, own) = (whole.chars().count(), part.chars().count());
    let head: String = whole.chars().take(length.saturating_sub(own)).collect();
    let tail: String = whole.chars().skip(own).collect();
    let texts = [
        part.to_owned(),
        format!("{whole} {part}"),
        format!("{part}{tail}"),
        format!("{head}{part}"),
        format!("{part:6<length$}"),
        format!("{part:6<length$}6"),
        format!("a{part}"),
        format!("a@{part}"),
        format!("a{part}.com"),
    ];
    texts.iter().map(|text| Sketch::text(text)).collect()
}

fn unlike(own: &Sketch) -> Vec<Sketch> {
    let own = own.as_text().unwrap_or_default();
    let texts = ["other", "7", "-", &format!("7{own}"), &format!("{own}7")];
    texts.map(Sketch::text).into()
}

fn equality(wanted: bool) -> Comparison {
    if wanted { Comparison::Equal } else { Comparison::NotEqual }
}

fn opposite(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Equal => Comparison::NotEqual,
        Comparison::NotEqual => Comparison::Equal,
        Comparison::Greater => Comparison::LessOrEqual,
        Comparison::GreaterOrEqual => Comparison::Less,
        Comparison::Less => Comparison::GreaterOrEqual,
        Comparison::LessOrEqual => Comparison::Greater,
    }
}

/// The same relation, seen from its other side.
fn mirror(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Greater => Comparison::Less,
        Comparison::GreaterOrEqual => Comparison::LessOrEqual,
        Comparison::Less => Comparison::Greater,
        Comparison::LessOrEqual => Comparison::GreaterOrEqual,
        same => same,
    }
}
