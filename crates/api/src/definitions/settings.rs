//! What holds for the whole workspace.

use std::collections::HashSet;

use cauce_agent::SecretUse;
use cauce_channel::standard_webhooks::{Key, Subscription};
use cauce_locale::phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::routes::File;
use super::{FileKind, Kind, Link, Routes};
use crate::{Call, Nothing, Operation, Permission, Problem, Result, Schemas, Shape, Store};

const ID: &str = "workspace";
const MOST_WEBHOOKS: usize = 10;
const MOST_RETENTION_DAYS: u32 = 36_500;

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::get("/v1/settings", "get_settings", Permission::Read)
            .about("Gives the workspace's settings.")
            .in_workspace(|store, _, Nothing| stored(store)),
        Operation::put("/v1/settings", "save_settings", Permission::Admin)
            .about("Replaces the workspace's settings.")
            .conditional()
            .in_workspace(save),
    ]
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct WorkspaceSettings {
    /// Conversations are erased this many days after their last message. Null keeps them.
    #[schemars(range(min = 1, max = MOST_RETENTION_DAYS))]
    pub retention_days: Option<u32>,
    /// Addresses that are told of tickets and finished runs, by Standard Webhooks.
    #[schemars(length(max = MOST_WEBHOOKS))]
    pub webhooks: Vec<Subscription>,
}

impl Kind for WorkspaceSettings {
    const KIND: FileKind = FileKind::Settings;
    const ROUTES: Routes = routes!("settings", "settings", "settings");
    const SHAPE: Shape = Shape::File(Schemas::of::<Self>());

    type Summary = ();

    fn inspect(_: &str, text: &str) -> Result<((), Vec<Link>)> {
        let settings: Self = cauce_json::read_file(text)?;
        if settings.retention_days.is_some_and(|days| !(1..=MOST_RETENTION_DAYS).contains(&days)) {
            let detail = phrase!(
                "`retentionDays` must be from 1 to {MOST_RETENTION_DAYS}, or null",
                "`retentionDays` debe estar entre 1 y {MOST_RETENTION_DAYS}, o ser null"
            );
            return Err(Problem::invalid(detail));
        }
        let urls: HashSet<_> = settings.webhooks.iter().map(|webhook| &webhook.url).collect();
        if urls.len() < settings.webhooks.len() || urls.len() > MOST_WEBHOOKS {
            let detail = phrase!(
                "`webhooks` takes up to {MOST_WEBHOOKS} different addresses",
                "`webhooks` admite hasta {MOST_WEBHOOKS} direcciones, todas distintas"
            );
            return Err(Problem::invalid(detail));
        }
        let link = |it: &Subscription| {
            Link::from(SecretUse { secret: it.secret.name().to_owned(), origin: it.origin() })
        };
        Ok(((), settings.webhooks.iter().map(link).collect()))
    }
}

fn save(
    store: &Store,
    call: &Call,
    settings: WorkspaceSettings,
) -> Result<File<WorkspaceSettings>> {
    let secrets = store.secrets()?;
    for name in settings.webhooks.iter().map(|webhook| webhook.secret.name()) {
        let value = secrets.iter().find(|(other, _)| other == name).map(|(_, value)| value);
        let value = value.ok_or_else(|| {
            Problem::invalid(phrase!(
                "save the secret `{name}` first",
                "guarda primero el secreto `{name}`"
            ))
        })?;
        Key::parse(value).map_err(|error| {
            Problem::invalid(phrase!("`{name}` will not do: {error}", "`{name}` no sirve: {error}"))
        })?;
    }
    // The defaults have a tag too, which must match until they are first changed.
    if store.find_etag(FileKind::Settings, ID)?.is_none() {
        store.overwrite::<WorkspaceSettings>(call, ID, &stored(store)?.bytes)?;
    }
    let file = file(&settings)?;
    store.save::<WorkspaceSettings>(call, ID, &file.bytes).map(|_| file)
}

fn stored(store: &Store) -> Result<File<WorkspaceSettings>> {
    match store.find_etag(FileKind::Settings, ID)? {
        Some(_) => Ok(File::tagged(store.text(FileKind::Settings, ID)?.into())),
        None => file(&WorkspaceSettings::default()),
    }
}

fn file(settings: &WorkspaceSettings) -> Result<File<WorkspaceSettings>> {
    Ok(File::tagged(serde_json::to_vec(settings)?))
}

impl Store {
    pub fn settings(&self) -> Result<WorkspaceSettings> {
        Ok(serde_json::from_slice(&stored(self)?.bytes)?)
    }
}
