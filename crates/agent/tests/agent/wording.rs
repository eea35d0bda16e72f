use serde_json::json;

use crate::{chat::*, providers::says};

fn worded() -> Chat {
    let mut chat = Chat::with_model([]);
    chat.edit("no-internet", |flow| {
        flow["nodes"]["ask"]["ask"] = "pedir un dato que identifique la cuenta".into();
        flow["nodes"]["pay"]["rewrite"] = true.into();
    });
    chat
}

fn rewritten(text: &str) -> String {
    let mut chat = worded();
    chat.say_with("no anda", [reads("no-internet", "answer", &[]), words("", &["¿Tu DNI?"])]);
    chat.say_with("36647595", [words("", &[text])]).messages.remove(0).text
}

#[test]
fn ask_is_worded_with_the_chat_in_view() {
    let mut chat = worded();
    let asked = "¡Uf, 3 días! ¿Tu DNI?";
    let reply = chat.say_with(
        "hace 3 días que no anda",
        [reads("no-internet", "answer", &[]), words("", &[asked])],
    );
    assert_eq!((texts(&reply), &*reply.trace.worded[0].template), (vec![asked], ASK_DNI));
    assert!(chat.last_prompt().contains("identifique la cuenta"));
}

#[test]
fn a_wording_that_fails_or_invents_gives_the_prompt() {
    for wording in
        [words("", &["Llamá al 0800 555 1234"]), words("", &[]), words("", &[" "]), says("{")]
    {
        let reply = worded().say_with("no anda", [reads("no-internet", "answer", &[]), wording]);
        assert_eq!((texts(&reply), reply.trace.notes.len()), (vec![ASK_DNI], 1));
    }
}

#[test]
fn a_rewrite_must_keep_every_value_and_add_none() {
    let good = "¡Hola, Ana! Debés 1 factura, de $15.300,50: https://example.com/p/1";
    assert_eq!(rewritten(good), good);
    let changes = [
        (": https://example.com/p/1", ""),
        ("15.300,50", "15.300"),
        ("$15", "$115"),
        ("Ana", "vecina"),
        ("Debés", "Con 10% de descuento debés"),
        ("p/1", "p/1 o https://example.net"),
    ];
    for (from, to) in changes {
        assert_eq!(rewritten(&good.replace(from, to)), OVERDUE, "{from} → {to}");
    }
}

#[test]
fn a_rewrite_must_keep_a_link_that_the_template_spells_out() {
    let mut chat = Chat::with_model([]);
    chat.edit("payment-link", |flow| flow["nodes"]["link"]["rewrite"] = json!(true));
    let reply = chat
        .say_with("pagar", [reads("payment-link", "answer", &[]), words("", &["Pagá en la web."])]);
    assert!(texts(&reply)[0].contains("https://example.com/pagar"));
}

#[test]
fn a_question_and_the_next_step_take_two_calls_in_all() {
    let answered = |answer| {
        let model = [reads("no-internet", "question", &[]), words(answer, &["¿Tu DNI?"])];
        worded().say_with("no anda, ¿pueden mandar un técnico?", model).messages.remove(0).text
    };
    assert_eq!(answered("Sí, en 48 horas."), "Sí, en 48 horas.\n\n¿Tu DNI?");
    assert!(!answered("Sí, en 2 horas.").contains("2 horas"));
}
