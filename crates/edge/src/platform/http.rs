//! Requests that arrive and the responses to them, buffered: streaming costs more than a turn.

use cauce_api::{Api, Headers, Problem, Request, Response, Result};
use cauce_locale::{Language, Phrase, phrase};
use futures_util::StreamExt;
use wasm_bindgen::prelude::*;
use worker::js_sys::{Array, Uint8Array};
use worker::wasm_bindgen_futures::JsFuture;
use worker::web_sys;

use super::{Platform, describe, fetch};

const MAX_DISCARDED_BYTES: usize = 64 << 20;

#[wasm_bindgen(raw_module = "cauce-shim")]
extern "C" {
    /// Names and values by turns, a line each.
    #[wasm_bindgen(js_name = listHeaders)]
    fn list_headers(headers: &web_sys::Headers) -> String;

    #[wasm_bindgen(js_name = peerAddress)]
    fn peer_address(request: &web_sys::Request) -> String;
}

/// For refusing a request that could not be read.
pub fn language(incoming: &web_sys::Request) -> Language {
    Request { headers: read_headers(&incoming.headers()), ..Request::default() }.language()
}

pub async fn read(api: &Api, platform: &Platform, incoming: &web_sys::Request) -> Result<Request> {
    let mut request = Request {
        method: incoming.method(),
        url: incoming.url(),
        headers: read_headers(&incoming.headers()),
        ..Request::default()
    };
    // A proxy adds the address it saw after whatever the client claimed.
    let forwarded = platform.configuration.address_header.as_deref();
    let forwarded = forwarded.and_then(|name| request.header(name)?.rsplit(',').next());
    request.address = forwarded.map_or_else(|| peer_address(incoming), |last| last.trim().into());
    if request.is_safe() {
        return Ok(request);
    }

    let limit = api.body_limit(&request.method, request.path());
    let length = request.header("content-length").and_then(|length| length.parse::<u64>().ok());
    let body = match length {
        Some(length) if length <= limit as u64 => buffer(incoming).await.map(Some),
        _ => collect_or_discard(fetch::chunks(incoming.body()), limit).await,
    };
    let body = body.map_err(|cause| {
        Problem::invalid(phrase!(
            "the body was cut off: {cause}",
            "el contenido llegó cortado: {cause}"
        ))
    })?;
    request.body = body.ok_or_else(|| {
        Problem::too_large(phrase!(
            "the body is over {limit} bytes",
            "el contenido ocupa más de {limit} bytes"
        ))
    })?;
    Ok(request)
}

/// The whole body, or `None` past `limit`. A client that is cut off while it is still sending sees
/// a broken pipe and not the refusal, so the rest is read and dropped, within reason.
async fn collect_or_discard(
    mut body: fetch::Body,
    limit: usize,
) -> Result<Option<Vec<u8>>, Phrase> {
    let whole = fetch::collect(&mut body, limit).await?;
    let mut discarded = 0;
    while whole.is_none()
        && discarded < MAX_DISCARDED_BYTES
        && let Some(Ok(chunk)) = body.next().await
    {
        discarded += chunk.len();
    }
    Ok(whole)
}

async fn buffer(request: &web_sys::Request) -> Result<Vec<u8>, Phrase> {
    let read = async { JsFuture::from(request.array_buffer()?).await };
    read.await.map(|bytes| Uint8Array::new(&bytes).to_vec()).map_err(|error| describe(&error))
}

pub fn write(response: Response) -> Result<web_sys::Response, JsValue> {
    let init = web_sys::ResponseInit::new();
    init.set_status(response.status);
    init.set_headers(&write_headers(&response.headers));
    let body = (!response.body.is_empty()).then(|| Uint8Array::from(response.body.as_slice()));
    web_sys::Response::new_with_opt_js_u8_array_and_init(body.as_ref(), &init)
}

pub(super) fn read_headers(headers: &web_sys::Headers) -> Headers {
    let text = list_headers(headers);
    let mut lines = text.split('\n').map(str::to_owned);
    std::iter::from_fn(|| lines.next().zip(lines.next())).collect()
}

pub(super) fn write_headers(headers: &Headers) -> Array {
    headers.iter().map(|(name, value)| Array::of2(&name.into(), &value.into())).collect()
}
