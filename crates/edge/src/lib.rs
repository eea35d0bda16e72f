//! The Worker: it serves the API's table of operations, and keeps each workspace, customer and
//! list in a Durable Object. `server/worker` is its entry, and calls what is exported here.

mod address;
mod backup;
mod calls;
mod channels;
mod customer;
mod errand;
mod list;
mod log;
mod metrics;
mod objects;
mod platform;
mod routes;
mod runs;

use std::rc::Rc;

use cauce_api::{Api, Problem};
use cauce_locale::phrase;
use serde_json::json;
use wasm_bindgen::prelude::*;
use worker::{Env, wasm_bindgen_futures, web_sys};

use crate::platform::{Platform, http};

#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

thread_local! {
    static API: Rc<Api> = {
        log::hide_panic_messages();
        Rc::new(Api::new(routes::operations()))
    };
}

fn api() -> Rc<Api> {
    API.with(Rc::clone)
}

#[wasm_bindgen]
pub async fn serve(request: web_sys::Request, env: Env) -> Result<web_sys::Response, JsValue> {
    let (api, platform) = (api(), Platform::new(env));
    let (operation, response) = match http::read(&api, &platform, &request).await {
        Ok(request) => (api.name(&request), api.handle(platform, request).await),
        Err(problem) => (None, problem.respond(http::language(&request))),
    };
    let operation = operation.unwrap_or_default();
    metrics::count(
        "cauce_requests_total",
        format!("operation=\"{operation}\",status=\"{}\"", response.status),
    );
    if response.status >= 500
        && let Some(cause) = &response.cause
    {
        let (status, cause) = (response.status, log::cause(cause));
        log::error(
            "request_failed",
            json!({"operation": operation, "status": status, "cause": cause}),
        );
    }
    http::write(response)
}

/// The answer to a request that was lost in a trap, given by the next instance.
#[wasm_bindgen]
pub fn apologise(request: &web_sys::Request) -> Result<web_sys::Response, JsValue> {
    let detail = phrase!(
        "The server failed while answering. Send the same request again.",
        "El servidor falló mientras respondía. Envía de nuevo la misma solicitud."
    );
    http::write(Problem::new(500, "trap", detail).respond(http::language(request)))
}
