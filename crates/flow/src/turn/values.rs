//! Reading the frame's values through templates, and storing new ones.

use std::mem;

use cauce_json::{Json, Kind};
use cauce_locale::phrase;
use cauce_template::{Budget, Error, Scope, Variables};

use super::Turn;
use crate::{
    Context, Flow, Source,
    frame::{Held, Watched},
};

impl Turn {
    /// Evaluates templates over the frame's values, noting what they read and what was absent.
    pub(super) fn evaluate<T>(
        &mut self,
        flow: &Flow,
        context: &Context,
        work: impl FnOnce(&Scope) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let watched = Watched::new(&self.frame);
        let (result, blanks) = in_scope(&watched, context, &mut self.budget, work);
        let can_change = |name: &&str| flow.variables.get(*name).is_some_and(|it| !it.is_closed);
        let seen = watched.into_seen().into_iter().filter(can_change).map(str::to_owned);
        seen.collect::<Vec<_>>().iter().for_each(|name| self.frame.note_read(name));
        blanks.iter().for_each(|marker| {
            self.note(phrase!("`{marker}` had no value", "`{marker}` no tenía valor"))
        });
        result
    }

    /// Stores what the flow worked out, and says whether it was of the variable's type.
    pub(super) fn assign(
        &mut self,
        name: &str,
        value: Json,
        flow: &Flow,
        context: &Context,
    ) -> bool {
        let is_nothing = value.is_empty() && !is_container(&value);
        let held = match flow.variables.get(name) {
            _ if is_nothing => None,
            Some(variable) => variable.hold(&value, context.setting, &mut self.budget.patterns),
            None => Some(value),
        };
        if held.is_none() && !is_nothing {
            self.note(phrase!(
                "the value for `{name}` does not fit its type or pattern",
                "el valor de `{name}` no cumple su tipo o su patrón"
            ));
            return false;
        }
        self.outcome.sensitive.extend(held.iter().filter(|_| is_sensitive(flow, name)).cloned());
        self.frame.derive(name, held);
        true
    }

    /// Stores what came from outside the flow, already checked.
    pub(super) fn give(&mut self, name: &str, value: Json, source: Source, flow: &Flow) {
        self.outcome.sensitive.extend(is_sensitive(flow, name).then(|| value.clone()));
        self.frame.give(name, Held(value, source));
    }
}

pub(super) fn in_scope<T>(
    variables: &dyn Variables,
    context: &Context,
    budget: &mut Budget,
    work: impl FnOnce(&Scope) -> T,
) -> (T, Vec<String>) {
    let scope = Scope::with_budget(variables, context.setting, mem::take(budget));
    let (result, (left, blanks)) = (work(&scope), scope.finish());
    *budget = left;
    (result, blanks)
}

fn is_sensitive(flow: &Flow, name: &str) -> bool {
    flow.variables.get(name).is_some_and(|variable| variable.sensitive)
}

fn is_container(value: &Json) -> bool {
    matches!(value.view().kind(), Kind::List | Kind::Object)
}
