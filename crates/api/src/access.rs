//! Who may do what. A request passes when its key's scopes, its person's role and the agent's
//! sharing all allow it.

use std::collections::BTreeMap;

use cauce_locale::{Phrase, phrase};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Problem, Result};

/// What an operation asks of its caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Permission {
    /// No key or session. Such operations are rate-limited by address.
    Public,
    /// Any key or person of the workspace.
    Member,
    /// One's own keys and password.
    Account,
    /// Read flows, tools and the other definitions.
    Read,
    Write,
    Publish,
    /// People, keys and the workspace's settings.
    Admin,
    /// The whole server: an owner of the first workspace.
    Server,
    ReadAgent,
    WriteAgent,
    /// [`WriteAgent`](Self::WriteAgent) for an agent that exists, else [`Write`](Self::Write).
    SaveAgent,
    /// Speak to an agent as a customer.
    Chat,
    ReadConversations,
    WriteConversations,
    /// What a voice host needs. Never granted to a browser's session.
    Voice,
}

/// A person's place in a workspace. Viewers read definitions, editors change and publish them,
/// admins also manage people, keys and every agent, and owners also appoint owners.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    #[default]
    Viewer,
    Editor,
    Admin,
    Owner,
}

/// What a key may be used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// Read, check and simulate definitions.
    Read,
    /// Change definitions.
    Write,
    /// Publish, unpublish and roll back flows.
    Publish,
    /// Send customers' messages and start flows.
    Chat,
    /// Read conversations, traces, tickets and calls.
    Conversations,
    /// Reply to customers, resolve tickets and erase customers.
    Attend,
    /// Run a voice host.
    Voice,
    /// Manage people, keys and channels.
    Admin,
}

/// How an agent is shared.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    Read,
    Write,
}

impl Scope {
    pub(crate) const ALL: [Self; 8] = [
        Self::Read,
        Self::Write,
        Self::Publish,
        Self::Chat,
        Self::Conversations,
        Self::Attend,
        Self::Voice,
        Self::Admin,
    ];
}

/// The name that a unit variant has in JSON and in the database.
pub fn name_of(variant: impl Serialize) -> String {
    match serde_json::to_value(variant) {
        Ok(serde_json::Value::String(name)) => name,
        _ => String::new(),
    }
}

impl Permission {
    /// The scope, the least role and the access to the agent that it takes.
    pub(crate) fn needs(self) -> (Option<Scope>, Role, Option<Access>) {
        match self {
            Self::Public | Self::Member => (None, Role::Viewer, None),
            Self::Account => (Some(Scope::Admin), Role::Viewer, None),
            Self::Read => (Some(Scope::Read), Role::Viewer, None),
            Self::Write => (Some(Scope::Write), Role::Editor, None),
            Self::Publish => (Some(Scope::Publish), Role::Editor, None),
            Self::Admin => (Some(Scope::Admin), Role::Admin, None),
            Self::Server => (Some(Scope::Admin), Role::Owner, None),
            Self::ReadAgent => (Some(Scope::Read), Role::Viewer, Some(Access::Read)),
            Self::WriteAgent | Self::SaveAgent => {
                (Some(Scope::Write), Role::Viewer, Some(Access::Write))
            }
            Self::Chat => (Some(Scope::Chat), Role::Viewer, Some(Access::Write)),
            Self::ReadConversations => {
                (Some(Scope::Conversations), Role::Viewer, Some(Access::Read))
            }
            Self::WriteConversations => (Some(Scope::Attend), Role::Viewer, Some(Access::Write)),
            Self::Voice => (Some(Scope::Voice), Role::Admin, Some(Access::Write)),
        }
    }

    pub(crate) fn only_reads(self) -> bool {
        matches!(self, Self::Read | Self::ReadAgent | Self::ReadConversations)
    }

    /// Whether it is asked on every turn, and so is answered from the isolate's cache.
    pub(crate) fn is_hot(self) -> bool {
        matches!(self, Self::Chat | Self::Voice)
    }

    /// Whether an operation that takes it may change what the isolate has cached.
    pub(crate) fn changes_definitions(self) -> bool {
        use Permission::{Account, Admin, Publish, SaveAgent, Server, Write, WriteAgent};
        matches!(self, Account | Write | Publish | Admin | Server | WriteAgent | SaveAgent)
    }
}

/// The workspace that a new server starts with.
pub const FIRST_WORKSPACE: &str = "main";

/// Who is calling. The default is nobody.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Actor {
    pub workspace: String,
    /// The person's or key's name, for "changed by".
    pub name: String,
    /// The signed-in person, or the one that the key acts for.
    pub person: Option<String>,
    pub(crate) role: Role,
    pub(crate) scopes: Vec<Scope>,
    /// The agents within reach; all of them if absent.
    pub(crate) shares: Option<BTreeMap<String, Access>>,
}

impl Actor {
    /// The holder of `CAUCE_API_KEY`.
    pub(crate) fn operator() -> Self {
        Self {
            workspace: FIRST_WORKSPACE.to_owned(),
            name: "CAUCE_API_KEY".to_owned(),
            person: None,
            role: Role::Owner,
            scopes: Scope::ALL.to_vec(),
            shares: None,
        }
    }

    /// Fails unless the actor has `permission` on `agent`.
    pub fn require(&self, permission: Permission, agent: &str) -> Result<()> {
        self.check(permission, Some(agent))
    }

    /// Whether the actor has a permission that concerns no one agent.
    pub fn may(&self, permission: Permission) -> bool {
        self.check(permission, None).is_ok()
    }

    /// The agents it may see, or `None` for all of them.
    pub fn agents(&self) -> Option<Vec<String>> {
        self.shares.as_ref().map(|shares| shares.keys().cloned().collect())
    }

    pub(crate) fn usable_scopes(&self) -> Vec<Scope> {
        let is_usable = |scope: &Scope| {
            self.may(match scope {
                Scope::Read => Permission::Read,
                Scope::Write => Permission::Write,
                Scope::Publish => Permission::Publish,
                Scope::Chat => Permission::Chat,
                Scope::Conversations => Permission::ReadConversations,
                Scope::Attend => Permission::WriteConversations,
                Scope::Voice => Permission::Voice,
                Scope::Admin => Permission::Admin,
            })
        };
        Scope::ALL.into_iter().filter(is_usable).collect()
    }

    pub(crate) fn access(&self, agent: &str) -> Option<Access> {
        self.shares.as_ref().map_or(Some(Access::Write), |shares| shares.get(agent).copied())
    }

    pub(crate) fn require_role(&self, role: Role) -> Result<()> {
        if self.role >= role {
            return Ok(());
        }
        let role = name_of(role);
        Err(Problem::forbidden(phrase!(
            "this takes the `{role}` role",
            "hace falta el rol `{role}`"
        )))
    }

    /// With no `agent`, a write needs some writable agent; the operation then checks which.
    pub fn check(&self, permission: Permission, agent: Option<&str>) -> Result<()> {
        if permission == Permission::SaveAgent && self.may(Permission::Write) {
            return Ok(());
        }
        let (scope, role, access) = permission.needs();
        let refuse = |detail: Phrase| Err(Problem::forbidden(detail));
        if let Some(scope) = scope.filter(|scope| !self.scopes.contains(scope)) {
            return refuse(phrase!(
                "this takes a key with the `{}` scope",
                "hace falta una clave con el permiso `{}`",
                name_of(scope)
            ));
        }
        self.require_role(role)?;
        if permission == Permission::Server && self.workspace != FIRST_WORKSPACE {
            return refuse(phrase!(
                "this takes an owner of the server's first workspace",
                "hace falta ser propietario del primer espacio de trabajo del servidor"
            ));
        }
        let (Some(needed), Some(shares)) = (access, &self.shares) else { return Ok(()) };
        match agent.map(|agent| (agent, shares.get(agent))) {
            Some((agent, None)) => refuse(phrase!(
                "the agent `{agent}` is not shared with you",
                "el agente `{agent}` no está compartido contigo"
            )),
            Some((agent, Some(access))) if *access < needed => refuse(phrase!(
                "the agent `{agent}` is shared with you read-only",
                "el agente `{agent}` está compartido contigo solo para lectura"
            )),
            None if needed == Access::Write && !shares.values().any(|access| *access == needed) => {
                refuse(phrase!(
                    "no agent is shared with you for writing",
                    "ningún agente está compartido contigo para edición"
                ))
            }
            _ => Ok(()),
        }
    }
}
