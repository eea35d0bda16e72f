//! Shows what Cauce reads in a file.
//!
//!     cargo run -p cauce-media --example read -- attachment|document|table FILE

use std::error::Error;
use std::process::ExitCode;
use std::{env, fs};

use cauce_json::Json;

fn read(arguments: &[String]) -> Result<String, Box<dyn Error>> {
    const USAGE: &str = "usage: read attachment|document|table FILE";
    let [job, path] = arguments else { return Err(USAGE.into()) };
    let file = fs::read(path)?;
    Ok(match job.as_str() {
        "attachment" => Json::of(&cauce_media::decode(&file)?).to_string(),
        "document" => cauce_media::read_document(&file)?,
        "table" => Json::of(&cauce_media::read_table(&file)?).to_string(),
        _ => return Err(USAGE.into()),
    })
}

fn main() -> ExitCode {
    match read(&env::args().skip(1).collect::<Vec<_>>()) {
        Ok(result) => {
            println!("{result}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
