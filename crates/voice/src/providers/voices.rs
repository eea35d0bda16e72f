//! Text to speech: what is common to every provider, and to those that stream over a WebSocket.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use cauce_locale::phrase;
use cauce_signal::{Voice, VoiceProvider};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::{
    sync::mpsc::UnboundedReceiver,
    time::{sleep, timeout},
};

use super::{
    Job, Link, Piece, Retries, STALL, Script, cartesia::Cartesia, elevenlabs::ElevenLabs, local,
    next_json, openai, send_json,
};
use crate::net::Socket;

const KEEP_ALIVE: Duration = Duration::from_secs(10);
const ATTEMPTS: usize = 2;
/// ElevenLabs allows five contexts on a socket, so it is changed for a new one before that.
const MOST_ABANDONED: usize = 4;

/// The part of a voice that needs a connection of its own.
pub fn connection_of(voice: &Voice) -> Voice {
    match voice.provider {
        Some(VoiceProvider::ElevenLabs) => voice.clone(),
        _ => Voice { voice: None, model: None, ..voice.clone() },
    }
}

pub async fn speak(link: Link, voice: Voice, jobs: UnboundedReceiver<Job>) {
    match voice.provider {
        Some(VoiceProvider::Cartesia) => Streamer::<Cartesia>::serve(link, voice, jobs).await,
        Some(VoiceProvider::ElevenLabs) => Streamer::<ElevenLabs>::serve(link, voice, jobs).await,
        _ => serve_by_request(link, voice, jobs).await,
    }
}

async fn serve_by_request(link: Link, connection: Voice, mut jobs: UnboundedReceiver<Job>) {
    let is_openai = connection.provider == Some(VoiceProvider::OpenAi);
    if is_openai {
        tokio::spawn(openai::warm(link.clone(), connection));
    }
    while let Some(Job { id, script: Script::Text(text, voice), mut wanted }) = jobs.recv().await {
        let attempts = async {
            for _ in 0..ATTEMPTS {
                let (provider, outcome) = match is_openai {
                    true => ("openai", openai::speak(&link, id, &text, &voice).await),
                    false => ("local", local::speak(&link, id, &text, &voice).await),
                };
                match outcome {
                    Ok(()) => return Piece::Done,
                    Err(error) => link.report(provider, &error),
                }
                link.piece(id, Piece::Again);
            }
            Piece::Failed
        };
        tokio::select! {
            last = attempts => link.piece(id, last),
            () = wanted.closed() => {}
        }
    }
}

/// How one provider's socket is spoken to. A value follows one utterance, in a context of its own.
pub trait Dialect: Default + Send {
    const NAME: &'static str;
    type Message: DeserializeOwned + Send;

    fn connect(link: &Link, voice: &Voice) -> impl Future<Output = Result<Socket>> + Send;
    fn request(context: &str, text: &str, voice: &Voice, language: Option<&str>) -> Vec<Value>;
    fn cancel(context: &str) -> Option<Value>;
    fn keep_alive() -> Option<Value>;
    /// Nothing, if the message is about another context.
    fn read(&mut self, context: &str, message: Self::Message) -> Result<Vec<Piece>>;
}

struct Streamer<D> {
    link: Link,
    connection: Voice,
    socket: Option<Socket>,
    /// Contexts left speaking on this socket, for want of a way to cancel them.
    abandoned: usize,
    utterance: D,
}

impl<D: Dialect> Streamer<D> {
    async fn serve(link: Link, connection: Voice, mut jobs: UnboundedReceiver<Job>) {
        let mut streamer =
            Self { link, connection, socket: None, abandoned: 0, utterance: D::default() };
        let mut retries = Retries::new();
        loop {
            // A job waits for a connection under way, since it would need one anyway.
            let job = match streamer.wait_connected(&mut jobs).await {
                Ok(job) => job,
                Err(error) => {
                    streamer.fail(&error);
                    tokio::select! {
                        job = jobs.recv() => job,
                        true = retries.again() => continue,
                    }
                }
            };
            let Some(mut job) = job else { return };
            streamer.perform(&mut job).await;
        }
    }

    async fn connected(&mut self) -> Result<&mut Socket> {
        let socket = match self.socket.take() {
            Some(socket) => socket,
            None => {
                self.abandoned = 0;
                D::connect(&self.link, &self.connection).await?
            }
        };
        Ok(self.socket.insert(socket))
    }

    fn fail(&mut self, error: &anyhow::Error) {
        self.link.report(D::NAME, error);
        self.socket = None;
    }

    async fn wait_connected(&mut self, jobs: &mut UnboundedReceiver<Job>) -> Result<Option<Job>> {
        let socket = self.connected().await?;
        loop {
            tokio::select! {
                job = jobs.recv() => return Ok(job),
                late = next_json::<D::Message>(socket) => drop(late?),
                () = sleep(KEEP_ALIVE) => if let Some(message) = D::keep_alive() {
                    send_json(socket, &message).await?;
                },
            }
        }
    }

    async fn perform(&mut self, job: &mut Job) {
        for _ in 0..ATTEMPTS {
            match self.attempt(job).await {
                Ok(()) => return,
                Err(error) => self.fail(&error),
            }
            self.link.piece(job.id, Piece::Again);
        }
        self.link.piece(job.id, Piece::Failed);
    }

    async fn attempt(&mut self, job: &mut Job) -> Result<()> {
        let Script::Text(text, voice) = &job.script else { bail!("there is no text to speak") };
        let context = job.id.to_string();
        let request = D::request(&context, text, voice, self.link.language.as_deref());
        self.connected().await?;
        let socket = self.socket.as_mut().context("not connected")?;
        if job.wanted.is_closed() {
            return Ok(());
        }
        for message in request {
            send_json(socket, &message).await?;
        }
        self.utterance = D::default();
        loop {
            let message = tokio::select! {
                message = timeout(STALL, next_json(socket)) => message.with_context(|| phrase!("no audio came", "no llegó audio"))??,
                () = job.wanted.closed() => break,
            };
            for piece in self.utterance.read(&context, message)? {
                let is_last = matches!(piece, Piece::Done);
                self.link.piece(job.id, piece);
                if is_last {
                    return Ok(());
                }
            }
        }
        if let Some(message) = D::cancel(&context) {
            return send_json(socket, &message).await;
        }
        self.abandoned += 1;
        self.socket.take_if(|_| self.abandoned >= MOST_ABANDONED);
        Ok(())
    }
}
