//! Subagents and transitions are items of two lists in their agent's file.

use std::marker::PhantomData;

use cauce_locale::phrase;
use schemars::JsonSchema;

use crate::definitions::{Agents, Tree};
use crate::{Call, Input, Problem, Request, Result, Schemas, Shape, Store};

/// What answers have beside what was saved. It is ignored, so that an answer can be sent back.
const DERIVED: [&str; 6] =
    ["voiceProvider", "overrides", "fired", "lastFiredAt", "changesVoiceProvider", "inRing"];

/// A `T` as it was written, which is checked along with the rest of the agent.
pub struct Part<T>(pub Tree, PhantomData<T>);

impl<T: JsonSchema + 'static> Input for Part<T> {
    const SHAPE: Shape = Shape::Fields(Schemas::of::<T>());

    fn read(request: &mut Request) -> Result<Self> {
        let Tree::Object(mut fields) = Tree::parse(&request.take_text()?)? else {
            return Err(Problem::invalid(phrase!(
                "the body must be a JSON object",
                "el contenido debe ser un objeto JSON"
            )));
        };
        fields.retain(|name, _| !DERIVED.contains(&name.as_str()));
        Ok(Self(Tree::Object(fields), PhantomData))
    }
}

impl<T> Part<T> {
    pub fn text(&mut self, field: &str) -> Option<String> {
        match self.0.fields().get(field) {
            Some(Tree::Leaf(value)) => value.view().as_text().map(Into::into),
            _ => None,
        }
    }

    /// The id that it asks for, which must be free, or else the first free one of `candidates`.
    pub fn new_id(
        &mut self,
        taken: &[&String],
        mut candidates: impl Iterator<Item = String>,
    ) -> Result<String> {
        match self.text("id") {
            Some(id) if taken.contains(&&id) => Err(Problem::conflict(phrase!(
                "the id `{id}` is taken",
                "el id `{id}` ya está en uso"
            ))),
            id => Ok(id.or_else(|| candidates.find(|id| !taken.contains(&id))).unwrap_or_default()),
        }
    }

    /// Replaces the item with this id, or adds it at the end.
    pub fn save(mut self, store: &Store, call: &Call, list: &str, id: &str) -> Result<()> {
        if let Some(other) = self.text("id").filter(|own| own != id) {
            let detail = phrase!(
                "its `id` is `{other}`, but it is being saved as `{id}`",
                "su `id` es `{other}`, pero se está guardando como `{id}`"
            );
            return Err(Problem::invalid(detail));
        }
        self.0.fields().shift_insert(0, "id".into(), id.into());
        edit(store, call, |agent| {
            let items = agent.field(list).items();
            match items.iter_mut().find(|item| names(item, "id", id)) {
                Some(item) => *item = self.0,
                None => items.push(self.0),
            }
        })
    }
}

pub fn edit(store: &Store, call: &Call, change: impl FnOnce(&mut Tree)) -> Result<()> {
    let change = |agent: &mut Tree| {
        change(agent);
        Ok(())
    };
    store.edit::<Agents>(call, call.param("agent"), change).map(drop)
}

pub fn names(item: &Tree, field: &str, id: &str) -> bool {
    matches!(item, Tree::Object(fields) if fields.get(field) == Some(&id.into()))
}
