//! The start of a turn: fills variables from identity, memory and the message.

use std::mem;

use cauce_json::{Json, Values};
use cauce_pattern::Work;

use super::{Next, Turn};
use crate::{
    Act, Choice, Context, Flow, Reading, Run, Source, Status, Type, Variable, frame::Change,
    run::Waiting,
};

/// A value of the reading that has passed its variable's checks.
struct Offered<'a> {
    name: &'a str,
    value: Json,
    source: Source,
    change: Change,
}

impl Turn {
    /// The turn that a customer's message causes. The first one starts the run.
    pub fn hear(run: Run, reading: Reading, context: &Context) -> Self {
        let current = run.innermost(context.library).map(|(flow, _)| (flow, run.awaited(flow)));
        let max_turns = context.library.flow(run.flow()).map_or(u32::MAX, |flow| flow.max_turns);
        let mut turn = Self::open(run, context);
        (turn.run.turns, turn.run.silences) = (turn.run.turns.saturating_add(1), 0);
        match current {
            _ if turn.run.turns > max_turns => turn.give_up("max_turns", context),
            None => turn.give_up("flow_dead_end", context),
            Some((flow, awaited)) => turn.act_on(reading, flow, awaited, context),
        }
        turn
    }

    fn act_on(
        &mut self,
        mut reading: Reading,
        flow: &Flow,
        awaited: Option<&str>,
        context: &Context,
    ) {
        if self.run.turns == 1 {
            let preset = mem::take(&mut self.run.preset);
            self.enter(flow, preset, context);
        } else {
            self.next = Next::Resume(self.run.waiting.take().unwrap_or_default());
        }
        let is_late = self.take_values(&reading, flow, awaited, context);
        reading.answer.take_if(|_| reading.act != Act::Question);
        self.set_aside(&reading, flow, context);
        match reading.act {
            Act::Abandon => self.end(Status::Abandoned, None),
            Act::Human => self.give_up("customer_request", context),
            Act::Correct if is_late => self.give_up("late_correction", context),
            _ => {}
        }
        self.reading = reading;
    }

    /// Puts the frame at its flow's start, with what is known before anyone is asked.
    pub(super) fn enter(&mut self, flow: &Flow, inputs: Values, context: &Context) {
        let (setting, mut left) = (context.setting, mem::take(&mut self.reading_work));
        let work = &mut left;
        for (name, variable) in &flow.variables {
            let input = inputs.get(name).filter(|value| !value.is_empty());
            let identity = variable.identity.as_ref().and_then(|key| context.identity.get(key));
            let memory = context.memory.get(name).filter(|_| !variable.is_closed);
            if let Some(value) = input.and_then(|value| variable.hold(value, setting, work)) {
                self.give(name, value, Source::Flow, flow);
                self.frame.lock(name);
            } else if let Some(value) =
                identity.and_then(|it| variable.accept_within(it, setting, work))
            {
                self.give(name, value, Source::Identity, flow);
            } else if let Some(value) =
                memory.and_then(|it| variable.accept_within(it, setting, work))
            {
                self.give(name, value, Source::Memory, flow);
            }
        }
        self.reading_work = left;
        flow.start().unwrap_or_default().clone_into(&mut self.frame.node);
        self.next = Next::Arrive;
    }

    /// Stores the reading's values, going back if one was already used. Says whether any came too
    /// late to be changed.
    pub(super) fn take_values(
        &mut self,
        reading: &Reading,
        flow: &Flow,
        awaited: Option<&str>,
        context: &Context,
    ) -> bool {
        let file_variable =
            reading.files.first().and_then(|_| self.variable_for_file(flow, awaited));
        let mut work = mem::take(&mut self.reading_work);
        let mut offer = |(name, variable): (&'_ String, &Variable)| {
            let is_awaited = awaited == Some(name.as_str());
            if variable.is_closed || (self.frame.is_locked(name) && !is_awaited) {
                return None;
            }
            let (value, source) = match variable.r#type {
                Type::File if file_variable == Some(name.as_str()) => {
                    (variable.accept(reading.files.first()?, context.setting)?, Source::Attachment)
                }
                Type::File => return None,
                _ => self.heard(name, variable, is_awaited, reading, context, &mut work)?,
            };
            let is_like = |other: &Json| variable.is_same(other.view(), value.view());
            let is_same = self.frame.filled(name).is_some_and(|held| is_like(&held.0));
            let option = self.frame.options(name).map(|all| all.iter().find(|it| is_like(it)));
            let (value, change) = match option {
                Some(None) => (value, self.frame.change_of_options(name)),
                _ => (option.flatten().cloned().unwrap_or(value), self.frame.change(name)),
            };
            (!is_same || change == Change::Harmless).then_some((value, source, change))
        };
        let offers = named(reading, file_variable, flow).filter_map(|entry| {
            let (value, source, change) = offer(entry)?;
            Some(Offered { name: entry.0, value, source, change })
        });
        let (late, mut offers): (Vec<_>, Vec<_>) =
            offers.partition(|it| it.change == Change::TooLate);
        self.reading_work = work;

        let corrections = offers.iter().filter_map(|offer| match offer.change {
            Change::Back(to) => Some((to, offer.name)),
            _ => None,
        });
        if let Some((to, _)) = corrections.clone().min() {
            self.outcome.corrected = corrections.map(|(_, name)| name.to_owned()).collect();
            self.frame.go_back(to);
            self.next = Next::Arrive;
            // A yes that comes with a correction confirms nothing.
            offers.retain(|offer| !self.frame.is_locked(offer.name));
        }
        for Offered { name, value, source, .. } in offers {
            self.give(name, value, source, flow);
        }
        !late.is_empty()
    }

    fn heard(
        &self,
        name: &str,
        variable: &Variable,
        is_awaited: bool,
        reading: &Reading,
        context: &Context,
        work: &mut Work,
    ) -> Option<(Json, Source)> {
        let choices = match &self.next {
            Next::Resume(Waiting { choices, .. }) if is_awaited => choices.as_slice(),
            _ => &[],
        };
        let mut pick = |values: &Values| {
            let value = values.get(name).filter(|value| !value.is_empty())?;
            // An option's value has been checked already, and reading it again could change it.
            let chosen =
                choices.iter().map(|choice: &Choice| &choice.value).find(|it| *it == value);
            chosen.cloned().or_else(|| variable.accept_within(value, context.setting, work))
        };
        let takes_earlier = || match self.frame.filled(name) {
            Some(held) => held.1 == Source::Memory && self.run.turns == 1,
            None => !self.frame.was_cleared(name) && !self.frame.is_locked(name),
        };
        let said = pick(&reading.values).map(|value| (value, Source::Message));
        said.or_else(|| Some((pick(&reading.attached)?, Source::Attachment))).or_else(|| {
            Some((pick(&reading.earlier).filter(|_| takes_earlier())?, Source::Message))
        })
    }

    /// The awaited variable if it is a file, or else the only empty one that is.
    fn variable_for_file<'a>(&self, flow: &'a Flow, awaited: Option<&str>) -> Option<&'a str> {
        let files =
            flow.variables.iter().filter(|(_, it)| it.r#type == Type::File && !it.is_closed);
        let mut empty =
            files.map(|(name, _)| name.as_str()).filter(|it| self.frame.filled(it).is_none());
        let asked = empty.clone().find(|name| Some(*name) == awaited);
        asked.or_else(|| empty.next().filter(|_| empty.next().is_none()))
    }
}

/// The variables that a reading has a value for, in the flow's order.
fn named<'a>(
    reading: &Reading,
    for_file: Option<&str>,
    flow: &'a Flow,
) -> impl Iterator<Item = (&'a String, &'a Variable)> {
    let all = [&reading.values, &reading.attached, &reading.earlier];
    let names = all.into_iter().flat_map(Values::keys).map(String::as_str).chain(for_file);
    let mut positions: Vec<_> = names.filter_map(|it| flow.variables.get_index_of(it)).collect();
    positions.sort_unstable();
    positions.dedup();
    positions.into_iter().filter_map(|position| flow.variables.get_index(position))
}
