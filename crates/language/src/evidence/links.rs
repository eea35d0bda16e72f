//! Web and email addresses in a text.

use std::ops::Range;

/// With no scheme, `www` or path, only these endings tell a site from a missing space: "ayer.Hoy".
#[rustfmt::skip]
const COMMON_ENDINGS: &[&str] = &[
    "com", "net", "org", "io", "app", "dev", "info", "biz", "xyz", "gov", "gob", "edu", "ly", "ai",
    "online", "site", "shop", "link", "ar", "br", "cl", "co", "mx", "pe", "uy", "py", "bo", "ec",
    "es", "pt", "uk", "us", "ru",
];

/// Where each link is, and its address with no scheme, `www` or final slash.
pub fn links(text: &str) -> Vec<(Range<usize>, String)> {
    let ends_link = |letter: char| letter.is_whitespace() || "<>\"`()[]{}|«»“”".contains(letter);
    let mut start = 0;
    let link = |piece: &str| {
        let word = piece
            .trim_end_matches(ends_link)
            .trim_end_matches(['.', ',', ';', ':', '!', '?', '*', '_', '\'', '…']);
        let end = start + word.len();
        start += piece.len();
        let word = match word.find("http://").or_else(|| word.find("https://")) {
            Some(scheme) => word.get(scheme..)?,
            None => word.trim_start_matches(|letter: char| !letter.is_alphanumeric()),
        };
        Some((end - word.len()..end, address(word)?))
    };
    text.split_inclusive(ends_link).filter_map(link).collect()
}

fn address(word: &str) -> Option<String> {
    let after_scheme = word.split_once("://").filter(|(scheme, _)| !scheme.contains(['/', '.']));
    let rest = after_scheme.map_or(word, |(_, rest)| rest);
    let (host, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    let is_site = || {
        let (name, ending) = host.rsplit_once('.')?;
        let is_ending = ending.len() >= 2 && ending.bytes().all(|byte| byte.is_ascii_alphabetic());
        let is_marked = host.starts_with("www.") || name.contains('@') || path.starts_with('/');
        Some(is_ending && (is_marked || COMMON_ENDINGS.contains(&ending)))
    };
    (after_scheme.is_some() || is_site()?).then(|| {
        let host = host.to_lowercase();
        let host = host.trim_start_matches("mailto:").trim_start_matches("www.");
        [host, path.trim_end_matches('/')].concat()
    })
}
