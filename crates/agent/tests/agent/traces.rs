use cauce_agent::Reply;
use cauce_json::Json;
use serde_json::json;

use crate::{chat::*, flows::*};

fn shown(reply: &Reply) -> String {
    Json::of(&through_json(&reply.trace).masked()).to_string()
}

#[test]
fn a_sensitive_value_is_masked_in_every_form() {
    let mut chat = Chat::new([]);
    chat.edit("no-internet", |flow| {
        flow["variables"]["documento"]["sensitive"] = true.into();
        flow["variables"]["customer"]["sensitive"] = true.into();
    });
    chat.say("no tengo internet");
    let mistyped = chat.say("3664");
    assert!(!shown(&mistyped).contains("3664"));
    for reply in [chat.say("20-36647595-1"), chat.say("no tengo internet")] {
        let shown = shown(&reply);
        assert!(
            ["36647595", "Ana", "15.300", "15300"].iter().all(|it| !shown.contains(it)),
            "{shown}"
        );
        assert!(shown.contains(r#"{"node":"lookup","output":"ok","status":200}"#));
        assert_eq!(reply.trace.mask("es 36.647.595, ANA"), "es •••, •••");
    }
}

#[test]
fn a_sensitive_date_is_masked_as_the_template_wrote_it() {
    let variables = json!({"nacimiento": {"type": "date", "sensitive": true}});
    let nodes = json!({"ask": collect("nacimiento", "¿Cuándo?", "ok"), "ok": reply("Naciste el {{nacimiento | date}}.")});
    let mut chat = Chat::new([flow("birth", &["validar identidad"], variables, nodes)]);
    chat.say("validar identidad");
    let reply = chat.say("el tres de mayo de 1984");
    assert_eq!(reply.trace.mask(texts(&reply)[0]), "Naciste el •••.");
    assert!(!shown(&reply).contains("mayo"));
}

#[test]
fn with_nothing_sensitive_nothing_is_masked() {
    let reply = Chat::new([]).say("no tengo internet, dni 36647595");
    assert_eq!(reply.trace.masked(), reply.trace);
}

#[test]
fn a_saved_trace_replays() {
    let trace: cauce_agent::Trace =
        serde_json::from_str(include_str!("../fixtures/trace-1.json")).unwrap();
    let mut chat = Chat::new([]);
    let release = chat.release();
    let scenario = cauce_agent::scenario(release.agent(), &[&trace.runs[0]]);
    let flow = cauce_flow::Library::flow(release, "no-internet").unwrap();
    assert_eq!(
        cauce_flow::simulate(flow, &scenario, release).turns[0].outcome.messages[0].text,
        OVERDUE
    );
}

#[test]
fn a_large_sensitive_response_is_masked_whole() {
    let mut chat = Chat::new([]);
    chat.edit("no-internet", |flow| flow["variables"]["customer"]["sensitive"] = true.into());
    let invoice =
        |n| json!({"id": format!("factura-{n}"), "status": "overdue", "amount": 1000 + n});
    let invoices: Vec<_> = (0..300).map(invoice).collect();
    chat.host.script(CUSTOMERS, [crate::host::json(200, json!({"invoices": invoices}))]);
    assert!(!shown(&chat.say("no tengo internet, dni 36647595")).contains("factura-"));
}
