//! Makes a conversation take a route: plays it, mends the first place where it strays, and again.

use cauce_flow::{Node, node::Options};
use cauce_template::{Condition, Template, Test};

use super::{
    invert::Wish,
    plan::{Edit, Input, Plan, Visit},
    play::{Exit, Move, Play},
    sketch::Sketch,
    solve::{Gap, Solver},
    stage::Stage,
};

/// How many plays in a row may get no nearer.
const PATIENCE: usize = 24;

/// How many outputs of the route are still to be taken, and how many tests stand in the way.
type Distance = (usize, usize);

impl<'a> Stage<'a> {
    /// The play that takes the route, if one is found. `watch` sees every other.
    pub fn steer(
        &self,
        from: &Play<'a>,
        route: &[Exit],
        watch: &mut dyn FnMut(&Play<'a>),
    ) -> Option<Play<'a>> {
        let Some((mut nearest, mendings)) = self.mend(from, route) else {
            return Some(self.play(from.plan.clone()));
        };
        let mut untried: Vec<(Distance, Plan)> = Vec::new();
        let offer = |untried: &mut Vec<_>, distance, plan: &Plan, mendings: Vec<Vec<Edit>>| {
            let is_new = |it: &&Vec<Edit>| !it.iter().all(|it| plan.has_since(from.plan.len(), it));
            untried
                .extend(mendings.iter().filter(is_new).map(|edits| (distance, plan.with(edits))));
        };
        offer(&mut untried, nearest, &from.plan, mendings);
        let mut patience = PATIENCE;
        while patience > 0 && !self.is_spent() {
            let (best, _) =
                untried.iter().enumerate().min_by_key(|(_, (distance, _))| *distance)?;
            let play = self.play(untried.remove(best).1);
            let Some((distance, mendings)) = self.mend(&play, route) else { return Some(play) };
            watch(&play);
            patience = if distance < nearest { PATIENCE } else { patience - 1 };
            nearest = nearest.min(distance);
            offer(&mut untried, distance, &play.plan, mendings);
        }
        None
    }

    /// Nothing, if the play takes the route. A route may leave out the inside of subflows.
    fn mend(&self, play: &Play, route: &[Exit]) -> Option<(Distance, Vec<Vec<Edit>>)> {
        let flow = |site: usize| self.sites.get(site).map(|site| &site.flow.id);
        let mut rest = route;
        let mut stray = None;
        for (position, step) in play.moves.iter().enumerate() {
            let (wanted, later) = rest.split_first()?;
            if step.exit() == Some(*wanted) {
                (rest, stray) = (later, None);
            } else if flow(step.visit.site) == flow(wanted.0) {
                stray = (step.visit.site == wanted.0).then_some(position);
                if step.output.is_some() {
                    break;
                }
            }
        }
        let (_, output) = *rest.first()?;
        let took =
            |position: &usize| play.moves.get(*position).is_some_and(|it| it.output.is_some());
        let (tests, mut mendings) = match stray {
            _ if play.ran_out_of_turns() && stray.filter(took).is_none() => {
                (usize::MAX - play.moves.len(), vec![self.hurry(play)])
            }
            Some(position) => self.turn_aside(play, position, output).unwrap_or_default(),
            None => Default::default(),
        };
        mendings.retain(|edits| !edits.is_empty());
        Some(((rest.len(), tests), mendings))
    }

    /// Ways to make the move at this position take another output.
    pub fn turn_aside(
        &self,
        play: &Play,
        at: usize,
        output: usize,
    ) -> Option<(usize, Vec<Vec<Edit>>)> {
        let step = play.moves.get(at)?;
        let (site, visit) = (self.sites.get(step.visit.site)?, step.visit);
        let granted = |gap: Gap| {
            let edits = gap.wishes.into_iter().flat_map(|it| self.grant(play, at, site.flow, it));
            let mut mendings = Vec::new();
            for edits in edits.map(|edit| vec![edit]) {
                mendings.extend((!mendings.contains(&edits)).then_some(edits));
            }
            mendings
        };
        let solver = Solver { seen: &step.seen, setting: &play.setting };
        let filled = |subject: &Template| {
            solver.gap(&Condition::Test { subject: subject.clone(), test: Test::NotEmpty }, true)
        };
        let status = |status: u16| Edit::new(visit, Input::Status, Sketch::number(status.into()));
        let silent = |silent: bool| Edit::new(visit, Input::Silent, Sketch::Leaf(silent.into()));
        let mendings = match (site.node, *site.outputs.get(output)?) {
            (Node::Condition(it), _) => {
                let branches = it.branches.iter().enumerate().take(output + 1).rev();
                let gaps =
                    branches.map(|(index, branch)| solver.gap(&branch.r#if, index == output));
                let gap = gaps.fold(Gap::default(), Gap::and);
                return Some((gap.tests, granted(gap)));
            }
            (Node::Action(it), "error") => {
                // A 2xx fails too, if its body lacks what is required or is of another type.
                let body = |value| vec![Edit::new(visit, Input::Body, value)];
                let mut mendings = vec![vec![status(500)]];
                for path in it.require.iter().filter_map(|path| path.0.sole_marker()).take(1) {
                    let wish = Wish { path: path.path.rest.clone(), ..emptied(&path.path.root) };
                    mendings.push(self.grant(play, at + 1, site.flow, wish));
                }
                mendings.push(body(Sketch::text("<html>")));
                mendings
            }
            (Node::Action(it), _) => {
                let mut mendings = vec![vec![status(200)]];
                for wish in it.require.iter().flat_map(|path| filled(&path.0).wishes) {
                    let edits = self.grant(play, at + 1, site.flow, wish).into_iter();
                    mendings.extend(edits.map(|edit| vec![status(200), edit]));
                }
                mendings.push(vec![status(200), Edit::new(visit, Input::Body, Sketch::Any)]);
                mendings
            }
            (Node::Collect(it), output) => {
                let say = |visit, value| Edit::of(&it.variable, visit, Input::Said, value);
                let mut edits = vec![silent(output == "timeout")];
                edits.push(say(
                    visit,
                    if output == "obtained" { Sketch::Any } else { Sketch::NULL },
                ));
                if output != "obtained" && !has_asked(play, at) {
                    edits.extend(self.grant(play, at, site.flow, emptied(&it.variable)));
                }
                let mut mendings = vec![edits];
                if let Some(Options::Derived(options)) = &it.options {
                    let subject = options.from.0.clone();
                    let test = if output == "missing" { Test::Empty } else { Test::NotEmpty };
                    mendings.extend(granted(solver.gap(&Condition::Test { subject, test }, true)));
                }
                mendings
            }
            (_, output) => vec![vec![silent(output == "timeout")]],
        };
        Some((0, mendings))
    }
}

fn emptied(variable: &str) -> Wish {
    Wish { variable: variable.to_owned(), path: Vec::new(), value: Sketch::NULL, is_border: false }
}

fn has_asked(play: &Play, at: usize) -> bool {
    let visit = |position: usize| play.moves.get(position).map(|it: &Move| it.visit);
    at.checked_sub(1).and_then(visit).unwrap_or(Visit::OPENING)
        == visit(at).unwrap_or(Visit::OPENING)
}
