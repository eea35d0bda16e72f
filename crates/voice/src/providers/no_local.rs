//! What stands for `local` in a host built without that feature.

use anyhow::{Error, Result};
use cauce_locale::phrase;
use cauce_signal::Voice;

use super::Link;

pub async fn transcribe(_: &Link, _: &[i16]) -> Result<String> {
    Err(absent())
}

pub async fn speak(_: &Link, _: u64, _: &str, _: &Voice) -> Result<()> {
    Err(absent())
}

fn absent() -> Error {
    Error::new(phrase!(
        "this host was built without the `local` feature",
        "este servidor de voz se compiló sin la opción `local`"
    ))
}
