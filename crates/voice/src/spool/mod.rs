//! Records on their way out. A call writes its entries to a journal as they happen, and holds the
//! file's lock. Any journal that is not locked is of a call that is over, however it ended.

mod delivery;

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use cauce_json::Json;
use cauce_signal::Header;
pub use delivery::{deliver_all, keep_delivering};
use serde::{Deserialize, Serialize};
use tokio::{sync::Notify, time::sleep};

use crate::{disk::create_private, logging};

const JOURNAL_FORMAT: u32 = 1;
const FULL_DISK_RETRY: Duration = Duration::from_secs(1);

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
    unwritten: Vec<u8>,
    /// Whether anything was noted since the last try at saving.
    pub has_news: bool,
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
        let recording = path.with_extension("wav");
        let mut journal = Journal { file, unwritten: Vec::new(), has_news: false, recording };
        journal.note(&Opening { format: JOURNAL_FORMAT, header: header.clone() });
        journal.save();
        Ok(journal)
    }

    pub fn wake(&self) {
        self.news.notify_one();
    }
}

impl Journal {
    pub fn note(&mut self, line: &impl Serialize) {
        self.unwritten.extend(format!("{}\n", Json::of(line)).as_bytes());
        self.has_news = true;
    }

    /// A full disk is no reason to drop a caller, so lines may wait in memory.
    pub fn save(&mut self) {
        self.has_news = false;
        if let Err(error) = self.flush() {
            tracing::error!(event = "journal_failed", cause = logging::cause(error));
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
