//! Times a dataset's lookups at several sizes.
//!
//!     cargo run --release -p cauce-media --example lookups

use std::error::Error;
use std::time::Instant;

use cauce_json::Json;
use cauce_media::{Dataset, Table};

const LOOKUPS: u32 = 20_000;

fn main() -> Result<(), Box<dyn Error>> {
    for size in [100, 10_000, 100_000] {
        let row = |n| Json::of(&[format!("{n:08}"), format!("Calle {n}"), "1500.50".into()]);
        let columns = ["id", "address", "balance"].map(String::from).into();
        let stored = Dataset::from(Table { columns, rows: (0..size).map(row).collect() });
        let params =
            (0..LOOKUPS).map(|n| Json::parse(format!(r#"{{"id":"{:08}"}}"#, n * 7919 % size)));
        let params = params.collect::<Result<Vec<_>, _>>()?;

        let start = Instant::now();
        let dataset = Dataset::open(stored.into_stored())?;
        dataset.look_up(Json::parse(r#"{"id":"0"}"#)?.view())?;
        let (first, start) = (start.elapsed(), Instant::now());
        for params in &params {
            dataset.look_up(params.view())?;
        }
        println!("{size} rows: first lookup {first:.1?}, then {:.1?}", start.elapsed() / LOOKUPS);
    }
    Ok(())
}
