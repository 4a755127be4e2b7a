//! Cells, which of them may be the same, and what instructions do to them.

use rustc_hash::FxHashMap;

use super::Rewrite;
use crate::bytecode::Storage;
use crate::ir::{Arith, Graph, Inst, Location, Math, Op, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cell {
    pub location: Location,
    pub object: Option<Value>,
    /// An element's index as a value, if any, plus a constant. `None` stands for any index.
    pub index: Option<(Option<Value>, i32)>,
}

impl Cell {
    pub fn new(graph: &Graph, location: Location, operands: &[Value]) -> Self {
        let operands = &operands[..location.operand_count()];
        let index = operands.get(1).map(|&index| match (graph.as_int(index), graph.def(index)) {
            (Some(number), _) => (None, number),
            (_, sum)
                if sum.op == Op::Arith(Arith::Add)
                    && let Some(number) = graph.as_int(sum.args[1]) =>
            {
                (Some(graph.root(sum.args[0])), number)
            }
            _ => (Some(graph.root(index)), 0),
        });
        Self { location, object: operands.first().map(|&object| graph.root(object)), index }
    }

    /// What an instruction loads or stores.
    pub fn of(graph: &Graph, inst: &Inst) -> Option<Self> {
        Some(Self::new(graph, inst.op.location()?, &inst.args))
    }

    /// Any of the elements of an array.
    pub fn within(graph: &Graph, storage: Storage, array: Value) -> Self {
        Self { location: Location::Element(storage), object: Some(graph.root(array)), index: None }
    }

    pub fn is(self, other: Self) -> bool {
        self == other && (self.index.is_some() || !matches!(self.location, Location::Element(_)))
    }

    pub fn is_indexed_by(self, value: Value) -> bool {
        self.index.is_some_and(|(base, _)| base == Some(value))
    }
}

/// What an instruction does besides giving a value, mostly to the cells that its operands do not name.
#[derive(Clone, Copy)]
pub struct Barrier {
    /// They may hold something else after it.
    pub changes: bool,
    /// Other code may see them.
    pub shows: bool,
    /// It may show another thread's stores, and so may wait for them.
    pub waits: bool,
    /// The interpreter must not do it again after an exit. It may repeat a read, even a volatile one.
    pub runs_once: bool,
}

/// An operation that is not listed counts as the worst, so a new one cannot make a proof wrong.
pub fn barrier(graph: &Graph, inst: &Inst) -> Barrier {
    const NONE: Barrier = Barrier { changes: false, shows: false, waits: false, runs_once: false };
    const WORST: Barrier = Barrier { changes: true, shows: true, waits: true, runs_once: true };
    let acquires = |is_ordered| Barrier { changes: is_ordered, waits: is_ordered, ..NONE };
    match inst.op {
        Op::Load(location) => acquires(graph.is_volatile(location)),
        Op::RawLoad { is_volatile, .. } => Barrier { shows: true, ..acquires(is_volatile) },
        Op::Store(location) => Barrier { shows: graph.is_volatile(location), runs_once: true, ..NONE },
        Op::RawStore { is_volatile, .. } => Barrier { waits: is_volatile, ..WORST },
        Op::CopyElements(_) | Op::FillElements(_) => Barrier { runs_once: true, ..NONE },
        Op::Lock => Barrier { runs_once: true, ..acquires(true) },
        Op::Unlock => Barrier { shows: true, runs_once: true, ..NONE },
        Op::Publish | Op::StackCheck | Op::Fail(_) => Barrier { shows: true, ..NONE },
        Op::Arith(_) | Op::Math(_) | Op::Foreign(_) | Op::Compare(_) | Op::Select | Op::Length | Op::Mirror => NONE,
        Op::Removed | Op::Narrow | Op::Guard { .. } | Op::Checkpoint | Op::Poll | Op::KeepAlive | Op::Catch => NONE,
        Op::CurrentThread | Op::FrameSlot(..) => NONE,
        op if op.is_test() || op.is_allocation() => NONE,
        _ => WORST,
    }
}

/// A value without the truncations that a store to such a cell makes anyway.
pub fn as_stored(graph: &Graph, storage: Storage, mut value: Value) -> Value {
    while matches!(graph.def(value).op, Op::Math(Math::Truncate(kept)) if kept.size() >= storage.size()) {
        value = graph.def(value).args[0];
    }
    graph.root(value)
}

/// The operands through which other code, or another value, may get hold of an object.
pub fn released(inst: &Inst) -> &[Value] {
    match inst.op {
        Op::Store(location) => &inst.args[location.operand_count()..],
        Op::Load(_) | Op::Length | Op::Mirror | Op::Narrow | Op::Guard { .. } | Op::Publish => &[],
        op if op.is_test() => &[],
        _ => &inst.args,
    }
}

pub struct Objects<'a> {
    rewrite: &'a Rewrite<'a>,
    /// For each allocation, whether anything releases it.
    is_released: FxHashMap<Value, bool>,
}

impl<'a> Objects<'a> {
    pub fn new(rewrite: &'a Rewrite<'a>) -> Self {
        let graph = rewrite.after;
        let is_plain_new = |&inst: &Value| graph[inst].op.is_allocation() && !graph[inst].is_tracked;
        let mut is_released: FxHashMap<_, _> =
            rewrite.insts().map(|(_, inst)| inst).filter(is_plain_new).map(|inst| (inst, false)).collect();
        let passed = rewrite.flow.order.iter().flat_map(|&block| &graph[block].end.args);
        for &operand in rewrite.insts().flat_map(|(_, inst)| released(&graph[inst])).chain(passed) {
            is_released.entry(graph.root(operand)).and_modify(|is_released| *is_released = true);
        }
        Self { rewrite, is_released }
    }

    /// Whether only this value ever refers to its object.
    pub fn is_private(&self, object: Option<Value>) -> bool {
        object.and_then(|object| self.is_released.get(&object)) == Some(&false)
    }

    /// For two cells whose operands are all available at one point.
    pub fn may_overlap(&self, a: Cell, b: Cell) -> bool {
        let graph = self.rewrite.after;
        let is_fresh = |new: Value, other: Value| {
            graph[new].op.is_allocation() && (self.rewrite.flow.is_newer(new, other) || self.is_private(Some(new)))
        };
        let objects_differ = |(a, b): (Value, Value)| {
            a != b && (is_fresh(a, b) || is_fresh(b, a) || graph[a].ty.excludes(graph[b].ty, graph.host))
        };
        let indexes_differ = a.index.zip(b.index).is_some_and(|(a, b)| a.0 == b.0 && a.1 != b.1);
        a.location == b.location && !indexes_differ && !a.object.zip(b.object).is_some_and(objects_differ)
    }
}
