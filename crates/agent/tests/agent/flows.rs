//! Flows to add to the example's.

use serde_json::{Value, json};

/// A flow whose nodes follow `start`, which leads to the first of them.
pub fn flow(id: &str, examples: &[&str], variables: Value, mut nodes: Value) -> Value {
    let first = nodes.as_object().unwrap().keys().next().unwrap().clone();
    nodes["start"] = json!({"type": "start", "next": first});
    nodes["done"] = json!({"type": "end"});
    nodes["stuck"] = json!({"type": "escalate", "reason": "stuck"});
    json!({"format": 1, "id": id, "name": examples[0], "when": examples[0], "examples": examples,
        "variables": variables, "nodes": nodes})
}

pub fn collect(variable: &str, prompt: &str, next: &str) -> Value {
    json!({"type": "collect", "variable": variable, "prompt": prompt, "obtained": next, "missing": "stuck"})
}

pub fn reply(template: &str) -> Value {
    json!({"type": "reply", "template": template, "next": "done"})
}

pub fn action(tool: &str, params: Value, next: &str) -> Value {
    json!({"type": "action", "tool": tool, "params": params, "ok": next, "error": "stuck"})
}

pub fn with(mut node: Value, fields: Value) -> Value {
    node.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    node
}

/// Asks for an amount, confirms it, and writes.
pub fn refund() -> Value {
    let variables = json!({
        "monto": {"type": "number", "description": "Importe a devolver"},
        "confirma": {"type": "boolean"},
        "saldo": {"type": "number"},
    });
    let nodes = json!({
        "amount": collect("monto", "¿Cuánto?", "confirm"),
        "confirm": with(collect("confirma", "¿Devuelvo ${{monto | money}}?", "send"), json!({"alwaysAsk": true})),
        "send": with(action("post", json!({"amount": "{{monto}}"}), "thanks"), json!({"saveAs": "saldo"})),
        "thanks": reply("Listo. Tu saldo es {{saldo}}."),
    });
    flow("refund", &["quiero un reintegro", "necesito que me devuelvan plata"], variables, nodes)
}

pub fn wifi() -> Value {
    let variables = json!({"documento": {"type": "document"}, "clave": {"type": "text"}});
    let nodes = json!({
        "who": collect("documento", "¿Tu DNI?", "key"),
        "key": collect("clave", "¿Qué clave querés?", "ok"),
        "ok": reply("Cambiada para {{documento}}."),
    });
    flow("wifi", &["quiero cambiar la clave del wifi", "cambiar la contraseña"], variables, nodes)
}

/// Offers two addresses that have the same label.
pub fn addresses() -> Value {
    let options = json!({"from": "casas", "label": "{{item.name}}", "value": "{{item.id}}"});
    let nodes = json!({
        "list": with(action("get", json!({}), "pick"), json!({"saveAs": "casas"})),
        "pick": with(collect("casa", "¿Cuál?", "ok"), json!({"options": options})),
        "ok": reply("Elegiste {{casa}}."),
    });
    let variables = json!({"casas": {"type": "list"}, "casa": {"type": "number"}});
    flow("addresses", &["elegir domicilio"], variables, nodes)
}

pub fn moving() -> Value {
    flow(
        "moving",
        &["me mudo de casa"],
        json!({}),
        json!({"go": {"type": "delegate", "skill": "mudanza"}}),
    )
}
