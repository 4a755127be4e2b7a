//! Translation validation: proves that one run of a step has kept the meaning of its graph.
//!
//! The validator gets the graph from before the step, and the one after it but before clean-up. Values keep their
//! numbers, so it sees what was removed, replaced, moved or copied. It has its own control flow, aliasing, effects and
//! ranges, and shares no analysis with the passes. `docs/validation.md` says what it trusts.
//!
//! | Proof | Shows |
//! | --- | --- |
//! | `loads` | A cell holds the value that has replaced a load of it, or that a removed store would have written. |
//! | `stores` | Nothing can see that a store is missing or late, and each exit performs just the stores that are due. |
//! | `branches` | A test whose branch or guard is gone can only have that outcome. |
//! | `copies` | Copied blocks do what their originals do, and each use gets the latest copy of its value. |
//! | `objects` | Code without an object behaves as code with it, and each exit rebuilds it. |
//! | `locks` | Each exit restores the holds of each lock. |

mod branches;
mod copies;
mod facts;
mod flow;
mod loads;
mod locks;
mod memory;
mod objects;
mod stores;
#[cfg(test)]
mod tests;

use std::cell::Cell;

use rustc_hash::FxHashMap;

use self::flow::Flow;
use crate::contract::Options;
use crate::ir::{Block, Graph, Inst, Op, Pos, Value, VirtualObject};

/// The most instructions and goals that the proof of one step may look at.
const MOST_STEPS: usize = 20_000_000;

/// What is proved about a step.
#[derive(Clone, Copy)]
pub enum Proof {
    Loads,
    Stores,
    Branches,
    Copies,
    Objects,
    Locks,
}

/// Why a step is not proved.
#[derive(Clone, Copy, Debug)]
pub struct Doubt {
    /// The rewrite has no justification on some path. If not, the validator has given up.
    pub is_refutation: bool,
    pub pos: Pos,
    pub reason: &'static str,
}

type Checked<T = ()> = Result<T, Doubt>;

fn refuted<T>(pos: Pos, reason: &'static str) -> Checked<T> {
    Err(Doubt { is_refutation: true, pos, reason })
}

fn unknown<T>(pos: Pos, reason: &'static str) -> Checked<T> {
    Err(Doubt { is_refutation: false, pos, reason })
}

fn require(holds: bool, pos: Pos, reason: &'static str) -> Checked {
    if holds { Ok(()) } else { refuted(pos, reason) }
}

/// What a pass claims about its own work. It only guides the proof, which checks it.
#[derive(Default)]
pub struct Witness {
    /// The copies of blocks that end in a jump where the original branches, with the index of the target that they take.
    pub decided: FxHashMap<Block, usize>,
    /// What escape analysis takes the old graph's variables for as each block starts.
    pub starts: FxHashMap<Block, Variables>,
}

/// Old values, and the new ones that stand for them. As in a frame state, those may refer to a list of objects.
#[derive(Default)]
pub struct Variables {
    pub values: Vec<(Value, Value)>,
    /// One that is in the heap is listed as lazy with the flag 0, for the sake of its constant fields.
    pub objects: Vec<VirtualObject>,
}

/// One step's work.
struct Rewrite<'a> {
    before: &'a Graph<'a>,
    after: &'a Graph<'a>,
    witness: &'a Witness,
    /// Of `after`.
    flow: Flow,
    steps: Cell<usize>,
}

pub fn validate(proof: Proof, before: &Graph, after: &Graph, witness: &Witness, options: &Options) -> Checked {
    let rewrite = Rewrite::new(before, after, witness);
    match proof {
        Proof::Loads => loads::prove(&rewrite, options),
        Proof::Stores => stores::prove(&rewrite),
        Proof::Branches => branches::prove(&rewrite),
        Proof::Copies => copies::prove(&rewrite),
        Proof::Objects => objects::prove(&rewrite),
        Proof::Locks => locks::prove(&rewrite),
    }
}

impl<'a> Rewrite<'a> {
    fn new(before: &'a Graph<'a>, after: &'a Graph<'a>, witness: &'a Witness) -> Self {
        Self { before, after, witness, flow: Flow::new(after), steps: Cell::new(0) }
    }

    fn spend(&self, steps: usize, pos: Pos) -> Checked {
        self.steps.update(|spent| spent + steps);
        if self.steps.get() <= MOST_STEPS { Ok(()) } else { unknown(pos, "the proof takes too many steps") }
    }

    fn is_added(&self, value: Value) -> bool {
        value.as_u32() as usize >= self.before.value_count()
    }

    fn is_added_block(&self, block: Block) -> bool {
        block.as_u32() as usize >= self.before.block_count()
    }

    fn is_removed(&self, value: Value) -> bool {
        self.after[value].op == Op::Removed && !self.is_added(value)
    }

    /// An instruction of the new graph's blocks; if the step has removed it, as it was.
    fn inst(&self, value: Value) -> &'a Inst {
        if self.is_removed(value) { &self.before[value] } else { &self.after[value] }
    }

    /// Each instruction of the new graph's blocks, removed ones too, with the point before it.
    fn insts(&self) -> impl Iterator<Item = (flow::Point, Value)> {
        let in_block = |&block: &Block| {
            self.after[block].insts.iter().enumerate().map(move |(index, &inst)| (flow::Point { block, index }, inst))
        };
        self.flow.order.iter().flat_map(in_block)
    }
}
