//! What a runtime and the compiler agree on. Nothing here knows how code is compiled.

pub mod abi;
mod budget;
mod deopt;
mod error;
pub mod host;
mod named;
mod options;
mod records;

pub use budget::MOST_STEPS;
pub(crate) use budget::{Budget, Work};
pub use deopt::{DeoptFrame, DeoptObject, DeoptState, Recovered, Resume, Source};
pub use error::CompileError;
pub(crate) use named::named_enum;
pub use options::{Checks, Entry, Inlining, Options, Pass, pass_names};
pub use records::{CompiledCode, Exit, Position, Reason, Safepoint};
