use cauce_signal::*;
use serde_json::json;

use crate::rig::*;

fn live_session() -> Rig {
    let mut agent = with_billing(json!({}));
    agent["voice"]["mode"] = json!("speechToSpeech");
    agent["transitions"][0] = when_equal("es", "main", "billing", "idioma", json!("es"));
    let mut rig = Rig::starting(&agent, json!({"variables": {"idioma": "es"}}));
    rig.wait(1000);
    rig
}

#[test]
fn one_session_holds_the_call_and_subagents_go_unused() {
    let mut rig = live_session();
    let record = rig.will([says("Buen día.")]).ask("hola").hang_up();
    let sessions: Vec<_> = (rig.orders.iter())
        .filter_map(|(_, order)| match order {
            Order::Converse { instructions, tools, .. } => Some(format!("{instructions} {tools}")),
            _ => None,
        })
        .collect();
    let [session] = &sessions[..] else { panic!("{sessions:?}") };
    assert!(session.contains("Sos la recepción.") && session.contains("get_customer"));
    assert!(!session.contains("handover") && rig.asked.is_empty() && record.nodes.is_empty());
    assert_eq!(turns(&record), ["agent: Hola.", "caller: hola", "agent: Buen día."]);
    assert_eq!(record.usage.input_tokens, 10);
}

#[test]
fn its_tools_run_and_it_is_told_of_keys() {
    let mut rig = live_session();
    rig.will([calls("get_customer"), says("Al día.")]).press("12#").wait(3000);
    assert_eq!(rig.count(&Order::Tell("[Keyed in] 12".into())), 1);
    let result = Order::ToolResult {
        call: "get_customer-2".into(),
        output: "HTTP 200\n{\"overdue\":0}".into(),
    };
    assert_eq!(rig.count(&result), 1);
    assert_eq!(turns(&rig.hang_up())[2], "agent: Al día.");
}

#[test]
fn it_is_interrupted_like_any_other() {
    let mut rig = live_session();
    rig.will([says(&"bla ".repeat(30))]).say("hola").wait(1000).ask("pará un poco");
    let record = rig.hang_up();
    assert!(record.transcript[2].interrupted && record.transcript[2].text.len() < 30);
    assert_eq!(turns(&record)[4], "agent: Listo.");
}
