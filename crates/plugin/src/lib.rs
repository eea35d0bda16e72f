//! The engine for any WebAssembly runtime. It imports nothing; `docs/embedding.md` has the ABI.
#![expect(unsafe_code, reason = "exporting a name counts as unsafe")]

use std::cell::RefCell;

use cauce_engine::Engine;

#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[derive(Default)]
struct Plugin {
    engine: Engine,
    input: Vec<u8>,
    output: String,
}

thread_local! {
    static PLUGIN: RefCell<Plugin> = RefCell::default();
}

#[unsafe(no_mangle)]
pub extern "C" fn cauce_abi() -> u32 {
    1
}

/// Where to write the next request: the operation's name, its JSON and any payload, back to back.
#[unsafe(no_mangle)]
pub extern "C" fn cauce_input(length: usize) -> *mut u8 {
    PLUGIN.with_borrow_mut(|plugin| {
        plugin.input.resize(length, 0);
        plugin.input.as_mut_ptr()
    })
}

/// Gives the answer's address in the high half and its length in the low. It lasts until the
/// next call.
#[unsafe(no_mangle)]
pub extern "C" fn cauce_call(name_length: usize, json_length: usize) -> u64 {
    PLUGIN.with_borrow_mut(|Plugin { engine, input, output }| {
        *output = engine.exchange(input, name_length, json_length);
        (output.as_ptr() as u64) << 32 | output.len() as u64
    })
}
