//! Asterisk's AudioSocket. It carries only a UUID and sound, so the dialplan announces each call
//! over HTTP first, and asks afterwards whether to transfer it.

use std::{
    collections::{HashMap, VecDeque},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use anyhow::{Context, Result};
use axum::{
    Form, Router,
    extract::{Path, State},
    routing::{get, post},
};
use cauce_audio::{
    FRAME, duration,
    frames::{Input, Output, audio_socket},
};
use cauce_json::Values;
use cauce_signal::{Exit, Header, Start};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    time::{Instant, Interval, interval, timeout},
};
use uuid::Uuid;

use super::{INTRODUCTION, Line, WRITE_TIMEOUT};
use crate::{
    host::Host,
    http::{Controller, Refusal},
    logging, session,
};

const KEPT_FOR: Duration = Duration::from_secs(60);

/// What passes between the dialplan's requests and the socket.
#[derive(Default)]
pub struct Exchange {
    announced: Expiring<Start>,
    transfers: Expiring<String>,
}

#[derive(Default)]
struct Expiring<T>(Mutex<HashMap<Uuid, (Instant, T)>>);

impl<T> Expiring<T> {
    fn fresh(&self) -> MutexGuard<'_, HashMap<Uuid, (Instant, T)>> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        entries.retain(|_, (since, _)| since.elapsed() < KEPT_FOR);
        entries
    }

    fn put(&self, call: Uuid, value: T) {
        self.fresh().insert(call, (Instant::now(), value));
    }

    fn take(&self, call: Uuid) -> Option<T> {
        self.fresh().remove(&call).map(|(_, value)| value)
    }
}

pub fn routes() -> Router<Arc<Host>> {
    Router::new()
        .route("/asterisk/calls", post(announce))
        .route("/asterisk/calls/{call}/transfer", get(transfer))
}

async fn announce(
    State(host): State<Arc<Host>>,
    _: Controller,
    Form(mut form): Form<HashMap<String, String>>,
) -> Result<String, Refusal> {
    host.admit()?;
    let [agent, from, to] =
        ["agent", "from", "to"].map(|name| form.remove(name).unwrap_or_default());
    let agent = host.release().choose(&agent, &to)?.agent.clone();
    let (call, line) = (Uuid::new_v4(), cauce_signal::Line::Asterisk);
    let header = Header { id: call.to_string(), agent, line, from, to, ..Header::default() };
    let variables: Values =
        form.into_iter().map(|(name, text)| (name, text.as_str().into())).collect();
    host.asterisk.announced.put(call, Start { header, variables, ..Start::default() });
    Ok(call.to_string())
}

/// The number to dial, or nothing.
async fn transfer(
    State(host): State<Arc<Host>>,
    _: Controller,
    Path(call): Path<String>,
) -> String {
    call.parse().ok().and_then(|call| host.asterisk.transfers.take(call)).unwrap_or_default()
}

pub async fn accept(host: Arc<Host>, listener: TcpListener) {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => {
                let host = host.clone();
                tokio::spawn(async { session::log_refusal(serve(host, stream).await) });
            }
            Err(error) => {
                tracing::warn!(event = "accept_failed", cause = logging::cause(error));
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
        }
    }
}

async fn serve(host: Arc<Host>, mut stream: TcpStream) -> Result<()> {
    stream.set_nodelay(true)?;
    let mut first = [0; 19];
    timeout(INTRODUCTION, stream.read_exact(&mut first)).await??;
    let call = audio_socket::read_opening(first).context("the first frame is not a UUID")?;
    let call = Uuid::from_bytes(call);
    let start = host.asterisk.announced.take(call).context("the call was not announced")?;
    let line = AsteriskLine {
        host: host.clone(),
        call,
        stream,
        incoming: Vec::new(),
        outgoing: Vec::new(),
        beat: interval(duration(FRAME)),
        queue: VecDeque::new(),
        marks: VecDeque::new(),
    };
    session::run(host, line, start).await
}

/// Asterisk plays whatever arrives at once, so the queue and the marks are kept here.
struct AsteriskLine {
    host: Arc<Host>,
    call: Uuid,
    stream: TcpStream,
    incoming: Vec<u8>,
    outgoing: Vec<u8>,
    beat: Interval,
    queue: VecDeque<i16>,
    /// Each with the samples still to play before it.
    marks: VecDeque<(usize, u64)>,
}

impl AsteriskLine {
    /// Silence is sent too: Asterisk gives up on a quiet socket.
    fn queue_frame(&mut self) {
        let samples = std::array::from_fn(|_| self.queue.pop_front().unwrap_or_default());
        self.marks.iter_mut().for_each(|(ahead, _)| *ahead = ahead.saturating_sub(FRAME));
        self.outgoing.extend(audio_socket::write(&samples));
    }
}

impl Line for AsteriskLine {
    async fn receive(&mut self) -> Input {
        loop {
            if let Some((_, mark)) = self.marks.pop_front_if(|(ahead, _)| *ahead == 0) {
                return Input::Mark(mark);
            }
            if let Some(input) = audio_socket::take(&mut self.incoming) {
                return input;
            }
            let (mut reader, mut writer) = self.stream.split();
            self.incoming.reserve(FRAME * 4);
            tokio::select! {
                biased;
                written = writer.write(&self.outgoing), if !self.outgoing.is_empty() => match written {
                    Ok(length) => drop(self.outgoing.drain(..length)),
                    Err(_) => return Input::Closed,
                },
                _ = self.beat.tick(), if self.outgoing.is_empty() => self.queue_frame(),
                read = reader.read_buf(&mut self.incoming) => if matches!(read, Ok(0) | Err(_)) {
                    return Input::Closed;
                },
            }
        }
    }

    async fn send(&mut self, output: Output) -> Result<()> {
        match output {
            Output::Audio(samples) => self.queue.extend(samples),
            Output::Mark(mark) => self.marks.push_back((self.queue.len(), mark)),
            Output::Clear => (self.queue, self.marks) = Default::default(),
        }
        Ok(())
    }

    async fn leave(&mut self, exit: &Exit) -> Result<()> {
        if let Some(number) = &exit.number {
            self.host.asterisk.transfers.put(self.call, number.clone());
        }
        self.outgoing.extend(audio_socket::GOODBYE);
        Ok(timeout(WRITE_TIMEOUT, self.stream.write_all(&self.outgoing)).await??)
    }
}
