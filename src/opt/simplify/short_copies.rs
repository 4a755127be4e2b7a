//! Turns a short copy to or from a new array into loads and stores, which escape analysis can see through.
//!
//! ```text
//! copy-elements a, 0, b, 1, 2    =>    x = load a[0]; y = load a[1]; store b[1], x; store b[2], y
//! ```

use super::Simplifier;
use crate::bytecode::Storage;
use crate::ir::{Location, Op, Value};
use crate::trace::Event;

const MOST_ELEMENTS: i32 = 8;

impl Simplifier<'_, '_> {
    /// Returns whether it has replaced the copy.
    pub(super) fn expand_copy(&mut self, copy: Value, storage: Storage) -> bool {
        let graph = &*self.graph;
        let [source, from, destination, to, count] = graph[copy].args[..] else { return false };
        let is_new = |array| matches!(graph.def(array).op, Op::NewArray(_));
        if !is_new(source) && !is_new(destination) {
            return false;
        }
        let known = [from, to, count].map(|int| self.facts.exactly(graph, int));
        let [Some(from), Some(to), Some(count @ 0..=MOST_ELEMENTS)] = known else { return false };
        // All loads come first, since the ranges may overlap.
        let (element, mut values) = (Location::Element(storage), Vec::new());
        for offset in 0..count {
            let index = self.checked_index(from.wrapping_add(offset));
            values.push(self.emit(Op::Load(element), &[source, index]));
        }
        for (offset, value) in (0..).zip(values) {
            let index = self.checked_index(to.wrapping_add(offset));
            self.emit(Op::Store(element), &[destination, index, value]);
        }
        self.graph.remove(copy);
        self.trace.count(Event::SimplifyShortCopy);
        true
    }

    /// The name keeps an access below the guards that have checked the copy's range.
    fn checked_index(&mut self, index: i32) -> Value {
        let index = self.graph.int(index);
        self.emit(Op::Narrow, &[index])
    }
}
