//! Compares the old graph's symbols with the new graph's, and with descriptions of objects.

use std::slice;

use rustc_hash::{FxHashMap, FxHashSet};

use super::run::{Run, Side};
use super::symbols::{Symbol, int};
use crate::contract::host::Constant;
use crate::ir::{FrameState, Location, Op, Ty, Value, VirtualObject};
use crate::validate::{Checked, refuted, require};

/// Gives the symbol of a value in a description.
type Reader<'r> = &'r dyn Fn(&Run, Value) -> Checked<Symbol>;

pub struct Matcher<'r, 'a> {
    run: &'r mut Run<'a>,
}

impl<'r, 'a> Matcher<'r, 'a> {
    pub fn new(run: &'r mut Run<'a>) -> Self {
        Self { run }
    }

    /// Two private objects with the same contents become one shared object.
    pub fn same(&mut self, old: &Symbol, new: &Symbol) -> Checked {
        let (mut work, mut opened) = (vec![(old.clone(), new.clone())], FxHashSet::default());
        while let Some((old, new)) = work.pop() {
            let (heap, pos) = (&mut self.run.heap, self.run.pos);
            self.run.rewrite.spend(1, pos)?;
            match (heap.settle(&old), heap.settle(&new)) {
                (old, new) if old == new => {}
                (Symbol::Apply(op, old), Symbol::Apply(other, new)) if op == other => {
                    if opened.insert((old.clone(), new.clone())) {
                        work.extend(old.iter().cloned().zip(new.iter().cloned()));
                    }
                }
                (Symbol::Object(old), Symbol::Object(new))
                    if !heap.objects[old].is_shared && !heap.objects[new].is_shared =>
                {
                    let (own, made) = (&heap.objects[old], &heap.objects[new]);
                    require(own.shape == made.shape, pos, "an object is allocated with another class or length")?;
                    require(own.locks == made.locks, pos, "an object is allocated without its locks")?;
                    work.extend(own.cells.iter().zip(&made.cells).map(|(old, new)| (old.1.clone(), new.1.clone())));
                    heap.objects[old].unless_virtual = Some([int(0), Symbol::Object(new)]);
                    heap.objects[new].is_shared = true;
                }
                _ => return refuted(pos, "the graphs have different values here"),
            }
        }
        Ok(())
    }

    pub fn same_state(&mut self, old: &FrameState, new: &FrameState) -> Checked {
        let (before, pos) = (self.run.rewrite.before, self.run.pos);
        // An earlier run of the pass may have described some objects already. They keep their indexes.
        let outline = |state: &FrameState| {
            let objects =
                state.objects.iter().take(old.objects.len()).map(|it| (it.shape, it.locks, it.lazy.is_some()));
            (
                state.frame.clone(),
                state.registers.iter().map(|it| it.0).collect::<Vec<_>>(),
                objects.collect::<Vec<_>>(),
            )
        };
        require(outline(old) == outline(new), pos, "an exit resumes in another frame")?;
        let mut pairs = Vec::new();
        for (old, new) in old.values().zip(new.values()) {
            match before[old].op {
                Op::Virtual(_) => require(old == new, pos, "an exit rebuilds another object")?,
                _ => pairs.push((self.run.symbol(Side::Old, old)?, new)),
            }
        }
        self.describes(&pairs, &new.objects, &|run, value| run.symbol(Side::New, value), false)
    }

    /// Checks that each old symbol is its new value, which may stand for one of the described objects. Only a witness
    /// `claims_constants`: that an object in the heap has the constant cells of its description.
    pub fn describes(
        &mut self,
        pairs: &[(Symbol, Value)],
        objects: &[VirtualObject],
        read: Reader,
        claims_constants: bool,
    ) -> Checked {
        let (graph, pos, mut work) = (self.run.rewrite.after, self.run.pos, pairs.to_vec());
        let other_object = "an exit or a merge describes another object";
        // Which private object each description stands for. No two may stand for the same.
        let (mut subjects, mut checked_in_heap) = (FxHashMap::default(), Vec::new());
        while let Some((old, value)) = work.pop() {
            self.run.rewrite.spend(1, pos)?;
            let Op::Virtual(index) = graph[value].op else {
                let new = read(self.run, value)?;
                self.same(&old, &new)?;
                continue;
            };
            let described = &objects[index as usize];
            let lazy =
                described.lazy.map(|[flag, real]| Ok([read(self.run, flag)?, read(self.run, real)?])).transpose()?;
            let heap = &mut self.run.heap;
            let id = match (heap.simplest(&old), &lazy) {
                // The same flag and reference cover both cases at once.
                (Symbol::Object(id), Some(_)) if heap.objects[id].unless_virtual == lazy => id,
                (_, Some([flag, real])) if heap.choose(flag, 2) == 0 => {
                    self.same(&old, real)?;
                    if claims_constants && !checked_in_heap.contains(&(index, old.clone())) {
                        checked_in_heap.push((index, old.clone()));
                        work.extend(self.constant_cells(&old, real, described));
                    }
                    continue;
                }
                _ => heap.private(&old).map_or_else(|| refuted(pos, other_object), Ok)?,
            };
            if let Some(earlier) = subjects.insert(index, id) {
                require(earlier == id, pos, other_object)?;
                continue;
            }
            let object = &self.run.heap.objects[id];
            let fits = (object.shape, object.locks, object.cells.len())
                == (described.shape, described.locks, described.cells.len());
            require(fits, pos, "an exit or a merge describes an object with another class or other locks")?;
            work.extend(object.cells.iter().map(|cell| cell.1.clone()).zip(described.cells.iter().copied()));
        }
        let mut ids: Vec<_> = subjects.into_values().collect();
        ids.sort_unstable();
        let is_private = |&id: &usize| self.run.heap.simplest(&Symbol::Object(id)) == Symbol::Object(id);
        require(ids.is_sorted_by(|a, b| a < b) && ids.iter().all(is_private), pos, "one object has become two")
    }

    /// What an object in the heap holds in each constant field that it has of a description's, with the claimed value.
    fn constant_cells(&mut self, old: &Symbol, real: &Symbol, described: &VirtualObject) -> Vec<(Symbol, Value)> {
        let (graph, passed, heap) = (self.run.rewrite.after, self.run.passed(), &mut self.run.heap);
        // The name under which a value is passed may have a sharper type than the value.
        let types_of = |value: Value| {
            let names = passed.iter().copied().filter(move |&name| graph.root(name) == value);
            names.chain([value]).map(|name| graph[graph.resolve(name)].ty)
        };
        let (real, mut cells) = (heap.simplest(real), Vec::new());
        for (location, &claimed) in
            heap.locations(described.shape).unwrap_or_default().into_iter().zip(&described.cells)
        {
            let (Location::Field(field), true) = (location, heap.is_constant(location)) else { continue };
            let (holder, host) = (graph[field].info.holder, graph.host);
            let excludes_holder = |ty: Ty| ty.is_null() || ty.is_instance_of(holder, host) == Some(false);
            let lacks_field = match real {
                Symbol::Constant(Constant::Object(object)) => !host.is_subtype(host.class_of(object), holder),
                Symbol::Constant(_) => true,
                Symbol::Object(id) => !host.is_subtype(heap.objects[id].shape.class, holder),
                Symbol::Value(value) if types_of(value).any(excludes_holder) => true,
                _ => heap.simplest(&heap.apply(Op::InstanceOf(holder), slice::from_ref(&real))) == int(0),
            };
            let loaded = heap.apply(Op::Load(location), slice::from_ref(&real));
            let known = heap.constant_cell(old, location).or_else(|| heap.constant_cell(&real, location));
            cells.extend((!lacks_field).then(|| (known.unwrap_or(loaded), claimed)));
        }
        cells
    }
}
