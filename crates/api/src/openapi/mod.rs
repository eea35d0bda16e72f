//! The OpenAPI document, written from the table of operations.

mod components;
mod reference;

use serde_json::{Map, Value, json};

use self::components::Components;
use crate::access::name_of;
use crate::http::JSON;
use crate::problem::{Details, PROBLEM_JSON};
use crate::table::Handler;
use crate::{Api, Context, Nothing, Operation, Permission, Response, Result, Schemas, Shape};

const OVERVIEW: &str = "`Authorization: Bearer KEY` selects the workspace. Errors are RFC 9457 \
    problem details. A list answers `{items, next}`; pass `next` as `after` for the following page.";

pub(crate) fn operations() -> Vec<Operation> {
    vec![
        Operation::get("/v1/openapi.json", "get_openapi", Permission::Public)
            .about("Gives this document.")
            .per_minute(60)
            .run(async |context: Context, Nothing| context.api.openapi()),
        Operation::get("/v1/reference", "get_reference", Permission::Public).per_minute(60).run(
            async |context: Context, Nothing| -> Result<Response> {
                Ok(reference::page(&context.api.openapi()?))
            },
        ),
    ]
}

impl Api {
    /// The OpenAPI document of the operations under `/v1`, but for public pages with no description.
    pub fn openapi(&self) -> Result<Value> {
        let mut components = Components::default();
        let mut paths = Map::new();
        for operation in &self.operations {
            let route = &operation.route;
            let is_page = route.permission == Permission::Public && route.about.is_empty();
            if is_page || !route.path.starts_with("/v1/") {
                continue;
            }
            if let Value::Object(methods) = paths.entry(route.path).or_insert(json!({})) {
                methods.insert(route.method.to_lowercase(), describe(operation, &mut components));
            }
        }
        paths.sort_keys();
        let (paths, schemas) = components.finish(Value::Object(paths))?;
        Ok(json!({
            "openapi": "3.1.0",
            "info": {"title": "Cauce", "version": env!("CARGO_PKG_VERSION"), "description": OVERVIEW},
            "security": [{"key": []}, {"session": []}],
            "paths": paths,
            "components": {
                "schemas": schemas,
                "securitySchemes": {
                    "key": {"type": "http", "scheme": "bearer"},
                    "session": {"type": "apiKey", "in": "cookie", "name": "cauce_session"},
                },
            },
        }))
    }
}

/// The first sentence of a description, and the rest.
fn summary(about: &str) -> (&str, &str) {
    let ends = about.match_indices(". ").chain(about.match_indices(".\n"));
    let end = ends.map(|(index, _)| index + 1).min().unwrap_or(about.len());
    about.split_at_checked(end).map_or((about, ""), |(first, rest)| (first, rest.trim()))
}

/// The heading that an operation goes under in the reference.
fn section(path: &str) -> Option<&str> {
    let has_own = path.contains("/subagents") || path.contains("/transitions");
    if has_own { Some("subagents") } else { path.split(['/', '.']).nth(2) }
}

fn describe(operation: &Operation, components: &mut Components) -> Value {
    let route = &operation.route;
    let (summary, description) = summary(route.about);
    let (scope, role, access) = route.permission.needs();
    let is_public = route.permission == Permission::Public;
    let body =
        content(operation.input, components, Components::input).filter(|_| !route.takes_query());
    let fields = [
        ("operationId", json!(route.name)),
        ("tags", json!([section(route.path)])),
        ("summary", json!(summary)),
        ("description", json!((!description.is_empty()).then_some(description))),
        ("security", json!(is_public.then(Vec::<Value>::new))),
        ("x-permission", json!(name_of(route.permission))),
        (
            "x-needs",
            json!((!is_public).then(|| json!({"scope": scope, "role": role, "agent": access}))),
        ),
        ("parameters", json!(parameters(operation, components))),
        ("requestBody", json!(body.map(|content| json!({"content": content})))),
        ("responses", responses(operation, components)),
    ];
    fields.into_iter().filter(|(_, value)| !value.is_null()).collect()
}

fn parameters(operation: &Operation, components: &mut Components) -> Vec<Value> {
    let route = &operation.route;
    let text = json!({"type": "string"});
    let mut parameters: Vec<_> = route
        .param_names()
        .map(|name| json!({"name": name, "in": "path", "required": true, "schema": text}))
        .collect();
    if let (true, Shape::Fields(schemas)) = (route.takes_query(), operation.input) {
        let query = components.inline(schemas);
        let required = query.get("required").and_then(Value::as_array);
        for (name, schema) in
            query.get("properties").and_then(Value::as_object).into_iter().flatten()
        {
            let is_required = required.is_some_and(|names| names.contains(&json!(name)));
            parameters.push(
                json!({"name": name, "in": "query", "required": is_required, "schema": schema}),
            );
        }
    }
    if route.is_conditional {
        let description =
            "The `ETag` you last saw. If the file has changed since, the answer is 412.";
        parameters.push(
            json!({"name": "If-Match", "in": "header", "description": description, "schema": text}),
        );
    }
    if route.method != "GET" && matches!(operation.handler, Handler::Workspace(_)) {
        let description = "Answers as usual, but changes nothing.";
        parameters.push(json!({
            "name": "Cauce-Dry-Run", "in": "header", "description": description,
            "schema": {"type": "boolean"},
        }));
    }
    parameters
}

fn responses(operation: &Operation, components: &mut Components) -> Value {
    let success = match content(operation.output, components, Components::output) {
        Some(content) => json!({"description": "Success", "content": content}),
        None => json!({"description": "Success"}),
    };
    let problem = components.output(Schemas::of::<Details>());
    let failure = json!({"description": "Failure", "content": {PROBLEM_JSON: {"schema": problem}}});
    let successes = operation.statuses.iter().map(|status| (status.to_string(), success.clone()));
    successes.chain([("default".to_owned(), failure)]).collect()
}

fn content(
    shape: Shape,
    components: &mut Components,
    fields: fn(&mut Components, Schemas) -> Value,
) -> Option<Value> {
    let (media_type, schema) = match shape {
        Shape::Empty => return None,
        Shape::Fields(schemas) => (JSON, fields(components, schemas)),
        // A file comes back as it was sent.
        Shape::File(schemas) => (JSON, components.input(schemas)),
        Shape::Raw(any @ "*/*") => (any, json!({})),
        Shape::Raw(media_type) => (media_type, json!({"type": "string", "format": "binary"})),
    };
    Some(json!({media_type: {"schema": schema}}))
}
