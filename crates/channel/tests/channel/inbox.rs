use std::time::Duration;

use cauce_channel::{Event, Inbox, Incoming, Letter, Tap};
use jiff::Timestamp;

use crate::support::NOW;

const PAUSE: Duration = Duration::from_secs(2);

fn letter(text: &str, second: i64) -> Letter {
    let incoming = Incoming { text: text.to_owned(), ..Incoming::default() };
    Letter { id: text.to_owned(), order: (second, 0), incoming }
}

fn tap(text: &str, second: i64) -> Letter {
    let mut letter = letter(text, second);
    letter.incoming.tap = Some(Tap { message: 1, option: 0 });
    letter
}

fn at(seconds: u64) -> Timestamp {
    NOW + Duration::from_secs(seconds)
}

fn turns(mut inbox: Inbox, max_characters: usize) -> Vec<String> {
    let next = || {
        inbox.due()?;
        let letters = inbox.next_turn(max_characters, 10);
        inbox.remove(&letters);
        Some(letters.into_iter().map(|it| it.incoming.text).collect::<Vec<_>>().join(" "))
    };
    std::iter::from_fn(next).collect()
}

#[test]
fn each_fragment_renews_the_pause_until_four_have_passed() {
    let mut inbox = Inbox::default();
    for (second, due) in [(0, 2), (1, 3), (5, 7), (7, 8), (9, 8)] {
        inbox.push(letter(&second.to_string(), 0), at(second), PAUSE);
        assert_eq!(inbox.due(), Some(at(due)));
    }
    inbox.remove(&inbox.next_turn(100, 10));
    inbox.push(letter("next", 0), at(20), PAUSE);
    assert_eq!(inbox.due(), Some(at(22)));
}

#[test]
fn a_tap_does_not_wait_and_joins_nothing() {
    let mut inbox = Inbox::default();
    for letter in [letter("b", 2), letter("a", 1), letter("c", 4), tap("no", 5), tap("yes", 3)] {
        inbox.push(letter, NOW, PAUSE);
    }
    assert_eq!(inbox.due(), Some(NOW));
    assert_eq!(turns(inbox, 100), ["a b", "yes", "c", "no"]);
}

#[test]
fn every_letter_is_read_once_in_order_and_only_one_alone_is_too_long() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..200 {
        let text = |second| format!("{second}{}", "ñ".repeat(random.usize(..25)));
        let texts: Vec<_> = (0..12).map(text).collect();
        let mut letters: Vec<_> = texts.iter().zip(0..).map(|(it, at)| letter(it, at)).collect();
        random.shuffle(&mut letters);
        let mut inbox = Inbox::default();
        letters.into_iter().for_each(|letter| inbox.push(letter, NOW, PAUSE));
        let turns = turns(inbox, 20);
        assert_eq!(turns.join(" "), texts.join(" "));
        assert!(turns.iter().all(|turn| turn.chars().count() <= 20 || !turn.contains(' ')));
    }
}

#[test]
fn what_the_first_version_stored_is_still_read() {
    let saved = include_str!("../fixtures/waiting-1.json");
    let (inbox, events): (Inbox, Vec<Event>) = serde_json::from_str(saved).unwrap();
    assert_eq!(turns(inbox, 100), ["mi router", "Sí"]);
    assert_eq!(events[0].contact.alias.as_deref(), Some("+541155550000"));
}
