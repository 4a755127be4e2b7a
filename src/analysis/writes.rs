//! The writes of a loop, indexed by cell. Hoisting and load forwarding ask it what the loop may change.

use smallvec::SmallVec;

use super::alias::{Address, Aliases, written_cells};
use super::cell_map::{CellMap, Fact, Key};
use crate::ir::{Block, Graph, Value};

/// An instruction that writes a cell, or any elements of an array.
pub struct Write {
    pub address: Address,
    pub inst: Value,
    pub block: Block,
}

/// A cell that is written, and the index of its group.
impl Fact for (Address, usize) {
    fn address(&self) -> Address {
        self.0
    }
}

#[derive(Default)]
pub struct Writes {
    /// One group for each cell that is written.
    pub groups: Vec<SmallVec<[Write; 1]>>,
    /// The instructions after which any mutable cell may have changed.
    pub clobbers: Vec<(Value, Block)>,
    cells: CellMap<(Address, usize)>,
}

impl Writes {
    pub fn in_blocks(graph: &Graph, aliases: &Aliases, blocks: &[Block]) -> Self {
        let mut writes = Self::default();
        for &block in blocks {
            for &inst in &graph[block].insts {
                let effects = graph.effects(inst);
                writes.clobbers.extend(effects.clobbers_all().then_some((inst, block)));
                for address in written_cells(graph, inst, effects.writes) {
                    writes.add(Key::new(graph, aliases, address), Write { address, inst, block });
                }
            }
        }
        writes
    }

    fn add(&mut self, key: Key, write: Write) {
        match self.cells.get_by_any_name(key) {
            Some(&(_, group)) => self.groups[group].push(write),
            None => {
                self.cells.insert(key, (write.address, self.groups.len()));
                self.groups.push([write].into());
            }
        }
    }

    /// The writes that may touch a cell, or `None` if finding them takes too long.
    pub fn touching(
        &self,
        graph: &Graph,
        aliases: &Aliases,
        address: Address,
    ) -> Option<impl Iterator<Item = &Write> + Clone + use<'_>> {
        let cells = self.cells.overlapping(graph, aliases, Key::new(graph, aliases, address))?;
        Some(cells.into_iter().flat_map(|&(_, group)| &self.groups[group]))
    }
}
