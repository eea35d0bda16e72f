use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use cauce_channel::{Contact, Error, Service, Webhook, standard_webhooks};
use cauce_json::Json;

use crate::support::{NOW, SERVICES, channel, post, secrets, sign};

#[test]
fn twilio_signs_the_address_and_the_decoded_fields() {
    let headers = [("X-Twilio-Signature", "Ae+mHTHhvl8vdbKOCRb7wrTT0y4=")];
    assert!(post("twilio", &headers, "From=%2B5491155550000&Body=se%C3%B1al").is_ok());
    assert!(post("twilio", &headers, "From=%2B5491155550001&Body=se%C3%B1al").is_err());
}

#[test]
fn standard_webhooks_match_the_known_vector() {
    let key = standard_webhooks::Key::parse(&format!("whsec_{}", "A".repeat(32))).unwrap();
    let time = jiff::Timestamp::constant(1_000_000_000, 0);
    let (_, signature) = key.request("", "m1", time, b"{}".to_vec()).headers.pop().unwrap();
    assert_eq!(signature, "v1,iTKcuI9wEE4vnrCjcJFdi2w716lOKBf9R7w4cI8pOAQ=");
    assert!(standard_webhooks::Key::parse("whsec_AAAA").is_err());
}

#[test]
fn nothing_passes_unsigned_or_with_a_blank_secret() {
    for kind in SERVICES {
        assert!(matches!(post(kind, &[], "{}"), Err(Error::Unverified(_))), "{kind}");
        let webhook = Webhook { method: "POST", query: "", headers: &[], body: b"{}", now: NOW };
        let blank = |_: &str| Some(" ".to_owned());
        let outcome = channel(kind).service.protocol().unwrap().receive(&blank, &webhook);
        assert!(matches!(outcome, Err(Error::NoSecret(_))), "{kind}");
    }
}

fn visitor(token: &str) -> Result<Contact, Error> {
    let Service::Web(web) = channel("web").service else { panic!() };
    web.visitor(&secrets, token, NOW)
}

fn token(claims: &str) -> String {
    let signed = [r#"{"alg":"HS256"}"#, claims].map(|it| URL_SAFE_NO_PAD.encode(it)).join(".");
    format!("{signed}.{}", URL_SAFE_NO_PAD.encode(sign(&signed)))
}

#[test]
fn a_signed_user_has_the_identity_that_the_site_gave() {
    let claims = r#"{"sub": 42, "exp": 1800000060, "account": 12345678901234567891}"#;
    let user = visitor(&token(claims)).unwrap();
    assert_eq!(user.id, "user-42");
    assert_eq!(
        Json::of(&user.identity).to_string(),
        r#"{"account":12345678901234567891,"id":"42"}"#
    );
}

#[test]
fn a_token_must_be_signed_current_and_name_someone() {
    let good = token(r#"{"sub": "ana", "exp": 1800000060}"#);
    let (unsigned, _) = good.rsplit_once('.').unwrap();
    let refused = [
        format!("{unsigned}."),
        unsigned.to_owned(),
        token(r#"{"sub": "ana", "exp": 1800000000}"#),
        token(r#"{"sub": "ana", "exp": 1800000060, "nbf": 1800000030}"#),
        token(r#"{"sub": "ana"}"#),
        token(r#"{"exp": 1800000060}"#),
        "user-ana".to_owned(),
    ];
    for token in refused {
        assert!(matches!(visitor(&token), Err(Error::Unverified(_))), "{token}");
    }
}

#[test]
fn knowing_a_visitors_id_is_not_being_them() {
    let first = visitor(&"a".repeat(32)).unwrap();
    assert_ne!(visitor(&first.id).unwrap().id, first.id);
    assert!(first.identity.is_empty());
}
