//! A workspace in a folder.

use std::{
    collections::{BTreeMap, HashMap},
    env, fs,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
    time::SystemTime,
};

use anyhow::{Context, Result, ensure};
use cauce_json::{Json, Values};
use cauce_media::{Dataset, read_table};

const KINDS: [(&str, &[&str]); 5] = [
    ("agents", &["json"]),
    ("flows", &["json"]),
    ("tools", &["json"]),
    ("skills", &["md"]),
    ("knowledge", &["md", "markdown", "txt", "pdf"]),
];

pub struct Folder {
    root: PathBuf,
    /// Each with the time of the file that it was read from.
    datasets: Mutex<HashMap<PathBuf, (SystemTime, Arc<Dataset>)>>,
}

impl Folder {
    pub fn new(root: PathBuf) -> Self {
        Self { root, datasets: Mutex::default() }
    }

    /// The files, with the variables of the environment that they name as secrets, and a version.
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
                ensure!(extension != "pdf", "{kind}/{file}: PDFs need a server: use --server");
                let text = fs::read_to_string(&path)
                    .with_context(|| format!("cannot read {kind}/{file} as UTF-8 text"))?;
                let name = match kind {
                    "knowledge" => format!("{kind}/{file}"),
                    _ => format!("{kind}/{stem}.{extension}"),
                };
                files.insert(name, text);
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
        let table = self.dataset(path).with_context(|| format!("cannot read `{dataset}`"))?;
        Ok(table.look_up(Json::parse(params)?.view())?.to_string())
    }

    fn dataset(&self, path: PathBuf) -> Result<Arc<Dataset>> {
        let changed_at = fs::metadata(&path)?.modified()?;
        let mut datasets = self.datasets.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, known)) = datasets.get(&path).filter(|(at, _)| *at == changed_at) {
            return Ok(known.clone());
        }
        let dataset = Arc::new(Dataset::from(read_table(&fs::read(&path)?)?));
        datasets.insert(path, (changed_at, dataset.clone()));
        Ok(dataset)
    }

    fn files(&self, kind: &str) -> impl Iterator<Item = PathBuf> {
        fs::read_dir(self.root.join(kind)).into_iter().flatten().flatten().map(|entry| entry.path())
    }
}
