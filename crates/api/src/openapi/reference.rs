//! The OpenAPI document as a page for people.

use indexmap::IndexMap;
use serde_json::Value;

use crate::Response;
use crate::html::{self, escape};

pub fn page(document: &Value) -> Response {
    let mut groups: IndexMap<&str, String> = IndexMap::new();
    for (path, methods) in entries(document, "/paths") {
        for (method, details) in entries(methods, "") {
            groups
                .entry(text(details, "/tags/0"))
                .or_default()
                .push_str(&operation(method, path, details));
        }
    }
    let schemas = entries(document, "/components/schemas").map(|(name, schema)| {
        let (name, description) = (escape(name), prose(text(schema, "/description")));
        format!(
            "<section id=\"{name}\"><h3>{name}</h3><p>{description}</p>{}</section>",
            definition(schema)
        )
    });
    groups.insert("schemas", schemas.collect());

    let links: String =
        groups.keys().map(|group| format!("<a href=\"#{group}\">{group}</a>")).collect();
    let sections: String = groups
        .iter()
        .map(|(group, body)| format!("<h2 id=\"{group}\">{group}</h2>{body}"))
        .collect();
    let overview = prose(text(document, "/info/description"));
    let body = format!(
        "<nav>{links}</nav><main><h1>Cauce API</h1><p>{overview} \
         For programs there is <a href=\"openapi.json\">openapi.json</a>.</p>{sections}</main>"
    );
    html::page(200, "en", "Cauce API", "reference", &body)
}

fn operation(method: &str, path: &str, details: &Value) -> String {
    let about = prose(&format!("{} {}", text(details, "/summary"), text(details, "/description")));
    let needs = entries(details, "/x-needs")
        .filter_map(|(what, value)| Some(format!("{what}: {}", value.as_str()?)));
    let needs = Some(needs.collect::<Vec<_>>().join(" · ")).filter(|needs| !needs.is_empty());

    let parameters =
        items(details, "/parameters").filter(|parameter| text(parameter, "/in") != "path");
    let parameters = parameters.map(|parameter| {
        let about =
            [text(parameter, "/description"), text(parameter, "/schema/description")].concat();
        row(text(parameter, "/name"), text(parameter, "/in"), &about)
    });
    let body =
        entries(details, "/requestBody/content").map(|content| row("body", &media(content), ""));
    let responses = entries(details, "/responses").filter(|(status, _)| *status != "default");
    let responses = responses.map(|(status, response)| {
        row(status, &entries(response, "/content").map(media).collect::<String>(), "")
    });
    let rows: String = parameters.chain(body).chain(responses).collect();
    format!(
        "<section id=\"{}\"><h3><code><b>{}</b> {}</code></h3><p>{about}</p>\
         <p><small>{}</small></p><table>{rows}</table></section>",
        text(details, "/operationId"),
        method.to_uppercase(),
        escape(path),
        needs.as_deref().unwrap_or("no key needed"),
    )
}

fn media((media_type, content): (&String, &Value)) -> String {
    match content.get("schema") {
        Some(schema) if media_type.ends_with("json") => kind(schema),
        _ => escape(media_type),
    }
}

/// A table of an object's fields, or of a union's cases.
fn definition(schema: &Value) -> String {
    let fields = entries(schema, "/properties").map(|(name, field)| {
        let mark =
            if items(schema, "/required").any(|required| required == name) { "" } else { "?" };
        row(&format!("{name}{mark}"), &kind(field), text(field, "/description"))
    });
    let fields: String = fields.collect();
    let cases = cases(schema)
        .map(|case| format!("<p>{}</p>{}", prose(text(case, "/description")), definition(case)));
    match (fields.is_empty(), cases.collect::<String>()) {
        (true, cases) if cases.is_empty() => format!("<p><code>{}</code></p>", kind(schema)),
        (_, cases) => format!("<table>{fields}</table>{cases}"),
    }
}

/// A schema in a few words, with links to the named ones.
fn kind(schema: &Value) -> String {
    if let Some((_, name)) = text(schema, "/$ref").rsplit_once('/') {
        return format!("<a href=\"#{0}\">{0}</a>", escape(name));
    }
    if let Some(item) = schema.get("items") {
        return format!("list of {}", kind(item));
    }
    if let Some(value) = schema.get("additionalProperties").filter(|value| value.is_object()) {
        return format!("names to {}", kind(value));
    }
    let values =
        items(schema, "/enum").chain(schema.get("const")).map(|value| escape(&value.to_string()));
    let mut choices: Vec<_> = values.chain(cases(schema).map(kind)).collect();
    if choices.is_empty() {
        choices.extend(
            items(schema, "/type").chain(schema.get("type")).filter_map(Value::as_str).map(escape),
        );
    }
    if choices.is_empty() { "any".to_owned() } else { choices.join(" | ") }
}

fn row(name: &str, kind: &str, about: &str) -> String {
    format!("<tr><td><code>{}</code><td><code>{kind}</code><td>{}", escape(name), prose(about))
}

/// Escapes `text`, and sets what is between backticks as code.
fn prose(text: &str) -> String {
    let parts = text.trim().split('`').map(escape).enumerate();
    parts
        .map(|(index, part)| if index % 2 == 1 { format!("<code>{part}</code>") } else { part })
        .collect()
}

fn cases(schema: &Value) -> impl Iterator<Item = &Value> {
    items(schema, "/oneOf").chain(items(schema, "/anyOf"))
}

fn text<'a>(value: &'a Value, pointer: &str) -> &'a str {
    value.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

fn items<'a>(value: &'a Value, pointer: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    value.pointer(pointer).and_then(Value::as_array).into_iter().flatten()
}

fn entries<'a>(
    value: &'a Value,
    pointer: &str,
) -> impl Iterator<Item = (&'a String, &'a Value)> + use<'a> {
    value.pointer(pointer).and_then(Value::as_object).into_iter().flatten()
}
