//! Messages that wait to be read, so that a burst of fragments is one turn.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Incoming;

/// A customer who never pauses gets a turn after this many times the pause.
const LONGEST_BURST: u32 = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Letter {
    pub id: String,
    /// The second in which it was written, and its place in that second.
    pub order: (i64, u64),
    pub incoming: Incoming,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inbox {
    /// In the order they were written.
    letters: Vec<Letter>,
    since: Option<Timestamp>,
    due: Option<Timestamp>,
}

impl Inbox {
    /// Adds a letter, after which the customer has `pause` to write more. A tap needs no more.
    pub fn push(&mut self, letter: Letter, now: Timestamp, pause: Duration) {
        let after = |time: Timestamp, wait| time.checked_add(wait).unwrap_or(time);
        let latest = after(*self.since.get_or_insert(now), pause * LONGEST_BURST);
        let is_tap = letter.incoming.tap.is_some();
        self.due = Some(if is_tap { now } else { after(now, pause).min(latest) });
        let place = self.letters.partition_point(|other| other.order <= letter.order);
        self.letters.insert(place, letter);
    }

    /// The ids of the letters.
    pub fn waiting(&self) -> impl ExactSizeIterator<Item = &str> {
        self.letters.iter().map(|letter| letter.id.as_str())
    }

    /// When to read the next turn.
    pub fn due(&self) -> Option<Timestamp> {
        self.due
    }

    /// The first letters, as many as one turn can hold. A tap is a turn of its own.
    pub fn next_turn(&self, max_characters: usize, max_attachments: usize) -> Vec<Letter> {
        let (mut characters, mut attachments, mut has_tap) = (0, 0, false);
        let fits = |(index, Letter { incoming, .. }): &(usize, &Letter)| {
            characters += incoming.text.chars().count() + usize::from(*index > 0);
            attachments += incoming.attachments.len();
            has_tap |= incoming.tap.is_some();
            *index == 0
                || !has_tap && characters <= max_characters && attachments <= max_attachments
        };
        self.letters.iter().enumerate().take_while(fits).map(|(_, it)| it.clone()).collect()
    }

    pub fn remove(&mut self, read: &[Letter]) {
        self.letters.retain(|letter| read.iter().all(|other| other.id != letter.id));
        if self.letters.is_empty() {
            *self = Self::default();
        }
    }
}
