//! One instance of the module, and its ABI: JSON in, JSON out.

use anyhow::{Context, Result, bail, ensure};
use cauce_json::Values;
use cauce_signal::{Listing, Order, Signal, Start};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use wasmtime::{Memory, Module, Store, StoreLimits, StoreLimitsBuilder, TypedFunc, UpdateDeadline};

use super::Snapshot;
use crate::session::{Effect, Event};

const ABI: u32 = 1;
const PAGE: usize = 64 << 10;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub orders: Vec<Order>,
    pub effects: Vec<Effect>,
    pub wake_at: Option<u64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Happening<'a> {
    at_ms: u64,
    signal: Option<&'a Signal>,
    event: Option<&'a Event>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Answer<T> {
    Ok(T),
    Error { message: String, file: Option<String>, line: Option<u32>, help: Option<String> },
}

/// After an error it must be dropped.
pub struct Instance {
    store: Store<Allowance>,
    memory: Memory,
    reserve: TypedFunc<u32, u32>,
    run: TypedFunc<(u32, u32), u64>,
}

struct Allowance {
    memory: StoreLimits,
    ticks: u32,
    ticks_used: u32,
}

impl Instance {
    pub(super) async fn new(module: &Module, memory: usize, ticks: u32) -> Result<Self> {
        let memory =
            StoreLimitsBuilder::new().memory_size(memory).trap_on_grow_failure(true).build();
        let mut store = Store::new(module.engine(), Allowance { memory, ticks, ticks_used: 0 });
        store.limiter(|allowance| &mut allowance.memory);
        store.epoch_deadline_callback(|mut store| {
            let allowance = store.data_mut();
            allowance.ticks_used += 1;
            Ok(match allowance.ticks_used > allowance.ticks {
                true => UpdateDeadline::Interrupt,
                false => UpdateDeadline::YieldCustom(1, Box::pin(tokio::task::yield_now())),
            })
        });
        store.set_epoch_deadline(1);
        let instance = wasmtime::Instance::new_async(&mut store, module, &[]).await?;
        let version = instance.get_typed_func::<(), u32>(&mut store, "cauce_abi")?;
        let version = version.call_async(&mut store, ()).await?;
        ensure!(version == ABI, "the engine's module has ABI {version}, and this host needs {ABI}");
        Ok(Self {
            memory: instance
                .get_memory(&mut store, "memory")
                .context("the module has no memory")?,
            reserve: instance.get_typed_func(&mut store, "cauce_input")?,
            run: instance.get_typed_func(&mut store, "cauce_call")?,
            store,
        })
    }

    /// Between requests the module has no state but its memory.
    pub(super) fn snapshot(&self) -> Result<Snapshot> {
        Snapshot::of(self.memory.data(&self.store))
    }

    pub(super) async fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        let missing = snapshot.length.saturating_sub(self.memory.data_size(&self.store));
        self.memory.grow_async(&mut self.store, (missing / PAGE).try_into()?).await?;
        snapshot.restore(self.memory.data_mut(&mut self.store))
    }

    pub(super) async fn load(&mut self, workspace: &Values) -> Result<Vec<Listing>> {
        self.ask("loadCalls", workspace, &[]).await
    }

    pub async fn start(&mut self, start: &Start) -> Result<Step> {
        self.ask("startCall", start, &[]).await
    }

    pub async fn signal(&mut self, at_ms: u64, signal: &Signal) -> Result<Step> {
        self.ask("stepCall", &Happening { at_ms, signal: Some(signal), event: None }, &[]).await
    }

    pub async fn deliver(&mut self, at_ms: u64, event: &Event, body: &[u8]) -> Result<Step> {
        self.ask("stepCall", &Happening { at_ms, signal: None, event: Some(event) }, body).await
    }

    pub async fn wake(&mut self, at_ms: u64) -> Result<Step> {
        self.ask("stepCall", &Happening { at_ms, signal: None, event: None }, &[]).await
    }

    async fn ask<T: DeserializeOwned>(
        &mut self,
        operation: &str,
        input: &impl Serialize,
        payload: &[u8],
    ) -> Result<T> {
        let input = serde_json::to_vec(input)?;
        let request = [operation.as_bytes(), &input, payload].concat();
        self.store.data_mut().ticks_used = 0;
        self.store.set_epoch_deadline(1);
        let at = self.reserve.call_async(&mut self.store, request.len().try_into()?).await?;
        self.memory.write(&mut self.store, at.try_into()?, &request)?;
        let lengths = (operation.len().try_into()?, input.len().try_into()?);
        let place = self.run.call_async(&mut self.store, lengths).await?;
        let (at, length) = ((place >> 32) as usize, place as u32 as usize);
        let answer = self.memory.data(&self.store).get(at..at + length);
        match serde_json::from_slice(answer.context("the answer lies outside the memory")?)? {
            Answer::Ok(output) => Ok(output),
            Answer::Error { message, file, line, help } => {
                let line = line.map(|line| format!(":{line}")).unwrap_or_default();
                let place = file.map(|file| format!("{file}{line}: ")).unwrap_or_default();
                bail!(
                    "{place}{message}{}",
                    help.map(|help| format!(" ({help})")).unwrap_or_default()
                )
            }
        }
    }
}
