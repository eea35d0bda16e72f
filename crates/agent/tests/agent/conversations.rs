//! Turns with no model.

use cauce_agent::{Conversation, Input, MAX_MESSAGE_CHARS, Start, Status};
use cauce_json::Json;
use serde_json::json;

use crate::{
    chat::*,
    flows::*,
    host::{Served, finish, json},
};

#[test]
fn a_flow_runs_and_memory_spares_the_question() {
    let mut chat = Chat::new([]);
    let asked = chat.say("no tengo internet");
    assert_eq!((texts(&asked), asked.status), (vec![ASK_DNI], Status::Waiting));
    let told = chat.say("20-36647595-1");
    assert_eq!((texts(&told), told.status), (vec![OVERDUE], Status::Ended));
    assert_eq!(
        (told.remembered, told.finished[0].turns, told.wake_at),
        (vec!["documento".into()], 2, None)
    );
    let again = chat.say("se me cortó la conexión");
    assert_eq!((texts(&again), again.remembered.len()), (vec![OVERDUE], 0));
}

#[test]
fn a_value_given_before_the_request_counts_but_not_one_from_an_older_run() {
    let mut chat = Chat::new([]);
    chat.say("hola, mi dni es 99888777");
    let ticket = chat.say("no tengo internet").ticket.unwrap();
    assert_eq!(
        (&*ticket.reason, &ticket.attached["documento"]),
        ("customer_not_found", &"99888777".into())
    );
    chat.conversation.hand_back();
    assert_eq!(texts(&chat.say("no tengo internet")), [ASK_DNI]);
}

#[test]
fn with_no_flow_it_quotes_falls_back_or_hands_over() {
    let mut chat = Chat::new([]);
    let quoted = chat.say("¿cuál es el horario de atención?");
    assert!(texts(&quoted)[0].starts_with("Las oficinas abren"));
    assert_eq!(
        (quoted.status, &*quoted.trace.sources[0].document),
        (Status::Answered, "preguntas-frecuentes.md")
    );
    assert_eq!(texts(&chat.say("receta de milanesas")), [chat.fallback()]);
    let handed = chat.say("quiero hablar con una persona");
    assert_eq!(
        (texts(&handed), handed.reason.as_deref()),
        (vec![HANDOFF], Some("customer_request"))
    );
}

#[test]
fn a_flow_for_reaching_a_person_is_not_overruled() {
    let nodes = json!({"tell": reply("Llamanos al 0800.")});
    let mut chat =
        Chat::new([flow("person", &["quiero hablar con una persona"], json!({}), nodes)]);
    assert_eq!(texts(&chat.say("quiero hablar con una persona")), ["Llamanos al 0800."]);
}

#[test]
fn a_question_is_answered_with_the_next_step_and_spends_no_retry() {
    let mut chat = Chat::new([]);
    chat.say("no tengo internet");
    for _ in 0..3 {
        let reply = chat.say("¿pueden mandar un técnico?");
        let (answer, question) = texts(&reply)[0].split_once("\n\n").unwrap();
        assert_eq!((answer.starts_with("Podemos mandar"), question), (true, ASK_DNI));
    }
    assert_eq!(texts(&chat.say("¿quién ganó el mundial?")), [RETRY_DNI]);
}

#[test]
fn abandoning_ends_the_run_and_the_agent_answers() {
    let mut chat = Chat::new([]);
    chat.set("fallbackMessage", json!(null));
    chat.say("no tengo internet");
    let reply = chat.say("dejalo");
    assert_eq!(
        (texts(&reply), reply.status),
        (vec!["De acuerdo, lo dejamos así."], Status::Abandoned)
    );
}

fn switched() -> Chat {
    let mut chat = Chat::new([]);
    chat.say("no tengo internet");
    let reply = chat.say("pasame el link de pago");
    assert!(texts(&reply)[0].contains("https://example.com/pagar"));
    assert_eq!(texts(&reply)[1], "¿Seguimos con lo anterior: Sin internet o bloqueo?");
    assert_eq!(chat.conversation.options(), ["Sí", "No"]);
    chat
}

#[test]
fn a_parked_run_is_offered_again() {
    let mut chat = switched();
    assert_eq!(texts(&chat.say("dale")), [ASK_DNI]);
    assert_eq!(texts(&chat.say("36647595")), [OVERDUE]);
    assert_eq!(texts(&switched().tap(0)), [ASK_DNI]);
    assert_eq!(texts(&switched().say("36647595")), [OVERDUE]);
    assert_eq!(switched().say("no, gracias").finished[0].status, Status::Abandoned);

    let other = switched().say("me cobraron dos veces");
    assert_eq!(
        (&*other.finished[0].flow, &*other.trace.runs[0].flow),
        ("no-internet", "duplicate-payment")
    );
    assert_eq!(switched().say("no tengo internet").status, Status::Waiting);
}

#[test]
fn a_tie_is_put_to_the_customer() {
    let twin = |id: &str, name: &str| {
        let nodes = json!({"who": collect("dni", "¿DNI?", "ok"), "ok": reply(&format!("{id} {{{{dni}}}}"))});
        let examples = ["quiero dar de baja el servicio", "dar de baja"];
        with(
            flow(id, &examples, json!({"dni": {"type": "document"}}), nodes),
            json!({"name": name}),
        )
    };
    let mut chat = Chat::new([twin("tv", "Televisión"), twin("phone", "Telefonía")]);
    chat.say("mi dni es 30111222");
    let mut options = chat.say("quiero dar de baja el servicio").messages.remove(0).options;
    options.sort();
    assert_eq!(options, ["Telefonía", "Televisión"]);
    assert_eq!(texts(&chat.say("la de telefonia")), ["phone 30111222"]);
}

#[test]
fn a_skill_keeps_the_conversation_until_it_is_resolved_or_idle_for_a_day() {
    let mut chat = Chat::new([moving()]);
    assert_eq!(chat.say("me mudo de casa").status, Status::Delegated);
    assert_eq!(chat.say("no tengo internet").status, Status::Answered);
    chat.host.pass(25 * 3600);
    assert_eq!(chat.say("no tengo internet").status, Status::Waiting);
}

#[test]
fn the_company_starts_a_flow_with_variables() {
    let mut chat = Chat::new([]);
    chat.say("me cobraron dos veces");
    let variables = [("documento".into(), "36647595".into())].into();
    let reply = chat.take(Input::Start(Start {
        flow: "no-internet".into(),
        variables,
        ..Start::default()
    }));
    assert_eq!(texts(&reply), [OVERDUE]);
    let statuses: Vec<_> = reply.finished.iter().map(|run| run.status).collect();
    assert_eq!(statuses, [Status::Abandoned, Status::Ended]);
}

#[test]
fn a_caller_that_answers_for_itself_gets_only_flows() {
    let mut chat = Chat::with_model([]);
    let (host, mut state) = (crate::host::Scripted::new(), Default::default());
    let mut say = |text| {
        let input = Input::Message(cauce_agent::Incoming::text(text));
        let release = chat.release();
        let persona = cauce_agent::Persona::of(release);
        finish(release.flow_turn(persona, &host, &mut state, &mut Default::default(), input))
    };
    assert_eq!(say("¿cuál es el horario de atención?").messages, []);
    assert_eq!(texts(&say("no tengo internet")), [ASK_DNI]);
}

#[test]
fn a_write_is_not_repeated_when_the_customer_insists_after_a_crash() {
    let mut chat = Chat::new([refund()]);
    chat.host.script(&format!("{API}post"), [Served::Crash, json(200, json!(1))]);
    chat.say("quiero un reintegro");
    chat.say("5000");
    chat.crash_on("sí");
    chat.host.pass(60);
    let ticket = chat.say("dale").ticket.unwrap();
    assert_eq!(
        (chat.sent("post").len(), &*ticket.writes[0].node, ticket.writes[0].status),
        (1, "send", None)
    );

    chat.conversation.resolve();
    let last = ["quiero un reintegro", "5000", "sí"].map(|text| chat.say(text).status);
    assert_eq!((last[2], chat.sent("post").len()), (Status::Ended, 2));
}

#[test]
fn a_dataset_answers_an_action() {
    let nodes = json!({
        "find": with(action("coverage", json!({"cp": "0123"}), "ok"), json!({"saveAs": "rows"})),
        "ok": reply("{{rows | first}}"),
    });
    let mut chat =
        Chat::new([flow("coverage", &["hay cobertura"], json!({"rows": {"type": "list"}}), nodes)]);
    chat.workspace
        .add_file("tools/coverage.json", r#"{"kind": "dataset", "dataset": "zones"}"#)
        .unwrap();
    chat.host.script("dataset:zones", [json(200, json!(["fibra"]))]);
    assert_eq!(texts(&chat.say("hay cobertura")), ["fibra"]);
}

#[test]
fn a_message_that_is_too_long_costs_the_run_nothing() {
    let mut chat = Chat::new([]);
    chat.say("no tengo internet");
    let reply = chat.say(&"a".repeat(MAX_MESSAGE_CHARS + 1));
    assert!(texts(&reply)[0].contains("demasiado largo"));
    assert_eq!((reply.status, reply.trace.runs.len()), (Status::Waiting, 0));
}

#[test]
fn a_saved_conversation_goes_on() {
    let saved = include_str!("../fixtures/conversation-1.json");
    let mut chat = Chat::new([]);
    chat.conversation = serde_json::from_str(saved).unwrap();
    assert_eq!(texts(&chat.say("sí")), [ASK_DNI]);
    let later = serde_json::from_str::<Conversation>(r#"{"format": 2}"#).unwrap_err();
    assert!(later.to_string().contains("reads `format` 1, not 2"));
}

#[test]
fn any_conversation_stays_small_and_gets_an_answer() {
    #[rustfmt::skip]
    let messages = [
        "no tengo internet", "36647595", "30111222", "sí", "no", "dejalo", "quiero un reintegro", "5000",
        "sí, pero eran 51000", "pasame el link de pago", "me cobraron dos veces", "hola", "la segunda",
        "no tengo internet y quiero cambiar la clave del wifi", "¿pueden mandar un técnico?", "me mudo de casa",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    let mut chat = Chat::new([refund(), wifi(), moving()]);
    for _ in 0..400 {
        chat.host.pass([0, 0, 0, 0, 700, 90_000][random.usize(..6)]);
        let reply = chat.say(random.choice(messages).unwrap());
        assert!(!reply.messages.is_empty(), "{reply:#?}");
        assert_eq!(reply.status == Status::Waiting, reply.wake_at.is_some());
        assert_eq!(reply.ticket.is_some(), chat.conversation.is_human());
        assert!(Json::of(&chat.conversation).to_string().len() < 4000);
        chat.conversation.hand_back();
    }
}

#[test]
fn a_value_waits_for_the_flow_that_has_its_variable() {
    let nodes =
        json!({"who": collect("dni", "¿DNI?", "tel"), "tel": collect("tel", "¿Tel?", "done")});
    let variables = json!({"dni": {"type": "document"}, "tel": {"type": "phone"}});
    let identify = flow("identify", &["identificarse"], variables, nodes);
    let nodes = json!({
        "day": collect("dia", "¿Qué día?", "sub"),
        "sub": {"type": "subflow", "flow": "identify", "outputs": {"titular": "dni"}, "next": "mail"},
        "mail": collect("mail", "¿Mail?", "ok"),
        "ok": reply("{{titular}} {{mail}}"),
    });
    let variables = json!({"dia": {"type": "date"}, "titular": {"type": "document"}, "mail": {"type": "email"}});
    let mut chat = Chat::new([identify, flow("visit", &["pedir una visita"], variables, nodes)]);
    assert_eq!(texts(&chat.say("quiero pedir una visita, dni 36647595")), ["¿Qué día?"]);
    assert_eq!(texts(&chat.say("mañana")), ["¿Tel?"]);
    assert_eq!(texts(&chat.say("11 5555-0000, ana@x.com")), ["36647595 ana@x.com"]);
}

#[test]
fn a_question_is_answered_whatever_else_its_message_says() {
    const HOURS: &str = "Las oficinas abren de lunes a viernes de 9 a 18, y los sábados de 9 a 13.";
    let after_hours = |text: &str| format!("{HOURS}\n\n{text}");
    let mut chat = Chat::new([wifi()]);
    let opening = chat.say("hola, no tengo internet desde anoche. ¿abren los sábados?");
    assert_eq!(texts(&opening), [after_hours(ASK_DNI)]);
    assert_eq!(opening.trace.reading.unwrap().act, cauce_flow::Act::Question);
    let excuse = chat.say("dejé la billetera en la casa de mi hermana, ¿abren los sábados?");
    assert_eq!(texts(&excuse), [after_hours(ASK_DNI)]);
    let switch = chat.say("mejor quiero cambiar la contraseña, ¿abren los sábados?");
    assert_eq!(texts(&switch), [after_hours("¿Tu DNI?")]);

    let alone = Chat::new([]).say("soy nuevo en el barrio y recién llegué, ¿abren los sábados?");
    assert_eq!(texts(&alone), [HOURS]);
    for unanswerable in ["no tengo internet, ¿qué hago?", "no tengo internet, ¿venden helados?"]
    {
        assert_eq!(texts(&Chat::new([]).say(unanswerable)), [ASK_DNI]);
    }
}
