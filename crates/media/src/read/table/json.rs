//! Tables in JSON. Their values are already typed, so they stay as they are.

use cauce_json::{Json, Kind, View};
use cauce_locale::phrase;
use indexmap::IndexMap;

use super::{check_size, header};
use crate::Table;
use crate::read::MediaError;

/// A CSV heading may start with `[` too, but not as a list of rows does.
pub fn is_json(text: &str) -> bool {
    let text = text.trim_start();
    let rest = text.strip_prefix('[').map(str::trim_start);
    text.starts_with('{') || rest.is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
}

/// Takes a list of objects, an object that holds one such list, or an object on each line.
pub fn read(text: &str) -> Result<Table, MediaError> {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let is_object = |line: &str| line.starts_with('{') && Json::parse(line).is_ok();
    let is_by_lines = lines.clone().nth(1).is_some() && lines.next().is_some_and(is_object);
    let source = if is_by_lines { as_list(text) } else { text.to_owned() };
    let line_at = |offset| 1 + source.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    let json = Json::parse(source.as_str())
        .map_err(|error| MediaError::at(line_at(error.offset), error.message))?;
    let line_of = |value: View| line_at(value.span().start);

    let rows = list(json.view()).ok_or_else(|| {
        MediaError::at(
            1,
            phrase!(
                "expected a list of objects, or an object that holds one such list",
                "se esperaba una lista de objetos, o un objeto que contenga una sola lista así"
            ),
        )
    })?;
    let (mut positions, mut columns) = (IndexMap::new(), Vec::new());
    for (number, row) in rows.items().enumerate() {
        if row.kind() != Kind::Object {
            let cause = phrase!(
                r#"a row must be an object, such as {{"code": "007"}}"#,
                r#"una fila debe ser un objeto, como {{"codigo": "007"}}"#
            );
            return Err(MediaError::at(line_of(row), cause));
        }
        for (key, value) in row.entries() {
            match positions.insert(key.clone(), number) {
                Some(seen_in) if seen_in == number => {
                    return Err(MediaError::at(
                        line_of(value),
                        phrase!("`{key}` is repeated", "`{key}` está repetido"),
                    ));
                }
                Some(_) => {}
                None => {
                    columns.push(header::new_name(&key, columns.len(), &columns, line_of(value))?)
                }
            }
            check_size(number + 1, columns.len())?;
        }
    }
    if columns.is_empty() {
        return Err(MediaError::EmptyTable);
    }
    let rows = rows.items().filter(|row| !row.is_empty()).map(|row| {
        let values: IndexMap<_, _> = row.entries().collect();
        Json::of(&positions.keys().map(|key| values.get(key)).collect::<Vec<_>>())
    });
    Ok(Table { columns, rows: rows.collect() })
}

/// Objects on their own lines as one list, each still on its line.
fn as_list(text: &str) -> String {
    let separated =
        |line: &str| if line.trim().is_empty() { "\n".into() } else { format!("{line},\n") };
    let items: String = text.lines().map(separated).collect();
    format!("[{}]", items.trim_end().trim_end_matches(','))
}

fn list(root: View<'_>) -> Option<View<'_>> {
    if root.kind() == Kind::List {
        return Some(root);
    }
    let holds_rows =
        |value: &View| value.items().next().is_some_and(|row| row.kind() == Kind::Object);
    let mut lists = root.entries().map(|(_, value)| value).filter(holds_rows);
    lists.next().filter(|_| lists.next().is_none())
}
