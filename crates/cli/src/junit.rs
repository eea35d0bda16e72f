//! Test results as the XML that CI services show.

use std::io;

use quick_xml::{Writer, events::BytesText};

use crate::{show::explain, test::Tested};

pub fn report(tests: &[Tested]) -> io::Result<Vec<u8>> {
    let failed = tests.iter().filter(|test| !test.failures.is_empty()).count();
    let totals = [("tests", tests.len().to_string()), ("failures", failed.to_string())];
    let mut writer = Writer::new_with_indent(Vec::new(), b' ', 2);
    let suite = writer.create_element("testsuite").with_attribute(("name", "cauce"));
    let suite = suite.with_attributes(totals.iter().map(|(name, total)| (*name, total.as_str())));
    suite.write_inner_content(|writer| tests.iter().try_for_each(|test| case(writer, test)))?;
    Ok(writer.into_inner())
}

fn case(
    writer: &mut Writer<Vec<u8>>,
    Tested { file, name, flow, failures }: &Tested,
) -> io::Result<()> {
    let labels = [("name", name), ("classname", flow), ("file", &file.display().to_string())];
    let labels = labels.map(|(name, text)| (name, legal(text)));
    let case = writer.create_element("testcase");
    let case = case.with_attributes(labels.iter().map(|(name, text)| (*name, text.as_str())));
    case.write_inner_content(|writer| {
        if let Some(first) = failures.first() {
            let details: Vec<_> =
                failures.iter().map(|it| format!("{} {}", it.field, explain(it))).collect();
            let failure =
                writer.create_element("failure").with_attribute(("message", &*first.field));
            failure.write_text_content(BytesText::new(&legal(&details.join("\n"))))?;
        }
        Ok(())
    })?;
    Ok(())
}

/// XML cannot hold most control characters, even escaped.
fn legal(text: &str) -> String {
    text.replace(
        |it: char| (it.is_control() && it != '\n') || matches!(it, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}
