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
    let scenario = cauce_agent::scenario(&trace.runs);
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

fn with_a_sensitive_document() -> Chat {
    let mut chat = Chat::new([]);
    chat.edit("no-internet", |flow| flow["variables"]["documento"]["sensitive"] = true.into());
    chat
}

#[test]
fn a_value_that_a_later_flow_would_take_is_masked_at_once() {
    let reply = with_a_sensitive_document().say("hola, mi dni es 36.647.595");
    assert_eq!(reply.trace.masked().message, "hola, mi dni es •••");
}

#[test]
fn a_value_that_nobody_knew_for_sensitive_is_masked_in_hindsight() {
    let mut chat = with_a_sensitive_document();
    let mut first = chat.say("buenas, soy el tres seis seis cuatro siete cinco nueve cinco").trace;
    assert!(first.masked().message.contains("seis"));
    chat.say("no tengo internet");
    first.sensitive.extend(chat.say("36647595").trace.hindsight);
    assert_eq!(first.masked().message, "buenas, soy el •••");
    assert!(chat.say("gracias").trace.hindsight.is_empty());
}

#[test]
fn a_value_stays_masked_however_it_is_written_later() {
    let mut chat = with_a_sensitive_document();
    assert!(chat.say("no tengo internet, dni 36647595").trace.hindsight.is_empty());
    chat.conversation.take_over();
    for written in [
        "tres seis seis cuatro siete cinco nueve cinco",
        "treinta y seis millones seiscientos cuarenta y siete mil quinientos noventa y cinco",
        "36_647_595",
        "36 · 647 · 595",
        "3-6-6-4-7-5-9-5",
    ] {
        let reply = chat.say(&format!("era {written} creo"));
        assert_eq!(reply.trace.masked().message, "era ••• creo");
    }
    assert_eq!(chat.say("77889900").trace.masked().message, "77889900");
}

#[test]
fn a_value_that_the_agent_asked_for_with_no_flow_is_masked() {
    for (question, shown) in [("¿Cuál es tu DNI?", "es el •••"), ("¿Qué pedido?", "es el 36647595")]
    {
        let mut chat = with_a_sensitive_document();
        chat.conversation.add_line(cauce_agent::Speaker::Agent, question);
        assert_eq!(chat.say("es el 36647595").trace.masked().message, shown);
    }
}

#[test]
fn a_value_in_full_width_digits_is_read_and_masked() {
    let reply = with_a_sensitive_document().say("no tengo internet, dni ３６６４７５９５");
    assert_eq!(texts(&reply), [OVERDUE]);
    assert!(!shown(&reply).contains("３６６") && !shown(&reply).contains("36647595"));
}

#[test]
fn an_extract_step_says_where_its_values_came_from() {
    let nodes = json!({"read": {"type": "extract", "variables": ["dni"], "next": "done"}});
    let receipt =
        flow("receipt", &["informar un pago"], json!({"dni": {"type": "document"}}), nodes);
    for (text, step) in [
        ("informar un pago, dni 36647595", r#"{"node":"read","output":"next","source":"message"}"#),
        ("informar un pago", r#"{"node":"read","output":"next"}"#),
    ] {
        assert!(shown(&Chat::new([receipt.clone()]).say(text)).contains(step), "{text}");
    }
}
