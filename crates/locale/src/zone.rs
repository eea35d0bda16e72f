use std::{borrow::Cow, fmt, str::FromStr};

use jiff::{Timestamp, civil::DateTime, tz::TimeZone};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use crate::{Phrase, phrase};

/// An IANA time zone, from the database built into the engine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Zone(TimeZone);

impl Zone {
    /// What clocks and calendars here show at that instant.
    pub fn local(&self, instant: Timestamp) -> DateTime {
        self.0.to_datetime(instant)
    }

    pub fn rules(&self) -> &TimeZone {
        &self.0
    }
}

impl Default for Zone {
    fn default() -> Self {
        Self(TimeZone::UTC)
    }
}

impl FromStr for Zone {
    type Err = Phrase;

    fn from_str(name: &str) -> Result<Self, Phrase> {
        TimeZone::get(name).map(Self).map_err(|_| phrase!("unknown time zone `{name}`; use an IANA name, such as America/Argentina/Buenos_Aires", "no se conoce la zona horaria `{name}`; usa un nombre de IANA, como America/Lima"))
    }
}

impl TryFrom<String> for Zone {
    type Error = Phrase;

    fn try_from(name: String) -> Result<Self, Phrase> {
        name.parse()
    }
}

impl From<Zone> for String {
    fn from(zone: Zone) -> Self {
        zone.to_string()
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.0.iana_name().unwrap_or("UTC"))
    }
}

impl JsonSchema for Zone {
    fn schema_name() -> Cow<'static, str> {
        "TimeZone".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "examples": ["America/Argentina/Buenos_Aires"]})
    }
}
