#![cfg(test)]

mod codes;
mod damage;
mod datasets;
mod documents;
mod tables;
mod workbooks;

use cauce_json::Json;
use fastrand::Rng;

/// The table's columns, then its rows, as one list.
fn table(file: impl AsRef<[u8]>) -> String {
    let table = cauce_media::read_table(file.as_ref()).unwrap();
    Json::of(&[vec![Json::of(&table.columns)], table.rows].concat()).to_string()
}

fn refusal(file: impl AsRef<[u8]>) -> String {
    cauce_media::read_table(file.as_ref()).unwrap_err().to_string()
}

fn digits(rng: &mut Rng, count: usize) -> String {
    (0..count).map(|_| rng.digit(10)).collect()
}
