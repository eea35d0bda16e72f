//! What the agent has to say, from the script to the caller's ear.

use std::{collections::VecDeque, rc::Rc};

use crate::plan::Node;

#[derive(Clone)]
pub struct Line {
    pub id: u64,
    pub text: String,
    pub node: Rc<Node>,
    pub role: Role,
    pub began_at: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A greeting or an entry phrase. It is said again if none of it was heard.
    Opening,
    /// A flow's words or our own. They too, unless the caller cut into them.
    Scripted,
    /// The model's, which writes anew after an interruption.
    Reply,
    /// A cue or a prod, which is no part of the conversation.
    Aside,
}

#[derive(Default)]
pub struct Mouth {
    issued: u64,
    /// Lines that wait for the caller to finish.
    pub script: VecDeque<Line>,
    /// Lines that the host has.
    queue: VecDeque<Line>,
    /// Lines of which the host has yet to say how much was heard.
    cut: Vec<Line>,
    hushes_unanswered: u32,
    pub is_paused: bool,
    /// Whether the answer under way has begun to sound.
    pub has_sounded: bool,
}

impl Line {
    pub fn new(text: impl Into<String>, node: &Rc<Node>, role: Role) -> Self {
        Self { id: 0, text: text.into(), node: node.clone(), role, began_at: None }
    }
}

impl Mouth {
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn is_hushing(&self) -> bool {
        self.hushes_unanswered > 0
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.queue.iter()
    }

    pub fn line(&mut self, id: u64) -> Option<&mut Line> {
        self.queue.iter_mut().chain(&mut self.cut).find(|line| line.id == id)
    }

    /// Gives the line its id.
    pub fn push(&mut self, line: Line) -> u64 {
        self.issued += 1;
        self.queue.push_back(Line { id: self.issued, began_at: None, ..line });
        self.issued
    }

    /// A line may finish just as it is being cut.
    pub fn played(&mut self, id: u64) -> Option<Line> {
        let is_it = |line: &Line| line.id == id;
        match self.queue.iter().position(is_it) {
            Some(position) => self.queue.remove(position),
            None => self.cut.iter().position(is_it).map(|position| self.cut.remove(position)),
        }
    }

    /// Says whether the host has anything to drop.
    pub fn hush(&mut self) -> bool {
        self.has_sounded = false;
        if self.queue.is_empty() {
            return false;
        }
        self.cut.extend(self.queue.drain(..));
        self.hushes_unanswered += 1;
        self.is_paused = false;
        true
    }

    /// The lines that a hush dropped, each with what was heard of it.
    pub fn hushed(&mut self, heard: &[(u64, String)]) -> Vec<(Line, String)> {
        self.hushes_unanswered = self.hushes_unanswered.saturating_sub(1);
        let heard = |line: &Line| heard.iter().find(|(id, _)| *id == line.id);
        let is_last = self.hushes_unanswered == 0;
        let dropped = self.cut.extract_if(.., |line| is_last || heard(line).is_some());
        let with_words = |line: Line| {
            let words = heard(&line).map(|(_, words)| words.clone()).unwrap_or_default();
            (line, words)
        };
        dropped.map(with_words).collect()
    }
}
