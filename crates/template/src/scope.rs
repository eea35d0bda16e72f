//! Evaluates templates against variables, within a budget.

use std::{
    borrow::Cow,
    cell::{Cell, RefCell},
};

use cauce_json::{Json, Kind, Values, View};
use cauce_locale::{Locale, Zone};
use cauce_pattern::Work;
use jiff::{Timestamp, civil::Date};

use crate::{Error, Expression, Filter, Part, Path, Template, value::Value};

pub const MAX_RENDERED_BYTES: usize = 256 * 1024;
/// A step is a list item visited, or about this many bytes of text.
const BYTES_PER_STEP: usize = 8;
const MAX_STEPS: usize = 5_000_000;

/// Names that every expression can read, and that no variable may take.
pub const RESERVED: [&str; 4] = ["now", "today", "open", "item"];

/// Where and when an agent is speaking.
#[derive(Clone, Debug)]
pub struct Setting {
    pub locale: Locale,
    pub zone: Zone,
    pub now: Timestamp,
    /// Whether the business hours include now.
    pub open: bool,
}

impl Setting {
    pub fn today(&self) -> Date {
        self.zone.local(self.now).date()
    }
}

impl Default for Setting {
    fn default() -> Self {
        let (locale, zone, now) = Default::default();
        Self { locale, zone, now, open: true }
    }
}

pub trait Variables {
    fn variable(&self, name: &str) -> Option<View<'_>>;
}

impl Variables for View<'_> {
    fn variable(&self, name: &str) -> Option<View<'_>> {
        self.get(name)
    }
}

impl Variables for Values {
    fn variable(&self, name: &str) -> Option<View<'_>> {
        self.get(name).map(cauce_json::Json::view)
    }
}

/// What templates may still do. Scopes hand it on, so that many of them cost no more than one.
#[derive(Debug, Default)]
pub struct Budget {
    steps_taken: usize,
    pub patterns: Work,
}

/// The list item that `item` names here, if any.
pub(crate) type Item<'a> = Option<&'a Value<'a>>;

pub struct Scope<'a> {
    variables: &'a dyn Variables,
    pub(crate) setting: &'a Setting,
    /// What `item` names, in a scope made by [`Scope::each`].
    item: Option<Value<'a>>,
    steps: Cell<usize>,
    pub(crate) pattern_work: RefCell<Work>,
    blanks: RefCell<Vec<String>>,
}

impl<'s> Scope<'s> {
    pub fn new(variables: &'s dyn Variables, setting: &'s Setting) -> Self {
        Self::with_budget(variables, setting, Budget::default())
    }

    pub fn with_budget(variables: &'s dyn Variables, setting: &'s Setting, budget: Budget) -> Self {
        let (steps, pattern_work) = (budget.steps_taken.into(), budget.patterns.into());
        Self { variables, setting, item: None, steps, pattern_work, blanks: RefCell::default() }
    }

    /// A variable's value, or null.
    pub fn variable(&self, name: &str) -> Json {
        self.variables.variable(name).map(View::to_json).unwrap_or_default()
    }

    /// Does `work` for each item of a list, in a scope where `item` names it.
    pub fn each<T>(
        &self,
        list: &Template,
        mut work: impl FnMut(&Scope) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let value = self.value(list, None)?;
        let items = self.items(&value).map_err(|it| it.inside(list.source()))?;
        let budget = Budget { steps_taken: self.steps.get(), patterns: self.pattern_work.take() };
        let mut inner = Scope::with_budget(self.variables, self.setting, budget);
        let results = items.map(|item| {
            inner.item = Some(item);
            work(&inner)
        });
        let results = results.collect();
        let (left, blanks) = inner.finish();
        self.steps.set(left.steps_taken);
        self.pattern_work.replace(left.patterns);
        self.blanks.borrow_mut().extend(blanks);
        results
    }

    pub fn render(&self, template: &Template) -> Result<String, Error> {
        self.text(template, None).map(Cow::into_owned)
    }

    /// The text of each marker: what a rewording of the template must keep.
    pub fn marker_texts(&self, template: &Template) -> Result<Vec<String>, Error> {
        let markers = template.parts().iter().filter_map(|part| match part {
            Part::Marker(expression) => Some(expression),
            Part::Text(_) => None,
        });
        markers.map(|marker| Ok(self.evaluate(marker, None)?.into_text().into_owned())).collect()
    }

    /// Whether the template gives anything but an empty value.
    pub fn is_filled(&self, template: &Template) -> Result<bool, Error> {
        Ok(!self.value(template, None)?.is_empty())
    }

    /// What is left of the budget, and the markers shown as nothing because their value was absent.
    pub fn finish(self) -> (Budget, Vec<String>) {
        let patterns = self.pattern_work.into_inner();
        (Budget { steps_taken: self.steps.get(), patterns }, self.blanks.into_inner())
    }

    pub(crate) fn text<'a>(
        &self,
        template: &'a Template,
        item: Item,
    ) -> Result<Cow<'a, str>, Error> {
        if let Some(text) = template.as_literal() {
            self.spend(text.len() / BYTES_PER_STEP)?;
            return Ok(text.into());
        }
        let (mut text, mut selected) = (String::with_capacity(template.source().len()), None);
        for part in template.compiled()? {
            match part {
                Part::Text(literal) => text.push_str(literal),
                Part::Marker(expression) => {
                    match self.evaluate_after(&mut selected, expression, item)? {
                        absent if absent.kind() == Kind::Null => self.note_blank(expression),
                        value => value.write(&mut text),
                    }
                }
            }
            within_limit(&text)?;
        }
        self.spend(text.len() / BYTES_PER_STEP)?;
        Ok(text.into())
    }

    /// A template that is exactly one marker keeps its value's type.
    pub(crate) fn value<'a>(
        &'a self,
        template: &'a Template,
        item: Item<'a>,
    ) -> Result<Value<'a>, Error> {
        match template.sole_marker() {
            Some(expression) => self.evaluate(expression, item),
            None => self.text(template, item).map(Value::Text),
        }
    }

    pub(crate) fn evaluate<'a>(
        &'a self,
        expression: &'a Expression,
        item: Item<'a>,
    ) -> Result<Value<'a>, Error> {
        self.evaluate_after(&mut None, expression, item)
    }

    /// A reply often counts and then sums the same items, so the last selection is kept.
    fn evaluate_after<'a>(
        &'a self,
        selected: &mut Option<(&'a str, Value<'a>)>,
        expression: &'a Expression,
        item: Item<'a>,
    ) -> Result<Value<'a>, Error> {
        let apply = |value, filters: &'a [Filter]| {
            self.spend(1 + filters.len())?;
            filters.iter().try_fold(value, |value, filter| filter.apply(value, self, item))
        };
        let (source, selection, rest) = expression.split_at_selection();
        let value = match selected {
            _ if selection.is_empty() => Ok(self.look_up(&expression.path, item)),
            Some((last, items)) if *last == source => Ok(items.clone()),
            _ => apply(self.look_up(&expression.path, item), selection)
                .inspect(|items| *selected = Some((source, items.clone()))),
        };
        value.and_then(|value| apply(value, rest)).map_err(|error| error.inside(&expression.source))
    }

    fn look_up<'a>(&'a self, path: &Path, item: Item<'a>) -> Value<'a> {
        let root = match (path.root.as_str(), item.or(self.item.as_ref())) {
            ("item", Some(item)) => item.clone(),
            ("now", _) => self.setting.now.to_string().into(),
            ("today", _) => self.setting.today().to_string().into(),
            ("open", _) => Value::Json(if self.setting.open { View::TRUE } else { View::FALSE }),
            (name, _) => self.variables.variable(name).into(),
        };
        match root {
            Value::Json(view) => {
                // For each item of a list, even finding a value in a long one adds up.
                if item.or(self.item.as_ref()).is_some() && path.root != "item" {
                    self.steps.set(self.steps.get().saturating_add(path.distance(view)));
                }
                path.follow(view).into()
            }
            _ if path.rest.is_empty() => root,
            _ => Value::ABSENT,
        }
    }

    /// The items of a list. Each is paid for, and the next [`Scope::spend`] sees the debt.
    #[inline]
    pub(crate) fn items<'a>(
        &self,
        list: &Value<'a>,
    ) -> Result<impl Iterator<Item = Value<'a>>, Error> {
        Ok(list.items()?.inspect(|_| self.steps.set(self.steps.get() + 1)))
    }

    /// The text of a value, paid for.
    pub(crate) fn read<'a>(&self, value: &'a Value) -> Result<Cow<'a, str>, Error> {
        let text = value.text();
        self.spend(text.len() / BYTES_PER_STEP)?;
        Ok(text)
    }

    #[inline]
    pub(crate) fn spend(&self, steps: usize) -> Result<(), Error> {
        self.steps.set(self.steps.get().saturating_add(steps));
        if self.steps.get() > MAX_STEPS { Err(Error::TooMuchWork) } else { Ok(()) }
    }

    #[cold]
    fn note_blank(&self, expression: &Expression) {
        let mut blanks = self.blanks.borrow_mut();
        if !blanks.contains(&expression.source) {
            blanks.push(expression.source.clone());
        }
    }
}

#[inline]
pub(crate) fn within_limit(text: &str) -> Result<(), Error> {
    if text.len() > MAX_RENDERED_BYTES { Err(Error::TooLong) } else { Ok(()) }
}
