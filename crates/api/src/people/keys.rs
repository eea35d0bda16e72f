//! API keys, and the connectors that people have approved.

use cauce_locale::phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::clean_name;
use crate::access::name_of;
use crate::errand::Errand;
use crate::{
    Actor, Call, Created, Done, Nothing, Operation, Page, Paging, Permission, Problem, Result,
    Scope, Store, token,
};

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::get("/v1/keys", "list_keys", Permission::Account)
            .about("Lists your keys and connectors; for an admin, everyone's.")
            .in_workspace(list),
        Operation::post("/v1/keys", "create_key", Permission::Account)
            .about("Creates a key, which is shown only now. It never does more than the person who made it can.")
            .in_workspace(|store, call, new| AddKey { actor: call.actor.clone(), new }.run(store).map(Created)),
        Operation::delete("/v1/keys/{key}", "revoke_key", Permission::Account)
            .about("Revokes a key or a connector.")
            .in_workspace(revoke),
    ]
}

/// What a key is limited to.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Reach {
    pub scopes: Vec<Scope>,
    /// Null for every agent.
    pub agents: Option<Vec<String>>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Key {
    id: String,
    name: String,
    #[serde(flatten)]
    reach: Reach,
    created_at: String,
    /// The person it acts for.
    person: Option<String>,
    /// Whether it was granted through OAuth.
    connector: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewKey {
    pub name: String,
    pub scopes: Vec<Scope>,
    /// Limits it to these agents.
    pub agents: Option<Vec<String>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct IssuedKey {
    id: String,
    name: String,
    #[serde(flatten)]
    reach: Reach,
    /// Send it as `Authorization: Bearer KEY`.
    pub key: String,
}

/// The person whose keys the actor is confined to.
fn only_of(actor: &Actor) -> Option<&str> {
    (!actor.may(Permission::Admin)).then(|| actor.person.as_deref().unwrap_or_default())
}

fn list(store: &Store, call: &Call, paging: Paging) -> Result<Page<Key>> {
    type Row = (String, String, String, String, Option<String>, Option<String>);
    let rows: Vec<Row> = store.all(
        "SELECT keys.id, keys.name, reach, created_at, members.name, resource
         FROM keys LEFT JOIN members ON members.id = person
         WHERE hash IS NOT NULL AND (?1 IS NULL OR person = ?1) AND keys.id > ?2
         ORDER BY keys.id LIMIT ?3",
        &[&only_of(&call.actor), &paging.cursor(), &paging.rows()],
    )?;
    Page::new(rows, &paging, |row| row.0.clone()).try_map(
        |(id, name, reach, created_at, person, resource)| {
            let reach = serde_json::from_str(&reach)?;
            Ok(Key { id, name, reach, created_at, person, connector: resource.is_some() })
        },
    )
}

fn revoke(store: &Store, call: &Call, _: Nothing) -> Result<Done> {
    let id = call.param("key");
    let found = store.any(
        "DELETE FROM keys WHERE id = ?1 AND (?2 IS NULL OR person = ?2) RETURNING 1",
        &[&id, &only_of(&call.actor)],
    )?;
    found.then_some(Done).ok_or_else(|| {
        Problem::not_found(phrase!("you have no key `{id}`", "no tienes la clave `{id}`"))
    })
}

#[derive(Serialize, Deserialize)]
pub struct AddKey {
    pub actor: Actor,
    pub new: NewKey,
}

impl Errand for AddKey {
    type Answer = IssuedKey;

    fn run(self, store: &Store) -> Result<IssuedKey> {
        let Self { actor, new: NewKey { name, scopes, agents } } = self;
        let name = clean_name(&name)?;
        if scopes.is_empty() {
            return Err(Problem::invalid(phrase!(
                "`scopes` must name at least one scope",
                "`scopes` debe nombrar al menos un permiso"
            )));
        }
        if agents.is_some() && scopes.contains(&Scope::Admin) {
            return Err(Problem::invalid(phrase!(
                "a key with the `admin` scope cannot be limited to `agents`",
                "una clave con el permiso `admin` no puede limitarse a algunos agentes"
            )));
        }
        let may_grant = |scope: Scope| match scope {
            Scope::Voice => actor.may(Permission::Admin),
            _ => actor.scopes.contains(&scope),
        };
        if let Some(scope) = scopes.iter().find(|scope| !may_grant(**scope)) {
            return Err(Problem::forbidden(phrase!(
                "you cannot grant the `{}` scope",
                "no puedes otorgar el permiso `{}`",
                name_of(scope)
            )));
        }
        let (id, key) =
            (token::id(&*store.host), token::for_workspace(&*store.host, &store.workspace));
        let reach = Reach { scopes, agents };
        let reach_text = serde_json::to_string(&reach)?;
        store.run(
            "INSERT INTO keys VALUES (?, ?, ?, ?, ?, ?, ?, NULL, NULL)",
            &[
                &id,
                &token::hash(&key),
                &name,
                &actor.person,
                &name_of(actor.role),
                &reach_text,
                &store.now(),
            ],
        )?;
        Ok(IssuedKey { id, name, reach, key })
    }
}
