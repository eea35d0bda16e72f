//! The agent with a model and no flow.

use cauce_agent::Status;
use serde_json::json;

use crate::{
    chat::*,
    flows::*,
    host::{Served, json},
    providers::{KEY, calls, openai, parsed, says},
};

/// With no flows there is nothing to read, so every call is an answer.
fn agent() -> Chat {
    let mut chat = Chat::with_model([]);
    chat.workspace.tools["post"].params.insert("n".into(), Default::default());
    chat.set("flows", json!([]));
    chat.set("tools", json!(["get_customer", "post"]));
    chat
}

#[test]
fn an_answer_comes_from_the_prompt_skills_and_knowledge() {
    let mut chat = agent();
    let reply = chat.say_with("cuanto sale el plan de 300", [says("Cuesta $21.000 por mes.")]);
    assert_eq!((texts(&reply), reply.status), (vec!["Cuesta $21.000 por mes."], Status::Answered));
    let prompt = chat.last_prompt();
    assert!(
        ["con voseo", "Cambio de domicilio", "$21.000"].iter().all(|part| prompt.contains(part))
    );
}

#[test]
fn what_no_source_holds_is_not_sent() {
    for invented in ["Cuesta $19.999.", "Vence el 15/04/2027.", "Mirá https://example.net/promo"] {
        let reply = agent().say_with("hola", [says(invented), says("No lo sé.")]);
        assert_eq!(texts(&reply), ["No lo sé."]);
        let mut chat = agent();
        assert_eq!(
            texts(&chat.say_with("hola", [says(invented), says(invented)])),
            [chat.fallback()]
        );
    }
}

#[test]
fn tool_results_and_searches_are_sources() {
    let lookup = calls("get_customer", json!({"dni": "36647595"}));
    let search = calls("search_knowledge", json!({"query": "visita técnico"}));
    let answer = "Debés $15.300,50. Vamos en 48 horas.";
    let reply = agent().say_with("soy 20-36647595-1", [lookup, search, says(answer)]);
    assert_eq!((texts(&reply), reply.trace.tool_calls[0].answer.status), (vec![answer], Some(200)));
}

#[test]
fn a_call_is_held_to_the_agents_tools_and_to_what_the_customer_gave() {
    let refused = [
        calls("get", "{}"),
        calls("get_customer", json!({"dni": "30111222"})),
        calls("get_customer", json!({"dni": "1", "admin": true})),
        calls("get_customer", "{\"dni\": "),
    ];
    for call in refused {
        let mut chat = agent();
        let reply = chat.say_with("¿cuánto debo?", [call, says("¿Tu DNI?")]);
        assert_eq!((texts(&reply), chat.sent("").len()), (vec!["¿Tu DNI?"], 0));
    }
}

#[test]
fn the_loop_is_bounded_and_repeats_no_write() {
    let mut chat = agent();
    let reply = chat.say_with("hacelo", [(); 6].map(|()| calls("post", json!({"n": "1"}))));
    let ticket = reply.ticket.unwrap();
    assert_eq!(
        (chat.sent("post").len(), &*ticket.reason, ticket.writes[0].status),
        (1, "model_error", Some(200))
    );

    let mut chat = agent();
    chat.host.script(&format!("{API}post"), [Served::Timeout]);
    chat.say_with(
        "hacelo",
        [calls("post", json!({"n": "1"})), calls("post", json!({"n": "2"})), says("No pude.")],
    );
    assert_eq!(chat.sent("post").len(), 1);
}

#[test]
fn a_delegated_skill_answers_until_it_closes_or_hands_over() {
    let delegated = || {
        let mut chat = Chat::with_model([moving()]);
        chat.set("skills", json!([]));
        let reply = chat.say_with("me mudo", [reads("moving", "answer", &[]), says("¿Adónde?")]);
        assert_eq!((texts(&reply), reply.status), (vec!["¿Adónde?"], Status::Delegated));
        assert_eq!(reply.trace.skills, ["mudanza"]);
        chat
    };
    let mut chat = delegated();
    chat.say_with("al final no", [calls("close_procedure", "{}"), says("Listo.")]);
    assert_eq!(
        chat.say_with("pagar", [reads("payment-link", "answer", &[])]).status,
        Status::Ended
    );

    let reply = delegated().say_with("a Rosario", [calls("hand_off_to_person", "{}")]);
    assert_eq!((texts(&reply), reply.reason.as_deref()), (vec![HANDOFF], Some("agent_handoff")));
}

#[test]
fn a_model_that_cannot_call_tools_still_answers() {
    let mut chat = agent();
    chat.host.serve(MODEL, |request| match parsed(request).get("tools") {
        Some(_) => json(400, json!({"error": {"message": "smol:latest does not support tools"}})),
        None => openai(request, &says("¡Hola!")),
    });
    let reply = chat.say("hola");
    assert_eq!(texts(&reply), ["¡Hola!"]);
    assert!(reply.trace.notes[0].contains("cannot call tools"));
}

#[test]
fn json_is_no_answer() {
    for written in [r#"{"name": "get_customer""#, "```json\n{}\n```"] {
        let mut chat = agent();
        assert_eq!(texts(&chat.say_with("hola", [says(written)])), [chat.fallback()]);
    }
}

#[test]
fn a_model_that_echoes_its_key_does_not_pass_it_on() {
    let reply = agent().say_with("hola", [says(format!("Tu clave: {KEY}"))]);
    assert_eq!(texts(&reply), ["Tu clave: [secret]"]);
}
