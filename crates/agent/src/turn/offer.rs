//! The agent's own two questions: which of two flows, and whether to go back to a parked one.

use cauce_flow::{Act, Choice, Library, Run};
use cauce_json::Json;
use cauce_language::{self as language, Awaited, Kind, Slot};

use super::{Turn, run::Cue};
use crate::{
    Message, Status,
    conversation::{Matter, Offer},
    reading::Said,
};

impl Turn<'_> {
    pub(super) fn ask_which(&mut self, flows: [String; 2], said: Said) {
        let labels = flows.iter().map(|flow| self.name_of(flow)).collect();
        self.reply.status = Status::Answered;
        self.ask(
            self.release.agent().phrases().which_flow.into(),
            labels,
            Matter::Tie(flows, said),
        );
    }

    pub(super) fn offer_return(&mut self) {
        let Some(parked) = self.conversation.parked.last() else { return };
        let phrases = self.release.agent().phrases();
        let text = format!("{}{}?", phrases.resume, self.name_of(parked.run.flow()));
        self.owed = None;
        self.ask(text, vec![phrases.yes.into(), phrases.no.into()], Matter::Return);
    }

    fn name_of(&self, id: &str) -> String {
        let names = self.release.flow(id).into_iter().flat_map(|flow| [&flow.name, &flow.when]);
        names.map(|name| name.trim()).find(|name| !name.is_empty()).unwrap_or(id).to_owned()
    }

    fn ask(&mut self, text: String, labels: Vec<String>, about: Matter) {
        self.reply.messages.push(Message { options: labels.clone(), ..Message::text(text) });
        self.conversation.offer = Some(Offer { labels, about });
    }

    /// Says whether the message answered the open question. If not, it is a new request.
    pub(super) async fn settle_offer(&mut self, said: &Said, choice: Option<usize>) -> bool {
        let Some(Offer { labels, about }) = self.conversation.offer.take() else { return false };
        let is_tie = matches!(about, Matter::Tie(..));
        let chosen = choice.or_else(|| self.choose(&said.text, &labels, is_tie));
        match (about, chosen) {
            (Matter::Tie(flows, request), Some(chosen)) => {
                let flow = flows.get(chosen).filter(|flow| self.may_start(flow));
                let Some(flow) = flow else { return false };
                self.start(Run::new(flow), &request, Act::Answer).await;
            }
            (Matter::Tie(..), None) => return false,
            (Matter::Return, Some(0)) => {
                let Some(parked) = self.conversation.parked.pop() else { return false };
                if let Some(library) = self.library_of(&parked).await {
                    self.advance(parked, &library, Cue::Return).await;
                }
            }
            (Matter::Return, Some(_)) => {
                let parked = self.conversation.parked.pop();
                self.reply.finished.extend(parked.map(|it| it.finished(Status::Abandoned, None)));
                self.reply.status = Status::Abandoned;
                self.reply.messages.push(Message::text(self.release.agent().phrases().dropped));
            }
            (Matter::Return, None) => return self.answer_parked(said).await,
        }
        true
    }

    fn choose(&self, text: &str, labels: &[String], is_tie: bool) -> Option<usize> {
        let (kind, values) = match is_tie {
            true => (Kind::Text, ["first", "second"].map(Json::from)),
            false => (Kind::Boolean, [true, false].map(Json::from)),
        };
        let choice = |(label, value): (&String, Json)| Choice { label: label.clone(), value };
        let choices: Vec<_> = labels.iter().zip(values).map(choice).collect();
        let slot = Slot { name: "", description: "", kind, pattern: None, filled: false };
        let awaited = Awaited { slot: 0, choices: &choices };
        let heard = language::read(text, &[slot], Some(awaited), self.language());
        // "No tengo internet" is a new request, and not a no.
        let (_, value) = heard
            .values
            .first()
            .filter(|_| is_tie || heard.bare || self.release.route(text).is_none())?;
        choices.iter().position(|choice| choice.value == *value)
    }

    /// A customer may skip the yes, and give what the parked run had asked for.
    async fn answer_parked(&mut self, said: &Said) -> bool {
        let Some(mut parked) = self.conversation.parked.pop() else { return false };
        let Some(library) = self.library_of(&parked).await else { return true };
        let reading = parked.run.read(&said.text, &said.attachments, &self.context(&library));
        let fields = parked.run.fields(&library);
        let takes_anything =
            fields.iter().any(|it| it.is_awaited && it.variable.r#type == cauce_flow::Type::Text);
        if !reading.is_bare || takes_anything {
            self.conversation.parked.push(parked);
            self.drop_parked();
            return false;
        }
        // Its deadline may have passed meanwhile, and asking again sets a new one.
        let said_so_far = self.reply.messages.len();
        self.advance(parked, &library, Cue::Return).await;
        let Some(waiting) = self.conversation.active.take() else { return true };
        parked = waiting;
        self.reply.messages.truncate(said_so_far);
        self.wordings.clear();
        self.go_on(parked, said.clone(), None).await;
        true
    }
}
