//! Users' files, and standard input.

use std::{
    fs,
    io::{self, BufRead},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use cauce_flow::Flow;
use cauce_json::{FileError, read_file};
use serde::de::DeserializeOwned;

use crate::diagnostic::{Diagnostic, Unreadable};

pub fn bytes(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| Unreadable(path.into()))
}

pub fn text(path: &Path) -> Result<String> {
    let bytes = bytes(path)?;
    let (text, _, is_broken) = encoding_rs::UTF_8.decode(&bytes);
    let text = (!is_broken).then(|| text.into_owned());
    text.context("it is not UTF-8 text: save it as UTF-8").with_context(|| Unreadable(path.into()))
}

pub fn parsed<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, FileError>) -> Result<T> {
    let text = text(path)?;
    Ok(parse(&text).map_err(|error| Diagnostic::new(path, &text, error))?)
}

pub fn json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    parsed(path, read_file)
}

pub fn flow(path: &Path) -> Result<Flow> {
    parsed(path, Flow::read)
}

/// The files in a folder, by name and but for hidden ones. None, if there is no such folder.
pub fn inside(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let entries = fs::read_dir(folder).with_context(|| Unreadable(folder.into()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    let is_hidden = |name: &std::ffi::OsStr| {
        let is_from_windows = ["Thumbs.db", "desktop.ini"].map(|it| name.eq_ignore_ascii_case(it));
        name.to_string_lossy().starts_with(['.', '~']) || is_from_windows.contains(&true)
    };
    paths.retain(|path| path.is_file() && !path.file_name().is_some_and(is_hidden));
    paths.sort();
    Ok(paths)
}

pub fn with_extension(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut paths = inside(folder)?;
    paths.retain(|path| has_extension(path, extension));
    Ok(paths)
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// Makes its folder too.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let written =
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, content));
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Standard input's lines. A stray byte spoils no more than its own letter.
pub fn input_lines() -> impl Iterator<Item = io::Result<String>> {
    let text = |bytes: Vec<u8>| {
        String::from_utf8_lossy(&bytes).trim_matches(['\u{feff}', '\r']).to_owned()
    };
    io::stdin().lock().split(b'\n').map(move |line| line.map(text))
}
