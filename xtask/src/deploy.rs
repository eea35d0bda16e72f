//! `cargo xtask deploy`: builds the Worker and hands it to wrangler.

use anyhow::Result;
use clap::Args;

use crate::build::{self, Profile};
use crate::shell::{self, command};

#[derive(Args)]
pub struct Deploy {
    /// Passed on to `wrangler deploy`, such as --dry-run
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    options: Vec<String>,
}

impl Deploy {
    pub fn run(self) -> Result<()> {
        build::parts(build::SERVER, Profile::Release)?;
        // The main Worker is bound to the other, which must exist first.
        ["server/media/wrangler.toml", "wrangler.toml"].iter().try_for_each(|config| {
            shell::run(command("wrangler").args(["deploy", "--config", config]).args(&self.options))
        })
    }
}
