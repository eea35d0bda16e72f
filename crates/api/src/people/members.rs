//! A workspace's people and their roles.

use cauce_locale::phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::accounts::{Person, SetMembership};
use super::invitations;
use crate::access::name_of;
use crate::errand::Errand;
use crate::{
    Actor, Call, Context, Done, Nothing, Operation, Page, Paging, Permission, Problem, Result,
    Role, Store,
};

pub fn operations() -> Vec<Operation> {
    const MEMBER: &str = "/v1/members/{member}";
    vec![
        Operation::get("/v1/members", "list_members", Permission::Read)
            .about("Lists the workspace's people.")
            .in_workspace(list),
        Operation::get(MEMBER, "get_member", Permission::Read)
            .about("Gives one person.")
            .in_workspace(|store, call, Nothing| find(store, call.param("member"))),
        Operation::put(MEMBER, "change_role", Permission::Admin)
            .about("Changes a person's role. Only an owner appoints or demotes an owner.")
            .in_workspace(change_role),
        Operation::delete(MEMBER, "remove_member", Permission::Admin)
            .about("Removes a person. Their keys, connectors and open invitations stop working.")
            .run(remove),
    ]
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Member {
    pub id: String,
    pub email: String,
    pub name: String,
    role: Role,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewRole {
    role: Role,
}

fn list(store: &Store, _: &Call, paging: Paging) -> Result<Page<Member>> {
    let members = store.all(
        "SELECT id, email, name, role FROM members WHERE email > ? ORDER BY email LIMIT ?",
        &[&paging.cursor(), &paging.rows()],
    )?;
    Ok(Page::new(members, &paging, |member: &Member| member.email.clone()))
}

pub fn find(store: &Store, id: &str) -> Result<Member> {
    let member = store.first("SELECT id, email, name, role FROM members WHERE id = ?", &[&id])?;
    member.ok_or_else(|| {
        Problem::not_found(phrase!("there is no member `{id}`", "no existe el miembro `{id}`"))
    })
}

/// Lets `actor` take a member's role away.
fn demote(store: &Store, actor: &Actor, member: &Member) -> Result<()> {
    actor.require_role(member.role)?;
    let other_owner = "SELECT 1 FROM members WHERE role = 'owner' AND id != ?";
    if member.role == Role::Owner && !store.any(other_owner, &[&member.id])? {
        return Err(Problem::new(
            409,
            "last_owner",
            phrase!("appoint another owner first", "nombra antes a otro propietario"),
        ));
    }
    store.run("DELETE FROM invitations WHERE person = ?", &[&member.id])
}

fn change_role(store: &Store, call: &Call, NewRole { role }: NewRole) -> Result<Member> {
    let member = find(store, call.param("member"))?;
    call.actor.require_role(role)?;
    if role < member.role {
        demote(store, &call.actor, &member)?;
    }
    store.run("UPDATE members SET role = ? WHERE id = ?", &[&name_of(role), &member.id])?;
    Ok(Member { role, ..member })
}

async fn remove(context: Context, _: Nothing) -> Result<Done> {
    let account = context.param("member").to_owned();
    context
        .workspace()
        .ask(&Remove { actor: context.actor.clone(), member: account.clone() })
        .await?;
    let left =
        SetMembership { account, workspace: context.actor.workspace.clone(), is_member: false };
    context.ask_directory(&left).await.map(|()| Done)
}

#[derive(Serialize, Deserialize)]
pub struct Remove {
    actor: Actor,
    member: String,
}

impl Errand for Remove {
    type Answer = ();

    fn run(self, store: &Store) -> Result<()> {
        demote(store, &self.actor, &find(store, &self.member)?)?;
        store.run("DELETE FROM keys WHERE person = ?", &[&self.member])?;
        store.run("DELETE FROM shares WHERE member = ?", &[&self.member])?;
        store.run("DELETE FROM members WHERE id = ?", &[&self.member])
    }
}

/// Adds a person with the role of an invitation, given by its hash, or else as an owner.
pub async fn join(
    context: &Context,
    workspace: &str,
    person: &Person,
    invitation: Option<String>,
) -> Result<()> {
    // The directory goes first: a pointer to no member is harmless, and the step can be retried.
    let joined = SetMembership {
        account: person.id.clone(),
        workspace: workspace.to_owned(),
        is_member: true,
    };
    context.ask_directory(&joined).await?;
    let workspace = context.workspace_of(workspace);
    workspace.ask(&Join { person: person.clone(), invitation }).await
}

#[derive(Serialize, Deserialize)]
pub struct Join {
    person: Person,
    invitation: Option<String>,
}

impl Errand for Join {
    type Answer = ();

    fn run(self, store: &Store) -> Result<()> {
        let role =
            self.invitation.map_or(Ok(Role::Owner), |hash| invitations::spend(store, &hash))?;
        let Person { id, email, name } = self.person;
        store.run(
            "INSERT OR IGNORE INTO members VALUES (?, ?, ?, ?)",
            &[&id, &email, &name, &name_of(role)],
        )
    }
}
