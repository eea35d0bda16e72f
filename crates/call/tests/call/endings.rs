use cauce_signal::*;
use serde_json::{Value, json};

use crate::rig::*;

const GUARD: &str = "+541100000001";

fn with_guard(mut agent: Value) -> Value {
    agent["voice"]["transfer"] = json!([{"name": "Guardia", "number": GUARD}]);
    agent
}

#[test]
fn a_goodbye_is_heard_whole_whatever_the_caller_says() {
    let mut rig = Rig::new(&agent(json!({})));
    let goodbye = "Muchas gracias por llamar y que tengas un muy buen día de sol, hasta luego.";
    rig.will([says(goodbye).and("end_call", json!({}))])
        .say("nada más")
        .wait(1200)
        .say("chau chau");
    let record = rig.end();
    assert_eq!((&rig.heard[1], record.ending), (&format!("ana: {goodbye}"), Ending::AgentHungUp));
    assert_eq!(turns(&record).last().unwrap(), "caller: chau chau");
}

#[test]
fn the_wait_for_a_goodbye_is_bounded() {
    let mut rig = Rig::new(&agent(json!({})));
    rig.loses_marks = true;
    assert_eq!(rig.will([calls("end_call")]).say("nada más").end().ending, Ending::AgentHungUp);
}

#[test]
fn each_node_transfers_to_its_own_destinations() {
    let own = json!({"transfer": [
        {"name": "Caja", "number": "100"},
        {"name": "Legales", "number": "200", "condition": "Habla de un juicio."},
    ]});
    let mut rig = Rig::new(&with_guard(with_billing(own)));
    let transfer = says("").and("transfer_to_person", json!({"destination": "legales"}));
    let record = rig.will([calls("handover_facturacion"), transfer]).say("un juicio").end();
    let offer = rig.asked[1]["tools"].to_string();
    assert!(offer.contains("Habla de un juicio.") && !offer.contains("Guardia"));
    assert_eq!((record.ending, record.transferred_to), (Ending::Transferred, Some("200".into())));
    assert_eq!(rig.heard.last().unwrap(), "beto: Te paso con una persona del equipo.");

    let mut rig = Rig::new(&with_guard(with_billing(json!({"transfer": []}))));
    rig.will([calls("handover_facturacion")]).ask("mi factura");
    assert!(!rig.offered().contains(&"transfer_to_person"));
}

#[test]
fn a_stream_that_closes_after_a_transfer_is_not_hung_up_on() {
    let mut rig = Rig::new(&with_guard(agent(json!({}))));
    rig.will([calls("transfer_to_person")]).say("una persona").until(|rig| !rig.exits().is_empty());
    let record = rig.hang_up();
    assert_eq!((record.ending, rig.wait(1000).exits().len()), (Ending::Transferred, 1));
}

#[test]
fn a_failed_transfer_is_explained_and_the_call_goes_on() {
    let mut rig = Rig::new(&with_guard(agent(json!({}))));
    rig.transfers_fail = true;
    rig.will([calls("transfer_to_person")]).ask("una persona").ask("bueno, otra cosa");
    assert!(rig.heard[2].contains("no hay nadie disponible"));
    assert_eq!(rig.heard.last().unwrap(), "ana: Listo.");
    let record = rig.hang_up();
    assert!(record.escalation.is_some() && record.transferred_to.is_none());
}

#[test]
fn silence_gets_one_question_and_then_a_goodbye() {
    let mut rig = Rig::new(&agent(json!({"voice": {"limits": {"silenceSeconds": 5}}})));
    rig.until(|rig| rig.heard.len() == 2).say("acá estoy");
    let record = rig.end();
    let nudges = rig.heard.iter().filter(|line| line.contains("¿Estás ahí?")).count();
    assert_eq!((nudges, record.ending, record.usage.seconds), (2, Ending::Silence, 19));
}

#[test]
fn the_call_limit_holds_in_any_node() {
    let mut agent = with_billing(json!({"interruptible": false}));
    merge(&mut agent, json!({"voice": {"limits": {"callSeconds": 5}}}));
    let mut rig = Rig::new(&agent);
    let record =
        rig.will([calls("handover_facturacion"), says(&"Sigo. ".repeat(99))]).say("eh").end();
    assert_eq!((record.ending, record.usage.seconds), (Ending::TimeLimit, 7));
    assert_eq!(rig.heard.last().unwrap(), "beto: Hasta luego.");
}

#[test]
fn an_answering_machine_is_hung_up_on_left_a_message_or_spoken_to() {
    let answered = |action: &str| {
        let machine = json!({"action": action, "message": "Te llamamos al {{caller.phone}}."});
        let agent = agent(json!({"voice": {"answeringMachine": machine}}));
        let start = json!({"answeredByMachine": true, "header": {"direction": "outbound"}});
        let mut rig = Rig::starting(&agent, start);
        (rig.wait(3000).heard.join("|"), rig.hang_up().ending)
    };
    assert_eq!(answered("hangUp"), (String::new(), Ending::AnsweringMachine));
    let message = "ana: Te llamamos al +541140000000.";
    assert_eq!(answered("leaveMessage"), (message.into(), Ending::AnsweringMachine));
    assert_eq!(answered("off"), ("ana: Hola.".into(), Ending::CallerHungUp));
}

#[test]
fn a_model_that_fails_or_stalls_twice_in_a_row_transfers_the_caller() {
    let mut rig = Rig::new(&with_guard(agent(json!({}))));
    rig.will([fails(), says("Bien."), fails(), says("Tarde.").after(60_000)]);
    let record = rig.ask("hola").ask("hola").ask("hola").ask("hola").end();
    assert_eq!(
        (record.ending, record.transferred_to),
        (Ending::ProviderFailed, Some(GUARD.into()))
    );
    assert!(rig.heard.iter().any(|line| line.contains("problema técnico")));
    assert!(record.problems[0].message.contains("401") && record.problems.len() == 3);
}

#[test]
fn a_lost_transcriber_or_a_shutdown_is_explained() {
    for (signal, ending) in [
        (Signal::Deaf { lasting: true }, Ending::ProviderFailed),
        (Signal::Closing, Ending::Shutdown),
    ] {
        let mut rig = Rig::new(&agent(json!({})));
        assert_eq!(rig.signal(signal).end().ending, ending);
        assert!(rig.heard[2].contains("vuelvas a llamar"));
    }
}

#[test]
fn with_no_voice_the_line_speaks_for_us() {
    let no_key = json!({"voice": {"tts": {"apiKey": "{{secrets.UNSET}}"}}});
    for (more, cause) in [(json!({}), "cannot be reached"), (no_key, "`UNSET` is not set")] {
        let mut rig = Rig::starting(&with_guard(agent(more)), json!({}));
        rig.dead_voices = vec!["ana"];
        let record = rig.end();
        assert_eq!(
            (record.ending, record.transferred_to),
            (Ending::ProviderFailed, Some(GUARD.into()))
        );
        assert!(record.problems[0].message.contains(cause));
        assert!(rig.exits()[0].1.announcement.as_ref().unwrap().starts_with("Perdón"));
    }
}

#[test]
fn recording_is_off_unless_asked_for() {
    for recording in [false, true] {
        let rig = Rig::new(&agent(json!({"voice": {"recording": recording.then_some(true)}})));
        assert_eq!(rig.count(&Order::Record), usize::from(recording));
    }
}

#[test]
fn the_main_model_analyses_the_whole_call_into_the_declared_fields() {
    let mut agent = with_billing(json!({"model": {"provider": "openai", "name": "own"}}));
    let fields = json!({"resuelto": {"type": "boolean"}, "monto": {"type": "number"}});
    agent["voice"]["analysis"] = json!({"fields": fields});
    let mut rig = Rig::new(&agent);
    rig.will([calls("handover_facturacion")]).ask("mi factura");
    let answer = r#"{"summary": "Consultó.", "fields": {"resuelto": true, "monto": "no", "x": 1}}"#;
    let record = rig.will([says(answer)]).hang_up();
    assert!(rig.asked[2]["model"] == "main" && rig.told("Caller: mi factura\nAgent: Habla"));
    let analysis = serde_json::to_string(&record.analysis).unwrap();
    assert_eq!(analysis, r#"{"summary":"Consultó.","fields":{"resuelto":true}}"#);

    let record = Rig::new(&agent).ask("hola").will([fails()]).hang_up();
    assert!(record.analysis.is_none() && record.problems[0].message.contains("analysis"));
}

#[test]
fn a_transfer_tells_what_the_model_wrote_before_it() {
    let mut rig = Rig::new(&with_guard(agent(json!({}))));
    rig.api = (100, 201, json!({}));
    rig.will([says("").and("book", json!({"day": "lunes"})), says("Hecho.")]).ask("el lunes");
    let record = rig.will([calls("transfer_to_person")]).say("una persona").end();
    let writes = serde_json::to_value(record.escalation.unwrap().writes).unwrap();
    assert_eq!(writes, json!([{"flow": "", "node": "", "tool": "book", "status": 201}]));
}
