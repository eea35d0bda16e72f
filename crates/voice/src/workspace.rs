//! Where agents come from, and the release of them that new calls get.

use std::{
    collections::BTreeMap,
    env, fs,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use axum::http::StatusCode;
use cauce_json::{Json, Values};
use cauce_signal::Listing;
use tokio::{task::block_in_place, time::sleep};

use crate::{
    engine::{Engine, Snapshot},
    host::Host,
    http::Refusal,
    options::Options,
    server::Server,
};

const POLL: Duration = Duration::from_secs(2);
const FOLDERS: [(&str, &[&str]); 5] = [
    ("agents", &["json"]),
    ("flows", &["json"]),
    ("tools", &["json"]),
    ("skills", &["md"]),
    ("knowledge", &["md", "markdown", "txt", "pdf"]),
];

pub enum Source {
    Folder(PathBuf),
    Server(Server),
}

pub struct Release {
    version: String,
    pub snapshot: Snapshot,
    listings: Vec<Listing>,
}

impl Release {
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
            _ => Self::Folder(options.folder.clone().unwrap_or_default()),
        }
    }

    pub async fn first_release(&self, engine: &Engine, options: &Options) -> Result<Release> {
        let release = self.release_after(&mut String::new(), engine, options).await?;
        release.context("the server sent no workspace")
    }

    /// A version is tried once: `seen` moves on even if it cannot be loaded.
    async fn release_after(
        &self,
        seen: &mut String,
        engine: &Engine,
        options: &Options,
    ) -> Result<Option<Release>> {
        let found = match self {
            Self::Folder(folder) => Some(block_in_place(|| read_folder(folder))?),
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

pub async fn keep_current(host: Arc<Host>) {
    let (mut seen, mut trouble) = (host.release().version.clone(), String::new());
    loop {
        sleep(POLL).await;
        match host.source.release_after(&mut seen, &host.engine, &host.options).await {
            Ok(Some(release)) => {
                host.releases.send_replace(Arc::new(release));
                tracing::info!("the workspace has changed");
            }
            Ok(None) => trouble.clear(),
            Err(error) if format!("{error:#}") == trouble => {}
            Err(error) => {
                trouble = format!("{error:#}");
                tracing::warn!("calls go on with the workspace as it was: {trouble}");
            }
        }
    }
}

/// The folder's files, with the variables of the environment that they name as secrets.
fn read_folder(folder: &Path) -> Result<(Values, String)> {
    let agents = folder.join("agents");
    fs::read_dir(&agents).with_context(|| format!("cannot read {}", agents.display()))?;
    let mut files = BTreeMap::new();
    for (kind, extensions) in FOLDERS {
        for entry in fs::read_dir(folder.join(kind)).into_iter().flatten() {
            let path = entry?.path();
            let file = path.file_name().unwrap_or_default().to_string_lossy();
            let (stem, extension) = file.rsplit_once('.').unwrap_or_default();
            let extension = extension.to_lowercase();
            if file.starts_with(['.', '~']) || !extensions.contains(&&*extension) {
                continue;
            }
            ensure!(extension != "pdf", "{kind}/{file}: PDFs need a server: use --server");
            let text = fs::read_to_string(&path);
            let text = text.with_context(|| format!("cannot read {kind}/{file} as UTF-8 text"))?;
            let name =
                if kind == "knowledge" { file.to_string() } else { format!("{stem}.{extension}") };
            files.insert(format!("{kind}/{name}"), text);
        }
    }
    let marked = files.values().flat_map(|text| text.split("secrets.").skip(1));
    let names =
        marked.filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next());
    let secrets: BTreeMap<_, _> =
        names.filter_map(|name| Some((name, env::var(name).ok()?))).collect();
    let version = BuildHasherDefault::<DefaultHasher>::new().hash_one(&files).to_string();
    let parts = [("files".into(), Json::of(&files)), ("secrets".into(), Json::of(&secrets))];
    Ok((parts.into(), version))
}
