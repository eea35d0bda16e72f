//! What all calls share.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use anyhow::Result;
use axum::http::StatusCode;
use sha2::{Digest, Sha256};
use tokio::{sync::watch, time::timeout};
use url::form_urlencoded::Serializer;
use uuid::Uuid;

use crate::{
    engine::Engine,
    http::Refusal,
    lines::{asterisk::Exchange, twilio::Account},
    metrics::Metrics,
    net::{CONNECT_TIMEOUT, Net},
    options::{Options, under},
    spool::Spool,
    workspace::{Release, Source},
};

/// Time for a goodbye or a transfer, and the analysis.
const LAST_WORDS: Duration = Duration::from_secs(25);

pub struct Host {
    pub options: Options,
    pub control_key: String,
    public_url: String,
    pub engine: Engine,
    pub source: Source,
    pub releases: watch::Sender<Arc<Release>>,
    /// Each live call holds a receiver, which is also how they are counted.
    pub phase: watch::Sender<Phase>,
    pub net: Net,
    pub spool: Spool,
    pub metrics: Metrics,
    pub twilio: Option<Account>,
    pub asterisk: Exchange,
    #[cfg(feature = "local")]
    pub whisper: Option<crate::providers::local::Whisper>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Open,
    Draining,
    Closing,
}

impl Host {
    pub async fn new(options: Options, address: SocketAddr) -> Result<Self> {
        let public_url = options.public_url.as_ref().map(ToString::to_string);
        // The operator's own addresses are not subject to --allow-net.
        let trusted = reqwest::Client::builder().connect_timeout(CONNECT_TIMEOUT).build()?;
        let public_url = public_url.unwrap_or(format!("http://{address}"));
        let net = Net::new(&options.allow_net)?;
        let spool = Spool::new(&options.data)?;
        let engine = Engine::new(&options)?;
        let source = Source::new(&options, &public_url, trusted.clone());
        let release = source.first_release(&engine, &options).await?;
        Ok(Self {
            control_key: options.control_key.clone().unwrap_or(Uuid::new_v4().simple().to_string()),
            public_url,
            spool,
            engine,
            source,
            releases: watch::Sender::new(Arc::new(release)),
            phase: watch::Sender::new(Phase::Open),
            net,
            metrics: Metrics::new(),
            twilio: Account::new(&options, trusted),
            asterisk: Exchange::default(),
            #[cfg(feature = "local")]
            whisper: options
                .whisper
                .as_deref()
                .map(crate::providers::local::Whisper::load)
                .transpose()?,
            options,
        })
    }

    pub fn release(&self) -> Arc<Release> {
        self.releases.borrow().clone()
    }

    pub fn live_calls(&self) -> usize {
        self.phase.receiver_count()
    }

    /// Whether a new call may start.
    pub fn admit(&self) -> Result<(), Refusal> {
        let why = if *self.phase.borrow() != Phase::Open {
            "this host is shutting down"
        } else if self.release().is_placeholder() {
            "this host has not reached its server yet"
        } else if self.live_calls() >= self.options.max_calls {
            "this host has as many calls as --max-calls allows"
        } else {
            return Ok(());
        };
        Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, why))
    }

    /// Comparing digests keeps the time taken from telling anything about the key.
    pub fn is_control_key(&self, key: &str) -> bool {
        !key.is_empty() && Sha256::digest(key) == Sha256::digest(&self.control_key)
    }

    pub fn url(&self, path: &str) -> String {
        under(&self.public_url, path)
    }

    pub fn url_with(&self, path: &str, query: &[(&str, &str)]) -> String {
        let query = Serializer::new(String::new()).extend_pairs(query).finish();
        format!("{}?{query}", self.url(path))
    }

    pub fn socket_url(&self, path: &str) -> String {
        self.url(path).replacen("http", "ws", 1)
    }

    /// Lets calls end by themselves until `impatience` or the drain's time, then ends the rest.
    pub async fn drain(&self, impatience: impl Future) {
        self.phase.send_replace(Phase::Draining);
        tracing::info!(event = "draining", calls = self.live_calls());
        let patience = Duration::from_secs(self.options.drain_seconds);
        tokio::select! {
            _ = timeout(patience, self.phase.closed()) => {}
            _ = impatience => {}
        }
        self.phase.send_replace(Phase::Closing);
        if timeout(LAST_WORDS, self.phase.closed()).await.is_err() {
            tracing::warn!(event = "calls_cut", calls = self.live_calls());
        }
    }
}
