//! The corpus in `tests/cases`, which every host runs.
#![cfg(test)]

use cauce_json::{Json, read_file};
use cauce_locale::{Locale, Zone};
use cauce_template::{Scope, Setting, Template};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Case {
    name: String,
    template: Template,
    data: Json,
    locale: Locale,
    time_zone: Zone,
    /// Absent if it must fail.
    expect: Option<String>,
}

#[test]
fn templates() {
    let cases: Vec<Case> = read_file(include_str!("../../../tests/cases/templates.json")).unwrap();
    let wrong = cases.into_iter().filter_map(|case| {
        let setting = Setting { locale: case.locale, zone: case.time_zone, ..Setting::default() };
        let rendered = Scope::new(&case.data.view(), &setting).render(&case.template);
        (rendered.clone().ok() != case.expect).then(|| format!("{}: {rendered:?}", case.name))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}
