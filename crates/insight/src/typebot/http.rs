//! HTTP blocks: a tool, an action that calls it, and a `set` for the values that it saves.

use cauce_json::{Json, View};
use cauce_locale::{Phrase, phrase};
use cauce_template::{Part, Template};
use serde_json::{Map, Value, json};

use super::{Block, Converter, at, is_set, names::slug, script, string};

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
            let Some(name) = self.variables.name(mapping, "variableId") else { continue };
            let written = string(mapping, "bodyPath");
            match script::body_path(&written) {
                _ if written == "statusCode" => {
                    drop(action.insert("saveStatusAs".into(), name.into()))
                }
                Some((path, field)) => {
                    let is_index = |step: &str| step.parse::<u32>().is_ok();
                    let is_list = path.split('.').nth(1).map_or(field.is_some(), is_index);
                    let (title, r#type) = (
                        format!("{} response", block.node),
                        if is_list { "list" } else { "object" },
                    );
                    let response =
                        response.get_or_insert_with(|| self.variables.add(&title, r#type));
                    let mut inside = format!("{response}{path}");
                    if let Some(field) = field {
                        let column = (inside.clone(), field.to_string());
                        self.columns.entry(name.clone()).or_default().push(column);
                        inside += &format!(" | map:{field}");
                    } else if let Some(list) = inside.strip_suffix(".length") {
                        inside = format!("{list} | count");
                    } else if path.is_empty() {
                        let message = phrase!(
                            "`{name}` is only filled by a response that is a JSON object",
                            "`{name}` solo se llena con una respuesta que sea un objeto JSON"
                        );
                        self.report(block, message);
                    }
                    values.insert(name, format!("{{{{{inside}}}}}").into());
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

    fn tool(&mut self, block: &Block, name: &str) -> Result<(Value, Map<String, Value>), Phrase> {
        let request = at(block.view, "options.webhook");
        if request.is_empty() && !at(block.view, "webhookId").is_empty() {
            return Err(phrase!(
                "exports this old leave their requests out",
                "las exportaciones tan antiguas no incluyen sus solicitudes"
            ));
        }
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
            let is_credential = CREDENTIALS.iter().any(|it| key.to_lowercase().contains(it));
            if is_credential && value.contains("{{") {
                let message = phrase!(
                    "`{key}` comes from a variable, which is no place for a credential: use a secret",
                    "`{key}` sale de una variable, que no es lugar para una credencial: usa un secreto"
                );
                self.report(block, message);
            } else if is_credential {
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

    fn body(&mut self, block: &Block, request: View) -> Result<Map<String, Value>, Phrase> {
        let written = string(request, "body");
        if !is_set(block.view, "options.isCustomBody") || matches!(written.trim(), "" | "{{state}}")
        {
            let message = phrase!(
                "it sends every variable, but not the answers that no variable holds",
                "envía todas las variables, pero no las respuestas que no están en ninguna"
            );
            if self.variables.has_loose_answers {
                self.report(block, message);
            }
            return Ok(self.variables.results());
        }
        match script::structure(&self.template(block, &written)) {
            Some(Value::Object(fields)) => Ok(fields),
            _ => Err(phrase!(
                "its body is not a plain JSON object",
                "su cuerpo no es un objeto JSON simple"
            )),
        }
    }
}
