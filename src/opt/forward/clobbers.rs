//! Tells whether a cell is still known only because its field is constant.
//!
//! Relying on a constant field can cost an assumption, and that costs each call a frame state. Most loads of a final
//! field are forwarded as those of any field would be, with no call or lock in between, and need none.

use cranelift_entity::SecondaryMap;

use super::knowledge::{Cell, Content};
use crate::ir::{Graph, Value};

/// Follows the walk, and counts the places where all mutable cells may be lost. A loop's header is one of them.
#[derive(Default)]
pub struct Clobbers {
    count: u32,
    /// The count where each instruction stands.
    at_definition: SecondaryMap<Value, u32>,
}

impl Clobbers {
    pub fn pass(&mut self) {
        self.count += 1;
    }

    pub fn define(&mut self, inst: Value) {
        self.at_definition[inst] = self.count;
    }

    /// What is known of a cell is no older than its object, or than the value that it holds.
    pub fn may_have_outlived_one(&self, graph: &Graph, cell: &Cell) -> bool {
        let content = if let Content::Value(value) = cell.content { Some(graph.root(value)) } else { None };
        let youngest = cell.address.object.into_iter().chain(content).map(|value| self.at_definition[value]).max();
        youngest.unwrap_or(0) < self.count
    }
}
