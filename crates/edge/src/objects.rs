//! The Rust half of each kind of Durable Object, as `server/worker` calls it.

use std::rc::Rc;

use cauce_api::Result;
use serde_json::json;
use wasm_bindgen::prelude::*;
use worker::Env;
use worker::js_sys::{Promise, Uint8Array};
use worker::wasm_bindgen_futures::future_to_promise;
use worker::worker_sys::DurableObjectState;

use crate::customer::Customer;
use crate::errand::{self, Object};
use crate::list::List;
use crate::log;
use crate::platform::{Database, Platform};

#[wasm_bindgen(js_name = Customer)]
pub struct CustomerObject(Rc<Customer>);

#[wasm_bindgen(js_class = Customer)]
impl CustomerObject {
    #[wasm_bindgen(constructor)]
    pub fn new(state: DurableObjectState, env: Env, name: &str) -> Self {
        Self(Rc::new(Customer::new(state, Platform::new(env), name)))
    }

    pub fn call(&self, message: Vec<u8>) -> Promise {
        answer(&self.0, message)
    }

    pub fn alarm(&self) -> Promise {
        ring(self.0.clone().alarm())
    }
}

#[wasm_bindgen(js_name = List)]
pub struct ListObject(Rc<List>);

#[wasm_bindgen(js_class = List)]
impl ListObject {
    #[wasm_bindgen(constructor)]
    pub fn new(state: DurableObjectState, env: Env, name: &str) -> Self {
        Self(Rc::new(List::new(state, Platform::new(env), name)))
    }

    pub fn call(&self, message: Vec<u8>) -> Promise {
        answer(&self.0, message)
    }

    pub fn alarm(&self) -> Promise {
        ring(self.0.clone().alarm())
    }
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
        crate::api().receive(self.0.clone(), self.1.clone(), message)
    }
}

fn answer(object: &Rc<impl Object>, message: Vec<u8>) -> Promise {
    let answer = errand::receive(object.clone(), message);
    future_to_promise(async { Ok(Uint8Array::from(answer.await.as_slice()).into()) })
}

/// An alarm that is rejected rings again shortly.
fn ring(alarm: impl Future<Output = Result<()>> + 'static) -> Promise {
    future_to_promise(async {
        alarm.await.map(|()| JsValue::UNDEFINED).map_err(|problem| {
            log::error("alarm_failed", json!({"cause": log::cause(&problem.detail)}));
            JsValue::UNDEFINED
        })
    })
}
