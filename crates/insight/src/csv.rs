//! Rows for a spreadsheet.

/// A cell that a spreadsheet would run as a formula gets a leading apostrophe.
pub fn csv<const COLUMNS: usize>(rows: impl IntoIterator<Item = [String; COLUMNS]>) -> String {
    let cell = |text: String| {
        let is_formula =
            text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
        format!("\"{}{}\"", if is_formula { "'" } else { "" }, text.replace('"', "\"\""))
    };
    // The mark is how Excel knows that the file is UTF-8.
    rows.into_iter().fold("\u{feff}".to_owned(), |all, row| all + &row.map(cell).join(",") + "\r\n")
}
