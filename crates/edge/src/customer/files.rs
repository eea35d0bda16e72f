//! The files of a conversation.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use cauce_agent::{File, MAX_ATTACHMENTS};
use cauce_api::{Problem, Result, token};
use cauce_locale::phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Change, Customer};

const LARGEST_ATTACHMENT: usize = 16 << 20;
const LONGEST_LABEL: usize = 255;

/// A file sent along with a message.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Upload {
    pub media_type: String,
    /// In base64. At most 16 MB once decoded.
    pub data: String,
    pub name: Option<String>,
}

fn file_name(agent: &str, id: &str) -> String {
    format!("{agent}/file/{id}")
}

impl Customer {
    pub fn file(&self, agent: &str, id: &str) -> Result<(File, Vec<u8>)> {
        let name = file_name(agent, id);
        let found = self.records.get(&name)?.zip(self.records.bytes(&format!("{name}/bytes"))?);
        found.ok_or_else(|| {
            Problem::not_found(phrase!("there is no such file", "no existe ese archivo"))
        })
    }
}

impl Change<'_> {
    pub fn save_file(
        &mut self,
        agent: &str,
        media_type: &str,
        name: Option<&str>,
        bytes: &[u8],
    ) -> Result<File> {
        let file = File {
            id: token::id(&*self.customer.platform),
            media_type: media_type.to_owned(),
            name: name.map(str::to_owned),
            size: bytes.len() as u64,
        };
        let (records, name) = (&self.customer.records, file_name(agent, &file.id));
        records.put(&name, &file)?;
        records.put_bytes(&format!("{name}/bytes"), bytes)?;
        Ok(file)
    }

    pub fn save_uploads(&mut self, agent: &str, uploads: &[Upload]) -> Result<Vec<File>> {
        if uploads.len() > MAX_ATTACHMENTS {
            let detail = phrase!(
                "a message takes at most {MAX_ATTACHMENTS} attachments",
                "un mensaje admite hasta {MAX_ATTACHMENTS} adjuntos"
            );
            return Err(Problem::invalid(detail));
        }
        let save = |upload: &Upload| {
            let (media_type, name) = (upload.media_type.trim(), upload.name.as_deref());
            self.save_file(agent, media_type, name, &upload.bytes()?)
        };
        uploads.iter().map(save).collect()
    }
}

impl Upload {
    fn bytes(&self) -> Result<Vec<u8>> {
        let is_plain = |letter: char| letter.is_ascii() && !letter.is_control();
        let media_type = &self.media_type;
        if !media_type.contains('/') || !media_type.chars().all(is_plain) {
            return Err(Problem::invalid(phrase!(
                "`mediaType` must be one such as image/png",
                "`mediaType` debe ser un tipo como image/png"
            )));
        }
        if media_type.len().max(self.name.as_ref().map_or(0, String::len)) > LONGEST_LABEL {
            let detail = phrase!(
                "`mediaType` and `name` take at most {LONGEST_LABEL} bytes",
                "el tipo y el nombre de un adjunto admiten hasta {LONGEST_LABEL} bytes"
            );
            return Err(Problem::invalid(detail));
        }
        // The `base64` command breaks its output into lines.
        let data: Vec<u8> = self.data.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
        let bytes = BASE64_STANDARD.decode(data).map_err(|error| {
            Problem::invalid(phrase!(
                "an attachment is not base64: {error}",
                "un adjunto no está en base64: {error}"
            ))
        })?;
        if bytes.len() > LARGEST_ATTACHMENT {
            let detail = phrase!(
                "an attachment is over {} MB",
                "un adjunto ocupa más de {} MB",
                LARGEST_ATTACHMENT >> 20
            );
            return Err(Problem::too_large(detail));
        }
        Ok(bytes)
    }
}
