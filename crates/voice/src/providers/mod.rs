//! Speech providers. Each connection is a task that reports to its call's inbox.

mod cartesia;
mod deepgram;
mod elevenlabs;
#[cfg_attr(not(feature = "local"), path = "no_local.rs")]
pub mod local;
mod openai;
mod realtime;
mod segments;
mod voices;

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result, bail};
use cauce_audio::Change;
use cauce_locale::{Phrase, phrase};
use cauce_signal::{Realtime, Signal, Transcriber, TranscriberProvider, Voice};
use futures_util::{SinkExt, StreamExt};
pub use realtime::Conversation;
use serde::{Serialize, de::DeserializeOwned};
use tokio::{
    sync::{mpsc, oneshot},
    task::JoinSet,
    time::{Instant, sleep, timeout},
};
use tokio_tungstenite::tungstenite::Message;

use crate::{
    host::Host,
    net::Socket,
    session::{Inbox, News},
};

/// A provider that does nothing for this long has dropped.
const STALL: Duration = Duration::from_secs(5);

/// What an utterance is made from.
#[derive(Clone)]
pub enum Script {
    Text(String, Voice),
    /// Whatever the speech-to-speech model has to say.
    Reply,
}

impl Script {
    pub fn text(&self) -> &str {
        if let Self::Text(text, _) = self { text } else { "" }
    }
}

/// A part of an utterance, as a provider yields it.
pub enum Piece {
    Audio(Vec<i16>),
    WordEnds(Vec<usize>),
    Text(String),
    /// The provider dropped, and what follows is the utterance from its start.
    Again,
    Done,
    Failed,
}

pub struct Job {
    pub id: u64,
    pub script: Script,
    /// Closed once the utterance has been dropped.
    pub wanted: oneshot::Sender<()>,
}

/// What a listening provider is sent. All but the first two are for speech to speech.
pub enum Feed {
    Audio(Vec<i16>),
    Speech(Change),
    Speak(Job),
    Tell(String),
    ToolResult { call: String, output: String },
    Truncate { id: u64, milliseconds: u128, heard: String },
}

/// What every provider's task needs.
#[derive(Clone)]
pub struct Link {
    host: Arc<Host>,
    inbox: Inbox,
    language: Option<String>,
}

impl Link {
    fn signal(&self, signal: Signal) {
        self.inbox.post(News::Signal(signal));
    }

    fn piece(&self, id: u64, piece: Piece) {
        self.inbox.post(News::Speech(id, piece));
    }

    fn report(&self, provider: &'static str, error: &anyhow::Error) {
        self.host.metrics.provider_failed(provider);
        self.inbox.post(News::Trouble(Phrase::each(|| {
            let (what, why) = (error.to_string(), error.root_cause().to_string());
            let why = if what.contains(&why) { what } else { format!("{what}: {why}") };
            format!("{provider}: {why}")
        })));
    }
}

/// One call's providers. Dropping it closes their connections.
pub struct Providers {
    link: Link,
    tasks: JoinSet<()>,
    listener: Option<mpsc::UnboundedSender<Feed>>,
    converses: bool,
    speakers: Vec<(Voice, mpsc::UnboundedSender<Job>)>,
}

impl Providers {
    pub fn new(host: Arc<Host>, inbox: Inbox) -> Self {
        let link = Link { host, inbox, language: None };
        Self { link, tasks: JoinSet::new(), listener: None, converses: false, speakers: Vec::new() }
    }

    pub fn listen(&mut self, stt: Transcriber, language: Option<String>) {
        let (link, feed) = self.open_feed(language);
        match stt.provider {
            TranscriberProvider::Deepgram => self.tasks.spawn(deepgram::listen(link, stt, feed)),
            _ => self.tasks.spawn(segments::listen(link, stt, feed)),
        };
    }

    pub fn converse(&mut self, realtime: Realtime, language: Option<String>, about: Conversation) {
        let (link, feed) = self.open_feed(language);
        self.converses = true;
        self.tasks.spawn(realtime::converse(link, realtime, about, feed));
    }

    fn open_feed(&mut self, language: Option<String>) -> (Link, mpsc::UnboundedReceiver<Feed>) {
        let (listener, feed) = mpsc::unbounded_channel();
        (self.listener, self.link.language) = (Some(listener), language);
        (self.link.clone(), feed)
    }

    /// A listener that has given up has said so already.
    pub fn feed(&self, feed: Feed) {
        if let Some(listener) = &self.listener
            && let Err(mpsc::error::SendError(Feed::Speak(job))) = listener.send(feed)
        {
            self.link.piece(job.id, Piece::Failed);
        }
    }

    pub fn speak(&mut self, job: Job) {
        match &job.script {
            Script::Text(_, voice) if !self.converses => drop(self.warm(&voice.clone()).send(job)),
            _ => self.feed(Feed::Speak(job)),
        }
    }

    /// The connection that speaks in this voice, opened if need be.
    pub fn warm(&mut self, voice: &Voice) -> mpsc::UnboundedSender<Job> {
        let connection = voices::connection_of(voice);
        if let Some((_, speaker)) = self.speakers.iter().find(|(open, _)| *open == connection) {
            return speaker.clone();
        }
        let (speaker, jobs) = mpsc::unbounded_channel();
        self.tasks.spawn(voices::speak(self.link.clone(), connection.clone(), jobs));
        self.speakers.push((connection, speaker.clone()));
        speaker
    }
}

async fn send_json(socket: &mut Socket, message: &impl Serialize) -> Result<()> {
    send(socket, Message::text(serde_json::to_string(message)?)).await
}

async fn send(socket: &mut Socket, message: Message) -> Result<()> {
    Ok(timeout(STALL, socket.send(message))
        .await
        .with_context(|| phrase!("the provider stopped reading", "el proveedor dejó de leer"))??)
}

/// The next message that has the expected shape; providers add new kinds without notice.
async fn next_json<T: DeserializeOwned>(socket: &mut Socket) -> Result<T> {
    loop {
        match socket.next().await.with_context(|| {
            phrase!("the provider closed the connection", "el proveedor cerró la conexión")
        })?? {
            Message::Text(text) => {
                if let Ok(message) = serde_json::from_str(&text) {
                    return Ok(message);
                }
            }
            Message::Close(Some(why)) => bail!(phrase!(
                "the provider closed the connection: {why}",
                "el proveedor cerró la conexión: {why}"
            )),
            _ => {}
        }
    }
}

fn authorization(scheme: &str, key: Option<&String>) -> (&'static str, String) {
    ("authorization", format!("{scheme} {}", key.map_or("", String::as_str)))
}

/// Allows a few quick reconnections in a row, and starts afresh after a connection that lasted.
struct Retries {
    left: u32,
    since: Instant,
}

impl Retries {
    const MOST: u32 = 2;
    const LASTING: Duration = Duration::from_secs(10);

    fn new() -> Self {
        Self { left: Self::MOST, since: Instant::now() }
    }

    async fn again(&mut self) -> bool {
        if self.since.elapsed() > Self::LASTING {
            self.left = Self::MOST;
        }
        let Some(left) = self.left.checked_sub(1) else { return false };
        let pause = 300 * u64::from(Self::MOST - self.left);
        sleep(Duration::from_millis(pause)).await;
        *self = Self { left, ..Self::new() };
        true
    }
}
