//! The objects along one path, and how they get into the heap or into a frame state.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Round;
use super::objects::{Content, Object, ObjectId, Status};
use super::twins::Twins;
use crate::ir::{Block, FrameState, Kind, Location, Op, Pos, Terminator, Ty, Value, VirtualObject};
use crate::trace::Event;

/// So many dead variables are not worth dropping.
const FEW_VARIABLES: usize = 16;

#[derive(Clone)]
pub struct Path {
    /// The block of the original graph that the path is in.
    pub block: Block,
    /// The block that gets new instructions.
    pub tail: Block,
    pub pos: Pos,
    /// The last checkpoint, as rewritten.
    pub checkpoint: Option<Value>,
    /// How many more checkpoints that one may stand in for.
    pub spare_checkpoints: usize,
    /// An arm that ends with a store, and so needs a copy of the checkpoint that follows.
    pub stale_arm: Option<Block>,
    /// What stands for the original values that are or were virtual.
    pub variables: FxHashMap<Value, Content>,
    pub objects: FxHashMap<ObjectId, Rc<Object>>,
    pub twins: Vec<Twins>,
}

impl Path {
    pub fn object_mut(&mut self, id: ObjectId) -> &mut Object {
        Rc::make_mut(self.objects.get_mut(&id).expect("an object that is referred to is on the path"))
    }

    /// Keeps the path cheap to copy at branches. It waits until most variables are dead, to spread its cost.
    pub fn drop_dead(&mut self, live: &[Value]) {
        if self.variables.len() <= 2 * live.len() + FEW_VARIABLES {
            return;
        }
        self.variables = live.iter().filter_map(|variable| Some((*variable, *self.variables.get(variable)?))).collect();
        let mut all = std::mem::take(&mut self.objects);
        let mut work: Vec<_> = self.variables.values().copied().collect();
        while let Some(content) = work.pop() {
            if let Content::Object(id) = content
                && let Some(object) = all.remove(&id)
            {
                work.extend(&object.cells);
                self.objects.insert(id, object);
            }
        }
        self.twins.retain(|twins| twins.pair.iter().all(|id| self.objects.contains_key(id)));
    }

    /// The object, if the content is one that is not in the heap for certain.
    pub fn unreal(&self, content: Content) -> Option<ObjectId> {
        match content {
            Content::Object(id) if !matches!(self.objects[&id].status, Status::Real(_)) => Some(id),
            _ => None,
        }
    }

    /// The value, if the content needs no materializing.
    pub fn real(&self, content: Content) -> Option<Value> {
        match content {
            Content::Value(value) => Some(value),
            Content::Object(id) if let Status::Real(value) = self.objects[&id].status => Some(value),
            Content::Object(_) => None,
        }
    }
}

impl Round<'_, '_> {
    pub fn add_object(&mut self, path: &mut Path, object: Object) -> ObjectId {
        self.object_count += 1;
        path.objects.insert(ObjectId(self.object_count), Rc::new(object));
        ObjectId(self.object_count)
    }

    /// What an operand of the original graph is on this path.
    pub fn content(&self, path: &Path, operand: Value) -> Content {
        let variable = path.variables.get(&self.analysis.original.root(operand));
        variable.copied().unwrap_or_else(|| Content::Value(self.graph.resolve(operand)))
    }

    pub fn emit(&mut self, path: &Path, op: Op, args: &[Value]) -> Value {
        self.graph.append(path.tail, op, args, path.pos)
    }

    /// Runs `then` only if the test holds. Gives its value, or `otherwise`; a store has neither.
    pub fn when(
        &mut self,
        path: &mut Path,
        test: Value,
        otherwise: Option<Value>,
        then: impl FnOnce(&mut Self, &Path) -> Option<Value>,
    ) -> Option<Value> {
        let (taken, skipped, join) = (self.graph.add_block(), self.graph.add_block(), self.graph.add_block());
        self.graph[path.tail].end = Terminator::branch(test, [taken, skipped], 0.5, path.pos);
        path.tail = taken;
        let value = then(self, path);
        self.graph[taken].end = Terminator::jump(join, value.as_slice(), path.pos);
        self.graph[skipped].end = Terminator::jump(join, otherwise.as_slice(), path.pos);
        path.tail = join;
        let Some((a, b)) = value.zip(otherwise) else {
            path.stale_arm = Some(taken);
            return None;
        };
        let ty = self.graph[a].ty.join(self.graph[b].ty, self.graph.host);
        // Every merge has a checkpoint of its own.
        let checkpoint = path.checkpoint.map(|checkpoint| self.graph.duplicate(checkpoint));
        self.graph[join].insts.extend(checkpoint);
        Some(self.graph.add_param(join, ty, path.pos))
    }

    /// An operand of the original graph as a value, with all that was proven about it.
    pub fn real_operand(&mut self, path: &mut Path, operand: Value) -> Value {
        let value = self.materialize(path, self.content(path, operand));
        let (actual, proven): (Ty, Ty) = (self.graph[value].ty, self.analysis.original[operand].ty);
        if actual.meet(proven, self.graph.host) == actual {
            value
        } else {
            self.graph.append_narrow(path.tail, value, proven, path.pos)
        }
    }

    pub fn materialize(&mut self, path: &mut Path, content: Content) -> Value {
        if let Some(id) = path.unreal(content) {
            let (mut group, mut work) = (Vec::new(), vec![id]);
            let mut seen = rustc_hash::FxHashSet::default();
            while let Some(next) = work.pop() {
                match path.objects[&next].status {
                    Status::Lazy { .. } => self.materialize_lazy(path, next),
                    Status::Virtual if seen.insert(next) => {
                        group.push(next);
                        work.extend(path.objects[&next].cells.iter().filter_map(|&cell| path.unreal(cell)));
                    }
                    _ => {}
                }
            }
            // All exist before any is filled, since they may form a cycle. The outermost comes last, and
            // so needs no write barrier.
            for &member in group.iter().rev() {
                let value = self.allocate(path, member);
                path.object_mut(member).status = Status::Real(value);
            }
            for &member in &group {
                self.fill(path, member, path.real(Content::Object(member)).expect("it was just allocated"));
            }
        }
        path.real(content).expect("it has been materialized")
    }

    fn materialize_lazy(&mut self, path: &mut Path, id: ObjectId) {
        let object = path.objects[&id].clone();
        for &cell in &object.cells {
            self.materialize(path, cell);
        }
        let Status::Lazy { is_virtual, real } = path.objects[&id].status else {
            unreachable!("a lazy object is in no cycle")
        };
        self.charge(path, &object, 1.0);
        self.allocations.misfits.push((object.layout.shape, path.block));
        let value = self.when(path, is_virtual, Some(real), |round, path| {
            let value = round.allocate(path, id);
            round.fill(path, id, value);
            Some(value)
        });
        let value = value.expect("both arms have a value");
        path.object_mut(id).status = Status::Real(value);
        self.share_with_twins(path, id, value);
    }

    /// Notes what being lazy costs an object here, in allocations.
    pub fn charge(&mut self, path: &Path, object: &Object, cost: f32) {
        let share = cost * self.analysis.loops.frequency[path.block] / object.births;
        object.lazy_at.iter().for_each(|route| self.hints.charge(route, share));
    }

    fn allocate(&mut self, path: &Path, id: ObjectId) -> Value {
        let object = &path.objects[&id];
        let (shape, site) = (object.layout.shape, object.sites.first().copied().unwrap_or(path.pos));
        self.events.push(Event::EscapeMaterialized);
        self.allocations.all.push((shape, path.block));
        let length = shape.length.map(|length| self.graph.int(length as i32));
        let op = if length.is_some() { Op::NewArray(shape.class) } else { Op::New(shape.class) };
        self.graph.append(path.tail, op, length.as_slice(), site)
    }

    fn fill(&mut self, path: &Path, id: ObjectId, target: Value) {
        let object = &path.objects[&id];
        let first = self.graph[path.tail].insts.len();
        for ((layout, &cell), index) in object.layout.cells.iter().zip(&object.cells).zip(0..) {
            let value = path.real(cell).expect("what an object refers to is materialized with it");
            if self.graph.as_constant(value) != Some(self.graph.kind(value).zero()) {
                let index = matches!(layout.location, Location::Element(_)).then(|| self.graph.int(index));
                self.graph.append(
                    path.tail,
                    Op::Store(layout.location),
                    &[&[target], index.as_slice(), &[value]].concat(),
                    self.graph[target].pos,
                );
            }
        }
        for _ in 0..object.locks {
            self.emit(path, Op::Lock, &[target]);
        }
        for index in first..self.graph[path.tail].insts.len() {
            let inst = self.graph[path.tail].insts[index];
            self.graph[inst].is_setup = true;
        }
        if object.is_frozen && object.layout.shape.length.is_none() {
            self.emit(path, Op::Publish, &[target]);
        }
    }

    /// Rewrites a frame state to describe the objects that it holds.
    pub fn describe(&mut self, path: &Path, state: &mut FrameState) {
        let mut indexes = FxHashMap::default();
        let mut queue = Vec::new();
        let first = state.objects.len();
        let mut value_of = |round: &mut Self, queue: &mut Vec<ObjectId>, content: Content| match path.unreal(content) {
            Some(id) => {
                let index = *indexes.entry(id).or_insert_with(|| {
                    queue.push(id);
                    first + queue.len() - 1
                });
                round.graph.floating(Op::Virtual(index as u32))
            }
            None => path.real(content).expect("it is not unreal"),
        };
        state.update_values(|held| match self.analysis.original.kind(held) {
            Kind::Ref => {
                let content = self.content(path, held);
                value_of(self, &mut queue, content)
            }
            _ => held,
        });
        while let Some(&id) = queue.get(state.objects.len() - first) {
            let object = &path.objects[&id];
            let cells = object.cells.iter().map(|&cell| value_of(self, &mut queue, cell)).collect();
            let unless_real =
                if let Status::Lazy { is_virtual, real } = object.status { Some([is_virtual, real]) } else { None };
            let (shape, locks) = (object.layout.shape, object.locks);
            state.objects.push(VirtualObject { shape, cells, locks, unless_real, twins: Vec::new() });
        }
        for twins in &path.twins {
            if let [Some(&a), Some(&b)] = twins.pair.map(|id| indexes.get(&id)) {
                state.objects[a.max(b)].twins.push((twins.are_same, a.min(b) as u32));
            }
        }
    }
}
