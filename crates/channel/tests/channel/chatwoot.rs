use cauce_channel::{Address, Happening, Part, Reference, Sending};
use serde_json::{Value, json};

use crate::support::{NOW, channel, from_chatwoot, secrets};

fn message(inbox: &str, is_signed: bool) -> Value {
    json!({
        "event": "message_created", "id": 5, "content": "hola", "message_type": "incoming",
        "sender": {"id": 4, "phone_number": "+5491155550000", "email": "a@example.com"},
        "account": {"id": 1},
        "conversation": {"id": 9, "status": "pending", "channel": inbox, "meta": {"hmac_verified": is_signed}},
    })
}

#[test]
fn identity_is_only_what_the_inbox_vouches_for() {
    let keys = |inbox, is_signed| {
        let events = from_chatwoot(&message(inbox, is_signed), NOW.as_second()).unwrap();
        events[0].contact.identity.keys().cloned().collect::<Vec<_>>()
    };
    assert_eq!(keys("Channel::Whatsapp", false), ["phone"]);
    assert_eq!(keys("Channel::Email", false), ["email"]);
    assert_eq!(keys("Channel::WebWidget", true), ["phone", "email"]);
    assert!(keys("Channel::WebWidget", false).is_empty());
}

#[test]
fn an_old_delivery_is_refused_and_another_accounts_ignored() {
    let mut body = message("Channel::Api", false);
    assert!(from_chatwoot(&body, NOW.as_second() - 301).is_err());
    body["account"]["id"] = json!(2);
    assert_eq!(from_chatwoot(&body, NOW.as_second()), Ok(vec![]));
}

#[test]
fn a_tap_in_chatwoots_widget_is_a_message() {
    let mut body = message("Channel::WebWidget", false);
    body["event"] = json!("message_updated");
    assert_eq!(from_chatwoot(&body, NOW.as_second()), Ok(vec![]));
    body["content_type"] = json!("input_select");
    body["content_attributes"] = json!({"submitted_values": [{"title": "Sí", "value": "Sí"}]});
    let events = from_chatwoot(&body, NOW.as_second()).unwrap();
    assert!(matches!(&events[0].happening, Happening::Wrote(incoming) if incoming.text == "Sí"));
}

#[test]
fn a_customers_text_never_becomes_a_liquid_tag() {
    let sending = Sending {
        to: &Address { id: "9".to_owned(), plain: true },
        part: &Part::Text("Hola {{{agent.email}} {% if %}".to_owned()),
        reference: &Reference { customer: "4".to_owned(), part: 1 },
        content: &[],
        link: &[],
    };
    let request = channel("chatwoot").service.protocol().unwrap().send(&secrets, &sending).unwrap();
    let body = String::from_utf8(request.body).unwrap();
    assert!(!body.contains("{{") && !body.contains("{%"), "{body}");
    assert!(body.replace('\u{2060}', "").contains("Hola {{{agent.email}} {% if %}"));
}
