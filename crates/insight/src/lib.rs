//! What a flow will do, known before it is published, and what it did once it was.
//!
//! Everything here runs the interpreter of [`cauce_flow`]. Nothing calls a model or an API.

mod coverage;
mod csv;
mod explore;
mod figures;
mod keep;
mod replay;
mod routes;
mod rules;
mod typebot;
mod worst_case;

pub use coverage::{Coverage, Output, TestReport, TestResult, test};
pub use csv::csv;
pub use explore::{Exploration, Obstacle, Surrounds, Unreached, expecting, explore, satisfy};
pub use figures::{Metric, Tally};
pub use keep::keep;
pub use replay::{Change, Difference, Group, Recording, Report, replay};
pub use rules::{Effort, Rivals, check};
pub use typebot::{Import, MAX_EXPORT_BYTES, Unconverted, import_typebot};
pub use worst_case::{WorstCase, worst_case};
