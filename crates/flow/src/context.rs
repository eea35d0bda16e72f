//! What a turn needs to know beyond its run.

use std::sync::{Arc, LazyLock};

use cauce_json::Values;
use cauce_locale::Language;
use cauce_template::Setting;
use indexmap::IndexMap;

use crate::Flow;

/// The flows that a run may use. A run keeps the versions it started on if its library does.
pub trait Library {
    fn flow(&self, id: &str) -> Option<&Flow>;

    fn writes(&self, _tool: &str) -> bool {
        false
    }
}

impl Library for Flow {
    fn flow(&self, id: &str) -> Option<&Flow> {
        (self.id == id).then_some(self)
    }
}

/// A flow, and every flow that it can call.
pub fn family<'a>(library: &'a dyn Library, id: &str) -> Vec<&'a Flow> {
    let (mut flows, mut visited) = (Vec::from_iter(library.flow(id)), 0);
    while let Some(&flow) = flows.get(visited) {
        for subflow in flow.subflows().filter_map(|id| library.flow(id)) {
            if flows.iter().all(|known| known.id != subflow.id) {
                flows.push(subflow);
            }
        }
        visited += 1;
    }
    flows
}

/// A plain library.
#[derive(Clone, Debug, Default)]
pub struct Flows {
    pub by_id: IndexMap<String, Arc<Flow>>,
    pub writing_tools: Vec<String>,
}

impl Flows {
    pub fn add(&mut self, flow: impl Into<Arc<Flow>>) {
        let flow = flow.into();
        self.by_id.insert(flow.id.clone(), flow);
    }
}

impl Library for Flows {
    fn flow(&self, id: &str) -> Option<&Flow> {
        self.by_id.get(id).map(Arc::as_ref)
    }

    fn writes(&self, tool: &str) -> bool {
        self.writing_tools.iter().any(|writing| writing == tool)
    }
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub library: &'a dyn Library,
    pub setting: &'a Setting,
    pub handoff_message: &'a str,
    pub identity: &'a Values,
    pub memory: &'a Values,
}

impl<'a> Context<'a> {
    /// For a customer of whom nothing is known.
    pub fn new(library: &'a dyn Library, setting: &'a Setting) -> Self {
        static NOTHING: LazyLock<Values> = LazyLock::new(Values::new);
        let handoff_message = default_handoff(setting.locale.language());
        Self { library, setting, handoff_message, identity: &NOTHING, memory: &NOTHING }
    }
}

pub fn default_handoff(language: Language) -> &'static str {
    match language {
        Language::Spanish => "Te paso con una persona del equipo.",
        Language::English => "I'm passing you to a person on our team.",
        Language::Portuguese => "Vou passar você para uma pessoa da equipe.",
    }
}
