//! What a voice host and the engine tell each other about a call. No decision is taken here, so
//! the host can share these types and still reach the engine only through its module.

mod dialogue;
mod provider;
mod record;

pub use dialogue::*;
pub use provider::*;
pub use record::*;
