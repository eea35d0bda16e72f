//! The Worker: it serves the API's table of operations, and keeps each workspace, customer and
//! list in a Durable Object. `server/worker` is its entry, and calls what is exported here.

mod log;
mod platform;

use std::rc::Rc;

use cauce_api::{Api, Response};
use wasm_bindgen::prelude::*;
use worker::{Env, wasm_bindgen_futures, web_sys, worker_sys::DurableObjectState};

use crate::platform::{Database, Platform, http};

thread_local! {
    static API: Rc<Api> = {
        log::hide_panic_messages();
        Rc::new(Api::new(Vec::new()))
    };
}

fn api() -> Rc<Api> {
    API.with(Rc::clone)
}

#[wasm_bindgen]
pub async fn serve(request: web_sys::Request, env: Env) -> Result<web_sys::Response, JsValue> {
    let (api, platform) = (api(), Platform::new(env));
    let response = match http::read(&api, &platform, &request).await {
        Ok(request) => api.handle(platform, request).await,
        Err(problem) => Response::from(problem),
    };
    http::write(response)
}

/// A workspace, or the server's directory of them.
#[wasm_bindgen(js_name = Workspace)]
pub struct WorkspaceObject(Rc<Platform>, Rc<Database>);

#[wasm_bindgen(js_class = Workspace)]
impl WorkspaceObject {
    #[wasm_bindgen(constructor)]
    pub fn new(state: DurableObjectState, env: Env) -> Self {
        Self(Platform::new(env), Rc::new(Database::new(state)))
    }

    pub fn call(&self, message: &[u8]) -> Vec<u8> {
        api().receive(self.0.clone(), self.1.clone(), message)
    }
}
