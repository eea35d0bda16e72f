use cauce_flow::{Code, Flow, Flows, check, simulate};
use cauce_insight::{Import, import_typebot};
use cauce_json::Json;
use cauce_locale::Language;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{file, scenario, unreached};

fn import(text: &str) -> (Import, Flow) {
    let import = import_typebot(text, None, Language::English).unwrap();
    let flow = Flow::read(&import.flow.to_string()).unwrap();
    (import, flow)
}

fn talk(flow: &Flow, answers: &[&str]) -> (Vec<String>, Json) {
    let body = json!({"orders": [{"status": "EN CAMINO a Salta"}], "lines": [{"name": "Mate"}, {"name": "Termo"}]});
    let turns: Vec<_> = answers.iter().map(|say| json!({"say": say})).collect();
    let given = json!({"locale": "es-AR", "mocks": {"atencion_al_cliente_pedido_2": [{"body": body}]}, "turns": turns});
    let turns = simulate(flow, &scenario(given), &Flows::default()).turns;
    let texts = turns.iter().flat_map(|it| &it.outcome.messages).map(|it| it.text.clone());
    let call = turns.iter().flat_map(|it| &it.outcome.calls).next();
    (texts.collect(), call.map(|call| call.params.clone()).unwrap_or_default())
}

#[test]
fn the_flow_talks_as_the_bot_did() {
    let (_, flow) = import(&file("tests/cases/typebot.json"));
    let (texts, params) = talk(&flow, &["hola", "Ana", "Mi pedido", "1234", "Termo"]);
    let help = "Termo: ayuda (https://example.com/ayuda)";
    assert_eq!(
        texts,
        ["¿Cómo te llamas?", "Hola, Ana. ¿Qué necesitas?", "Número de pedido", "👇", help]
    );
    assert_eq!(params, Json::of(&json!({"n_de_pedido": 1234, "customer": "Ana", "points": null})));
    assert_eq!(talk(&flow, &["hola", "Ana", "Opinar", "4"]).0[3], "80 de 100");
    let left = ["menu_2_choice:default NotFound", "opinion_4:ok Fails", "opinion_4:error Fails"];
    assert_eq!(unreached(&flow), left);
}

#[test]
fn lists_what_it_could_not_convert_and_copies_no_credential() {
    let (import, flow) = import(&file("tests/cases/typebot.json"));
    let listed: Vec<_> = import.unconverted.iter().map(|it| &*it.block).collect();
    assert_eq!(listed, ["b6", "b8", "b14"]);
    assert!(!Json::of(&import).to_string().contains("sample-token"));
    let problems = check(&flow, None, Language::English);
    let errors: Vec<_> =
        problems.iter().filter(|it| it.is_error()).map(|it| (it.code, &it.node)).collect();
    assert_eq!(errors, [(Code::MissingTool, &import.unconverted[2].node)]);
}

#[test]
fn javascript_is_not_taken_for_text() {
    let converted = |expression: &str| {
        let set = json!({"id": "b", "type": "Set variable", "options": {"variableId": "v", "expressionToEvaluate": expression}});
        let start = json!({"id": "s", "type": "start", "outgoingEdgeId": "e"});
        let bot = json!({"variables": [{"id": "v", "name": "A b"}], "edges": [{"id": "e", "to": {"groupId": "g"}}],
            "groups": [{"id": "old", "blocks": [start]}, {"id": "g", "blocks": [set]}]});
        let flow: Value = import(&bot.to_string()).0.flow.to().unwrap();
        assert_eq!(flow["nodes"]["start"]["next"], "step");
        flow["nodes"]["step"]["values"]["a_b"].as_str().map(str::to_owned)
    };
    for (expression, value) in [
        ("'Sí'", "Sí"),
        ("https://a.b/{{A b}}", "https://a.b/{{a_b}}"),
        ("2027-03-10", "2027-03-10"),
    ] {
        assert_eq!(converted(expression).as_deref(), Some(value));
    }
    for code in
        ["{{A b}}.split(' ')[0]", "{{A b}} / 2", "'a' + {{A b}}", "new Date()", "[]", "{{=1=}}"]
    {
        assert_eq!(converted(code), None, "{code}");
    }
}

#[test]
fn a_damaged_export_is_refused_or_converted() {
    let error = import_typebot("{}", None, Language::English).unwrap_err();
    assert_eq!(error.message, "this is not a Typebot export: it has no `groups`");
    let original: Vec<char> = file("tests/cases/typebot.json").chars().collect();
    let converted = (0..300).filter(|seed| {
        let (mut rng, mut damaged) = (Rng::with_seed(*seed), original.clone());
        for _ in 0..3 {
            damaged[rng.usize(..original.len())] =
                rng.choice(['{', '}', 'ñ', '1', ' ', '[']).unwrap();
        }
        import_typebot(&String::from_iter(damaged), None, Language::Spanish).is_ok()
    });
    assert!(converted.count() > 30);
}
