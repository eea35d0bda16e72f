//! Reading with no model.

use cauce_flow::{Act, Library};
use cauce_json::Values;
use cauce_language::{self as language, Parts, Route};

use super::{Said, Standing};
use crate::{ReadingTrace, turn::Turn};

impl Turn<'_> {
    /// For a message that no run is waiting for.
    pub(super) fn read_request(&self, said: &Said) -> ReadingTrace {
        let act = if self.asks_for_a_person(&said.text) {
            Act::Human
        } else if self.request_beside_question(&said.text).is_some() {
            Act::Question
        } else {
            Act::Answer
        };
        ReadingTrace { act, ..self.routed(&said.text) }
    }

    pub(super) fn read_answer(&self, said: &Said, standing: Standing) -> ReadingTrace {
        let Standing { run, library, plain } = standing;
        let act = match plain.act {
            // A question that nothing answers is just an invalid answer.
            Act::Question if self.passage_for(&said.text).is_none() => Act::Answer,
            act => act,
        };
        let gave_nothing = plain.values.is_empty() && said.attachments.is_empty();
        let is_asked = || run.fields(library).iter().any(|field| field.is_awaited);
        let may_be_a_request = || match act {
            Act::Question => self.request_beside_question(&said.text).is_some(),
            act => act == Act::Answer,
        };
        if gave_nothing && is_asked() && may_be_a_request() {
            let routed = self.routed(&said.text);
            let is_current = |id: &Option<String>| id.as_deref() == Some(run.flow());
            if routed.flow.is_some() && ![&routed.flow, &routed.tie].into_iter().any(is_current) {
                let also = routed.also.filter(|id| id != run.flow());
                return ReadingTrace { act: Act::Switch, also, ..routed };
            }
        }
        ReadingTrace { act, flow: Some(run.flow().to_owned()), ..ReadingTrace::default() }
    }

    /// In "no tengo internet, ¿abren el sábado?": the flow asked for, if knowledge has the answer
    /// to the question and no flow does.
    pub(crate) fn request_beside_question(&self, text: &str) -> Option<Route> {
        let router = self.release.has_knowledge().then(|| self.release.router())?;
        let Parts { question, rest } = language::split_question(text, self.language())?;
        self.release.quote(&question, self.persona.knowledge)?;
        let request = (router.route(&question) == Route::None).then(|| router.route(&rest))?;
        (request != Route::None).then_some(request)
    }

    fn routed(&self, text: &str) -> ReadingTrace {
        let route = self.request_beside_question(text);
        let id = |at| self.release.flow_at(at).filter(|id| self.may_start(id)).map(str::to_owned);
        let (flow, also, tie) = match route.unwrap_or_else(|| self.release.router().route(text)) {
            Route::None => (None, None, None),
            Route::One(flow) => (id(flow), None, None),
            Route::Both(first, second) => (id(first), id(second), None),
            Route::Tie(first, second) => (id(first), None, id(second)),
        };
        ReadingTrace { flow, also, tie, ..ReadingTrace::default() }
    }

    pub(crate) fn asks_for_a_person(&self, text: &str) -> bool {
        language::read(text, &[], None, self.language()).act == language::Act::Human
    }

    /// Whether the flow is the company's own way of passing a customer to a person.
    pub(crate) fn handles_requests_for_a_person(&self, flow: &str) -> bool {
        let mut examples = self.release.flow(flow).into_iter().flat_map(|flow| &flow.examples);
        examples.any(|example| self.asks_for_a_person(example))
    }

    /// What a new run may take from before its first message. Later values win.
    pub(super) fn earlier_values(&self, standing: Standing, reads_lines: bool) -> Values {
        let context = self.context(standing.library);
        let mut values = self.conversation.given.clone();
        for line in self.conversation.lines.iter().filter(|line| line.unread && reads_lines) {
            values.extend(standing.run.read(&line.text, &[], &context).values);
        }
        values
    }
}
