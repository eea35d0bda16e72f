//! Fitting text into limits. Lengths are UTF-16 units, the strictest way that services count.

use unicode_segmentation::UnicodeSegmentation;

pub fn length(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

/// The longest start of `text` within `limit`, and the rest.
fn cut(text: &str, limit: usize) -> (&str, &str) {
    let mut used = 0;
    let overflow = text.char_indices().find(|(_, letter)| {
        used += letter.len_utf16();
        used > limit
    });
    let Some((end, letter)) = overflow else { return (text, "") };
    let (reach, _) = text.split_at(end + letter.len_utf8());
    // An emoji or an accented letter stays whole, unless it alone is over the limit.
    let whole = reach.grapheme_indices(true).next_back().map(|(start, _)| start);
    text.split_at(whole.filter(|start| *start > 0).unwrap_or(end))
}

/// Pieces within `limit`, cut at a paragraph, line, sentence or word. None is blank.
pub fn split(text: &str, limit: usize) -> Vec<String> {
    let mut pieces = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let (fitting, over) = cut(rest, limit);
        let (piece, next) =
            rest.split_at(if over.is_empty() { rest.len() } else { pause(fitting) });
        let piece = if next.is_empty() { piece } else { piece.trim_end() };
        if !piece.trim().is_empty() {
            pieces.push(piece.to_owned());
        }
        rest = next.trim_start();
    }
    pieces
}

/// Where to end a piece. A space will do however early it is, so that a link is never broken.
fn pause(text: &str) -> usize {
    let after = |mark: &str| text.rfind(mark).map(|start| start + mark.len());
    let late = ["\n\n", "\n", ". "].into_iter().filter_map(after).find(|end| *end > text.len() / 2);
    late.or_else(|| after(" ").max(after("\n"))).unwrap_or(text.len())
}

/// Like [`split`], with a last piece that is within the smaller `last_limit`.
pub fn split_with_last(
    text: &str,
    limit: usize,
    last_limit: usize,
) -> (Vec<String>, Option<String>) {
    let mut pieces = split(text, limit);
    let Some(last) = pieces.pop() else { return (pieces, None) };
    let mut small = split(&last, last_limit);
    let ending = small.pop();
    let before =
        ending.as_deref().and_then(|ending| last.trim_end().strip_suffix(ending.trim_end()));
    pieces.extend(before.map_or(small, |before| split(before.trim_end(), limit)));
    (pieces, ending)
}

pub fn shorten(text: &str, limit: usize) -> String {
    if length(text) <= limit {
        return text.to_owned();
    }
    format!("{}…", cut(text, limit.saturating_sub(1)).0.trim_end())
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
