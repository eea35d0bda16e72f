use std::{net::SocketAddr, num::NonZero, path::PathBuf};

use cauce_json::read_file;
use cauce_signal::{Transcriber, Voice};
use clap::{ArgGroup, Parser};
use url::Url;

/// Answers phone calls with Cauce's agents.
#[derive(Parser)]
#[command(name = "cauce-voice", version, group(ArgGroup::new("workspace").required(true).multiple(true)))]
pub struct Options {
    /// A workspace folder, in place of a server; its secrets come from the environment
    #[arg(group = "workspace")]
    pub folder: Option<PathBuf>,
    /// A Cauce server to take agents from and send records to
    #[arg(long, env = "CAUCE_URL", group = "workspace", requires = "key")]
    pub server: Option<Url>,
    /// A key of that server with the `voice` scope
    #[arg(long, env = "CAUCE_API_KEY", hide_env_values = true)]
    pub key: Option<String>,
    /// Where to serve HTTP and WebSockets
    #[arg(long, default_value = "127.0.0.1:8788")]
    pub listen: SocketAddr,
    /// Where to accept Asterisk's AudioSocket
    #[arg(long)]
    pub audio_socket: Option<SocketAddr>,
    /// The address at which Twilio and browsers reach this host [default: that of --listen]
    #[arg(long, env = "CAUCE_VOICE_URL")]
    pub public_url: Option<Url>,
    /// The key for placing and announcing calls [default: a new one at each start]
    #[arg(long, env = "CAUCE_VOICE_KEY", hide_env_values = true)]
    pub control_key: Option<String>,
    /// Where to keep records until they are delivered
    #[arg(long, default_value = "cauce-voice-data")]
    pub data: PathBuf,
    /// Where to keep the compiled engine [default: in --data]
    #[arg(long)]
    pub cache: Option<PathBuf>,
    /// A build of the engine's module to run in place of the one inside this program
    #[arg(long, env = "CAUCE_ENGINE")]
    pub engine: Option<PathBuf>,
    /// Private addresses that agents' tools and providers may use, such as 10.0.0.0/8
    #[arg(long, default_value = "", hide_default_value = true)]
    pub allow_net: String,
    /// The `stt` setting, as JSON, for agents that have none
    #[arg(long, env = "CAUCE_STT", hide_env_values = true, value_parser = read_file::<Transcriber>)]
    pub stt: Option<Transcriber>,
    /// The `tts` setting, as JSON, for agents that have none
    #[arg(long, env = "CAUCE_TTS", hide_env_values = true, value_parser = read_file::<Voice>)]
    pub tts: Option<Voice>,
    /// Whisper's ggml file, for the `local` transcriber
    #[cfg(feature = "local")]
    #[arg(long, env = "CAUCE_WHISPER")]
    pub whisper: Option<PathBuf>,
    /// Calls past this many at once are refused
    #[arg(long, default_value_t = 500)]
    pub max_calls: usize,
    /// Threads for calls. One answers soonest, since no call then crosses cores
    #[arg(long, default_value = "1")]
    pub threads: NonZero<usize>,
    /// The memory that the engine may use for one call, in MiB
    #[arg(long, default_value_t = 128)]
    pub call_memory: usize,
    /// How long a shutdown waits for calls to end before it ends them, in seconds
    #[arg(long, default_value_t = 600)]
    pub drain_seconds: u64,
    #[arg(long, env = "TWILIO_ACCOUNT_SID", requires = "twilio_token")]
    pub twilio_account: Option<String>,
    #[arg(long, env = "TWILIO_AUTH_TOKEN", hide_env_values = true, requires = "twilio_account")]
    pub twilio_token: Option<String>,
    /// Twilio's REST API
    #[arg(long, default_value = "https://api.twilio.com")]
    pub twilio_url: Url,
}

/// `path` under `base`, whether or not that ends in a slash.
pub fn under(base: impl AsRef<str>, path: &str) -> String {
    format!("{}{path}", base.as_ref().trim_end_matches('/'))
}
