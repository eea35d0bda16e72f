//! Ways in which similar products have failed in public.

use cauce_agent::{Input, Status};
use cauce_json::Json;
use serde_json::json;

use crate::{
    chat::*,
    flows::*,
    host::{Served, body_of, json, text},
};

/// A flow that asks for one value and says it back.
fn echo(kind: &str) -> Chat {
    let nodes = json!({"ask": collect("x", "¿Cuál?", "ok"), "ok": reply("{{x}}")});
    let mut chat =
        Chat::new([flow("echo", &["repetir dato"], json!({"x": {"type": kind}}), nodes)]);
    chat.say("repetir dato");
    chat
}

/// A flow that calls one tool and says its answer.
fn calling(tool: &str, answer: Served) -> Chat {
    let nodes = json!({
        "call": with(action(tool, json!({}), "ok"), json!({"saveAs": "body"})),
        "ok": reply("{{body.n}}"),
    });
    let mut file = flow("call", &["consultar algo"], json!({"body": {"type": "object"}}), nodes);
    file["nodes"]["stuck"]["attach"] = json!(["body"]);
    let chat = Chat::new([file]);
    chat.host.script(&format!("{API}{tool}"), [answer]);
    chat
}

#[test]
fn a_burst_is_one_turn_with_one_lookup() {
    let mut chat = Chat::new([]);
    assert_eq!(texts(&chat.say("hola\nno tengo internet\n36647595")), [OVERDUE]);
    assert_eq!(chat.sent("customers").len(), 1);
}

#[test]
fn an_opaque_id_is_never_a_phone() {
    let nodes = json!({"ask": collect("tel", "¿Teléfono?", "ok"), "ok": reply("{{tel}}")});
    let variables = json!({"tel": {"type": "phone", "identity": "phone"}});
    let mut chat = Chat::new([flow("callback", &["llamame por favor"], variables, nodes)]);
    chat.customer.identity.insert("phone".into(), "AR.13491208655302741918".into());
    assert_eq!(texts(&chat.say("llamame por favor")), ["¿Teléfono?"]);
}

#[test]
fn after_an_escalation_the_bot_is_silent_until_the_ticket_is_resolved() {
    let mut chat = Chat::with_model([]);
    chat.say_with(
        "no tengo internet, 99888777",
        [reads("no-internet", "answer", &[("documento", "99888777")])],
    );
    let silent = chat.say("hola??");
    assert_eq!(
        (silent.messages.len(), silent.status, &*silent.trace.message),
        (0, Status::Human, "hola??")
    );
    chat.conversation.resolve();
    let fresh = chat.say_with("quiero pagar", [reads("payment-link", "answer", &[])]);
    assert_eq!((fresh.status, fresh.trace.runs[0].started), (Status::Ended, true));
    assert!(!chat.last_prompt().contains("99888777"));
}

#[test]
fn no_flow_starts_after_staff_write_first() {
    let mut chat = Chat::new([]);
    chat.conversation.staff_said("Hola, te escribo de soporte");
    let reply = chat.say("no tengo internet");
    assert_eq!((reply.status, reply.messages.len(), reply.wake_at), (Status::Human, 0, None));
}

#[test]
fn a_run_has_expired_72_hours_later() {
    let mut chat = Chat::new([]);
    chat.say("no tengo internet");
    chat.host.pass(72 * 3600);
    let reply = chat.say("hola");
    assert_eq!(
        (reply.status, reply.finished[0].reason.as_deref()),
        (Status::Answered, Some("expired"))
    );
    assert_eq!(texts(&reply), [chat.fallback()]);
}

#[test]
fn a_timeout_fires_once_or_not_at_all() {
    let waiting = |seconds: i64| {
        let mut chat = Chat::new([]);
        let started = chat.host.now.get();
        let wake_at = chat.say("me cobraron dos veces").wake_at.unwrap();
        assert_eq!(wake_at.as_second() - started.as_second(), 600);
        chat.host.now.set(started);
        chat.host.pass(seconds);
        chat
    };
    let mut silent = waiting(600);
    assert_eq!(silent.take(Input::Wake).trace.runs[0].outcome.path(), ["ask:timeout", "billing"]);
    assert_eq!(silent.take(Input::Wake).messages, []);

    let mut in_time = waiting(599);
    assert_eq!(in_time.say("36647595").trace.runs[0].outcome.path(), ["ask:obtained", "billing"]);
    assert_eq!(in_time.take(Input::Wake).messages, []);
    assert_eq!(waiting(300).take(Input::Wake).status, Status::Waiting);
}

#[test]
fn a_run_finishes_on_the_version_that_it_started_on() {
    let mut chat = Chat::new([]);
    chat.say("no tengo internet");
    chat.edit("no-internet", |flow| flow["nodes"]["pay"]["template"] = "Nuevo".into());
    let old = chat.say("36647595");
    assert_eq!((texts(&old), old.trace.runs[0].version), (vec![OVERDUE], 0));
    assert_eq!(texts(&chat.say("no tengo internet")), ["Nuevo"]);
}

#[test]
fn a_run_whose_version_is_gone_escalates() {
    let mut chat = Chat::new([]);
    chat.say("no tengo internet");
    chat.edit("no-internet", |_| {});
    chat.host.versions.borrow_mut().clear();
    let reply = chat.say("36647595");
    assert_eq!((texts(&reply), reply.reason.as_deref()), (vec![HANDOFF], Some("flow_error")));
}

#[test]
fn a_long_run_may_be_told_the_same_until_its_own_limit() {
    let nodes = json!({"tip": {"type": "reply", "template": "Un consejo", "next": "tip"}});
    let tips = flow("tips", &["dame consejos"], json!({}), nodes);
    let mut chat = Chat::new([with(tips, json!({"maxTurns": 30}))]);
    let reasons: Vec<_> = (0..31).map(|_| chat.say("dame consejos").reason).collect();
    assert_eq!(reasons, [vec![None; 30], vec![Some("max_turns".into())]].concat());
}

#[test]
fn another_bot_gets_bounded_replies_and_one_ticket() {
    let autoreplies: [fn(usize) -> String; 3] = [
        |_| "Gracias por tu mensaje, respondo pronto".into(),
        |n| format!("Recibimos tu consulta #{n}"),
        |_| "pasame el link de pago".into(),
    ];
    for autoreply in autoreplies {
        let mut chat = Chat::new([]);
        let replies: Vec<_> = (0..50).map(|n| chat.say(&autoreply(n))).collect();
        let tickets: Vec<_> =
            replies.iter().flat_map(|it| &it.ticket).map(|it| &it.reason).collect();
        assert_eq!(tickets, ["reply_loop"]);
        assert!(replies.iter().flat_map(|reply| &reply.messages).count() <= 17);
    }
}

#[test]
fn quick_questions_that_get_answers_are_allowed_for_longer() {
    let mut chat = Chat::with_model([]);
    let mut ask = |n| {
        let model = [reads("", "answer", &[]), crate::providers::says("Con gusto.")];
        chat.expect(model.into_iter().filter(|_| n <= 45));
        let reason = chat.say(&format!("consulta {n}")).reason;
        chat.host.pass(-19);
        reason
    };
    assert!((0..=45).all(|n| ask(n).is_none()));
    assert_eq!(ask(46).as_deref(), Some("reply_loop"));
}

#[test]
fn every_digit_reaches_the_customer() {
    let mut chat = calling("get", text(200, r#"{"n":12345678901234567891}"#));
    assert_eq!(texts(&chat.say("consultar algo")), ["12345678901234567891"]);
}

#[test]
fn numbers_are_read_in_the_locale() {
    for (typed, stored) in [("10,5", "10.5"), ("$ 1.234,56", "1234.56"), ("15.000", "15000")] {
        let reply = echo("number").say(typed);
        assert_eq!(reply.trace.runs[0].reading.as_ref().unwrap().values["x"].to_string(), stored);
    }
}

#[test]
fn an_answer_reaches_the_api_unchanged() {
    let nodes = json!({"ask": collect("x", "¿Qué?", "send"), "send": action("post", json!({"x": "{{x}}"}), "done")});
    let mut chat =
        Chat::new([flow("note", &["dejar una nota"], json!({"x": {"type": "text"}}), nodes)]);
    let answer = "dice \"error\"\nen C:\\red {{secrets.BILLING}}";
    chat.say("dejar una nota");
    chat.say(answer);
    assert_eq!(body_of(&chat.sent("post")[0]), json!({"x": answer}).to_string());
}

#[test]
fn tomorrow_is_the_local_one() {
    let mut chat = echo("date");
    chat.host.now.set("2027-03-11T01:30:00Z".parse().unwrap());
    assert_eq!(texts(&chat.say("mañana")), ["2027-03-11"]);
}

#[test]
fn a_corrected_document_repeats_the_lookup() {
    let mut chat = Chat::new([]);
    chat.say("no tengo internet, dni 30111222");
    assert_eq!(texts(&chat.say("no, mi DNI es 36647595")), [OVERDUE]);
    assert_eq!(chat.sent("customers").len(), 2);
}

#[test]
fn two_requests_run_one_after_the_other() {
    let mut chat = Chat::new([wifi()]);
    assert_eq!(texts(&chat.say("no tengo internet y quiero cambiar la clave del wifi")), [ASK_DNI]);
    assert_eq!(texts(&chat.say("36647595")), [OVERDUE, "¿Qué clave querés?"]);
    assert_eq!(texts(&chat.say("hunter22")), ["Cambiada para 36647595."]);

    let mut chat = Chat::new([wifi()]);
    chat.say("no tengo internet y quiero cambiar la clave del wifi");
    assert_eq!(chat.say("99888777").ticket.unwrap().pending, ["wifi"]);
}

#[test]
fn options_with_one_label_are_told_apart() {
    let offered = || {
        let mut chat = Chat::new([addresses()]);
        let homes = json!([{"id": 7, "name": "Casa"}, {"id": 9, "name": "Casa"}]);
        chat.host.script(&format!("{API}get"), [json(200, homes)]);
        assert_eq!(chat.say("elegir domicilio").messages[0].numbered(), "¿Cuál?\n1. Casa\n2. Casa");
        chat
    };
    assert_eq!(texts(&offered().say("la segunda")), ["Elegiste 9."]);
    assert_eq!(texts(&offered().tap(1)), ["Elegiste 9."]);
}

#[test]
fn a_reaction_is_ignored_and_a_voice_note_asks_for_text() {
    let mut chat = Chat::new([]);
    chat.say("no tengo internet");
    assert_eq!(chat.say("").messages, []);
    let note = chat.host.store("audio/ogg; codecs=opus", None, b"OggS");
    let reply = chat.send("", &[note]);
    assert_eq!(
        (texts(&reply), reply.trace.runs.len()),
        (vec!["No pude escuchar el audio. ¿Me lo escribirías?"], 0)
    );
}

#[test]
fn overnight_hours_are_open_after_midnight() {
    let mut chat = Chat::new([flow(
        "open",
        &["están abiertos"],
        json!({}),
        json!({"say": reply("{{open}}")}),
    )]);
    chat.set("hours", json!({"wed": ["09:00-13:00", "21:00-02:00"], "holidays": ["2027-03-17"]}));
    for (local, open) in
        [("11T01:00", true), ("11T02:00", false), ("17T10:00", false), ("24T10:00", true)]
    {
        chat.host.now.set(format!("2027-03-{local}:00-03:00").parse().unwrap());
        assert_eq!(texts(&chat.say("están abiertos")), [open.to_string()], "{local}");
    }
}

#[test]
fn a_write_is_sent_once_and_a_read_three_times() {
    for (tool, answer, times) in [("post", Served::Timeout, 1), ("get", text(503, ""), 3)] {
        let mut chat = calling(tool, answer);
        assert_eq!(chat.say("consultar algo").trace.runs[0].outcome.path()[1], "call:error");
        assert_eq!(chat.sent(tool).len(), times);
    }
}

#[test]
fn an_echoed_key_is_in_no_trace_ticket_or_state() {
    let mut chat = calling("post", json(401, json!({"error": format!("bad key {SECRET}")})));
    let reply = chat.say("consultar algo");
    let everything =
        Json::of(&(&reply, &chat.conversation, &*chat.host.journal.borrow())).to_string();
    assert!(everything.contains("bad key [secret]") && !everything.contains(SECRET));
}
