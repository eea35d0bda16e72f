//! What a model is shown, and what its calls are held to, in chat and on the phone alike.

use cauce_json::Json;
use cauce_language::{Context, Passage, unsupported};
use cauce_locale::Phrase;

use crate::{
    Skill, ToolAnswer,
    text::{clip, digits},
};

const MAX_RESULT_CHARS: usize = 12_000;
/// With this many digits a figure is taken for an id, which a model cannot work out.
const ID_DIGITS: usize = 6;

impl Skill {
    pub fn for_model(&self) -> String {
        let Self { name, description, text, .. } = self;
        format!("<procedure name={name:?} when={description:?}>\n{text}\n</procedure>")
    }
}

impl ToolAnswer {
    /// The status and the body, or why there was no answer.
    pub fn for_model(&self) -> Result<String, Phrase> {
        let status = self.status.ok_or_else(|| self.error.clone().unwrap_or_default())?;
        let body = self.body.as_ref().map(Json::to_string).unwrap_or_default();
        Ok(format!("HTTP {status}\n{}", clip(&body, MAX_RESULT_CHARS)))
    }
}

pub fn passages_for_model(passages: &[&Passage]) -> String {
    let tagged =
        |it: &&Passage| format!("<passage about={:?}>\n{}\n</passage>\n", it.heading, it.text);
    passages.iter().map(tagged).collect()
}

/// An id among a model's params that no source holds. It would reach another customer's account.
pub fn invented_id(params: &Json, sources: &[impl AsRef<str>], context: Context) -> Option<String> {
    let (params, sources) = (params.to_string(), sources.iter().map(AsRef::as_ref));
    let mut figures = params.split(|letter: char| !letter.is_ascii_digit());
    let is_invented = |figure: &&str| {
        figure.len() >= ID_DIGITS
            && !sources.clone().any(|source| digits(source).contains(figure))
            && !unsupported(figure, sources.clone(), context).is_empty()
    };
    figures.find(is_invented).map(str::to_owned)
}
