//! What each instruction does to virtual objects.

use smallvec::smallvec;

use super::objects::{CellLayout, Content, Object, ObjectId, Status, is_selectable};
use super::path::Path;
use super::{Analysis, Round};
use crate::analysis::alias::written_cells;
use crate::contract::host::Constant;
use crate::ir::{Arith, Kind, Location, Math, Op, Relation, Ty, Value};
use crate::opt::tools::evaluate::evaluate;
use crate::trace::Event;

/// A frame state describes all live virtual objects, also those that only other objects refer to. Once they outnumber
/// its registers by so many, the next object is allocated.
const MOST_NESTED_OBJECTS: usize = 64;
/// For so many objects that a checkpoint describes, one of those after it may be left out.
const OBJECTS_PER_CHECKPOINT: usize = 4;
/// What it costs to ask a lazy object whether it is real, in allocations.
const LAZY_ACCESS_COST: f32 = 0.05;

impl Round<'_, '_> {
    pub fn visit(&mut self, path: &mut Path, inst: Value) {
        let original = &self.analysis.original[inst];
        path.pos = original.pos;
        if self.fold(inst).or_else(|| self.absorb(path, inst)).is_some() {
            return;
        }
        for (operand, &arg) in original.args.iter().enumerate() {
            self.graph[inst].args[operand] = self.real_operand(path, arg);
        }
        self.forget_constant_cells(path, inst);
        if let Some(mut state) = self.graph[inst].state.take() {
            if let Some(exception) = state.throwing {
                self.materialize(path, self.content(path, exception));
            }
            self.describe(path, &mut state);
            self.graph[inst].state = Some(state);
        }
        self.graph[path.tail].insts.push(inst);
        if self.graph.effects(inst).is_observable {
            path.spare_checkpoints = 0;
        }
        if let (Op::Checkpoint, Some(state)) = (original.op, &self.graph[inst].state) {
            path.checkpoint = Some(inst);
            path.spare_checkpoints =
                if state.throwing.is_some() { 0 } else { state.objects.len() / OBJECTS_PER_CHECKPOINT };
            if let Some(arm) = path.stale_arm.take() {
                let copy = self.graph.duplicate(inst);
                self.graph[arm].insts.push(copy);
            }
        }
    }

    /// What happens to virtual objects does not show, so the last checkpoint stays valid. One with many objects
    /// serves for longer, which keeps the work of describing them linear.
    pub fn skip_checkpoint(&mut self, path: &mut Path, inst: Value, following: &[Value]) -> Option<()> {
        let Analysis { original, layouts, .. } = self.analysis;
        let spare = path.spare_checkpoints.checked_sub(1).filter(|_| original[inst].op == Op::Checkpoint)?;
        let throws = original[inst].state.as_ref()?.throwing.is_some();
        // An older state would keep dead objects alive through a collection. A call has a state of its own.
        let mut served = following.iter().take_while(|&&next| original[next].op != Op::Checkpoint);
        let can_collect = |&next: &Value| {
            original.effects(next).can_collect && original[next].state.is_none() && layouts.of(next).is_none()
        };
        if throws || path.stale_arm.is_some() || served.any(can_collect) {
            return None;
        }
        path.spare_checkpoints = spare;
        self.events.push(Event::EscapeSharedCheckpoint);
        Some(())
    }

    /// Arithmetic on cells that turn out to be constants can give the index of a virtual array.
    fn fold(&mut self, inst: Value) -> Option<()> {
        let (op @ Op::Arith(_), &[a, b]) = (self.graph[inst].op, &self.graph[inst].args[..]) else { return None };
        let result = self.graph.constant(evaluate(op, &[self.graph.as_constant(a)?, self.graph.as_constant(b)?])?);
        self.graph.replace(inst, result);
        Some(())
    }

    /// A constructor that runs on a real object changes what copies of its constant cells would say.
    fn forget_constant_cells(&mut self, path: &mut Path, inst: Value) {
        let original = self.analysis.original;
        if !matches!(original[inst].op, Op::Store(_) | Op::Call(_)) {
            return;
        }
        let written = written_cells(original, inst, original.effects(inst).writes);
        let is_written =
            |cell: &CellLayout| cell.is_constant && written.iter().any(|address| address.location == cell.location);
        if !written.iter().any(|address| original.field_at(address.location).is_some_and(|field| field.is_constant)) {
            return;
        }
        let copies = path
            .objects
            .iter()
            .filter(|(_, object)| object.status != Status::Virtual && object.layout.cells.iter().any(is_written));
        let mut copies: Vec<_> = copies.map(|(&id, _)| id).collect();
        copies.sort_unstable();
        for id in copies {
            self.materialize(path, Content::Object(id));
            path.object_mut(id).cells.clear();
        }
    }

    /// Does the instruction at compile time, if it can.
    fn absorb(&mut self, path: &mut Path, inst: Value) -> Option<()> {
        let original = &self.analysis.original[inst];
        if let Some(layout) = self.analysis.layouts.of(inst) {
            let state = path.checkpoint.and_then(|checkpoint| self.graph[checkpoint].state.as_ref());
            if state.is_some_and(|state| state.objects.len() >= state.registers.len() + MOST_NESTED_OBJECTS) {
                return None;
            }
            let cells =
                layout.cells.iter().map(|cell| Content::Value(self.graph.constant(cell.ty.kind.zero()))).collect();
            let object = Object {
                layout: layout.clone(),
                status: Status::Virtual,
                cells,
                locks: 0,
                is_frozen: false,
                sites: smallvec![original.pos],
                births: self.analysis.loops.frequency[path.block],
                lazy_at: smallvec![],
            };
            let id = self.add_object(path, object);
            path.variables.insert(inst, Content::Object(id));
            self.events.push(Event::EscapeVirtual);
            return Some(());
        }
        let is_variable = |operand: Value| path.variables.contains_key(&self.analysis.original.root(operand));
        let args = &original.args[..];
        match (original.op, args) {
            (Op::Narrow, &[subject]) => return is_variable(subject).then_some(()),
            (Op::Guard { .. }, &[test, subject]) if is_variable(subject) => {
                self.emit(path, original.op, &[test]);
                return Some(());
            }
            (Op::Test(Relation::Equal), &[a, b]) => {
                let outcome = self.compare(path, self.content(path, a), self.content(path, b))?;
                self.graph.replace(inst, outcome);
                return Some(());
            }
            _ => {}
        }
        let id = path.unreal(self.content(path, *args.first()?))?;
        let object = path.objects[&id].clone();
        let (host, shape, is_virtual) = (self.graph.host, object.layout.shape, object.status == Status::Virtual);
        let result = match original.op {
            Op::Load(location) => {
                self.load(path, id, location, args).inspect(|_| self.events.push(Event::EscapeLoad))?
            }
            Op::Store(location) => return self.store(path, inst, id, location),
            Op::Length => Content::Value(self.graph.int(shape.length? as i32)),
            Op::InstanceOf(class) | Op::CanCast(class) => {
                self.test_class(path, id, original.op, host.is_subtype(shape.class, class))
            }
            Op::HasClass(class) => self.test_class(path, id, original.op, class == shape.class),
            Op::Publish if is_virtual => {
                path.object_mut(id).is_frozen = true;
                return Some(());
            }
            Op::Lock | Op::Unlock if is_virtual => {
                path.object_mut(id).locks =
                    object.locks.checked_add_signed(if original.op == Op::Lock { 1 } else { -1 })?;
                self.events.push(Event::EscapeLock);
                return Some(());
            }
            _ => return None,
        };
        match result {
            Content::Value(value) => self.graph.replace(inst, value),
            Content::Object(_) => drop(path.variables.insert(inst, result)),
        }
        Some(())
    }

    fn is_real(&mut self, path: &Path, is_virtual: Value) -> Value {
        let no = self.graph.int(0);
        self.emit(path, Op::Test(Relation::Equal), &[is_virtual, no])
    }

    /// `None` unless one side is virtual or lazy.
    fn compare(&mut self, path: &Path, a: Content, b: Content) -> Option<Value> {
        path.unreal(a).or(path.unreal(b))?;
        let is_surely_virtual =
            |content| path.unreal(content).is_some_and(|id| path.objects[&id].status == Status::Virtual);
        if a == b || is_surely_virtual(a) || is_surely_virtual(b) {
            return Some(self.graph.int((a == b).into()));
        }
        let mut conditions = Vec::new();
        let references = [a, b].map(|content| match path.unreal(content).map(|id| path.objects[&id].status) {
            Some(Status::Lazy { is_virtual, real }) => {
                conditions.push(self.is_real(path, is_virtual));
                real
            }
            _ => path.real(content).expect("it is neither virtual nor lazy"),
        });
        let are_same = self.emit(path, Op::Test(Relation::Equal), &references);
        let as_real =
            conditions.into_iter().fold(are_same, |all, next| self.emit(path, Op::Arith(Arith::And), &[all, next]));
        let as_twins = path.unreal(a).zip(path.unreal(b)).and_then(|(a, b)| path.sameness(a, b));
        Some(as_twins.map_or(as_real, |as_twins| self.emit(path, Op::Arith(Arith::Or), &[as_real, as_twins])))
    }

    /// Runs `access` on the reference of a lazy object, if that stands for it. Its checks have passed.
    fn if_real(
        &mut self,
        path: &mut Path,
        id: ObjectId,
        otherwise: Option<Value>,
        access: impl FnOnce(&mut Self, &Path, Value) -> Option<Value>,
    ) -> Option<Value> {
        let Status::Lazy { is_virtual, real } = path.objects[&id].status else { return otherwise };
        self.charge(path, &path.objects[&id], LAZY_ACCESS_COST);
        let is_real = self.is_real(path, is_virtual);
        self.when(path, is_real, otherwise, |round, path| access(round, path, real))
    }

    fn checked(&mut self, path: &Path, reference: Value) -> Value {
        self.graph.append_narrow(path.tail, reference, Ty::from(Kind::Ref).non_null(), path.pos)
    }

    fn test_class(&mut self, path: &mut Path, id: ObjectId, test: Op, if_virtual: bool) -> Content {
        let if_virtual = self.graph.constant(Constant::Int(if_virtual.into()));
        let outcome = self.if_real(path, id, Some(if_virtual), |round, path, real| {
            let real = if test.dereferences() { round.checked(path, real) } else { real };
            Some(round.emit(path, test, &[real]))
        });
        Content::Value(outcome.unwrap_or(if_virtual))
    }

    /// The index of the cell that an access names, if that is known. Dead code may name one that is not there.
    fn cell_index(&self, object: &Object, location: Location, operands: &[Value]) -> Option<usize> {
        let index = match location {
            Location::Element(_) => usize::try_from(self.graph.as_int(operands[1])?).ok()?,
            _ => object.layout.cells.iter().position(|cell| cell.location == location)?,
        };
        // A volatile access orders the accesses to other objects too, unless no one else can see it.
        let is_ordered =
            object.status != Status::Virtual && self.graph.field_at(location).is_some_and(|field| field.is_volatile);
        object.layout.cells.get(index).filter(|cell| cell.location == location && !is_ordered).map(|_| index)
    }

    /// For a small array of numbers: each element, and the test of whether an index names it.
    fn selectable(
        &mut self,
        path: &Path,
        object: &Object,
        location: Location,
        index: Option<&Value>,
    ) -> Option<Vec<(Value, Value)>> {
        let has_location = object.layout.cells.iter().all(|cell| cell.location == location);
        let index = self.graph.root(*index.filter(|_| has_location && is_selectable(object.layout.shape, location))?);
        let element = |(&cell, number)| {
            let number = self.graph.int(number);
            Some((path.real(cell)?, self.emit(path, Op::Test(Relation::Equal), &[index, number])))
        };
        object.cells.iter().zip(0..).map(element).collect()
    }

    fn load(&mut self, path: &mut Path, id: ObjectId, location: Location, operands: &[Value]) -> Option<Content> {
        let object = path.objects[&id].clone();
        let Some(index) = self.cell_index(&object, location, operands) else {
            let elements = self.selectable(path, &object, location, operands.get(1))?;
            let pick = |other, &(element, is_named)| self.emit(path, Op::Select, &[is_named, element, other]);
            return Some(Content::Value(elements[1..].iter().fold(elements[0].0, pick)));
        };
        match object.cells[index] {
            Content::Value(if_virtual) if !object.layout.cells[index].is_constant => {
                let loaded = self.if_real(path, id, Some(if_virtual), |round, path, real| {
                    let real = round.checked(path, real);
                    Some(round.emit(path, Op::Load(location), &[real]))
                });
                loaded.map(Content::Value)
            }
            content => {
                if object.status != Status::Virtual {
                    self.graph.rely_on_constant(location);
                }
                Some(content)
            }
        }
    }

    fn store(&mut self, path: &mut Path, store: Value, id: ObjectId, location: Location) -> Option<()> {
        let (object, operands) = (path.objects[&id].clone(), &self.analysis.original[store].args);
        let (storage, mut content) =
            (self.graph.storage(location), self.content(path, operands[location.operand_count()]));
        if let (Content::Value(value), true) = (content, storage.size() < 4) {
            content = Content::Value(self.emit(path, Op::Math(Math::Truncate(storage)), &[value]));
        }
        let Some(index) = self.cell_index(&object, location, operands) else {
            let (elements, value) = (self.selectable(path, &object, location, operands.get(1))?, path.real(content)?);
            let cells = elements
                .into_iter()
                .map(|(old, is_named)| Content::Value(self.emit(path, Op::Select, &[is_named, value, old])));
            path.object_mut(id).cells = cells.collect();
            return Some(());
        };
        if object.status != Status::Virtual {
            let value = path.real(content).filter(|_| !object.layout.cells[index].is_constant)?;
            content = Content::Value(value);
            self.if_real(path, id, None, |round, path, real| {
                let real = round.checked(path, real);
                round.emit(path, Op::Store(location), &[real, value]);
                None
            });
        }
        path.object_mut(id).cells[index] = content;
        Some(())
    }
}
