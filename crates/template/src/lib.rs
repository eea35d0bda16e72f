//! The one language of replies, questions, action parameters and conditions.
//!
//! Reading a [`Template`], [`Structure`] or [`Condition`] compiles it and never fails: a syntax
//! error stays inside, to be listed beside the others or raised if that text is ever evaluated.
//!
//! ```
//! use cauce_json::Json;
//! use cauce_template::{Scope, Setting, Template};
//!
//! let template = Template::new("${{invoices | sum:amount | money}}");
//! let data = Json::parse(r#"{"invoices": [{"amount": 1000.1}, {"amount": 0.2}]}"#)?;
//! assert_eq!(Scope::new(&data.view(), &Setting::default()).render(&template)?, "$1,000.30");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod condition;
mod cursor;
mod date;
mod decimal;
mod error;
mod filter;
mod mention;
mod path;
mod scope;
mod structure;
mod template;
mod value;

pub use condition::{Condition, Test};
pub use date::{DateStyle, read_day};
pub use error::{Error, SyntaxError};
pub use filter::{Comparison, FILTERS, Filter, Operand};
pub use mention::{Inspect, Mention, Mentions, What, not_needed};
pub use path::Path;
pub use scope::{Budget, MAX_RENDERED_BYTES, RESERVED, Scope, Setting, Variables};
pub use structure::Structure;
pub use template::{Expression, Part, Template};
pub use value::{as_text, equal};
