//! The code that asks at run time whether a lazy object is virtual.

use super::Round;
use super::objects::{Content, Object, ObjectId, Status};
use super::path::Path;
use crate::ir::{Arith, Kind, Op, Relation, Terminator, Ty, Value};

/// What one test of the flag costs, in allocations.
const FLAG_TEST_COST: f32 = 0.05;

impl Round<'_, '_> {
    /// Emits `test ? then() : otherwise` as a branch and a merge, where the path goes on. For a store, neither arm
    /// has a value.
    pub fn emit_if(
        &mut self,
        path: &mut Path,
        test: Value,
        otherwise: Option<Value>,
        then: impl FnOnce(&mut Self, &Path) -> Option<Value>,
    ) -> Option<Value> {
        let (taken, skipped, join) = (self.graph.add_block(), self.graph.add_block(), self.graph.add_block());
        self.graph[path.output].end = Terminator::branch(test, [taken, skipped], 0.5, path.pos);
        path.output = taken;
        let value = then(self, path);
        self.graph[taken].end = Terminator::jump(join, value.as_slice(), path.pos);
        self.graph[skipped].end = Terminator::jump(join, otherwise.as_slice(), path.pos);
        path.output = join;
        let Some((a, b)) = value.zip(otherwise) else {
            path.awaits_checkpoint = Some(taken);
            return None;
        };
        let ty = self.graph[a].ty.join(self.graph[b].ty, self.graph.host);
        // Every merge opens with a checkpoint of its own.
        let checkpoint = path.checkpoint.map(|checkpoint| self.graph.duplicate(checkpoint));
        self.graph[join].insts.extend(checkpoint);
        Some(self.graph.add_param(join, ty, path.pos))
    }

    /// For a lazy object, emits `is_virtual ? if_virtual : access(reference)`. For a virtual one it gives `if_virtual`.
    pub fn access_if_in_heap(
        &mut self,
        path: &mut Path,
        id: ObjectId,
        if_virtual: Option<Value>,
        access: impl FnOnce(&mut Self, &Path, Value) -> Option<Value>,
    ) -> Option<Value> {
        let Status::Lazy { is_virtual, reference } = path.objects[&id].status else { return if_virtual };
        self.charge_laziness(path, &path.objects[&id], FLAG_TEST_COST);
        let is_in_heap = self.emit_not(path, is_virtual);
        self.emit_if(path, is_in_heap, if_virtual, |round, path| access(round, path, reference))
    }

    /// A non-null name for the reference of a lazy object, at an access whose null check has passed.
    pub fn non_null(&mut self, path: &Path, reference: Value) -> Value {
        self.graph.append_narrow(path.output, reference, Ty::from(Kind::Ref).non_null(), path.pos)
    }

    fn emit_not(&mut self, path: &Path, flag: Value) -> Value {
        let zero = self.graph.int(0);
        self.emit(path, Op::Test(Relation::Equal), &[flag, zero])
    }

    /// `a == b`, or `None` if neither is virtual or lazy. A virtual object equals only itself. So two different
    /// contents are equal only if the lazy ones are in the heap, and the references are the same.
    pub fn compare(&mut self, path: &Path, a: Content, b: Content) -> Option<Value> {
        path.virtual_or_lazy(a).or(path.virtual_or_lazy(b))?;
        if a == b || [a, b].into_iter().any(|side| path.status(side) == Some(Status::Virtual)) {
            return Some(self.graph.int((a == b).into()));
        }
        let mut conditions = Vec::new();
        let references = [a, b].map(|side| match path.status(side) {
            Some(Status::Lazy { is_virtual, reference }) => {
                conditions.push(self.emit_not(path, is_virtual));
                reference
            }
            _ => path.as_value(side).expect("it is neither virtual nor lazy"),
        });
        let are_same = self.emit(path, Op::Test(Relation::Equal), &references);
        Some(conditions.into_iter().fold(are_same, |all, next| self.emit(path, Op::Arith(Arith::And), &[all, next])))
    }

    /// Charges a cost, in allocations, to the merges that made an object lazy. If it comes close to what they could
    /// save, the next round materializes the object there.
    pub fn charge_laziness(&mut self, path: &Path, object: &Object, cost: f32) {
        let share = cost * self.analysis.loops.frequency[path.block] / object.allocation_frequency;
        object.lazy_at.iter().for_each(|route| self.hints.charge(route, share));
    }
}
