//! A workspace in a folder.

use std::{
    collections::{BTreeMap, HashMap},
    env, fs,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
    time::SystemTime,
};

use anyhow::{Context, Result};
use cauce_json::{Json, Values};
use cauce_media::{Dataset, MediaError, read_document, read_table};

const KINDS: [(&str, &[&str]); 5] = [
    ("agents", &["json"]),
    ("flows", &["json"]),
    ("tools", &["json"]),
    ("skills", &["md"]),
    ("knowledge", &["md", "markdown", "txt", "pdf"]),
];

pub struct Folder {
    root: PathBuf,
    datasets: Parsed<Dataset>,
    documents: Parsed<String>,
}

/// What was slow to read out of files, each with the time of the file that it was read from.
struct Parsed<T>(Mutex<HashMap<PathBuf, (SystemTime, Outcome<T>)>>);

/// A failure is kept too, or a bad PDF would be read again at every look at the folder.
type Outcome<T> = Result<Arc<T>, MediaError>;

impl<T> Parsed<T> {
    fn get(&self, path: PathBuf, read: impl Fn(&[u8]) -> Result<T, MediaError>) -> Result<Arc<T>> {
        let changed_at = fs::metadata(&path)?.modified()?;
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, known)) = all.get(&path).filter(|(at, _)| *at == changed_at) {
            return Ok(known.clone()?);
        }
        let parsed = read(&fs::read(&path)?).map(Arc::new);
        all.insert(path, (changed_at, parsed.clone()));
        Ok(parsed?)
    }
}

impl Folder {
    pub fn new(root: PathBuf) -> Self {
        Self { root, datasets: Parsed(Mutex::default()), documents: Parsed(Mutex::default()) }
    }

    /// The files, with the variables of the environment that they name as secrets, and a version.
    /// It may take seconds, if a PDF has changed.
    pub fn workspace(&self) -> Result<(Values, String)> {
        let agents = self.root.join("agents");
        fs::read_dir(&agents).with_context(|| format!("cannot read {}", agents.display()))?;
        let mut files = BTreeMap::new();
        for (kind, extensions) in KINDS {
            for path in self.files(kind) {
                let file = path.file_name().unwrap_or_default().to_string_lossy();
                let (stem, extension) = file.rsplit_once('.').unwrap_or_default();
                let extension = extension.to_lowercase();
                if file.starts_with(['.', '~']) || !extensions.contains(&&*extension) {
                    continue;
                }
                let text = self.documents.get(path.clone(), read_document);
                let text = text.with_context(|| format!("cannot read {kind}/{file}"))?;
                let name = match kind {
                    "knowledge" => format!("{kind}/{file}"),
                    _ => format!("{kind}/{stem}.{extension}"),
                };
                files.insert(name, String::clone(&text));
            }
        }
        let marked = files.values().flat_map(|text| text.split("secrets.").skip(1));
        let names =
            marked.filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next());
        let secrets: BTreeMap<_, _> =
            names.filter_map(|name| Some((name, env::var(name).ok()?))).collect();
        let version = BuildHasherDefault::<DefaultHasher>::new().hash_one(&files).to_string();
        let parts = [("files".into(), Json::of(&files)), ("secrets".into(), Json::of(&secrets))];
        Ok((parts.into(), version))
    }

    /// The matching rows of a table in `data/`. It may take seconds, if the file has changed.
    pub fn look_up(&self, dataset: &str, params: String) -> Result<String> {
        let is_named =
            |path: &PathBuf| [path.file_stem(), path.file_name()].contains(&Some(dataset.as_ref()));
        let path = self.files("data").filter(is_named).min();
        let path = path.with_context(|| format!("data/ has no `{dataset}`"))?;
        let table = self.datasets.get(path, |file| read_table(file).map(Dataset::from));
        let table = table.with_context(|| format!("cannot read `{dataset}`"))?;
        Ok(table.look_up(Json::parse(params)?.view())?.to_string())
    }

    fn files(&self, kind: &str) -> impl Iterator<Item = PathBuf> {
        fs::read_dir(self.root.join(kind)).into_iter().flatten().flatten().map(|entry| entry.path())
    }
}
