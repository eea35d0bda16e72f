//! The engine's module under wasmtime: an instance for each call, with a memory cap and a deadline.

mod instance;
mod snapshot;

use std::{
    fs::{self, File},
    hash::{DefaultHasher, Hash, Hasher},
    path::Path,
    thread,
    time::Duration,
};

use anyhow::{Context, Result};
use cauce_json::Values;
use cauce_signal::Listing;
pub use instance::{Instance, Step};
pub use snapshot::Snapshot;
use wasmtime::Module;

use crate::{
    disk::{create_private, write_whole},
    options::Options,
};

static EMBEDDED: &[u8] = include_bytes!(env!("CAUCE_PLUGIN"));

/// An instance that is still running at a tick lets other calls have its thread.
const TICK: Duration = Duration::from_millis(20);
/// Deadlines count those ticks, so an instance is not blamed for a busy machine.
const TICKS_FOR_A_STEP: u32 = 100;
const TICKS_FOR_LOADING: u32 = 6000;
const MEMORY_FOR_LOADING: usize = 2 << 30;

pub struct Engine {
    module: Module,
    call_memory: usize,
}

impl Engine {
    pub fn new(options: &Options) -> Result<Self> {
        let engine = wasmtime::Engine::new(wasmtime::Config::new().epoch_interruption(true))?;
        let read = |path: &Path| fs::read(path).with_context(|| format!("cannot read {path:?}"));
        let other = options.engine.as_deref().map(read).transpose()?;
        let cache = options.cache.clone().unwrap_or(options.data.join("engine"));
        let module = compile(&engine, other.as_deref().unwrap_or(EMBEDDED), &cache)?;
        thread::spawn(move || {
            loop {
                thread::sleep(TICK);
                engine.increment_epoch();
            }
        });
        Ok(Self { module, call_memory: options.call_memory.saturating_mul(1 << 20) })
    }

    pub async fn load(&self, workspace: &Values) -> Result<(Snapshot, Vec<Listing>)> {
        let mut instance =
            Instance::new(&self.module, MEMORY_FOR_LOADING, TICKS_FOR_LOADING).await?;
        let listings = instance.load(workspace).await?;
        Ok((instance.snapshot()?, listings))
    }

    pub async fn resume(&self, snapshot: &Snapshot) -> Result<Instance> {
        let memory = snapshot.length.saturating_add(self.call_memory);
        let mut instance = Instance::new(&self.module, memory, TICKS_FOR_A_STEP).await?;
        instance.restore(snapshot).await?;
        Ok(instance)
    }
}

/// Compiling takes seconds, so the result is kept until the module or wasmtime changes.
#[expect(unsafe_code, reason = "loading machine code cannot be checked")]
fn compile(engine: &wasmtime::Engine, module: &[u8], cache: &Path) -> Result<Module> {
    let mut hasher = DefaultHasher::new();
    (engine.precompile_compatibility_hash(), module).hash(&mut hasher);
    let path = cache.join(format!("{:016x}.cwasm", hasher.finish()));
    create_private(cache)?;
    let lock = File::create(cache.join("lock"))?;
    lock.lock()?;
    if !path.exists() {
        tracing::info!(event = "compiling_engine");
        let older = fs::read_dir(cache)?.flatten().map(|entry| entry.path());
        let mut older = older.filter(|path| path.extension().is_some_and(|end| end == "cwasm"));
        older.try_for_each(fs::remove_file)?;
        write_whole(&path, &engine.precompile_module(module)?)?;
    }
    // SAFETY: a host wrote the file, in a private folder, and never changes one in place.
    Ok(unsafe { Module::deserialize_file(engine, &path) }?)
}
