//! Setting up a folder's agent, for `chat`, `route` and `eval`.

use std::{env, path::Path};

use anyhow::{Result, bail};
use cauce_agent::{Bundle, ModelSettings, Network, Provider, Release, Secrets, Workspace};
use clap::Args;

use crate::{host::Machine, output};

const KEY_VARIABLE: &str = "CAUCE_MODEL_KEY";

#[derive(Args)]
pub struct Options {
    /// Which agent, if the workspace has several
    #[arg(long, value_name = "ID")]
    agent: Option<String>,
    /// Private addresses that tools and the model may reach, such as 127.0.0.1 or 10.0.0.0/8
    #[arg(long, value_name = "CIDR")]
    allow_net: Vec<String>,
    /// Use the built-in reader, whatever the agent's file says
    #[arg(long, conflicts_with = "model")]
    no_model: bool,
    /// Use this model in place of the agent's, with the key in CAUCE_MODEL_KEY
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// openai (any compatible server, such as Ollama), anthropic or workers-ai
    #[arg(long, requires = "model", default_value = "openai", value_parser = provider)]
    provider: Provider,
    /// The model's server, such as http://127.0.0.1:11434/v1 [default: the provider's]
    #[arg(long, requires = "model", value_name = "URL")]
    base_url: Option<String>,
    /// How long the model may take over one request [default: 15000]
    #[arg(long, requires = "model", value_name = "MS")]
    timeout_ms: Option<u32>,
}

fn provider(name: &str) -> Result<Provider, serde_json::Error> {
    serde_json::from_value(name.into())
}

impl Options {
    /// Warns of the agent's links that lead nowhere.
    pub fn bundle(&self, workspace: &Workspace) -> Result<Bundle> {
        let bundle = workspace.bundle(self.agent.as_deref())?;
        workspace.missing_links(&bundle.agent).iter().for_each(|link| output::warn(link));
        Ok(bundle)
    }

    /// Secrets come from the environment.
    pub fn release(&self, mut bundle: Bundle) -> Result<Release> {
        let model = &mut bundle.agent.model;
        *model = self.model().or(model.take().filter(|_| !self.no_model));
        let by_tools = bundle.tools.values().flat_map(|tool| tool.secret_uses());
        let uses = by_tools.chain(model.iter().flat_map(ModelSettings::secret_uses));
        let secrets: Secrets =
            uses.filter_map(|it| Some((it.secret.clone(), env::var(it.secret).ok()?))).collect();
        let release = Release::new(bundle, secrets, self.network()?)?;
        if let Some(obstacle) = release.model().and_then(|model| model.obstacle()) {
            bail!("the model cannot be used: {obstacle} (--no-model goes without it)");
        }
        Ok(release)
    }

    pub fn host(&self, root: &Path) -> Result<Machine> {
        Ok(Machine::new(root, self.network()?))
    }

    fn network(&self) -> Result<Network> {
        self.allow_net.join(",").parse().map_err(|why| anyhow::anyhow!("--allow-net: {why}"))
    }

    fn model(&self) -> Option<ModelSettings> {
        Some(ModelSettings {
            base_url: self.base_url.clone(),
            api_key: env::var_os(KEY_VARIABLE).map(|_| format!("{{{{secrets.{KEY_VARIABLE}}}}}")),
            timeout_ms: self.timeout_ms,
            ..ModelSettings::new(self.provider, self.model.as_deref()?)
        })
    }
}
