//! `cargo xtask dev`: the example workspace on a real Worker, with no account or key.

use std::net::{Ipv4Addr, TcpListener};

use anyhow::{Result, ensure};
use clap::Args;

use crate::build::{self, Profile};
use crate::shell::{self, command};

#[derive(Args)]
pub struct Dev {
    /// The port to serve on
    #[arg(long, default_value_t = 8787)]
    port: u16,
    /// Also take calls, with Whisper and espeak-ng on this machine
    #[arg(long)]
    voice: bool,
}

impl Dev {
    pub fn run(self) -> Result<()> {
        let port = self.port;
        let free = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok();
        ensure!(free, "port {port} is in use: stop what is using it, or pass --port");
        build::parts(build::SERVER, Profile::Quick)?;
        let options = ["--data", ".cauce/dev", "--port", &port.to_string()];
        let voice = self.voice.then(crate::voice::local).transpose()?.into_iter().flatten();
        shell::run(command("node").arg("xtask/dev.js").args(options).envs(voice))
    }
}
