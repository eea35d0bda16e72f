//! How a conversation departs from the usual one, in which every answer comes and every call works.

use std::rc::Rc;

use super::sketch::Sketch;

/// One passage through a node, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Visit {
    pub site: usize,
    pub count: usize,
}

impl Visit {
    /// The first message, and all that is known before it.
    pub const OPENING: Self = Self { site: usize::MAX, count: 0 };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// The customer's message, as an object of variables.
    Said,
    Silent,
    Body,
    /// Null if no answer comes.
    Status,
    Memory,
    Now,
    Open,
}

/// It also holds for later visits, so that a loop goes on turning.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub visit: Visit,
    pub input: Input,
    pub path: Vec<String>,
    pub value: Sketch,
}

impl Edit {
    pub fn new(visit: Visit, input: Input, value: Sketch) -> Self {
        Self { visit, input, path: Vec::new(), value }
    }

    pub fn of(variable: &str, visit: Visit, input: Input, value: Sketch) -> Self {
        Self { visit, input, path: vec![variable.to_owned()], value }
    }
}

#[derive(Clone, Default)]
pub struct Plan(Vec<Rc<Edit>>);

impl Plan {
    pub fn with(&self, edits: &[Edit]) -> Self {
        Self(self.0.iter().cloned().chain(edits.iter().cloned().map(Rc::new)).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn has_since(&self, position: usize, edit: &Edit) -> bool {
        self.0.iter().skip(position).any(|made| **made == *edit)
    }

    /// The input, if the plan changes it.
    pub fn input(&self, visit: Visit, input: Input, usual: &dyn Fn() -> Sketch) -> Option<Sketch> {
        let applies = |it: &&Rc<Edit>| it.input == input && it.visit.site == visit.site;
        let edits = self.0.iter().filter(applies);
        edits.clone().find(|edit| edit.visit.count <= visit.count)?;
        let usual = usual();
        let mut whole = usual.clone();
        for count in 0..=visit.count {
            for edit in edits.clone().filter(|edit| edit.visit.count == count) {
                let (place, mut value) = (whole.place(&edit.path), edit.value.clone());
                if value != Sketch::Any {
                    value.fill(place);
                }
                usual.get(&edit.path).into_iter().for_each(|usual| value.fill(usual));
                *place = value;
            }
        }
        Some(whole)
    }

    pub fn scalar(&self, visit: Visit, input: Input) -> Option<String> {
        self.input(visit, input, &Sketch::default)?.as_text()
    }
}
