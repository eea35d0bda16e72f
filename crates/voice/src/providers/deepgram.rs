//! Deepgram's streaming transcription. Our own detector says when speech ends, and the words are
//! asked for at the lull before that, so that they are already on their way.

use std::{collections::VecDeque, mem, time::Duration};

use anyhow::{Result, ensure};
use cauce_audio::{self as audio, Change};
use cauce_locale::phrase;
use cauce_signal::{Signal, Transcriber};
use serde::Deserialize;
use serde_json::json;
use tokio::{
    sync::mpsc::UnboundedReceiver,
    time::{Instant, sleep_until},
};
use tokio_tungstenite::tungstenite::Message;
use url::Url;

use super::{Feed, Link, Retries, authorization, next_json, send, send_json};
use crate::{net::Socket, options::under};

/// `Finalize` gets no answer when there is nothing left to transcribe.
const FINALIZE_WAIT: Duration = Duration::from_millis(1200);
const KEEP_ALIVE: Duration = Duration::from_secs(4);
const LONGEST_REPLAY: usize = 15 * audio::RATE;

#[derive(Deserialize)]
struct Results {
    start: f64,
    duration: f64,
    #[serde(default)]
    is_final: bool,
    #[serde(default)]
    from_finalize: bool,
    channel: Channel,
}

#[derive(Deserialize)]
struct Channel {
    alternatives: Vec<Alternative>,
}

#[derive(Deserialize)]
struct Alternative {
    transcript: String,
}

struct Listener {
    link: Link,
    feed: UnboundedReceiver<Feed>,
    /// Audio with no final transcript yet, which a new connection is sent again.
    unsettled: VecDeque<u8>,
    /// How much of this connection's audio came before that.
    settled: usize,
    unanswered_finalizes: usize,
    /// Ends of speech that wait for those answers.
    stops: usize,
}

pub async fn listen(link: Link, stt: Transcriber, feed: UnboundedReceiver<Feed>) {
    let (unsettled, settled, unanswered_finalizes, stops) = Default::default();
    let mut listener = Listener { link, feed, unsettled, settled, unanswered_finalizes, stops };
    let mut retries = Retries::new();
    while let Err(error) = listener.stream(&stt).await {
        listener.link.report("deepgram", &error);
        if !retries.again().await {
            return listener.link.signal(Signal::Deaf { lasting: true });
        }
    }
}

impl Listener {
    async fn connect(&mut self, stt: &Transcriber) -> Result<Socket> {
        let mut url = Url::parse(&under(stt.url(), "/v1/listen"))?;
        url.query_pairs_mut()
            .append_pair("model", stt.model.as_deref().unwrap_or("nova-3"))
            .append_pair("language", self.link.language.as_deref().unwrap_or("multi"))
            .extend_pairs([("encoding", "mulaw"), ("sample_rate", "8000"), ("channels", "1")])
            .extend_pairs([("interim_results", "true"), ("punctuate", "true")])
            .append_pair("endpointing", "false");
        let key = authorization("Token", stt.api_key.as_ref());
        let mut socket = self.link.host.net.socket(&url, &[key]).await?;
        self.settled = 0;
        if !self.unsettled.is_empty() {
            send(&mut socket, Message::binary(Vec::from(self.unsettled.clone()))).await?;
        }
        self.unanswered_finalizes = self.unanswered_finalizes.min(1);
        if self.unanswered_finalizes > 0 {
            send_json(&mut socket, &json!({"type": "Finalize"})).await?;
        }
        Ok(socket)
    }

    async fn stream(&mut self, stt: &Transcriber) -> Result<()> {
        let mut socket = self.connect(stt).await?;
        let mut keep_alive = tokio::time::interval_at(Instant::now() + KEEP_ALIVE, KEEP_ALIVE);
        let mut given_up_at = Instant::now() + FINALIZE_WAIT;
        let mut was_ignored = false;
        loop {
            if self.unanswered_finalizes == 0 {
                (0..mem::take(&mut self.stops)).for_each(|_| self.link.signal(Signal::Transcribed));
            }
            tokio::select! {
                biased;
                results = next_json(&mut socket) => {
                    was_ignored = false;
                    self.read(results?);
                }
                fed = self.feed.recv() => match fed {
                    Some(Feed::Audio(samples)) => {
                        let bytes = audio::to_mulaw(&samples);
                        self.unsettled.extend(&bytes);
                        self.settle(self.unsettled.len().saturating_sub(LONGEST_REPLAY));
                        send(&mut socket, Message::binary(bytes)).await?;
                    }
                    Some(Feed::Speech(Change::Lulled)) => {
                        self.unanswered_finalizes += 1;
                        given_up_at = Instant::now() + FINALIZE_WAIT;
                        send_json(&mut socket, &json!({"type": "Finalize"})).await?;
                    }
                    Some(Feed::Speech(Change::Stopped)) => self.stops += 1,
                    Some(_) => {}
                    None => return Ok(()),
                },
                () = sleep_until(given_up_at), if self.unanswered_finalizes > 0 => {
                    // Twice with not even an empty result between is a dead connection.
                    ensure!(!mem::replace(&mut was_ignored, true), phrase!("nothing is coming back", "no llega ninguna respuesta"));
                    given_up_at = Instant::now() + FINALIZE_WAIT;
                    self.unanswered_finalizes -= 1;
                }
                _ = keep_alive.tick() => send_json(&mut socket, &json!({"type": "KeepAlive"})).await?,
            }
        }
    }

    fn read(&mut self, results: Results) {
        let best = results.channel.alternatives.into_iter().next();
        let words = best.map(|best| best.transcript).filter(|words| !words.is_empty());
        let signal = if results.is_final { Signal::Words } else { Signal::Guess };
        words.into_iter().for_each(|words| self.link.signal(signal(words)));
        if results.is_final {
            let end = (results.start + results.duration) * audio::RATE as f64;
            self.settle((end.round() as usize).saturating_sub(self.settled));
        }
        if results.from_finalize && self.unanswered_finalizes > 0 {
            self.unanswered_finalizes -= 1;
        }
    }

    fn settle(&mut self, bytes: usize) {
        self.settled += self.unsettled.drain(..bytes.min(self.unsettled.len())).len();
    }
}
