//! Measures barcode reading on a folder where each image has its text beside it, as NAME.txt.
//!
//!     cargo run -p cauce-media --example codes -- FOLDER

use std::error::Error;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = env::args().nth(1).ok_or("usage: codes FOLDER")?;
    let mut paths: Vec<_> = fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension != "txt"));
    paths.sort();

    let (mut read, mut misread) = (0, 0);
    for path in &paths {
        let expected = fs::read_to_string(path.with_extension("txt"))?;
        let codes = cauce_media::decode(&fs::read(path)?)?.codes;
        let (right, wrong): (Vec<_>, Vec<_>) =
            codes.iter().partition(|code| code.trim().lines().eq(expected.trim().lines()));
        if !wrong.is_empty() {
            misread += 1;
            println!("{}: misread as {wrong:?}", path.display());
        } else if right.is_empty() {
            println!("{}: not read", path.display());
        } else {
            read += 1;
        }
    }
    println!("{read} of {} read, {misread} misread", paths.len());
    Ok(())
}
