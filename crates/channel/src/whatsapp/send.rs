//! Messages in WhatsApp's shapes and within its limits.

use std::time::Duration;

use cauce_locale::{Language, phrase};
use serde_json::{Map, Value, json};

use super::{describe, is_user_id};
use crate::{
    Answer, Button, Error, File, Location, Message, Part, Sending, Template, Verdict,
    field::{self, Field},
    options::{ending_in_offer, invitation},
    text,
};

const MAX_TEXT: usize = 4_096;
const MAX_INTERACTIVE_TEXT: usize = 1_024;
const MAX_BUTTONS: usize = 3;
const MAX_BUTTON_TITLE: usize = 20;
const MAX_ROWS: usize = 10;
const MAX_ROW_TITLE: usize = 24;
const MAX_ROW_DESCRIPTION: usize = 72;
const MAX_IMAGE_SIZE: u64 = 5_000_000;

/// Buttons if they can hold the options whole, else a list, else numbers in the text.
pub fn texts(message: &Message, language: Language) -> Vec<Part> {
    let limits = (MAX_TEXT, MAX_INTERACTIVE_TEXT);
    match message.options.len() {
        1..=MAX_BUTTONS if message.labels_fit(MAX_BUTTON_TITLE) => {
            let buttons = message.buttons(MAX_BUTTON_TITLE);
            ending_in_offer(&message.text, limits, language, |text| Part::Buttons { text, buttons })
        }
        1..=MAX_ROWS => {
            let is_cut = message.labels().any(|label| text::length(&label) > MAX_ROW_DESCRIPTION);
            let text = if is_cut { message.text_with_list() } else { message.text.clone() };
            let (opener, rows) = (invitation(language).to_owned(), rows(message));
            ending_in_offer(&text, limits, language, |text| Part::List { text, opener, rows })
        }
        _ => Part::texts(&message.text_with_list(), MAX_TEXT),
    }
}

/// A label too long for its row's title is repeated underneath.
fn rows(message: &Message) -> Vec<Button> {
    let described = |(row, label): (Button, String)| {
        let is_cut = !row.title.ends_with(&label);
        Button { description: is_cut.then(|| text::shorten(&label, MAX_ROW_DESCRIPTION)), ..row }
    };
    message.buttons(MAX_ROW_TITLE).into_iter().zip(message.labels()).map(described).collect()
}

pub fn body(sending: &Sending) -> Result<Value, Error> {
    let (kind, content) = match sending.part {
        Part::Text(text) => ("text", json!({"body": text})),
        Part::Buttons { text, buttons } => {
            let reply = |button| json!({"type": "reply", "reply": option(button)});
            let buttons: Vec<_> = buttons.iter().map(reply).collect();
            interactive("button", text, json!({"buttons": buttons}))
        }
        Part::List { text, opener, rows } => {
            let rows: Vec<_> = rows.iter().map(option).collect();
            interactive("list", text, json!({"button": opener, "sections": [{"rows": rows}]}))
        }
        Part::File(file) => media(file, sending.content)?,
        Part::Template(template) => ("template", filled(template)),
        Part::Note(_) | Part::Pass(_) => {
            return Err(Error::Unsupported(phrase!("notes for staff", "notas para el equipo")));
        }
    };
    let addressee = if is_user_id(&sending.to.id) { "recipient" } else { "to" };
    Ok(json!({
        "messaging_product": "whatsapp",
        "recipient_type": "individual",
        addressee: sending.to.id,
        "biz_opaque_callback_data": sending.reference.to_string(),
        "type": kind,
        kind: content,
    }))
}

fn interactive(kind: &str, text: &str, action: Value) -> (&'static str, Value) {
    ("interactive", json!({"type": kind, "body": {"text": text}, "action": action}))
}

fn option(Button { id, title, description }: &Button) -> Value {
    match description {
        Some(description) => json!({"id": id, "title": title, "description": description}),
        None => json!({"id": id, "title": title}),
    }
}

fn media(file: &File, upload_answer: &[u8]) -> Result<(&'static str, Value), Error> {
    let mut media = Map::new();
    match &file.location {
        Location::Url(url) => media.insert("link".to_owned(), json!(url)),
        Location::Stored { .. } => {
            let id = Field::of(&field::parse(upload_answer)?).text("id");
            let id = id.ok_or_else(|| {
                Error::Malformed(phrase!(
                    "WhatsApp gave the file no id",
                    "WhatsApp no le dio un id al archivo"
                ))
            })?;
            media.insert("id".to_owned(), json!(id))
        }
    };
    if file.is_photo(MAX_IMAGE_SIZE) {
        return Ok(("image", media.into()));
    }
    media.insert("filename".to_owned(), json!(file.name));
    Ok(("document", media.into()))
}

fn filled(Template { name, language, parameters }: &Template) -> Value {
    // WhatsApp refuses a parameter with line breaks or runs of spaces.
    let parameter = |value: &String| json!({"type": "text", "text": text::one_line(value)});
    let parameters: Vec<_> = parameters.iter().map(parameter).collect();
    let body = (!parameters.is_empty()).then(|| json!({"type": "body", "parameters": parameters}));
    json!({"name": name, "language": {"code": language}, "components": Vec::from_iter(body)})
}

/// Meta's code decides, since it reports throttling as HTTP 400.
pub fn verdict(answer: &Answer) -> Verdict {
    /// WhatsApp allows one message to the same person in this time, once a burst is used up.
    const PAIR_INTERVAL: Duration = Duration::from_secs(6);

    let body = field::parse(answer.body).unwrap_or_default();
    let error = Field::of(&body).at("error");
    let (Some(code), Some(cause)) = (error.whole("code"), describe(error)) else {
        return Verdict::by_status(answer, None);
    };
    match (code, answer.status) {
        (131_056, _) => Verdict::Retry { after: Some(PAIR_INTERVAL), cause },
        (100 | 131_008 | 131_009 | 131_026 | 131_030 | 131_047 | 131_051, _) => {
            Verdict::Refused { cause }
        }
        (1 | 2 | 4 | 80_007 | 130_429 | 131_000 | 131_016 | 131_057 | 133_004, _)
        | (_, 429 | 500..) => Verdict::Retry { after: answer.retry_after(), cause },
        _ => Verdict::Refused { cause },
    }
}
