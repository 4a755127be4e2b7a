//! Symbolic values and objects, and what one run assumes about them.

use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::contract::host::Constant;
use crate::ir::{Arith, Graph, Kind, Location, Op, Relation, Shape, Value, VirtualObject, evaluate};
use crate::validate::Rewrite;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Symbol {
    Constant(Constant),
    /// A value from another block, or the result of an event.
    Value(Value),
    /// An index into [`Heap::objects`].
    Object(usize),
    /// A pure operation.
    Apply(Op, Operands),
}

/// Equal lists exist once, so their addresses stand for them. Written out as a tree, a symbol may be exponentially large.
#[derive(Clone, Eq)]
pub struct Operands(Rc<[Symbol]>);

impl PartialEq for Operands {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Hash for Operands {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.as_ptr().hash(hasher);
    }
}

impl Deref for Operands {
    type Target = [Symbol];

    fn deref(&self) -> &[Symbol] {
        &self.0
    }
}

/// The simplest form of each operation that one walk has met.
type Seen = FxHashMap<Symbol, Symbol>;

pub fn int(number: i32) -> Symbol {
    Symbol::Constant(Constant::Int(number))
}

#[derive(Clone)]
pub struct Object {
    pub shape: Shape,
    pub cells: Vec<(Location, Symbol)>,
    pub locks: u32,
    /// A flag and a reference. If the flag is 0 the object is that reference, and only its constant cells are right.
    pub unless_virtual: Option<[Symbol; 2]>,
    /// It has become one with an object of the other graph.
    pub is_shared: bool,
}

pub struct Heap<'a> {
    pub graph: &'a Graph<'a>,
    pub objects: Vec<Object>,
    /// The values that this run takes flags, tests and indexes to have.
    assumed: FxHashMap<Symbol, i32>,
    choices: &'a mut Vec<(u32, u32)>,
    operands: RefCell<FxHashSet<Rc<[Symbol]>>>,
    steps: &'a Cell<usize>,
}

impl<'a> Heap<'a> {
    pub fn new(rewrite: &'a Rewrite<'a>, choices: &'a mut Vec<(u32, u32)>) -> Self {
        let (objects, assumed, operands) = Default::default();
        Self { graph: rewrite.after, objects, assumed, choices, operands, steps: &rewrite.steps }
    }

    pub fn apply(&self, op: Op, operands: &[Symbol]) -> Symbol {
        let mut lists = self.operands.borrow_mut();
        let list = lists.get(operands).cloned().unwrap_or_else(|| operands.into());
        lists.insert(Rc::clone(&list));
        Symbol::Apply(op, Operands(list))
    }

    /// The cell of each field or element. A field that the graph never names cannot be in a virtual object.
    pub fn locations(&self, shape: Shape) -> Option<Vec<Location>> {
        let graph = self.graph;
        match shape.length {
            Some(_) => {
                Some(shape.layout(graph.host).into_iter().map(|(_, storage)| Location::Element(storage)).collect())
            }
            None => graph
                .host
                .class(shape.class)
                .fields
                .iter()
                .map(|it| graph.known_field(it).map(Location::Field))
                .collect(),
        }
    }

    pub fn allocate(&mut self, shape: Shape) -> Option<Symbol> {
        let zero = |location| (location, Symbol::Constant(Kind::from(self.graph.storage(location)).zero()));
        let cells = self.locations(shape)?.into_iter().map(zero).collect();
        self.objects.push(Object { shape, cells, locks: 0, unless_virtual: None, is_shared: false });
        Some(Symbol::Object(self.objects.len() - 1))
    }

    /// Adds an object as it is described.
    pub fn add(&mut self, described: &VirtualObject, symbol: impl Fn(Value) -> Symbol) {
        let locations = self.locations(described.shape).unwrap_or_default();
        self.objects.push(Object {
            shape: described.shape,
            cells: locations.into_iter().zip(described.cells.iter().map(|&cell| symbol(cell))).collect(),
            locks: described.locks,
            unless_virtual: described.lazy.map(|parts| parts.map(&symbol)),
            is_shared: false,
        });
    }

    pub fn is_constant(&self, location: Location) -> bool {
        self.graph.field_at(location).is_some_and(|field| field.is_constant)
    }

    /// A symbol in its simplest form under what has been assumed so far.
    pub fn simplest(&self, symbol: &Symbol) -> Symbol {
        self.simplify(symbol, &mut Seen::default())
    }

    fn simplify(&self, symbol: &Symbol, seen: &mut Seen) -> Symbol {
        let simpler = match symbol {
            &Symbol::Object(id) => match &self.objects[id].unless_virtual {
                Some([flag, real]) if self.simplify(flag, seen) == int(0) => self.simplify(real, seen),
                _ => symbol.clone(),
            },
            Symbol::Apply(..) if let Some(simpler) = seen.get(symbol) => simpler.clone(),
            Symbol::Apply(op, operands) => {
                self.steps.update(|spent| spent + operands.len());
                let operands: Vec<_> = operands.iter().map(|it| self.simplify(it, seen)).collect();
                let simpler = self.fold(*op, &operands, seen);
                seen.insert(symbol.clone(), simpler.clone());
                simpler
            }
            Symbol::Constant(_) | Symbol::Value(_) => symbol.clone(),
        };
        self.assumed.get(symbol).or(self.assumed.get(&simpler)).map_or(simpler, |&number| int(number))
    }

    fn fold(&self, op: Op, operands: &[Symbol], seen: &mut Seen) -> Symbol {
        let constant = |symbol: &Symbol| if let Symbol::Constant(constant) = symbol { Some(*constant) } else { None };
        let constants: Option<Vec<_>> = operands.iter().map(constant).collect();
        if let Some(result) = constants.and_then(|constants| evaluate(op, &constants)) {
            return Symbol::Constant(result);
        }
        match (op, operands) {
            (Op::Select, [Symbol::Constant(test), yes, no]) => if *test == Constant::Int(0) { no } else { yes }.clone(),
            (Op::Arith(Arith::And), [_, zero]) if *zero == int(0) => int(0),
            (Op::Arith(Arith::And), [test @ Symbol::Apply(inner, _), one]) if *one == int(1) && inner.is_test() => {
                test.clone()
            }
            (Op::Test(Relation::Equal), [a @ Symbol::Value(value), b])
                if a == b && !self.graph.kind(*value).is_float() =>
            {
                int(1)
            }
            (Op::InstanceOf(class), &[Symbol::Object(id)]) if self.objects[id].unless_virtual.is_none() => {
                int(self.graph.host.is_subtype(self.objects[id].shape.class, class).into())
            }
            (Op::InstanceOf(class), &[Symbol::Constant(Constant::Object(object))]) => {
                int(self.graph.host.is_subtype(self.graph.host.class_of(object), class).into())
            }
            (Op::Load(location), [real]) if let Some(content) = self.copied_cell(real, location, seen) => {
                self.simplify(&content, seen)
            }
            _ => self.apply(op, operands),
        }
    }

    /// The copy that a lazy object has of a constant field of the object that it has turned out to be.
    fn copied_cell(&self, real: &Symbol, location: Location, seen: &mut Seen) -> Option<Symbol> {
        let mut ids = (0..self.objects.len()).filter(|&id| match &self.objects[id].unless_virtual {
            Some([flag, it]) => it == real && self.simplify(flag, seen) == int(0),
            None => false,
        });
        ids.find_map(|id| self.constant_cell(&Symbol::Object(id), location))
    }

    /// The value of an int that is below `count`. If that is open, this run takes one of them.
    pub fn choose(&mut self, int: &Symbol, count: u32) -> i32 {
        let open = match self.simplest(int) {
            Symbol::Constant(Constant::Int(number)) => return number,
            open => open,
        };
        let made = self.assumed.len();
        self.choices.extend((made == self.choices.len()).then_some((0, count)));
        *self.assumed.entry(open).or_insert(self.choices[made].0 as i32)
    }

    /// As `simplest`, once it is settled whether a lazy object is virtual.
    pub fn settle(&mut self, symbol: &Symbol) -> Symbol {
        let symbol = self.simplest(symbol);
        if let Symbol::Object(id) = symbol
            && let Some([flag, real]) = self.objects[id].unless_virtual.clone()
            && self.choose(&flag, 2) == 0
        {
            return self.settle(&real);
        }
        symbol
    }

    /// The index of a symbol's object, if only one graph has that.
    pub fn private(&mut self, symbol: &Symbol) -> Option<usize> {
        match self.settle(symbol) {
            Symbol::Object(id) if !self.objects[id].is_shared => Some(id),
            _ => None,
        }
    }

    /// What an object is known to hold in a constant field, wherever it is.
    pub fn constant_cell(&self, object: &Symbol, location: Location) -> Option<Symbol> {
        let &Symbol::Object(id) = object else { return None };
        let cell = self.objects[id].cells.iter().find(|cell| cell.0 == location && self.is_constant(location));
        cell.map(|(_, content)| content.clone())
    }
}
