use anyhow::Result;
use cauce_json::Json;
use cauce_signal::{Entry, Latency};
use prometheus_client::{
    encoding::text::encode,
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};

type Label = [(&'static str, String); 1];

pub struct Metrics {
    registry: Registry,
    live: Gauge,
    ended: Family<Label, Counter>,
    provider_failures: Family<Label, Counter>,
    latency: Family<Label, Histogram, fn() -> Histogram>,
    pub traps: Counter,
    pub malformed: Counter,
    pub undelivered: Gauge,
}

impl Metrics {
    pub fn new() -> Self {
        let histogram: fn() -> _ = || Histogram::new(exponential_buckets(0.005, 2.0, 12));
        let mut metrics = Self {
            registry: Registry::with_prefix("cauce_voice"),
            live: Gauge::default(),
            ended: Family::default(),
            provider_failures: Family::default(),
            latency: Family::new_with_constructor(histogram),
            traps: Counter::default(),
            malformed: Counter::default(),
            undelivered: Gauge::default(),
        };
        let Self {
            registry,
            live,
            ended,
            provider_failures,
            latency,
            traps,
            malformed,
            undelivered,
        } = &mut metrics;
        registry.register("live_calls", "Calls under way", live.clone());
        registry.register("calls", "Calls that have ended", ended.clone());
        registry.register("provider_failures", "Failed attempts", provider_failures.clone());
        registry.register("latency_seconds", "Time to answer a turn", latency.clone());
        registry.register("engine_failures", "Calls whose engine stopped", traps.clone());
        registry.register(
            "malformed_frames",
            "Messages of a line that were skipped",
            malformed.clone(),
        );
        registry.register(
            "undelivered_records",
            "Records waiting in the spool",
            undelivered.clone(),
        );
        metrics
    }

    pub fn provider_failed(&self, provider: &str) {
        self.provider_failures.get_or_create(&[("provider", provider.to_owned())]).inc();
    }

    pub fn observe(&self, entry: &Entry) {
        match entry {
            Entry::Ended { ending, .. } => {
                let ending = Json::of(ending).to().unwrap_or_default();
                self.ended.get_or_create(&[("ending", ending)]).inc();
            }
            Entry::Timed(Latency { listening_ms, thinking_ms, speaking_ms }) => {
                let stages = ["listening", "thinking", "speaking"];
                for (stage, time) in stages.iter().zip([listening_ms, thinking_ms, speaking_ms]) {
                    let histogram = self.latency.get_or_create(&[("stage", (*stage).to_owned())]);
                    histogram.observe(*time as f64 / 1000.0);
                }
            }
            _ => {}
        }
    }

    pub fn encode(&self, live_calls: usize) -> Result<String> {
        self.live.set(live_calls.try_into()?);
        let mut text = String::new();
        encode(&mut text, &self.registry)?;
        Ok(text)
    }
}
