//! The engine's parsers. Each input has the shape of a row of `tests/cases`, or is plain text.

use cauce_flow::{Flow, Run, Scenario, check, simulate};
use cauce_json::{Json, Source, read_file};
use cauce_language::{Awaited, Choice, Context, Kind, Knowledge, Slot, facts, read};
use cauce_locale::{Language, Locale};
use cauce_pattern::{Pattern, Work};
use cauce_template::{Condition, MAX_RENDERED_BYTES, Scope, Setting, Template};
use serde_json::Value;

/// Within our limits we read alike whatever serde_json reads, and what we write we read back.
pub fn json(text: &str) -> Option<()> {
    Source::parse(text).ok();
    let (ours, theirs) = (Json::parse(text), serde_json::from_str::<Value>(text));
    if let (Err(error), Ok(_)) = (&ours, &theirs) {
        let cause = error.to_string();
        assert!(cause.contains("exponent") || cause.contains("levels"), "refused: {cause}");
    }
    let json = ours.ok()?;
    json.view().as_number();
    let written = json.to_string();
    Json::parse(written.as_str()).expect("what was written cannot be read");
    let theirs = theirs.ok()?;
    assert_eq!(json.view().as_text().as_deref(), theirs.as_str());
    assert!(is_alike(&serde_json::from_str(&written).ok()?, &theirs), "it became {written}");
    Some(())
}

/// We write `-0` and `1.0` in their shortest form, and serde_json rounds what it reads.
fn is_alike(ours: &Value, theirs: &Value) -> bool {
    match (ours, theirs, ours.as_f64().zip(theirs.as_f64())) {
        (_, _, Some((a, b))) => (a - b).abs() <= a.abs() * 1e-9 + f64::MIN_POSITIVE,
        (Value::Array(a), Value::Array(b), _) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_alike(a, b))
        }
        (Value::Object(a), Value::Object(b), _) => {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| is_alike(a, b))
        }
        _ => ours == theirs,
    }
}

/// `{template, condition, data, locale}`
pub fn template(text: &str) -> Option<()> {
    let case = Json::parse(text).ok()?;
    let field = |name| case.view().get(name);
    let locale = field("locale").and_then(|tag| tag.as_text()?.parse().ok());
    let setting = Setting { locale: locale.unwrap_or_default(), ..Setting::default() };
    let data = field("data")?;
    let scope = Scope::new(&data, &setting);
    if let Some(condition) = field("condition") {
        scope.test(&read_file::<Condition>(condition.source()).ok()?).ok();
    }
    let template = Template::new(&field("template")?.as_text()?);
    scope.value_of(&template).ok();
    assert!(scope.render(&template).ok()?.len() <= MAX_RENDERED_BYTES);
    Some(())
}

/// A pattern, a text and a replacement, a line each.
pub fn pattern(text: &str) -> Option<()> {
    let mut lines = text.splitn(3, '\n');
    let pattern = Pattern::new(lines.next()?).ok()?;
    pattern.examples().next();
    let subject = lines.next()?;
    let work = &mut Work::default();
    let found = pattern.find_all(subject, work).ok()?;
    assert!(found.iter().all(|range| subject.get(range.clone()).is_some()));
    assert_eq!(pattern.is_match(subject, work).ok()?, !found.is_empty());
    assert_eq!(pattern.replace_all(subject, "$&", usize::MAX, work).ok()?, subject);
    assert!(pattern.replace_all(subject, lines.next()?, 1024, work).ok()?.len() <= 1024);
    Some(())
}

/// `{flow, scenario}`. A flow is simulated problems and all, as the editor does with a draft.
pub fn flow(text: &str) -> Option<()> {
    let case = Json::parse(text).ok()?;
    let flow = Flow::read(case.view().get("flow")?.source()).ok()?;
    check(&flow, None, Language::Spanish);
    for scenario in Scenario::read_all(case.view().get("scenario")?.source()).ok()? {
        let stored = Json::of(&simulate(&flow, &scenario, &flow).run);
        stored.to::<Run>().expect("a stored run cannot be read back");
    }
    Some(())
}

/// A customer's message, as the answer to a question of each type. Its length picks the locale.
pub fn values(message: &str) -> Option<()> {
    use Kind::{Boolean, Date, Document, Email, Number, Phone, Text};
    let locale = Locale::all().nth(message.len() % Locale::all().count())?;
    let context = Context { locale, today: "2027-03-10".parse().ok()? };
    let slots = [Text, Number, Date, Document, Email, Phone, Boolean].map(|kind| Slot {
        name: "dato",
        description: "",
        kind,
        pattern: None,
        filled: false,
    });
    for (slot, asked) in slots.iter().enumerate() {
        let heard = read(message, &[*asked], Some(Awaited { slot: 0, choices: &[] }), context);
        for (_, value) in heard.values {
            let again = asked.accept(value.view(), context);
            assert_eq!(again, Some(value), "a stored form of type {slot} does not pass unchanged");
        }
    }
    let choices = ["Fibra 100", "Solo televisión"]
        .map(|label| Choice { label: label.into(), value: label.into() });
    read(message, &slots, Some(Awaited { slot: 0, choices: &choices }), context);
    facts(message, context);
    Knowledge::new([("notes.md", message)]).search(message, 1, |_| true);
    Some(())
}
