//! Deciding which flow a message goes to, and which comes next.

use cauce_flow::{Act, Library, Node, Reading, Run, Type};
use cauce_json::Values;
use cauce_locale::phrase;

use super::{Turn, run::Cue};
use crate::{
    ReadingTrace, Start, Status,
    conversation::Active,
    reading::{Said, Standing},
};

const MAX_PARKED: usize = 3;
const MAX_QUEUED: usize = 3;

impl Turn<'_> {
    pub(super) async fn steer(&mut self, mut said: Said, choice: Option<usize>) {
        if self.conversation.skill.is_some() {
            return match self.asks_for_a_person(&said.text) {
                true => self.escalate("customer_request"),
                false => self.leave_to_agent(),
            };
        }
        if self.settle_offer(&said, choice).await {
            return;
        }
        match self.conversation.active.take() {
            Some(active) => self.go_on(active, said, choice).await,
            None => {
                let intent = self.understand(&mut said, None).await;
                self.open(intent, said).await;
            }
        }
    }

    fn leave_to_agent(&mut self) {
        self.reply.status = Status::Answered;
        self.owed = Some(self.release.agent().fallback_message());
    }

    /// Acts on a request, with no run waiting.
    async fn open(&mut self, intent: ReadingTrace, said: Said) {
        let ReadingTrace { act, flow, also, tie, .. } = intent;
        let has_own_way = |flow: &String| self.handles_requests_for_a_person(flow);
        if act == Act::Human && !flow.as_ref().is_some_and(has_own_way) {
            [flow, also].into_iter().for_each(|flow| self.queue(flow, &said));
            return self.escalate("customer_request");
        }
        match (flow, tie) {
            (None, _) => self.leave_to_agent(),
            (Some(first), Some(second)) => self.ask_which([first, second], said),
            (Some(flow), None) => {
                self.queue(also, &said);
                let asks_too = match (act, &said.proposals) {
                    (Act::Switch, None) => self.request_beside_question(&said.text).is_some(),
                    _ => act == Act::Question,
                };
                let act = if asks_too { Act::Question } else { Act::Answer };
                self.start(Run::new(&flow), &said, act).await;
            }
        }
    }

    fn queue(&mut self, flow: Option<String>, said: &Said) {
        let queued = &mut self.conversation.queued;
        let is_new = |flow: &String| queued.iter().all(|(other, _)| other != flow);
        if let Some(flow) = flow.filter(is_new).filter(|_| queued.len() < MAX_QUEUED) {
            queued.push((flow, said.clone()));
        }
    }

    pub(super) async fn go_on(&mut self, active: Active, mut said: Said, choice: Option<usize>) {
        let Some(library) = self.library_of(&active).await else { return };
        let run = &active.run;
        let awaited = run.fields(&library).into_iter().find(|field| field.is_awaited);
        let mut plain = run.read(&said.text, &said.attachments, &self.context(&library));
        if let Some((field, tapped)) = awaited.zip(choice.and_then(|it| run.choices().get(it))) {
            let values = Values::from([(field.name.to_owned(), tapped.value.clone())]);
            plain = Reading { values, act: Act::Answer, is_bare: true, ..plain };
        }
        if awaited.is_some_and(|field| field.variable.sensitive) {
            // Whatever the answer is, even a mistyped value, it is sensitive.
            self.reply.trace.sensitive.push(said.text.clone());
        }
        let standing = Standing { run, library: &library, plain: &plain };
        let mut intent = self.understand(&mut said, Some(standing)).await;
        let other = intent.flow.clone().filter(|flow| flow != run.flow());
        if intent.act == Act::Switch && !is_handing_over(run, &library) {
            self.park(active);
            return self.open(intent, said).await;
        }
        [other, intent.also.take()].into_iter().for_each(|flow| self.queue(flow, &said));
        let reading = self.values(&said, intent.act, standing);
        self.advance(active, &library, Cue::Message(reading.into())).await;
    }

    fn park(&mut self, active: Active) {
        if self.conversation.parked.len() >= MAX_PARKED {
            let oldest = self.conversation.parked.remove(0);
            self.reply.finished.push(oldest.finished(Status::Abandoned, None));
        }
        self.conversation.parked.push(active);
    }

    pub(super) fn drop_parked(&mut self) {
        let parked = self.conversation.parked.drain(..);
        self.reply.finished.extend(parked.map(|it| it.finished(Status::Abandoned, None)));
    }

    /// Starts a run with the message that asked for it.
    pub(super) async fn start(&mut self, run: Run, said: &Said, act: Act) {
        let (release, mut said) = (self.release, said.clone());
        let superseded = self.conversation.parked.extract_if(.., |it| it.run.flow() == run.flow());
        self.reply.finished.extend(superseded.map(|it| it.finished(Status::Abandoned, None)));
        // People send the receipt first, and then say what it is for.
        let unread = self.conversation.customer_lines().filter(|line| line.unread);
        let earlier = unread.flat_map(|line| &line.attachments);
        let earlier: Vec<_> =
            earlier.filter(|it| !said.attachments.contains(it)).cloned().collect();
        said.attachments.extend(earlier);

        let plain = run.read(&said.text, &said.attachments, &self.context(release));
        let reading =
            self.values(&said, act, Standing { run: &run, library: release, plain: &plain });
        self.conversation.runs_started += 1;
        let number = self.conversation.runs_started;
        let (versions, stamp) = (release.versions(run.flow()), format!("{}/{number}", self.stamp));
        let active = Active { run, number, versions, stamp };
        self.advance(active, release, Cue::Message(reading.into())).await;
    }

    pub(super) async fn start_as_told(&mut self, Start { flow, variables, text, .. }: Start) {
        if self.conversation.is_human {
            return;
        }
        if !self.may_start(&flow) {
            return self.note(phrase!(
                "the agent has no published flow `{flow}`",
                "el agente no tiene un flujo publicado `{flow}`"
            ));
        }
        let replaced = self.conversation.active.take();
        self.reply.finished.extend(replaced.map(|it| it.finished(Status::Abandoned, None)));
        (self.conversation.offer, self.conversation.skill) = (None, None);
        let (run, library) = (Run::new(&flow).with_values(variables.clone()), self.release);
        let mut said = Said::new(&text, &[]);
        self.reply.trace.message = text;
        let standing = Standing { run: &run, library, plain: &Reading::default() };
        self.understand(&mut said, Some(standing)).await;
        self.start(run, &said, Act::Answer).await;
        self.reply
            .trace
            .runs
            .last_mut()
            .into_iter()
            .for_each(|run| run.variables = variables.clone());
        self.carry_on().await;
        if !said.text.is_empty() {
            self.add_to_history(&said);
        }
        self.speak().await;
    }

    /// After a run: the customer's next request, or else the offer to go back to a parked run.
    pub(super) async fn carry_on(&mut self) {
        while matches!(self.reply.status, Status::Ended | Status::Abandoned) {
            if self.conversation.queued.is_empty() {
                return self.offer_return();
            }
            let (flow, said) = self.conversation.queued.remove(0);
            if self.may_start(&flow) {
                self.owed = None;
                self.start(Run::new(&flow), &said, Act::Answer).await;
            }
        }
    }

    pub(super) async fn awaits_a_file(&self) -> bool {
        let Some(Active { run, versions, .. }) = &self.conversation.active else { return false };
        let Ok(library) = self.release.pinned(self.host, versions).await else { return false };
        run.fields(&library).iter().any(|it| it.is_awaited && it.variable.r#type == Type::File)
    }
}

/// Such a run is not parked, since its handoff must not depend on the customer coming back.
fn is_handing_over(run: &Run, library: &dyn Library) -> bool {
    let next = || {
        let (flow, node) = run.place()?;
        let flow = library.flow(flow)?;
        let Node::Reply(reply) = flow.nodes.get(node)? else { return None };
        flow.follow(&reply.next)
    };
    matches!(next(), Some(Node::Escalate(_)))
}
