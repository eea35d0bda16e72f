use std::{
    fs::{self, DirBuilder, File},
    io::Write,
    os::unix::fs::DirBuilderExt,
    path::Path,
};

use anyhow::{Context, Result};

pub fn create_private(folder: &Path) -> Result<()> {
    let created = DirBuilder::new().mode(0o700).recursive(true).create(folder);
    created.with_context(|| format!("cannot create {folder:?}"))
}

/// After a crash the file is either absent or complete.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let unfinished = path.with_extension("part");
    let mut file = File::create(&unfinished)?;
    file.write_all(bytes)?;
    file.sync_all()?;
    Ok(fs::rename(unfinished, path)?)
}
