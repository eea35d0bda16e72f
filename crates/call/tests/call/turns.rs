use cauce_signal::*;
use serde_json::json;

use crate::rig::*;

fn wait_before_asking(speed: &str, words: &str) -> u64 {
    let mut rig = Rig::new(&agent(json!({"voice": {"responseSpeed": speed}})));
    let stopped_at = rig.say(words).now - 50;
    rig.until(|rig| !rig.asked.is_empty()).now - stopped_at
}

#[test]
fn the_response_speed_sets_the_pause_and_digits_get_a_longer_one() {
    let waits = ["fast", "normal", "patient"].map(|speed| wait_before_asking(speed, "hola"));
    assert_eq!(waits, [50, 300, 900]);
    for words in ["es el tres seis seis", "366.", "treinta y seis millones"] {
        assert_eq!(wait_before_asking("fast", words), 1500, "{words}");
    }
}

#[test]
fn a_number_dictated_in_groups_is_one_turn() {
    let mut rig = Rig::new(&agent(json!({})));
    rig.say("tres seis seis").wait(1000).say("cuatro siete").wait(1000).ask("cinco nueve cinco");
    assert_eq!(rig.asked.len(), 1);
    assert!(rig.told("user: tres seis seis cuatro siete cinco nueve cinco"));
}

#[test]
fn keys_make_a_turn_that_ends_on_hash_or_after_a_pause() {
    let mut rig = Rig::new(&agent(json!({})));
    rig.press("99*123#");
    assert_eq!(rig.context().last().unwrap(), "user: 123");
    rig.wait(2000).press("4").wait(2000);
    assert_eq!(rig.asked.len(), 1);
    rig.wait(300);
    assert_eq!(rig.context().last().unwrap(), "user: 4");
}

#[test]
fn speech_starts_at_the_first_sentence_and_the_record_times_it() {
    let mut rig = Rig::new(&agent(json!({})));
    rig.will([says(&format!("Sí. {}", "Sigo. ".repeat(40)))]).ask("hola").wait(4000);
    let record = rig.hang_up();
    assert_eq!(record.latency, [Latency { listening_ms: 500, thinking_ms: 120, speaking_ms: 100 }]);
    let usage = CallUsage { seconds: 12, input_tokens: 100, output_tokens: 10, characters: 208 };
    assert_eq!(record.usage, usage);
}

#[test]
fn the_thinking_cue_fills_a_long_wait_and_a_subagent_has_its_own() {
    let cue = json!({"thinkingCue": {"phrase": "Busco."}, "entryPhrase": null});
    let mut rig = Rig::new(&with_billing(cue));
    rig.will([says("Bien.").after(3000)]).ask("hola");
    rig.will([calls("handover_facturacion"), says("Bien.").after(3000)]).ask("mi factura");
    let expected = ["ana: Un momento, por favor.", "ana: Bien.", "beto: Busco.", "beto: Bien."];
    assert_eq!(rig.heard[1..], expected);
    assert!(!rig.told("Un momento"));

    let mut rig = Rig::new(&agent(json!({"voice": {"thinkingCue": {"enabled": false}}})));
    rig.will([says("Bien.").after(3000)]).ask("hola");
    assert_eq!(rig.heard[1..], ["ana: Bien."]);
}

#[test]
fn the_providers_get_the_calls_language_and_their_keys() {
    for (setting, expected) in
        [(None, Some("es")), (Some("pt-BR"), Some("pt-BR")), (Some("multi"), None)]
    {
        let rig = Rig::new(&agent(json!({"voice": {"language": setting}})));
        let listens = rig.orders.iter().any(|(_, order)| {
            matches!(order, Order::Listen { stt, language }
                if language.as_deref() == expected && stt.api_key.as_deref() == Some("stt-key"))
        });
        assert!(listens, "{setting:?}");
    }
}

#[test]
fn the_hosts_providers_serve_an_agent_that_names_none() {
    let defaults =
        json!({"stt": {"provider": "local"}, "tts": {"provider": "local", "voice": "es"}});
    let mut rig = Rig::starting(&agent(json!({"voice": null})), defaults);
    assert_eq!(rig.wait(2000).heard, ["es: Hola, ¿en qué puedo ayudarte?"]);
}

#[test]
fn the_greeting_is_a_template_and_may_be_empty() {
    let greeting = |text: &str| {
        let agent = agent(json!({"voice": {"greeting": text}}));
        Rig::starting(&agent, json!({"variables": {"piso": 3}})).wait(2000).heard.clone()
    };
    assert_eq!(greeting("Piso {{piso}}."), ["ana: Piso 3."]);
    assert!(greeting("").is_empty());
}

#[test]
fn a_figure_that_no_source_holds_is_not_spoken() {
    let mut rig = Rig::new(&agent(json!({})));
    rig.will([says("Hay 2 planes. Cuesta 9000 pesos. O 7500 pesos. Chau.")]);
    rig.ask("cuánto cuesta el plan de fibra");
    let expected = ["ana: Hay 2 planes.", "ana: Cuesta 9000 pesos.", "ana: No tengo ese dato."];
    assert_eq!(rig.heard[1..], expected);
}

#[test]
fn an_id_that_the_caller_never_gave_reaches_no_tool() {
    let mut rig = Rig::new(&agent(json!({})));
    let look_up = || says("").and("get_customer", json!({"dni": "36647595"}));
    rig.will([look_up()]).ask("mirá mi cuenta");
    assert!(rig.fetched.is_empty());
    rig.will([look_up()]).ask("tres seis seis cuatro siete cinco nueve cinco");
    assert_eq!(rig.fetched.len(), 1);
    rig.will([says("Anoté 366 475 95.")]).ask("repetilo");
    assert_eq!(rig.heard.last().unwrap(), "ana: Anoté 366 475 95.");
}

#[test]
fn a_model_that_says_nothing_or_never_stops_still_leads_to_speech() {
    for reply in [says(" "), calls("get_customer")] {
        let mut rig = Rig::new(&agent(json!({"fallbackMessage": "No sé."})));
        rig.model = Box::new(move |_| reply.clone());
        rig.ask("hola").wait(2000);
        assert_eq!(rig.heard.last().unwrap(), "ana: No sé.");
    }
}

#[test]
fn words_that_could_not_be_transcribed_are_asked_for_again() {
    let mut rig = Rig::new(&agent(json!({})));
    rig.signal(Signal::SpeechStarted).wait(500).signal(Signal::SpeechStopped);
    rig.signal(Signal::Deaf { lasting: false }).signal(Signal::Transcribed).wait(3000);
    assert!(rig.heard[1].contains("no te entendí"));
}

#[test]
fn a_turn_ends_though_its_transcript_or_its_end_never_comes() {
    for stops in [true, false] {
        let mut rig = Rig::new(&agent(json!({})));
        rig.signal(Signal::SpeechStarted).signal(Signal::Words("hola".into()));
        stops.then(|| rig.signal(Signal::SpeechStopped));
        assert_eq!(rig.wait(31_000).heard[1], "ana: Listo.");
    }
}

#[test]
fn a_slow_local_transcriber_is_waited_for() {
    let stt = json!({"provider": "local", "apiKey": null});
    let mut rig = Rig::new(&agent(json!({"voice": {"stt": stt}})));
    rig.signal(Signal::SpeechStarted).wait(600).signal(Signal::SpeechStopped).wait(40_000);
    rig.signal(Signal::Words("no tengo internet".into())).signal(Signal::Transcribed).wait(2000);
    assert_eq!(rig.heard, ["ana: Hola.", "ana: Listo."]);
}
