//! `cauce init`

use std::path::PathBuf;

use anyhow::{Result, bail};
use cauce_locale::{Language, Locale, Zone};
use clap::Args;

use crate::{files, output};

#[derive(Args)]
pub struct Init {
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// With a Spanish locale, the starter is in Spanish
    #[arg(long, default_value = "en-US")]
    locale: Locale,
    /// An IANA name
    #[arg(long, default_value = "UTC")]
    time_zone: Zone,
}

macro_rules! included {
    ($folder:literal: $($path:literal),*) => {
        [$(($path, include_str!(concat!($folder, $path)))),*]
    };
}

macro_rules! starter {
    ($folder:literal) => {
        included!($folder: "agents/support.json", "flows/late-order.json", "knowledge/faq.md", "tests/late-order.json")
    };
}

/// Beside the files, so that editors complete them with no network.
const SCHEMAS: [(&str, &str); 4] = included!("../../../": "schemas/agent.json", "schemas/flow.json", "schemas/scenario.json", "schemas/tool.json");

impl Init {
    pub fn run(self) -> Result<()> {
        let starter = match self.locale.language() {
            Language::Spanish => starter!("../starter/es/"),
            Language::English | Language::Portuguese => starter!("../starter/en/"),
        };
        let files = starter.iter().chain(&SCHEMAS).map(|(path, text)| (self.dir.join(path), text));
        if let Some((path, _)) = files.clone().find(|(path, _)| path.exists()) {
            bail!("{} already exists; nothing was written", path.display());
        }
        for (path, text) in files {
            let text = text
                .replace("$LOCALE", self.locale.tag())
                .replace("$TIME_ZONE", &self.time_zone.to_string());
            files::write(&path, text)?;
        }
        let dir = self.dir.display();
        output::line(format!(
            "Created a workspace in {dir}. Next:\n\n  cauce test {dir}\n  cauce chat {dir}"
        ))
    }
}
