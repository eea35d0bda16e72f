//! Works out who a request is from.

use std::collections::BTreeMap;
use std::rc::Rc;

use cauce_locale::phrase;
use serde::{Deserialize, Serialize};

use super::keys::Reach;
use super::sessions;
use crate::errand::Errand;
use crate::{Access, Actor, Api, Host, Problem, Request, Result, Role, Scope, Store, token};

const WRONG_KEYS_A_MINUTE: u32 = 60;

/// `may_be_cached` keeps turns away from the workspace, at the price of honouring a revoked key
/// for a few seconds.
pub async fn authenticate(
    api: &Rc<Api>,
    host: &Rc<dyn Host>,
    request: &Request,
    may_be_cached: bool,
) -> Result<Actor> {
    match bearer(request) {
        Some(key) => by_key(api, host, request, key, None, may_be_cached).await,
        None => by_session(api, host, request).await,
    }
}

pub fn bearer(request: &Request) -> Option<&str> {
    let (scheme, key) = request.header("authorization")?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| key.trim())
}

/// Compares hashes, so that timing tells nothing of the key.
pub fn is_operator_key(host: &dyn Host, key: &str) -> bool {
    let expected = host.settings().api_key.as_deref().filter(|key| !key.is_empty());
    expected.is_some_and(|expected| token::hash(expected) == token::hash(key))
}

/// An OAuth token is good only at the `resource` it was granted for.
///
/// Our own keys cannot be guessed, so they work even from an address that sends wrong ones. The
/// operator's may be weak: there, it works only if it has before.
pub async fn by_key(
    api: &Rc<Api>,
    host: &Rc<dyn Host>,
    request: &Request,
    key: &str,
    resource: Option<String>,
    may_be_cached: bool,
) -> Result<Actor> {
    let (address, now) = (&request.address, host.now());
    let wrong_keys = || format!("wrong keys {address}");
    if is_operator_key(&**host, key) {
        let mut known = api.caches.operator_addresses.borrow_mut();
        if !known.contains(address) {
            api.limiter.check(&wrong_keys(), WRONG_KEYS_A_MINUTE, now)?;
            known.insert(address.clone());
        }
        return Ok(Actor::operator());
    }
    let load = async |_| look_up(api, host, key, resource).await;
    let found = match may_be_cached {
        true => api.caches.actors.get(&token::hash(key), now, load).await,
        false => load(None).await,
    };
    if found.as_ref().is_err_and(|problem| problem.status == 401) {
        api.limiter.count(&wrong_keys(), WRONG_KEYS_A_MINUTE, now)?;
    }
    found
}

async fn look_up(
    api: &Rc<Api>,
    host: &Rc<dyn Host>,
    key: &str,
    resource: Option<String>,
) -> Result<Actor> {
    let refused = || {
        Problem::unauthorized(phrase!(
            "this key is unknown, expired or revoked",
            "esta clave no existe, venció o fue revocada"
        ))
    };
    let workspace = api.workspace(host.clone(), token::workspace_of(key).ok_or_else(refused)?);
    if !workspace.exists().await? {
        return Err(refused());
    }
    workspace.ask(&Identify::Key { hash: token::hash(key), resource }).await?.ok_or_else(refused)
}

async fn by_session(api: &Rc<Api>, host: &Rc<dyn Host>, request: &Request) -> Result<Actor> {
    let Some(account) = sessions::current(&**host, request).await? else {
        return Err(Problem::unauthorized(phrase!(
            "sign in, or send `Authorization: Bearer KEY`",
            "inicia sesión, o envía `Authorization: Bearer CLAVE`"
        )));
    };
    sessions::require_same_origin(&**host, request)?;
    let refused = || {
        Problem::new(
            403,
            "not_a_member",
            phrase!(
                "you are not a member of this workspace",
                "no eres miembro de este espacio de trabajo"
            ),
        )
    };
    let chosen = request.header("cauce-workspace").filter(|id| !id.is_empty());
    let mut joined = account.workspaces.iter().map(|(id, _)| id.as_str());
    let id = joined.find(|id| chosen.is_none_or(|chosen| chosen == *id)).ok_or_else(refused)?;
    api.workspace(host.clone(), id)
        .ask(&Identify::Member(account.person.id))
        .await?
        .ok_or_else(refused)
}

#[derive(Serialize, Deserialize)]
pub enum Identify {
    Key { hash: String, resource: Option<String> },
    Member(String),
}

impl Errand for Identify {
    type Answer = Option<Actor>;

    fn run(self, store: &Store) -> Result<Option<Actor>> {
        match self {
            Self::Key { hash, resource } => key(store, &hash, resource),
            Self::Member(id) => member(store, &id),
        }
    }
}

fn member(store: &Store, id: &str) -> Result<Option<Actor>> {
    let Some((name, role)) = store.first("SELECT name, role FROM members WHERE id = ?", &[&id])?
    else {
        return Ok(None);
    };
    let shares: Vec<(String, Access)> =
        store.all("SELECT agent, access FROM shares WHERE member = ?", &[&id])?;
    Ok(Some(Actor {
        workspace: store.workspace.clone(),
        name,
        person: Some(id.to_owned()),
        role,
        scopes: Scope::ALL.into_iter().filter(|scope| *scope != Scope::Voice).collect(),
        shares: (role < Role::Admin).then(|| shares.into_iter().collect()),
    }))
}

/// A key never does more than its person can do today.
fn key(store: &Store, hash: &str, resource: Option<String>) -> Result<Option<Actor>> {
    let found: Option<(String, Option<String>, Role, String)> = store.first(
        "SELECT name, person, role, reach FROM keys WHERE hash = ?
         AND (expires_at IS NULL OR expires_at > ?) AND (resource IS NULL OR resource = ?)",
        &[&hash, &store.now(), &resource],
    )?;
    let Some((name, person, role, reach)) = found else { return Ok(None) };
    let Reach { scopes, agents } = serde_json::from_str(&reach)?;
    let holder = match &person {
        Some(id) => member(store, id)?,
        None => Some(Actor { workspace: store.workspace.clone(), role, ..Actor::default() }),
    };
    Ok(holder.map(|holder| {
        let chosen = agents.map(|agents| -> BTreeMap<_, _> {
            agents
                .into_iter()
                .filter_map(|agent| holder.access(&agent).map(|access| (agent, access)))
                .collect()
        });
        let name = if person.is_some() { format!("{} ({name})", holder.name) } else { name };
        Actor { name, scopes, shares: chosen.or(holder.shares), ..holder }
    }))
}
