//! A budget for keeping references at hand.
//!
//! Each safepoint saves all the references that are live. To forward thousands of them past thousands of safepoints
//! would make code of that product's size, where a load costs one instruction.

use cranelift_entity::SecondaryMap;

use super::knowledge::Content;
use crate::ir::{Block, Graph, Kind, Op, Value};

/// Going past so few safepoints is not charged.
const FREE: u32 = 16;
/// How many pairs of a reference and a safepoint one walk may add.
const BUDGET: u32 = 1 << 15;

/// It follows the walk, and measures a place by the safepoints that come before it.
#[derive(Default)]
pub struct Reach {
    here: u32,
    starts: SecondaryMap<Block, u32>,
    /// How far each reference is known to be live.
    ends: SecondaryMap<Value, u32>,
    spent: u32,
}

impl Reach {
    pub fn enter(&mut self, block: Block) {
        self.starts[block] = self.here;
    }

    pub fn pass(&mut self, graph: &Graph, inst: Value, can_collect: bool) {
        self.here += u32::from(can_collect);
        if graph.kind(inst) == Kind::Ref {
            self.ends[inst] = self.here;
        }
    }

    /// Whether a cell's content may stay live until here. If so, that is paid for.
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
