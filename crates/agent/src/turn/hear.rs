//! What happens to a message before it is understood.

use cauce_flow::Attachment;
use cauce_json::Json;

use super::{Turn, attachments::is_voice_note};
use crate::{Incoming, MAX_MESSAGE_CHARS, Message, Speaker, Status, reading::Said, text::clip};

/// After this many turns in a row that get nowhere, the other side may well be a machine.
const MAX_FUTILE_TURNS: u32 = 15;
/// What such a turn counts. One that is answered, but comes too fast for a person, counts 1.
const FUTILE_STRIKES: u32 = 3;
const MAX_STRIKES: u32 = MAX_FUTILE_TURNS * FUTILE_STRIKES;
/// No person reads an answer and writes back this fast.
const MACHINE_MS: i64 = 3000;
const STRIKES_LAST_MS: i64 = 60 * 60 * 1000;

impl Turn<'_> {
    pub(super) async fn hear(&mut self, message: Incoming) {
        let Incoming { mut text, attachments, choice, .. } = message;
        let tapped =
            choice.and_then(|it| Some((it, self.conversation.options().into_iter().nth(it)?)));
        // The options that it was for are gone if their run has just timed out.
        let choice = tapped.as_ref().map(|it| it.0).filter(|_| self.reply.trace.runs.is_empty());
        if let Some((_, label)) = tapped.filter(|_| choice.is_some()) {
            text = label;
        }
        self.reply.trace.message = clip(&text, MAX_MESSAGE_CHARS);
        let is_empty = text.trim().is_empty() && attachments.is_empty();
        if self.conversation.is_human {
            return self.conversation.add_line(Speaker::Customer, &text);
        }
        if is_empty {
            return;
        }
        if self.since_last_turn() > STRIKES_LAST_MS {
            self.conversation.strikes = 0;
        }
        // A run that has lasted this long is meant to, and has its own `maxTurns`.
        let turns = self.conversation.active.as_ref().map_or(0, |it| it.run.turns());
        if self.conversation.strikes >= MAX_STRIKES && turns < MAX_FUTILE_TURNS {
            return self.escalate("reply_loop");
        }
        if text.chars().count() > MAX_MESSAGE_CHARS {
            return self.decline(self.release.agent().phrases().too_long);
        }
        self.read_attachments(attachments).await;
        let said = self.gather(text);
        let is_all_audio = self.reply.trace.attachments.iter().all(|it| is_voice_note(&it.file));
        if said.text.trim().is_empty() && is_all_audio && !self.awaits_a_file().await {
            return self.decline(self.release.agent().phrases().write_instead);
        }

        let repeats = self.conversation.repeats(&said.text);
        self.steer(said.clone(), choice).await;
        self.carry_on().await;
        self.add_to_history(&said);
        self.speak().await;
        self.count_strike(repeats);
    }

    /// Asks for the message in another form. A waiting run spends nothing on it.
    fn decline(&mut self, text: &str) {
        if self.conversation.strikes >= MAX_STRIKES {
            return self.escalate("reply_loop");
        }
        self.conversation.strikes += FUTILE_STRIKES;
        self.reply.messages.push(Message::text(text));
    }

    /// A voice note's words join the message's own.
    fn gather(&mut self, mut text: String) -> Said {
        let mut attachments = Vec::new();
        for read in &self.reply.trace.attachments {
            let mut attachment = Attachment { file: Json::of(&read.file), ..Attachment::default() };
            if is_voice_note(&read.file) {
                text = format!("{text}\n{}", read.text).trim().to_owned();
            } else {
                (attachment.text, attachment.codes) = (read.text.clone(), read.codes.clone());
            }
            attachments.push((is_voice_note(&read.file) && !read.text.is_empty(), attachment));
        }
        self.reply.trace.message.clone_from(&text);
        // Once transcribed it is just words, and no answer to a request for a photo.
        let attachments = attachments.into_iter().filter(|(is_words, _)| !is_words);
        Said { text, attachments: attachments.map(|it| it.1).collect(), proposals: None }
    }

    pub(super) fn add_to_history(&mut self, said: &Said) {
        self.conversation.push_line(Speaker::Customer, &said.text, &said.attachments);
        if self.reply.trace.runs.iter().any(|run| run.reading.is_some()) {
            self.conversation.lines.iter_mut().for_each(|line| line.unread = false);
        }
    }

    fn count_strike(&mut self, repeats: bool) {
        let mut readings = self.reply.trace.runs.iter().flat_map(|run| &run.reading);
        let is_an_answer = readings.any(|reading| reading.is_bare);
        let had_no_flow = self.reply.status == Status::Answered;
        let strikes = self.conversation.strikes;
        self.conversation.strikes = match had_no_flow {
            _ if repeats && !is_an_answer => strikes + FUTILE_STRIKES,
            true if self.is_stumped => strikes + FUTILE_STRIKES,
            true if self.since_last_turn() < MACHINE_MS => strikes + 1,
            _ => 0,
        };
    }
}
