//! The runtime's clock, randomness, network and storage.

mod database;
pub mod fetch;
pub mod http;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use cauce_api::{Host, MediaJob, Object, Outgoing, Pending, Problem, Response, Settings};
use cauce_locale::{Phrase, phrase};
use jiff::{SignedDuration, Timestamp};
use wasm_bindgen::prelude::*;
use worker::js_sys::{self, Promise, Uint8Array};
use worker::wasm_bindgen_futures::JsFuture;
use worker::{Delay, Env};

pub use database::Database;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn get_random_values(bytes: &mut [u8]);
}

#[wasm_bindgen(raw_module = "cauce-shim")]
extern "C" {
    #[wasm_bindgen(js_name = callObject)]
    fn call_object(env: &Env, namespace: &str, name: &str, message: &[u8]) -> Promise;

    #[wasm_bindgen(js_name = dismissObject)]
    fn dismiss_object(env: &Env, namespace: &str, name: &str) -> Promise;

    #[wasm_bindgen(js_name = aiFetcher)]
    fn ai_fetcher(env: &Env) -> JsValue;
}

const RANDOM_BATCH: usize = 2048;

struct Configuration {
    settings: Settings,
    /// The header in which a trusted proxy gives the client's address.
    address_header: Option<String>,
}

thread_local! {
    /// Random bytes that were never used. Every value that is stored takes some.
    static RANDOM: RefCell<Vec<u8>> = RefCell::default();
    static CONFIGURATION: OnceCell<Rc<Configuration>> = const { OnceCell::new() };
}

pub struct Platform {
    env: Env,
    configuration: Rc<Configuration>,
}

impl Platform {
    pub fn new(env: Env) -> Rc<Self> {
        let read = || {
            let variable = |name| binding(&env, name).as_string().filter(|text| !text.is_empty());
            let settings = Settings {
                api_key: variable("CAUCE_API_KEY"),
                secret_key: variable("CAUCE_SECRET_KEY").unwrap_or_default(),
                public_url: variable("CAUCE_PUBLIC_URL"),
                allow_net: variable("CAUCE_ALLOW_NET").unwrap_or_default(),
            };
            Rc::new(Configuration { settings, address_header: variable("CAUCE_ADDRESS_HEADER") })
        };
        let configuration = CONFIGURATION.with(|cell| cell.get_or_init(read).clone());
        Rc::new(Self { env, configuration })
    }

    /// Hands `message` to a Durable Object, by the name of its namespace's binding and its own.
    pub fn send(&self, namespace: &str, name: &str, message: &[u8]) -> Pending<Vec<u8>> {
        crate::metrics::count("cauce_object_requests_total", format!("kind=\"{namespace}\""));
        let answer = JsFuture::from(call_object(&self.env, namespace, name, message));
        Box::pin(async move {
            let answer = answer.await.map_err(|error| lost_object(&error))?;
            Ok(answer.unchecked_into::<Uint8Array>().to_vec())
        })
    }

    /// Frees a Durable Object that has had a single message since it woke.
    pub async fn dismiss(&self, namespace: &str, name: &str) {
        // An object that goes cannot answer.
        JsFuture::from(dismiss_object(&self.env, namespace, name)).await.ok();
    }

    /// Has the media Worker read a file. `job` is one of its paths.
    pub fn read_file(&self, job: &'static str, file: Vec<u8>) -> Pending<String> {
        let media = binding(&self.env, "MEDIA");
        Box::pin(async move {
            let request = post(format!("http://media/{job}"), file);
            let Response { status, body, .. } = fetch::whole(&media, request).await?;
            let text = String::from_utf8(body).map_err(Problem::internal)?;
            match status {
                200 => Ok(text),
                413 | 422 => Err(Problem::invalid(serde_json::from_str::<Phrase>(&text)?)),
                _ => Err(Problem::unavailable(phrase!(
                    "the media Worker answered {status}",
                    "el Worker que lee archivos respondió {status}"
                ))),
            }
        })
    }

    /// Runs a model on Cloudflare's Workers AI binding.
    pub async fn run_ai(&self, model: &str, input: &str) -> Result<fetch::Streamed, Phrase> {
        fetch::streamed(&ai_fetcher(&self.env), post(model.to_owned(), input.into())).await
    }
}

/// A request to one of the Worker's bindings.
fn post(url: String, body: Vec<u8>) -> Outgoing {
    let (method, headers) = ("POST".to_owned(), Vec::new());
    Outgoing { method, url, headers, body, timeout_ms: 60_000, max_bytes: 64 << 20 }
}

impl Host for Platform {
    fn now(&self) -> Timestamp {
        now()
    }

    fn fill_random(&self, bytes: &mut [u8]) {
        RANDOM.with_borrow_mut(|pool| {
            if pool.len() < bytes.len() {
                pool.resize(bytes.len() + RANDOM_BATCH, 0);
                get_random_values(pool);
            }
            let drawn = pool.drain(pool.len() - bytes.len()..);
            bytes.iter_mut().zip(drawn).for_each(|(byte, random)| *byte = random);
        });
    }

    fn sleep(&self, milliseconds: u32) -> Pending<()> {
        Box::pin(async move {
            sleep(milliseconds).await;
            Ok(())
        })
    }

    fn settings(&self) -> &Settings {
        &self.configuration.settings
    }

    fn call(&self, object: Object, message: Vec<u8>) -> Pending<Vec<u8>> {
        self.send("WORKSPACES", &object.name(), &message)
    }

    fn fetch(&self, request: Outgoing) -> Pending<Response> {
        Box::pin(async move { fetch::whole(&js_sys::global(), request).await })
    }

    fn media(&self, job: MediaJob, file: Vec<u8>) -> Pending<String> {
        self.read_file(if job == MediaJob::Table { "table" } else { "document" }, file)
    }
}

pub fn now() -> Timestamp {
    Timestamp::from_millisecond(js_sys::Date::now() as i64).unwrap_or_default()
}

pub fn after(time: Timestamp, duration: SignedDuration) -> Timestamp {
    time.saturating_add(duration).unwrap_or(time)
}

pub fn sleep(milliseconds: u32) -> Delay {
    Delay::from(Duration::from_millis(milliseconds.into()))
}

fn binding(env: &Env, name: &str) -> JsValue {
    js_sys::Reflect::get(env, &name.into()).unwrap_or_default()
}

/// workerd tells the caller little of an object that it stopped for failing to commit.
fn lost_object(error: &JsValue) -> Problem {
    let cause = describe(error);
    if !cause.starts_with("internal error") {
        return Problem::unavailable(cause);
    }
    Problem::unavailable(phrase!(
        "the server's storage failed, and its disk may be full ({cause})",
        "falló el almacenamiento del servidor, y su disco puede estar lleno ({cause})"
    ))
}

/// The message of something that JavaScript threw.
fn describe(error: &JsValue) -> Phrase {
    let message = js_sys::Reflect::get(error, &"message".into()).ok();
    let message = message.and_then(|text| text.as_string()).or_else(|| error.as_string());
    Phrase::of(message.unwrap_or_default())
}
