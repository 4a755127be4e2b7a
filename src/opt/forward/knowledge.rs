//! What cells are known to hold at one point.

use crate::bytecode::Storage;
use crate::ir::{Block, Graph, Location, Math, Op, Operands, Value};
use crate::opt::alias::{Address, Aliases, family, family_count};
use crate::opt::trie::Trie;

/// How many cells of one family are remembered. Families are not limited.
pub const MOST_CELLS: usize = 96;

#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    /// Not yet narrowed to the cell's storage.
    Value(Value),
    /// A phi in `block` would hold it. If one edge lacks the value, `missing` is how often that runs.
    Merged { block: Block, missing: Option<f32> },
}

impl Content {
    /// What a cell holds after a store. A truncation that the cell repeats makes no difference.
    pub fn stored(graph: &Graph, storage: Storage, mut value: Value) -> Self {
        while matches!(graph.def(value).op, Op::Math(Math::Truncate(kept)) if kept.size() >= storage.size()) {
            value = graph.def(value).args[0];
        }
        Self::Value(value)
    }

    pub fn missing(self) -> Option<f32> {
        match self {
            Self::Value(_) => None,
            Self::Merged { missing, .. } => missing,
        }
    }

    /// Whether both are one value, under whatever names.
    pub fn is_same_value(self, other: Self, graph: &Graph) -> bool {
        matches!((self, other), (Self::Value(a), Self::Value(b)) if graph.root(a) == graph.root(b))
    }
}

#[derive(Clone)]
pub struct Cell {
    pub address: Address,
    /// The names under which it was accessed. An index is missing if some path here has not checked it.
    pub operands: Operands,
    pub content: Content,
}

impl Cell {
    /// The cell of an access, holding the value that was loaded or stored.
    pub fn accessed(graph: &Graph, location: Location, operands: &[Value], value: Value) -> Self {
        Self {
            address: Address::new(graph, location, operands),
            operands: operands[..location.operand_count()].into(),
            content: Content::stored(graph, graph.storage(location), value),
        }
    }

    /// The cell that an instruction writes, if it is a store.
    pub fn stored_by(graph: &Graph, inst: Value) -> Option<Self> {
        let (Op::Store(location), args) = (graph[inst].op, &graph[inst].args) else { return None };
        Some(Self::accessed(graph, location, args, args[location.operand_count()]))
    }

    /// It says that a new array holds zero, wherever no other cell of that array is listed.
    pub fn is_default(&self) -> bool {
        matches!(self.address.location, Location::Element(_)) && self.address.index.is_none()
    }

    /// Whether it certainly exists, so that loading it again is safe.
    pub fn is_checked(&self) -> bool {
        self.operands.len() == self.address.location.operand_count()
    }
}

/// The known cells of one family, oldest first.
#[derive(Clone, Default)]
pub struct Cells(pub Vec<Cell>);

impl Cells {
    pub fn find(&self, graph: &Graph, aliases: &Aliases, address: Address) -> Option<Cell> {
        if let Some(cell) = self.0.iter().find(|cell| cell.address == address) {
            return Some(cell.clone());
        }
        let mut of_object = self.0.iter().filter(|cell| cell.address.object == address.object);
        let default = of_object.clone().find(|cell| cell.is_default())?;
        let is_untouched =
            of_object.all(|cell| cell.content == default.content || !aliases.may_overlap(graph, cell.address, address));
        is_untouched.then(|| Cell { address, ..default.clone() })
    }

    /// An array that loses a cell loses its default too.
    pub fn retain(&mut self, mut keep: impl FnMut(&mut Cell) -> bool) {
        let mut touched = Vec::new();
        self.0.retain_mut(|cell| {
            let is_kept = keep(cell);
            touched.extend(cell.address.object.filter(|_| !is_kept));
            is_kept
        });
        self.drop_defaults(&touched);
    }

    pub fn drop_defaults(&mut self, arrays: &[Value]) {
        self.0.retain(|cell| !(cell.is_default() && cell.address.object.is_some_and(|array| arrays.contains(&array))));
    }

    pub fn unless_empty(self) -> Option<Self> {
        (!self.0.is_empty()).then_some(self)
    }
}

#[derive(Clone)]
pub struct Knowledge {
    /// The cells that a call may change, by family.
    pub mutable: Trie<Cells>,
    /// Constant fields, and the cells of private objects.
    pub stable: Trie<Cells>,
    /// The classes that need no more checks.
    pub initialized: Trie<()>,
}

impl Knowledge {
    pub fn new(graph: &Graph, classes: usize) -> Self {
        let nothing = Trie::new(family_count(graph));
        Self { mutable: nothing.clone(), stable: nothing, initialized: Trie::new(classes) }
    }

    pub fn find(&self, graph: &Graph, aliases: &Aliases, address: Address) -> Option<Cell> {
        let part = if is_stable(graph, aliases, address) { &self.stable } else { &self.mutable };
        part.get(family(address.location))?.find(graph, aliases, address)
    }

    fn update(&mut self, graph: &Graph, aliases: &Aliases, address: Address, change: impl FnOnce(&mut Cells)) {
        let part = if is_stable(graph, aliases, address) { &mut self.stable } else { &mut self.mutable };
        let mut cells = part.get(family(address.location)).cloned().unwrap_or_default();
        change(&mut cells);
        part.set(family(address.location), cells.unless_empty());
    }

    /// Notes what a cell was seen to hold.
    pub fn learn(&mut self, graph: &Graph, aliases: &Aliases, cell: Cell) {
        self.update(graph, aliases, cell.address, |cells| {
            cells.0.retain(|old| old.address != cell.address);
            cells.0.push(cell);
            if cells.0.len() > MOST_CELLS {
                let oldest = cells.0[0].address;
                cells.retain(|cell| cell.address != oldest);
            }
        });
    }

    /// Notes a store. A cell that holds the same value keeps it, whether or not it is the one written.
    pub fn write(&mut self, graph: &Graph, aliases: &Aliases, written: Cell) {
        let address = written.address;
        self.update(graph, aliases, address, |cells| {
            cells.retain(|cell| {
                let is_superseded =
                    cell.address == address || cell.is_default() && cell.address.object == address.object;
                is_superseded
                    || cell.content.is_same_value(written.content, graph)
                    || !aliases.may_overlap(graph, cell.address, address)
            });
        });
        self.learn(graph, aliases, written);
    }

    /// Notes a write of something unknown.
    pub fn forget(&mut self, graph: &Graph, aliases: &Aliases, written: Address) {
        self.update(graph, aliases, written, |cells| {
            cells.retain(|cell| !aliases.may_overlap(graph, cell.address, written));
        });
    }
}

fn is_stable(graph: &Graph, aliases: &Aliases, address: Address) -> bool {
    graph.field_at(address.location).is_some_and(|field| field.is_constant)
        || address.object.is_some_and(|object| aliases.is_private(graph, object))
}
