//! What each instruction does to the objects of the walk.
//!
//! An instruction is either *virtualized*, which means that it is done at compile time and disappears, or it is kept,
//! and then its operands are materialized. The functions that try the former give `None` if they cannot.

use std::rc::Rc;

use smallvec::smallvec;

use super::Round;
use super::layouts::{CellLayout, Layout};
use super::objects::{Content, Object, ObjectId, Status};
use super::path::Path;
use crate::analysis::alias::written_cells;
use crate::contract::host::Constant;
use crate::ir::{Kind, Location, Math, Op, Relation, Value, evaluate};
use crate::trace::Event;

/// Each frame state describes all live virtual objects, also those that only other objects refer to. Once they
/// outnumber its registers by so many, the next object is allocated, so that a long list cannot make states huge.
const MAX_NESTED_OBJECTS: usize = 64;
/// An array of so few numbers stays virtual even where its index is not a constant: selects pick the element.
const MAX_SELECTED_ELEMENTS: usize = 4;

impl Round<'_, '_> {
    pub fn visit(&mut self, path: &mut Path, inst: Value, following: &[Value]) {
        let original = &self.analysis.original[inst];
        path.pos = original.pos;
        if self.fold(inst).or_else(|| self.virtualize(path, inst)).is_some() {
            return;
        }
        for (operand, &arg) in original.args.iter().enumerate() {
            self.graph[inst].args[operand] = self.materialize_operand(path, arg);
        }
        if matches!(original.op, Op::Store(_)) && !original.is_setup {
            self.materialize_for_later_stores(path, following);
        }
        self.forget_constant_cells(path, inst);
        self.rewrite_state(path, inst);
        self.graph[path.output].insts.push(inst);
        self.track_checkpoint(path, inst);
    }

    /// Folds arithmetic on cells that turn out to be constants, since the result may be the index of a virtual array.
    fn fold(&mut self, inst: Value) -> Option<()> {
        let (op @ Op::Arith(_), &[a, b]) = (self.graph[inst].op, &self.graph[inst].args[..]) else { return None };
        let result = self.graph.constant(evaluate(op, &[self.graph.as_constant(a)?, self.graph.as_constant(b)?])?);
        self.graph.replace(inst, result);
        Some(())
    }

    /// Lazy and materialized objects keep copies of their constant cells. A constructor that runs on an object in the
    /// heap writes such cells, so the copies of those fields are no longer to be trusted.
    fn forget_constant_cells(&mut self, path: &mut Path, inst: Value) {
        let original = self.analysis.original;
        if !matches!(original[inst].op, Op::Store(_) | Op::Call(_)) {
            return;
        }
        let written = written_cells(original, inst, original.effects(inst).writes);
        if !written.iter().any(|address| original.field_at(address.location).is_some_and(|field| field.is_constant)) {
            return;
        }
        let is_written =
            |cell: &CellLayout| cell.is_constant && written.iter().any(|address| address.location == cell.location);
        let is_stale = |object: &Object| object.status != Status::Virtual && object.layout.cells.iter().any(is_written);
        let mut stale: Vec<_> = path.objects.iter().filter(|(_, object)| is_stale(object)).map(|(&id, _)| id).collect();
        stale.sort_unstable();
        for id in stale {
            self.materialize(path, Content::Object(id));
            path.object_mut(id).cells.clear();
        }
    }

    fn virtualize(&mut self, path: &mut Path, inst: Value) -> Option<()> {
        if let Some(layout) = self.analysis.layouts.of(inst) {
            return self.start_object(path, inst, layout);
        }
        let original = &self.analysis.original[inst];
        let (op, args) = (original.op, &original.args[..]);
        let is_variable = |operand: Value| path.variables.contains_key(&self.analysis.original.root(operand));
        let object = || path.virtual_or_lazy(self.content(path, *args.first()?));
        let result = match op {
            // Variables are looked up by their roots, so narrower names for them are not needed.
            Op::Narrow => return is_variable(args[0]).then_some(()),
            Op::Guard { .. } => {
                args.get(1).filter(|&&subject| is_variable(subject))?;
                self.emit(path, op, &args[..1]);
                return Some(());
            }
            Op::Test(Relation::Equal) => {
                Content::Value(self.compare(path, self.content(path, args[0]), self.content(path, args[1]))?)
            }
            Op::Load(location) => {
                self.load(path, object()?, location, args).inspect(|_| self.events.push(Event::EscapeLoad))?
            }
            Op::Store(location) => return self.store(path, object()?, location, args),
            Op::Length => {
                let length = path.objects[&object()?].layout.shape.length?;
                Content::Value(self.graph.int(length as i32))
            }
            Op::InstanceOf(class) | Op::CanCast(class) | Op::HasClass(class) => {
                let id = object()?;
                let own = path.objects[&id].layout.shape.class;
                let holds =
                    if let Op::HasClass(_) = op { own == class } else { self.graph.host.is_subtype(own, class) };
                let holds = self.graph.int(holds.into());
                Content::Value(self.inspect(path, id, op, holds))
            }
            Op::Mirror => {
                let (id, host) = (object()?, self.graph.host);
                let class = path.objects[&id].layout.shape.class;
                let mirror = self.graph.constant(Constant::Object(host.mirror_for(class, &host.class(class).name)?));
                Content::Value(self.inspect(path, id, op, mirror))
            }
            Op::Publish | Op::Lock | Op::Unlock => return self.synchronize(path, object()?, op),
            // These need their operands in the heap.
            Op::Test(_)
            | Op::Removed
            | Op::Const(_)
            | Op::Virtual(_)
            | Op::Phi
            | Op::Arith(_)
            | Op::Math(_)
            | Op::Foreign(_)
            | Op::Compare(_)
            | Op::Select
            | Op::CanStore
            | Op::SameClass
            | Op::CurrentThread
            | Op::Checkpoint
            | Op::Poll
            | Op::StackCheck
            | Op::RawLoad { .. }
            | Op::RawStore { .. }
            | Op::CompareExchange(_)
            | Op::Exchange(_)
            | Op::FetchAdd(_)
            | Op::CopyElements(_)
            | Op::FillElements(_)
            | Op::Vectors(_)
            | Op::Reduced(..)
            | Op::FrameSlot(..)
            | Op::New(_)
            | Op::NewArray(_)
            | Op::NewArrayLike
            | Op::Fence
            | Op::KeepAlive
            | Op::Call(_)
            | Op::InitClass(_)
            | Op::Unresolved(_)
            | Op::Fail(_)
            | Op::Catch => return None,
        };
        match result {
            Content::Value(value) => self.graph.replace(inst, value),
            Content::Object(_) => drop(path.variables.insert(inst, result)),
        }
        Some(())
    }

    /// Turns an allocation into a virtual object whose cells are zero.
    fn start_object(&mut self, path: &mut Path, allocation: Value, layout: &Rc<Layout>) -> Option<()> {
        let state = path.checkpoint.and_then(|checkpoint| self.graph[checkpoint].state.as_ref());
        if state.is_some_and(|state| state.objects.len() >= state.registers.len() + MAX_NESTED_OBJECTS) {
            return None;
        }
        let object = Object {
            layout: layout.clone(),
            status: Status::Virtual,
            cells: layout.cells.iter().map(|cell| Content::Value(self.graph.constant(cell.ty.kind.zero()))).collect(),
            locks: 0,
            needs_publish: false,
            sites: smallvec![path.pos],
            allocation_frequency: self.analysis.loops.frequency[path.block],
            lazy_at: smallvec![],
        };
        let id = self.add_object(path, object);
        path.variables.insert(allocation, Content::Object(id));
        self.events.push(Event::EscapeVirtual);
        Some(())
    }

    /// No other thread can see a virtual object, so its locks and its `publish` are only noted for later.
    fn synchronize(&mut self, path: &mut Path, id: ObjectId, op: Op) -> Option<()> {
        let locks = Some(&path.objects[&id]).filter(|object| object.status == Status::Virtual)?.locks;
        if op == Op::Publish {
            path.object_mut(id).needs_publish = true;
        } else {
            path.object_mut(id).locks = locks.checked_add_signed(if op == Op::Lock { 1 } else { -1 })?;
            self.events.push(Event::EscapeLock);
        }
        Some(())
    }

    /// The value of an operation that looks only at an object's class.
    fn inspect(&mut self, path: &mut Path, id: ObjectId, test: Op, if_virtual: Value) -> Value {
        let outcome = self.access_if_in_heap(path, id, Some(if_virtual), |round, path, reference| {
            let reference = if test.dereferences() { round.non_null(path, reference) } else { reference };
            Some(round.emit(path, test, &[reference]))
        });
        outcome.unwrap_or(if_virtual)
    }

    /// The index of the cell that an access names, if that is known. Dead code may name one that is not there.
    fn cell_index(&self, object: &Object, location: Location, operands: &[Value]) -> Option<usize> {
        let index = match location {
            Location::Element(_) => usize::try_from(self.graph.as_int(operands[1])?).ok()?,
            Location::Field(_) | Location::Static(_) => {
                object.layout.cells.iter().position(|cell| cell.location == location)?
            }
        };
        // A volatile access orders the accesses to other objects too, unless no other thread can see this one.
        let is_ordered = object.status != Status::Virtual && self.graph.is_volatile(location);
        object.layout.cells.get(index).filter(|cell| cell.location == location && !is_ordered).map(|_| index)
    }

    /// For an access to a small array of numbers: each element's value, with the test of whether the index names it.
    fn elements_with_tests(
        &mut self,
        path: &Path,
        object: &Object,
        location: Location,
        operands: &[Value],
    ) -> Option<Vec<(Value, Value)>> {
        let is_selectable = matches!(location, Location::Element(storage) if Kind::from(storage) != Kind::Ref)
            && (1..=MAX_SELECTED_ELEMENTS).contains(&object.layout.cells.len())
            && object.layout.cells.iter().all(|cell| cell.location == location);
        let index = is_selectable.then(|| self.graph.root(operands[1]))?;
        let element = |(&cell, number)| {
            let number = self.graph.int(number);
            Some((path.as_value(cell)?, self.emit(path, Op::Test(Relation::Equal), &[index, number])))
        };
        object.cells.iter().zip(0..).map(element).collect()
    }

    fn load(&mut self, path: &mut Path, id: ObjectId, location: Location, operands: &[Value]) -> Option<Content> {
        let object = path.objects[&id].clone();
        let Some(index) = self.cell_index(&object, location, operands) else {
            let elements = self.elements_with_tests(path, &object, location, operands)?;
            let pick = |other, &(element, is_named)| self.emit(path, Op::Select, &[is_named, element, other]);
            return Some(Content::Value(elements[1..].iter().fold(elements[0].0, pick)));
        };
        match object.cells[index] {
            Content::Value(if_virtual) if !object.layout.cells[index].is_constant => {
                let loaded = self.access_if_in_heap(path, id, Some(if_virtual), |round, path, reference| {
                    let reference = round.non_null(path, reference);
                    Some(round.emit(path, Op::Load(location), &[reference]))
                });
                loaded.map(Content::Value)
            }
            content => {
                // The object may be in the heap, where only a constant field is sure to equal its copy here.
                if object.status != Status::Virtual {
                    self.graph.rely_on_constant(location);
                }
                Some(content)
            }
        }
    }

    fn store(&mut self, path: &mut Path, id: ObjectId, location: Location, operands: &[Value]) -> Option<()> {
        let (object, storage) = (path.objects[&id].clone(), self.graph.storage(location));
        let mut content = self.content(path, operands[location.operand_count()]);
        // A byte, a char or a short in the heap would lose its high bits.
        if let (Content::Value(value), true) = (content, storage.size() < 4) {
            content = Content::Value(self.emit(path, Op::Math(Math::Truncate(storage)), &[value]));
        }
        let Some(index) = self.cell_index(&object, location, operands) else {
            let (elements, value) =
                (self.elements_with_tests(path, &object, location, operands)?, path.as_value(content)?);
            let update = |(old, is_named)| Content::Value(self.emit(path, Op::Select, &[is_named, value, old]));
            let cells = elements.into_iter().map(update).collect();
            path.object_mut(id).cells = cells;
            return Some(());
        };
        if object.status != Status::Virtual {
            // A lazy object may be in the heap, so it takes only what is in the heap too, and only in a mutable cell.
            let value = path.as_value(content).filter(|_| !object.layout.cells[index].is_constant)?;
            content = Content::Value(value);
            self.access_if_in_heap(path, id, None, |round, path, reference| {
                let reference = round.non_null(path, reference);
                round.emit(path, Op::Store(location), &[reference, value]);
                None
            });
        }
        path.object_mut(id).cells[index] = content;
        Some(())
    }
}
