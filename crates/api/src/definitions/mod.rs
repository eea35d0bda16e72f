//! What a workspace defines: flows, agents, tools and the rest. Each is a file, kept as it was
//! written, beside a summary for lists and the links to whatever it names.

/// The paths and operation names of a kind of file.
macro_rules! routes {
    ($folder:literal, $one:literal, $many:literal) => {
        $crate::definitions::Routes {
            folder: concat!("/v1/", $folder),
            file: concat!("/v1/", $folder, "/{", $one, "}"),
            param: $one,
            list: concat!("list_", $many),
            get: concat!("get_", $one),
            save: concat!("save_", $one),
            delete: concat!("delete_", $one),
        }
    };
}

mod agents;
mod channels;
mod flows;
mod links;
mod routes;
mod scenarios;
mod secrets;
mod settings;
mod skills;
mod store;
mod tools;
mod tree;
mod uploads;

use std::fmt;

use cauce_locale::{Phrase, phrase};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(crate) use agents::Agents;
pub use flows::Study;
pub(crate) use links::{Link, Reference};
pub(crate) use routes::{Routes, Saved, crud};
pub use settings::WorkspaceSettings;
pub(crate) use store::Blob;
pub(crate) use tree::Tree;

use crate::access::name_of;
use crate::errand::runner;
use crate::{Call, Cell, MediaJob, Operation, Param, Permission, Problem, Result, Shape, Store};

pub(crate) fn operations() -> impl Iterator<Item = Operation> {
    let groups = [
        flows::operations(),
        agents::operations(),
        tools::operations(),
        secrets::operations(),
        skills::operations(),
        uploads::operations(),
        channels::operations(),
        scenarios::operations(),
        settings::operations(),
    ];
    groups.into_iter().flatten()
}

pub(crate) fn errands() -> Vec<crate::errand::Runner> {
    vec![
        runner::<flows::LoadStudy>(),
        runner::<flows::LoadTopics>(),
        runner::<scenarios::AddTest>(),
    ]
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum FileKind {
    Flow,
    Agent,
    Tool,
    Skill,
    Knowledge,
    Dataset,
    Channel,
    Test,
    Secret,
    Settings,
}

impl FileKind {
    pub fn not_found(self, id: &str) -> Problem {
        Problem::not_found(phrase!("there is no {}", "no existe {}", self.named(id)))
    }

    /// A file in a sentence. Spanish has the article too, since it depends on the noun.
    pub fn named(self, id: &str) -> Phrase {
        let noun = match self {
            Self::Flow => "el flujo",
            Self::Agent => "el agente",
            Self::Tool => "la herramienta",
            Self::Skill => "la skill",
            Self::Knowledge => "el documento",
            Self::Dataset => "la tabla",
            Self::Channel => "el canal",
            Self::Test => "la prueba",
            Self::Secret => "el secreto",
            Self::Settings => return phrase!("settings file", "la configuración"),
        };
        phrase!("{self} `{id}`", "{noun} `{id}`")
    }
}

impl fmt::Display for FileKind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&name_of(self))
    }
}

impl Param for FileKind {
    fn cell(&self) -> Cell {
        Cell::Text(self.to_string())
    }
}

/// A kind of file. Listing, reading, saving and deleting follow from it: see [`crud`].
pub(crate) trait Kind: 'static {
    const KIND: FileKind;
    const ROUTES: Routes;
    const SHAPE: Shape;
    const LARGEST: usize = 1 << 20;
    /// What it takes to read, to save and to delete one.
    const PERMISSIONS: [Permission; 3] = [Permission::Read, Permission::Write, Permission::Write];
    /// How the media module turns it into text, unless it is text already.
    const MEDIA: Option<MediaJob> = None;

    /// What its list shows.
    type Summary: Serialize + DeserializeOwned + JsonSchema;

    /// Refuses a file that cannot be used.
    fn inspect(id: &str, text: &str) -> Result<(Self::Summary, Vec<Link>)>;

    /// Fills in the part of a summary that changes while the file does not.
    fn refresh(_: &Store, _: &Call, _id: &str, _: &mut Self::Summary) -> Result<()> {
        Ok(())
    }

    /// Refuses a save that the route's permission alone cannot rule out.
    fn authorize(_: &Store, _: &Call, _id: &str) -> Result<()> {
        Ok(())
    }

    /// Runs in the transaction that saved the file, which it can still fail.
    fn saved(_: &Store, _: &Call, _: &mut Saved) -> Result<()> {
        Ok(())
    }

    /// Runs in the transaction that deleted the file, which it can still fail.
    fn deleted(_: &Store, _: &Call, _id: &str) -> Result<()> {
        Ok(())
    }
}

fn require_same_id(in_path: &str, in_file: &str) -> Result<()> {
    match in_path == in_file {
        true => Ok(()),
        false => Err(Problem::invalid(phrase!(
            "the file's `id` is `{in_file}`, but it is being saved as `{in_path}`",
            "el `id` del archivo es `{in_file}`, pero se está guardando como `{in_path}`"
        ))),
    }
}
