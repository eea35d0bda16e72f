use cauce_agent::{Completion, Prompt};
use cauce_call::{CallScenario, CallSimulation, simulate};
use cauce_signal::Ending;
use futures_util::FutureExt;
use serde_json::{Value, json};

use crate::rig::*;

/// `models` gets the nodes that were asked; with `None` there is no model.
fn run(agent: &Value, scenario: &Value, mut models: Option<&mut Vec<String>>) -> CallSimulation {
    let scenario: CallScenario = serde_json::from_str(&scenario.to_string()).unwrap();
    let model = async |node: &str, _: &Prompt| {
        models.as_mut()?.push(node.into());
        Some(Ok(Completion { text: "Dime.".into(), ..Completion::default() }))
    };
    simulate(bundle(agent), &scenario, model).now_or_never().unwrap().unwrap()
}

#[test]
fn a_call_runs_in_text_with_mocks_keys_and_silences() {
    let mut agent = with_billing(json!({"entryCheck": {"tool": "get_customer"}}));
    agent["flows"] = json!(["debt"]);
    let turns_taken =
        json!([{"say": "cuánto debo", "take": "bill"}, {"keys": "36647595"}, {}, {}, {}]);
    let mocks = json!({"get_customer": [{"status": 404}, {"body": {"overdue": 12}}]});
    let simulation = run(&agent, &json!({"turns": turns_taken, "mocks": mocks}), None);
    let expected = [
        "main: Hola.",
        "caller: cuánto debo",
        "billing: Habla facturación. ¿Tu documento?",
        "caller: 36647595",
        "billing: Debés 12 pesos. 1: Terminar. 2: Reclamar. ¿Estás ahí? Gracias por llamar. Hasta luego.",
    ];
    assert_eq!(turns(&simulation.record), expected);
    assert_eq!((simulation.is_over, simulation.record.ending), (true, Ending::Silence));
    assert_eq!((simulation.turns.len(), &*simulation.node), (4, "billing"));
}

#[test]
fn a_models_replies_are_kept_so_that_the_next_run_asks_only_for_new_ones() {
    let (agent, mut asked) = (with_billing(json!({})), Vec::new());
    let first = run(&agent, &json!({"turns": [{"say": "hola"}]}), Some(&mut asked));
    let mut turns_taken = serde_json::to_value(&first.turns).unwrap();
    turns_taken.as_array_mut().unwrap().push(json!({"say": "mi factura", "take": "bill"}));
    let second = run(&agent, &json!({"turns": turns_taken}), Some(&mut asked));
    assert_eq!(asked, ["main", "billing"]);
    assert_eq!(
        turns(&second.record)[2..],
        ["main: Dime.", "caller: mi factura", "billing: Habla facturación. Dime."]
    );
}
