//! A flow and its subflows, with each node numbered and given its usual input.

use std::cell::{Cell, OnceCell};

use cauce_flow::{Catalog, Flow, Library, Node, Scenario, Simulator, Uses};
use cauce_json::{Json, Values};
use cauce_template::{Scope, Setting, What};

use super::{invert::Inverter, needs, sketch::Sketch};

/// What a flow is studied in.
#[derive(Clone, Copy)]
pub struct Surrounds<'a> {
    /// It has the subflows, and knows which tools write.
    pub library: &'a dyn Library,
    /// It has the tools' sample responses.
    pub catalog: Option<&'a Catalog>,
    /// Its locale, time zone, time and handoff message go to every scenario.
    pub base: &'a Scenario,
}

pub struct Stage<'a> {
    pub flow: &'a Flow,
    pub library: &'a dyn Library,
    catalog: Option<&'a Catalog>,
    pub base: Scenario,
    pub setting: Setting,
    /// The flow's own nodes come first, in its order.
    pub sites: Vec<Site<'a>>,
    /// Each flow with its first site, and what it needs of its variables.
    flows: Vec<(&'a Flow, usize, OnceCell<Sketch>)>,
    /// How many more steps may be played.
    pub budget: Cell<usize>,
}

pub struct Site<'a> {
    pub flow: &'a Flow,
    pub id: &'a str,
    pub node: &'a Node,
    pub outputs: Vec<&'a str>,
    reads: OnceCell<Vec<&'a str>>,
    usual: OnceCell<Json>,
}

/// A Wednesday, during the day in Europe and the Americas.
const USUAL_NOW: i64 = 1_804_690_800;

impl<'a> Stage<'a> {
    pub fn new(flow: &'a Flow, around: Surrounds<'a>, budget: usize) -> Self {
        let (mut flows, mut sites) = (vec![(flow, 0, OnceCell::new())], Vec::new());
        let mut next = 0;
        while let Some((flow, first, _)) = flows.get_mut(next) {
            let flow = *flow;
            (*first, next) = (sites.len(), next + 1);
            sites.extend(flow.nodes.iter().map(|(id, node)| {
                let outputs = node.outputs().into_iter().map(|(name, _)| name).collect();
                Site { flow, id, node, outputs, reads: OnceCell::new(), usual: OnceCell::new() }
            }));
            for inner in flow.subflows().filter_map(|id| around.library.flow(id)) {
                if flows.iter().all(|(known, ..)| known.id != inner.id) {
                    flows.push((inner, 0, OnceCell::new()));
                }
            }
        }
        let base = Scenario {
            flow: Some(flow.id.clone()),
            locale: Some(around.base.locale.unwrap_or_default()),
            time_zone: Some(around.base.time_zone.clone().unwrap_or_default()),
            now: around.base.now.or(jiff::Timestamp::from_second(USUAL_NOW).ok()),
            ..around.base.clone()
        };
        let setting = Simulator::new(flow, &base, around.library).setting;
        let Surrounds { library, catalog, .. } = around;
        Self { flow, library, catalog, base, setting, sites, flows, budget: budget.into() }
    }

    /// With no flow, the node is in the outermost.
    pub fn find(&self, flow: Option<&str>, node: &str) -> Option<usize> {
        let id = flow.unwrap_or(&self.flow.id);
        let (flow, first, _) = self.flows.iter().find(|(flow, ..)| flow.id == id)?;
        Some(first + flow.nodes.get_index_of(node)?)
    }

    pub fn is_spent(&self) -> bool {
        self.budget.get() == 0
    }

    pub fn need(&self, flow: &Flow, variable: &str) -> Sketch {
        let all = self.flows.iter().find(|(known, ..)| known.id == flow.id).map(|(.., all)| {
            all.get_or_init(|| with_inverter(&self.setting, |it| needs::of_flow(it, flow)))
        });
        all.and_then(|all| all.field(variable)).cloned().unwrap_or_default()
    }

    /// What the customer says for a variable, when nothing else is called for.
    pub fn usual_value(&self, flow: &Flow, name: &str) -> Json {
        let Some(variable) = flow.variables.get(name) else { return Json::NULL };
        let mut need = self.need(flow, name);
        need.fill(&needs::of_type(Some(variable), &self.setting));
        let fitting = needs::fit(variable, &need.to_json(name), &self.setting);
        fitting.or_else(|| needs::samples(variable, &self.setting).next()).unwrap_or_default()
    }

    /// A question's answer, or an action's body: the tool's sample, with all that is read of it.
    pub fn usual<'s>(&self, site: &'s Site) -> &'s Json {
        site.usual.get_or_init(|| match site.node {
            Node::Collect(collect) => self.usual_value(site.flow, &collect.variable),
            Node::Action(action) => {
                let tool = self.catalog.and_then(|catalog| catalog.tools.get(&action.tool));
                let sample = tool.and_then(|tool| tool.sample.as_ref());
                let mut body = sample.map(|it| Sketch::of(it.view())).unwrap_or_default();
                let name = action.save_as.as_deref().unwrap_or_default();
                body.fill(&self.need(site.flow, name));
                body.fill(&needs::of_type(site.flow.variables.get(name), &self.setting));
                if name.is_empty() { Json::NULL } else { body.to_json(name) }
            }
            _ => Json::NULL,
        })
    }
}

impl<'a> Site<'a> {
    /// The variables that decide where a run goes from here, or what it works out.
    pub fn reads(&self) -> &[&'a str] {
        self.reads.get_or_init(|| match self.node {
            Node::Condition(_) | Node::Set(_) | Node::Action(_) => reads(self.node, self.flow),
            Node::Collect(it) if it.options.is_some() => reads(self.node, self.flow),
            _ => Vec::new(),
        })
    }
}

/// The variables in a node's templates and conditions.
pub fn reads<'a>(node: &'a Node, flow: &Flow) -> Vec<&'a str> {
    let mut names = Vec::new();
    for mention in Uses::of(node, flow).mentions {
        if let What::Variable { expression, .. } = mention.what
            && !names.contains(&&*expression.path.root)
        {
            names.push(&expression.path.root);
        }
    }
    names
}

/// For where no variable has a value yet.
pub fn with_inverter<T>(setting: &Setting, work: impl FnOnce(Inverter) -> T) -> T {
    work(Inverter { scope: &Scope::new(&Values::new(), setting), setting })
}
