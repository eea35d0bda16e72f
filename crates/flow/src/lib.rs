//! Flows: the file, its checker, and the interpreter that takes one turn at a time.
//!
//! Nothing here does I/O or reads a clock. A [`Turn`] stops at each tool [`Call`] and is told the
//! [`Response`]; between turns all that is left is a small [`Run`].
//!
//! ```
//! use cauce_flow::{Context, Flow, Response, Run, Status, Turn};
//! use cauce_template::Setting;
//!
//! let flow = Flow::read(
//!     r#"{"format": 1, "id": "hello", "nodes": {
//!         "start": {"type": "start", "next": "greet"},
//!         "greet": {"type": "reply", "template": "Hello!", "next": "done"},
//!         "done": {"type": "end"}}}"#,
//! )?;
//! let setting = Setting::default();
//! let context = Context::new(&flow, &setting);
//!
//! let run = Run::new(&flow.id);
//! let reading = run.read("hi", &[], &context);
//! let mut turn = Turn::hear(run, reading, &context);
//! while turn.advance(&context).is_some() {
//!     turn.answer(Response::Unanswered, &context);
//! }
//! let (_, outcome) = turn.finish();
//! assert_eq!((outcome.status, &*outcome.messages[0].text), (Status::Ended, "Hello!"));
//! # Ok::<(), cauce_json::FileError>(())
//! ```

mod attachment;
mod check;
mod context;
mod flow;
mod frame;
pub mod node;
mod outcome;
mod reading;
mod run;
mod scenario;
mod turn;
mod variable;

pub use attachment::{Attachment, is_off_a_product};
pub use cauce_language::Choice;
pub use check::{
    Catalog, Code, Finding, Graph, KnownTool, PLACEHOLDER, Problem, Severity, Uses, check,
};
pub use context::{Context, Flows, Library, default_handoff, family};
pub use flow::{Flow, MAX_FLOW_BYTES, MAX_NODES, MAX_VARIABLES};
pub use node::Node;
pub use outcome::{Message, Note, Outcome, Source, Status, Step, ToolUse, Wording};
pub use reading::{Act, Reading};
pub use run::{Field, Run, Write};
pub use scenario::{
    Expectation, Failure, FinalExpectation, Mock, Scenario, ScenarioTurn, SimulatedTurn,
    Simulation, Simulator, Surroundings, simulate,
};
pub use turn::{Call, MAX_NODES_PER_TURN, Response, Turn};
pub use variable::{Type, Variable};
