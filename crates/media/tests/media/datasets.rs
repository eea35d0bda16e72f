use cauce_json::Json;
use cauce_media::{Dataset, LookupError, OpenError, read_table};
use fastrand::Rng;

fn dataset(text: &str) -> Dataset {
    Dataset::open(Dataset::from(read_table(text.as_bytes()).unwrap()).into_stored()).unwrap()
}

fn look_up(dataset: &Dataset, params: &str) -> Result<String, LookupError> {
    dataset.look_up(Json::parse(params).unwrap().view()).map(|rows| rows.to_string())
}

#[test]
fn the_first_stored_format_opens() {
    let stored = include_str!("../fixtures/dataset-1.jsonl");
    let dataset = Dataset::open(stored.into()).unwrap();
    assert_eq!((dataset.columns().len(), dataset.row_count()), (3, 2));
    assert_eq!(
        look_up(&dataset, r#"{"localidad":" ñandúbay"}"#).unwrap(),
        r#"[{"CP":"0750","Localidad":"Ñandubay","Precio":"15000.50"}]"#
    );
    for unusable in [&stored.replace(":1,", ":2,"), stored.trim_end(), ""] {
        assert_eq!(Dataset::open(unusable.into()).unwrap_err(), OpenError);
    }
}

#[test]
fn text_is_compared_as_text_and_numbers_as_numbers() {
    let dataset = dataset("id;n\n007;a\n7;b\n36.647.595;c\n;d\n1002.0;e");
    for (id, found) in [
        (r#""007""#, r#"[{"id":"007","n":"a"}]"#),
        (r#""07""#, "[]"),
        ("7.0", r#"[{"id":"007","n":"a"},{"id":"7","n":"b"}]"#),
        (r#""36.647.595""#, r#"[{"id":"36647595","n":"c"}]"#),
        (r#""1002""#, r#"[{"id":"1002.0","n":"e"}]"#),
        ("null", r#"[{"id":null,"n":"d"}]"#),
    ] {
        assert_eq!(look_up(&dataset, &format!(r#"{{"id":{id}}}"#)).unwrap(), found);
    }
}

#[test]
fn line_breaks_inside_a_row_do_not_split_it() {
    let dataset = dataset("[{\"a\": \"x\\ny\", \"b\": [\n1,\n2]}]");
    assert_eq!(look_up(&dataset, "{}").unwrap(), r#"[{"a":"x\ny","b":[1,2]}]"#);
}

#[test]
fn a_lookup_that_cannot_be_answered_says_why() {
    let dataset = dataset(&format!("zona\n{}", "norte\n".repeat(1_001)));
    let error = look_up(&dataset, r#"{"zoan":"sur"}"#).unwrap_err();
    assert_eq!(error.to_string(), "the dataset has no column `zoan`; did you mean `zona`?");
    assert_eq!(look_up(&dataset, r#"{"zona":"norte"}"#), Err(LookupError::TooManyMatches));
}

#[test]
fn an_index_finds_what_a_scan_finds() {
    const COLUMNS: [&str; 5] = ["a", "b", "c", "d", "e"];
    let mut rng = Rng::with_seed(2);
    let mut row = || COLUMNS.map(|column| (column, rng.choice(["x", "1", "01"]).unwrap()));
    let object = |cells: &[(&str, &str)]| {
        Json::of(&cells.iter().copied().collect::<indexmap::IndexMap<_, _>>())
    };
    let rows: Vec<_> = (0..200).map(|_| row()).collect();
    let list = |wanted: &[(&str, &str)]| {
        let found = rows.iter().filter(|row| wanted.iter().all(|cell| row.contains(cell)));
        Json::of(&found.map(|row| object(row)).collect::<Vec<_>>()).to_string()
    };
    let dataset = dataset(&list(&[]));
    // Every set of columns, which is more than the indexes kept.
    for set in 0..64 {
        let cells = row().into_iter().enumerate().rev().filter(|(at, _)| set >> at & 1 == 1);
        let wanted: Vec<_> = cells.map(|(_, cell)| cell).collect();
        assert_eq!(dataset.look_up(object(&wanted).view()).unwrap().to_string(), list(&wanted));
    }
}
