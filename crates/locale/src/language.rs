use jiff::civil::Weekday;

/// The languages that Cauce reads and writes with no model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    Spanish,
    English,
    Portuguese,
}

impl Language {
    /// The names of the months, from January.
    #[rustfmt::skip]
    pub fn months(self) -> &'static [&'static str; 12] {
        match self {
            Self::Spanish => &[
                "enero", "febrero", "marzo", "abril", "mayo", "junio", "julio", "agosto",
                "septiembre", "octubre", "noviembre", "diciembre",
            ],
            Self::English => &[
                "January", "February", "March", "April", "May", "June", "July", "August",
                "September", "October", "November", "December",
            ],
            Self::Portuguese => &[
                "janeiro", "fevereiro", "março", "abril", "maio", "junho", "julho", "agosto",
                "setembro", "outubro", "novembro", "dezembro",
            ],
        }
    }

    /// The names of the weekdays, from Monday.
    #[rustfmt::skip]
    pub fn weekdays(self) -> &'static [&'static str; 7] {
        match self {
            Self::Spanish => &[
                "lunes", "martes", "miércoles", "jueves", "viernes", "sábado", "domingo",
            ],
            Self::English => &[
                "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday",
            ],
            Self::Portuguese => &[
                "segunda-feira", "terça-feira", "quarta-feira", "quinta-feira", "sexta-feira",
                "sábado", "domingo",
            ],
        }
    }

    pub fn weekday(self, day: Weekday) -> &'static str {
        self.weekdays().get(day.to_monday_zero_offset() as usize).copied().unwrap_or_default()
    }
}
