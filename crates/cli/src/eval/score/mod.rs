//! Counting what a reader got right.

mod table;

use std::path::Path;

use cauce_agent::{Reader, ReadingTrace, Release, Trace, Usage};
use cauce_flow::Reading;
use cauce_json::{Json, plain};
use cauce_locale::same_text;
use serde::Serialize;

use super::cases::Case;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    file: String,
    /// Absent for the built-in reader.
    model: Option<String>,
    cases: usize,
    routing: Option<Routing>,
    values: Option<Tally>,
    model_calls: usize,
    /// Cases in which the model failed, and the built-in reader took over.
    fallbacks: usize,
    /// Why it did the first time.
    trouble: Option<String>,
    tokens: Usage,
    milliseconds: u64,
    mistakes: Vec<Mistake>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Routing {
    in_scope: Share,
    out_of_scope: Share,
    ties: usize,
}

#[derive(Clone, Copy, Default, Serialize)]
struct Share {
    right: usize,
    of: usize,
}

#[derive(Default, Serialize)]
struct Tally {
    right: usize,
    wrong: usize,
    /// The flow would ask again.
    missed: usize,
    /// Cases with nothing to read, in which nothing was.
    blank: usize,
}

#[derive(Serialize)]
struct Mistake {
    text: String,
    /// Absent for routing.
    variable: Option<String>,
    expected: Option<String>,
    found: Option<String>,
}

impl Report {
    pub fn new(path: &Path, release: &Release) -> Self {
        let model = release.model().map(|model| model.name().to_owned());
        Self { file: path.display().to_string(), model, ..Self::default() }
    }

    /// A tie or a double request counts as its first flow.
    pub fn count_route(&mut self, case: &Case, reading: &ReadingTrace) {
        let Routing { in_scope, out_of_scope, ties } = self.routing.get_or_insert_default();
        let share = if case.intent.is_some() { in_scope } else { out_of_scope };
        share.of += 1;
        *ties += usize::from(reading.tie.is_some());
        if reading.flow == case.intent {
            share.right += 1;
        } else {
            let (text, expected, found) =
                (case.text.clone(), case.intent.clone(), reading.flow.clone());
            self.mistakes.push(Mistake { text, variable: None, expected, found });
        }
    }

    /// A value from an earlier message is not a mistake, since labels cover only the last.
    pub fn count_values(&mut self, case: &Case, reading: &Reading) {
        let (tally, labels) = (self.values.get_or_insert_default(), case.expected());
        let unlabelled = reading.values.keys().filter(|name| !labels.contains_key(*name));
        tally.blank += usize::from(labels.is_empty() && reading.values.is_empty());
        for name in labels.keys().chain(unlabelled) {
            let found = reading.values.get(name).or(reading.earlier.get(name));
            let is_found = |label: &Json| {
                found.is_some_and(|it| same_text(&plain(it.view()), &plain(label.view())))
            };
            if labels.get(name).into_iter().chain(case.canonical.get(name)).any(is_found) {
                tally.right += 1;
                continue;
            }
            *(if found.is_some() { &mut tally.wrong } else { &mut tally.missed }) += 1;
            let (expected, found) =
                [labels.get(name), found].map(|it| it.map(Json::view).map(plain)).into();
            let (text, variable) = (case.text.clone(), Some(name.clone()));
            self.mistakes.push(Mistake { text, variable, expected, found });
        }
    }

    pub fn count_cost(&mut self, trace: &Trace) {
        self.cases += 1;
        self.model_calls += trace.model_calls.len();
        self.tokens += trace.usage();
        self.milliseconds +=
            trace.model_calls.iter().map(|it| u64::from(it.milliseconds)).sum::<u64>();
        let is_built_in = trace.reading.as_ref().is_some_and(|it| it.reader == Reader::BuiltIn);
        if is_built_in && trace.troubles().next().is_some() {
            self.fallbacks += 1;
            self.trouble = self.trouble.take().or(trace.troubles().next().map(str::to_owned));
        }
    }
}
