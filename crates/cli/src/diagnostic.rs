//! Shows what is wrong in a user's file, under the line where it is.

use std::{
    fmt, io,
    path::{Path, PathBuf},
};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anstream::eprintln;
use cauce_flow::Problem;
use cauce_json::{FileError, Json, Location};
use cauce_locale::Phrase;
use serde_json::json;

use crate::output::{self, BAD};

#[derive(Debug, thiserror::Error)]
pub struct Diagnostic {
    path: String,
    text: String,
    level: Level<'static>,
    code: Option<String>,
    error: FileError,
}

/// The command has printed why it fails.
#[derive(Debug, thiserror::Error)]
#[error("failed")]
pub struct Reported;

/// What goes before a cause that has no line to show.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}", .0.display())]
pub struct Unreadable(pub PathBuf);

impl Diagnostic {
    pub fn new(path: &Path, text: &str, error: FileError) -> Self {
        let (path, text) = (path.display().to_string(), text.to_owned());
        Self { path, text, level: Level::ERROR, code: None, error }
    }

    pub fn of_problem(path: &Path, text: &str, problem: &Problem) -> Self {
        let (message, help) = (Phrase::of(&problem.message), problem.help.as_ref().map(Phrase::of));
        let error = FileError { message, help, location: problem.location.clone() };
        Self {
            level: if problem.is_error() { Level::ERROR } else { Level::WARNING },
            code: Json::of(&problem.code).to().ok(),
            ..Self::new(path, text, error)
        }
    }

    /// `text` is an agent's file.
    pub fn of_ring(path: &Path, text: &str, warning: &cauce_call::Warning) -> Self {
        let (message, help) = (Phrase::of(&warning.message), Some(Phrase::of(&warning.help)));
        let start = text.find("\"transitions\"").unwrap_or_default();
        let error = FileError { message, help, location: Location::of(start..start, text) };
        let code = Json::of(&warning.code).to().ok();
        Self { level: Level::WARNING, code, ..Self::new(path, text, error) }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let FileError { message, help, location: Location { span, .. } } = &self.error;
        let mut title = self.level.clone().primary_title(&**message);
        if let Some(code) = &self.code {
            title = title.id(code);
        }
        let marked = AnnotationKind::Primary.span(span.clone());
        let snippet = Snippet::source(&self.text).path(&self.path).annotation(marked);
        let help = help.iter().map(|help| Level::HELP.message(&**help));
        let group = Group::with_title(title).element(snippet).elements(help);
        out.write_str(&Renderer::styled().render(&[group]))
    }
}

/// Says why a command failed. A program that asked for JSON gets it too, as `check` gives problems.
pub fn report(error: &anyhow::Error, as_json: bool) {
    let is_closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    if error.is::<Reported>() || error.downcast_ref().is_some_and(is_closed_pipe) {
        return;
    }
    let problem = match error.downcast_ref::<Diagnostic>() {
        Some(diagnostic @ Diagnostic { path, error, .. }) => {
            eprintln!("{diagnostic}");
            let (message, help) = (error.message.to_string(), error.help.as_deref());
            json!({"code": "unreadable", "severity": "error", "file": path, "message": message,
                "help": help, "location": error.location})
        }
        None => {
            eprintln!("{BAD}error{BAD:#}: {error:#}");
            let file = error.downcast_ref().map(|Unreadable(path)| path.to_string_lossy());
            let code = if file.is_some() { "unreadable" } else { "failed" };
            json!({"code": code, "severity": "error", "file": file, "message": format!("{error:#}")})
        }
    };
    if as_json {
        // The cause is on standard error already.
        _ = output::json(&json!({"problems": [problem]}));
    }
}
