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
    let Escalation { reason, flow, attached, .. } = record.escalation.unwrap();
    assert_eq!(flow.as_deref(), Some("debt"));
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

/// Billing has its own model, and only one of the documents.
fn in_billing(tools: Value) -> Rig {
    let model = json!({"provider": "openai", "name": "own", "baseUrl": "https://model.test/v1"});
    let billing = json!({"model": model, "tools": tools, "knowledge": ["pagos.md"]});
    let mut agent = with_billing(billing);
    agent["flows"] = json!(["debt"]);
    let mut rig = Rig::new(&agent);
    rig.will([calls("handover_facturacion")]).ask("una factura");
    rig
}

#[test]
fn a_flow_reads_and_answers_with_the_nodes_model_prompt_and_documents() {
    let mut rig = in_billing(json!(["get_customer"]));
    let before = rig.asked.len();
    let reading = |act| says(&json!({"flow": null, "values": [], "act": act}).to_string());
    rig.will([calls("start_flow_debt"), reading("answer"), reading("question")]).ask("cuánto debo");
    rig.ask("¿cuánto cuesta el plan de fibra, y se puede pagar con tarjeta?");
    assert_eq!(rig.asked.len(), before + 4);
    assert!(rig.asked[before..].iter().all(|request| request["model"] == "own"));
    assert!(rig.told("Sos facturación.") && rig.told("Medios de pago") && !rig.told("9000"));
}

#[test]
fn a_flow_that_needs_a_tool_withheld_from_the_node_is_not_offered() {
    assert!(in_billing(json!(["get_customer"])).offered().contains(&"start_flow_debt"));
    assert!(!in_billing(json!(["book"])).offered().contains(&"start_flow_debt"));
}

#[test]
fn with_no_model_such_a_flow_does_not_start_either() {
    let mut agent = with_billing(json!({"tools": []}));
    merge(&mut agent, json!({"flows": ["debt"], "model": null}));
    let mut rig = Rig::new(&agent);
    rig.ask("pregunta por una factura").ask("cuánto debo");
    assert_eq!(rig.path(), ["main", "billing"]);
    assert!(!rig.heard.concat().contains("documento"), "{:?}", rig.heard);
}

#[test]
fn a_flow_under_way_is_refused_a_tool_that_the_next_node_lacks() {
    let mut agent = with_billing(json!({"tools": []}));
    let from = json!({"tool": "get_customer", "value": "{{body.floor}}"});
    let transitions = [when_equal("up", "main", "billing", "piso", json!(3))];
    let voice = json!({"variables": {"piso": {"from": from}}});
    merge(
        &mut agent,
        json!({"flows": ["debt"], "model": null, "voice": voice, "transitions": transitions}),
    );
    let flow = DEBT.replace(r#""obtained": "choose""#, r#""obtained": "find""#);
    let mut rig = Rig::on(plan_of(bundle_with(&agent, &flow)), json!({}));
    rig.api.2 = json!({"overdue": 0, "floor": 3});
    rig.wait(1000).ask("cuánto debo").ask("36647595").ask("terminar");
    assert_eq!((rig.path().len(), rig.fetched.len()), (2, 1));
    assert!(rig.record().problems[0].message.contains("may not use"));
}
