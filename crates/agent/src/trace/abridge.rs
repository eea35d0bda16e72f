//! Cutting large responses short, for a trace that is shown.

use std::mem::take;

use cauce_json::{Json, Kind, Values, View, plain};

use super::Trace;
use crate::text::clip;

/// About how much of one response is shown.
const SHOWN_BYTES: usize = 64 << 10;
/// Stands for what was left out.
const MORE: &str = "…";

impl Trace {
    /// As people are shown it: masked, and with only the start of a large response.
    #[must_use]
    pub fn shown(mut self) -> Self {
        let (mut runs, mut tool_calls) = (take(&mut self.runs), take(&mut self.tool_calls));
        let calls = runs.iter_mut().flat_map(|run| &mut run.calls);
        for body in calls.chain(&mut tool_calls).flat_map(|call| &mut call.answer.body) {
            if body.view().bytes().len() > SHOWN_BYTES {
                *body = self.abridge(body.view(), SHOWN_BYTES);
            }
        }
        let trace = Self { runs, tool_calls, ..self };
        if trace.sensitive.is_empty() { trace } else { trace.masked() }
    }

    fn abridge(&self, value: View, room: usize) -> Json {
        let size = |value: View| value.bytes().len();
        if size(value) <= room {
            return value.to_json();
        }
        let mut left = room;
        let mut fit = |part: View, most: usize| {
            let allowed = left.min(most);
            left = left.saturating_sub(size(part).min(allowed) + 1);
            (allowed > 0).then(|| self.abridge(part, allowed))
        };
        match value.kind() {
            Kind::List => {
                let mut items: Vec<_> = value.items().map_while(|item| fit(item, room)).collect();
                items.extend(value.items().nth(items.len()).map(|_| MORE.into()));
                Json::of(&items)
            }
            // A long field leaves room for those after it.
            Kind::Object => {
                let field = |(key, field): (View, View)| {
                    let key = fit(key, room)?.view().as_text()?.into_owned();
                    Some((key, fit(field, room / 2)?))
                };
                let mut fields: Values = value.members().map_while(field).collect();
                fields
                    .extend(value.members().nth(fields.len()).map(|_| (MORE.into(), MORE.into())));
                Json::of(&fields)
            }
            // Masked first, since a part of a sensitive text would not be found.
            Kind::Text => clip(&self.mask(&plain(value)), room).as_str().into(),
            _ => value.to_json(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_value_keeps_its_shape_and_its_secrets() {
        let trace = Trace { sensitive: vec!["open sesame".into()], ..Trace::default() };
        let cut =
            |json: &str, room| trace.abridge(Json::parse(json).unwrap().view(), room).to_string();
        assert_eq!(cut(r#"["aaaa","bbbb","cccc","dddd"]"#, 14), r#"["aaaa","bbbb","…"]"#);
        assert_eq!(cut(r#""say open sesame twice""#, 9), r#""say ••• t…""#);
        let numbers = format!(r#"{{"all":{:?},"name":"Ana"}}"#, [1234; 100]);
        assert_eq!(cut(&numbers, 40), r#"{"all":[1234,1234,1234,1234,"…"],"name":"Ana"}"#);
    }
}
