//! A *kernel*: the body of a vector loop. One [`Op::Vectors`](super::Op::Vectors) runs it, so no other pass sees a
//! vector.
//!
//! A *step* of the kernel does several iterations of the scalar loop at once, one in each *lane*. It first computes all
//! its nodes, then leaves if any lane says stop, and only then stores. A node whose lanes are wider than the narrowest
//! takes several registers.

use cranelift_entity::{PrimaryMap, entity_impl};

use super::{Arith, Math, Relation};
use crate::bytecode::Storage;

/// The size of a vector register.
pub const VECTOR_BYTES: u32 = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct KernelId(u32);
entity_impl!(KernelId, "k");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct NodeId(u32);
entity_impl!(NodeId, "n");

/// An index into the operands of the instruction that runs the kernel.
pub type Operand = usize;

/// The elements that one access of the loop goes through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stream {
    pub storage: Storage,
    pub array: Operand,
    /// The index in the first iteration.
    pub first: Operand,
    /// What each iteration adds to the index: -1, 0 or 1.
    pub stride: i32,
}

/// A value for each lane. An integer lane that is narrower than its value holds the low bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// The same in all lanes.
    Splat(Operand),
    /// An int that starts as the operand, and to which each iteration adds a constant.
    Ramp(Operand, i32),
    Load(Stream),
    /// Not a shift. The minimum and the maximum of integers are signed.
    Arith(Arith, NodeId, NodeId),
    /// All lanes move by the same distance, modulo their size.
    Shift(Arith, NodeId, Operand),
    /// A conversion goes to the node's own lane.
    Math(Math, NodeId),
    /// A *mask*: all ones where the relation holds, and else zero.
    Test(Relation, NodeId, NodeId),
    /// `(mask, if set, if clear)`
    Select(NodeId, NodeId, NodeId),
    /// To integers of twice the size.
    Widen {
        from: NodeId,
        is_signed: bool,
    },
    /// To the low halves of integers.
    Narrow(NodeId),
}

/// `total = op(total * factor, term)` in each iteration. The factor is 1 unless `op` adds integers.
#[derive(Clone, Copy, Debug)]
pub struct Reduction {
    pub op: Arith,
    pub factor: i64,
    pub term: NodeId,
    pub initial: Operand,
    /// The term that changes nothing.
    pub identity: Operand,
}

#[derive(Clone, Debug, Default)]
pub struct Kernel {
    /// Each with the type of its lanes, which is never `Boolean`, `Char` or `Reference`.
    pub nodes: PrimaryMap<NodeId, (Node, Storage)>,
    /// A mask of the lanes whose iteration may leave the loop.
    pub stop: Option<NodeId>,
    /// In program order.
    pub stores: Vec<(Stream, NodeId)>,
    pub reductions: Vec<Reduction>,
    /// How many steps the main loop does in a row. A second loop does single steps.
    pub unrolling: u32,
}

impl Kernel {
    fn lane_sizes(&self) -> impl Iterator<Item = u32> {
        self.nodes.values().map(|(_, lane)| lane.size())
    }

    /// How many iterations one step does.
    pub fn lanes(&self) -> u32 {
        VECTOR_BYTES / self.lane_sizes().min().unwrap_or(VECTOR_BYTES)
    }

    /// The most registers that one node takes.
    pub fn most_registers(&self) -> u32 {
        self.lane_sizes().max().map_or(1, |size| size * self.lanes() / VECTOR_BYTES)
    }

    pub fn lane(&self, node: NodeId) -> Storage {
        self.nodes[node].1
    }
}
