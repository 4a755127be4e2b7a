//! Alias analysis: whether two accesses may touch the same cell.
//!
//! Two cells are different if any of these holds:
//!
//! | Reason | Example |
//! | --- | --- |
//! | They are of different families | `a.x` and `b.y` |
//! | The types of the objects exclude each other | `strings[i]` and `integers[j]` |
//! | One object is allocated after the other value was defined | `parameter.x` and `(new Point).x` |
//! | One object is *private*: new, and never stored, passed or merged | `buffer[i]` and any other array |
//! | The indexes are a constant distance apart | `a[i]` and `b[i + 1]` |
//!
//! Two addresses are compared as they are at one moment, never across iterations of a loop.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::Cfg;
use crate::contract::host::Constant;
use crate::ir::{Arith, Graph, Heap, Location, Op, OperandUse, Value};

/// A cell, named by the roots of an access's operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub location: Location,
    pub object: Option<Value>,
    /// For an array, `None` stands for all its elements.
    pub index: Option<Value>,
}

impl Address {
    pub fn new(graph: &Graph, location: Location, operands: &[Value]) -> Self {
        let operand = |index: usize| (index < location.operand_count()).then(|| graph.root(operands[index]));
        Self { location, object: operand(0), index: operand(1) }
    }

    pub fn values(self) -> impl Iterator<Item = Value> {
        self.object.into_iter().chain(self.index)
    }
}

/// Ages come in three bands: constants are oldest, then the values in blocks, then those that the running pass adds.
const FIRST_PLACED_AGE: u32 = 1 << 30;
const FIRST_ADDED_AGE: u32 = 1 << 31;

pub struct Aliases {
    /// The place of each value in reverse postorder; `u32::MAX` for one that the running pass has added.
    ranks: SecondaryMap<Value, u32>,
    /// The values that are stored, passed, locked or merged somewhere, and so may turn up under another name.
    shared: EntitySet<Value>,
}

impl Aliases {
    pub fn new(graph: &Graph, cfg: &Cfg) -> Self {
        let mut aliases =
            Self { ranks: graph.value_table(u32::MAX), shared: EntitySet::with_capacity(graph.value_count()) };
        let mut rank = 0;
        for &block in &cfg.order {
            for &value in graph[block].params.iter().chain(&graph[block].insts) {
                rank += 1;
                aliases.ranks[value] = rank;
                for (index, &arg) in graph[value].args.iter().enumerate() {
                    if graph[value].op.operand_use(index) != OperandUse::Inspected {
                        aliases.shared.insert(graph.root(arg));
                    }
                }
            }
            aliases.shared.extend(graph[block].end.args.iter().map(|&arg| graph.root(arg)));
        }
        aliases
    }

    /// Whether one instruction is ahead of another in reverse postorder.
    pub fn comes_before(&self, a: Value, b: Value) -> bool {
        self.ranks[a] < self.ranks[b]
    }

    /// A unique number that grows in the order of definition. An allocation differs from every value with a lower one.
    pub fn age(&self, graph: &Graph, value: Value) -> u32 {
        match self.ranks[value] {
            _ if graph[value].op.floats() => value.as_u32(),
            u32::MAX => FIRST_ADDED_AGE + value.as_u32(),
            rank => FIRST_PLACED_AGE + rank,
        }
    }

    /// Whether an object is allocated here, and no other code or name ever reaches it.
    pub fn is_private(&self, graph: &Graph, object: Value) -> bool {
        graph[object].op.is_allocation() && !self.shared.contains(object) && !graph.effects(object).is_required
    }

    /// Whether calls and other threads leave a cell alone: it is a constant field, or belongs to a private object.
    pub fn is_stable(&self, graph: &Graph, address: Address) -> bool {
        graph.field_at(address.location).is_some_and(|field| field.is_constant)
            || address.object.is_some_and(|object| self.is_private(graph, object))
    }

    pub fn may_be_same_object(&self, graph: &Graph, a: Value, b: Value) -> bool {
        let is_apart = |new: Value, other: Value| {
            let is_older = self.age(graph, other) < self.age(graph, new);
            graph[new].op.is_allocation() && (is_older || self.is_private(graph, new))
        };
        a == b || !(is_apart(a, b) || is_apart(b, a) || graph[a].ty.excludes(graph[b].ty, graph.host))
    }

    pub fn may_overlap(&self, graph: &Graph, a: Address, b: Address) -> bool {
        let are_apart = |(a, b)| {
            let ((a, a_offset), (b, b_offset)) = (split_offset(graph, a), split_offset(graph, b));
            a == b && a_offset != b_offset
        };
        a.location == b.location
            && !a.index.zip(b.index).is_some_and(are_apart)
            && a.object.zip(b.object).is_none_or(|(a, b)| self.may_be_same_object(graph, a, b))
    }
}

/// Splits an int into a base and a constant: `i + 1` gives `(Some(i), 1)`, and `7` gives `(None, 7)`.
pub fn split_offset(graph: &Graph, int: Value) -> (Option<Value>, i32) {
    let inst = graph.def(int);
    match inst.op {
        Op::Const(Constant::Int(number)) => (None, number),
        Op::Arith(Arith::Add) if let Some(offset) = graph.as_int(inst.args[1]) => {
            (Some(graph.root(inst.args[0])), offset)
        }
        _ => (Some(graph.root(int)), 0),
    }
}

/// The particular cells that an instruction writes. A call may write any mutable cell too, which `clobbers_all` tells.
/// Of constant fields it writes none, unless it calls a constructor.
pub fn written_cells(graph: &Graph, inst: Value, writes: Heap) -> Vec<Address> {
    let args = &graph[inst].args;
    match writes {
        Heap::Nothing => Vec::new(),
        Heap::Cell(location) => vec![Address::new(graph, location, args)],
        Heap::Family(location) => vec![Address { location, object: Some(graph.root(args[2])), index: None }],
        Heap::Everything => {
            let Op::Call(callee) = graph[inst].op else { return Vec::new() };
            let method = graph.host.method(callee.method);
            if !method.reference.is_constructor() {
                return Vec::new();
            }
            let class = graph.host.class(method.holder);
            let fields = class.fields.iter().filter_map(|field| graph.known_field(field));
            let constants = fields.filter(|&field| graph[field].info.is_constant);
            constants.map(|field| Address::new(graph, Location::Field(field), args)).collect()
        }
    }
}
