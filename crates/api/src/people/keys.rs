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
    const KEY: &str = "/v1/keys/{key}";
    vec![
        Operation::get("/v1/keys", "list_keys", Permission::Account)
            .about("Lists your keys and connectors; for an admin, everyone's.")
            .in_workspace(|store, call, paging| select(store, call, None, &paging)),
        Operation::post("/v1/keys", "create_key", Permission::Account)
            .about("Creates a key, which is shown only now. It never does more than the person who made it can.")
            .in_workspace(|store, call, new| AddKey { actor: call.actor.clone(), new }.run(store).map(Created)),
        Operation::get(KEY, "get_key", Permission::Account)
            .about("Gives a key's name and reach. The key itself is never given back.")
            .in_workspace(|store, call, Nothing| find(store, call)),
        Operation::put(KEY, "rename_key", Permission::Account)
            .about("Renames a key. Its reach is fixed: for another, create a new key.")
            .in_workspace(rename),
        Operation::delete(KEY, "revoke_key", Permission::Account)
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

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct KeyName {
    name: String,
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

/// With `id`, only that one.
fn select(store: &Store, call: &Call, id: Option<&str>, paging: &Paging) -> Result<Page<Key>> {
    type Row = (String, String, String, String, Option<String>, Option<String>);
    let rows: Vec<Row> = store.all(
        "SELECT keys.id, keys.name, reach, created_at, members.name, resource
         FROM keys LEFT JOIN members ON members.id = person
         WHERE hash IS NOT NULL AND (?1 IS NULL OR person = ?1) AND keys.id > ?2
         AND (?4 IS NULL OR keys.id = ?4) ORDER BY keys.id LIMIT ?3",
        &[&only_of(&call.actor), &paging.cursor(), &paging.rows(), &id],
    )?;
    Page::new(rows, paging, |row| row.0.clone()).try_map(
        |(id, name, reach, created_at, person, resource)| {
            let reach = serde_json::from_str(&reach)?;
            Ok(Key { id, name, reach, created_at, person, connector: resource.is_some() })
        },
    )
}

fn find(store: &Store, call: &Call) -> Result<Key> {
    let id = call.param("key");
    select(store, call, Some(id), &Paging::default())?.items.pop().ok_or_else(|| {
        Problem::not_found(phrase!("you have no key `{id}`", "no tienes la clave `{id}`"))
    })
}

fn rename(store: &Store, call: &Call, KeyName { name }: KeyName) -> Result<Key> {
    let key = Key { name: clean_name(&name)?, ..find(store, call)? };
    store.run("UPDATE keys SET name = ? WHERE id = ?", &[&key.name, &key.id]).map(|()| key)
}

fn revoke(store: &Store, call: &Call, _: Nothing) -> Result<Done> {
    store.run("DELETE FROM keys WHERE id = ?", &[&find(store, call)?.id]).map(|()| Done)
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
