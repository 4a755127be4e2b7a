//! The new objects on a path: their shapes, their names and their links, but none of their other contents.

use std::collections::BTreeMap;

use cranelift_entity::EntityRef;

use crate::contract::host::Constant;
use crate::ir::{Graph, Location, Op, Relation, Shape, Value};
use crate::opt::escape::Analysis;
use crate::opt::escape::objects::is_selectable;

/// How many objects, and how many names for them, a sketch has. That keeps it cheap to copy.
const MOST_OBJECTS: usize = 48;
const MOST_NAMES: usize = 256;

#[derive(Clone, PartialEq, Eq)]
struct Outline {
    shape: Shape,
    /// The objects that it holds, by their fields or indexes.
    cells: BTreeMap<usize, usize>,
    has_merged: bool,
}

/// Its objects are distinct, and it lists all the live variables and the cells that refer to them.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Sketch {
    names: BTreeMap<Value, usize>,
    /// `None` for one that has escaped.
    objects: Vec<Option<Outline>>,
    /// Those that have escaped after passing a merge.
    escaped: Vec<Shape>,
}

impl Sketch {
    fn object_of(&self, graph: &Graph, value: Value) -> Option<(usize, &Outline)> {
        let object = *self.names.get(&graph.root(value))?;
        Some((object, self.objects[object].as_ref()?))
    }

    pub fn shapes(self) -> Vec<Shape> {
        self.objects.into_iter().flatten().map(|outline| outline.shape).collect()
    }

    pub fn take_escaped(&mut self) -> Vec<Shape> {
        std::mem::take(&mut self.escaped)
    }

    pub fn visit(&mut self, analysis: &Analysis, inst: Value) {
        let graph = analysis.original;
        if let Some(layout) = analysis.layouts.of(inst).filter(|_| self.objects.len() < MOST_OBJECTS) {
            self.names.insert(inst, self.objects.len());
            self.objects.push(Some(Outline { shape: layout.shape, cells: BTreeMap::new(), has_merged: false }));
        } else if self.absorb(graph, inst).is_none() {
            graph[inst].args.iter().for_each(|&arg| self.escape(graph, arg));
        }
    }

    /// `None` if the instruction needs its operands in the heap.
    fn absorb(&mut self, graph: &Graph, inst: Value) -> Option<()> {
        let args = &graph[inst].args;
        let location = match graph[inst].op {
            Op::Load(location) | Op::Store(location) => location,
            Op::Narrow | Op::Guard { .. } | Op::Length | Op::Publish | Op::Lock | Op::Unlock => return Some(()),
            Op::Test(_) | Op::InstanceOf(_) | Op::CanCast(_) | Op::HasClass(_) => return Some(()),
            _ => return None,
        };
        let (owner, outline) = self.object_of(graph, *args.first()?)?;
        let cell = match location {
            Location::Static(_) => return None,
            Location::Field(field) => field.index(),
            Location::Element(_) if is_selectable(outline.shape, location) => return Some(()),
            Location::Element(_) => usize::try_from(graph.as_int(args[1])?).ok()?,
        };
        if let Some(&stored) = args.get(location.operand_count()) {
            let inner = self.object_of(graph, stored).map(|(inner, _)| inner);
            let cells = &mut self.objects[owner].as_mut()?.cells;
            cells.remove(&cell);
            cells.extend(inner.map(|inner| (cell, inner)));
        } else if let Some(&inner) = outline.cells.get(&cell) {
            (self.names.len() < MOST_NAMES).then(|| self.names.insert(inst, inner))?;
        }
        Some(())
    }

    pub fn escape(&mut self, graph: &Graph, value: Value) {
        self.forget(Vec::from_iter(self.object_of(graph, value).map(|(object, _)| object)));
    }

    /// Forgets some objects with all that they hold.
    fn forget(&mut self, mut work: Vec<usize>) {
        while let Some(object) = work.pop() {
            if let Some(outline) = self.objects[object].take() {
                self.escaped.extend(outline.has_merged.then_some(outline.shape));
                work.extend(outline.cells.into_values());
            }
        }
    }

    /// The test may be an old one, so an operand that is not listed may be a dead name of any object.
    pub fn decide(&self, graph: &Graph, test: Value) -> Option<bool> {
        let (op, args) = (graph[test].op, &graph[test].args);
        let (object, outline) = self.object_of(graph, *args.first()?)?;
        match op {
            Op::InstanceOf(class) | Op::CanCast(class) => Some(graph.host.is_subtype(outline.shape.class, class)),
            Op::HasClass(class) => Some(outline.shape.class == class),
            Op::Test(Relation::Equal) if graph.as_constant(args[1]) == Some(Constant::Null) => Some(false),
            Op::Test(Relation::Equal) => self.object_of(graph, args[1]).map(|(other, _)| other == object),
            _ => None,
        }
    }

    /// The sketch after a jump that gives each variable a value. The objects that are left are numbered in the order
    /// in which the variables reach them, so that paths which are alike compare equal.
    pub fn at_merge(&self, graph: &Graph, variables: impl Iterator<Item = (Value, Value)>, kept: &[Shape]) -> Self {
        let named = variables.filter_map(|(variable, value)| Some((variable, self.object_of(graph, value)?.0)));
        let mut live = self.reached_from(named);
        // What such an object holds goes with it, since it could be changed by that way unseen.
        let is_dropped = |object: &usize| live.objects[*object].as_ref().is_some_and(|it| !kept.contains(&it.shape));
        live.forget((0..live.objects.len()).filter(is_dropped).collect());
        let left = live.reached_from(live.names.iter().map(|(&variable, &object)| (variable, object)));
        Self { escaped: live.escaped, ..left }
    }

    fn reached_from(&self, named: impl Iterator<Item = (Value, usize)>) -> Self {
        let mut order = Vec::new();
        let number = |order: &mut Vec<usize>, object: usize| {
            order.extend((self.objects[object].is_some() && !order.contains(&object)).then_some(object));
            order.iter().position(|&other| other == object)
        };
        let names = named.filter_map(|(variable, object)| Some((variable, number(&mut order, object)?))).collect();
        let mut objects = Vec::new();
        while let Some(outline) = order.get(objects.len()).and_then(|&object| self.objects[object].as_ref()) {
            let cells = outline.cells.iter().filter_map(|(&cell, &inner)| Some((cell, number(&mut order, inner)?)));
            objects.push(Some(Outline { shape: outline.shape, cells: cells.collect(), has_merged: true }));
        }
        Self { names, objects, escaped: Vec::new() }
    }
}
