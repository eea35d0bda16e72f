//! Showing options so that each can be told from the others.

use std::collections::HashSet;

use cauce_locale::{Language, fold, list_options};

use crate::{Button, Message, Part, Tap, text};

impl Message {
    /// Whether every label can be a button's title as it is.
    pub(crate) fn labels_fit(&self, limit: usize) -> bool {
        let mut seen = HashSet::new();
        let fits = |label: String| {
            (1..=limit).contains(&text::length(&label)) && seen.insert(fold(&label))
        };
        self.labels().all(fits)
    }

    /// A button for each option. Titles are numbered if they would repeat or be cut short.
    pub(crate) fn buttons(&self, limit: usize) -> Vec<Button> {
        let titles: Vec<_> = if self.labels_fit(limit) {
            self.labels().collect()
        } else {
            self.numbered().collect()
        };
        let button = |(option, title): (usize, String)| Button {
            id: Tap { message: self.id, option }.to_string(),
            title: text::shorten(title.trim_end(), limit),
            description: None,
        };
        titles.into_iter().enumerate().map(button).collect()
    }

    /// The text followed by the options as a numbered list.
    pub(crate) fn text_with_list(&self) -> String {
        if self.options.is_empty() {
            return self.text.clone();
        }
        let list = list_options(&self.labels().collect::<Vec<_>>()).join("\n");
        format!("{}\n\n{list}", self.text.trim_end()).trim_start().to_owned()
    }

    pub(crate) fn labels(&self) -> impl Iterator<Item = String> {
        self.options.iter().map(|label| text::one_line(label))
    }

    fn numbered(&self) -> impl Iterator<Item = String> {
        self.labels().zip(1..).map(|(label, number)| format!("{number}. {label}"))
    }
}

/// A text in parts, the last of which is made by `offer` and has a limit of its own.
pub fn ending_in_offer(
    text: &str,
    (limit, last_limit): (usize, usize),
    language: Language,
    offer: impl FnOnce(String) -> Part,
) -> Vec<Part> {
    let (pieces, last) = text::split_with_last(text, limit, last_limit);
    let last = last.unwrap_or_else(|| invitation(language).to_owned());
    pieces.into_iter().map(Part::Text).chain([offer(last)]).collect()
}

/// Opens a list, and stands in for a blank question.
pub fn invitation(language: Language) -> &'static str {
    match language {
        Language::Spanish => "Ver opciones",
        Language::English => "See options",
        Language::Portuguese => "Ver opções",
    }
}
