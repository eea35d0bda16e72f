use std::{
    cell::RefCell,
    collections::{BTreeMap, VecDeque},
    future::poll_fn,
    rc::Rc,
    task::{Poll, Waker},
};

use async_trait::async_trait;
use cauce_json::Json;
use cauce_locale::phrase;
use futures_util::{StreamExt, stream};
use jiff::Timestamp;
use serde::de::DeserializeOwned;

use super::{Effect, Event, EventKind, Task};
use crate::{Bytes, Decoded, Failure, File, Host, Request, Response, ToolAnswer, ToolCall};

/// A [`Host`] whose every call becomes an effect of the [`super::Executor`] that it came from.
#[derive(Clone)]
pub struct EffectHost(Rc<RefCell<Exchange>>);

#[derive(Default)]
struct Exchange {
    now: Timestamp,
    issued: u32,
    effects: Vec<Effect>,
    open: BTreeMap<u32, Mailbox>,
}

#[derive(Default)]
struct Mailbox {
    events: VecDeque<Event>,
    waker: Option<Waker>,
    is_over: bool,
}

impl EffectHost {
    pub(super) fn new(now: Timestamp) -> Self {
        Self(Rc::new(RefCell::new(Exchange { now, ..Exchange::default() })))
    }

    pub(super) fn set_time(&self, now: Timestamp) {
        self.0.borrow_mut().now = now;
    }

    pub(super) fn take_effects(&self) -> Vec<Effect> {
        std::mem::take(&mut self.0.borrow_mut().effects)
    }

    pub(super) fn deliver(&self, event: Event) {
        let mut exchange = self.0.borrow_mut();
        if let Some(mailbox) = exchange.open.get_mut(&event.id).filter(|open| !open.is_over) {
            mailbox.is_over = event.kind != EventKind::Chunk;
            mailbox.events.push_back(event);
            mailbox.waker.take().into_iter().for_each(Waker::wake);
        }
    }

    fn start(&self, task: Task) -> Pending {
        let mut exchange = self.0.borrow_mut();
        exchange.issued = exchange.issued.wrapping_add(1);
        let id = exchange.issued;
        exchange.effects.push(Effect { id, task });
        exchange.open.insert(id, Mailbox::default());
        Pending { id, host: self.clone() }
    }

    async fn bytes(&self, task: Task) -> Result<Vec<u8>, Failure> {
        let (pending, mut bytes) = (self.start(task), Vec::new());
        while let Some(event) = pending.next().await {
            bytes.append(&mut content(event)?);
        }
        Ok(bytes)
    }

    async fn text(&self, task: Task) -> Result<String, Failure> {
        String::from_utf8(self.bytes(task).await?).map_err(Failure::new)
    }

    async fn value<T: DeserializeOwned>(&self, task: Task) -> Result<T, Failure> {
        let answer = serde_json::from_slice(&self.bytes(task).await?);
        answer.map_err(|cause| {
            Failure(phrase!(
                "the host's answer cannot be read: {cause}",
                "no se entiende la respuesta del servidor: {cause}"
            ))
        })
    }

    async fn response(&self, task: Task) -> Result<Response, Failure> {
        let pending = self.start(task);
        let mut first = pending.next().await.unwrap_or_default();
        let (status, headers) = (first.status, std::mem::take(&mut first.headers));
        let start = content(first)?;
        let status = status.ok_or_else(|| {
            Failure(phrase!(
                "a response's first event needs a `status`",
                "el primer evento de una respuesta necesita `status`"
            ))
        })?;
        let rest = stream::unfold(pending, async |pending| {
            Some((content(pending.next().await?), pending))
        });
        Ok(Response { status, headers, body: stream::iter([Ok(start)]).chain(rest).boxed_local() })
    }
}

fn content(event: Event) -> Result<Vec<u8>, Failure> {
    match (event.kind, event.value) {
        (EventKind::Failed, _) => {
            Err(Failure(event.error.unwrap_or_else(|| phrase!("it failed", "falló"))))
        }
        (_, Some(value)) => Ok(value.view().source().into()),
        (_, None) => Ok(event.body.unwrap_or_default().0),
    }
}

/// An effect under way. Dropping it cancels the effect.
struct Pending {
    id: u32,
    host: EffectHost,
}

impl Pending {
    async fn next(&self) -> Option<Event> {
        poll_fn(|context| match self.host.0.borrow_mut().open.get_mut(&self.id) {
            Some(mailbox) if mailbox.events.is_empty() && !mailbox.is_over => {
                mailbox.waker = Some(context.waker().clone());
                Poll::Pending
            }
            mailbox => Poll::Ready(mailbox.and_then(|mailbox| mailbox.events.pop_front())),
        })
        .await
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        let mut exchange = self.host.0.borrow_mut();
        if exchange.open.remove(&self.id).is_none_or(|mailbox| mailbox.is_over) {
            return;
        }
        match exchange.effects.iter().position(|effect| effect.id == self.id) {
            Some(unseen) => drop(exchange.effects.remove(unseen)),
            None => exchange.effects.push(Effect { id: self.id, task: Task::Cancel }),
        }
    }
}

#[async_trait(?Send)]
impl Host for EffectHost {
    fn now(&self) -> Timestamp {
        self.0.borrow().now
    }

    async fn sleep(&self, milliseconds: u32) {
        self.start(Task::Sleep { milliseconds }).next().await;
    }

    async fn send(&self, request: Request) -> Result<Response, Failure> {
        self.response(Task::Request(request)).await
    }

    async fn record(&self, key: &str, entry: &str) -> Result<Option<String>, Failure> {
        let earlier = self.text(Task::Record { key: key.into(), entry: entry.into() }).await?;
        Ok(Some(earlier).filter(|earlier| !earlier.is_empty()))
    }

    async fn amend(&self, key: &str, entry: &str) -> Result<(), Failure> {
        self.bytes(Task::Amend { key: key.into(), entry: entry.into() }).await.map(drop)
    }

    async fn look_up(&self, dataset: &str, params: &Json) -> Result<Json, Failure> {
        self.value(Task::LookUp { dataset: dataset.into(), params: params.to_string() }).await
    }

    async fn decode(&self, file: &File) -> Result<Decoded, Failure> {
        self.value(Task::Decode { file: file.clone() }).await
    }

    async fn load_file(&self, file: &File) -> Result<Vec<u8>, Failure> {
        self.bytes(Task::LoadFile { file: file.clone() }).await
    }

    async fn save_file(
        &self,
        media_type: &str,
        name: Option<&str>,
        bytes: Vec<u8>,
    ) -> Result<File, Failure> {
        let (media_type, name) = (media_type.into(), name.map(String::from));
        self.value(Task::SaveFile { media_type, name, body: Bytes(bytes) }).await
    }

    async fn flow(&self, id: &str, version: u32) -> Result<String, Failure> {
        self.text(Task::Flow { flow: id.into(), version }).await
    }

    async fn run_ai(&self, model: &str, input: &Json) -> Result<Response, Failure> {
        self.response(Task::RunAi { model: model.into(), input: input.to_string() }).await
    }

    async fn call_tool(&self, call: &ToolCall) -> Result<ToolAnswer, Failure> {
        self.value(Task::CallTool { call: Json::of(call).to_string() }).await
    }
}
