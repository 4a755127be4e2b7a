//! Describes virtual and lazy objects in frame states, so that a deoptimization can allocate them.
//!
//! ```text
//! checkpoint {f@3 r0=p}    =>    checkpoint {f@3 r0=#0 | #0=Point(a, 0)}
//! ```

use rustc_hash::FxHashMap;

use super::objects::{Content, ObjectId, Status};
use super::path::Path;
use super::{Analysis, Round};
use crate::ir::{FrameState, Kind, Op, Value, VirtualObject};
use crate::trace::Event;

/// A checkpoint that describes N objects lets N divided by this many later checkpoints be dropped.
const OBJECTS_PER_CHECKPOINT: usize = 4;

impl Round<'_, '_> {
    /// Rewrites an instruction's frame state, if it has one. An exception that is being thrown must be in the heap.
    pub fn rewrite_state(&mut self, path: &mut Path, inst: Value) {
        if let Some(mut state) = self.graph[inst].state.take() {
            if let Some(exception) = state.throwing {
                self.materialize(path, self.content(path, exception));
            }
            self.describe_objects(path, &mut state);
            self.graph[inst].state = Some(state);
        }
    }

    /// Lists each object that the state reaches once, and refers to it by its index in that list.
    fn describe_objects(&mut self, path: &Path, state: &mut FrameState) {
        let (mut indexes, mut queue) = (FxHashMap::default(), Vec::new());
        // An earlier run of the pass may have listed some already.
        let first = state.objects.len();
        let mut value_of = |round: &mut Self, queue: &mut Vec<ObjectId>, content: Content| {
            let Some(id) = path.virtual_or_lazy(content) else {
                return path.as_value(content).expect("it is neither virtual nor lazy");
            };
            let index = *indexes.entry(id).or_insert_with(|| {
                queue.push(id);
                first + queue.len() - 1
            });
            round.graph.floating(Op::Virtual(index as u32))
        };
        state.update_values(|held| {
            if self.analysis.original.kind(held) != Kind::Ref {
                return held;
            }
            let content = self.content(path, held);
            value_of(self, &mut queue, content)
        });
        while let Some(&id) = queue.get(state.objects.len() - first) {
            let object = &path.objects[&id];
            let cells = object.cells.iter().map(|&cell| value_of(self, &mut queue, cell)).collect();
            let lazy = if let Status::Lazy { is_virtual, reference } = object.status {
                Some([is_virtual, reference])
            } else {
                None
            };
            state.objects.push(VirtualObject { shape: object.layout.shape, cells, locks: object.locks, lazy });
        }
    }

    /// Keeps track of the current checkpoint, after an instruction has been added to the new graph.
    pub fn track_checkpoint(&mut self, path: &mut Path, inst: Value) {
        if self.graph.effects(inst).is_observable {
            path.droppable_checkpoints = 0;
        }
        if let (Op::Checkpoint, Some(state)) = (self.graph[inst].op, &self.graph[inst].state) {
            path.checkpoint = Some(inst);
            path.droppable_checkpoints =
                if state.throwing.is_some() { 0 } else { state.objects.len() / OBJECTS_PER_CHECKPOINT };
            if let Some(block) = path.awaits_checkpoint.take() {
                let copy = self.graph.duplicate(inst);
                self.graph[block].insts.push(copy);
            }
        }
    }

    /// Whether the instruction is a checkpoint that is left out.
    ///
    /// Describing N objects at each of N checkpoints would be quadratic, so a checkpoint with many objects replaces
    /// some of those after it. That is safe while only virtual objects have changed: the interpreter can do that again.
    pub fn drop_checkpoint(&mut self, path: &mut Path, inst: Value, following: &[Value]) -> bool {
        let Analysis { original, layouts, .. } = self.analysis;
        if path.droppable_checkpoints == 0 || original[inst].op != Op::Checkpoint {
            return false;
        }
        let throws = original[inst].state.as_ref().is_none_or(|state| state.throwing.is_some());
        // An older state would keep dead objects alive through a collection. A call has a state of its own.
        let mut served = following.iter().take_while(|&&next| original[next].op != Op::Checkpoint);
        let can_collect = |&next: &Value| {
            original.effects(next).can_collect && original[next].state.is_none() && layouts.of(next).is_none()
        };
        if throws || path.awaits_checkpoint.is_some() || served.any(can_collect) {
            return false;
        }
        path.droppable_checkpoints -= 1;
        self.events.push(Event::EscapeSharedCheckpoint);
        true
    }
}
