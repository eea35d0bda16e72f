//! The few calls of the HTTP API that the commands need.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use ureq::Agent;
use ureq::http::Request;
use url::Url;

const TIMEOUT: Duration = Duration::from_secs(300);
const LARGEST_ANSWER: u64 = 64 << 20;

#[derive(clap::Args)]
pub struct Remote {
    /// The server's address.
    #[arg(long, env = "CAUCE_URL", default_value = "http://127.0.0.1:8787")]
    url: String,
    /// A key of the workspace.
    #[arg(long, env = "CAUCE_API_KEY", hide_env_values = true)]
    key: String,
}

impl Remote {
    pub fn server(&self) -> Server {
        Server::new(&self.url, &self.key)
    }
}

#[derive(Clone)]
pub struct Server {
    agent: Agent,
    url: String,
    key: String,
    is_dry_run: bool,
}

/// The server's problem details.
#[derive(Debug, Deserialize, thiserror::Error)]
#[error("{detail}")]
pub struct Refusal {
    detail: String,
    #[serde(default)]
    pub problems: Vec<cauce_flow::Problem>,
}

#[derive(Deserialize)]
pub struct Item {
    pub id: String,
    pub etag: String,
    /// For a flow: the version published, and whether the draft differs from it.
    pub version: Option<u32>,
    #[serde(default)]
    pub changed: bool,
}

#[derive(Deserialize)]
pub struct Saved {
    pub etag: String,
    pub missing: Vec<Reference>,
}

#[derive(Deserialize)]
pub struct Reference {
    pub kind: String,
    pub id: String,
}

impl Server {
    fn new(url: &str, key: &str) -> Self {
        let settings = crate::http::settings().timeout_global(Some(TIMEOUT));
        let (url, key) = (url.trim().trim_end_matches('/').to_owned(), key.trim().to_owned());
        Self { agent: settings.build().into(), url, key, is_dry_run: false }
    }

    /// The same server, answering as it would but changing nothing.
    pub fn dry_run(&self) -> Self {
        Self { is_dry_run: true, ..self.clone() }
    }

    /// Tells this workspace of this server from any other.
    pub fn identity(&self) -> Result<String> {
        #[derive(Deserialize)]
        struct Workspace {
            id: String,
        }
        let answer = self.send("GET", &["workspace"], None, &[])?;
        let workspace: Workspace = serde_json::from_slice(&answer)
            .with_context(|| format!("{} does not answer as a Cauce server", self.url))?;
        Ok(format!("{} {}", self.url, workspace.id))
    }

    pub fn list(&self, route: &str) -> Result<Vec<Item>> {
        #[derive(Deserialize)]
        struct Page {
            items: Vec<Item>,
            next: Option<String>,
        }
        let (mut items, mut next) = (Vec::new(), Some(String::new()));
        while let Some(after) = next {
            let page: Page = serde_json::from_slice(&self.query(&[route], [("after", after)])?)?;
            items.extend(page.items);
            next = page.next;
        }
        Ok(items)
    }

    pub fn query<'a>(
        &self,
        path: &[&str],
        query: impl IntoIterator<Item = (&'a str, String)>,
    ) -> Result<Vec<u8>> {
        let mut url = self.address(path)?;
        url.query_pairs_mut().extend_pairs(query);
        self.exchange("GET", &url, None, &[])
    }

    /// Saves a file over the one tagged `over`, or where there is none.
    pub fn save(&self, route: &str, id: &str, over: Option<&str>, bytes: &[u8]) -> Result<Saved> {
        let condition = over.map_or(("if-none-match", "*"), |tag| ("if-match", tag));
        Ok(serde_json::from_slice(&self.send("PUT", &[route, id], Some(condition), bytes)?)?)
    }

    /// Publishes a flow's draft if it is the one tagged `tag`, and gives its version.
    pub fn publish(&self, flow: &str, tag: &str, ignore_tests: bool) -> Result<u32> {
        #[derive(Deserialize)]
        struct Publication {
            version: u32,
        }
        let body = serde_json::json!({"ignoreTests": ignore_tests}).to_string();
        let answer = self.send(
            "POST",
            &["flows", flow, "publish"],
            Some(("if-match", tag)),
            body.as_bytes(),
        )?;
        Ok(serde_json::from_slice::<Publication>(&answer)?.version)
    }

    pub fn send(
        &self,
        method: &str,
        path: &[&str],
        header: Option<(&str, &str)>,
        body: &[u8],
    ) -> Result<Vec<u8>> {
        self.exchange(method, &self.address(path)?, header, body)
    }

    fn address(&self, path: &[&str]) -> Result<Url> {
        let unusable = || anyhow!("`{}` is not an address like https://example.com", self.url);
        let mut url = Url::parse(&self.url).map_err(|_| unusable())?;
        url.path_segments_mut().map_err(|()| unusable())?.pop_if_empty().push("v1").extend(path);
        Ok(url)
    }

    fn exchange(
        &self,
        method: &str,
        url: &Url,
        header: Option<(&str, &str)>,
        body: &[u8],
    ) -> Result<Vec<u8>> {
        let request = Request::builder().method(method).uri(url.as_str());
        let authorization = format!("Bearer {}", self.key);
        let dry_run = self.is_dry_run.then_some(("cauce-dry-run", "true"));
        let headers = header.into_iter().chain(dry_run).chain([("authorization", &*authorization)]);
        let request = headers.fold(request, |request, (name, value)| request.header(name, value));
        let response = self.agent.run(request.body(body)?);
        let mut response = response.with_context(|| format!("cannot reach {}", self.url))?;
        let answer = response.body_mut().with_config().limit(LARGEST_ANSWER).read_to_vec()?;
        if response.status().is_success() {
            return Ok(answer);
        }
        Err(match serde_json::from_slice::<Refusal>(&answer) {
            Ok(refusal) => refusal.into(),
            Err(_) => anyhow!("{url} answered {}", response.status()),
        })
    }
}
