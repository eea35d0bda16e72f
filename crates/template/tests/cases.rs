//! The corpus in `tests/cases`, which every host runs.
#![cfg(test)]

use cauce_json::{Json, Values, read_file};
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

#[test]
fn reaching_far_for_every_item_is_too_much_work() {
    let fields = (0..3000).map(|n| (format!("k{n}"), Json::NULL)).collect::<Values>();
    let data = Values::from([
        ("list".into(), Json::of(&vec![1; 3000])),
        ("map".into(), Json::of(&fields)),
    ]);
    let render = |path: &str| {
        let template = Template::new(&format!("{{{{list | each:\"{{{{{path}}}}}\" | count}}}}"));
        Scope::new(&data, &Setting::default()).render(&template).map_err(|it| it.to_string())
    };
    assert_eq!([render("list.0"), render("map.k0")], [Ok("3000".into()), Ok("3000".into())]);
    for far in ["list.2999", "map.absent"] {
        assert!(render(far).unwrap_err().contains("too much work"));
    }
}

#[test]
fn a_likely_slip_is_found_when_compiling() {
    let error = |filter: &str| Template::new(&format!("{{{{a | {filter}}}}}")).error().cloned();
    for style in ["dd/mm", "DD/mm/YYYY", "DD/MM/yyyy", "DD/MM/YY", "D MMMM", "DD MMM", "hh:mm"] {
        assert!(error(&format!("date:{style}")).is_some(), "{style}");
    }
    for style in ["dddd DD de MMMM y HH:mm hs", "HHhmm", "YYYYMMDD", "mm", "YYYY-MM-DDTHH:mm"] {
        assert_eq!(error(&format!("date:{style}")), None, "{style}");
    }
    assert!(error("each:{{item.id}}").unwrap().message.contains("double quotes"));
    assert!(error("zzz").unwrap().help.unwrap().starts_with("use one of count, sum"));
    let raised = cauce_template::Error::from(Box::new(error("cuont").unwrap()));
    assert_eq!(raised.to_string(), "unknown filter `cuont`; did you mean `count`?");
}

#[test]
fn an_object_contains_nothing() {
    let condition = read_file(r#"{"var": "a", "op": "contains", "value": "id"}"#).unwrap();
    let data = Json::parse(r#"{"a": {"id": 1}}"#).unwrap();
    assert!(Scope::new(&data.view(), &Setting::default()).test(&condition).is_err());
}

#[test]
fn misplaced_quotes_are_explained() {
    let help = |filter: &str| {
        let template = Template::new(&format!("{{{{a | {filter}}}}}"));
        template.error().unwrap().help.clone().unwrap().to_string()
    };
    for (wrong, right) in [
        (r#"where:"id={{x}}""#, r#"where:id="{{x}}""#),
        (r#"where:"n>={{x | default:a=b}}""#, r#"where:n>="{{x | default:a=b}}""#),
        (r#"replace:"a|b:c""#, r#"replace:"a|b":"c""#),
        (r#"slice:"0:4""#, r#"slice:"0":"4""#),
        (r#"sort:"due:desc""#, r#"sort:"due":"desc""#),
        (r#"plural:"día:días""#, r#"plural:"día":"días""#),
    ] {
        assert!(help(wrong).starts_with("quote") && help(wrong).contains(right), "{wrong}");
        assert_eq!(Template::new(&format!("{{{{a | {right}}}}}")).error(), None);
    }
    assert!(help("replace:(a|b):c").contains(r#"replace:"a|b":c"#));
    assert!(help("where:id").starts_with("write it like"));
}
