//! Follows a variable back along a run, to the message or the response that it came from.

use cauce_flow::{
    Flow, Node,
    node::{Collect, Options},
};
use cauce_json::{Json, Values};
use cauce_template::{Part, Scope, Structure, Template, equal};

use super::{
    invert::{Inverter, Wish},
    needs,
    plan::{Edit, Input, Visit},
    play::{Play, Said},
    sketch::Sketch,
    stage::Stage,
};

/// How many other values to try, when a variable cannot take the one that is wished.
const STAND_INS: usize = 6;

impl Stage<'_> {
    /// Edits, any of which may grant a wish about a flow's variable before the move at `end`.
    pub fn grant(&self, play: &Play, end: usize, flow: &Flow, wish: Wish) -> Vec<Edit> {
        let name = wish.variable.as_str();
        match name {
            "now" => return vec![Edit::new(Visit::OPENING, Input::Now, wish.value)],
            "open" => return vec![Edit::new(Visit::OPENING, Input::Open, wish.value)],
            _ => {}
        }
        let last_turn = play.moves.get(end).map_or(0, |it| it.turn);
        // The first turn whose message could have given the value.
        let (mut first_turn, mut offers) = (0, Vec::new());
        for (position, step) in play.moves.iter().enumerate().take(end).rev() {
            let site = self.sites.get(step.visit.site).filter(|site| site.flow.id == flow.id);
            let Some((site, output)) = site.zip(step.output) else { continue };
            let is = |field: &Option<String>| field.as_deref() == Some(name);
            let scope = Scope::new(&step.seen, &play.setting);
            let inverter = Inverter { scope: &scope, setting: &play.setting };
            let follow = |at, flow, value: &Template, wish: &Wish| {
                source(inverter, value, wish)
                    .map_or(Vec::new(), |wish| self.grant(play, at, flow, wish))
            };
            match site.node {
                Node::Action(it) if is(&it.save_as) => {
                    let (visit, input) = (step.visit, Input::Body);
                    return vec![Edit { visit, input, path: wish.path, value: wish.value }];
                }
                Node::Action(it) if is(&it.save_status_as) => {
                    return statuses(step.visit, wish.value);
                }
                Node::Set(it) if it.values.contains_key(name) => {
                    let inner = it.values.get(name).and_then(|value| descend(value, &wish.path));
                    let Some((template, path)) = inner else { return Vec::new() };
                    return follow(
                        position,
                        flow,
                        template,
                        &Wish { path: path.to_vec(), ..wish.clone() },
                    );
                }
                Node::Subflow(it) if it.outputs.0.contains_key(name) => {
                    let inner = self.library.flow(&it.flow).zip(it.outputs.0.get(name));
                    return inner.map_or(Vec::new(), |(inner, path)| {
                        follow(position, inner, &path.0, &wish)
                    });
                }
                Node::Start(_) if flow.id != self.flow.id => {
                    let entry = position.checked_sub(1).and_then(|before| play.moves.get(before));
                    let caller = entry.and_then(|entry| self.sites.get(entry.visit.site));
                    if let Some((caller, Node::Subflow(it))) = caller.map(|it| (it.flow, it.node))
                        && let Some(Structure::Text(input)) = it.inputs.get(name)
                    {
                        return follow(position - 1, caller, input, &wish);
                    }
                }
                Node::Set(it) if it.clear.iter().any(|it| it == name) => first_turn = step.turn + 1,
                Node::Collect(it) if it.variable == name && output > 0 => {
                    first_turn = step.turn + 1
                }
                Node::Collect(it) if it.variable == name => {
                    let offer = offering(inverter, it, &wish);
                    offers.extend(
                        offer.into_iter().flat_map(|it| self.grant(play, position, flow, it)),
                    );
                    first_turn = if it.always_ask { step.turn } else { 0 };
                }
                _ => {}
            }
            if first_turn > 0 {
                break;
            }
        }
        let messages = play.messages.get(first_turn..=last_turn).unwrap_or_default();
        let giver = messages.iter().rfind(|said| said.values.contains_key(name));
        let said = giver.or(messages.last()).map(|said| self.say(said, flow, wish));
        [said.unwrap_or_default(), offers].concat()
    }

    fn say(
        &self,
        said: &Said,
        flow: &Flow,
        Wish { variable: name, path, value, .. }: Wish,
    ) -> Vec<Edit> {
        let Some(variable) = flow.variables.get(&name).filter(|it| !it.is_closed) else {
            return Vec::new();
        };
        let edit = |value| Edit::of(&name, said.visit, Input::Said, value);
        let is_asked = |node: &Node| matches!(node, Node::Collect(it) if it.variable == name);
        let site = self.sites.get(said.visit.site).filter(|site| is_asked(site.node));
        let choices = site.map_or(&[][..], |_| &said.choices);
        let wished = value.to_json(&name);
        let mut values: Vec<Json> = match &value {
            _ if !path.is_empty() && choices.is_empty() => {
                let path = [name.clone()].into_iter().chain(path).collect();
                return vec![Edit { path, ..edit(value) }];
            }
            Sketch::Leaf(it) if it.is_empty() => return vec![edit(Sketch::NULL)],
            Sketch::Leaf(_) if choices.is_empty() => {
                match needs::fit(variable, &wished, &self.setting) {
                    Some(fitting) => vec![fitting],
                    None => needs::samples(variable, &self.setting).take(STAND_INS).collect(),
                }
            }
            _ if choices.is_empty() => return vec![edit(value)],
            _ => choices.iter().map(|choice| choice.value.clone()).collect(),
        };
        if let Some(exact) = values.iter().find(|it| equal(it.view(), wished.view())) {
            values = vec![exact.clone()];
        }
        values.retain(|value| Some(value) != said.values.get(&name));
        let mut edits: Vec<_> = values.iter().map(|it| edit(Sketch::of(it.view()))).collect();
        edits.truncate(4 * STAND_INS);
        edits
    }

    /// Moves into the first message the answers that need no question, which saves their turns.
    pub fn hurry(&self, play: &Play) -> Vec<Edit> {
        let mut given: Values =
            play.messages.first().map(|it| it.values.clone()).unwrap_or_default();
        let mut edits = Vec::new();
        for said in play.messages.iter().skip(1) {
            let site = self.sites.get(said.visit.site).filter(|it| it.flow.id == self.flow.id);
            if let Some(Node::Collect(collect)) = site.map(|site| site.node)
                && let Some(value) = said.values.get(&collect.variable)
                && !collect.always_ask
                && given.insert(collect.variable.clone(), value.clone()).is_none()
            {
                let value = Sketch::of(value.view());
                edits.push(Edit::of(&collect.variable, Visit::OPENING, Input::Said, value));
            }
        }
        edits
    }
}

/// The wish about a question's list that makes a wished value its first option.
fn offering(inverter: Inverter, question: &Collect, wish: &Wish) -> Option<Wish> {
    let Some(Options::Derived(options)) = &question.options else { return None };
    let value = options.value.as_ref().map_or(options.label.sole_marker(), needs::marker)?;
    let part = inverter.wish(value, wish.value.clone());
    let mut item = Sketch::Any;
    *item.place(&part.path).place(&wish.path) = part.value;
    Some(inverter.wish(options.from.0.sole_marker()?, Sketch::List(vec![item])))
}

fn statuses(visit: Visit, wished: Sketch) -> Vec<Edit> {
    let is_status = wished.as_number().is_some_and(|it| it >= 200.into() && it < 600.into());
    let usual = [404, 500, 201].map(|status| Sketch::number(status.into()));
    let values = if is_status || wished == Sketch::NULL { vec![wished] } else { usual.into() };
    values.into_iter().map(|value| Edit::new(visit, Input::Status, value)).collect()
}

/// The template at the start of a path into a structure, and the rest of the path.
fn descend<'a>(value: &'a Structure, path: &'a [String]) -> Option<(&'a Template, &'a [String])> {
    let inner = match (value, path.first()) {
        (Structure::Text(template), _) => return Some((template, path)),
        (Structure::Object(fields), Some(name)) => &fields.iter().find(|(key, _)| key == name)?.1,
        (Structure::List(items), Some(index)) => items.get(index.parse::<usize>().ok()?)?,
        _ => return None,
    };
    descend(inner, path.get(1..)?)
}

/// The wish about one of a template's markers that follows from a wish about its value.
fn source(inverter: Inverter, template: &Template, wish: &Wish) -> Option<Wish> {
    if let Some(marker) = template.sole_marker() {
        if marker.filters.is_empty() {
            let path = marker.path.rest.iter().chain(&wish.path).cloned().collect();
            return Some(Wish { variable: marker.path.root.clone(), path, ..wish.clone() });
        }
        let mut whole = Sketch::Any;
        *whole.place(&wish.path) = wish.value.clone();
        return Some(inverter.wish(marker, whole));
    }
    // The text is cut at the template's own words, and the first marker that differs is changed.
    let text = wish.value.as_text()?;
    let (mut rest, mut parts) = (&*text, template.parts().iter().peekable());
    while let Some(part) = parts.next() {
        match (part, parts.peek()) {
            (Part::Text(words), _) => rest = rest.strip_prefix(&**words).unwrap_or(rest),
            (Part::Marker(marker), next) => {
                let end = match next {
                    Some(Part::Text(words)) => rest.find(&**words),
                    _ => None,
                };
                let (own, after) = rest.split_at_checked(end.unwrap_or(rest.len()))?;
                let present = inverter.value(&Template::expression(&marker.source)).as_text();
                if !own.is_empty() && present.as_deref() != Some(own) {
                    return Some(inverter.wish(marker, Sketch::text(own)));
                }
                rest = after;
            }
        }
    }
    None
}
