//! Turn-taking: who has the floor, and what was really heard.

use std::rc::Rc;

use cauce_agent::Speaker;
use cauce_signal::{Ending, Entry, Order, QUIET_MS};

use super::{
    Call,
    mouth::{Line, Role},
    reply::Answer,
    sentences::Sentences,
};
use crate::{Sensitivity, plan::Node};

const CUE_AGAIN_MS: u64 = 8000;

impl Call {
    /// Adds words to the script, in the current node's voice.
    pub(super) fn script(&mut self, text: &str, role: Role) {
        let sentences = match role {
            Role::Scripted if !self.plan.is_live_session() => Sentences::of(text),
            _ => vec![text.trim().to_owned()],
        };
        let spoken = sentences.into_iter().filter(|sentence| !sentence.is_empty());
        self.mouth.script.extend(spoken.map(|text| Line::new(text, &self.route.node, role)));
    }

    pub(super) fn say_script(&mut self) -> bool {
        let lines = std::mem::take(&mut self.mouth.script);
        let had_any = !lines.is_empty();
        lines.into_iter().for_each(|line| self.say(line));
        had_any
    }

    pub(super) fn say(&mut self, line: Line) {
        let (text, role) = (line.text.clone(), line.role);
        let voice = self.voice_of(&line.node).unwrap_or_default();
        let id = self.mouth.push(line);
        if role != Role::Aside {
            self.history.agent(id, &text);
            self.answer.written_at.get_or_insert(self.now);
        }
        self.note(Entry::Voiced(text.chars().count() as u64));
        self.orders.push(Order::Say { id, text, voice });
    }

    /// The node that the caller is listening to. A cue does not count.
    fn speaker(&self) -> Option<&Rc<Node>> {
        let playing = self.mouth.lines().find(|line| line.role != Role::Aside);
        let between_sentences = self.jobs.is_replying().then_some(&self.route.node);
        playing.map(|line| &line.node).or(between_sentences).filter(|_| self.mouth.has_sounded)
    }

    /// When the caller's voice alone, with no words yet, pauses the agent.
    pub(super) fn pause_at(&self) -> Option<u64> {
        let speaker = self.speaker().filter(|node| node.interruptible)?;
        let at = self.ear.speaks_for(match speaker.sensitivity {
            Sensitivity::High => 0,
            // Shorter than these, a sound has been reported over before the pause is due.
            Sensitivity::Medium => QUIET_MS + 150,
            Sensitivity::Low => QUIET_MS + 700,
        });
        at.filter(|_| self.is_live() && !self.mouth.is_paused && !self.mouth.is_empty())
    }

    /// A sound only pauses the agent, so that it can go on if that was a cough.
    pub(super) fn hold_while_the_caller_speaks(&mut self) {
        let turn = self.ear.turn().filter(|_| self.is_live() && !self.mouth.is_empty());
        let holds = turn.is_some_and(|turn| match self.speaker() {
            _ if self.mouth.is_paused => true,
            None => true,
            Some(node) => {
                node.interruptible && turn.may_interrupt(node.sensitivity)
                    || self.pause_at().is_some_and(|at| at <= self.now)
            }
        });
        if std::mem::replace(&mut self.mouth.is_paused, holds) != holds {
            self.orders.push(if holds { Order::Pause } else { Order::Resume });
        }
    }

    /// Words stop the agent for good. Tools and flows finish, since they may be changing something.
    pub(super) fn yield_floor(&mut self) -> bool {
        let Some(turn) = self.ear.turn() else { return false };
        let yields = match self.speaker() {
            Some(node) => node.interruptible && turn.interrupts(node.sensitivity),
            None => turn.interrupts(Sensitivity::Medium),
        };
        yields && self.fall_silent()
    }

    /// Says whether anything was being said or written.
    pub(super) fn fall_silent(&mut self) -> bool {
        let was_replying = self.stop_replying();
        let was_speaking = self.mouth.hush();
        self.orders.extend(was_speaking.then_some(Order::Hush));
        was_replying || was_speaking
    }

    pub(super) fn close_turn(&mut self) {
        let Some(said) = self.ear.close() else { return };
        let is_busy = !self.mouth.is_empty() || !self.jobs.is_idle();
        let mut left = self.mouth.lines();
        let is_asking = left.next().is_some_and(|line| line.text.ends_with('?'))
            && left.next().is_none()
            && self.mouth.has_sounded;
        drop(left);
        if said.text.is_empty() {
            if said.is_garbled && !is_busy {
                self.script(self.plan.phrases.pardon, Role::Aside);
            }
        } else if !said.is_murmur() || !is_busy || is_asking {
            self.was_nudged = false;
            self.unheeded.push(said);
        }
    }

    /// Takes up what the caller said, once the agent has finished whatever they could not cut.
    pub(super) fn heed(&mut self) -> bool {
        let Some(last) = self.unheeded.last().filter(|_| self.speaker().is_none()) else {
            return false;
        };
        self.answer = Answer::after(&self.answer, last.stopped_at, self.now);
        self.mouth.has_sounded = false;
        for said in std::mem::take(&mut self.unheeded) {
            if said.is_keyed && self.plan.is_live_session() {
                self.orders.push(Order::Tell(format!("[Keyed in] {}", said.text)));
            }
            self.answer.add_question(&said.text);
            self.transcribe_caller(&said);
        }
        true
    }

    pub(super) fn playing(&mut self, id: u64) {
        let is_current = self.mouth.lines().any(|line| line.id == id && line.role != Role::Aside);
        self.mouth.line(id).into_iter().for_each(|line| line.began_at = Some(self.now));
        if is_current {
            self.mouth.has_sounded = true;
            let latency = self.answer.latency(self.now);
            latency.into_iter().for_each(|latency| self.note(Entry::Timed(latency)));
        }
    }

    pub(super) fn played(&mut self, id: u64) {
        let Some(line) = self.mouth.played(id) else { return };
        self.transcribe(&line, line.text.clone(), false);
        if self.mouth.is_empty() && !self.mouth.is_hushing() && self.jobs.is_idle() {
            self.mouth.has_sounded = false;
            // The caller has heard the outcome, so asking for the same again is a new request.
            self.writes.retain(|write| write.answer.status.is_none());
        }
    }

    pub(super) fn hushed(&mut self, heard: &[(u64, String)]) {
        let (mut again, mut was_cut_into) = (Vec::new(), false);
        for (line, words) in self.mouth.hushed(heard) {
            let is_unheard = words.is_empty();
            let is_whole = words.split_whitespace().eq(line.text.split_whitespace());
            self.history.cut(line.id, &words);
            self.transcribe(&line, words, !is_whole);
            match line.role {
                Role::Scripted if !is_unheard => was_cut_into = true,
                Role::Scripted if !was_cut_into => again.push(line),
                Role::Opening if is_unheard => again.push(line),
                _ => {}
            }
        }
        if self.is_live() {
            again.into_iter().rev().for_each(|line| self.mouth.script.push_front(line));
            self.recast_script();
        }
    }

    fn transcribe(&mut self, line: &Line, text: String, interrupted: bool) {
        if line.role == Role::Reply && !text.is_empty() {
            self.conversation.add_line(Speaker::Agent, &text);
        }
        self.transcribe_agent(line, text, interrupted);
    }

    pub(super) fn cue_at(&self) -> Option<u64> {
        let cue = self.route.node.cue.as_ref().filter(|cue| !cue.phrase.trim().is_empty())?;
        let wait = if self.answer.was_cued { CUE_AGAIN_MS.max(cue.after_ms) } else { cue.after_ms };
        let is_waiting = self.is_quiet() && !self.jobs.is_idle() && self.mouth.script.is_empty();
        is_waiting.then_some(self.quiet_since + wait)
    }

    pub(super) fn cue(&mut self) {
        let node = self.route.node.clone();
        self.answer.was_cued = true;
        node.cue.iter().for_each(|cue| self.say(Line::new(&cue.phrase, &node, Role::Aside)));
    }

    pub(super) fn silence_ends_at(&self) -> Option<u64> {
        let limit = u64::from(self.plan.voice.limits.silence_seconds.max(1)) * 1000;
        (self.is_quiet() && self.jobs.is_idle()).then_some(self.quiet_since + limit)
    }

    pub(super) fn break_silence(&mut self) {
        self.quiet_since = self.now;
        if !std::mem::replace(&mut self.was_nudged, true) {
            self.script(self.plan.phrases.still_there, Role::Aside);
        } else if !self.wake_flow() {
            self.part(self.plan.phrases.goodbye, Ending::Silence, None);
        }
    }
}
