//! The agents that are shared with each person.

use cauce_locale::phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::members::{self, Member};
use crate::access::name_of;
use crate::definitions::FileKind;
use crate::{
    Access, Call, Done, Nothing, Operation, Page, Paging, Permission, Problem, Result, Store,
};

pub fn operations() -> Vec<Operation> {
    const SHARE: &str = "/v1/agents/{agent}/shares/{member}";
    vec![
        Operation::get("/v1/agents/{agent}/shares", "list_shares", Permission::ReadAgent)
            .about("Lists who an agent is shared with. Admins and owners need no share.")
            .in_workspace(list),
        Operation::get(SHARE, "get_share", Permission::ReadAgent)
            .about("Tells how an agent is shared with one person.")
            .in_workspace(get),
        Operation::put(SHARE, "share_agent", Permission::WriteAgent)
            .about("Shares an agent with a person. That covers its settings, links, subagents, conversations and calls.")
            .in_workspace(share),
        Operation::delete(SHARE, "unshare_agent", Permission::WriteAgent)
            .about("Stops sharing an agent with a person.")
            .in_workspace(unshare),
    ]
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Share {
    member: String,
    email: String,
    name: String,
    access: Access,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewShare {
    access: Access,
}

fn require_agent<'a>(store: &Store, call: &'a Call) -> Result<&'a str> {
    let agent = call.param("agent");
    store.etag(FileKind::Agent, agent).map(|_| agent)
}

fn list(store: &Store, call: &Call, paging: Paging) -> Result<Page<Share>> {
    let shares = store.all(
        "SELECT id, email, name, access FROM shares JOIN members ON id = member
         WHERE agent = ? AND email > ? ORDER BY email LIMIT ?",
        &[&require_agent(store, call)?, &paging.cursor(), &paging.rows()],
    )?;
    Ok(Page::new(shares, &paging, |share: &Share| share.email.clone()))
}

fn get(store: &Store, call: &Call, _: Nothing) -> Result<Share> {
    let agent = require_agent(store, call)?;
    let Member { id, email, name, .. } = members::find(store, call.param("member"))?;
    let query = "SELECT access FROM shares WHERE member = ? AND agent = ?";
    let access = store.first(query, &[&id, &agent])?.ok_or_else(|| {
        Problem::not_found(phrase!(
            "the agent `{agent}` is not shared with {email}",
            "el agente `{agent}` no está compartido con {email}"
        ))
    })?;
    Ok(Share { member: id, email, name, access })
}

fn share(store: &Store, call: &Call, NewShare { access }: NewShare) -> Result<Share> {
    let agent = require_agent(store, call)?;
    let Member { id, email, name, .. } = members::find(store, call.param("member"))?;
    store.run("REPLACE INTO shares VALUES (?, ?, ?)", &[&id, &agent, &name_of(access)])?;
    Ok(Share { member: id, email, name, access })
}

fn unshare(store: &Store, call: &Call, _: Nothing) -> Result<Done> {
    let (agent, member) = (require_agent(store, call)?, call.param("member"));
    store
        .run("DELETE FROM shares WHERE member = ? AND agent = ?", &[&member, &agent])
        .map(|()| Done)
}
