//! The intermediate representation: typed SSA in a control-flow graph.
//!
//! - Phis are the parameters of a block, and only jumps pass arguments. A block that a branch, a
//!   switch or a throwing call leads to has no other predecessor, so code can be added on any edge.
//! - Constants belong to no block.
//! - A value's type holds wherever the value is defined. What a test proves is carried by a new name
//!   for the same value: the result of a guard, or a `narrow`. A load depends on its checks through
//!   such names.
//! - Until states are attached, an instruction that can deoptimize resumes at the last `checkpoint`
//!   before it, and no side effect lies between the two. Each merge opens with one, and one follows each side
//!   effect before control merges. Passes can so add and move guards freely.

mod effects;
mod graph;
mod op;
mod registers;
mod state;
mod terminator;
mod types;
mod typing;
mod well_known;

pub use effects::{Heap, OperandUse};
pub use graph::{Block, FieldId, Graph, OnThrow, Pos, Value, Values};
pub use op::{Arith, Location, Math, Op, Relation};
pub use registers::{Run, UpdatedRuns};
pub use state::{Frame, FrameState, PendingStore, Shape, VirtualObject};
pub use terminator::{Terminator, Transfer};
pub use types::{Kind, Nullness, Ty};
pub use well_known::{KnownClass, KnownMethod};
