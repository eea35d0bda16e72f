//! Requests to other servers. The runtime itself refuses the addresses that are not allowed.

use std::pin::pin;

use cauce_api::{Headers, Outgoing, Problem, Response, Result};
use cauce_locale::{Phrase, phrase};
use futures_util::future::{Either, select};
use futures_util::stream::{self, LocalBoxStream};
use futures_util::{FutureExt, StreamExt};
use wasm_bindgen::prelude::*;
use worker::js_sys::{Promise, Uint8Array};
use worker::wasm_bindgen_futures::JsFuture;
use worker::{ByteStream, web_sys};

use super::http::{read_headers, write_headers};
use super::{describe, sleep};

#[wasm_bindgen]
extern "C" {
    /// The global scope, or a service binding.
    type Fetcher;

    #[wasm_bindgen(method, catch)]
    fn fetch(this: &Fetcher, url: &str, init: &web_sys::RequestInit) -> Result<Promise, JsValue>;
}

pub type Body = LocalBoxStream<'static, Result<Vec<u8>, Phrase>>;

/// A response whose body is still arriving. Dropping it ends the request.
pub struct Streamed {
    pub status: u16,
    pub headers: Headers,
    pub body: Body,
}

struct AbortOnDrop(web_sys::AbortController);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// Sends a request once, following no redirect.
pub async fn streamed(fetcher: &JsValue, request: Outgoing) -> Result<Streamed, Phrase> {
    let late = phrase!("no answer in {} ms", "sin respuesta en {} ms", request.timeout_ms);
    let mut deadline = sleep(request.timeout_ms).map(|()| late).boxed_local();
    let (response, abort) = match select(pin!(start(fetcher, &request)), &mut deadline).await {
        Either::Left((started, _)) => started.map_err(|error| explain(&error))?,
        Either::Right((late, _)) => return Err(late),
    };
    let rest = Some((chunks(response.body()), deadline, abort));
    let body = stream::unfold(rest, async |rest| {
        let (mut chunks, mut deadline, abort) = rest?;
        match select(chunks.next(), &mut deadline).await {
            Either::Left((chunk, _)) => Some((chunk?, Some((chunks, deadline, abort)))),
            Either::Right((late, _)) => Some((Err(late), None)),
        }
    });
    let headers = read_headers(&response.headers());
    Ok(Streamed { status: response.status(), headers, body: body.boxed_local() })
}

/// [`streamed`], to the last byte.
pub async fn whole(fetcher: &JsValue, request: Outgoing) -> Result<Response> {
    let failed = |cause| Problem::new(502, "unreachable", cause);
    let limit = request.max_bytes;
    let Streamed { status, headers, mut body } =
        streamed(fetcher, request).await.map_err(failed)?;
    let body = collect(&mut body, limit).await.map_err(failed)?;
    let body = body.ok_or_else(|| {
        failed(phrase!(
            "the response is over {limit} bytes",
            "la respuesta ocupa más de {limit} bytes"
        ))
    })?;
    Ok(Response { headers, body, ..Response::empty(status) })
}

async fn start(
    fetcher: &JsValue,
    request: &Outgoing,
) -> Result<(web_sys::Response, AbortOnDrop), JsValue> {
    let abort = AbortOnDrop(web_sys::AbortController::new()?);
    let init = web_sys::RequestInit::new();
    init.set_method(&request.method);
    init.set_headers(&write_headers(&request.headers));
    init.set_redirect(web_sys::RequestRedirect::Manual);
    init.set_signal(Some(&abort.0.signal()));
    if !request.body.is_empty() {
        init.set_body(&Uint8Array::from(request.body.as_slice()));
    }
    let response = fetcher.unchecked_ref::<Fetcher>().fetch(&request.url, &init)?;
    Ok((JsFuture::from(response).await?.unchecked_into(), abort))
}

/// workerd says only "internal error" of a name that it cannot resolve or may not reach.
fn explain(error: &JsValue) -> Phrase {
    let cause = describe(error);
    if cause.starts_with("internal error") {
        phrase!(
            "could not connect: the name is unknown, or its address is private and needs \
             --allow-net",
            "no se pudo conectar: el nombre no existe, o su dirección es privada y necesita \
             --allow-net"
        )
    } else if cause.starts_with("Network connection lost") {
        phrase!("the connection was refused or lost", "la conexión se rechazó o se cortó")
    } else {
        cause
    }
}

pub fn chunks(body: Option<web_sys::ReadableStream>) -> Body {
    let chunks = stream::iter(body).flat_map(ByteStream::from);
    chunks.map(|chunk| chunk.map_err(Phrase::of)).boxed_local()
}

/// The whole body, or `None` once it is over `limit` bytes.
pub async fn collect(body: &mut Body, limit: usize) -> Result<Option<Vec<u8>>, Phrase> {
    let mut bytes = Vec::new();
    while let Some(chunk) = body.next().await {
        bytes.append(&mut chunk?);
        if bytes.len() > limit {
            return Ok(None);
        }
    }
    Ok(Some(bytes))
}
