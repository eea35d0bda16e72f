//! What we send, before and after it is cut to a service's limits.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::{Address, Reference, text};

const ENDINGS: [(&str, &str); 4] = [
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("png", "image/png"),
    ("pdf", "application/pdf"),
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message {
    /// Comes back in a [`Tap`](crate::Tap) on one of the options.
    pub id: u64,
    pub text: String,
    /// The labels of the options to choose from.
    pub options: Vec<String>,
    pub files: Vec<File>,
}

impl Message {
    /// Adds the files to the parts that hold the text. A question goes last, next to its answer.
    pub(crate) fn with_files(&self, texts: Vec<Part>) -> Vec<Part> {
        let files = self.files.iter().cloned().map(Part::File);
        if self.options.is_empty() {
            texts.into_iter().chain(files).collect()
        } else {
            files.chain(texts).collect()
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    pub media_type: String,
    pub location: Location,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Location {
    Url(String),
    Stored { id: String, size: u64 },
}

impl File {
    /// A file on the web, of the type that its name suggests.
    pub fn at(url: &str) -> Self {
        let parsed = Url::parse(url).ok();
        let last = parsed.as_ref().and_then(|url| url.path_segments()?.next_back());
        let name = last.filter(|name| !name.is_empty()).unwrap_or("file");
        let name = percent_encoding::percent_decode_str(name).decode_utf8_lossy().into_owned();
        let ending = name.rsplit('.').next().unwrap_or_default();
        let known = ENDINGS.iter().find(|(other, _)| other.eq_ignore_ascii_case(ending));
        let media_type = known.map_or("application/octet-stream", |(_, media_type)| media_type);
        Self { name, media_type: media_type.to_owned(), location: Location::Url(url.to_owned()) }
    }

    /// A file that the host keeps. Phones choose the app that opens it by its name's ending.
    pub fn stored(name: Option<String>, media_type: String, location: Location) -> Self {
        let known = ENDINGS.iter().find(|(_, other)| *other == media_type);
        let usual = || known.map_or("file".to_owned(), |(ending, _)| format!("file.{ending}"));
        Self { name: name.unwrap_or_else(usual), media_type, location }
    }

    /// Whether a service that shows JPEG and PNG images up to that size shows this file.
    pub(crate) fn is_photo(&self, max_size: u64) -> bool {
        matches!(self.media_type.as_str(), "image/jpeg" | "image/png")
            && !matches!(self.location, Location::Stored { size, .. } if size > max_size)
    }
}

/// What one request delivers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    Text(String),
    Buttons {
        text: String,
        buttons: Vec<Button>,
    },
    /// Options that open from one button, labelled `opener`.
    List {
        text: String,
        opener: String,
        rows: Vec<Button>,
    },
    File(File),
    Template(Template),
    /// For staff alone.
    Note(String),
    /// Tells a help desk whose conversation it now is.
    Pass(Owner),
}

impl Part {
    pub(crate) fn texts(text: &str, limit: usize) -> Vec<Self> {
        text::split(text, limit).into_iter().map(Self::Text).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Button {
    pub id: String,
    pub title: String,
    pub description: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Owner {
    Staff,
    Bot,
    /// The conversation is resolved.
    Nobody,
}

/// A message that WhatsApp has approved, the only kind allowed outside its 24-hour window.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Template {
    /// The template's name at Meta, or its Content SID at Twilio.
    pub name: String,
    /// The language it was approved in, such as `es_AR`. Twilio needs none.
    #[serde(default)]
    pub language: String,
    /// The values of `{{1}}`, `{{2}}`… in its body.
    #[serde(default)]
    pub parameters: Vec<String>,
}

/// One attempt to deliver a part.
#[derive(Clone, Copy, Debug)]
pub struct Sending<'a> {
    pub to: &'a Address,
    pub part: &'a Part,
    pub reference: &'a Reference,
    /// For a stored file: its bytes, or the answer to its upload where the service has one.
    pub content: &'a [u8],
    /// For a stored file: the path, below the channel's own address, that serves it.
    pub link: &'a [&'a str],
}
