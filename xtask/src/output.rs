//! Writes a folder of dist/ only when its inputs changed, and never leaves half a file in it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::shell::dist;

/// Has `make` fill an empty folder, whose files then replace those of `dist/<folder>`.
/// An input is a file or a folder of them.
pub fn refresh(
    folder: &str,
    inputs: &[&Path],
    make: impl FnOnce(&Path) -> Result<()>,
) -> Result<()> {
    let work = dist().join(".build").join(folder);
    fs::create_dir_all(&work)?;
    let lock = File::create(work.join("lock"))?;
    lock.lock()?;

    let (stamp, destination) = (work.join("stamp"), dist().join(folder));
    let current = fingerprint(inputs)?;
    if destination.exists() && fs::read_to_string(&stamp).is_ok_and(|built| built == current) {
        return Ok(());
    }
    let staging = emptied(work.join("staging"))?;
    make(&staging)?;
    replace(&staging, &destination)?;
    fs::write(stamp, current)?;
    eprintln!("Built dist/{folder}");
    Ok(())
}

/// An empty folder for files that do not ship.
pub fn scratch(name: &str) -> Result<PathBuf> {
    emptied(dist().join(".build").join(name).join("scratch"))
}

/// Copies one file into dist/, which is safe while the old one is running.
pub fn install(file: &Path, destination: &Path) -> Result<()> {
    let temporary = destination.with_extension(format!("{}.tmp", std::process::id()));
    fs::create_dir_all(destination.parent().unwrap_or(destination))?;
    fs::copy(file, &temporary).with_context(|| format!("cannot copy {}", file.display()))?;
    Ok(fs::rename(temporary, destination)?)
}

fn emptied(folder: PathBuf) -> Result<PathBuf> {
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

fn replace(staging: &Path, destination: &Path) -> Result<()> {
    fs::create_dir_all(destination)?;
    let mut stale = files(destination)?;
    for file in files(staging)? {
        let path = destination.join(file.strip_prefix(staging)?);
        fs::create_dir_all(path.parent().unwrap_or(destination))?;
        fs::rename(file, &path)?;
        stale.retain(|old| *old != path);
    }
    Ok(stale.iter().try_for_each(fs::remove_file)?)
}

fn fingerprint(inputs: &[&Path]) -> Result<String> {
    let mut lines = Vec::new();
    for input in inputs {
        for file in files(input)? {
            let metadata = fs::metadata(&file)?;
            lines.push(format!("{} {} {:?}", file.display(), metadata.len(), metadata.modified()?));
        }
    }
    Ok(lines.join("\n"))
}

fn files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut found = Vec::new();
    for entry in fs::read_dir(path)? {
        found.extend(files(&entry?.path())?);
    }
    found.sort();
    Ok(found)
}
