//! What is refused on saving.

use std::ops::RangeInclusive;

use cauce_agent::{Agent, SecretUse};
use cauce_json::{Json, Kind, nearest};
use cauce_locale::{Phrase, fold, phrase};
use cauce_signal::{MAIN, MachineAction, Voice};
use cauce_template::{Condition, Inspect, RESERVED, Structure, Template, What};
use url::Url;

use super::*;

const MAX_VARIABLES: usize = 100;
const MAX_DESTINATIONS: usize = 20;
/// What every template of a call can read beside its variables.
const GIVEN: [&str; 2] = ["caller", "call"];
const ANSWER: [&str; 2] = ["status", "body"];

macro_rules! require {
    ($holds:expr, $($why:tt)+) => {
        if !$holds {
            return Err(phrase!($($why)+));
        }
    };
}

impl Settings {
    pub(super) fn check(&self, agent: &Agent) -> Checked {
        self.check_voice(agent).map_err(within("voice"))?;
        require!(
            self.subagents.len() <= MAX_SUBAGENTS,
            "an agent can have {MAX_SUBAGENTS} subagents at most",
            "un agente admite hasta {MAX_SUBAGENTS} subagentes"
        );
        distinct(
            phrase!("subagents", "subagentes"),
            "id",
            self.subagents.iter().map(|subagent| &*subagent.id),
        )?;
        let names = self.subagents.iter().map(|subagent| &*subagent.name);
        distinct(phrase!("nodes", "nodos"), "name", [&*agent.name].into_iter().chain(names))?;
        for subagent in &self.subagents {
            let place = within(phrase!("subagent `{}`", "subagente `{}`", subagent.id));
            self.check_subagent(subagent, agent).map_err(place)?;
        }
        for node in self.node_ids() {
            let exits = self.transitions.iter().filter(|transition| transition.from == node);
            require!(
                exits.count() <= MAX_EXITS,
                "a node can have {MAX_EXITS} transitions out of it at most, and `{node}` has more",
                "de un nodo pueden salir hasta {MAX_EXITS} transiciones, y `{node}` tiene más"
            );
        }
        for transition in &self.transitions {
            let place = within(phrase!("transition `{}`", "transición `{}`", transition.id));
            self.check_transition(transition).map_err(place)?;
        }
        distinct(
            phrase!("transitions", "transiciones"),
            "id",
            self.transitions.iter().map(|transition| &*transition.id),
        )
    }

    fn node_ids(&self) -> impl Iterator<Item = &str> + Clone {
        [MAIN].into_iter().chain(self.subagents.iter().map(|subagent| &*subagent.id))
    }

    fn check_voice(&self, agent: &Agent) -> Checked {
        let voice = &self.voice;
        voice.numbers.iter().try_for_each(|each| number(each)).map_err(within("`numbers`"))?;
        let is_code = |code: &str| {
            let language = code.split('-').next().unwrap_or_default();
            code == "multi" || (2..=3).contains(&language.len()) && is_name(code)
        };
        require!(
            voice.language.as_deref().is_none_or(is_code),
            "`language` is a code such as `es` or `pt-BR`, or `multi`",
            "`language` es un código como `es` o `pt-BR`, o bien `multi`"
        );
        if let Some(stt) = &voice.stt {
            provider(&stt.base_url, &stt.api_key).map_err(within("`stt`"))?;
        }
        if let Some(live) = &voice.realtime {
            provider(&live.base_url, &live.api_key).map_err(within("`realtime`"))?;
        }
        if let Some(hook) = &voice.webhook {
            provider(&Some(hook.url.clone()), &Some(hook.secret.clone()))
                .map_err(within("`webhook`"))?;
        }
        persona(voice.tts.as_ref(), Some(&voice.thinking_cue), &voice.transfer)?;
        between("limits.callSeconds", voice.limits.call_seconds, 1..=14_400)?;
        between("limits.silenceSeconds", voice.limits.silence_seconds, 1..=600)?;
        self.check_text("greeting", voice.greeting.as_deref())?;
        let AnsweringMachine { action, message } = &voice.answering_machine;
        self.check_text("answeringMachine.message", Some(message))?;
        require!(
            *action != MachineAction::LeaveMessage || !message.trim().is_empty(),
            "`leaveMessage` needs an `answeringMachine.message`",
            "para dejar un mensaje en el contestador hay que escribirlo"
        );
        self.check_variables(agent)
    }

    fn check_variables(&self, agent: &Agent) -> Checked {
        let variables = &self.voice.variables;
        require!(
            variables.len() <= MAX_VARIABLES,
            "a call has {MAX_VARIABLES} variables at most",
            "una llamada admite hasta {MAX_VARIABLES} variables"
        );
        for (name, variable) in variables {
            let is_taken = RESERVED.iter().chain(&GIVEN).chain(&ANSWER).any(|taken| taken == name);
            let is_marker = Template::expression(name).error().is_none() && is_name(name);
            require!(
                is_marker && !is_taken,
                "`{name}` cannot be the name of a variable",
                "`{name}` no sirve como nombre de variable"
            );
            if let Some(ToolValue { tool, value }) = &variable.from {
                one_of(tool_noun(), tool, &agent.tools)
                    .and_then(|()| self.check_markers(&Template::new(value), &ANSWER))
                    .map_err(within(format!("variable `{name}`")))?;
            }
        }
        Ok(())
    }

    fn check_subagent(&self, subagent: &Subagent, agent: &Agent) -> Checked {
        id(&subagent.id)?;
        require!(
            subagent.id != MAIN,
            "`{MAIN}` is the id of the main agent",
            "`{MAIN}` es el id del agente principal"
        );
        let length = subagent.name.trim().chars().count();
        require!(
            (1..=80).contains(&length),
            "`name` needs from 1 to 80 characters",
            "el nombre lleva de 1 a 80 caracteres"
        );
        require!(
            !subagent.prompt.as_ref().is_some_and(|prompt| prompt.contains("{{secrets.")),
            "a secret can be named only in a tool, model or channel",
            "un secreto solo puede nombrarse en una herramienta, un modelo o un canal"
        );
        if let Some(model) = &subagent.model {
            model.check().map_err(|error| error.within("`model`").0)?;
        }
        let transfer = subagent.transfer.as_deref().unwrap_or_default();
        persona(subagent.tts.as_ref(), subagent.thinking_cue.as_ref(), transfer)?;
        self.check_text("entryPhrase", subagent.entry_phrase.as_deref())?;
        subagent
            .tools
            .iter()
            .flatten()
            .try_for_each(|tool| one_of(tool_noun(), tool, &agent.tools))?;
        let mut documents = subagent.knowledge.iter().flatten();
        documents.try_for_each(|document| {
            one_of(phrase!("document", "el documento"), document, &agent.knowledge)
        })?;
        let Some(EntryCheck { tool, params }) = &subagent.entry_check else { return Ok(()) };
        one_of(tool_noun(), tool, &agent.tools)
            .and_then(|()| self.check_markers(&Structure::from(Json::of(params)), &[]))
            .map_err(within("`entryCheck`"))
    }

    fn check_transition(&self, transition: &Transition) -> Checked {
        let Transition { from, to, trigger, .. } = transition;
        id(&transition.id)?;
        for end in [from, to] {
            let is_node = self.node_ids().any(|node| node == end);
            require!(
                is_node,
                "`{end}` is not a node of this agent{}",
                "`{end}` no es un nodo de este agente{}",
                hint(end, self.node_ids())
            );
        }
        require!(
            from != to,
            "it cannot lead from a node to itself",
            "no puede ir de un nodo a sí mismo"
        );
        let Trigger { kind, name, equals, status, test, condition } = trigger;
        let has_variable = name.is_some() || equals.is_some();
        let has_check = status.is_some() || test.is_some();
        match (kind, has_variable, has_check, condition) {
            (TriggerKind::Variable, true, false, None) => self.check_match(trigger),
            (TriggerKind::EntryCheck, false, true, None) => self.check_result(from, trigger),
            (TriggerKind::Model, false, false, Some(text)) if !text.trim().is_empty() => Ok(()),
            (TriggerKind::Variable, ..) => Err(phrase!(
                "a `variable` trigger has `name` and `equals`, and nothing else",
                "un disparador `variable` lleva `name` y `equals`, y nada más"
            )),
            (TriggerKind::EntryCheck, ..) => Err(phrase!(
                "an `entryCheck` trigger has `status`, `if` or both, and nothing else",
                "un disparador `entryCheck` lleva `status`, `if` o ambos, y nada más"
            )),
            (TriggerKind::Model, ..) => Err(phrase!(
                "a `model` trigger has a `condition`, and nothing else",
                "un disparador `model` lleva `condition`, y nada más"
            )),
        }
    }

    fn check_match(&self, trigger: &Trigger) -> Checked {
        let name = trigger.name.as_deref().unwrap_or_default();
        let variable = self.voice.variables.get(name).ok_or_else(|| self.undeclared(name))?;
        let (kind, noun) = match variable.kind {
            ValueType::Text => (Kind::Text, phrase!("a text", "un texto")),
            ValueType::Number => (Kind::Number, phrase!("a number", "un número")),
            ValueType::Boolean => (Kind::Boolean, phrase!("true or false", "verdadero o falso")),
        };
        let fits = trigger.equals.as_ref().is_some_and(|value| value.view().kind() == kind);
        require!(
            fits,
            "`equals` must be {noun}, as `{name}` is",
            "`equals` debe ser {noun}, como `{name}`"
        );
        Ok(())
    }

    fn check_result(&self, from: &str, trigger: &Trigger) -> Checked {
        let source = self.subagents.iter().find(|subagent| subagent.id == from);
        require!(
            source.is_some_and(|source| source.entry_check.is_some()),
            "an `entryCheck` trigger needs an entry check in its source, and `{from}` has none",
            "un disparador `entryCheck` necesita una comprobación de entrada en su origen, y \
             `{from}` no la tiene"
        );
        require!(
            matches!(trigger.status, None | Some(0 | 100..600)),
            "`status` is an HTTP status, or 0 for no answer",
            "`status` es un código HTTP, o 0 si no hay respuesta"
        );
        let Some(test) = &trigger.test else { return Ok(()) };
        read::<Condition>(test.view())
            .and_then(|test| self.check_markers(&test, &ANSWER))
            .map_err(within("`if`"))
    }

    fn check_text(&self, field: &str, text: Option<&str>) -> Checked {
        let template = Template::new(text.unwrap_or_default());
        self.check_markers(&template, &[]).map_err(within(format!("`{field}`")))
    }

    fn check_markers(&self, written: &impl Inspect, more: &[&str]) -> Checked {
        let mut mentions = Vec::new();
        written.mention("", false, &mut mentions);
        mentions.iter().try_for_each(|mention| match mention.what {
            What::BadTemplate(error) | What::BadPattern(error) => Err(Phrase::of(error)),
            What::BadValue(ref flaw) => Err(Phrase::of(flaw)),
            What::Variable { expression, .. } => {
                let name = expression.path.root.as_str();
                let is_given = GIVEN.contains(&name) || more.contains(&name);
                let exists = is_given || self.voice.variables.contains_key(name);
                exists.then_some(()).ok_or_else(|| self.undeclared(name))
            }
        })
    }

    fn undeclared(&self, name: &str) -> Phrase {
        let declared = self.voice.variables.keys().map(String::as_str);
        phrase!(
            "`{name}` is not declared in `voice.variables`{}",
            "`{name}` no está entre las variables de la llamada{}",
            hint(name, declared.clone())
        )
    }
}

/// The settings that both the main agent and a subagent have.
fn persona(tts: Option<&Voice>, cue: Option<&ThinkingCue>, transfer: &[Destination]) -> Checked {
    if let Some(tts) = tts {
        provider(&tts.base_url, &tts.api_key).map_err(within("`tts`"))?;
    }
    if let Some(after_ms) = cue.and_then(|cue| cue.after_ms) {
        between("thinkingCue.afterMs", after_ms, 100..=30_000)?;
    }
    require!(
        transfer.len() <= MAX_DESTINATIONS,
        "`transfer` takes {MAX_DESTINATIONS} at most",
        "`transfer` admite hasta {MAX_DESTINATIONS} destinos"
    );
    for destination in transfer {
        require!(
            !destination.name.trim().is_empty(),
            "`transfer`: a destination needs a `name`",
            "`transfer`: un destino necesita nombre"
        );
        number(&destination.number).map_err(within("`transfer`"))?;
    }
    distinct(
        phrase!("destinations", "destinos"),
        "name",
        transfer.iter().map(|destination| &*destination.name),
    )
}

fn provider(url: &Option<String>, key: &Option<String>) -> Checked {
    let is_web = |url: &str| {
        Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
            && !url.contains("{{")
    };
    require!(
        url.as_deref().is_none_or(is_web),
        "it needs a whole http:// or https:// address",
        "hace falta una dirección completa, con http:// o https://"
    );
    SecretUse::all_in(key.as_deref().unwrap_or_default(), "").map(drop).map_err(|error| error.0)
}

fn number(text: &str) -> Checked {
    let digits = text.strip_prefix('+').unwrap_or(text);
    require!(
        (1..=15).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit()),
        "`{text}` is not a number like +541140000000, with no spaces, or an extension",
        "`{text}` no es un número como +541140000000, sin espacios, ni una extensión"
    );
    Ok(())
}

fn is_name(text: &str) -> bool {
    let is_plain = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-');
    (1..=64).contains(&text.len()) && text.chars().all(is_plain)
}

fn id(text: &str) -> Checked {
    require!(
        is_name(text),
        "an `id` has from 1 to 64 letters, digits, `_` and `-`",
        "un `id` lleva de 1 a 64 letras, dígitos, `_` y `-`"
    );
    Ok(())
}

fn between(field: &str, value: u32, range: RangeInclusive<u32>) -> Checked {
    require!(
        range.contains(&value),
        "`{field}` must be from {} to {}",
        "`{field}` debe estar entre {} y {}",
        range.start(),
        range.end()
    );
    Ok(())
}

fn tool_noun() -> Phrase {
    phrase!("tool", "la herramienta")
}

fn one_of(noun: Phrase, name: &str, owned: &[String]) -> Checked {
    let mut names = owned.iter().map(String::as_str);
    let hint = hint(name, names.clone());
    require!(
        names.any(|each| each == name),
        "the main agent has no {noun} `{name}`{hint}",
        "el agente principal no tiene {noun} `{name}`{hint}"
    );
    Ok(())
}

fn distinct<'a>(things: Phrase, field: &str, values: impl Iterator<Item = &'a str>) -> Checked {
    let mut seen = std::collections::BTreeSet::new();
    for value in values {
        require!(
            seen.insert(fold(value.trim())),
            "two {things} have the {field} `{value}`",
            "dos {things} tienen `{value}` como `{field}`"
        );
    }
    Ok(())
}

fn hint<'a>(wrong: &str, valid: impl IntoIterator<Item = &'a str>) -> Phrase {
    nearest(wrong, valid)
        .map(|name| phrase!("; did you mean `{name}`?", "; ¿quisiste decir `{name}`?"))
        .unwrap_or_default()
}
