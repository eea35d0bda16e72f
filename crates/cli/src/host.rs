//! The machine that `cauce` runs on, as an agent's host. One request is under way at a time.

use std::{
    cell::{Cell, RefCell},
    collections::{HashMap, hash_map::Entry},
    io::Read,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result};
use cauce_agent::{Decoded, Failure, File, Host, Network, Request, Response, async_trait};
use cauce_json::Json;
use cauce_locale::{Phrase, phrase};
use cauce_media::Dataset;
use jiff::{SignedDuration, Timestamp};
use ureq::{Agent, AsSendBody};

use crate::{diagnostic::Unreadable, files, http, output};

/// Past every limit of the agent's own, which then names the cause.
const MAX_BODY_BYTES: u64 = 17 << 20;

pub struct Machine {
    client: Agent,
    data: PathBuf,
    datasets: RefCell<HashMap<String, Dataset>>,
    journal: RefCell<HashMap<String, String>>,
    files: RefCell<HashMap<String, Vec<u8>>>,
    /// How far ahead of the real time its clock is.
    ahead: Cell<SignedDuration>,
}

impl Machine {
    pub fn new(root: &Path, network: Network) -> Self {
        Self {
            client: http::client_within(network),
            data: root.join("data"),
            datasets: RefCell::default(),
            journal: RefCell::default(),
            files: RefCell::default(),
            ahead: Cell::default(),
        }
    }

    pub fn skip_to(&self, time: Timestamp) {
        self.ahead.set(time.duration_since(Timestamp::now()));
    }

    pub fn keep(&self, media_type: &str, name: Option<&str>, bytes: Vec<u8>) -> File {
        let (id, size) = (format!("file-{}", self.files.borrow().len() + 1), bytes.len() as u64);
        self.files.borrow_mut().insert(id.clone(), bytes);
        File { id, media_type: media_type.to_owned(), name: name.map(String::from), size }
    }

    fn exchange(&self, request: Request) -> Result<Response> {
        let Request { method, url, headers, body, timeout_ms } = request;
        let head = ureq::http::Request::builder().method(&*method).uri(url);
        let head = headers.iter().fold(head, |head, (name, value)| head.header(name, value));
        let timeout = Duration::from_millis(timeout_ms.into());
        match &*method {
            "GET" | "DELETE" => self.run(head.body(())?, timeout),
            _ => self.run(head.body(body.0)?, timeout),
        }
    }

    fn run(
        &self,
        request: ureq::http::Request<impl AsSendBody>,
        timeout: Duration,
    ) -> Result<Response> {
        let request = self.client.configure_request(request).timeout_global(Some(timeout));
        let (head, body) = self.client.run(request.build())?.into_parts();
        let mut bytes = Vec::new();
        body.into_reader().take(MAX_BODY_BYTES).read_to_end(&mut bytes)?;
        let headers = head.headers.iter().map(|(name, value)| {
            (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into_owned())
        });
        Ok(Response::whole(head.status.as_u16(), headers.collect(), bytes))
    }

    fn read_dataset(&self, name: &str) -> Result<Dataset> {
        let is_named =
            |path: &PathBuf| [path.file_stem(), path.file_name()].contains(&Some(name.as_ref()));
        let path = files::inside(&self.data)?.into_iter().find(is_named);
        let path = path.with_context(|| format!("{} has no `{name}`", self.data.display()))?;
        let table = cauce_media::read_table(&files::bytes(&path)?);
        Ok(Dataset::from(table.with_context(|| Unreadable(path))?))
    }
}

fn failure(error: anyhow::Error) -> Failure {
    Failure(Phrase::of(format_args!("{error:#}")))
}

#[async_trait(?Send)]
impl Host for Machine {
    fn now(&self) -> Timestamp {
        Timestamp::now().checked_add(self.ahead.get()).unwrap_or(Timestamp::MAX)
    }

    async fn sleep(&self, milliseconds: u32) {
        std::thread::sleep(Duration::from_millis(milliseconds.into()));
    }

    async fn send(&self, request: Request) -> Result<Response, Failure> {
        self.exchange(request).map_err(failure)
    }

    async fn record(&self, key: &str, entry: &str) -> Result<Option<String>, Failure> {
        let earlier = self.journal.borrow().get(key).cloned();
        self.journal.borrow_mut().entry(key.into()).or_insert_with(|| entry.into());
        Ok(earlier)
    }

    async fn amend(&self, key: &str, entry: &str) -> Result<(), Failure> {
        self.journal.borrow_mut().insert(key.into(), entry.into());
        Ok(())
    }

    async fn look_up(&self, name: &str, params: &Json) -> Result<Json, Failure> {
        let mut datasets = self.datasets.borrow_mut();
        let dataset = match datasets.entry(name.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let read = self.read_dataset(name).map_err(failure);
                // The flow only takes its `error` output, which would not say why.
                place.insert(read.inspect_err(|Failure(cause)| output::warn(cause))?)
            }
        };
        dataset.look_up(params.view()).map_err(Failure::new)
    }

    async fn decode(&self, file: &File) -> Result<Decoded, Failure> {
        let decoded = cauce_media::decode(&self.load_file(file).await?).map_err(Failure::new)?;
        Ok(Decoded { text: decoded.text, codes: decoded.codes })
    }

    async fn load_file(&self, file: &File) -> Result<Vec<u8>, Failure> {
        let bytes = self.files.borrow().get(&file.id).cloned();
        bytes.ok_or_else(|| {
            Failure(phrase!("there is no file `{}`", "no existe el archivo `{}`", file.id))
        })
    }

    async fn save_file(
        &self,
        media_type: &str,
        name: Option<&str>,
        bytes: Vec<u8>,
    ) -> Result<File, Failure> {
        Ok(self.keep(media_type, name, bytes))
    }
}
