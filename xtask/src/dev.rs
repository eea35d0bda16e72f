//! `cargo xtask dev`: the example workspace on a real Worker, with no account or key.

use std::net::{Ipv4Addr, TcpListener};

use anyhow::{Result, ensure};
use clap::Args;

use crate::build::{self, Part, Profile};
use crate::shell::{self, command};

#[derive(Args)]
pub struct Dev {
    /// The port to serve on
    #[arg(long, default_value_t = 8787)]
    port: u16,
}

impl Dev {
    pub fn run(self) -> Result<()> {
        let port = self.port;
        let free = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok();
        ensure!(free, "port {port} is in use: stop what is using it, or pass --port");
        build::parts(&[build::SERVER, &[Part::Cli]].concat(), Profile::Quick)?;
        let cli = build::binary_path("cauce");
        shell::run(command("node").arg("xtask/dev.js").arg(port.to_string()).arg(cli))
    }
}
