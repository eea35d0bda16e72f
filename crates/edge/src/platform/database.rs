//! A Durable Object's SQLite.

use cauce_api::{Cell, Problem, Result, Sql};
use jiff::Timestamp;
use wasm_bindgen::prelude::*;
use worker::js_sys::{Array, Promise, Uint8Array};
use worker::wasm_bindgen_futures::JsFuture;
use worker::worker_sys::DurableObjectState;
use worker::{State, Storage};

use super::describe;

#[wasm_bindgen(raw_module = "cauce-shim")]
extern "C" {
    #[wasm_bindgen(catch, js_name = runSql)]
    fn run_sql(storage: &JsValue, query: &str, params: Array) -> Result<Array, JsValue>;

    #[wasm_bindgen(catch, js_name = writeSql)]
    fn write_sql(storage: &JsValue, query: &str, params: Array) -> Result<bool, JsValue>;

    #[wasm_bindgen(js_name = setAlarm)]
    fn set_alarm(storage: &JsValue, milliseconds: f64);

    #[wasm_bindgen(js_name = eraseStorage)]
    fn erase_storage(storage: &JsValue) -> Promise;
}

pub struct Database(Storage);

impl Database {
    pub fn new(state: DurableObjectState) -> Self {
        Self(State::from(state).storage())
    }

    /// Runs `work`, and undoes its writes if it fails.
    pub fn atomically<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let mut refusal = None;
        let outcome = self.0.transaction_sync(|| {
            work().map_err(|problem| refusal.insert(problem).to_string().into())
        });
        outcome.map_err(|error| refusal.unwrap_or_else(|| Problem::internal(error)))
    }

    /// Runs a statement that gives no rows, and says whether it wrote any.
    pub fn write(&self, query: &str, params: &[Cell]) -> Result<bool> {
        write_sql(self.0.as_raw(), query, params.iter().map(to_js).collect())
            .map_err(|error| Problem::internal(describe(&error)))
    }

    /// It is committed together with the writes just before it.
    pub fn set_alarm(&self, time: Timestamp) {
        set_alarm(self.0.as_raw(), time.as_millisecond() as f64);
    }

    pub async fn has_alarm(&self) -> Result<bool> {
        Ok(self.0.get_alarm().await.map_err(Problem::internal)?.is_some())
    }

    /// Deletes the database at once, and gives the wait for the disk.
    pub fn erase(&self) -> impl Future<Output = Result<()>> + use<> {
        let erased = JsFuture::from(erase_storage(self.0.as_raw()));
        async { erased.await.map(drop).map_err(|error| Problem::internal(describe(&error))) }
    }
}

impl Sql for Database {
    fn run(&self, query: &str, params: &[Cell]) -> Result<Vec<Vec<Cell>>> {
        let rows = run_sql(self.0.as_raw(), query, params.iter().map(to_js).collect())
            .map_err(|error| Problem::internal(describe(&error)))?;
        let row = |row: JsValue| row.unchecked_into::<Array>().iter().map(from_js).collect();
        Ok(rows.iter().map(row).collect())
    }

    fn transaction(&self, work: Box<dyn FnOnce() -> Result<()>>) -> Result<()> {
        self.atomically(work)
    }
}

fn to_js(cell: &Cell) -> JsValue {
    match cell {
        Cell::Null => JsValue::NULL,
        Cell::Integer(number) => (*number as f64).into(),
        Cell::Text(text) => text.into(),
        Cell::Blob(bytes) => Uint8Array::from(bytes.as_slice()).into(),
    }
}

fn from_js(value: JsValue) -> Cell {
    if let Some(number) = value.as_f64() {
        Cell::Integer(number as i64)
    } else if let Some(text) = value.as_string() {
        Cell::Text(text)
    } else if value.is_null() {
        Cell::Null
    } else {
        Cell::Blob(Uint8Array::new(&value).to_vec())
    }
}
