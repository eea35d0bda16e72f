//! Sends the records of calls that are over to the server, or files them and posts their webhook.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    path::Path,
    time::Duration,
};

use anyhow::{Result, ensure};
use cauce_channel::standard_webhooks::Key;
use cauce_json::Json;
use cauce_signal::{CallRecord, Recording, Webhook};
use reqwest::Method;
use tokio::{
    io::AsyncReadExt,
    time::{sleep, timeout},
};

use super::{JOURNAL_FORMAT, Opening};
use crate::{
    disk::{create_private, write_whole},
    host::Host,
    logging,
    server::Server,
    workspace::Source,
};

const RECORDING_PART: u64 = 1 << 20;
const FIRST_RETRY: Duration = Duration::from_millis(500);
const BETWEEN_ROUNDS: Duration = Duration::from_millis(250);
const SLOWEST_RETRY: Duration = Duration::from_secs(30);

pub async fn keep_delivering(host: &Host) {
    let mut retry = FIRST_RETRY;
    loop {
        let all_gone = deliver_all(host).await;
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
            let file = path.display().to_string();
            tracing::warn!(event = "delivery_failed", file, cause = logging::cause(error));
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
        Source::Folder(_) => {
            // These may hold sensitive values, and only a server has a use for them.
            (record.remembered, record.flow_turns) = Default::default();
            file(host, &record, &audio).await?;
        }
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
