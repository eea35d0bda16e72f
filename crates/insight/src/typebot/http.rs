//! HTTP blocks: a tool, an action that calls it, and a `set` for the values that it saves.

use cauce_json::{Json, Kind, View};
use cauce_locale::phrase;
use cauce_template::{Part, Path, Template};
use serde_json::{Map, Value, json};

use super::{Block, Converter, at, is_set, names::slug, string};

const CREDENTIALS: [&str; 5] = ["auth", "key", "token", "secret", "password"];

impl Converter<'_> {
    pub(super) fn request(&mut self, block: &Block) {
        let name = format!("{}_{}", self.id.replace('-', "_"), block.node);
        let (tool, params) = match self.tool(block, &name) {
            Ok(converted) => converted,
            Err(why) => return self.give_up(block, why),
        };
        self.tools.insert(name.clone(), Json::of(&tool));
        let mut action =
            Map::from_iter([("type".into(), "action".into()), ("tool".into(), name.into())]);
        action.insert("params".into(), params.into());

        let (mut values, mut response) = (Map::new(), None);
        for mapping in at(block.view, "options.responseVariableMapping").items() {
            let Some(name) = self.variables.get(mapping, "variableId").map(|it| it.name.clone())
            else {
                continue;
            };
            let written = string(mapping, "bodyPath");
            match body_path(&written) {
                _ if written == "statusCode" => {
                    drop(action.insert("saveStatusAs".into(), name.into()))
                }
                Some(path) => {
                    let is_list = path.starts_with(" |")
                        || path.split('.').nth(1).is_some_and(|it| it.parse::<u32>().is_ok());
                    let r#type = if is_list { "list" } else { "object" };
                    let title = format!("{} response", block.node);
                    let response =
                        response.get_or_insert_with(|| self.variables.add(&title, r#type));
                    // A text cannot hold `true`, and `slice` turns one into text but leaves a list.
                    values.insert(name, format!("{{{{{response}{path} | slice:0}}}}").into());
                }
                None => {
                    let message = phrase!(
                        "`{name}` is not filled: `{written}` is not a plain path",
                        "`{name}` no se llena: `{written}` no es una ruta simple"
                    );
                    self.report(block, message);
                }
            }
        }
        let save = response.as_ref().map(|_| self.node_names.take(&format!("{}_save", block.node)));
        action.extend(response.map(|response| ("saveAs".to_owned(), response.into())));
        // Typebot goes on whatever the answer is.
        action.insert("ok".into(), save.as_ref().unwrap_or(&block.next).as_str().into());
        action.insert("error".into(), block.next.as_str().into());
        self.add(&block.node, action.into());
        if let Some(save) = save {
            self.add(&save, json!({"type": "set", "values": values, "next": block.next}));
        }
    }

    fn tool(
        &mut self,
        block: &Block,
        name: &str,
    ) -> Result<(Value, Map<String, Value>), cauce_locale::Phrase> {
        let request = at(block.view, "options.webhook");
        let mut url = self.template(block, string(request, "url").trim());
        let host = url.strip_prefix("https://").or(url.strip_prefix("http://"));
        let host = host.and_then(|rest| rest.split(['/', '?']).next());
        if host.is_none_or(|host| host.is_empty() || host.contains(['{', '@', ' '])) {
            return Err(phrase!(
                "the export has no fixed address for this request",
                "la exportación no tiene una dirección fija para esta solicitud"
            ));
        }
        let method =
            Some(string(request, "method")).filter(|it| !it.is_empty()).unwrap_or("POST".into());
        if !["GET", "POST", "PUT", "PATCH", "DELETE"].contains(&&*method) {
            return Err(phrase!(
                "a tool cannot use {method}",
                "una herramienta no puede usar {method}"
            ));
        }
        for (key, value) in self.pairs(block, at(request, "queryParams"), name) {
            url = format!("{url}{}{key}={value}", if url.contains('?') { '&' } else { '?' });
        }
        let headers = self.pairs(block, at(request, "headers"), name);
        let mut params = Map::new();
        for text in headers.iter().map(|(_, value)| value).chain([&url]) {
            for part in Template::new(text).parts() {
                if let Part::Marker(marker) = part
                    && marker.path.rest.is_empty()
                {
                    params
                        .insert(marker.source.clone(), format!("{{{{{}}}}}", marker.source).into());
                }
            }
        }
        if !matches!(&*method, "GET" | "DELETE") {
            params.extend(self.body(block, request)?);
        }
        let headers: Map<_, _> =
            headers.into_iter().map(|(key, value)| (key, value.into())).collect();
        let tool = json!({"kind": "http", "description": block.group, "method": method, "url": url, "headers": headers});
        Ok((tool, params))
    }

    /// Headers or query parameters. A credential is not copied: a secret takes its place.
    fn pairs(&mut self, block: &Block, pairs: View, tool: &str) -> Vec<(String, String)> {
        let mut converted = Vec::new();
        for pair in pairs.items().filter(|pair| !at(*pair, "key").is_empty()) {
            let key = string(pair, "key").trim().to_owned();
            let mut value = self.template(block, &string(pair, "value"));
            if !value.contains("{{") && CREDENTIALS.iter().any(|it| key.to_lowercase().contains(it))
            {
                let secret = format!("{tool}_{}", slug(&key, "key")).to_uppercase();
                let message = phrase!(
                    "`{key}` was not copied: save its value as the secret `{secret}`",
                    "no se copió `{key}`: guarda su valor como el secreto `{secret}`"
                );
                self.report(block, message);
                value = format!("{{{{secrets.{secret}}}}}");
            }
            converted.push((key, value));
        }
        converted
    }

    fn body(
        &mut self,
        block: &Block,
        request: View,
    ) -> Result<Map<String, Value>, cauce_locale::Phrase> {
        if !is_set(block.view, "options.isCustomBody") && at(request, "body").is_empty() {
            return Err(phrase!(
                "it sends all of the bot's results, where an action names its params",
                "envía todos los resultados del bot, y una acción nombra sus parámetros"
            ));
        }
        let body = quote_markers(&self.template(block, &string(request, "body")));
        let object = Json::parse(if body.trim().is_empty() { "{}".to_owned() } else { body }).ok();
        let object = object.filter(|it| it.view().kind() == Kind::Object && is_exact(it));
        object.and_then(|it| it.to().ok()).ok_or_else(|| {
            phrase!("its body is not a plain JSON object", "su cuerpo no es un objeto JSON simple")
        })
    }
}

/// Whether its numbers survive being read as floats.
fn is_exact(body: &Json) -> bool {
    body.to::<Value>().is_ok_and(|value| Json::of(&value) == *body)
}

/// `{"age": {{age}}}` is JSON once its marker is in quotes, and the value keeps its type.
fn quote_markers(body: &str) -> String {
    let (mut quoted, mut is_in_text, mut rest) = (String::new(), false, body);
    while let Some(letter) = rest.chars().next() {
        let marker =
            rest.starts_with("{{").then(|| rest.find("}}")).flatten().filter(|_| !is_in_text);
        let length = match (marker, letter) {
            (Some(end), _) => end + 2,
            (_, '\\') => rest.chars().take(2).map(char::len_utf8).sum(),
            _ => letter.len_utf8(),
        };
        let (piece, after) = rest.split_at_checked(length).unwrap_or((rest, ""));
        let quote = if marker.is_some() { "\"" } else { "" };
        quoted.extend([quote, piece, quote]);
        (is_in_text, rest) = (is_in_text != (letter == '"'), after);
    }
    quoted
}

/// What follows the response's name in a marker: `data.a[0]` gives `.a.0`.
fn body_path(written: &str) -> Option<String> {
    let dotted =
        written.trim().strip_prefix("data")?.replace('[', ".").replace([']', '"', '\''], "");
    let (path, each) = match dotted.split_once(".flatMap(").or(dotted.split_once(".map(")) {
        Some((path, function)) => {
            let (item, body) = function.strip_suffix(')')?.split_once("=>")?;
            let field = body
                .trim()
                .strip_prefix(item.trim().trim_matches(['(', ')']))?
                .strip_prefix('.')?;
            (path, format!(" | map:{}", Path::parse(field)?))
        }
        None => (&*dotted, String::new()),
    };
    let is_path =
        path.is_empty() || (path.starts_with('.') && Path::parse(&format!("data{path}")).is_some());
    is_path.then(|| format!("{path}{each}"))
}
