//! The workspaces of a server.

use cauce_locale::phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::keys::{AddKey, NewKey};
use super::{clean_name, members, sessions};
use crate::backup::{self, Piece};
use crate::errand::{Errand, ask};
use crate::{
    Actor, Context, Created, FIRST_WORKSPACE, Host, Nothing, Object, Operation, Page, Paging,
    Permission, Problem, Result, Role, Scope, Store, Workspace, token,
};

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::get("/v1/workspace", "get_workspace", Permission::Member)
            .about("Tells which workspace you are in and what you may do there.")
            .run(show),
        Operation::put("/v1/workspace", "rename_workspace", Permission::Admin)
            .about("Renames the workspace.")
            .run(rename),
        Operation::get("/v1/workspaces", "list_workspaces", Permission::Server)
            .about("Lists the server's workspaces.")
            .run(async |context: Context, paging| context.ask_directory(&ListWorkspaces(paging)).await),
        Operation::post("/v1/workspaces", "create_workspace", Permission::Server)
            .about("Creates a workspace. A signed-in person becomes its owner; a key is given its owner key.")
            .run(create),
        Operation::get("/v1/workspaces/{workspace}", "get_any_workspace", Permission::Server)
            .about("Gives the name of one of the server's workspaces.")
            .run(async |context: Context, Nothing| find(&*context.host, context.param("workspace")).await),
        Operation::put("/v1/workspaces/{workspace}", "rename_any_workspace", Permission::Server)
            .about("Renames one of the server's workspaces.")
            .run(async |context: Context, new: WorkspaceName| {
                let SaveWorkspace { id, .. } = find(&*context.host, context.param("workspace")).await?;
                let renamed = SaveWorkspace { id, name: clean_name(&new.name)? };
                context.ask_directory(&renamed).await.map(|()| renamed)
            }),
    ]
}

#[derive(Serialize, JsonSchema)]
struct CurrentWorkspace {
    id: String,
    name: String,
    role: Role,
    /// The scopes of your key or session that your role lets you use.
    scopes: Vec<Scope>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct WorkspaceName {
    name: String,
}

#[derive(Serialize, JsonSchema)]
struct NewWorkspace {
    id: String,
    name: String,
    /// Shown only now.
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<String>,
}

async fn find(host: &dyn Host, id: &str) -> Result<SaveWorkspace> {
    let name = ask(host, Object::Directory, &FindWorkspace(id.to_owned())).await?;
    Ok(SaveWorkspace { id: id.to_owned(), name: name.ok_or_else(|| Workspace::not_found(id))? })
}

async fn show(context: Context, _: Nothing) -> Result<CurrentWorkspace> {
    let scopes = context.actor.usable_scopes();
    let (id, role) = (context.actor.workspace.clone(), context.actor.role);
    let name = context.ask_directory(&FindWorkspace(id.clone())).await?;
    Ok(CurrentWorkspace { id, name: name.unwrap_or_default(), role, scopes })
}

async fn rename(context: Context, new: WorkspaceName) -> Result<CurrentWorkspace> {
    let renamed =
        SaveWorkspace { id: context.actor.workspace.clone(), name: clean_name(&new.name)? };
    context.ask_directory(&renamed).await?;
    show(context, Nothing).await
}

async fn create(context: Context, new: WorkspaceName) -> Result<Created<NewWorkspace>> {
    let workspace = SaveWorkspace { id: token::id(&*context.host), name: clean_name(&new.name)? };
    context.ask_directory(&workspace).await?;
    let SaveWorkspace { id, name } = workspace;
    let key = match sessions::current(&*context.host, &context.request).await? {
        Some(account) => {
            members::join(&context, &id, &account.person, None).await.map(|()| None)?
        }
        None => {
            let label = phrase!("Owner key", "Clave del propietario");
            let label = label.get(context.request.language()).to_owned();
            let new = NewKey { name: label, scopes: Scope::ALL.to_vec(), agents: None };
            let workspace = context.workspace_of(&id);
            Some(workspace.ask(&AddKey { actor: Actor::operator(), new }).await?.key)
        }
    };
    Ok(Created(NewWorkspace { id, name, key }))
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "WorkspaceItem")]
pub struct SaveWorkspace {
    id: String,
    name: String,
}

impl Errand for SaveWorkspace {
    type Answer = ();

    fn run(self, store: &Store) -> Result<()> {
        store.run("REPLACE INTO workspaces VALUES (?, ?)", &[&self.id, &self.name])
    }
}

impl Workspace {
    pub(crate) fn not_found(id: &str) -> Problem {
        Problem::not_found(phrase!(
            "there is no workspace `{id}`",
            "no existe el espacio de trabajo `{id}`"
        ))
    }

    /// The first step of deleting it: its definitions, people and keys go, so nobody can reach it.
    pub async fn empty(&self) -> Result<()> {
        if self.id == FIRST_WORKSPACE {
            return Err(Problem::conflict(phrase!(
                "the first workspace cannot be deleted",
                "el primer espacio de trabajo no se puede eliminar"
            )));
        }
        let SaveWorkspace { id, .. } = find(&*self.host, &self.id).await?;
        backup::write(&*self.host, Object::Workspace(id), Piece::void()).await
    }

    /// The last step.
    pub async fn unregister(&self) -> Result<()> {
        ask(&*self.host, Object::Directory, &Unregister(self.id.clone())).await
    }
}

#[derive(Serialize, Deserialize)]
pub struct Unregister(String);

impl Errand for Unregister {
    type Answer = ();

    fn run(self, store: &Store) -> Result<()> {
        store.run("DELETE FROM memberships WHERE workspace = ?", &[&self.0])?;
        store.run("DELETE FROM workspaces WHERE id = ?", &[&self.0])
    }
}

/// Gives the name of the workspace with this id.
#[derive(Serialize, Deserialize)]
pub struct FindWorkspace(pub String);

impl Errand for FindWorkspace {
    type Answer = Option<String>;

    fn run(self, store: &Store) -> Result<Option<String>> {
        store.first("SELECT name FROM workspaces WHERE id = ?", &[&self.0])
    }
}

#[derive(Serialize, Deserialize)]
pub struct ListWorkspaces(Paging);

impl Errand for ListWorkspaces {
    type Answer = Page<SaveWorkspace>;

    fn run(self, store: &Store) -> Result<Self::Answer> {
        let query = "SELECT id, name FROM workspaces WHERE id > ? ORDER BY id LIMIT ?";
        let workspaces = store.all(query, &[&self.0.cursor(), &self.0.rows()])?;
        Ok(Page::new(workspaces, &self.0, |workspace: &SaveWorkspace| workspace.id.clone()))
    }
}
