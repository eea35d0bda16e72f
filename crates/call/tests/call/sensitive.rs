use cauce_signal::*;
use serde_json::json;

use crate::rig::*;

const IN_WORDS: &str = "tres seis seis cuatro siete cinco nueve cinco";
const AS_A_NUMBER: &str =
    "treinta y seis millones seiscientos cuarenta y siete mil quinientos noventa y cinco";

/// A recorded call, to an agent whose flow asks for a sensitive document.
fn guarded() -> Rig {
    let agent = agent(json!({"flows": ["debt"], "model": null, "voice": {"recording": true}}));
    let flow = DEBT.replace(r#""document""#, r#""document", "sensitive": true"#);
    let mut rig = Rig::on(plan_of(bundle_with(&agent, &flow)), json!({}));
    rig.wait(1000);
    rig
}

/// Says the words, and gives the times between which they sounded.
fn timed(rig: &mut Rig, words: &str) -> [u64; 2] {
    let began = rig.now;
    rig.ask(words);
    [began, began + 400]
}

fn is_blanked(rig: &Rig, [began, ended]: [u64; 2]) -> bool {
    rig.orders.iter().any(|(_, order)| {
        matches!(order, Order::Blank { from_ms, to_ms } if *from_ms <= began && ended <= *to_ms)
    })
}

fn callers_turns(record: &CallRecord) -> Vec<String> {
    let turns = turns(record).into_iter();
    turns.filter_map(|turn| turn.strip_prefix("caller: ").map(String::from)).collect()
}

#[test]
fn an_answer_is_hidden_and_left_out_of_the_recording_however_it_is_said() {
    for words in ["36647595", IN_WORDS, AS_A_NUMBER] {
        let mut rig = guarded();
        let [question, answer, last] =
            ["cuánto debo", words, "terminar"].map(|it| timed(&mut rig, it));
        assert_eq!(callers_turns(&rig.hang_up()), ["cuánto debo", "•••", "terminar"]);
        assert_eq!(
            [question, answer, last].map(|span| is_blanked(&rig, span)),
            [false, true, false]
        );
    }
}

#[test]
fn a_keyed_value_is_hidden() {
    let record = guarded().ask("cuánto debo").press("36647595#").wait(3000).hang_up();
    assert_eq!(callers_turns(&record), ["cuánto debo", "•••"]);
}

#[test]
fn a_value_is_hidden_where_it_was_said_before_the_flow_and_after() {
    let mut rig = guarded();
    let before = timed(&mut rig, &format!("hola soy el {IN_WORDS}"));
    rig.ask("cuánto debo").ask("36647595").ask("terminar");
    let after = timed(&mut rig, &format!("anotaste {AS_A_NUMBER}"));
    assert_eq!(rig.fetched.len(), 1);
    assert_eq!(
        callers_turns(&rig.hang_up()),
        ["•••", "cuánto debo", "•••", "terminar", "anotaste •••"]
    );
    assert!(is_blanked(&rig, before) && is_blanked(&rig, after));
}

#[test]
fn digits_that_a_hang_up_cuts_short_are_hidden() {
    let mut rig = guarded();
    let began = rig.ask("cuánto debo").now;
    let record = rig.say("tres seis seis cuatro siete").hang_up();
    assert_eq!(callers_turns(&record), ["cuánto debo", "•••"]);
    assert!(is_blanked(&rig, [began, began + 400]));
}

#[test]
fn other_figures_stay() {
    let mut rig = guarded();
    rig.ask("cuánto debo").ask(IN_WORDS).ask("terminar").ask("somos cuatro en casa");
    assert_eq!(callers_turns(&rig.hang_up()).last().unwrap(), "somos cuatro en casa");
}

/// The same with a model, which does all the talking.
fn with_a_model(variables: serde_json::Value) -> Rig {
    let voice = json!({"recording": true, "variables": variables});
    let agent = agent(json!({"flows": ["debt"], "voice": voice}));
    let flow = DEBT.replace(r#""document""#, r#""document", "sensitive": true"#);
    let mut rig = Rig::on(plan_of(bundle_with(&agent, &flow)), json!({}));
    rig.wait(1000);
    rig
}

#[test]
fn a_value_told_only_to_the_model_is_hidden() {
    let passed_on = says("").and("get_customer", json!({"dni": "36647595"}));
    for (question, words, reply) in [
        ("¿En qué te ayudo?", "mi dni es 36647595".to_owned(), says("Anoté 36647595.")),
        ("¿Me decís tu documento? Te espero.", format!("es el {IN_WORDS}"), says("Gracias.")),
        ("¿Quién sos?", format!("soy el {AS_A_NUMBER}"), passed_on),
    ] {
        let mut rig = with_a_model(json!({}));
        let span = timed(rig.will([says(question), reply]).ask("hola"), &words);
        let record = rig.hang_up();
        let kept = turns(&record).join("\n");
        assert!(!kept.contains("36647595") && !kept.contains("seis"), "{kept}");
        assert!(kept.contains(question.split('?').next().unwrap()) && is_blanked(&rig, span));
    }
}

#[test]
fn a_figure_that_the_model_asked_for_as_something_else_stays() {
    let mut rig = with_a_model(json!({}));
    rig.will([says("¿Qué pedido?")]).ask("hola").ask("es el 77889900");
    assert_eq!(callers_turns(&rig.hang_up()), ["hola", "es el 77889900"]);
}

#[test]
fn a_calls_own_variable_can_be_sensitive_and_a_copy_of_it_is_hidden_too() {
    let variables = json!({"pin": {"type": "number", "sensitive": true}, "nota": {"type": "text"}});
    let mut rig = with_a_model(variables);
    let set = |values| says("").and("set_variables", values);
    rig.will([set(json!({"nota": "dijo 4821", "piso": 3})), says("Ajá.")]).ask("anotá 4821");
    rig.will([set(json!({"pin": 4821})), says("Listo.")]).ask("esa es mi clave");
    let record = rig.hang_up();
    assert_eq!(callers_turns(&record), ["anotá •••", "esa es mi clave"]);
    let variables = serde_json::to_value(&record.variables).unwrap();
    assert_eq!(variables, json!({"nota": "•••", "piso": 3, "pin": "•••"}));
}

#[test]
fn a_sensitive_yes_or_no_is_hidden_among_the_variables() {
    let mut rig = with_a_model(json!({"debe": {"type": "boolean", "sensitive": true}}));
    rig.will([says("").and("set_variables", json!({"debe": true})), says("Ajá.")]).ask("hola");
    assert_eq!(serde_json::to_value(&rig.hang_up().variables).unwrap(), json!({"debe": "•••"}));
}

#[test]
fn free_text_is_hidden_only_when_the_question_names_what_it_is() {
    let secret = json!({"type": "text", "description": "Clave del cliente", "sensitive": true});
    for (question, said, kept) in [
        ("Atención al cliente, ¿qué pasa?", "limón verde", "limón verde"),
        ("¿Cuál es tu clave?", "limón verde", "•••"),
        ("¿Tenés tu clave?", "no", "no"),
    ] {
        let mut rig = with_a_model(json!({"secret": secret}));
        rig.will([says(question), says("Ajá.")]).ask("hola").ask(said);
        assert_eq!(callers_turns(&rig.hang_up()), ["hola", kept]);
    }
}
