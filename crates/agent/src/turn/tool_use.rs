//! The tools that a model may call while it answers, and the checks on each call.

use cauce_json::{Json, plain};
use cauce_locale::{Phrase, phrase};
use serde_json::json;

use super::{Turn, answer::Draft};
use crate::{ToolCall, ToolSpec, ToolTrace, ToolUse, invented_id, model_name};

const MAX_TOOL_CALLS: usize = 10;

const HAND_OFF: &str = "hand_off_to_person";
const SEARCH: &str = "search_knowledge";
const CLOSE: &str = "close_procedure";

impl Turn<'_> {
    pub(super) fn tools(&self) -> Vec<ToolSpec> {
        let own = |name: &str, description: &str, param: Option<&str>| {
            let properties = param.map_or(json!({}), |name| json!({name: {"type": "string"}}));
            let required = Vec::from_iter(param);
            let schema = json!({"type": "object", "properties": properties, "required": required});
            let (name, description) = (name.into(), description.into());
            ToolSpec { name, description, parameters: Json::of(&schema) }
        };
        let linked = self.release.agent().tools.iter();
        let mut tools: Vec<_> =
            linked.filter_map(|name| self.release.toolbox().spec(name)).collect();
        let when = "Call when the customer asks for a person, or your instructions say to.";
        tools.push(own(HAND_OFF, when, None));
        if self.release.has_knowledge() {
            tools.push(own(SEARCH, "Finds more passages, by keywords.", Some("query")));
        }
        if self.conversation.skill().is_some() {
            tools.push(own(CLOSE, "Call once the procedure's matter is resolved.", None));
        }
        tools
    }

    pub(super) async fn use_tool(
        &mut self,
        call: &ToolUse,
        draft: &mut Draft,
    ) -> Result<String, String> {
        let linked = &self.release.agent().tools;
        let tool = linked.iter().find(|name| model_name(name) == call.name);
        let result = match (tool, call.name.as_str()) {
            (Some(tool), _) => self.call_for_model(tool, &call.arguments, &draft.sources).await,
            (None, SEARCH) => {
                let query = call.arguments.view().get("query").map(plain).unwrap_or_default();
                let found = self.passages(&query);
                Ok(if found.is_empty() { "nothing was found".into() } else { found })
            }
            (None, HAND_OFF) => {
                draft.hands_off = true;
                Ok("done".into())
            }
            (None, CLOSE) => {
                self.conversation.skill = None;
                Ok("done".into())
            }
            (None, name) => {
                Err(phrase!("there is no tool `{name}`", "no existe la herramienta `{name}`"))
            }
        };
        match &result {
            Ok(content) => draft.sources.push(content.clone()),
            Err(cause) => self.note(phrase!(
                "the model's call to `{}` failed: {cause}",
                "falló la llamada del modelo a `{}`: {cause}",
                call.name
            )),
        }
        result.map_err(|cause| cause.to_string())
    }

    async fn call_for_model(
        &mut self,
        tool: &str,
        params: &Json,
        sources: &[String],
    ) -> Result<String, Phrase> {
        let toolbox = self.release.toolbox();
        let file = toolbox.get(tool).ok_or_else(|| {
            phrase!("there is no tool `{tool}`", "no existe la herramienta `{tool}`")
        })?;
        file.check_arguments(params)?;
        if let Some(id) = invented_id(params, sources, self.language()) {
            return Err(phrase!(
                "nobody gave {id}; ask the customer for it",
                "nadie dio {id}; hay que pedírselo al cliente"
            ));
        }
        let (made, writes) = (&self.reply.trace.tool_calls, file.writes());
        let repeats = |old: &ToolTrace| {
            old.tool == tool && (old.params == *params || old.answer.status.is_none())
        };
        if writes && made.iter().any(repeats) {
            return Err(phrase!(
                "this was already sent, and is not sent twice",
                "esto ya se envió, y no se envía dos veces"
            ));
        }
        if made.len() >= MAX_TOOL_CALLS {
            return Err(phrase!(
                "no more calls are allowed; answer with what you have",
                "no se permiten más llamadas; debe responder con lo que tiene"
            ));
        }
        let key =
            format!("{}/model/{}/{tool}", self.stamp, made.iter().filter(|it| it.writes).count());
        let call =
            ToolCall { tool: tool.into(), params: params.clone(), key, ..ToolCall::default() };
        let made = self.call_tool(call).await;
        let answer = made.answer.clone();
        if writes && !answer.refused {
            self.conversation.note_model_write(tool, answer.status);
        }
        self.reply.trace.tool_calls.push(made);
        answer.for_model()
    }
}
