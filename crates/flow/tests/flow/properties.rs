//! What holds for any flow, sound or not, and any conversation.

use cauce_flow::{
    Code, Context, Flow, Flows, MAX_NODES_PER_TURN, Reading, Response, Run, Status, Turn, check,
};
use cauce_json::Json;
use cauce_locale::Language;
use cauce_template::Setting;
use fastrand::Rng;
use serde_json::{Map, Value, json};

const OPEN: [&str; 3] = ["a", "b", "c"];

fn pick<T: Copy>(rng: &mut Rng, all: &[T]) -> T {
    all[rng.usize(..all.len())]
}

fn node(rng: &mut Rng, count: usize) -> Value {
    let [first, second, third] = [0; 3].map(|_| format!("n{}", rng.usize(..=count)));
    let (name, other) = (pick(rng, &OPEN), pick(rng, &["a", "b", "c", "body.n", "total"]));
    let marker = format!("{{{{{other}}}}}");
    match rng.u8(..10) {
        0..3 => json!({"type": "collect", "variable": name, "prompt": format!("? {marker}"),
            "alwaysAsk": rng.u8(..4) == 0, "maxRetries": rng.u8(..2), "timeoutMinutes": 5,
            "obtained": first, "missing": second, "timeout": third}),
        3..5 => json!({"type": "action", "tool": pick(rng, &["read", "write"]),
            "params": {"x": marker}, "saveAs": "body", "ok": first, "error": second}),
        5 => json!({"type": "condition", "default": first, "branches": [
            {"id": "big", "if": {"var": other, "op": "gt", "value": 1}, "next": second}]}),
        6 | 7 => json!({"type": "reply", "template": marker, "wait": rng.bool(), "next": first}),
        8 => json!({"type": "set", "values": {"total": marker}, "clear": [name], "next": first}),
        _ => json!({"type": "end", "remember": [name]}),
    }
}

fn flow(rng: &mut Rng) -> Flow {
    let count = rng.usize(2..9);
    let mut nodes: Map<_, _> = (0..count).map(|n| (format!("n{n}"), node(rng, count))).collect();
    nodes.insert("start".into(), json!({"type": "start", "next": "n0"}));
    nodes.insert("closes".into(), json!({"type": "set", "values": {"total": 0, "body": {}}}));
    let number = json!({"type": "number"});
    let variables =
        json!({"a": number, "b": number, "c": number, "total": number, "body": {"type": "object"}});
    let file = json!({"format": 1, "id": "x", "when": "x", "variables": variables, "nodes": nodes});
    Flow::read(&file.to_string()).unwrap()
}

/// It also tries to fill what only the flow may, with a value that nothing else gives.
fn reading(rng: &mut Rng) -> Reading {
    let mut reading = Reading::default();
    for name in OPEN.into_iter().filter(|_| rng.bool()).collect::<Vec<_>>() {
        reading.values.insert(name.into(), rng.i64(0..4).into());
    }
    reading.values.insert("total".into(), 666.into());
    reading.values.insert("body".into(), Json::parse(r#"{"n": 666}"#).unwrap());
    reading
}

#[test]
fn any_run_is_bounded_safe_and_survives_being_stored() {
    let mut seen = [0; 3];
    for seed in 0..3_000 {
        let mut rng = Rng::with_seed(seed);
        let flow = flow(&mut rng);
        let problems = check(&flow, None, Language::English);
        let has = |code| problems.iter().any(|problem| problem.code == code);
        let mut library = Flows { writing_tools: vec!["write".into()], ..Flows::default() };
        library.add(flow);
        let (mut setting, mut run, mut unanswered) =
            (Setting::default(), Run::new("x"), Vec::new());

        for turn_number in 0.. {
            assert!(turn_number < 200, "seed {seed} never ends");
            let deadline = run.deadline().filter(|_| rng.u8(..5) == 0);
            setting.now = deadline.unwrap_or(setting.now);
            let context = Context::new(&library, &setting);
            let mut turn = match deadline {
                Some(_) => Turn::wake(run, &context),
                None => Turn::hear(run, reading(&mut rng), &context),
            };
            while let Some(call) = turn.advance(&context) {
                assert!(
                    !unanswered.contains(&(call.tool.clone(), call.params.clone())),
                    "seed {seed}"
                );
                let is_answered = rng.u8(..4) > 0;
                unanswered.extend(
                    (call.write.is_some() && !is_answered).then_some((call.tool, call.params)),
                );
                let answer =
                    Response::Answered { status: 200, body: Json::parse(r#"{"n": 2}"#).unwrap() };
                turn.answer(if is_answered { answer } else { Response::Unanswered }, &context);
            }
            let (after, outcome) = turn.finish();
            let stored = serde_json::to_string(&after).unwrap();
            run = serde_json::from_str(&stored).unwrap();
            assert_eq!(run, after, "seed {seed}");
            assert!(
                !Json::of(&(&outcome, run.variables())).to_string().contains("666"),
                "seed {seed}"
            );
            assert!(outcome.steps.len() <= MAX_NODES_PER_TURN);
            assert_eq!(run.deadline().is_some(), outcome.status == Status::Waiting, "seed {seed}");

            // What goes wrong in a run, the check had said could.
            let is_dead_end = outcome.reason.as_deref() == Some("flow_dead_end");
            assert!(!is_dead_end || has(Code::UnknownNode), "seed {seed}");
            let is_blank =
                |text: &str| OPEN.iter().any(|name| text == format!("`{name}` had no value"));
            let showed_blank = outcome.notes.iter().any(|note| is_blank(&note.text));
            assert!(!showed_blank || has(Code::MaybeEmpty), "seed {seed}");
            for (count, happened) in
                seen.iter_mut().zip([is_dead_end, showed_blank, !outcome.corrected.is_empty()])
            {
                *count += usize::from(happened);
            }
            if outcome.status != Status::Waiting {
                break;
            }
        }
    }
    assert!(seen.iter().all(|count| *count > 100), "the flows are too tame: {seen:?}");
}

#[test]
fn a_damaged_file_is_refused_or_checked_without_a_panic() {
    let original: Vec<char> = crate::cases::text("no-internet.flow.json").chars().collect();
    let mut readable = 0;
    for seed in 0..3_000 {
        let (mut rng, mut damaged) = (Rng::with_seed(seed), original.clone());
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..damaged.len());
            damaged[at] =
                pick(&mut rng, &['{', '}', '"', '|', ':', '\\', 'ñ', '🙂', '1', ' ', 'x']);
        }
        let text: String = damaged.into_iter().collect();
        let spans = match Flow::read(&text) {
            Ok(flow) => {
                readable += 1;
                check(&flow, None, Language::English)
                    .into_iter()
                    .map(|it| it.location.span)
                    .collect()
            }
            Err(error) => vec![error.location.span],
        };
        assert!(spans.into_iter().all(|span| text.get(span).is_some()), "seed {seed}");
    }
    assert!(readable > 300);
}
