//! What a flow takes for granted about its data: the fields that it reads, and their kinds.

use cauce_flow::{Flow, Node, Type, Uses, Variable, node::Options};
use cauce_json::{Json, plain_decimal};
use cauce_template::{
    Comparison, Condition, Part, Setting, Structure, Template, Test, What, as_text,
};
use rust_decimal::Decimal;

use super::{
    invert::{Inverter, Wish, day},
    sketch::Sketch,
};

pub const AMOUNT: Decimal = Decimal::ONE_HUNDRED;
pub const DIGITS: &str = "30111222";
const ITEM: &str = "item";

/// An object with a field for each variable that the flow reads.
pub fn of_flow(inverter: Inverter, flow: &Flow) -> Sketch {
    let mut all = Sketch::Any;
    for node in flow.nodes.values() {
        of_node(inverter, node, flow).iter().for_each(|need| add(&mut all, need));
    }
    // What is asked of a copy is asked of its source.
    for node in flow.nodes.values().rev() {
        let Node::Set(set) = node else { continue };
        for (name, value) in &set.values {
            let mut need = all.field(name).cloned().unwrap_or_default();
            need.fill(&of_type(flow.variables.get(name), inverter.setting));
            let source = marker(value).map(|it| inverter.wish(it, need));
            source.iter().for_each(|need| add(&mut all, need));
        }
    }
    all
}

pub fn of_node(inverter: Inverter, node: &Node, flow: &Flow) -> Vec<Wish> {
    let mut needs = Vec::new();
    match node {
        Node::Condition(it) => {
            it.branches.iter().for_each(|branch| of_condition(inverter, &branch.r#if, &mut needs));
        }
        Node::Collect(it) => {
            if let Some(Options::Derived(options)) = &it.options {
                let value = options.value.as_ref().map_or(options.label.sole_marker(), marker);
                let fitting = of_type(flow.variables.get(&it.variable), inverter.setting);
                let mut item =
                    items_part(&Vec::from_iter(value.map(|it| inverter.wish(it, fitting))));
                item.fill(&of_item(inverter, &options.label));
                let list = Sketch::List(vec![item]);
                needs.extend(options.from.0.sole_marker().map(|it| inverter.wish(it, list)));
            }
        }
        _ => {}
    }
    for mention in Uses::of(node, flow).mentions {
        if let What::Variable { expression, .. } = mention.what {
            needs.push(inverter.wish(expression, Sketch::Any));
        }
    }
    needs
}

pub fn of_item(inverter: Inverter, template: &Template) -> Sketch {
    let needs = template.parts().iter().filter_map(|part| match part {
        Part::Marker(expression) => Some(inverter.wish(expression, Sketch::Any)),
        Part::Text(_) => None,
    });
    items_part(&needs.collect::<Vec<_>>())
}

fn items_part(needs: &[Wish]) -> Sketch {
    let mut all = Sketch::Any;
    needs.iter().for_each(|need| add(&mut all, need));
    all.field(ITEM).cloned().unwrap_or_default()
}

fn add(all: &mut Sketch, need: &Wish) {
    all.child(&need.variable).place(&need.path).fill(&need.value);
}

pub fn marker(value: &Structure) -> Option<&cauce_template::Expression> {
    match value {
        Structure::Text(template) => template.sole_marker(),
        _ => None,
    }
}

fn of_condition(inverter: Inverter, condition: &Condition, needs: &mut Vec<Wish>) {
    let (subject, test) = match condition {
        Condition::And(all) | Condition::Or(all) => {
            return all.iter().for_each(|each| of_condition(inverter, each, needs));
        }
        Condition::Not(opposite) => return of_condition(inverter, opposite, needs),
        Condition::Incomplete(_) => return,
        Condition::Test { subject, test } => (subject, test),
    };
    let (kind, operand) = match test {
        Test::Compare(Comparison::Equal | Comparison::NotEqual, value) => {
            let known = inverter.scope.build(value).ok().filter(|it| !it.is_empty());
            (known.map(|it| Sketch::of(it.view())).unwrap_or_default(), marker(value))
        }
        Test::Compare(_, value) => (Sketch::number(Decimal::ONE), marker(value)),
        Test::Day(_, value) => (day(inverter.setting.today(), 0), marker(value)),
        Test::In(list) => {
            let items = Sketch::List(vec![Sketch::Any]);
            needs.extend(marker(list).map(|it| inverter.wish(it, items)));
            (Sketch::Any, None)
        }
        Test::Some(each) | Test::Every(each) => {
            let mut inner = Vec::new();
            of_condition(inverter, each, &mut inner);
            let item = items_part(&inner);
            needs.extend(inner.into_iter().filter(|need| need.variable != ITEM));
            (Sketch::List(vec![item]), None)
        }
        _ => (Sketch::Any, None),
    };
    let sides = subject.sole_marker().into_iter().chain(operand);
    needs.extend(sides.map(|side| inverter.wish(side, kind.clone())));
}

/// The least that a value needs for a variable to hold it.
pub fn of_type(variable: Option<&Variable>, setting: &Setting) -> Sketch {
    match variable.map(|it| (it, it.r#type)) {
        None => Sketch::Any,
        Some((_, Type::List)) => Sketch::List(vec![Sketch::Any]),
        Some((_, Type::Object)) => {
            Sketch::Any.under(&cauce_template::Path { root: "id".into(), rest: Vec::new() })
        }
        Some((variable, Type::Text)) if variable.pattern.is_none() => Sketch::Any,
        Some((variable, _)) => {
            samples(variable, setting).next().map(|it| Sketch::of(it.view())).unwrap_or_default()
        }
    }
}

/// Values that a variable accepts, none of them anybody's.
pub fn samples<'a>(variable: &'a Variable, setting: &'a Setting) -> impl Iterator<Item = Json> {
    let plain: Vec<Json> = match variable.r#type {
        Type::Text => vec!["abc".into(), "xyz".into()],
        Type::Number => vec![100.into(), 1.into(), 0.into()],
        Type::Date => [0, 1, -1].map(|days| day(setting.today(), days).to_json("")).into(),
        Type::Document => vec![DIGITS.into(), "20301112229".into()],
        Type::Email => vec!["ana@example.com".into(), "luis@example.org".into()],
        Type::Phone => vec!["+12025550123".into(), "+5491155550123".into()],
        Type::Boolean => vec![true.into(), false.into()],
        Type::List | Type::Object => Vec::new(),
        Type::File => Vec::from_iter(Json::parse(r#"{"id":"sample","mediaType":"image/png"}"#)),
    };
    let pattern = variable.pattern.iter().flatten();
    let matching = pattern.flat_map(|it| it.examples()).map(|text| Json::from(&*text));
    plain.into_iter().chain(matching).filter_map(|value| fit(variable, &value, setting))
}

/// The value as a reading would give it to this variable, if it can hold it.
pub fn fit(variable: &Variable, value: &Json, setting: &Setting) -> Option<Json> {
    let text = as_text(value.view());
    let typed = match variable.r#type {
        Type::Number => Json::parse(plain_decimal(text.trim())?).ok()?,
        Type::Boolean => Json::parse(text).ok()?,
        Type::List | Type::Object | Type::File => value.clone(),
        _ => Json::from(&*text),
    };
    variable.accept(&typed, setting)
}
