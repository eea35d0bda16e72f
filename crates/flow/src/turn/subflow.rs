//! Going into a subflow, and coming back.

use std::mem;

use cauce_json::Values;
use cauce_locale::phrase;
use cauce_template::Error;

use super::{Done, Fault, Next, Turn, values::in_scope};
use crate::{
    Context, Flow, Reading, Status, family,
    frame::{Frame, Watched},
    node::Subflow,
};

impl Turn {
    pub(super) fn go_into(&mut self, subflow: &Subflow, flow: &Flow, context: &Context) -> Done {
        let id = &subflow.flow;
        let unknown = || {
            Fault::Flow(phrase!(
                "there is no published flow `{id}`",
                "no hay un flujo publicado `{id}`"
            ))
        };
        let inner = context.library.flow(id).ok_or_else(unknown)?;
        if self.run.frames.iter().chain([&self.frame]).any(|frame| frame.flow == *id) {
            return Err(Fault::Flow(phrase!(
                "`{id}` is already running: flows may not call each other in a ring",
                "`{id}` ya está en curso: los flujos no pueden llamarse en círculo"
            )));
        }
        let inputs: Values = self.evaluate(flow, context, |scope| {
            subflow.inputs.iter().map(|(name, it)| Ok((name.clone(), scope.build(it)?))).collect()
        })?;
        self.run.frames.push(mem::replace(&mut self.frame, Frame::new(id)));
        self.enter(inner, inputs, context);
        let reading = Reading { values: self.claim(inner), ..Reading::default() };
        self.take_values(&reading, inner, None, context);
        Ok(())
    }

    pub(super) fn end_flow(&mut self) {
        match self.run.frames.pop() {
            Some(outer) => self.next = Next::Return(mem::replace(&mut self.frame, outer).into()),
            None => self.end(Status::Ended, None),
        }
    }

    pub(super) fn come_back(
        &mut self,
        subflow: &Subflow,
        inner: &Frame,
        flow: &Flow,
        context: &Context,
    ) -> Done {
        let outputs = &subflow.outputs.0;
        let (values, _) = in_scope(&Watched::new(inner), context, &mut self.budget, |scope| {
            outputs.values().map(|path| scope.value_of(&path.0)).collect::<Result<Vec<_>, Error>>()
        });
        for (name, value) in outputs.keys().zip(values?) {
            self.assign(name, value, flow, context);
        }
        let reading = Reading { earlier: self.claim(flow), ..Reading::default() };
        self.take_values(&reading, flow, None, context);
        self.leave("next", &subflow.next)
    }

    /// Keeps the reading's values that are for the run's other flows.
    pub(super) fn set_aside(&mut self, reading: &Reading, flow: &Flow, context: &Context) {
        // Later on, an earlier value may be one that a subflow has already used.
        let earlier = reading.earlier.iter().filter(|_| self.run.turns == 1);
        let given = earlier.chain(&reading.attached).chain(&reading.values);
        let mut others = given.filter(|(name, _)| !flow.variables.contains_key(*name)).peekable();
        if others.peek().is_none() {
            return;
        }
        let outermost = self.run.frames.first().unwrap_or(&self.frame);
        let flows = family(context.library, &outermost.flow);
        for (name, value) in others {
            let mut variables = flows.iter().filter_map(|flow| flow.variables.get(name));
            if variables.any(|variable| !variable.is_closed) {
                self.run.unclaimed.insert(name.clone(), value.clone());
            }
        }
    }

    /// Each value is used once, so a subflow that runs twice asks the second time.
    fn claim(&mut self, flow: &Flow) -> Values {
        self.run.unclaimed.extract_if(.., |name, _| flow.variables.contains_key(name)).collect()
    }
}
