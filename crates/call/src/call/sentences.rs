//! Cuts text into sentences as it streams in, so that speech can start at the first.

/// Past this a sentence is cut at its next space.
const LONG_BYTES: usize = 300;

/// Their full stop ends no sentence.
const ABBREVIATIONS: &[&str] = &[
    "sr", "sra", "srta", "dr", "dra", "lic", "ing", "av", "avda", "nro", "núm", "tel", "ej", "ud",
    "uds", "aprox", "mr", "mrs", "ms", "st", "vs",
];

#[derive(Default)]
pub struct Sentences(String);

impl Sentences {
    pub fn of(text: &str) -> Vec<String> {
        let mut sentences = Self::default();
        let mut all = sentences.push(text);
        all.extend(sentences.take());
        all
    }

    pub fn push(&mut self, text: &str) -> Vec<String> {
        let mut finished = Vec::new();
        for letter in text.chars() {
            let is_break = letter.is_whitespace() || self.0.len() > 2 * LONG_BYTES;
            if letter == '\n' || is_break && (self.is_at_stop() || self.0.len() > LONG_BYTES) {
                finished.extend(self.take());
            }
            self.0.push(letter);
            if matches!(letter, '?' | '!' | '。' | '？' | '！') && !self.is_in_link() {
                finished.extend(self.take());
            }
        }
        finished
    }

    /// What is left, unless there is nothing in it to pronounce.
    pub fn take(&mut self) -> Option<String> {
        let text = std::mem::take(&mut self.0).replace("**", "").replace('`', "");
        let text = text.trim().trim_start_matches('#');
        let text = ["- ", "* "].iter().find_map(|mark| text.strip_prefix(mark)).unwrap_or(text);
        text.contains(char::is_alphanumeric).then(|| text.trim().to_owned())
    }

    fn last_word(&self) -> &str {
        self.0.rsplit(char::is_whitespace).next().unwrap_or_default()
    }

    fn is_in_link(&self) -> bool {
        self.last_word().contains('/')
    }

    fn is_at_stop(&self) -> bool {
        let last = self.last_word().trim_end_matches(['"', '»', '”', ')', '*']);
        let Some(word) = last.strip_suffix(['.', '…', '?', '!']) else { return false };
        let is_initial = word.chars().count() == 1 && word.starts_with(char::is_uppercase);
        let numbers_an_item = word.len() <= 2 && self.0.trim_start().len() == last.len();
        let is_short = is_initial || numbers_an_item && word.starts_with(char::is_numeric);
        !is_short && !ABBREVIATIONS.contains(&word.to_lowercase().as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "Hola, Sr. Paz. Debe $1.500,50. ¿Paga hoy?! Vea x.com/a?b=1 ya.\n\
                        - **Uno**\n1. Dos... Sí. Es 5. Fin";

    #[test]
    fn figures_titles_and_links_stay_whole() {
        let expected = "Hola, Sr. Paz.|Debe $1.500,50.|¿Paga hoy?|Vea x.com/a?b=1 ya.|Uno|\
                        1. Dos...|Sí.|Es 5.|Fin";
        assert_eq!(Sentences::of(TEXT).join("|"), expected);
    }

    #[test]
    fn how_the_text_arrives_changes_nothing() {
        let mut sentences = Sentences::default();
        let mut all: Vec<_> = TEXT.chars().flat_map(|c| sentences.push(&c.to_string())).collect();
        all.extend(sentences.take());
        assert_eq!(all, Sentences::of(TEXT));
    }

    #[test]
    fn text_with_no_stops_is_still_cut() {
        for text in ["bla ".repeat(1000), "a".repeat(4000)] {
            assert!(Sentences::of(&text).iter().all(|part| part.len() <= 2 * LONG_BYTES + 1));
        }
    }
}
