//! Where agents come from, and the release of them that new calls get.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result};
use axum::http::StatusCode;
use cauce_json::Values;
use cauce_signal::Listing;
use tokio::time::sleep;

use crate::{
    engine::{Engine, Snapshot},
    folder::Folder,
    host::Host,
    http::Refusal,
    options::Options,
    server::{Outage, Server},
};

const POLL: Duration = Duration::from_secs(2);

pub enum Source {
    Folder(Arc<Folder>),
    Server(Server),
}

pub struct Release {
    version: String,
    pub snapshot: Snapshot,
    listings: Vec<Listing>,
}

impl Release {
    /// Whether it has no agents only because the server has not been reached yet.
    pub fn is_placeholder(&self) -> bool {
        self.version.is_empty()
    }

    pub fn listing(&self, agent: &str) -> Option<&Listing> {
        self.listings.iter().find(|listing| listing.agent == agent)
    }

    /// The agent named, or else the one with that number, or else the only one.
    pub fn choose(&self, agent: &str, number: &str) -> Result<&Listing, Refusal> {
        let digits = |number: &str| number.replace(|sign: char| !sign.is_alphanumeric(), "");
        let has_number = |of: &&Listing| of.numbers.iter().any(|own| digits(own) == digits(number));
        let (found, why) = match (agent, number, &*self.listings) {
            ("", "", [only]) => return Ok(only),
            ("", "", _) => (None, "name the `agent` to call".to_owned()),
            ("", ..) => (
                self.listings.iter().find(has_number),
                format!("no agent has {number} in `voice.numbers`"),
            ),
            _ => (self.listing(agent), format!("there is no agent `{agent}`")),
        };
        found.ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, why))
    }
}

impl Source {
    pub fn new(options: &Options, public_url: &str, client: reqwest::Client) -> Self {
        match options.server.clone().zip(options.key.clone()) {
            Some((url, key)) if options.folder.is_none() => {
                Self::Server(Server { url, key, client, public_url: public_url.to_owned() })
            }
            _ => Self::Folder(Folder::new(options.folder.clone().unwrap_or_default()).into()),
        }
    }

    /// A server that is down is waited for. Any other fault is the operator's to fix.
    pub async fn first_release(&self, engine: &Engine, options: &Options) -> Result<Release> {
        match self.release_after(&mut String::new(), engine, options).await {
            Err(error) if error.is::<Outage>() => {
                let (snapshot, listings) = engine.load(&Values::new()).await?;
                Ok(Release { version: String::new(), snapshot, listings })
            }
            release => release?.context("the server sent no workspace"),
        }
    }

    /// A version is tried once: `seen` moves on even if it cannot be loaded.
    async fn release_after(
        &self,
        seen: &mut String,
        engine: &Engine,
        options: &Options,
    ) -> Result<Option<Release>> {
        let found = match self {
            Self::Folder(folder) => Some(tokio::task::block_in_place(|| folder.workspace())?),
            Self::Server(server) => server
                .workspace(seen)
                .await
                .with_context(|| format!("cannot get the agents from {}", server.url))?,
        };
        let Some((mut workspace, version)) = found.filter(|(_, version)| version != seen) else {
            return Ok(None);
        };
        seen.clone_from(&version);
        workspace.insert("allowNet".into(), options.allow_net.as_str().into());
        let (snapshot, listings) = engine.load(&workspace).await?;
        Ok(Some(Release { version, snapshot, listings }))
    }
}

pub async fn keep_current(host: &Host) {
    let (mut seen, mut trouble) = (host.release().version.clone(), String::new());
    loop {
        sleep(POLL).await;
        match host.source.release_after(&mut seen, &host.engine, &host.options).await {
            Ok(Some(release)) => {
                host.releases.send_replace(Arc::new(release));
                tracing::info!(event = "workspace_changed");
            }
            Ok(None) => trouble.clear(),
            Err(error) if format!("{error:#}") == trouble => {}
            Err(error) => {
                trouble = format!("{error:#}");
                let takes_calls = !host.release().is_placeholder();
                // It is about the agents' own files, so it is given whole.
                tracing::warn!(
                    event = "workspace_failed",
                    cause = trouble,
                    takesCalls = takes_calls
                );
            }
        }
    }
}
