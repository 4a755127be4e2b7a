//! What cells are known to hold at one point.

use crate::analysis::alias::{Address, Aliases};
use crate::analysis::cell_map::{CellMap, Fact, Key};
use crate::analysis::trie::Trie;
use crate::bytecode::Storage;
use crate::ir::{Block, Graph, Location, Math, Op, Value, Values};

#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    /// This value. For a byte, a char or a short it still has to be truncated.
    Value(Value),
    /// What a phi in `block` would hold. If one predecessor would have to load the cell, `reload_frequency` is how
    /// often that runs.
    Merged { block: Block, reload_frequency: Option<f32> },
}

impl Content {
    /// What a cell holds after a store of `value`. A truncation that the store does anyway is stripped, so that equal
    /// contents look equal.
    pub fn stored(graph: &Graph, storage: Storage, mut value: Value) -> Self {
        while matches!(graph.def(value).op, Op::Math(Math::Truncate(kept)) if kept.size() >= storage.size()) {
            value = graph.def(value).args[0];
        }
        Self::Value(value)
    }

    /// How often a load would run to supply the content, if one is needed.
    pub fn reload_frequency(self) -> Option<f32> {
        match self {
            Self::Value(_) => None,
            Self::Merged { reload_frequency, .. } => reload_frequency,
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
    /// The operands of the access, whose names prove its checks. The index is left out if some path to here has not
    /// checked it.
    pub operands: Values,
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

    /// Whether this is an array's *default*: an entry without an index, which says that a new array holds zero wherever
    /// no other entry may apply.
    pub fn is_default(&self) -> bool {
        matches!(self.address.location, Location::Element(_)) && self.address.index.is_none()
    }

    /// Whether its bounds have been checked on every path, so that loading it again is safe.
    pub fn is_checked(&self) -> bool {
        self.operands.len() == self.address.location.operand_count()
    }
}

impl Fact for Cell {
    fn address(&self) -> Address {
        self.address
    }
}

#[derive(Clone, Default)]
pub struct Cells(pub CellMap<Cell>);

impl Cells {
    /// The entry for a cell, or else its array's default if no entry with another value may alias it.
    pub fn find(&self, graph: &Graph, aliases: &Aliases, address: Address) -> Option<Cell> {
        let key = Key::new(graph, aliases, address);
        if let Some(cell) = self.0.get(key) {
            return Some(cell.clone());
        }
        let default = self.0.get(default_key(graph, aliases, address)?)?;
        let is_harmless = |cell: &Cell| cell.address.object != address.object || cell.content == default.content;
        let is_untouched = self.0.overlapping(graph, aliases, key)?.into_iter().all(is_harmless);
        is_untouched.then(|| Cell { address, ..default.clone() })
    }

    pub fn insert(&mut self, graph: &Graph, aliases: &Aliases, cell: Cell) {
        self.0.insert(Key::new(graph, aliases, cell.address), cell);
    }

    /// Updates or removes each entry that may alias `address`, as `new_content` says. An array that loses an entry
    /// loses its default too. If there are too many to visit, the whole family is forgotten.
    pub fn revise(
        &mut self,
        graph: &Graph,
        aliases: &Aliases,
        address: Address,
        mut new_content: impl FnMut(&Cell) -> Option<Content>,
    ) {
        let Some(overlapping) = self.0.overlapping(graph, aliases, Key::new(graph, aliases, address)) else {
            return self.0.remove_family(address.location);
        };
        let revised = overlapping.into_iter().map(|cell| (cell, new_content(cell)));
        let changed = revised.filter(|&(cell, content)| content != Some(cell.content));
        for (cell, content) in changed.map(|(cell, content)| (cell.clone(), content)).collect::<Vec<_>>() {
            match content {
                Some(content) => self.insert(graph, aliases, Cell { content, ..cell }),
                None => {
                    self.0.remove(Key::new(graph, aliases, cell.address));
                    self.drop_default(graph, aliases, cell.address);
                }
            }
        }
    }

    /// Forgets that the rest of an element's array holds zero.
    pub fn drop_default(&mut self, graph: &Graph, aliases: &Aliases, element: Address) {
        if let Some(key) = default_key(graph, aliases, element) {
            self.0.remove(key);
        }
    }
}

/// Where the default of an element's array is kept.
fn default_key(graph: &Graph, aliases: &Aliases, element: Address) -> Option<Key> {
    element.index.map(|_| Key::new(graph, aliases, Address { index: None, ..element }))
}

#[derive(Clone, Default)]
pub struct Knowledge {
    /// The cells that a call may change.
    pub mutable: Cells,
    /// Constant fields, and the cells of private objects.
    pub stable: Cells,
    /// The classes that need no more checks.
    pub initialized: Trie<()>,
}

impl Knowledge {
    pub fn find(&self, graph: &Graph, aliases: &Aliases, address: Address) -> Option<Cell> {
        let part = if aliases.is_stable(graph, address) { &self.stable } else { &self.mutable };
        part.find(graph, aliases, address)
    }

    fn part_mut(&mut self, graph: &Graph, aliases: &Aliases, address: Address) -> &mut Cells {
        if aliases.is_stable(graph, address) { &mut self.stable } else { &mut self.mutable }
    }

    /// Notes what a cell was seen to hold.
    pub fn learn(&mut self, graph: &Graph, aliases: &Aliases, cell: Cell) {
        self.part_mut(graph, aliases, cell.address).insert(graph, aliases, cell);
    }

    /// Notes a store. An entry that may alias it survives if it holds the same value, since it is right either way.
    pub fn write(&mut self, graph: &Graph, aliases: &Aliases, written: Cell) {
        let address = written.address;
        let part = self.part_mut(graph, aliases, address);
        part.revise(graph, aliases, address, |cell| {
            let is_superseded = cell.address == address || cell.is_default() && cell.address.object == address.object;
            (is_superseded || cell.content.is_same_value(written.content, graph)).then_some(cell.content)
        });
        part.insert(graph, aliases, written);
    }

    /// Notes a write of something unknown.
    pub fn forget(&mut self, graph: &Graph, aliases: &Aliases, written: Address) {
        self.part_mut(graph, aliases, written).revise(graph, aliases, written, |_| None);
    }
}
