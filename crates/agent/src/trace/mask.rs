//! Hiding the values of sensitive variables, in whatever form a filter or a customer gave them.

use std::{
    borrow::Cow,
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
};

use cauce_json::{Json, Kind, Values, View, plain};
use cauce_language::{Context, facts, spelled};
use cauce_locale::Phrase;

use super::{RunTrace, ToolTrace, Trace};
use crate::{
    redact::{Redactor, rewrite},
    text::digits,
};

/// What stands in the place of a sensitive value.
pub const MASK: &str = "•••";
/// Fewer digits than this, shared with a sensitive value, give nothing away.
const TELLING_DIGITS: usize = 4;

/// The other ways that `messages` write these texts: in words, or with other separators.
pub(crate) fn spellings<'a>(
    texts: &[String],
    messages: impl Iterator<Item = &'a str>,
    context: Context,
) -> Vec<String> {
    let essence = |text: &str| text.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
    let wanted: BTreeSet<_> = texts.iter().map(|text| essence(text)).collect();
    let mut found = Vec::new();
    for message in messages {
        let stated = facts(message, context).into_iter().map(|fact| (fact.text, fact.value));
        let read = spelled(message, context).into_iter().map(|(it, value)| (it.to_owned(), value));
        let same = stated.chain(read).filter(|(_, value)| wanted.contains(&essence(value)));
        found.extend(same.map(|(written, _)| written));
    }
    found
}

/// Adds the texts and numbers inside a value.
pub fn sensitive_texts(value: View, texts: &mut Vec<String>) {
    match value.kind() {
        Kind::Object => value.entries().for_each(|(_, value)| sensitive_texts(value, texts)),
        Kind::List => value.items().for_each(|item| sensitive_texts(item, texts)),
        Kind::Text | Kind::Number if !value.is_empty() => texts.push(plain(value)),
        _ => {}
    }
}

impl Trace {
    /// A text of this turn, such as a line of its transcript, with no sensitive value in it.
    pub fn mask(&self, text: &str) -> String {
        Mask::new(&self.sensitive).apply(text).into_owned()
    }

    /// The trace with no sensitive value in it. It no longer replays.
    #[must_use]
    pub fn masked(&self) -> Self {
        let mut trace = self.clone();
        if trace.sensitive.is_empty() {
            return trace;
        }
        trace.hindsight.clear();
        let mask = Mask::new(&std::mem::take(&mut trace.sensitive));
        mask.texts([&mut trace.message]);
        mask.phrases(&mut trace.notes);
        for attachment in &mut trace.attachments {
            mask.texts(attachment.codes.iter_mut().chain([&mut attachment.text]));
            mask.texts(&mut attachment.file.name);
        }
        // A value that was refused may be a sensitive one, mistyped.
        let dropped = trace.reading.iter_mut().flat_map(|reading| &mut reading.dropped);
        dropped.for_each(|dropped| dropped.value = MASK.into());
        mask.texts(trace.worded.iter_mut().flat_map(|it| [&mut it.template, &mut it.text]));
        trace.tool_calls.iter_mut().for_each(|call| mask.call(call));
        trace.runs.iter_mut().for_each(|run| mask.run(run));
        trace
    }
}

pub(crate) struct Mask {
    redactor: Redactor,
    figures: Vec<String>,
    /// Texts already seen, and what they became. A large sensitive response is then masked with a
    /// look-up for each value, and not with a search for all the others.
    known: RefCell<BTreeMap<String, Option<String>>>,
}

impl Mask {
    pub fn new(texts: &[String]) -> Self {
        let cases = texts.iter().flat_map(|it| [it.clone(), it.to_uppercase(), it.to_lowercase()]);
        let cases: Vec<_> = cases.collect();
        let figures = texts.iter().map(|text| digits(text));
        let hidden = |text: &String| (text.clone(), Some(MASK.to_owned()));
        Self {
            known: RefCell::new(texts.iter().map(hidden).collect()),
            redactor: Redactor::new(MASK).and(cases.iter().map(String::as_str)),
            figures: figures.filter(|figure| figure.len() >= TELLING_DIGITS).collect(),
        }
    }

    pub fn apply<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut known = self.known.borrow_mut();
        let changed = || Some(self.search(text).into_owned()).filter(|masked| masked != text);
        known.entry(text.to_owned()).or_insert_with(changed).clone().map_or(text.into(), Cow::Owned)
    }

    fn search<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut text = self.redactor.text(text);
        let is_gap = |letter: char| !letter.is_ascii_digit() && !".,-/ ".contains(letter);
        let trim = |run: &str| run.trim_matches(|it: char| !it.is_ascii_digit()).to_owned();
        let runs = text.split(is_gap).flat_map(|run| [run].into_iter().chain(run.split(' ')));
        // Any mark may split a value's digits, as in `36_647_595`.
        let split = text.split(char::is_alphabetic).filter(|run| self.is_part(run));
        let telling = split.chain(runs.filter(|run| self.is_telling(run)));
        let telling: Vec<_> = telling.map(trim).collect();
        for figure in telling {
            text = text.replace(&figure, MASK).into();
        }
        text
    }

    fn is_part(&self, figure: &str) -> bool {
        let figure = digits(figure);
        figure.len() >= TELLING_DIGITS && self.figures.iter().any(|known| known.contains(&figure))
    }

    /// Whether a figure is a part of a sensitive value, or has one as a part.
    fn is_telling(&self, figure: &str) -> bool {
        let figure = digits(figure);
        let overlaps = |known: &String| known.contains(&figure) || figure.contains(known);
        figure.len() >= TELLING_DIGITS && self.figures.iter().any(overlaps)
    }

    fn texts<'a>(&self, texts: impl IntoIterator<Item = &'a mut String>) {
        texts.into_iter().for_each(|text| *text = self.apply(text).into_owned());
    }

    fn phrases<'a>(&self, phrases: impl IntoIterator<Item = &'a mut Phrase>) {
        phrases.into_iter().for_each(|it| *it = Phrase::each(|| self.apply(it).into_owned()));
    }

    fn data<'a>(&self, values: impl IntoIterator<Item = &'a mut Json>) {
        values.into_iter().for_each(|it| *it = rewrite(it.view(), &|text| self.apply(text)));
    }

    fn values<'a>(&self, all: impl IntoIterator<Item = &'a mut Values>) {
        self.data(all.into_iter().flat_map(Values::values_mut));
    }

    fn call(&self, call: &mut ToolTrace) {
        self.data([&mut call.params].into_iter().chain(&mut call.answer.body));
        self.phrases(&mut call.answer.error);
    }

    fn run(&self, run: &mut RunTrace) {
        let outcome = &mut run.outcome;
        self.values([&mut run.memory, &mut run.identity, &mut run.variables]);
        self.values([&mut outcome.remembered].into_iter().chain(&mut outcome.attached));
        self.data(outcome.calls.iter_mut().map(|call| &mut call.params));
        run.calls.iter_mut().for_each(|call| self.call(call));
        if let Some(reading) = &mut run.reading {
            self.values([&mut reading.values, &mut reading.attached, &mut reading.earlier]);
            self.texts(reading.texts.iter_mut().chain(&mut reading.answer));
            self.data(&mut reading.files);
        }
        for message in &mut outcome.messages {
            self.texts([&mut message.text]);
            self.data(&mut message.files);
            for choice in &mut message.options {
                self.texts([&mut choice.label]);
                self.data([&mut choice.value]);
            }
        }
    }
}
