//! What an agent's file says about calls.

mod check;
mod rings;
mod subagent;
mod voice;

use cauce_agent::{Agent, SecretUse, SetupError};
use cauce_json::{Json, View, read_file};
use cauce_locale::Phrase;
use cauce_signal::{Listing, Voice};
use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use url::Url;

pub use subagent::*;
pub use voice::*;

pub const MAX_SUBAGENTS: usize = 20;
pub const MAX_EXITS: usize = 20;
pub const MAX_TRANSITIONS_TAKEN: usize = 10;

type Checked<T = ()> = Result<T, Phrase>;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "CallSettings")]
pub struct Settings {
    pub voice: VoiceSettings,
    /// The other personas of a call.
    pub subagents: Vec<Subagent>,
    /// The moves between the personas of a call, in the order they are tried.
    pub transitions: Vec<Transition>,
}

impl Settings {
    /// Refuses whatever must not be saved.
    pub fn read(agent: &Agent) -> Result<Self, SetupError> {
        let settings = Self::saved(agent)?;
        settings.check(agent).map_err(SetupError)?;
        Ok(settings)
    }

    /// Reads what has passed the check before.
    pub fn saved(agent: &Agent) -> Result<Self, SetupError> {
        let voice = agent.voice.as_ref().map(|voice| read(voice.view())).transpose();
        Ok(Self {
            voice: voice.map_err(within("voice")).map_err(SetupError)?.unwrap_or_default(),
            subagents: list("subagents", &agent.subagents, Subagent::read)?,
            transitions: list("transitions", &agent.transitions, read)?,
        })
    }

    pub fn listing(&self, agent: &Agent) -> Listing {
        Listing {
            agent: agent.id.clone(),
            numbers: self.voice.numbers.clone(),
            subagents: self.subagents.iter().map(|subagent| subagent.id.clone()).collect(),
            answering_machine: self.voice.answering_machine.action,
            webhook: self.voice.webhook.clone(),
        }
    }

    /// The voice of a subagent, or of the main agent, before the host's defaults.
    pub fn voice_of(&self, subagent: Option<&Subagent>) -> Voice {
        let main = self.voice.tts.clone().unwrap_or_default();
        subagent.and_then(|own| own.tts.as_ref()).map_or(main.clone(), |own| own.over(&main))
    }

    /// The keys of speech providers and subagents' models, which a voice host must be given.
    pub fn provider_secrets(&self) -> Vec<SecretUse> {
        let VoiceSettings { stt, realtime, .. } = &self.voice;
        let nodes = self.subagents.iter().map(Some).chain([None]);
        let voices = nodes.map(|node| self.voice_of(node));
        let models = self.subagents.iter().flat_map(|subagent| &subagent.model);
        (voices.flat_map(|voice| secrets_in(voice.api_key.as_deref(), voice.url())))
            .chain(stt.iter().flat_map(|stt| secrets_in(stt.api_key.as_deref(), stt.url())))
            .chain(realtime.iter().flat_map(|live| secrets_in(live.api_key.as_deref(), live.url())))
            .chain(models.flat_map(|model| model.secret_uses()))
            .collect()
    }

    pub fn secret_uses(&self) -> Vec<SecretUse> {
        let hooks = self.voice.webhook.iter();
        let hooks = hooks.flat_map(|hook| secrets_in(Some(&hook.secret), &hook.url));
        hooks.chain(self.provider_secrets()).collect()
    }
}

fn secrets_in(setting: Option<&str>, url: &str) -> Vec<SecretUse> {
    let origin = Url::parse(url).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
    SecretUse::all_in(setting.unwrap_or_default(), &origin).unwrap_or_default()
}

/// Positions are left out: they would count from the start of this part, not of the file.
fn read<T: DeserializeOwned>(part: View) -> Checked<T> {
    read_file(part.source()).map_err(|error| match error.help {
        Some(help) => Phrase::of(format_args!("{}: {help}", error.message)),
        None => error.message,
    })
}

fn list<T>(
    field: &str,
    written: &Option<Json>,
    read_item: impl Fn(View) -> Checked<T>,
) -> Result<Vec<T>, SetupError> {
    let Some(written) = written else { return Ok(Vec::new()) };
    read::<Vec<Json>>(written.view()).map_err(within(field)).map_err(SetupError)?;
    let items = written.view().items().enumerate();
    let item = |(position, item)| read_item(item).map_err(within(format!("{field}[{position}]")));
    items.map(item).collect::<Checked<_>>().map_err(SetupError)
}

fn within(place: impl std::fmt::Display) -> impl Fn(Phrase) -> Phrase {
    move |cause| Phrase::of(format_args!("{place}: {cause}"))
}
