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
    assert_eq!(unreached(&flow), [""; 0]);
}

#[test]
fn lists_what_it_could_not_convert_and_copies_no_credential() {
    let (import, flow) = import(&file("tests/cases/typebot.json"));
    let listed: Vec<_> = import.unconverted.iter().map(|it| &*it.block).collect();
    assert_eq!(listed, ["b6", "b8", "b14"]);
    assert!(!Json::of(&import).to_string().contains("sample-token"));
    assert_eq!(import.unconverted[2].node.as_deref(), Some("unconverted_google_sheets"));
    assert!(!check(&flow, None, Language::English).iter().any(|it| it.is_error()));
}

#[test]
fn javascript_is_not_taken_for_text() {
    let converted = |expression: &str| {
        let set = json!({"id": "b", "type": "Set variable", "options": {"variableId": "v", "expressionToEvaluate": expression}});
        let start = json!({"id": "s", "type": "start", "outgoingEdgeId": "e"});
        let bot = json!({"variables": [{"id": "v", "name": "A b"}], "edges": [{"id": "e", "to": {"groupId": "g"}}],
            "groups": [{"id": "old", "blocks": [start]}, {"id": "g", "blocks": [set]}]});
        let flow: Value = import(&bot.to_string()).0.flow.to().unwrap();
        flow["nodes"]["step"]["values"]["a_b"].as_str().map(str::to_owned)
    };
    for (expression, value) in [
        ("'Sí'", "Sí"),
        ("https://a.b/{{A b}}", "https://a.b/{{a_b}}"),
        ("2027-03-10", "2027-03-10"),
        ("return ({{A b}}).toString().toUpperCase();", "{{a_b | upper}}"),
        ("{{A b}} * 2 + {{A b}} - 1", "{{a_b | default:0 | times:2 | plus:a_b | minus:1}}"),
    ] {
        assert_eq!(converted(expression).as_deref(), Some(value));
    }
    for code in [
        "{{A b}}.split(' ')[0]",
        "{{A b}} / 2",
        "'a' + {{A b}}",
        "new Date()",
        "{{A b}} + 1 * 2",
        "[a]",
        "{{=1=}}",
    ] {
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

/// Each group's id is its title, and each edge's the id of the group or block that it leads to.
fn bot(variables: &[&str], groups: Value) -> (Vec<String>, Flow) {
    let (mut all, mut edges) = (Vec::new(), Vec::new());
    for (group, blocks) in groups.as_object().unwrap() {
        edges.push(json!({"id": group, "to": {"groupId": group}}));
        for id in blocks.as_array().unwrap().iter().filter_map(|block| block.get("id")) {
            edges.push(json!({"id": id, "to": {"groupId": group, "blockId": id}}));
        }
        all.push(json!({"id": group, "title": group, "blocks": blocks}));
    }
    let variables: Vec<_> =
        variables.iter().map(|name| json!({"id": name, "name": name})).collect();
    let events = json!([{"type": "start", "outgoingEdgeId": all[0]["id"]}]);
    let bot = json!({"name": "bot", "events": events, "variables": variables, "groups": all, "edges": edges});
    let (import, flow) = import(&bot.to_string());
    let problems = check(&flow, None, Language::English);
    assert!(!problems.iter().any(|it| it.is_error()), "{problems:?}");
    assert_eq!(
        problems.iter().filter(|it| it.code == Code::Placeholder).count(),
        flow.nodes.keys().filter(|id| id.starts_with("unconverted_")).count()
    );
    (import.unconverted.into_iter().map(|it| it.message).collect(), flow)
}

fn text(text: &str) -> Value {
    json!({"type": "text", "content": {"richText": [{"children": [{"text": text}]}]}})
}

fn block(kind: &str, options: Value) -> Value {
    json!({"type": kind, "options": options})
}

fn leading(mut block: Value, to: &str) -> Value {
    block["outgoingEdgeId"] = json!(to);
    block
}

fn said(flow: &Flow, mut given: Value, answers: &[&str]) -> Vec<String> {
    given["turns"] = answers.iter().map(|say| json!({"say": say})).collect();
    let turns = simulate(flow, &scenario(given), &Flows::default()).turns;
    let lines = turns.into_iter().flat_map(|turn| {
        let calls = turn.outcome.calls.into_iter().map(|call| call.params.to_string());
        calls.chain(turn.outcome.messages.into_iter().map(|it| it.text))
    });
    lines.collect()
}

#[test]
fn an_item_is_looked_up_in_the_response_that_both_lists_came_from() {
    let column = |name: &str| json!({"variableId": name, "bodyPath": format!("data.plans.flatMap(item => item.{name})")});
    let lists = json!({"baseItemVariableId": "chosen", "baseListVariableId": "title", "targetListVariableId": "price"});
    let (listed, flow) = bot(
        &["title", "price", "chosen", "cost"],
        json!({"plans": [
            block("Webhook", json!({"webhook": {"method": "GET", "url": "https://example.com"}, "responseVariableMapping": [column("title"), column("price")]})),
            text("¿Cuál?"),
            block("choice input", json!({"variableId": "chosen", "dynamicVariableId": "title"})),
            block("Set variable", json!({"variableId": "cost", "type": "Map item with same index", "mapListItemParams": lists})),
            text("Sale {{cost}}"),
            block("Make.com", json!({"webhook": {"url": "https://example.com/hook", "body": "{\"unused\": 1}"}})),
        ]}),
    );
    let plans =
        json!({"plans": [{"title": "Hogar", "price": 10}, {"title": "Pyme \"XL\"", "price": 25}]});
    let lines = said(&flow, json!({"mocks": {"bot_plans": [{"body": plans}]}}), &["hola", "2"]);
    assert_eq!((listed.len(), &*lines[1], &*lines[3]), (0, "¿Cuál?", "Sale 25"));
    assert!(lines[2].contains(r#""cost":"25""#) && lines[2].contains("submittedAt"), "{lines:?}");
}

#[test]
fn every_text_that_leads_to_an_input_is_its_question() {
    let over = json!({"variableId": "age", "comparisonOperator": "Greater than", "value": "120"});
    let (_, flow) = bot(
        &["age"],
        json!({
            "ask": [
                text("¿Edad?"),
                {"id": "input", "type": "number input", "options": {"variableId": "age"}},
                {"type": "Condition", "items": [{"outgoingEdgeId": "again", "content": {"comparisons": [over]}}]},
                text("Gracias"),
                block("Typebot link", json!({"typebotId": "current", "groupId": "ask"})),
            ],
            "again": [leading(text("¿Seguro? Otra vez"), "input")],
        }),
    );
    let lines = said(&flow, json!({}), &["hola", "200", "20"]);
    assert_eq!(lines, ["¿Edad?", "¿Seguro? Otra vez", "Gracias", "¿Edad?"]);
    assert!(check(&flow, None, Language::English).is_empty());
}

#[test]
fn a_return_goes_back_once_to_after_the_last_jump() {
    let (jump, back) = (block("Jump", json!({"groupId": "aside"})), json!({"type": "Return"}));
    let groups = json!({
        "main": [jump, text("uno"), block("text input", json!({})), jump, text("dos"), back, text("tres")],
        "aside": [text("aparte"), back],
    });
    let lines = said(&bot(&[], groups).1, json!({}), &["hola", "sigo"]);
    assert_eq!(lines, ["aparte", "uno", "aparte", "dos", "tres"]);
}

#[test]
fn the_contact_the_clock_and_lists_fill_variables() {
    let set = |name, kind| {
        block(
            "Set variable",
            json!({"variableId": name, "type": kind, "saveItemInVariableId": "item"}),
        )
    };
    let code = |name, code| {
        block(
            "Set variable",
            json!({"variableId": name, "expressionToEvaluate": code, "isCode": true}),
        )
    };
    let (listed, flow) = bot(
        &["who", "phone", "when", "list", "item"],
        json!({"all": [
            set("who", "Contact name"), code("who", "{{who}}.trim().toUpperCase()"), set("phone", "Phone number"),
            set("when", "Moment of the day"), code("list", r#"["a", "b", "c"]"#), set("list", "Shift"), set("list", "Pop"),
            text("{{who}} {{phone}} {{when}} {{item}}"),
        ]}),
    );
    let given = json!({"now": "2027-03-10T13:00:00Z", "identity": {"name": "Ana Paz", "phone": "+5491155550123"}});
    assert_eq!(said(&flow, given, &["hola"]), ["ANA PAZ 5491155550123 afternoon c"]);
    assert_eq!(listed, [""; 0]);
}

#[test]
fn nothing_that_follows_a_payment_is_given_away() {
    let (listed, flow) =
        bot(&[], json!({"shop": [block("payment input", json!({})), text("Tu libro")]}));
    assert_eq!(listed, ["no payment is taken: the conversation goes to a person"]);
    assert!(!said(&flow, json!({}), &["hola"]).contains(&"Tu libro".to_owned()));
}
