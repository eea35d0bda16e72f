use cauce_signal::*;
use serde_json::{Value, json};

use crate::rig::*;

const TO_BILLING: &str = "handover_facturacion";
const BACK: &str = "handover_recepcion";

fn checking(triggers: &[Value]) -> Value {
    let check = json!({"tool": "get_customer", "params": {"phone": "{{caller.phone}}"}});
    let mut agent = with_billing(json!({"entryCheck": check}));
    let debts = json!({"id": "debts", "name": "Cobranzas", "entryPhrase": "Habla cobranzas."});
    agent["subagents"].as_array_mut().unwrap().push(debts);
    for (n, trigger) in triggers.iter().enumerate() {
        let exit =
            json!({"id": format!("t{n}"), "from": "billing", "to": "debts", "trigger": trigger});
        agent["transitions"].as_array_mut().unwrap().push(exit);
    }
    agent
}

#[test]
fn the_new_node_introduces_itself_and_answers_what_was_just_asked() {
    let mut rig = Rig::new(&with_billing(json!({})));
    rig.will([calls(TO_BILLING), says("Vence mañana.")]).ask("¿cuándo vence mi factura?");
    assert_eq!(rig.heard, ["ana: Hola.", "beto: Habla facturación.", "beto: Vence mañana."]);
    assert!(rig.told("Sos facturación.") && !rig.told("Sos la recepción."));
    assert!(rig.told("assistant: Hola.") && rig.told("user: ¿cuándo vence mi factura?"));
    let record = rig.hang_up();
    let expected = [
        "main: Hola.",
        "caller: ¿cuándo vence mi factura?",
        "billing: Habla facturación. Vence mañana.",
    ];
    assert_eq!(turns(&record), expected);
    let visit = &record.nodes[1];
    assert_eq!((&*visit.name, visit.trigger), ("Facturación", Cause::Model));
    assert!(visit.at_ms > 1000);
    assert_eq!((&*record.agent, record.transitions().collect()), ("isp", vec!["bill"]));
}

#[test]
fn a_turn_with_no_transition_is_one_request_and_leaves_no_nodes_or_tags() {
    let mut rig = Rig::new(&with_billing(json!({})));
    rig.ask("buenas tardes");
    assert_eq!(rig.asked.len(), 1);
    let handover = rig.asked[0]["tools"].to_string();
    assert!(handover.contains("Facturación") && handover.contains("pregunta por una factura"));
    let record = rig.hang_up();
    assert!(record.nodes.is_empty() && record.transcript.iter().all(|turn| turn.node.is_none()));
}

#[test]
fn the_entry_phrase_is_said_once_and_the_check_runs_on_every_visit() {
    let mut rig = Rig::new(&checking(&[]));
    for tool in [TO_BILLING, BACK, TO_BILLING] {
        rig.will([calls(tool)]).ask("otra cosa");
    }
    assert_eq!(rig.path(), ["main", "billing", "main", "billing"]);
    assert_eq!(rig.heard.iter().filter(|line| line.contains("Habla facturación")).count(), 1);
    assert_eq!(rig.heard.iter().filter(|line| line.contains("Hola")).count(), 1);
    let urls: Vec<_> = rig.fetched.iter().map(|request| &request.url).collect();
    assert_eq!(urls, ["https://api.test/get_customer?phone=%2B541155550000"; 2]);
    assert!(rig.told(r#"{"overdue":0}"#));
}

#[test]
fn what_is_left_out_comes_from_the_main_agent_and_never_from_the_node_before() {
    let own = json!({"tools": [], "model": {"provider": "openai", "name": "own"}});
    let mut agent = with_billing(own);
    agent["subagents"].as_array_mut().unwrap().push(json!({"id": "plain", "name": "Ventas"}));
    agent["transitions"].as_array_mut().unwrap().push(when_asked("on", "billing", "plain"));
    let mut rig = Rig::new(&agent);
    rig.will([calls(TO_BILLING), calls("handover_ventas")]).ask("quiero comprar");
    let models: Vec<_> = rig.asked.iter().map(|request| &request["model"]).collect();
    assert_eq!(models, ["main", "own", "main"]);
    assert!(rig.told("Sos la recepción.") && rig.offered().contains(&"book"));
    assert_eq!(rig.heard.last().unwrap(), "ana: Listo.");
}

#[test]
fn a_subset_of_tools_and_knowledge_is_enforced() {
    let subset = json!({"tools": ["get_customer"], "knowledge": ["pagos.md"]});
    let mut rig = Rig::new(&with_billing(subset));
    let search = calls("book").and("search_knowledge", json!({"query": "plan de fibra"}));
    rig.will([calls(TO_BILLING), search])
        .ask("cuánto cuesta el plan de fibra, puedo pagar con tarjeta");
    assert!(rig.asked[0].to_string().contains("9000"));
    assert!(!rig.told("9000") && rig.told("Se puede pagar con tarjeta"));
    assert!(!rig.offered().contains(&"book") && rig.told("there is no tool `book`"));
    assert!(rig.fetched.is_empty());
}

#[test]
fn a_variable_routes_the_call_at_its_start_with_no_model_and_one_greeting() {
    let mut agent = with_billing(json!({}));
    agent["transitions"] = json!([when_equal("es", "main", "billing", "idioma", json!("es"))]);
    let mut rig = Rig::starting(&agent, json!({"variables": {"idioma": "es", "otra": 1}}));
    rig.wait(2000);
    assert_eq!((&rig.heard, rig.asked.len()), (&vec!["beto: Habla facturación.".into()], 0));
    let record = rig.hang_up();
    assert_eq!(record.nodes[1].trigger, Cause::Variable);
    assert_eq!(record.variables.keys().collect::<Vec<_>>(), ["idioma"]);
}

#[test]
fn a_variable_must_match_exactly() {
    let mut agent = with_billing(json!({}));
    agent["transitions"] = json!([
        when_equal("es", "main", "billing", "idioma", json!("es")),
        when_equal("third", "main", "billing", "piso", json!(3)),
    ]);
    for (variables, fires) in [
        (json!({"idioma": "ES"}), false),
        (json!({"idioma": "esp"}), false),
        (json!({"piso": 30}), false),
        (json!({"piso": 3}), true),
        (json!({"piso": "3"}), true),
    ] {
        let rig = Rig::starting(&agent, json!({"variables": variables}));
        assert_eq!(rig.path().len() == 2, fires, "{variables}");
    }
}

#[test]
fn deterministic_triggers_go_first_and_in_their_order() {
    let mut agent = checking(&[]);
    agent["transitions"] = json!([
        when_asked("bill", "main", "billing"),
        when_equal("first", "main", "debts", "idioma", json!("en")),
        when_equal("second", "main", "billing", "idioma", json!("en")),
    ]);
    let mut rig = Rig::new(&agent);
    rig.will([calls(TO_BILLING).and("set_variables", json!({"idioma": "en"}))]).ask("my bill");
    assert_eq!(rig.record().transitions().collect::<Vec<_>>(), ["first"]);
    assert_eq!(rig.asked.len(), 2);
}

#[test]
fn a_tools_result_sets_a_variable_that_the_model_cannot() {
    let mut agent = with_billing(json!({}));
    let plan = json!({"type": "text", "from": {"tool": "get_customer", "value": "{{body.plan}}"}});
    let variables = json!({"plan": plan, "vip": {"type": "boolean", "fixed": true}});
    merge(&mut agent, json!({"voice": {"variables": variables}}));
    agent["transitions"] = json!([when_equal("gold", "main", "billing", "plan", json!("oro"))]);
    let mut rig = Rig::new(&agent);
    rig.api.2 = json!({"plan": "oro"});
    let claim = says("").and("set_variables", json!({"plan": "oro", "vip": true, "otra": 1}));
    rig.will([claim]).ask("tengo el plan oro");
    assert!(rig.record().variables.is_empty() && rig.told("`plan` is not yours to set"));
    rig.will([calls("get_customer")]).ask("fijate");
    assert_eq!(rig.path(), ["main", "billing"]);
}

#[test]
fn an_entry_check_moves_the_call_by_status_or_by_body() {
    let owes = json!({"type": "entryCheck", "if": {"var": "body.overdue", "op": "gt", "value": 0}});
    let status = |status: u16| json!({"type": "entryCheck", "status": status});
    for (trigger, (delay, answer, overdue), fires) in [
        (&owes, (100, 200, 5), true),
        (&owes, (100, 200, 0), false),
        (&owes, (100, 400, 5), false),
        (&owes, (9000, 200, 5), false),
        (&status(404), (100, 404, 0), true),
        (&status(404), (100, 200, 0), false),
        (&status(0), (9000, 200, 0), true),
    ] {
        let mut rig = Rig::new(&checking(std::slice::from_ref(trigger)));
        rig.api = (delay, answer, json!({"overdue": overdue}));
        rig.will([calls(TO_BILLING)]).ask("mi factura").wait(3000);
        let last = rig.record().nodes.pop().unwrap();
        assert_eq!(last.trigger == Cause::EntryCheck, fires, "{trigger} {delay} {answer}");
        assert_eq!(rig.asked.len(), 2, "only the last node answers");
        assert!(rig.heard.last().unwrap().ends_with("Listo."));
    }
}

#[test]
fn the_entry_phrase_plays_while_the_check_runs_and_before_the_caller_speaks() {
    let mut agent = checking(&[json!({"type": "entryCheck", "status": 200})]);
    agent["transitions"][0] = when_equal("es", "main", "billing", "idioma", json!("es"));
    let mut rig = Rig::starting(&agent, json!({"variables": {"idioma": "es"}}));
    assert_eq!(rig.fetched.len(), 1);
    assert!(rig.orders.iter().any(|(_, order)| matches!(order, Order::Say { .. })));
    rig.wait(2000);
    assert_eq!(rig.heard, ["beto: Habla facturación.", "ana: Habla cobranzas."]);
}

#[test]
fn two_transitions_that_are_always_true_stop_at_ten_and_the_call_goes_on() {
    let mut agent = with_billing(json!({}));
    agent["transitions"].as_array_mut().unwrap().extend([
        when_equal("there", "main", "billing", "idioma", json!("es")),
        when_equal("and-back", "billing", "main", "idioma", json!("es")),
    ]);
    let mut rig = Rig::starting(&agent, json!({"variables": {"idioma": "es"}}));
    rig.wait(2000).will([calls(TO_BILLING)]).ask("mi factura");
    assert_eq!(rig.record().transitions().count(), 10);
    assert!(!rig.offered().contains(&TO_BILLING));
    assert_eq!(rig.heard, ["beto: Habla facturación.", "ana: Listo."]);
}

#[test]
fn a_model_that_always_hands_over_stops_at_ten_too() {
    let mut rig = Rig::new(&with_billing(json!({})));
    rig.will([TO_BILLING, BACK].repeat(5).into_iter().map(calls)).ask("mi factura");
    assert_eq!(rig.record().transitions().count(), 10);
    assert_eq!(rig.heard.last().unwrap(), "ana: Listo.");
}

fn assert_fell_back(rig: &mut Rig, reason: Obstacle) {
    assert_eq!(rig.heard.last().unwrap(), "ana: Listo.");
    assert!(rig.told("Sos la recepción.") && !rig.offered().contains(&TO_BILLING));
    let record = rig.hang_up();
    let last = record.nodes.last().unwrap();
    assert_eq!(last.node, MAIN);
    assert_eq!(last.fallback, Some(Fallback { subagent: "billing".into(), reason }));
    assert_eq!((record.ending, record.transitions().count()), (Ending::CallerHungUp, 1));
}

#[test]
fn a_subagent_deleted_since_the_call_began_sends_it_to_the_main_agent() {
    let mut rig = Rig::new(&with_billing(json!({})));
    rig.signal(Signal::Subagents(vec![])).will([calls(TO_BILLING)]).ask("mi factura");
    assert_eq!(rig.heard.len(), 2);
    assert_fell_back(&mut rig, Obstacle::Deleted);
}

#[test]
fn so_does_one_whose_voice_cannot_be_reached() {
    let mut rig = Rig::new(&with_billing(json!({})));
    rig.dead_voices = vec!["beto"];
    rig.model = Box::new(|request| match request.to_string().contains("Sos facturación") {
        true => says("Soy otro."),
        false => says("Listo."),
    });
    rig.will([calls(TO_BILLING)]).ask("mi factura");
    assert_eq!(rig.heard.len(), 2);
    assert_fell_back(&mut rig, Obstacle::VoiceUnreachable);

    let no_key = json!({"tts": {"provider": "elevenlabs", "apiKey": "{{secrets.UNSET}}"}});
    let mut rig = Rig::new(&with_billing(no_key));
    rig.will([calls(TO_BILLING)]).ask("mi factura");
    assert!(rig.record().problems[0].message.contains("UNSET"));
    assert_fell_back(&mut rig, Obstacle::VoiceUnreachable);
}

#[test]
fn so_does_one_whose_model_cannot_be_reached() {
    let mut rig = Rig::new(&with_billing(json!({"model": {"provider": "openai", "name": "own"}})));
    rig.will([calls(TO_BILLING), fails()]).ask("mi factura");
    assert_fell_back(&mut rig, Obstacle::ModelUnreachable);
}

#[test]
fn neighbours_voices_are_connected_ahead_and_no_key_crosses_providers() {
    let rig = Rig::new(&with_billing(json!({"tts": {"provider": "elevenlabs"}})));
    let warmed = rig.orders.iter().find_map(|(_, order)| match order {
        Order::Warm(voices) => Some(json!(voices)),
        _ => None,
    });
    let expected = json!([{"provider": "cartesia", "voice": "ana", "apiKey": "tts-key"},
                          {"provider": "elevenlabs", "voice": "beto"}]);
    assert_eq!(warmed, Some(expected));
}

#[test]
fn words_before_a_transition_finish_in_the_old_voice() {
    let mut rig = Rig::new(&with_billing(json!({})));
    rig.will([says("Claro. Ya te paso.").and(TO_BILLING, json!({}))]).ask("mi factura");
    assert_eq!(rig.heard[1..4], ["ana: Claro.", "ana: Ya te paso.", "beto: Habla facturación."]);
    assert_eq!(turns(&rig.record())[2], "main: Claro. Ya te paso.");
}

#[test]
fn spaces_and_a_transition_ask_for_no_speech() {
    let mut rig = Rig::new(&with_billing(json!({"entryPhrase": null})));
    rig.will([says("  \n ").and(TO_BILLING, json!({}))]).ask("mi factura");
    assert_eq!(rig.heard, ["ana: Hola.", "beto: Listo."]);
}

#[test]
fn a_transition_beside_a_slow_tool_runs_it_once_and_only_the_new_node_replies() {
    for (first, second) in [(TO_BILLING, "book"), ("book", TO_BILLING)] {
        let mut rig = Rig::new(&with_billing(json!({"thinkingCue": {"enabled": false}})));
        rig.api = (900, 201, json!({"booked": true}));
        rig.will([calls(first).and(second, json!({}))]).ask("reservá y pasame");
        assert_eq!((rig.fetched.len(), rig.asked.len()), (1, 2));
        assert_eq!(rig.heard[1..], ["beto: Habla facturación.", "beto: Listo."]);
        assert!(rig.told("booked"));
    }
}

#[test]
fn with_no_model_a_trigger_fires_by_similarity() {
    let mut agent = with_billing(json!({}));
    merge(&mut agent, json!({"model": null}));
    let mut rig = Rig::new(&agent);
    rig.ask("cuánto cuesta el plan de fibra").ask("tengo una pregunta por la factura");
    assert!(rig.heard[1].starts_with("ana: El plan de fibra cuesta"), "{:?}", rig.heard);
    assert_eq!(rig.heard[2..], ["beto: Habla facturación."]);
}
