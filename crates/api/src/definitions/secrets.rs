//! Secrets: written and never read back, encrypted at rest, and sent only where they are known to go.

use cauce_locale::phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::routes::{Filter, Item, items};
use super::{Blob, FileKind, Reference};
use crate::{
    Actor, Call, Done, Nothing, Operation, Page, Permission, Problem, Result, Store, Vault, token,
};

const LONGEST_VALUE: usize = 16 << 10;

pub fn operations() -> Vec<Operation> {
    const SECRET: &str = "/v1/secrets/{secret}";
    vec![
        Operation::get("/v1/secrets", "list_secrets", Permission::Read)
            .about("Lists the secrets' names and where each is sent. Values are never given back.")
            .in_workspace(list),
        Operation::get(SECRET, "get_secret", Permission::Read)
            .about("Tells when a secret was set, what names it and where it is sent.")
            .in_workspace(get),
        Operation::put(SECRET, "save_secret", Permission::Write)
            .about("Sets a secret. Tools, models and channels name it as `{{secrets.NAME}}`.")
            .in_workspace(save),
        Operation::delete(SECRET, "delete_secret", Permission::Write)
            .about("Deletes a secret that nothing uses.")
            .in_workspace(delete),
    ]
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Secret")]
struct Summary {
    /// The servers that it is sent to.
    origins: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SecretValue {
    value: String,
}

fn list(store: &Store, call: &Call, filter: Filter) -> Result<Page<Item<Summary>>> {
    items(store, call, FileKind::Secret, filter)?.try_map(|mut item: Item<Summary>| {
        item.summary.origins = store.origins(&item.id)?;
        item.summary.origins.retain(|origin| !origin.is_empty());
        Ok(item)
    })
}

fn get(store: &Store, call: &Call, _: Nothing) -> Result<Item<Summary>> {
    let name = call.param("secret");
    let found = list(store, call, Filter::only(name))?.items.pop();
    found.ok_or_else(|| FileKind::Secret.not_found(name))
}

fn save(store: &Store, call: &Call, SecretValue { value }: SecretValue) -> Result<Done> {
    let name = call.param("secret");
    if value.trim().is_empty() || value.len() > LONGEST_VALUE {
        return Err(Problem::invalid(phrase!(
            "`value` must have 1 to {LONGEST_VALUE} bytes",
            "`value` debe ocupar de 1 a {LONGEST_VALUE} bytes"
        )));
    }
    store.admit(FileKind::Secret, name)?;
    store.require_keeper(&call.actor, name)?;
    let sealed = store.vault().seal(&*store.host, value.as_bytes())?;
    Blob::original(FileKind::Secret, name).write(store, &sealed)?;
    store.run("REPLACE INTO secret_authors VALUES (?, ?)", &[&name, &author(&call.actor)])?;
    // A hash of the value would let a reader test guesses at it.
    let etag = format!("\"{}\"", token::id(&*store.host));
    store.record(call, FileKind::Secret, name, &etag, &Summary::default()).map(|()| Done)
}

fn delete(store: &Store, call: &Call, _: Nothing) -> Result<Done> {
    let name = call.param("secret");
    store.delete(call, FileKind::Secret, name)?;
    store.run("DELETE FROM secret_authors WHERE secret = ?", &[&name]).map(|()| Done)
}

fn author(actor: &Actor) -> &str {
    actor.person.as_deref().unwrap_or(&actor.name)
}

impl Store {
    fn vault(&self) -> Vault {
        Vault::new(self.host.settings(), &self.workspace)
    }

    /// Every secret's name and value.
    pub(crate) fn secrets(&self) -> Result<Vec<(String, String)>> {
        let vault = self.vault();
        let open = |name: String| {
            let value = vault.open(&Blob::original(FileKind::Secret, &name).read(self)?)?;
            Ok((name, String::from_utf8(value).map_err(Problem::internal)?))
        };
        self.ids(FileKind::Secret)?.into_iter().map(open).collect()
    }

    fn origins(&self, secret: &str) -> Result<Vec<String>> {
        self.all(
            "SELECT DISTINCT origin FROM links WHERE target_kind = 'secret' AND target = ? ORDER BY 1",
            &[&secret],
        )
    }

    /// Only admins manage channels and webhooks, so only they set or reuse the secrets of those.
    fn require_keeper(&self, actor: &Actor, secret: &str) -> Result<()> {
        let is_reserved =
            |user: &Reference| matches!(user.kind, FileKind::Channel | FileKind::Settings);
        match self.users(FileKind::Secret, secret)?.iter().any(is_reserved)
            && !actor.may(Permission::Admin)
        {
            true => Err(Problem::forbidden(phrase!(
                "the secret `{secret}` belongs to a channel or webhook; that takes an \
                 administrator",
                "el secreto `{secret}` es de un canal o de un webhook; hace falta un administrador"
            ))),
            false => Ok(()),
        }
    }

    /// Whoever can point a secret at a server of their own can read it. So it goes only where it
    /// already goes, unless an admin says so, or it goes nowhere yet and its author does.
    pub(super) fn require_origin(&self, actor: &Actor, secret: &str, origin: &str) -> Result<()> {
        self.require_keeper(actor, secret)?;
        let origins = self.origins(secret)?;
        let by_another = "SELECT 1 FROM secret_authors WHERE secret = ? AND author != ?";
        let is_allowed = actor.may(Permission::Admin)
            || origins.iter().any(|known| known == origin)
            || (origins.is_empty() && !self.any(by_another, &[&secret, &author(actor)])?);
        is_allowed.then_some(()).ok_or_else(|| {
            let detail = phrase!(
                "sending the secret `{secret}` to {origin} takes an administrator",
                "para enviar el secreto `{secret}` a {origin} hace falta un administrador"
            );
            Problem::new(403, "new_origin", detail)
        })
    }
}
