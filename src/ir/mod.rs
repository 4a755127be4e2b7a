//! The intermediate representation: typed SSA in a control-flow graph. `docs/glossary.md` defines our terms.
//!
//! ```text
//! int abs(Box box) { int x = box.value; return x < 0 ? -x : x; }
//!
//! b0(v0: LBox;):
//!   checkpoint {abs@0 r1=v0}                      the interpreter resumes here if the guard fails
//!   v1: int = equal v0, null
//!   v2: LBox;! = guard-not null-check v1, v0      v2 is v0, known not to be null
//!   v3: int = load field LBox;->value:I v2
//!   v4: int = less v3, 0
//!   if v4 then b1 else b2
//! b1: v5: int = neg v3; jump b3(v5)
//! b2: jump b3(v3)
//! b3(v6: int): checkpoint {abs@4 r0=v6}; return v6
//! ```
//!
//! - Phis are the parameters of a block, and only jumps pass arguments. A block that a branch, a switch or a throwing
//!   call leads to has no other predecessor, so code can be added on any edge.
//! - Constants belong to no block.
//! - A value's type holds wherever the value is defined. What a test proves is carried by a new *name* for the same
//!   value: the result of a guard, or a `narrow`. Above, the load uses `v2`, so no pass can move it ahead of the check.
//!   [`Graph::root`] leads from a name back to the value.
//! - Until frame states are attached, an instruction that can deoptimize resumes at the last `checkpoint` before it,
//!   and no side effect lies between the two. Each merge opens with a checkpoint, and one follows each side effect
//!   before control merges. So a pass can add or move a guard without building a frame state.

mod effects;
mod evaluate;
mod graph;
pub mod kernel;
mod op;
mod registers;
mod state;
mod terminator;
mod types;
mod typing;
mod well_known;

pub use effects::{Heap, OperandUse};
pub use evaluate::evaluate;
pub use graph::{Block, FieldId, Graph, Inst, OnThrow, Pos, Value, Values};
pub use op::{Arith, Location, Math, Op, Relation};
pub use registers::{Chunk, UpdatedChunks};
pub use state::{Frame, FrameState, PendingStore, Shape, VirtualObject};
pub use terminator::{Terminator, Transfer};
pub use types::{Kind, Nullness, Ty};
pub use well_known::{KnownClass, KnownMethod};
