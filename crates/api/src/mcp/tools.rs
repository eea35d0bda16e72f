//! Operations as tools. A tool's arguments are the operation's path parameters and its input.

use cauce_json::{Json, Values, View, plain};
use cauce_locale::phrase;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::protocol::{Fault, Message};
use crate::{Call, Context, Operation, Problem, Request, Response, Result, Shape};

/// The argument that carries a whole file.
const FILE: &str = "file";
/// The argument that stands for `If-Match`.
const ETAG: &str = "etag";

fn tools(context: &Context) -> impl Iterator<Item = &Operation> {
    context.api.operations.iter().filter(|operation| operation.route.is_tool)
}

/// The tools that the caller may use.
pub fn list(context: &Context) -> Vec<Value> {
    tools(context).filter(|tool| context.actor.may(tool.route.permission)).map(describe).collect()
}

fn describe(operation: &Operation) -> Value {
    let route = &operation.route;
    let reads = route.method == "GET" || route.permission.only_reads();
    json!({
        "name": route.name,
        "title": title(route.name),
        "description": route.about,
        "inputSchema": input_schema(operation),
        "annotations": {
            "readOnlyHint": reads,
            "destructiveHint": !reads,
            "idempotentHint": reads || route.method != "POST",
            "openWorldHint": false,
        },
    })
}

/// `list_flows` is "List flows".
fn title(name: &str) -> String {
    let (first, rest) = name.split_at_checked(1).unwrap_or_default();
    first.to_uppercase() + &rest.replace('_', " ")
}

fn input_schema(operation: &Operation) -> Value {
    let mut generator = SchemaSettings::draft2020_12().into_generator();
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for name in operation.route.param_names() {
        let description = match operation.input {
            Shape::File(_) if operation.route.path.ends_with(&format!("{{{name}}}")) => {
                format!("The {name}'s id, which its file repeats. A new id creates one.")
            }
            _ => format!("Which {name}, as its list names it."),
        };
        properties.insert(name.to_owned(), json!({"type": "string", "description": description}));
        required.push(json!(name));
    }
    match operation.input {
        Shape::Empty => {}
        Shape::Fields(schemas) => {
            let fields = (schemas.inline)(&mut generator);
            properties.extend(
                fields.get("properties").and_then(Value::as_object).cloned().unwrap_or_default(),
            );
            required.extend(
                fields.get("required").and_then(Value::as_array).cloned().unwrap_or_default(),
            );
        }
        Shape::File(schemas) => {
            properties.insert(FILE.to_owned(), (schemas.inline)(&mut generator).into());
            required.push(json!(FILE));
        }
        Shape::Raw(_) => {
            properties.insert(FILE.to_owned(), json!({"type": "string"}));
            required.push(json!(FILE));
        }
    }
    if operation.route.is_conditional {
        let description = "The `etag` from when you last read or saved it. The call fails if someone has changed it since.";
        properties.insert(ETAG.to_owned(), json!({"type": "string", "description": description}));
    }
    let definitions = generator.take_definitions(true);
    json!({"type": "object", "properties": properties, "required": required, "$defs": definitions})
}

pub async fn call(context: &Context, message: &Message) -> Result<Value, Fault> {
    let name = message.text("name").unwrap_or_default();
    let operation = tools(context)
        .find(|tool| tool.route.name == name)
        .ok_or_else(|| Fault::unknown_tool(&name))?;
    let arguments = message.param("arguments").into_iter().flat_map(View::entries);
    let arguments = arguments.map(|(name, value)| (name.into_owned(), value.to_json())).collect();
    let response = match to_call(context, operation, arguments) {
        Ok(call) => context.api.perform(context.host.clone(), operation, call).await,
        Err(problem) => Err(problem),
    };
    let response = response.unwrap_or_else(Response::from);
    Ok(
        json!({"content": [{"type": "text", "text": text(operation, &response)}], "isError": response.status >= 400}),
    )
}

fn to_call(context: &Context, operation: &Operation, mut arguments: Values) -> Result<Call> {
    let route = &operation.route;
    let mut take = |name: &str| {
        arguments
            .shift_remove(name)
            .filter(|value| *value != Json::default())
            .map(|value| plain(value.view()))
    };
    let missing = |name: &str| {
        Problem::invalid(phrase!("the argument `{name}` is missing", "falta el argumento `{name}`"))
    };
    let params = route.param_names().map(|name| {
        take(name)
            .filter(|value| !value.is_empty())
            .map(|value| (name.to_owned(), value))
            .ok_or_else(|| missing(name))
    });
    let params = params.collect::<Result<_>>()?;

    let (method, address) = (route.method.to_owned(), context.request.address.clone());
    let mut request =
        Request { method, url: context.request.url.clone(), address, ..Request::default() };
    match route.is_conditional.then(|| take(ETAG)) {
        Some(Some(etag)) => request.headers.push(("if-match".to_owned(), etag)),
        // A model that has not read a file must not replace it.
        Some(None) if route.method == "PUT" => {
            request.headers.push(("if-none-match".to_owned(), "*".to_owned()))
        }
        _ => {}
    }
    match operation.input {
        Shape::Empty => {}
        Shape::File(_) | Shape::Raw(_) => {
            request.body = take(FILE).ok_or_else(|| missing(FILE))?.into()
        }
        Shape::Fields(_) if route.takes_query() => {
            let given = arguments.iter().filter(|(_, value)| **value != Json::default());
            let pairs: Vec<_> = given.map(|(name, value)| (name, plain(value.view()))).collect();
            let query = serde_urlencoded::to_string(pairs).map_err(Problem::invalid)?;
            request.url = format!("{}/?{query}", request.origin());
        }
        Shape::Fields(_) => request.body = serde_json::to_vec(&arguments)?,
    }
    Ok(Call::new(context.actor.clone(), request, params))
}

fn text(operation: &Operation, response: &Response) -> String {
    let body = String::from_utf8_lossy(&response.body);
    match (operation.output, response.header("etag")) {
        (Shape::File(_) | Shape::Raw(_), Some(etag)) => {
            let file = Json::parse_or_text(body.trim_start_matches('\u{feff}').to_owned());
            Json::of(&Values::from([(ETAG.to_owned(), Json::from(etag)), (FILE.to_owned(), file)]))
                .to_string()
        }
        _ if body.is_empty() => "Done.".to_owned(),
        _ => body.into_owned(),
    }
}
