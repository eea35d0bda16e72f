//! `cauce import`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use cauce_insight::{Unconverted, import_typebot};
use cauce_locale::Language;
use clap::Args;

use crate::{
    files,
    output::{self, BAD},
};

#[derive(Args)]
pub struct Import {
    /// A bot exported from Typebot
    export: PathBuf,
    /// The workspace's folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The flow's id [default: from the bot's name]
    #[arg(long)]
    id: Option<String>,
    /// Write nothing, and print {"id", "flow", "tools": {…}, "unconverted": […]}
    #[arg(long)]
    json: bool,
}

impl Import {
    pub fn run(self) -> Result<()> {
        let convert = |text: &str| import_typebot(text, self.id.as_deref(), Language::English);
        let import = files::parsed(&self.export, convert)?;
        if self.json {
            return output::json(&import);
        }
        let path = |folder: &str, id: &str| self.dir.join(folder).join(format!("{id}.json"));
        let tools = import.tools.iter().map(|(name, tool)| (path("tools", name), tool));
        let all: Vec<_> =
            [(path("flows", &import.id), &import.flow)].into_iter().chain(tools).collect();
        for (path, _) in &all {
            ensure!(!path.exists(), "{} exists already: give another --id", path.display());
        }
        for (path, file) in &all {
            // The importer only writes numbers that a float holds exactly.
            files::write(path, format!("{:#}\n", file.to::<serde_json::Value>()?))?;
            output::line(format!("wrote {}", path.display()))?;
        }
        for Unconverted { group, r#type, node, message, .. } in &import.unconverted {
            let node = node.as_ref().map(|node| format!(" (node {node})")).unwrap_or_default();
            output::line(format!(
                "{BAD}not converted{BAD:#} {type} in \"{group}\"{node}: {message}"
            ))?;
        }
        Ok(())
    }
}
