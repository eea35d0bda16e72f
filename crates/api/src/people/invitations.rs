//! Invitations: links that work once, which an admin sends by any means.

use cauce_locale::phrase;
use jiff::SignedDuration;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::sessions::{self, Credentials, TRIES_PER_MINUTE, WithCookie};
use super::{clean_email, members};
use crate::access::name_of;
use crate::errand::Errand;
use crate::{
    Call, Context, Created, Done, Nothing, Operation, Page, Paging, Permission, Problem, Result,
    Role, Store, token,
};

const LIFE: SignedDuration = SignedDuration::from_hours(7 * 24);

pub fn operations() -> Vec<Operation> {
    const INVITATION: &str = "/v1/invitations/{invitation}";
    vec![
        Operation::get("/v1/invitations", "list_invitations", Permission::Admin)
            .about("Lists the open invitations.")
            .in_workspace(list),
        Operation::post("/v1/invitations", "invite", Permission::Admin)
            .about("Invites a person. The link is shown only now and lasts seven days; no email is sent. It replaces any other to that address.")
            .in_workspace(invite),
        Operation::get(INVITATION, "get_invitation", Permission::Admin)
            .about("Gives an open invitation, without its link.")
            .in_workspace(|store, call, Nothing| find(store, call)),
        Operation::delete(INVITATION, "cancel_invitation", Permission::Admin)
            .about("Cancels an invitation.")
            .in_workspace(cancel),
        Operation::post("/v1/invitations/accept", "accept_invitation", Permission::Public)
            .about("Accepts an invitation and signs in. Someone who has an account gives its password.")
            .per_minute(TRIES_PER_MINUTE)
            .run(accept),
    ]
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Invitation {
    id: String,
    email: String,
    role: Role,
    expires_at: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewInvitation {
    email: String,
    role: Role,
}

#[derive(Serialize, JsonSchema)]
struct InvitationLink {
    #[serde(flatten)]
    invitation: Invitation,
    token: String,
    url: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Acceptance {
    token: String,
    /// For a new account.
    name: Option<String>,
    password: String,
}

fn list(store: &Store, _: &Call, paging: Paging) -> Result<Page<Invitation>> {
    let invitations = store.all(
        "SELECT id, email, role, expires_at FROM invitations
         WHERE expires_at > ? AND email > ? ORDER BY email LIMIT ?",
        &[&store.now(), &paging.cursor(), &paging.rows()],
    )?;
    Ok(Page::new(invitations, &paging, |invitation: &Invitation| invitation.email.clone()))
}

fn invite(store: &Store, call: &Call, new: NewInvitation) -> Result<Created<InvitationLink>> {
    call.actor.require_role(new.role)?;
    let (host, email) = (&*store.host, clean_email(&new.email)?);
    if store.any("SELECT 1 FROM members WHERE email = ?", &[&email])? {
        return Err(Problem::conflict(phrase!(
            "{email} is already a member",
            "{email} ya es miembro"
        )));
    }
    store.run(
        "DELETE FROM invitations WHERE email = ? OR expires_at < ?",
        &[&email, &store.now()],
    )?;
    let token = token::for_workspace(host, &store.workspace);
    let invitation = store.one(
        "INSERT INTO invitations VALUES (?, ?, ?, ?, ?, ?) RETURNING id, email, role, expires_at",
        &[
            &token::id(host),
            &email,
            &name_of(new.role),
            &store.after(LIFE),
            &token::hash(&token),
            &call.actor.person,
        ],
    )?;
    let url = format!("{}/#/invitation/{token}", call.origin_on(host));
    Ok(Created(InvitationLink { invitation, token, url }))
}

fn find(store: &Store, call: &Call) -> Result<Invitation> {
    let id = call.param("invitation");
    let query =
        "SELECT id, email, role, expires_at FROM invitations WHERE id = ? AND expires_at > ?";
    store.first(query, &[&id, &store.now()])?.ok_or_else(|| {
        Problem::not_found(phrase!(
            "there is no invitation `{id}`",
            "no existe la invitación `{id}`"
        ))
    })
}

fn cancel(store: &Store, call: &Call, _: Nothing) -> Result<Done> {
    store.run("DELETE FROM invitations WHERE id = ?", &[&find(store, call)?.id]).map(|()| Done)
}

fn closed() -> Problem {
    Problem::not_found(phrase!(
        "this invitation was used, cancelled or has expired; ask for another",
        "esta invitación ya se usó, se canceló o venció; pide otra"
    ))
}

async fn accept(context: Context, acceptance: Acceptance) -> Result<WithCookie> {
    let id = token::workspace_of(&acceptance.token).ok_or_else(closed)?;
    let hash = token::hash(&acceptance.token);
    let email = context.workspace_of(id).ask(&FindInvitation(hash.clone())).await?;
    let credentials = Credentials { email, password: acceptance.password };
    let person =
        sessions::prove_or_register(&context, &credentials, acceptance.name.as_deref()).await?;
    members::join(&context, id, &person, Some(hash)).await?;
    sessions::open(&context, person).await
}

/// Gives the email that the invitation with this hash is for.
#[derive(Serialize, Deserialize)]
pub struct FindInvitation(String);

impl Errand for FindInvitation {
    type Answer = String;

    fn run(self, store: &Store) -> Result<String> {
        let query = "SELECT email FROM invitations WHERE hash = ? AND expires_at > ?";
        store.first(query, &[&self.0, &store.now()])?.ok_or_else(closed)
    }
}

pub fn spend(store: &Store, hash: &str) -> Result<Role> {
    store
        .first("DELETE FROM invitations WHERE hash = ? RETURNING role", &[&hash])?
        .ok_or_else(closed)
}
