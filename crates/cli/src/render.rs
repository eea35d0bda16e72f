//! `cauce render`

use std::path::{Path, PathBuf};

use anyhow::Result;
use cauce_json::{FileError, Location, Values};
use cauce_locale::{Locale, Zone};
use cauce_template::{Scope, Setting, Template};
use clap::Args;
use jiff::Timestamp;

use crate::{diagnostic::Diagnostic, files, output};

#[derive(Args)]
pub struct Render {
    /// Text with markers, such as 'Hola {{customer.name}}'
    template: String,
    /// A JSON object of variables
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    #[arg(long, default_value = "en-US")]
    locale: Locale,
    /// An IANA name
    #[arg(long, default_value = "UTC")]
    time_zone: Zone,
    /// An instant, such as 2027-03-10T15:00:00Z [default: the current time]
    #[arg(long)]
    now: Option<Timestamp>,
}

impl Render {
    pub fn run(self) -> Result<()> {
        let template = Template::new(&self.template);
        if let Some(error) = template.error().cloned() {
            let (message, help) = (error.message, error.help);
            let error =
                FileError { message, help, location: Location::of(error.span, &self.template) };
            return Err(Diagnostic::new(Path::new("template"), &self.template, error).into());
        }
        let data: Values = self.data.as_deref().map(files::json).transpose()?.unwrap_or_default();
        let now = self.now.unwrap_or_else(Timestamp::now);
        let setting = Setting { locale: self.locale, zone: self.time_zone, now, open: true };
        output::verbatim(&Scope::new(&data, &setting).render(&template)?)
    }
}
