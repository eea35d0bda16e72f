use std::rc::Rc;

use cauce_agent::{Release, Secrets};
use cauce_call::Plan;
use cauce_signal::*;
use serde_json::{Value, json};

use crate::rig::*;

fn with_flow(more: Value) -> Value {
    let transfer = json!([{"name": "Guardia", "number": "100"}]);
    let mut agent =
        agent(json!({"flows": ["debt"], "model": null, "voice": {"transfer": transfer}}));
    merge(&mut agent, more);
    agent
}

#[test]
fn spoken_and_keyed_digits_fill_a_flows_variables() {
    let spoken =
        "treinta y seis millones seiscientos cuarenta y siete mil quinientos noventa y cinco";
    for words in [spoken, "tres seis seis cuatro siete cinco nueve cinco", ""] {
        let mut rig = Rig::new(&with_flow(json!({})));
        rig.ask("cuánto debo");
        if words.is_empty() {
            rig.press("36647595#").wait(3000)
        } else {
            rig.ask(words)
        };
        assert_eq!(rig.fetched[0].url, "https://api.test/get_customer?dni=36647595");
        rig.press("1#").wait(3000);
        let expected =
            "¿Tu documento?|Debés 0 pesos.|1: Terminar.|2: Reclamar.|¿Te ayudo con algo más?";
        assert_eq!(rig.heard[1..].join("|").replace("ana: ", ""), expected);
        let record = rig.hang_up();
        assert_eq!(record.remembered["dni"], "36647595".into());
        assert_eq!(record.tools[0].status, Some(200));
    }
}

#[test]
fn escalate_transfers_with_what_the_flow_attached() {
    let mut rig = Rig::starting(&with_flow(json!({})), json!({"memory": {"dni": "36647595"}}));
    let record = rig.wait(1000).ask("cuánto debo").say("reclamar").end();
    let Escalation { reason, attached } = record.escalation.unwrap();
    assert_eq!((&*reason, &attached["dni"]), ("reclamo", &"36647595".into()));
    assert_eq!(record.transferred_to.as_deref(), Some("100"));
}

#[test]
fn with_nowhere_to_transfer_to_the_case_is_noted_and_the_call_goes_on() {
    let mut rig = Rig::new(&with_flow(json!({"voice": {"transfer": null}})));
    rig.ask("quiero hablar con una persona").ask("cuánto debo");
    assert!(rig.heard[2].contains("no hay nadie disponible"));
    assert_eq!(rig.heard.last().unwrap(), "ana: ¿Tu documento?");
    assert_eq!(rig.hang_up().escalation.unwrap().reason, "customer_request");
}

#[test]
fn a_handoff_does_not_depend_on_the_caller_speaking_again() {
    let mut rig = Rig::new(&with_flow(json!({})));
    rig.api.1 = 404;
    assert_eq!(rig.ask("cuánto debo").ask("36647595").end().ending, Ending::Transferred);

    let mut rig = Rig::new(&with_flow(json!({})));
    assert_eq!(rig.ask("cuánto debo").end().ending, Ending::Silence);
}

#[test]
fn the_model_starts_a_flow_which_speaks_in_the_nodes_voice() {
    let mut agent = with_billing(json!({"entryPhrase": null}));
    agent["flows"] = json!(["debt"]);
    let mut rig = Rig::new(&agent);
    let reading = says(r#"{"flow": null, "values": [], "act": "answer"}"#);
    rig.will([calls("handover_facturacion"), calls("start_flow_debt"), reading]).ask("cuánto debo");
    let asked = rig.asked.len();
    rig.ask("36647595");
    assert_eq!(rig.heard[1..3], ["beto: ¿Tu documento?", "beto: Debés 0 pesos."]);
    assert_eq!(rig.asked.len(), asked, "a bare value needs no model");
}

#[test]
fn a_flows_words_are_not_lost_to_a_hello_during_its_action() {
    let mut rig = Rig::new(&with_flow(json!({"voice": {"thinkingCue": {"enabled": false}}})));
    rig.api.0 = 1000;
    rig.ask("cuánto debo").press("36647595#").wait(300).ask("hola hola");
    assert_eq!((rig.fetched.len(), &*rig.heard[2]), (1, "ana: Debés 0 pesos."));
}

#[test]
fn a_sensitive_value_is_masked_in_the_transcript() {
    let mut bundle = bundle(&with_flow(json!({})));
    let flow = &mut bundle.flows["debt"].text;
    *flow = flow.replace(r#""document""#, r#""document", "sensitive": true"#);
    let secrets = Secrets::from_iter([("STT", "stt-key"), ("TTS", "tts-key")]);
    let release = Release::new(bundle, secrets, Default::default()).unwrap();
    let mut rig = Rig::on(Rc::new(Plan::new(Rc::new(release)).unwrap()), json!({}));
    let turns = turns(&rig.wait(1000).ask("cuánto debo").press("36647595#").wait(3000).hang_up());
    assert!(turns.len() == 5 && !turns.concat().contains("36647595"), "{turns:?}");
}
