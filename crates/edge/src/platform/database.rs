//! A Durable Object's SQLite.

use cauce_api::{Cell, Problem, Result, Sql};
use wasm_bindgen::prelude::*;
use worker::js_sys::{Array, Uint8Array};
use worker::worker_sys::DurableObjectState;
use worker::{State, Storage};

use super::describe;

#[wasm_bindgen(raw_module = "cauce-shim")]
extern "C" {
    #[wasm_bindgen(catch, js_name = runSql)]
    fn run_sql(storage: &JsValue, query: &str, params: Array) -> Result<Array, JsValue>;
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
            work().map_err(|problem| refusal.insert(problem).detail.as_str().into())
        });
        outcome.map_err(|error| refusal.unwrap_or_else(|| Problem::internal(error)))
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
