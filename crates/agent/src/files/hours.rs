use std::{borrow::Cow, fmt};

use cauce_locale::{Phrase, phrase};
use jiff::civil::{Date, DateTime, Weekday};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

const DAY: u16 = 24 * 60;

/// When people are at work, in the agent's time zone. A day with no shifts is closed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Hours {
    pub mon: Vec<Shift>,
    pub tue: Vec<Shift>,
    pub wed: Vec<Shift>,
    pub thu: Vec<Shift>,
    pub fri: Vec<Shift>,
    pub sat: Vec<Shift>,
    pub sun: Vec<Shift>,
    /// Days (`2027-12-25`) on which no shift starts.
    #[schemars(with = "Vec<String>")]
    pub holidays: Vec<Date>,
}

impl Hours {
    pub fn include(&self, local: DateTime) -> bool {
        let minute = local.hour() as u16 * 60 + local.minute() as u16;
        let covers = |day, minute| self.shifts(day).iter().any(|shift| shift.covers(minute));
        covers(local.date(), minute)
            || local.date().yesterday().is_ok_and(|day| covers(day, minute + DAY))
    }

    fn shifts(&self, day: Date) -> &[Shift] {
        match day.weekday() {
            _ if self.holidays.contains(&day) => &[],
            Weekday::Monday => &self.mon,
            Weekday::Tuesday => &self.tue,
            Weekday::Wednesday => &self.wed,
            Weekday::Thursday => &self.thu,
            Weekday::Friday => &self.fri,
            Weekday::Saturday => &self.sat,
            Weekday::Sunday => &self.sun,
        }
    }
}

/// `09:00-13:00`. One that ends no later than it starts runs into the next day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shift {
    from: u16,
    to: u16,
}

impl Shift {
    fn covers(self, minute: u16) -> bool {
        let end = if self.to > self.from { self.to } else { self.to + DAY };
        (self.from..end).contains(&minute)
    }
}

fn minute_of_day(time: &str) -> Option<u16> {
    let (hour, minute) = time.trim().split_once(':')?;
    let (hour, minute) = (hour.parse::<u8>().ok()?, minute.parse::<u8>().ok()?);
    Some(u16::from(hour) * 60 + u16::from(minute)).filter(|total| minute < 60 && *total <= DAY)
}

impl TryFrom<String> for Shift {
    type Error = Phrase;

    fn try_from(text: String) -> Result<Self, Phrase> {
        let read = |(from, to)| Some(Self { from: minute_of_day(from)?, to: minute_of_day(to)? });
        let shift = text.split_once(['-', '–']).and_then(read).filter(|shift| shift.from < DAY);
        shift.ok_or_else(|| {
            phrase!(
                "`{text}` is not a shift; write it like 09:00-13:00",
                "`{text}` no es un turno; escríbelo como 09:00-13:00"
            )
        })
    }
}

impl From<Shift> for String {
    fn from(shift: Shift) -> Self {
        shift.to_string()
    }
}

impl fmt::Display for Shift {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { from, to } = self;
        write!(formatter, "{:02}:{:02}-{:02}:{:02}", from / 60, from % 60, to / 60, to % 60)
    }
}

impl JsonSchema for Shift {
    fn schema_name() -> Cow<'static, str> {
        "Shift".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "examples": ["09:00-13:00", "21:00-02:00"]})
    }
}
