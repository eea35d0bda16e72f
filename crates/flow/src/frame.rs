//! One flow's place in a run: its node, its values, and the way back for a correction.

use std::cell::RefCell;

use cauce_json::{Json, Values, View};
use cauce_template::Variables;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::Source;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Frame {
    pub flow: String,
    pub node: String,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    values: IndexMap<String, Held>,
    /// Only the answer to their own question fills these: confirmations and inputs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    locked: Vec<String>,
    /// Earlier messages do not fill these.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    cleared: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    history: Vec<Event>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Held(pub Json, pub Source);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Event {
    /// The first use of a value that the customer could change.
    Read {
        name: String,
        node: String,
    },
    /// The value was one of these options, and another must be too.
    Chose {
        name: String,
        node: String,
        among: Vec<Json>,
    },
    /// The flow replaced a value.
    Derived {
        name: String,
        before: Option<Held>,
    },
    Wrote,
}

/// What changing a value would mean.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Change {
    Harmless,
    /// The run must go back to this point of its history.
    Back(usize),
    TooLate,
}

impl Frame {
    pub fn new(flow: &str) -> Self {
        Self { flow: flow.to_owned(), ..Self::default() }
    }

    pub fn filled(&self, name: &str) -> Option<&Held> {
        self.values.get(name).filter(|held| !held.0.is_empty())
    }

    pub fn value(&self, name: &str) -> Option<&Json> {
        self.values.get(name).map(|held| &held.0)
    }

    pub fn values(&self) -> impl Iterator<Item = (&String, &Json)> {
        self.values.iter().map(|(name, held)| (name, &held.0))
    }

    /// The bytes of its values, and of those that going back would restore.
    pub fn size(&self) -> usize {
        let replaced = self.history.iter().filter_map(|event| match event {
            Event::Derived { before, .. } => before.as_ref(),
            _ => None,
        });
        self.values.values().chain(replaced).map(|held| held.0.view().bytes().len()).sum()
    }

    pub fn outline(&self) -> Self {
        Self { node: self.node.clone(), ..Self::new(&self.flow) }
    }

    pub fn pick(&self, names: &[String]) -> Values {
        names.iter().filter_map(|name| Some((name.clone(), self.filled(name)?.0.clone()))).collect()
    }

    /// Whether a message may not change it, unless it answers the variable's own question.
    pub fn is_locked(&self, name: &str) -> bool {
        has(&self.locked, name) || self.filled(name).is_some_and(|it| it.1 == Source::Identity)
    }

    pub fn lock(&mut self, name: &str) {
        add(&mut self.locked, name);
    }

    pub fn was_cleared(&self, name: &str) -> bool {
        has(&self.cleared, name)
    }

    /// Stores what the customer gave, which going back does not undo, unless it is a confirmation.
    pub fn give(&mut self, name: &str, held: Held) {
        if !has(&self.locked, name) {
            let stays_chosen = self.filled(name).is_some();
            self.history.retain(|event| {
                event.name() != Some(name) || (stays_chosen && event.options_of(name).is_some())
            });
        }
        self.values.insert(name.to_owned(), held);
    }

    /// Stores or removes what the flow worked out, which going back undoes.
    pub fn derive(&mut self, name: &str, value: Option<Json>) {
        let before = self.replace(name, value.map(|value| Held(value, Source::Flow)));
        // The run only ever goes back to a use, so one undo for each name since the last will do.
        let mut since = self.history.iter().rev();
        let last =
            since.find(|it| !matches!(it, Event::Derived { name: other, .. } if other != name));
        if last.is_some_and(Event::is_use) {
            self.history.push(Event::Derived { name: name.to_owned(), before });
        }
    }

    /// Gives a value its option's spelling, and holds later changes to the same options.
    pub fn choose(&mut self, name: &str, value: Json, among: Vec<Json>) {
        if let Some(held) = self.values.get_mut(name) {
            held.0 = value;
        }
        self.history.retain(|event| event.options_of(name).is_none());
        self.history.push(Event::Chose { name: name.to_owned(), node: self.node.clone(), among });
    }

    /// The options that a variable's value was chosen from.
    pub fn options(&self, name: &str) -> Option<&[Json]> {
        self.filled(name)?;
        self.history.iter().find_map(|event| event.options_of(name))
    }

    /// Empties a variable, which memory and earlier messages then leave empty.
    pub fn clear(&mut self, name: &str) {
        self.derive(name, None);
        self.locked.retain(|locked| locked != name);
        add(&mut self.cleared, name);
    }

    fn replace(&mut self, name: &str, held: Option<Held>) -> Option<Held> {
        match held {
            Some(held) => self.values.insert(name.to_owned(), held),
            None => self.values.shift_remove(name),
        }
    }

    pub fn note_read(&mut self, name: &str) {
        if self.read_at(name).is_none() {
            self.history.push(Event::Read { name: name.to_owned(), node: self.node.clone() });
        }
    }

    /// Nothing before a write can be undone, so only the uses are kept.
    pub fn note_write(&mut self) {
        self.history.retain(Event::is_use);
        self.history.push(Event::Wrote);
    }

    fn read_at(&self, wanted: &str) -> Option<usize> {
        self.history.iter().position(|it| matches!(it, Event::Read { name, .. } if name == wanted))
    }

    pub fn change(&self, name: &str) -> Change {
        self.change_since(self.read_at(name), name)
    }

    /// The same for a value that is not among the options, which must be offered again.
    pub fn change_of_options(&self, name: &str) -> Change {
        let first = self.history.iter().position(|it| it.is_use() && it.name() == Some(name));
        self.change_since(first, name)
    }

    fn change_since(&self, used_at: Option<usize>, name: &str) -> Change {
        match used_at.filter(|_| self.filled(name).is_some()) {
            None => Change::Harmless,
            Some(at) if self.history.iter().skip(at).any(|it| *it == Event::Wrote) => {
                Change::TooLate
            }
            Some(at) => Change::Back(at),
        }
    }

    pub fn go_back(&mut self, to: usize) {
        for event in self.history.split_off(to).into_iter().rev() {
            match event {
                Event::Read { node, .. } | Event::Chose { node, .. } => self.node = node,
                Event::Derived { name, before } => drop(self.replace(&name, before)),
                Event::Wrote => {}
            }
        }
    }
}

impl Event {
    fn name(&self) -> Option<&str> {
        match self {
            Self::Read { name, .. } | Self::Chose { name, .. } | Self::Derived { name, .. } => {
                Some(name)
            }
            Self::Wrote => None,
        }
    }

    /// Whether the run can go back to it.
    fn is_use(&self) -> bool {
        matches!(self, Self::Read { .. } | Self::Chose { .. })
    }

    fn options_of(&self, wanted: &str) -> Option<&[Json]> {
        match self {
            Self::Chose { name, among, .. } if name == wanted => Some(among),
            _ => None,
        }
    }
}

fn has(names: &[String], name: &str) -> bool {
    names.iter().any(|other| other == name)
}

fn add(names: &mut Vec<String>, name: &str) {
    if !has(names, name) {
        names.push(name.to_owned());
    }
}

/// A frame's values, noting which of the filled ones are looked at.
pub(crate) struct Watched<'a> {
    frame: &'a Frame,
    seen: RefCell<Vec<&'a str>>,
}

impl<'a> Watched<'a> {
    pub fn new(frame: &'a Frame) -> Self {
        Self { frame, seen: RefCell::default() }
    }

    pub fn into_seen(self) -> Vec<&'a str> {
        self.seen.into_inner()
    }
}

impl Variables for Watched<'_> {
    fn variable(&self, name: &str) -> Option<View<'_>> {
        let (name, held) = self.frame.values.get_key_value(name)?;
        let mut seen = self.seen.borrow_mut();
        if !seen.contains(&name.as_str()) {
            seen.push(name);
        }
        Some(held.0.view())
    }
}
