use cauce_channel::Channel;
use cauce_json::read_file;
use serde_json::{Value, json};

use crate::support::{SERVICES, channel, secrets};

fn complaint(path: &str, value: Value) -> String {
    let mut file = serde_json::to_value(channel("telegram")).unwrap();
    *file.pointer_mut(path).unwrap() = value;
    read_file::<Channel>(&file.to_string()).unwrap_err().message.to_string()
}

#[test]
fn a_saved_channel_reads_back_the_same() {
    for channel in SERVICES.into_iter().chain(["web"]).map(channel) {
        assert_eq!(
            read_file::<Channel>(&serde_json::to_string(&channel).unwrap()).unwrap(),
            channel
        );
    }
}

#[test]
fn it_says_which_secrets_go_where() {
    let telegram = channel("telegram");
    assert_eq!(telegram.secrets(), ["BOT", "HOOK"]);
    assert_eq!(telegram.origin().as_deref(), Some("https://api.telegram.org"));
    assert_eq!(telegram.scrub(&secrets, "/botsecret/getMe failed"), "/bot[hidden]/getMe failed");
}

#[test]
fn mistakes_are_named() {
    let pasted = complaint("/service/botToken", json!("123:AAH"));
    assert!(pasted.contains("{{secrets.NAME}}") && !pasted.contains("AAH"), "{pasted}");
    assert!(complaint("/service/baseUrl", json!("api.telegram.org")).contains("http"));
    assert!(complaint("/service/kind", json!("telegran")).contains("telegran"));
    assert!(complaint("/format", json!(2)).contains("format 2"));
    assert!(complaint("/burstMs", json!(60_000)).contains("at most 30000"));
}

#[test]
fn an_id_is_read_as_a_number_or_pasted_and_a_phone_number_is_not_one() {
    for (kind, field, id) in [("whatsapp", "phoneNumberId", 1055), ("chatwoot", "accountId", 1)] {
        let with = |id: Value| {
            let mut file = serde_json::to_value(channel(kind)).unwrap();
            file["service"][field] = id;
            read_file::<Channel>(&file.to_string())
        };
        for given in [id.into(), format!(" {id} ").into()] {
            assert_eq!(with(given).unwrap(), channel(kind));
        }
        assert!(with("+1 555 0100".into()).unwrap_err().to_string().contains("only digits"));
    }
}

#[test]
fn a_mistake_inside_the_service_points_at_its_own_line() {
    for channel in SERVICES.into_iter().chain(["web"]).map(channel) {
        let file = serde_json::to_value(channel).unwrap();
        for field in file["service"].as_object().unwrap().keys() {
            let mut wrong = file.clone();
            wrong["service"][field] = json!(true);
            let text = serde_json::to_string_pretty(&wrong).unwrap();
            let line = Channel::read(&text).unwrap_err().location.line;
            assert!(text.lines().nth(line - 1).unwrap().contains(field), "{field}: line {line}");
        }
    }
}
