//! An agent's call settings, compiled once, with every inheritance resolved.

use std::rc::Rc;

use cauce_agent::{Model, Persona, Release, SetupError};
use cauce_json::Json;
use cauce_language::{Router, Topic};
use cauce_locale::{Language, fold};
use cauce_signal::{Listing, MAIN, Voice};
use cauce_template::{Condition, Structure, Template};

use crate::{
    Destination, Mode, Sensitivity, Settings, Subagent, Transition, TriggerKind, VoiceSettings,
    phrases::Phrases,
};

const CUE_AFTER_MS: u32 = 1500;

/// What all the calls to one agent share.
pub struct Plan {
    pub(crate) release: Rc<Release>,
    pub(crate) voice: VoiceSettings,
    pub(crate) phrases: &'static Phrases,
    pub(crate) main: Rc<Node>,
    subagents: Vec<Rc<Node>>,
    listing: Listing,
}

/// The main agent or a subagent.
pub(crate) struct Node {
    pub id: String,
    pub name: String,
    pub prompt: String,
    /// Absent if it uses the main agent's.
    pub own_model: Option<Model>,
    pub own_voice: Voice,
    pub entry_phrase: Option<Template>,
    pub interruptible: bool,
    pub sensitivity: Sensitivity,
    pub cue: Option<Cue>,
    pub transfer: Vec<Destination>,
    pub tools: Vec<String>,
    /// The rest of the main agent's.
    withheld_tools: Vec<String>,
    pub knowledge: Vec<String>,
    pub check: Option<Check>,
    pub exits: Vec<Exit>,
    /// Stands in for a model's judgement of the exits, when there is no model.
    pub router: Router,
}

pub(crate) struct Cue {
    pub phrase: String,
    pub after_ms: u64,
}

pub(crate) struct Check {
    pub tool: String,
    pub params: Structure,
}

#[derive(Clone)]
pub(crate) struct Exit {
    pub id: String,
    pub to: String,
    pub when: When,
}

#[derive(Clone)]
pub(crate) enum When {
    Variable { name: String, equals: Json },
    Checked { status: Option<u16>, test: Option<Condition> },
    Judged { tool: String, target: String, condition: String },
}

impl Plan {
    pub fn new(release: Rc<Release>) -> Result<Self, SetupError> {
        let agent = release.agent();
        let mut settings = Settings::saved(agent)?;
        let listing = settings.listing(agent);
        if settings.voice.mode == Mode::SpeechToSpeech {
            (settings.subagents, settings.transitions) = Default::default();
        }
        let phrases = Phrases::of(match settings.voice.language.as_deref().map(primary) {
            Some("es") => Language::Spanish,
            Some("en") => Language::English,
            Some("pt") => Language::Portuguese,
            _ => agent.locale.language(),
        });
        let node = |own: &Subagent| Node::new(own, &settings, &release, phrases).map(Rc::new);
        let main = Subagent { id: MAIN.into(), name: agent.name.clone(), ..Subagent::default() };
        Ok(Self {
            main: node(&main)?,
            subagents: settings.subagents.iter().map(node).collect::<Result<_, _>>()?,
            voice: settings.voice,
            phrases,
            listing,
            release,
        })
    }

    /// With the webhook's secret filled in, or with no webhook if that secret is not at hand.
    pub fn listing(&self) -> Listing {
        let mut listing = self.listing.clone();
        listing.webhook = listing.webhook.and_then(|mut webhook| {
            webhook.secret = self.release.secrets().fill(&webhook.secret).ok()?;
            Some(webhook)
        });
        listing
    }

    pub(crate) fn node(&self, id: &str) -> Option<&Rc<Node>> {
        [&self.main].into_iter().chain(&self.subagents).find(|node| node.id == id)
    }

    pub(crate) fn model<'a>(&'a self, node: &'a Node) -> Option<&'a Model> {
        node.own_model.as_ref().or(self.release.model())
    }

    pub(crate) fn persona<'a>(&'a self, node: &'a Node) -> Persona<'a> {
        let Node { prompt, withheld_tools, knowledge, .. } = node;
        Persona { prompt, model: self.model(node), withheld_tools, knowledge: Some(knowledge) }
    }

    /// Absent if the call may be in several.
    pub(crate) fn language(&self) -> Option<&str> {
        let own = self.voice.language.as_deref();
        Some(own.unwrap_or(primary(self.release.agent().locale.tag())))
            .filter(|code| *code != "multi")
    }

    pub(crate) fn is_live_session(&self) -> bool {
        self.voice.mode == Mode::SpeechToSpeech
    }
}

fn primary(language: &str) -> &str {
    language.split('-').next().unwrap_or(language)
}

impl Node {
    /// The main agent is the subagent that overrides nothing.
    fn new(
        own: &Subagent,
        settings: &Settings,
        release: &Release,
        phrases: &Phrases,
    ) -> Result<Self, SetupError> {
        let (agent, voice) = (release.agent(), &settings.voice);
        let subset = |chosen: &Option<Vec<String>>, all: &[String]| {
            let is_chosen = |name: &&String| chosen.as_ref().is_none_or(|some| some.contains(name));
            all.iter().filter(is_chosen).cloned().collect()
        };
        let model = |model| Model::new(model, release.secrets(), release.network());
        let (cue, inherited) = (own.thinking_cue.clone().unwrap_or_default(), &voice.thinking_cue);
        let exits = exits(&own.id, settings, &agent.name);
        let topics = exits.iter().filter_map(|exit| match &exit.when {
            When::Judged { target, condition, .. } => {
                Some(Topic { name: target, when: condition, examples: &[] })
            }
            _ => None,
        });
        let tools: Vec<String> = subset(&own.tools, &agent.tools);
        Ok(Self {
            id: own.id.clone(),
            name: own.name.clone(),
            prompt: own.prompt.as_ref().unwrap_or(&agent.prompt).clone(),
            own_model: own.model.as_ref().map(model).transpose()?,
            own_voice: own.tts.clone().unwrap_or_default(),
            entry_phrase: own.entry_phrase.as_deref().map(Template::new),
            interruptible: own.interruptible.or(voice.interruptible).unwrap_or(true),
            sensitivity: own.interruption_sensitivity.unwrap_or(voice.interruption_sensitivity),
            cue: cue.enabled.or(inherited.enabled).unwrap_or(true).then(|| Cue {
                phrase: cue.phrase.or(inherited.phrase.clone()).unwrap_or(phrases.cue.into()),
                after_ms: cue.after_ms.or(inherited.after_ms).unwrap_or(CUE_AFTER_MS).into(),
            }),
            transfer: own.transfer.as_ref().unwrap_or(&voice.transfer).clone(),
            withheld_tools: agent.tools.iter().filter(|it| !tools.contains(it)).cloned().collect(),
            tools,
            knowledge: subset(&own.knowledge, &agent.knowledge),
            check: own.entry_check.as_ref().map(|check| Check {
                tool: check.tool.clone(),
                params: Json::of(&check.params).into(),
            }),
            router: Router::new(topics),
            exits,
        })
    }

    pub fn is_main(&self) -> bool {
        self.id == MAIN
    }

    /// In the router's order.
    pub fn judged_exits(&self) -> impl Iterator<Item = &Exit> {
        self.exits.iter().filter(|exit| matches!(exit.when, When::Judged { .. }))
    }
}

fn exits(node: &str, settings: &Settings, main_name: &str) -> Vec<Exit> {
    let mut tools = Vec::new();
    let exit = |Transition { id, to, trigger, .. }: Transition| {
        let when = match trigger.kind {
            TriggerKind::Variable => {
                When::Variable { name: trigger.name?, equals: trigger.equals? }
            }
            TriggerKind::EntryCheck => {
                let test = trigger.test.map(|test| test.to()).transpose().ok()?;
                When::Checked { status: trigger.status, test }
            }
            TriggerKind::Model => {
                let target = settings.subagents.iter().find(|subagent| subagent.id == to);
                let target = target.map_or(main_name, |subagent| &subagent.name).to_owned();
                let tool = free_tool_name(&target, &mut tools);
                When::Judged { tool, target, condition: trigger.condition? }
            }
        };
        Some(Exit { id, to, when })
    };
    let leaving = settings.transitions.iter().filter(|transition| transition.from == node);
    leaving.cloned().filter_map(exit).collect()
}

/// Providers take only ASCII names, of 64 characters at most.
fn free_tool_name(target: &str, taken: &mut Vec<String>) -> String {
    let folded = fold(target).replace('ñ', "n");
    let words = folded.split(|letter: char| !letter.is_ascii_alphanumeric());
    let words: Vec<_> = ["handover"].into_iter().chain(words.filter(|w| !w.is_empty())).collect();
    let stem: String = words.join("_").chars().take(60).collect();
    let mut names = [stem.clone()].into_iter().chain((2..).map(|n| format!("{stem}_{n}")));
    let name = names.find(|name| !taken.contains(name)).unwrap_or_default();
    taken.push(name.clone());
    name
}
