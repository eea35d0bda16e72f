//! Warnings about what some path through a flow does, each with a conversation that shows it.

mod data;
mod routing;
mod turns;
mod writes;

use std::collections::HashSet;

use cauce_flow::{Catalog, Code, Finding, Flow, Graph, Node, Problem, Scenario};
use cauce_locale::Language;

pub use routing::Rivals;

use crate::{
    explore::{Edit, Exit, Plan, Play, Stage, Surrounds, reads},
    routes::Routes,
};

/// How much work may go into finding example conversations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort<'a> {
    /// Little enough for every keystroke. In a large flow the later warnings get no example.
    Quick,
    /// Enough for all but the largest flows.
    Thorough,
    /// All of that goes to one node's warnings.
    At(&'a str),
}

impl Effort<'_> {
    fn steps(self) -> usize {
        if self == Self::Quick { 300 } else { 200_000 }
    }
}

/// All that [`cauce_flow::check`] finds, and what the rules over every path do.
pub fn check(flow: &Flow, around: Surrounds, language: Language, effort: Effort) -> Vec<Problem> {
    let mut problems = cauce_flow::check(flow, around.catalog, language);
    let paths = Paths::new(flow, around.catalog);
    let rules: [(Code, Rule); 6] = [
        (Code::UnconfirmedWrite, writes::unconfirmed),
        (Code::RepeatedWrite, writes::repeated),
        (Code::RememberedWrite, writes::remembered),
        (Code::TooManyTurns, turns::too_many),
        (Code::FieldNotInSample, data::not_in_sample),
        (Code::UnverifiedCustomer, data::unverified),
    ];
    let rules = rules.iter().filter(|(code, _)| !flow.allow.contains(code));
    let suspicions: Vec<_> = rules.flat_map(|(_, rule)| rule(&paths)).collect();
    if suspicions.is_empty() {
        return problems;
    }
    let spoken = (language == Language::Spanish).then(|| "es-419".parse().ok()).flatten();
    let base = Scenario { locale: around.base.locale.or(spoken), ..around.base.clone() };
    let stage = Stage::new(flow, Surrounds { base: &base, ..around }, effort.steps());
    for Suspicion { finding, route, setup } in suspicions {
        let problem = finding.located(flow, language);
        let is_long = problem.code == Code::TooManyTurns;
        let is_passed_over =
            matches!(effort, Effort::At(id) if problem.node.as_deref() != Some(id));
        let is_due = !is_passed_over && !stage.is_spent();
        let play = is_due.then(|| show(&stage, &route, &setup, is_long)).flatten();
        // The count takes every question to be asked, and this run shows that some are not.
        if !(is_long && play.as_ref().is_some_and(|play| !play.ran_out_of_turns())) {
            problems.push(Problem { example: play.map(|it| it.scenario.into()), ..problem });
        }
    }
    problems
}

fn show<'a>(stage: &Stage<'a>, route: &[Exit], setup: &[Setup], is_long: bool) -> Option<Play<'a>> {
    let edits: Vec<_> = setup.iter().map(|setup| setup(stage)).collect();
    let first = stage.play(Plan::default().with(&edits));
    let mut too_long = None;
    let mut watch = |play: &Play| {
        if is_long && play.ran_out_of_turns() && too_long.is_none() {
            too_long = Some(play.plan.clone());
        }
    };
    watch(&first);
    let taken = stage.steer(&first, route, &mut watch);
    too_long.map(|plan| stage.play(plan)).or(taken)
}

type Rule = for<'a> fn(&Paths<'a>) -> Vec<Suspicion<'a>>;
type Setup<'a> = Box<dyn Fn(&Stage) -> Edit + 'a>;

/// A warning, and the route of its example.
struct Suspicion<'a> {
    finding: Finding,
    route: Vec<Exit>,
    setup: Vec<Setup<'a>>,
}

/// A flow as the rules see it. Nodes are known by their position.
struct Paths<'a> {
    flow: &'a Flow,
    catalog: Option<&'a Catalog>,
    graph: Graph<'a>,
    from_start: Routes,
    /// The variables in each node's templates and conditions.
    reads: Vec<Vec<&'a str>>,
}

impl<'a> Paths<'a> {
    fn new(flow: &'a Flow, catalog: Option<&'a Catalog>) -> Self {
        let graph = Graph::new(flow);
        let reads = flow.nodes.values().map(|node| reads(node, flow)).collect();
        Self { flow, catalog, from_start: Routes::plain(&graph, &graph.starts), graph, reads }
    }

    fn node(&self, position: usize) -> Option<&'a Node> {
        self.flow.nodes.get_index(position).map(|(_, node)| node)
    }

    fn id(&self, position: usize) -> &'a str {
        self.flow.nodes.get_index(position).map_or("", |(id, _)| id)
    }

    fn reads(&self, position: usize) -> &[&'a str] {
        self.reads.get(position).map_or(&[], Vec::as_slice)
    }

    fn reads_any(&self, position: usize, names: &HashSet<&str>) -> bool {
        self.reads(position).iter().any(|name| names.contains(name))
    }

    /// The actions that some path reaches, among those that write or those that do not.
    fn actions(&self, writes: bool) -> Vec<(usize, &'a cauce_flow::node::Action)> {
        let is_writing =
            |tool| self.catalog.and_then(|it| it.tools.get(tool)).is_some_and(|it| it.writes);
        let nodes = self.flow.nodes.values().enumerate();
        let actions = nodes.filter_map(|(position, node)| match node {
            Node::Action(action) if is_writing(&action.tool) == writes => Some((position, action)),
            _ => None,
        });
        actions.filter(|(position, _)| self.from_start.reaches(*position)).collect()
    }

    /// Whether the node puts one of these variables in a message.
    fn shows(&self, position: usize, names: &HashSet<&str>) -> bool {
        let speaks =
            |node: &Node| matches!(node, Node::Collect(_) | Node::Reply(_) | Node::Escalate(_));
        self.node(position).is_some_and(speaks) && self.reads_any(position, names)
    }

    /// These variables, and all that `set` nodes, and perhaps actions, work out from them.
    fn derived(&self, mut names: HashSet<&'a str>, through_actions: bool) -> HashSet<&'a str> {
        loop {
            let count = names.len();
            for (position, node) in self.flow.nodes.values().enumerate() {
                let carries = matches!(node, Node::Set(_)) || through_actions;
                if carries && self.reads_any(position, &names) {
                    names.extend(node.written().into_iter().map(String::as_str));
                }
            }
            if names.len() == count {
                return names;
            }
        }
    }

    /// A warning at a node, shown by a route from the start that ends there.
    fn suspect(&self, position: usize, finding: Finding, route: Vec<Exit>) -> Suspicion<'a> {
        Suspicion { finding: finding.in_node(self.id(position)), route, setup: Vec::new() }
    }

    /// From the start, out of an action's `ok`, and on by these routes to a node.
    fn after_ok(&self, action: usize, onward: &Routes, to: usize) -> Option<Vec<Exit>> {
        let onward = onward.to(to)?;
        Some([self.from_start.to(action)?, vec![(action, 0)], onward].concat())
    }
}
