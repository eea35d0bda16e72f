//! A compiled template and its loaded data, rendered in a loop.

use std::hint::black_box;

use cauce_json::Json;
use cauce_template::{Scope, Setting, Template};
use wasm_bindgen::prelude::wasm_bindgen;

#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen]
pub struct Loaded {
    template: Template,
    data: Json,
    setting: Setting,
}

#[wasm_bindgen]
impl Loaded {
    #[wasm_bindgen(constructor)]
    pub fn new(template: &str, data: &str) -> Self {
        let setting = Setting { locale: "es-AR".parse().unwrap_or_default(), ..Setting::default() };
        Self { template: Template::new(template), data: Json::parse_or_text(data.into()), setting }
    }

    /// Gives the last of the texts.
    pub fn render(&self, times: u32) -> String {
        let once =
            || Scope::new(&black_box(&self.data).view(), &self.setting).render(&self.template);
        (0..times).fold(String::new(), |_, _| black_box(once().unwrap_or_default()))
    }
}
