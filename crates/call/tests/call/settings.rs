use cauce_call::{LOCKED, Settings};
use serde_json::{Value, json};

use crate::rig::*;

fn read(agent: &Value) -> Result<Settings, String> {
    Settings::read(&cauce_json::read_file(&agent.to_string()).unwrap())
        .map_err(|error| error.to_string())
}

#[track_caller]
fn assert_refused(agent: &Value, cause: &str) {
    let error = read(agent).unwrap_err();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn each_locked_setting_is_refused_in_a_subagent_with_the_reason() {
    let schema = serde_json::to_value(schemars::schema_for!(Settings)).unwrap();
    for setting in LOCKED {
        assert_refused(&with_billing(json!({setting: 1})), "belongs to the whole call");
        assert!(schema["$defs"]["VoiceSettings"]["properties"][setting].is_object());
        assert!(schema["$defs"]["Subagent"]["properties"][setting].is_null());
    }
}

#[test]
fn twenty_subagents_and_twenty_exits_a_node_are_the_limits() {
    let sized = |subagents: usize, exits: usize| {
        let subagent = |n| json!({"id": format!("s{n}"), "name": format!("S{n}")});
        let exit = |n| when_asked(&format!("t{n}"), "main", "s0");
        let exits = (0..exits).map(exit).chain([when_asked("back", "s0", "main")]);
        agent(json!({"subagents": Value::from_iter((0..subagents).map(subagent)),
                     "transitions": Value::from_iter(exits)}))
    };
    assert_refused(&sized(21, 1), "20 subagents");
    assert_refused(&sized(1, 21), "20 transitions");
    let mut rig = Rig::new(&sized(20, 20));
    rig.will([calls("handover_s0_7")]).ask("hola");
    assert_eq!(rig.record().transitions().collect::<Vec<_>>(), ["t6"]);
}

#[test]
fn a_subagent_is_refused_for_what_is_wrong_with_it() {
    for (more, cause) in [
        (json!({"name": " RECEPCION"}), "two nodes have the name"),
        (json!({"name": " "}), "`name` needs"),
        (json!({"id": "main"}), "the id of the main agent"),
        (json!({"id": null}), "an `id` has"),
        (json!({"promt": "x"}), "did you mean `prompt`"),
        (json!({"tools": ["get_custmer"]}), "no tool `get_custmer`; did you mean `get_customer`"),
        (json!({"knowledge": ["otro.md"]}), "no document `otro.md`"),
        (json!({"entryCheck": {"tool": "other"}}), "`entryCheck`: the main agent has no tool"),
        (
            json!({"entryCheck": {"tool": "book", "params": {"a": "{{dni}}"}}}),
            "`dni` is not declared",
        ),
        (json!({"entryPhrase": "{{secrets.TTS}}"}), "`secrets` is not declared"),
        (json!({"entryPhrase": "{{idioma"}), "`entryPhrase`"),
        (json!({"prompt": "{{secrets.TTS}}"}), "a secret can be named only"),
        (json!({"transfer": [{"name": "A", "number": "11 4000"}]}), "is not a number"),
        (json!({"tts": {"baseUrl": "ftp://x"}}), "http://"),
    ] {
        assert_refused(&with_billing(more), cause);
    }
    let twins = json!([{"id": "a", "name": "Español"}, {"id": "b", "name": "ESPAÑOL"}]);
    assert_refused(&agent(json!({"subagents": twins})), "two nodes have the name");
}

#[test]
fn a_transition_is_refused_for_what_is_wrong_with_it() {
    let variable = |name: &str, equals: Value| json!({"trigger": {"type": "variable", "condition": null, "name": name, "equals": equals}});
    for (more, cause) in [
        (json!({"to": "biling"}), "`biling` is not a node of this agent; did you mean `billing`"),
        (json!({"to": "main"}), "to itself"),
        (json!({"id": "back"}), "two transitions have the id"),
        (json!({"trigger": {"condition": " "}}), "has a `condition`"),
        (json!({"trigger": {"status": 200}}), "nothing else"),
        (
            json!({"trigger": {"type": "entryCheck", "condition": null, "status": 200}}),
            "`main` has none",
        ),
        (variable("idiom", json!("es")), "did you mean `idioma`"),
        (variable("piso", json!("3")), "`equals` must be a number"),
    ] {
        let mut agent = with_billing(json!({}));
        merge(&mut agent["transitions"][0], more);
        assert_refused(&agent, cause);
    }
}

#[test]
fn voice_settings_are_refused_for_what_is_wrong_with_them() {
    for (voice, cause) in [
        (json!({"mode": "realtime"}), "voice: unknown value `realtime`"),
        (json!({"language": "español"}), "a code such as"),
        (json!({"limits": {"silenceSeconds": 0}}), "from 1 to 600"),
        (json!({"variables": {"caller": {"type": "text"}}}), "cannot be the name"),
        (json!({"answeringMachine": {"action": "leaveMessage"}}), "needs an"),
        (json!({"webhook": {"url": "nowhere", "secret": "x"}}), "`webhook`"),
    ] {
        assert_refused(&agent(json!({"voice": voice})), cause);
    }
}

#[test]
fn every_secret_is_listed_with_where_it_would_go() {
    let tts = json!({"baseUrl": "https://voices.test/v1", "apiKey": "{{secrets.OWN}}"});
    let mut agent = with_billing(json!({"tts": tts}));
    agent["voice"]["webhook"] =
        json!({"url": "https://hooks.test/x", "secret": "{{secrets.HOOK}}"});
    let settings = read(&agent).unwrap();
    let uses = settings.secret_uses().into_iter().map(|to| format!("{} {}", to.secret, to.origin));
    let expected = [
        "HOOK https://hooks.test",
        "OWN https://voices.test",
        "TTS https://api.cartesia.ai",
        "STT https://api.deepgram.com",
    ];
    assert_eq!(uses.collect::<Vec<_>>(), expected);
    assert!(settings.provider_secrets().iter().all(|used| used.secret != "HOOK"));
}
