//! Arguments of filters that are taken as written, where a variable was surely meant.

use cauce_locale::phrase;
use cauce_template::{Filter, What};

use super::{Code, Finding, Uses};
use crate::{Flow, Type};

pub(super) fn findings(uses: &Uses, flow: &Flow) -> Vec<Finding> {
    let mut found = Vec::new();
    for mention in &uses.mentions {
        let What::Variable { expression, .. } = mention.what else { continue };
        let slips = expression.filters.iter().filter_map(|it| slip(it, &mention.field, flow));
        found.extend(slips.map(|finding| finding.at(expression.span.clone())));
    }
    found
}

fn slip(filter: &Filter, field: &str, flow: &Flow) -> Option<Finding> {
    let (Filter::Where { value, .. } | Filter::Default(value)) = filter else { return None };
    let text = value.as_literal()?;
    let name = text.trim_start_matches('{').trim();
    // In `where:status=overdue`, a list or a flag named `overdue` is a coincidence.
    let is_comparable = |kind| !matches!(kind, Type::List | Type::Object | Type::Boolean);
    let is_variable = flow.variables.get(name).is_some_and(|it| is_comparable(it.r#type));
    let (code, message) = match filter {
        _ if text.starts_with("{{") => (
            Code::BadTemplate,
            phrase!(
                "a marker inside another goes in double quotes",
                "un marcador dentro de otro va entre comillas dobles"
            ),
        ),
        Filter::Where { .. } if is_variable => (
            Code::LiteralName,
            phrase!(
                "`{name}` is compared as that very word, and not as the variable",
                "`{name}` se compara como esa misma palabra, y no como la variable"
            ),
        ),
        _ => return None,
    };
    let quoted = ["\"{{", name, "}}\""].concat();
    let help = phrase!("write {quoted}", "escribe {quoted}");
    Some(Finding::new(code, field, message).with_help(Some(help)))
}
