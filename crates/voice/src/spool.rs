//! Records on their way out. A call writes its entries to a journal as they happen, and holds the
//! file's lock. Any journal that is not locked is of a call that is over, however it ended.

use std::{
    fs::{self, DirBuilder, File},
    io::{self, BufRead, BufReader, Write},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use cauce_channel::standard_webhooks::Key;
use cauce_json::Json;
use cauce_signal::{CallRecord, Header, Recording, Webhook};
use reqwest::Method;
use serde::{Deserialize, Serialize};
use tokio::{
    io::AsyncReadExt,
    sync::Notify,
    time::{sleep, timeout},
};

use crate::{host::Host, server::Server, workspace::Source};

const JOURNAL_FORMAT: u32 = 1;
const RECORDING_PART: u64 = 1 << 20;
const FIRST_RETRY: Duration = Duration::from_millis(500);
const FULL_DISK_RETRY: Duration = Duration::from_secs(1);
const BETWEEN_ROUNDS: Duration = Duration::from_millis(250);
const SLOWEST_RETRY: Duration = Duration::from_secs(30);

pub struct Spool {
    journals: PathBuf,
    /// Where records end up when there is no server.
    calls: PathBuf,
    news: Notify,
}

#[derive(Serialize, Deserialize)]
struct Opening {
    format: u32,
    header: Header,
}

pub struct Journal {
    file: File,
    /// What the disk has had no room for yet.
    unwritten: Vec<u8>,
    pub recording: PathBuf,
}

impl Spool {
    pub fn new(data: &Path) -> Result<Self> {
        let (journals, calls) = (data.join("spool"), data.join("calls"));
        create_private(&journals)?;
        Ok(Self { journals, calls, news: Notify::new() })
    }

    pub fn open(&self, header: &Header) -> Result<Journal> {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || letter == '-';
        let id = &header.id;
        ensure!((1..=64).contains(&id.len()) && id.chars().all(is_plain), "`{id}` is no call id");
        let path = self.journals.join(id).with_extension("jsonl");
        let file = File::create_new(&path).with_context(|| format!("cannot create {path:?}"))?;
        file.lock()?;
        let mut journal =
            Journal { file, unwritten: Vec::new(), recording: path.with_extension("wav") };
        journal.note(&Opening { format: JOURNAL_FORMAT, header: header.clone() });
        Ok(journal)
    }

    pub fn wake(&self) {
        self.news.notify_one();
    }
}

impl Journal {
    /// A full disk is no reason to drop a caller, so the line may wait in memory.
    pub fn note(&mut self, line: &impl Serialize) {
        self.unwritten.extend(format!("{}\n", Json::of(line)).as_bytes());
        if let Err(error) = self.flush() {
            tracing::error!("a call's record is waiting in memory: {error}");
        }
    }

    /// Hands the record to the spool, once all of it has been written.
    pub async fn close(mut self) {
        while self.flush().is_err() {
            sleep(FULL_DISK_RETRY).await;
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        while !self.unwritten.is_empty() {
            let written = self.file.write(&self.unwritten)?;
            self.unwritten.drain(..written);
        }
        Ok(())
    }
}

pub fn create_private(folder: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).with_context(|| format!("cannot create {folder:?}"))
}

/// After a crash the file is either absent or complete.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let unfinished = path.with_extension("part");
    let mut file = File::create(&unfinished)?;
    file.write_all(bytes)?;
    file.sync_all()?;
    Ok(fs::rename(unfinished, path)?)
}

pub async fn keep_delivering(host: Arc<Host>) {
    let mut retry = FIRST_RETRY;
    loop {
        let all_gone = deliver_all(&host).await;
        let pause = if all_gone { SLOWEST_RETRY } else { retry };
        retry = if all_gone { FIRST_RETRY } else { SLOWEST_RETRY.min(retry * 2) };
        // However many calls end, the spool is gone through only so often.
        sleep(BETWEEN_ROUNDS).await;
        timeout(pause, host.spool.news.notified()).await.unwrap_or_default();
    }
}

pub async fn deliver_all(host: &Host) -> bool {
    let paths = fs::read_dir(&host.spool.journals).into_iter().flatten().flatten();
    let mut left = 0;
    for path in paths.map(|entry| entry.path()) {
        if path.extension().is_some_and(|extension| extension == "jsonl")
            && let Err(error) = deliver(host, &path).await
        {
            tracing::warn!("{} will be sent again: {error:#}", path.display());
            left += 1;
        }
    }
    host.metrics.undelivered.set(left);
    left == 0
}

async fn deliver(host: &Host, path: &Path) -> Result<()> {
    let journal = File::open(path)?;
    if journal.try_lock().is_err() {
        return Ok(());
    }
    let mut lines = BufReader::new(&journal).lines().map_while(Result::ok);
    let Some(opening) = lines.next() else { return Ok(()) };
    let Opening { format, header } = serde_json::from_str(&opening)?;
    ensure!(format <= JOURNAL_FORMAT, "a newer host wrote it");
    // A crash may have cut the last line short.
    let mut record = CallRecord::new(header, lines.flat_map(|line| serde_json::from_str(&line)));
    let audio = path.with_extension("wav");
    record.recording = fs::metadata(&audio).ok().map(|file| Recording { bytes: file.len() });
    match &host.source {
        Source::Server(server) => upload(server, &record, &audio).await?,
        Source::Folder(_) => file(host, &record, &audio).await?,
    }
    fs::remove_file(path)?;
    Ok(record.recording.map_or(Ok(()), |_| fs::remove_file(audio))?)
}

async fn upload(server: &Server, record: &CallRecord, audio: &Path) -> Result<()> {
    if let Some(Recording { bytes }) = record.recording {
        let mut audio = tokio::fs::File::open(audio).await?;
        for part in 0..bytes.div_ceil(RECORDING_PART) {
            let mut bytes = Vec::new();
            (&mut audio).take(RECORDING_PART).read_to_end(&mut bytes).await?;
            server.put_recording(record, part, bytes).await?;
        }
    }
    server.put_record(record).await
}

async fn file(host: &Host, record: &CallRecord, audio: &Path) -> Result<()> {
    let path = host.spool.calls.join(&record.id).with_extension("json");
    if !path.exists() {
        create_private(&host.spool.calls)?;
        if record.recording.is_some() {
            tokio::fs::copy(audio, path.with_extension("wav")).await?;
        }
        write_whole(&path, &serde_json::to_vec_pretty(record)?)?;
    }
    match host.release().listing(&record.agent).and_then(|listing| listing.webhook.as_ref()) {
        Some(webhook) => post(host, webhook, record).await,
        None => Ok(()),
    }
}

async fn post(host: &Host, webhook: &Webhook, record: &CallRecord) -> Result<()> {
    let now = jiff::Timestamp::now();
    let body =
        format!(r#"{{"type":"call.ended","timestamp":"{now}","data":{}}}"#, Json::of(record));
    let signed = Key::parse(&webhook.secret)?.request(&webhook.url, &record.id, now, body.into());
    let request = host.net.request(Method::POST, &signed.url, &signed.headers)?;
    let response = request.timeout(Duration::from_secs(10)).body(signed.body);
    let status = response.send().await.map_err(reqwest::Error::without_url)?.status();
    ensure!(status.is_success(), "the webhook answered {status}");
    Ok(())
}
