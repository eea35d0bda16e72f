//! What a flow does with an API's response.

use std::collections::{HashMap, HashSet};

use cauce_flow::{Code, Finding, Node, Type, Variable, node::Action};
use cauce_json::{Json, Kind, View, nearest};
use cauce_locale::{Phrase, phrase};
use cauce_template::Setting;

use super::{Paths, Suspicion};
use crate::{
    explore::{Edit, Input, Sketch, Stage, Visit, needs_of, with_inverter},
    routes::{Routes, target},
};

/// Anyone may know another's id, phone or email. They are not asked for proof if nothing on the
/// way uses the channel's identity or a secret, or compares the response with what they say.
pub(super) fn unverified<'a>(paths: &Paths<'a>) -> Vec<Suspicion<'a>> {
    let open = |keep: &dyn Fn(&Variable) -> bool| {
        let variables = paths.flow.variables.iter().filter(|(_, it)| !it.is_closed && keep(it));
        paths.derived(variables.map(|(name, _)| name.as_str()).collect(), false)
    };
    let is_id = |it: &Variable| matches!(it.r#type, Type::Document | Type::Email | Type::Phone);
    let typed = open(&|it| is_id(it) && it.identity.is_none());
    let proofs = open(&|it| it.identity.is_some() || (it.sensitive && !is_id(it)));
    let said = open(&|_| true);
    let mut copies = HashMap::new();
    let suspect = |(position, action): (usize, &'a Action)| {
        let name = paths.reads(position).iter().find(|name| typed.contains(*name))?;
        let saved = action.save_as.as_deref().filter(|_| !paths.reads_any(position, &proofs))?;
        let data = &*copies.entry(saved).or_insert_with(|| paths.derived([saved].into(), false));
        let onward =
            Routes::new(&paths.graph, &[target(&paths.graph, (position, 0))?], &|(at, _), _| {
                let is_check = match paths.node(at)? {
                    Node::Action(it) => {
                        paths.reads_any(at, &proofs) || it.save_as == action.save_as
                    }
                    Node::Condition(_) => {
                        let is_other =
                            |it: &&str| it != name && said.contains(it) && !data.contains(it);
                        paths.reads_any(at, data) && paths.reads(at).iter().any(is_other)
                    }
                    _ => false,
                };
                (!is_check).then_some(0)
            });
        let shown =
            (0..paths.reads.len()).find(|at| onward.reaches(*at) && paths.shows(*at, data))?;
        let message = phrase!(
            "this shows `{saved}` to whoever types a `{name}`, which may be someone else's",
            "esto le muestra `{saved}` a quien escriba un `{name}`, que puede ser de otra persona"
        );
        let help = phrase!(
            "compare the response with the channel's identity or a second answer",
            "compara la respuesta con la identidad del canal o con un segundo dato"
        );
        let finding = Finding::new(Code::UnverifiedCustomer, "", message).about(name);
        let route = paths.after_ok(position, &onward, shown)?;
        Some(paths.suspect(shown, finding.with_help(Some(help)), route))
    };
    paths.actions(false).into_iter().filter_map(suspect).collect()
}

/// After `ok`, and until the variable is written again: an error's body has fields of its own.
pub(super) fn not_in_sample<'a>(paths: &Paths<'a>) -> Vec<Suspicion<'a>> {
    let (mut found, mut reported) = (Vec::new(), HashSet::new());
    for (position, action) in [paths.actions(false), paths.actions(true)].concat() {
        let tool = paths.catalog.and_then(|catalog| catalog.tools.get(&action.tool));
        let sample = tool.and_then(|tool| tool.sample.as_ref());
        let next = target(&paths.graph, (position, 0));
        let (Some(sample), Some(saved), Some(next)) = (sample, &action.save_as, next) else {
            continue;
        };
        let keeps = |at| paths.node(at).is_some_and(|node| !node.written().contains(&saved));
        let onward = Routes::new(&paths.graph, &[next], &|(at, _), _| keeps(at).then_some(0));
        let is_user = |at: &usize| onward.reaches(*at) && paths.reads(*at).contains(&&**saved);
        for at in (0..paths.reads.len()).filter(is_user) {
            for (path, meant) in lacking(paths, at, saved, sample) {
                let Some(route) = paths.after_ok(position, &onward, at) else { continue };
                if !reported.insert((at, path.clone())) {
                    continue;
                }
                let tool = &action.tool;
                let message = phrase!(
                    "the sample response of `{tool}` has no `{path}`",
                    "la respuesta de ejemplo de `{tool}` no tiene `{path}`"
                );
                let finding = Finding::new(Code::FieldNotInSample, "", message).about(&path);
                let help = meant.as_deref().map(Phrase::did_you_mean);
                let mut suspicion = paths.suspect(at, finding.with_help(help), route);
                let steps: Vec<_> = path.split('.').skip(1).map(str::to_owned).collect();
                suspicion.setup.push(Box::new(move |_: &Stage| Edit {
                    path: steps.clone(),
                    ..Edit::new(Visit { site: position, count: 0 }, Input::Body, Sketch::NULL)
                }));
                found.push(suspicion);
            }
        }
    }
    found
}

/// Each path that a node reads and the sample lacks, with the nearest name that it has.
type Lacking = Vec<(String, Option<String>)>;

fn lacking(paths: &Paths, at: usize, saved: &str, sample: &Json) -> Lacking {
    let Some(node) = paths.node(at) else { return Vec::new() };
    let mut wanted = Sketch::Any;
    for need in with_inverter(&Setting::default(), |it| needs_of(it, node, paths.flow)) {
        if need.variable == saved {
            wanted.place(&need.path).fill(&need.value);
        }
    }
    let mut found = Vec::new();
    compare(&wanted, &[sample.view()], saved, &mut found);
    found
}

/// `values` are all that the sample has in this place: any item of a list may have a field.
fn compare(wanted: &Sketch, values: &[View], path: &str, found: &mut Lacking) {
    match wanted {
        Sketch::List(items) => {
            let inner: Vec<_> = values.iter().flat_map(|list| list.items()).collect();
            items.iter().for_each(|item| compare(item, &inner, &format!("{path}.0"), found));
        }
        // A null or an empty list says nothing of what could be there.
        Sketch::Object(fields) if values.iter().any(|it| it.kind() != Kind::Null) => {
            for (name, field) in fields {
                let inner: Vec<_> = values.iter().filter_map(|it| it.get(name)).collect();
                compare(field, &inner, &format!("{path}.{name}"), found);
                if inner.is_empty() {
                    let known: Vec<_> = values.iter().flat_map(|it| it.entries()).collect();
                    let meant = nearest(name, known.iter().map(|(key, _)| &**key));
                    found.push((format!("{path}.{name}"), meant.map(str::to_owned)));
                }
            }
        }
        _ => {}
    }
}
