//! OpenAI Realtime, as ears, model and voice at once. Its own turn detection is off, so that
//! turns, interruptions and limits work as on any other call.

use std::{
    collections::{HashMap, VecDeque},
    time::Duration,
};

use anyhow::{Result, bail};
use cauce_audio::{self as audio, Change};
use cauce_json::Json;
use cauce_locale::phrase;
use cauce_signal::{Invocation, Realtime, Signal, Tokens};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::{
    sync::mpsc::UnboundedReceiver,
    time::{Instant, sleep_until},
};
use url::Url;

use super::{
    Feed, Job, Link, Piece, Retries, Script, authorization, next_json, segments::Clip, send_json,
};
use crate::{net::Socket, options::under};

const STALL: Duration = Duration::from_secs(10);

pub struct Conversation {
    pub instructions: String,
    pub tools: Json,
}

#[derive(Deserialize)]
#[serde(tag = "type")]
enum Event {
    #[serde(rename = "conversation.item.input_audio_transcription.completed")]
    Transcribed { transcript: String },
    #[serde(rename = "conversation.item.input_audio_transcription.failed")]
    NotTranscribed,
    #[serde(rename = "response.output_audio.delta")]
    Audio { item_id: String, delta: String },
    #[serde(rename = "response.output_audio_transcript.delta")]
    Text { delta: String },
    #[serde(rename = "response.function_call_arguments.done")]
    Call { call_id: String, name: String, arguments: String },
    #[serde(rename = "response.done")]
    Done { response: Response },
    #[serde(rename = "error")]
    Error { error: Problem },
}

#[derive(Deserialize)]
struct Response {
    status: String,
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Usage {
    input_tokens: u64,
    output_tokens: u64,
}

#[derive(Deserialize)]
struct Problem {
    code: Option<String>,
}

/// The response under way. The API allows one at a time.
struct Active {
    job: Job,
    text: String,
    calls: Vec<Invocation>,
    cancelled: bool,
    stalls_at: Instant,
}

#[derive(Default)]
struct Session {
    clip: Clip,
    /// Clips not yet transcribed, and the conversation as text, are for a new connection.
    untranscribed: VecDeque<Vec<i16>>,
    history: Vec<(Option<u64>, String)>,
    waiting: VecDeque<Job>,
    active: Option<Active>,
    /// What this connection knows: each utterance's item, and the tool calls it made.
    items: HashMap<u64, String>,
    calls: Vec<String>,
    outgoing: Vec<Value>,
}

pub async fn converse(
    link: Link,
    realtime: Realtime,
    about: Conversation,
    mut feed: UnboundedReceiver<Feed>,
) {
    let (mut session, mut retries) = (Session::default(), Retries::new());
    while let Err(error) = session.run(&link, &realtime, &about, &mut feed).await {
        link.report("realtime", &error);
        if !retries.again().await {
            link.signal(Signal::Deaf { lasting: true });
            let active = session.active.map(|active| active.job);
            let unspoken = active.into_iter().chain(session.waiting);
            unspoken.for_each(|job| link.piece(job.id, Piece::Failed));
            feed.close();
            while let Ok(fed) = feed.try_recv() {
                if let Feed::Speak(job) = fed {
                    link.piece(job.id, Piece::Failed);
                }
            }
            return;
        }
    }
}

impl Session {
    async fn connect(
        &mut self,
        link: &Link,
        to: &Realtime,
        about: &Conversation,
    ) -> Result<Socket> {
        let mut url = Url::parse(&under(to.url(), "/realtime"))?;
        url.query_pairs_mut().append_pair("model", to.model.as_deref().unwrap_or("gpt-realtime"));
        let key = authorization("Bearer", to.api_key.as_ref());
        let socket = link.host.net.socket(&url, &[key]).await?;
        let mut transcription = serde_json::Map::new();
        transcription.insert("model".into(), "gpt-4o-mini-transcribe".into());
        transcription.extend(link.language.clone().map(|code| ("language".into(), code.into())));
        let format = json!({"type": "audio/pcmu"});
        self.outgoing = vec![json!({"type": "session.update", "session": {
            "type": "realtime",
            "instructions": about.instructions,
            "output_modalities": ["audio"],
            "tools": about.tools,
            "audio": {
                "input": {"format": format, "turn_detection": null, "transcription": transcription},
                "output": {"format": format, "voice": to.voice.as_deref().unwrap_or("marin")},
            },
        }})];
        (self.items, self.calls) = Default::default();
        if !self.history.is_empty() {
            let lines: Vec<_> = self.history.iter().map(|(_, line)| line.as_str()).collect();
            self.tell(&format!("[The call so far]\n{}", lines.join("\n")));
        }
        self.outgoing.extend(self.untranscribed.iter().flat_map(|clip| commit(clip)));
        self.active.take().into_iter().for_each(|active| self.waiting.push_front(active.job));
        Ok(socket)
    }

    async fn run(
        &mut self,
        link: &Link,
        realtime: &Realtime,
        about: &Conversation,
        feed: &mut UnboundedReceiver<Feed>,
    ) -> Result<()> {
        let mut socket = self.connect(link, realtime, about).await?;
        loop {
            self.start_response();
            for message in std::mem::take(&mut self.outgoing) {
                send_json(&mut socket, &message).await?;
            }
            let stalls_at = self.active.as_ref().map(|active| active.stalls_at);
            let abandoned = async {
                match self.active.as_mut().filter(|active| !active.cancelled) {
                    Some(active) => active.job.wanted.closed().await,
                    None => std::future::pending().await,
                }
            };
            tokio::select! {
                biased;
                () = abandoned => {
                    self.active.iter_mut().for_each(|active| active.cancelled = true);
                    self.outgoing.push(json!({"type": "response.cancel"}));
                }
                event = next_json(&mut socket) => self.read(link, event?)?,
                fed = feed.recv() => match fed {
                    Some(fed) => self.take(fed),
                    None => return Ok(()),
                },
                () = sleep_until(stalls_at.unwrap_or_else(Instant::now)), if stalls_at.is_some() => {
                    bail!(phrase!("the response stalled", "la respuesta se detuvo"))
                }
            }
        }
    }

    fn start_response(&mut self) {
        self.waiting.retain(|job| !job.wanted.is_closed());
        let Some(job) = self.waiting.pop_front_if(|_| self.active.is_none()) else { return };
        let response = match &job.script {
            Script::Reply => json!({}),
            Script::Text(text, _) => json!({
                "instructions": format!("Say exactly this, and nothing else: {text}"),
                "tool_choice": "none",
            }),
        };
        self.outgoing.push(json!({"type": "response.create", "response": response}));
        let (text, calls, stalls_at) = (String::new(), Vec::new(), Instant::now() + STALL);
        self.active = Some(Active { job, text, calls, cancelled: false, stalls_at });
    }

    fn take(&mut self, fed: Feed) {
        match fed {
            Feed::Audio(samples) => self.clip.extend(&samples),
            Feed::Speech(Change::Started) => self.clip.is_open = true,
            Feed::Speech(Change::Lulled) => {}
            Feed::Speech(Change::Stopped) => {
                let clip = self.clip.close();
                self.outgoing.extend(commit(&clip));
                self.untranscribed.push_back(clip);
            }
            Feed::Speak(job) => self.waiting.push_back(job),
            Feed::Tell(text) => {
                self.tell(&text);
                self.history.push((None, format!("Caller: {text}")));
            }
            Feed::ToolResult { call, output } => {
                let line = format!("[Tool result] {output}");
                if self.calls.contains(&call) {
                    let kind = "function_call_output";
                    self.create(&json!({"type": kind, "call_id": call, "output": output}));
                } else {
                    self.tell(&line);
                }
                self.history.push((None, line));
            }
            Feed::Truncate { id, milliseconds, heard } => {
                self.outgoing.extend(self.items.remove(&id).map(|item| {
                    json!({"type": "conversation.item.truncate", "item_id": item,
                           "content_index": 0, "audio_end_ms": milliseconds})
                }));
                let said = self.history.iter_mut().rfind(|(utterance, _)| *utterance == Some(id));
                said.into_iter().for_each(|(_, line)| *line = format!("You: {heard}"));
            }
        }
    }

    fn tell(&mut self, text: &str) {
        let content = json!([{"type": "input_text", "text": text}]);
        self.create(&json!({"type": "message", "role": "user", "content": content}));
    }

    fn create(&mut self, item: &Value) {
        self.outgoing.push(json!({"type": "conversation.item.create", "item": item}));
    }

    fn read(&mut self, link: &Link, event: Event) -> Result<()> {
        self.active.iter_mut().for_each(|active| active.stalls_at = Instant::now() + STALL);
        match (event, &mut self.active) {
            (Event::Transcribed { transcript }, _) => {
                self.history.push((None, format!("Caller: {transcript}")));
                self.transcribed(link, Signal::Words(transcript));
            }
            (Event::NotTranscribed, _) => self.transcribed(link, Signal::Deaf { lasting: false }),
            (Event::Audio { item_id, delta }, Some(active)) => {
                self.items.insert(active.job.id, item_id);
                link.piece(active.job.id, Piece::Audio(audio::from_base64_mulaw(&delta)?));
            }
            (Event::Text { delta }, Some(active)) => {
                active.text.push_str(&delta);
                if matches!(active.job.script, Script::Reply) {
                    link.piece(active.job.id, Piece::Text(delta));
                }
            }
            (Event::Call { call_id, name, arguments }, Some(active)) => {
                self.calls.push(call_id.clone());
                let arguments = Json::parse_or_text(arguments);
                active.calls.push(Invocation { id: call_id, name, arguments });
            }
            (Event::Done { response }, _) if response.status == "failed" => {
                bail!(phrase!("the response failed", "falló la respuesta"))
            }
            (Event::Done { response }, _) => self.finish(link, response.usage),
            (Event::Error { error }, _) => {
                tracing::warn!(event = "realtime_refused", code = error.code);
            }
            (_, None) => {}
        }
        Ok(())
    }

    fn transcribed(&mut self, link: &Link, outcome: Signal) {
        self.untranscribed.pop_front();
        link.signal(outcome);
        link.signal(Signal::Transcribed);
    }

    fn finish(&mut self, link: &Link, usage: Option<Usage>) {
        let Some(Active { job, text, calls, cancelled, .. }) = self.active.take() else { return };
        if !cancelled {
            self.history.push((Some(job.id), format!("You: {text}")));
        }
        let tokens =
            usage.map(|usage| Tokens { input: usage.input_tokens, output: usage.output_tokens });
        link.signal(Signal::Responded {
            id: job.id,
            text,
            calls,
            tokens: tokens.unwrap_or_default(),
        });
        link.piece(job.id, Piece::Done);
    }
}

fn commit(clip: &[i16]) -> [Value; 2] {
    [
        json!({"type": "input_audio_buffer.append", "audio": audio::to_base64_mulaw(clip)}),
        json!({"type": "input_audio_buffer.commit"}),
    ]
}
