use cauce_call::{CallScenario, Warning, simulate, warnings};
use cauce_json::Json;
use cauce_locale::Language;
use fastrand::Rng;
use futures_util::FutureExt;
use serde_json::{Value, json};

use crate::rig::*;

/// The subagents `a` and `b` run an entry check, from which `plan` is set; `c` and `d` do not.
fn drawn(transitions: &[Value]) -> Value {
    let check = json!({"tool": "get_customer"});
    let plan = json!({"type": "text", "from": {"tool": "get_customer", "value": "{{body.plan}}"}});
    agent(json!({
        "voice": {"variables": {"plan": plan}},
        "subagents": [
            {"id": "a", "name": "A", "entryCheck": check}, {"id": "b", "name": "B", "entryCheck": check},
            {"id": "c", "name": "C"}, {"id": "d", "name": "D"},
        ],
        "transitions": transitions,
    }))
}

fn when(from: &str, to: &str, name: &str, equals: impl Into<Value>) -> Value {
    when_equal(&format!("{from}-{to}"), from, to, name, equals.into())
}

fn checked(from: &str, to: &str, mut trigger: Value) -> Value {
    trigger["type"] = json!("entryCheck");
    json!({"id": format!("{from}-{to}"), "from": from, "to": to, "trigger": trigger})
}

fn taken(agent: &Value, scenario: &CallScenario) -> Vec<String> {
    let call = simulate(bundle(agent), scenario, async |_, _| None).now_or_never().unwrap();
    call.unwrap().record.transitions().map(str::to_owned).collect()
}

/// Each ring, once its example has been seen to go round it.
fn rings(transitions: &[Value]) -> Vec<String> {
    let agent = drawn(transitions);
    let confirm = |Warning { transitions, example, .. }| {
        let taken = taken(&agent, &Json::of(&example.expect("an example")).to().unwrap());
        assert!(taken.len() == 10 && transitions.iter().all(|id| taken.contains(id)), "{taken:?}");
        transitions.join(" ")
    };
    warnings(bundle(&agent), Language::English).unwrap().into_iter().map(confirm).collect()
}

#[test]
fn a_ring_is_deterministic_transitions_that_can_all_hold_at_once() {
    let with = |back| rings(&[when("main", "c", "idioma", "es"), back]);
    assert_eq!(with(when("c", "main", "idioma", "es")), ["main-c c-main"]);
    assert_eq!(with(when("c", "main", "piso", 3)), ["main-c c-main"]);
    assert!(with(when("c", "main", "idioma", "en")).is_empty());
    assert!(with(when_asked("back", "c", "main")).is_empty());
}

#[test]
fn it_is_found_when_only_the_longer_way_round_can_be_taken() {
    let transitions = [
        when("main", "c", "idioma", "es"),
        when("c", "d", "piso", 1),
        when("c", "a", "idioma", "es"),
        when("a", "d", "idioma", "es"),
        when("d", "main", "piso", 2),
    ];
    let found = warnings(bundle(&drawn(&transitions)), Language::English).unwrap();
    assert_eq!(found[0].transitions, ["main-c", "c-a", "a-d", "d-main"]);
    assert_eq!(rings(&transitions).len(), 1);
}

#[test]
fn an_earlier_transition_that_always_comes_first_breaks_it() {
    let into = when("main", "a", "piso", 1);
    assert!(
        rings(&[into.clone(), when("a", "c", "piso", 1), when("a", "main", "idioma", "es")])
            .is_empty()
    );
    let back = checked("a", "main", json!({"status": 204}));
    assert!(rings(&[into, checked("a", "c", json!({"status": 204})), back]).is_empty());
}

#[test]
fn its_example_has_the_words_the_values_and_the_answers_that_lead_round_it() {
    let owes = |amount| json!({"if": {"var": "body.bills | sum:due", "op": "gt", "value": amount}});
    let by_checks = [
        when_asked("main-a", "main", "a"),
        checked("a", "c", owes(500)),
        checked("a", "b", owes(100)),
        checked("b", "a", json!({"status": 404})),
    ];
    assert_eq!(rings(&by_checks), ["a-b b-a"]);

    let by_what_checks_set = [
        when("main", "a", "piso", 1),
        when("a", "b", "plan", "oro"),
        when("b", "a", "plan", "plata"),
    ];
    assert_eq!(rings(&by_what_checks_set), ["a-b b-a"]);

    let after_a_change =
        [when("main", "c", "piso", 1), when("c", "d", "piso", 2), when("d", "c", "idioma", "es")];
    assert_eq!(rings(&after_a_change), ["c-d d-c"]);
}

#[test]
fn no_ring_that_some_call_goes_round_is_missed() {
    let (nodes, mut ringed) = (["main", "a", "c", "d"], 0);
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let mut pairs: Vec<_> = nodes.iter().flat_map(|from| nodes.map(|to| (*from, to))).collect();
        pairs.retain(|(from, to)| from != to);
        rng.shuffle(&mut pairs);
        let draw = |(from, to): &(&str, &str)| match rng.bool() {
            true => when(from, to, "piso", rng.u8(..2)),
            false => when(from, to, "idioma", rng.choice(["es", "en"]).unwrap()),
        };
        let agent = drawn(&Vec::from_iter(pairs[..8].iter().map(draw)));
        let found = warnings(bundle(&agent), Language::English).unwrap();
        for piso in 0..3 {
            for idioma in ["es", "en", "pt"] {
                let given = json!({"variables": {"piso": piso, "idioma": idioma}});
                let taken = taken(&agent, &Json::of(&given).to().unwrap());
                // After as many steps as there are nodes, it is going round.
                for id in taken.iter().skip(nodes.len()) {
                    assert!(found.iter().any(|ring| ring.transitions.contains(id)), "seed {seed}");
                }
                let has_example = found.iter().any(|ring| ring.example.is_some());
                assert!(taken.len() < 10 || has_example, "seed {seed}");
                ringed += usize::from(taken.len() == 10);
            }
        }
    }
    assert!(ringed > 40, "{ringed}");
}
