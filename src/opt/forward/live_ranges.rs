//! A budget for extending the live ranges of references.
//!
//! Each safepoint saves all the references that are live. Forwarding thousands of references past thousands of
//! safepoints would make code as large as that product, to save one load each.

use cranelift_entity::SecondaryMap;

use super::knowledge::Content;
use crate::ir::{Block, Graph, Kind, Op, Value};

/// So many safepoints may be crossed for free each time.
const FREE: u32 = 16;
/// How many pairs of a reference and a safepoint one walk may add.
const BUDGET: u32 = 1 << 15;

/// It follows the walk. A place in the method is measured by the number of safepoints that the walk has passed.
#[derive(Default)]
pub struct LiveRangeBudget {
    here: u32,
    starts: SecondaryMap<Block, u32>,
    /// Up to which place each reference is live already.
    ends: SecondaryMap<Value, u32>,
    spent: u32,
}

impl LiveRangeBudget {
    pub fn enter(&mut self, block: Block) {
        self.starts[block] = self.here;
    }

    pub fn pass(&mut self, graph: &Graph, inst: Value, can_collect: bool) {
        self.here += u32::from(can_collect);
        if graph.kind(inst) == Kind::Ref {
            self.ends[inst] = self.here;
        }
    }

    /// Whether the budget lets a cell's content stay live up to here. If so, the cost is charged.
    pub fn extend(&mut self, graph: &Graph, homes: &SecondaryMap<Value, Block>, content: Content) -> bool {
        let value = match content {
            Content::Value(value) => graph.root(value),
            Content::Merged { block, .. } => return self.pay_from(self.starts[block]),
        };
        let is_paid =
            matches!(graph[value].op, Op::Const(_)) || self.pay_from(self.ends[value].max(self.starts[homes[value]]));
        if is_paid {
            self.ends[value] = self.here;
        }
        is_paid
    }

    fn pay_from(&mut self, place: u32) -> bool {
        let spent = self.spent + (self.here - place).saturating_sub(FREE);
        if spent <= BUDGET {
            self.spent = spent;
        }
        spent <= BUDGET
    }
}
