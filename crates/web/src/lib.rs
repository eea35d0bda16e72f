//! The engine for JavaScript. `js/` wraps this in a typed API.

use wasm_bindgen::prelude::wasm_bindgen;

#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen]
#[derive(Default)]
pub struct Engine(cauce_engine::Engine);

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes bytes, since JavaScript encodes a long text faster than the bindings would.
    pub fn exchange(&mut self, request: &[u8], name_length: usize, json_length: usize) -> String {
        self.0.exchange(request, name_length, json_length)
    }
}
