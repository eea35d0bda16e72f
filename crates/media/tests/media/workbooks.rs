use std::io::{Cursor, Write};

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, Worksheet};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{refusal, table};

fn sheet(name: &str, rows: &[&[&str]]) -> Worksheet {
    let mut sheet = Worksheet::new();
    let cells = rows.iter().map(|row| row.iter().copied());
    sheet.set_name(name).unwrap().write_row_matrix(0, 0, cells).unwrap();
    sheet
}

fn saved(sheets: impl IntoIterator<Item = Worksheet>) -> Vec<u8> {
    let mut workbook = Workbook::new();
    sheets.into_iter().for_each(|sheet| workbook.push_worksheet(sheet));
    workbook.save_to_buffer().unwrap()
}

pub fn sample() -> Vec<u8> {
    let format = |code| Format::new().set_num_format(code);
    let mut sheet = sheet("Zonas", &[&[], &[], &["zona", "cp", "precio", "desde"]]);
    sheet.merge_range(0, 0, 0, 3, "Cobertura 2027", &Format::new()).unwrap();
    sheet.merge_range(3, 0, 4, 0, "Norte", &Format::new()).unwrap();
    sheet.write_with_format(3, 1, 750, &format("0000")).unwrap();
    sheet.write_with_format(4, 1, 1_310_100, &format("00000\\-000")).unwrap();
    sheet.write(3, 2, 0.1 + 0.2).unwrap();
    sheet.write_with_format(4, 2, 1.125, &format("$ #,##0.00")).unwrap();
    let day = ExcelDateTime::from_ymd(2027, 2, 1).unwrap();
    sheet.write_with_format(3, 3, &day, &format("dd/mm/yyyy")).unwrap();
    saved([sheet])
}

#[test]
fn cells_read_as_the_sheet_means_them() {
    let rows = r#"["Norte","0750","0.3","2027-02-01"],["Norte","01310-100","1.125",null]"#;
    assert_eq!(table(sample()), format!(r#"[["zona","cp","precio","desde"],{rows}]"#));
}

#[test]
fn empty_and_hidden_sheets_and_notes_are_passed_over() {
    let mut hidden = sheet("Viejo", &[&["c", "d"], &["v", "w"]]);
    hidden.set_hidden(true);
    let notes = sheet("Léeme", &[&["Actualizar cada lunes"]]);
    let file = saved([notes, sheet("Datos", &[&["a", "b"], &["x", "y"]]), hidden, sheet("3", &[])]);
    assert_eq!(table(file), r#"[["a","b"],["x","y"]]"#);
    assert_eq!(table(saved([sheet("Lista", &[&["a"], &["x"]])])), r#"[["a"],["x"]]"#);
}

#[test]
fn two_tables_are_not_chosen_between() {
    for rows in [&[&["a", "b"][..], &["x", "y"]], &[&["a"][..], &["x"]]] {
        let file = saved([sheet("Enero", rows), sheet("Febrero", rows)]);
        assert!(refusal(file).starts_with("several sheets hold data (Enero, Febrero)"));
    }
}

#[test]
fn an_id_that_the_spreadsheet_rounded_is_refused() {
    let mut sheet = sheet("Cuentas", &[&["cbu"]]);
    sheet.write(1, 0, 1.70099220000067e20).unwrap();
    assert!(refusal(saved([sheet])).contains("whose last digits the spreadsheet dropped"));
}

#[test]
fn a_far_cell_costs_no_more_than_a_near_one() {
    let mut sheet = sheet("Datos", &[&["a", "b"], &["x", "y"]]);
    sheet.write(1_048_575, 1, "z").unwrap();
    assert_eq!(table(saved([sheet])), r#"[["a","b"],["x","y"],[null,"z"]]"#);
}

#[test]
fn an_archive_that_unpacks_without_end_is_refused() {
    let mut part = ZipWriter::new(Cursor::new(Vec::new()));
    part.start_file("xl/workbook.xml", SimpleFileOptions::default()).unwrap();
    part.write_all(&vec![b' '; 1_000_000]).unwrap();
    let mut part = part.finish_into_readable().unwrap();
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    archive.raw_copy_file(part.by_index(0).unwrap()).unwrap();
    for copy in 0..200 {
        archive.raw_copy_file_rename(part.by_index(0).unwrap(), copy.to_string()).unwrap();
    }
    let file = archive.finish().unwrap().into_inner();
    assert_eq!(refusal(file), "the file has more than 200000000 bytes once unpacked");
}
