//! Cuts Markdown or plain text into passages short enough to send as a chat message.

use std::borrow::Cow;

use super::Passage;

/// In bytes. Paragraphs of one section are put together until they reach this.
const ENOUGH: usize = 300;
const LONGEST: usize = 900;
/// Headings are repeated in each of their passages, so a longer one counts as text.
const LONGEST_HEADING: usize = 200;

pub fn passages(source: &str, document: &str) -> Vec<Passage> {
    let mut document = Cow::from(document.trim_start_matches('\u{feff}'));
    if document.contains('\r') || document.contains('\u{c}') {
        document = document.replace("\r\n", "\n").replace(['\r', '\u{c}'], "\n").into();
    }
    let mut cutter = Cutter { source, ..Cutter::default() };
    let mut lines = without_front_matter(&document).lines().map(str::trim_end).peekable();
    let mut is_code = false;
    while let Some(line) = lines.next() {
        is_code ^= line.trim_start().starts_with("```");
        if is_code {
            cutter.paragraph.push(line);
        } else if let Some((level, title)) = heading(line) {
            cutter.open_section(level, title);
        } else if line.is_empty() || is_rule(line) {
            cutter.end_paragraph();
        } else if cutter.paragraph.is_empty()
            && line.len() <= LONGEST_HEADING
            && let Some(underline) = lines.next_if(|next| is_rule(next))
        {
            cutter.open_section(if underline.starts_with('=') { 1 } else { 2 }, line.trim());
        } else {
            if is_question(line) {
                cutter.open_question();
            }
            cutter.paragraph.push(line);
        }
    }
    cutter.open_section(0, "");
    cutter.passages
}

fn without_front_matter(document: &str) -> &str {
    let parts = document.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n"));
    let is_field = |line: &str| line.split_once(':').is_some_and(|(name, _)| !name.contains(' '));
    let is_matter = |matter: &str| matter.lines().next().is_some_and(is_field);
    parts.filter(|(matter, _)| is_matter(matter)).map_or(document, |(_, body)| body)
}

fn heading(line: &str) -> Option<(usize, &str)> {
    let title = line.trim_start_matches('#');
    let level = line.len() - title.len();
    let is_heading = (1..=6).contains(&level) && title.starts_with(char::is_whitespace);
    (is_heading && title.len() <= LONGEST_HEADING)
        .then(|| (level, title.trim_end_matches('#').trim()))
}

fn is_rule(line: &str) -> bool {
    line.len() >= 3 && ['-', '='].iter().any(|mark| line.trim_start_matches(*mark).is_empty())
}

fn is_question(line: &str) -> bool {
    line.len() <= LONGEST_HEADING && line.trim_end_matches(['*', '_']).ends_with('?')
}

#[derive(Default)]
struct Cutter<'a> {
    source: &'a str,
    /// The titles above this point, each with its level.
    headings: Vec<(usize, &'a str)>,
    /// Whether any passage or subsection came under the last of them.
    has_body: bool,
    paragraph: Vec<&'a str>,
    /// Whole paragraphs that are not yet a passage.
    text: String,
    passages: Vec<Passage>,
}

impl<'a> Cutter<'a> {
    fn open_section(&mut self, level: usize, title: &'a str) {
        self.end_paragraph();
        self.end_passage();
        // A heading with nothing under it is itself the information.
        let is_bare = |(above, _): &mut (usize, &str)| !self.has_body && *above >= level;
        if let Some((_, bare)) = self.headings.pop_if(is_bare) {
            self.push(bare.to_owned());
        }
        self.headings.retain(|(above, _)| *above < level);
        self.headings.push((level, title));
        self.has_body = false;
    }

    /// In a list of questions and answers, each question starts a passage.
    fn open_question(&mut self) {
        if !self.paragraph.last().is_some_and(|line| is_question(line)) {
            self.end_paragraph();
            self.end_passage();
        }
    }

    fn end_paragraph(&mut self) {
        let lines = std::mem::take(&mut self.paragraph);
        if lines.is_empty() {
            return;
        }
        if self.text.len() >= ENOUGH && !self.text.ends_with(':') {
            self.end_passage();
        }
        if !self.text.is_empty() {
            self.text.push_str("\n\n");
        }
        self.text.push_str(&lines.join("\n"));
    }

    fn end_passage(&mut self) {
        let text = std::mem::take(&mut self.text);
        let mut header = "";
        let mut rest = text.trim();
        while !rest.is_empty() {
            let (piece, after) = cut(rest);
            // The rest of a table needs the names of its columns.
            header = if piece.starts_with('|') { header } else { "" };
            self.push([header, piece].concat());
            header = table_header(piece).unwrap_or(header);
            rest = after;
        }
    }

    fn push(&mut self, text: String) {
        let titles: Vec<_> = self.headings.iter().map(|(_, title)| *title).collect();
        let (source, heading) = (self.source.to_owned(), titles.join(" > "));
        self.passages.push(Passage { source, heading, text });
        self.has_body = true;
    }
}

/// As much as fits a passage, ending at the best break there is, and the rest.
fn cut(text: &str) -> (&str, &str) {
    if text.len() <= LONGEST {
        return (text, "");
    }
    let (most, _) = text.split_at(text.floor_char_boundary(LONGEST));
    let breaks = ["\n\n", "|\n", ".\n", ". ", "\n", " "].into_iter();
    let mut ends = breaks.filter_map(|mark| Some(most.rfind(mark)? + mark.len()));
    let (piece, rest) = text.split_at(ends.find(|end| *end >= ENOUGH).unwrap_or(most.len()));
    (piece.trim_end(), rest.trim_start())
}

/// The first two lines of the last table in the text.
fn table_header(text: &str) -> Option<&str> {
    let is_divider =
        |line: &str| line.starts_with('|') && line.bytes().all(|byte| b"|-: \n".contains(&byte));
    let (mut previous, mut start, mut header) = (0, 0, None);
    for line in text.split_inclusive('\n') {
        if is_divider(line) && line.ends_with('\n') {
            header = text.get(previous..start + line.len());
        }
        (previous, start) = (start, start + line.len());
    }
    header
}
