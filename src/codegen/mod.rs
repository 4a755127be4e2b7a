//! From IR to machine code, and what a runtime needs to run it.

mod memory;
mod records;

pub use memory::{CodeBlock, CodeMemory};
pub use records::{
    CompiledCode, DeoptFrame, DeoptObject, DeoptState, Exit, Position, Reason, Resume, Safepoint, Source,
};
