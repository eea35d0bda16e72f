//! The `collect` node.

use cauce_json::Json;
use cauce_locale::phrase;
use cauce_pattern::PatternError;
use cauce_template::{Error, Scope, Structure, Template};

use super::{Done, Fault, Turn};
use crate::{
    Act, Choice, Context, Flow, Message, Wording,
    flow::MAX_OPTIONS,
    frame::Held,
    node::{Collect, Options},
    run::Waiting,
};

impl Turn {
    pub(super) fn collect(&mut self, collect: &Collect, flow: &Flow, context: &Context) -> Done {
        if collect.always_ask {
            self.clear(&collect.variable);
            self.frame.lock(&collect.variable);
        }
        let choices = self.choices(collect, flow, context)?;
        if self.is_obtained(collect, &choices, flow) {
            self.leave("obtained", &collect.obtained)
        } else if collect.options.is_some() && choices.is_empty() {
            self.miss(collect, flow, context)
        } else {
            self.ask(collect, false, Waiting { choices, ..Waiting::default() }, flow, context)
        }
    }

    pub(super) fn resume(
        &mut self,
        collect: &Collect,
        waiting: Waiting,
        flow: &Flow,
        context: &Context,
    ) -> Done {
        if self.is_obtained(collect, &waiting.choices, flow) {
            return self.leave("obtained", &collect.obtained);
        }
        let is_retry = !matches!(self.reading.act, Act::Question | Act::Switch);
        if is_retry && waiting.retries >= collect.max_retries {
            return self.miss(collect, flow, context);
        }
        // This message may have filled something that the options show.
        let choices = self.choices(collect, flow, context)?;
        if collect.options.is_some() && choices.is_empty() {
            return self.miss(collect, flow, context);
        }
        let retries = waiting.retries + u32::from(is_retry);
        self.ask(collect, is_retry, Waiting { retries, choices, ..waiting }, flow, context)
    }

    /// A value that is not among the options is dropped.
    fn is_obtained(&mut self, collect: &Collect, choices: &[Choice], flow: &Flow) -> bool {
        let name = &collect.variable;
        let Some(Held(value, source)) = self.frame.filled(name).cloned() else { return false };
        if collect.options.is_some() {
            let variable = flow.variables.get(name);
            let offered: Vec<_> = choices.iter().map(|choice| choice.value.clone()).collect();
            let is_same =
                |other: &&Json| variable.is_some_and(|it| it.is_same(value.view(), other.view()));
            let Some(chosen) = offered.iter().find(is_same).cloned() else {
                self.frame.derive(name, None);
                return false;
            };
            self.frame.choose(name, chosen, offered);
        }
        self.mark_step(|step| step.source = Some(source));
        true
    }

    fn miss(&mut self, collect: &Collect, flow: &Flow, context: &Context) -> Done {
        if let Some(default) = &collect.default {
            let value = self.evaluate(flow, context, |scope| scope.build(default))?;
            self.assign(&collect.variable, value, flow, context);
        }
        self.leave("missing", &collect.missing)
    }

    fn ask(
        &mut self,
        collect: &Collect,
        is_retry: bool,
        waiting: Waiting,
        flow: &Flow,
        context: &Context,
    ) -> Done {
        let is_written = |template: &&Template| !template.is_blank();
        let retry_prompt = collect.retry_prompt.as_ref().filter(is_written).filter(|_| is_retry);
        let ask = collect.ask.as_ref().filter(is_written).filter(|_| retry_prompt.is_none());
        let (text, intent) = self.evaluate(flow, context, |scope| {
            let text = scope.render(retry_prompt.unwrap_or(&collect.prompt))?;
            Ok((text, ask.map(|ask| scope.render(ask)).transpose()?))
        })?;
        let wording = intent.map(|intent| Wording::Ask { intent, is_retry });
        self.send(Message { text, options: waiting.choices.clone(), wording, files: Vec::new() });
        self.wait(waiting, flow, context)
    }

    /// The options whose values the variable can hold.
    fn choices(
        &mut self,
        collect: &Collect,
        flow: &Flow,
        context: &Context,
    ) -> Result<Vec<Choice>, Fault> {
        let Some(options) = &collect.options else { return Ok(Vec::new()) };
        let offered: Vec<Choice> = self.evaluate(flow, context, |scope| match options {
            Options::Listed(all) => {
                all.iter().map(|it| choice(scope, &it.label, &it.value)).collect()
            }
            Options::Derived(it) => {
                scope.each(&it.from.0, |item| choice(item, &it.label, &it.value))
            }
        })?;
        if offered.len() > MAX_OPTIONS {
            return Err(Fault::Flow(phrase!(
                "there are more than {MAX_OPTIONS} options",
                "hay más de {MAX_OPTIONS} opciones"
            )));
        }
        let (count, variable) = (offered.len(), flow.variables.get(&collect.variable));
        let work = &mut self.budget.patterns;
        let fit = |Choice { label, value }| {
            let value = variable?.hold(&value, context.setting, work)?;
            (!value.is_empty()).then_some(Choice { label, value })
        };
        let choices: Vec<_> = offered.into_iter().filter_map(fit).collect();
        if work.is_spent() {
            return Err(Error::from(PatternError::TooMuchWork).into());
        }
        if choices.len() < count {
            let name = &collect.variable;
            self.note(phrase!(
                "an option was left out: its value does not fit `{name}`",
                "se omitió una opción: su valor no sirve para `{name}`"
            ));
        }
        Ok(choices)
    }
}

fn choice(scope: &Scope, label: &Template, value: &Option<Structure>) -> Result<Choice, Error> {
    let label = scope.render(label)?;
    let value = value.as_ref().map_or_else(|| Ok(Json::from(&*label)), |it| scope.build(it))?;
    Ok(Choice { label, value })
}
