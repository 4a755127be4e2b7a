//! Puts objects into the heap at the point where they escape.

use rustc_hash::FxHashSet;

use super::Round;
use super::objects::{Content, ObjectId, Status};
use super::path::Path;
use crate::ir::{Location, Op, Value};
use crate::trace::Event;

impl Round<'_, '_> {
    /// An operand of the original graph as a value of the new one, whose type is as sharp as the original's.
    pub fn materialize_operand(&mut self, path: &mut Path, operand: Value) -> Value {
        let value = self.materialize(path, self.content(path, operand));
        let (actual, proven) = (self.graph[value].ty, self.analysis.original[operand].ty);
        if actual.meet(proven, self.graph.host) == actual {
            value
        } else {
            self.graph.append_narrow(path.output, value, proven, path.pos)
        }
    }

    /// A short copy of an array is several stores with no checkpoint between them, so an allocation there would have
    /// nowhere to deoptimize to. What the later stores let escape is allocated ahead of the first.
    pub fn materialize_for_later_stores(&mut self, path: &mut Path, following: &[Value]) {
        let original = self.analysis.original;
        let rest = following.iter().map(|&inst| &original[inst]).take_while(|inst| inst.op != Op::Checkpoint);
        for &operand in rest.filter(|inst| matches!(inst.op, Op::Store(_))).flat_map(|store| &store.args) {
            self.materialize(path, self.content(path, operand));
        }
    }

    /// Makes a value of a content. All that an object refers to escapes with it.
    pub fn materialize(&mut self, path: &mut Path, content: Content) -> Value {
        if let Some(id) = path.virtual_or_lazy(content) {
            let (mut group, mut work, mut seen) = (Vec::new(), vec![id], FxHashSet::default());
            while let Some(next) = work.pop() {
                match path.objects[&next].status {
                    Status::Lazy { .. } => self.materialize_lazy(path, next),
                    Status::Virtual if seen.insert(next) => {
                        group.push(next);
                        work.extend(path.objects[&next].cells.iter().filter_map(|&cell| path.virtual_or_lazy(cell)));
                    }
                    Status::Virtual | Status::Materialized(_) => {}
                }
            }
            // All are allocated before any is filled, since they may form a cycle. The outermost comes last: stores to
            // the latest allocation need no write barrier.
            for &member in group.iter().rev() {
                let value = self.allocate(path, member);
                path.object_mut(member).status = Status::Materialized(value);
            }
            for &member in &group {
                self.fill(path, member, path.as_value(Content::Object(member)).expect("it was just allocated"));
            }
        }
        path.as_value(content).expect("it has been materialized")
    }

    /// Emits `is_virtual ? new Object(cells) : reference`.
    fn materialize_lazy(&mut self, path: &mut Path, id: ObjectId) {
        let object = path.objects[&id].clone();
        for &cell in &object.cells {
            self.materialize(path, cell);
        }
        let Status::Lazy { is_virtual, reference } = path.objects[&id].status else {
            unreachable!("a lazy object cannot reach itself")
        };
        self.charge_laziness(path, &object, 1.0);
        let value = self.emit_if(path, is_virtual, Some(reference), |round, path| {
            let value = round.allocate(path, id);
            round.fill(path, id, value);
            Some(value)
        });
        path.object_mut(id).status = Status::Materialized(value.expect("both arms have a value"));
    }

    /// The instruction gets the position of the program's own allocation, which is where remarks point.
    fn allocate(&mut self, path: &Path, id: ObjectId) -> Value {
        let object = &path.objects[&id];
        let (shape, site) = (object.layout.shape, object.sites.first().copied().unwrap_or(path.pos));
        self.events.push(Event::EscapeMaterialized);
        let length = shape.length.map(|length| self.graph.int(length as i32));
        let op = if length.is_some() { Op::NewArray(shape.class) } else { Op::New(shape.class) };
        self.graph.append(path.output, op, length.as_slice(), site)
    }

    /// Makes up for the stores, the locks and the `publish` that were removed while the object was virtual.
    fn fill(&mut self, path: &Path, id: ObjectId, target: Value) {
        let object = &path.objects[&id];
        for ((layout, &cell), index) in object.layout.cells.iter().zip(&object.cells).zip(0..) {
            let value = path.as_value(cell).expect("what an object refers to is materialized with it");
            if self.graph.as_constant(value) != Some(self.graph.kind(value).zero()) {
                let index = matches!(layout.location, Location::Element(_)).then(|| self.graph.int(index));
                let (args, pos) = ([&[target], index.as_slice(), &[value]].concat(), self.graph[target].pos);
                let store = self.graph.append(path.output, Op::Store(layout.location), &args, pos);
                self.graph[store].is_setup = true;
            }
        }
        for _ in 0..object.locks {
            let lock = self.emit(path, Op::Lock, &[target]);
            self.graph[lock].is_setup = true;
        }
        // A store that sets up a volatile field is a plain one, and is ordered as that of a final field is.
        let has_volatile = object.layout.cells.iter().any(|cell| self.graph.is_volatile(cell.location));
        if (object.needs_publish || has_volatile) && object.layout.shape.length.is_none() {
            self.emit(path, Op::Publish, &[target]);
        }
    }
}
