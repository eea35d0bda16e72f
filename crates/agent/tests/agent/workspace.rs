use serde_json::json;

use crate::{chat::*, flows::*};

#[test]
fn a_bad_file_is_named_with_its_place() {
    let mut workspace = example();
    let mut error = |path, text| workspace.add_file(path, text).unwrap_err().to_string();
    assert_eq!(
        error("tools/a.json", "\u{feff}{\"kind\": \"http\",\r\n \"ulr\": \"x\"}"),
        "tools/a.json:2:2: unknown field `ulr`: did you mean `url`?"
    );
    assert_eq!(
        error("tools/a.json", r#"{"kind": "http"}"#),
        "tools/a.json: an `http` tool needs a `url`"
    );
    let twin = r#"{"format": 1, "id": "no-internet", "nodes": {}}"#;
    assert_eq!(
        error("flows/b.json", twin),
        "flows/b.json: another file already has the id `no-internet`"
    );
}

#[test]
fn links_that_lead_nowhere_are_listed_and_left_out() {
    let mut chat = Chat::new([]);
    chat.set("flows", json!(["no-internt", "payment-link"]));
    chat.set("knowledge", json!(["preguntas-frecuentes"]));
    let missing = chat.workspace.missing_links(&chat.workspace.agents["isp"]);
    assert_eq!(missing, ["there is no flow `no-internt`; did you mean `no-internet`?"]);
    assert_eq!((chat.release().flows().count(), chat.release().has_knowledge()), (1, true));
    assert_eq!(chat.workspace.catalog().tools["get_customer"].params, ["dni"]);
}

#[test]
fn a_subflow_is_bundled_and_read_for_but_not_routed_to() {
    let nodes = json!({"call": {"type": "subflow", "flow": "wifi", "next": "done"}});
    let mut chat =
        Chat::with_model([wifi(), flow("outer", &["configurar router"], json!({}), nodes)]);
    chat.set("flows", json!(["outer"]));
    assert!(!chat.release().has_flow("wifi"));
    let reply =
        chat.say_with("router, 30111222", [reads("outer", "answer", &[("documento", "30111222")])]);
    assert_eq!(
        (texts(&reply), reply.trace.runs[0].subflows["wifi"]),
        (vec!["¿Qué clave querés?"], 1)
    );
}
