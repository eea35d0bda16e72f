//! Tools: the company's endpoints and tables, as actions and models call them.

use cauce_agent::{Method, Tool, ToolAnswer, ToolCall, ToolKind, Toolbox};
use cauce_json::{Json, Values};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FileKind, Kind, Link, Routes, crud};
use crate::{Context, Operation, Permission, Problem, Result, Schemas, Shape, token};

const TRIES_PER_MINUTE: u32 = 120;

pub fn operations() -> Vec<Operation> {
    let [list, get, save, delete] = crud::<Tools>([
        "Lists the tools that a flow's `action` node can call, with the params that each takes.",
        "Gives a tool's file. Its `sample`, if it has one, is a typical response.",
        "Saves a tool. Pointing a secret at an origin where it does not go yet takes an administrator.",
        "Deletes a tool that no published flow uses.",
    ]);
    vec![
        list.tool(),
        get.tool(),
        save,
        delete,
        Operation::post("/v1/tools/{tool}/try", "try_tool", Permission::Write)
            .about(
                "Calls a tool for real, even one that writes. Secrets are taken out of its answer.",
            )
            .per_minute(TRIES_PER_MINUTE)
            .run(try_it),
    ]
}

pub struct Tools;

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Tool")]
pub struct Summary {
    kind: ToolKind,
    description: String,
    method: Option<Method>,
    url: Option<String>,
    dataset: Option<String>,
    /// The params that it requires.
    params: Vec<String>,
    /// The others that it declares.
    #[serde(default, rename = "optionalParams")]
    optional_params: Vec<String>,
    /// Whether calling it may change something.
    writes: bool,
}

impl Kind for Tools {
    const KIND: FileKind = FileKind::Tool;
    const ROUTES: Routes = routes!("tools", "tool", "tools");
    const SHAPE: Shape = Shape::File(Schemas::of::<Tool>());
    const LARGEST: usize = 256 << 10;

    type Summary = Summary;

    fn inspect(_: &str, text: &str) -> Result<(Summary, Vec<Link>)> {
        let tool: Tool = cauce_json::read_file(text)?;
        tool.check().map_err(Problem::invalid)?;
        let dataset = tool.dataset.iter().map(|dataset| Link::to(FileKind::Dataset, dataset));
        let links = tool.secret_uses().into_iter().map(Link::from).chain(dataset).collect();
        let (params, writes) = (tool.required_params(), tool.writes());
        let optional_params =
            tool.params.keys().filter(|it| !params.contains(it)).cloned().collect();
        let Tool { kind, description, method, url, dataset, .. } = tool;
        let method = url.as_ref().map(|_| method.unwrap_or_default());
        Ok((
            Summary { kind, description, method, url, dataset, params, optional_params, writes },
            links,
        ))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ToolTrial {
    #[serde(default)]
    params: Values,
}

async fn try_it(context: Context, trial: ToolTrial) -> Result<ToolAnswer> {
    let (workspace, name) = (context.workspace(), context.param("tool"));
    let secrets = workspace.served_now().await?.secrets.clone();
    let tool = cauce_json::read_file(&workspace.text(FileKind::Tool, name).await?)?;
    let toolbox = Toolbox::new([(name.to_owned(), tool)].into(), secrets, workspace.network()?)
        .map_err(Problem::invalid)?;
    let call = ToolCall {
        tool: name.to_owned(),
        params: Json::of(&trial.params),
        key: token::id(&*context.host),
        ..ToolCall::default()
    };
    Ok(toolbox.call(&workspace, &call).await)
}
