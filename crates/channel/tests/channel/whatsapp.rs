use cauce_channel::{Answer, Happening, Verdict};
use serde_json::{Value, json};

use crate::support::{channel, from_whatsapp};

fn message(kind: &str, content: Value) -> Value {
    json!({"id": "m", "from": "5491155550000", "timestamp": "1800000000", "type": kind, kind: content})
}

#[test]
fn both_spellings_of_a_mobile_number_are_one_customer() {
    let channel = channel("whatsapp");
    let id = |number| channel.service.protocol().unwrap().contact(number).map(|it| it.id);
    assert_eq!(id("+54 11 5555-0000"), id("5491155550000"));
    assert_eq!(id("+525512345678"), id("5215512345678"));
    assert_eq!(id("+55 (11) 98765-4321"), id("551187654321"));
    assert_ne!(id("+551133334444"), id("+5511933334444"), "a landline has no ninth digit");
    assert!(id("011 5555 0000").is_err());
}

#[test]
fn what_is_unknown_in_a_batch_does_not_hide_the_rest() {
    let mut in_group = message("text", json!({"body": "hola"}));
    in_group["group_id"] = json!("g");
    let messages = json!([
        null,
        message("hologram", json!([1])),
        message("text", json!({"body": {"rich": true}})),
        message("reaction", json!({"emoji": "👍"})),
        in_group,
        message("location", json!({"latitude": -34.6037, "longitude": -58.3816, "name": "Casa"})),
        message("button", json!({"payload": "p", "text": "Pagar"})),
    ]);
    let texts: Vec<_> = from_whatsapp(json!({"messages": messages}))
        .into_iter()
        .map(|event| match event.happening {
            Happening::Wrote(incoming) => incoming.text,
            other => panic!("{other:?}"),
        })
        .collect();
    assert_eq!(texts, ["Casa\n-34.6037, -58.3816", "Pagar"]);
}

#[test]
fn a_failure_that_names_nobody_still_finds_its_customer() {
    let failed = json!({"status": "failed", "biz_opaque_callback_data": "cauce:3:AR.1", "errors": [{"code": 131026}]});
    let read = json!({"status": "read", "biz_opaque_callback_data": "cauce:2:AR.1"});
    let [event] = &from_whatsapp(json!({"statuses": [read, failed]}))[..] else { panic!() };
    assert_eq!(event.contact.id, "AR.1");
    assert!(
        matches!(&event.happening, Happening::Undelivered { part: 3, cause } if cause.contains("131026"))
    );
}

#[test]
fn the_code_decides_whether_to_retry() {
    let channel = channel("whatsapp");
    let retries = |status, body: String| {
        let answer = Answer { status, headers: &[], body: body.as_bytes() };
        matches!(channel.service.protocol().unwrap().verdict(&answer), Verdict::Retry { .. })
    };
    let error = |code: u32| json!({"error": {"code": code}}).to_string();
    assert!(retries(400, error(130_429)) && retries(400, error(131_056)));
    assert!(retries(502, "<html>".to_owned()));
    assert!(!retries(500, error(131_026)) && !retries(401, error(190)));
}
