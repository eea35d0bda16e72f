//! Email addresses, typed or said aloud ("ana punto paz arroba example punto com").

use super::Found;
use crate::{
    message::{Message, Phrases, Span},
    words::{COURTESIES, EMAIL_NAMES, LEAD_INS},
};

const MAX_TOKENS: usize = 64;

#[rustfmt::skip]
const SPOKEN_MARKS: [(Phrases, &str); 4] = [
    (&["arroba", "at"], "@"),
    (&["punto", "dot", "ponto"], "."),
    (&["guion bajo", "underscore", "underline"], "_"),
    (&["guion", "guion medio", "dash", "hyphen", "traco", "hifen"], "-"),
];

pub fn find(message: &Message) -> Vec<Found> {
    let may_be_spoken = !message.text.contains(['@', '＠']);
    message.scan(|start| {
        if !message.is_alphanumeric(start) && message.word(start) != "_" {
            return None;
        }
        let (end, address) = address(message, start, may_be_spoken);
        let value = address.trim_end_matches(['.', '-', '\'']).to_lowercase();
        let is_valid = is_address(&value) && is_whole(message, &(start..end));
        Some((end, is_valid.then_some(Found { span: start..end, value, unmistakable: true })))
    })
}

fn address(message: &Message, start: usize, may_be_spoken: bool) -> (usize, String) {
    let mut address = String::new();
    let mut at = start;
    let mut is_open = true;
    while at - start < MAX_TOKENS {
        let spoken =
            |(names, mark): &(Phrases, &'static str)| Some((message.phrase(at, names)?, *mark));
        let spoken = (may_be_spoken && !is_open).then(|| SPOKEN_MARKS.iter().find_map(spoken));
        let is_part =
            message.is_alphanumeric(at) || message.is(at, &[".", "_", "-", "+", "%", "'"]);
        let is_spoken_number = may_be_spoken && message.is_digits(at) && !address.contains('@');
        let (end, part) = match spoken.flatten() {
            Some((end, mark)) => (end, mark.into()),
            None if message.word(at) == "@" => (at + 1, "@".into()),
            None if is_part && (is_open || message.glued(at) || is_spoken_number) => {
                (at + 1, message.written(at..at + 1))
            }
            None => break,
        };
        // An ellipsis ends an address, and is no part of one.
        if part == "." && address.ends_with('.') && address.contains('@') {
            break;
        }
        is_open = part == "@" || spoken.flatten().is_some();
        address.push_str(&part);
        at = end;
    }
    (at, address)
}

/// In "ana paz arroba…" the address may start at either word.
fn is_whole(message: &Message, span: &Span) -> bool {
    let typed = message.written(span.clone());
    let is_spoken = !typed.contains('@');
    if !typed.contains(' ') {
        // In `ana#1@example.com` the address is not what follows the odd mark.
        return !message.ties(span.start.wrapping_sub(1), &["#", "&", "=", "$"]);
    }
    let is_a_site = is_spoken && !message.mentions(span.clone(), &["arroba", "dot"]);
    let starts_cleanly = !message.is_alphanumeric(span.start.wrapping_sub(1))
        || [LEAD_INS, EMAIL_NAMES, COURTESIES].iter().any(|list| message.follows(span.start, list));
    starts_cleanly && !is_a_site
}

fn is_address(text: &str) -> bool {
    let Some((name, domain)) = text.split_once('@') else { return false };
    let Some((_, ending)) = domain.rsplit_once('.') else { return false };
    let is_label = |label: &str| {
        !label.is_empty()
            && label.trim_matches('-') == label
            && label.chars().all(|letter| letter.is_alphanumeric() || letter == '-')
    };
    text.len() <= 254
        && name.split('.').all(|part| !part.is_empty())
        && domain.split('.').all(is_label)
        && ending.len() >= 2
        && ending.starts_with(char::is_alphabetic)
}
