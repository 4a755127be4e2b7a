//! Dead store elimination: removes a store whose cell is overwritten on every path before anything can read it.
//!
//! A guard between the two stores does not keep the first. It becomes a *pending store* of the guard's frame state,
//! which the exit performs:
//!
//! ```text
//! store p.x, 1                  guard t {.. | pending p.x, 1}
//! guard t {..}            =>    store p.x, 2
//! store p.x, 2
//! ```
//!
//! One backward walk keeps, for each block, the cells that are about to be overwritten. Nothing is carried backward
//! around a loop, so all addresses belong to one iteration. A loop that cannot read a cell is stepped over as a whole.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::unread;
use crate::analysis::alias::{Address, Aliases};
use crate::analysis::cell_map::{CellMap, Fact, Key};
use crate::analysis::{Loop, Loops};
use crate::ir::{Block, Graph, Heap, Location, Op, PendingStore, Value};
use crate::opt::Unit;
use crate::trace::{Event, Trace};

/// How many exits may have to perform one removed store.
const MOST_EXITS: usize = 4;

#[derive(Clone)]
struct Overwritten {
    address: Address,
    /// The instructions that can deoptimize before the cell is overwritten.
    exits: SmallVec<[Value; MOST_EXITS]>,
}

impl Fact for Overwritten {
    fn address(&self) -> Address {
        self.address
    }
}

/// The cells that are about to be overwritten.
#[derive(Clone, Default)]
struct Cells {
    map: CellMap<Overwritten>,
    /// Some cell may have exits.
    has_exits: bool,
}

impl Cells {
    fn common(self, other: Self) -> Self {
        let map = self.map.merge(&other.map, |[a, b]| {
            let (cell, other) = a.zip(b).filter(|(a, b)| a.address == b.address)?;
            let exits: SmallVec<_> = cell.exits.iter().chain(&other.exits).copied().collect();
            (exits.len() <= MOST_EXITS).then_some(Overwritten { address: cell.address, exits })
        });
        Self { map, has_exits: self.has_exits || other.has_exits }
    }

    fn retain(&mut self, mut keep: impl FnMut(&mut Overwritten) -> bool) {
        self.map = self.map.filter_map(|cell| {
            let mut cell = cell.clone();
            keep(&mut cell).then_some(cell)
        });
    }

    /// The cells as the predecessors of a merge see them. Those with exits are dropped: other paths reach such an exit
    /// too, and must not perform this path's store.
    fn above_merge(mut self) -> Self {
        if std::mem::take(&mut self.has_exits) {
            self.retain(|cell| cell.exits.is_empty());
        }
        self
    }
}

pub fn run(unit: &mut Unit) -> bool {
    let (cfg, loops, graph, trace) = (unit.cfg(), unit.loops(), &mut unit.graph, &mut unit.trace);
    let aliases = Aliases::new(graph, &cfg);
    let loop_at: FxHashMap<_, _> = loops.all.iter().map(|lp| (lp.header, lp)).collect();
    let changed = unread::remove(graph, &cfg, &aliases, trace);
    let mut walk = Walk { graph, trace, aliases, at_start: SecondaryMap::new(), changed };
    for &block in cfg.order.iter().rev() {
        let mut cells = walk.ahead_of(walk.graph[block].end.targets.iter().copied());
        for inst in walk.graph[block].insts.clone().into_iter().rev() {
            walk.visit(&mut cells, inst);
        }
        if cfg.preds(block).len() > 1 {
            cells = cells.above_merge();
        }
        if let Some(lp) = loop_at.get(&block) {
            let inside = std::mem::replace(&mut cells.map, walk.beyond_loop(&loops, lp).map);
            cells.map.insert_all(&inside);
        }
        walk.at_start[block] = cells;
    }
    unit.may_have_same_value_stores |= walk.changed;
    walk.changed
}

struct Walk<'a, 'h> {
    graph: &'a mut Graph<'h>,
    trace: &'a mut Trace,
    aliases: Aliases,
    /// Empty for the blocks that the walk has not reached.
    at_start: SecondaryMap<Block, Cells>,
    changed: bool,
}

impl Walk<'_, '_> {
    /// The cells that are overwritten whichever of the blocks runs next.
    fn ahead_of(&self, blocks: impl Iterator<Item = Block>) -> Cells {
        blocks.map(|block| self.at_start[block].clone()).reduce(Cells::common).unwrap_or_default()
    }

    /// The cells that are overwritten after a loop, and that nothing in it can read.
    fn beyond_loop(&self, loops: &Loops, lp: &Loop) -> Cells {
        let targets = lp.blocks.iter().flat_map(|&block| self.graph[block].end.targets.iter().copied());
        let mut cells = self.ahead_of(targets.filter(|&target| !loops.contains(lp, target))).above_merge();
        for &inst in lp.blocks.iter().flat_map(|&block| &self.graph[block].insts) {
            self.allow_for_reads(&mut cells, inst);
            if self.graph[inst].state.is_some() {
                cells.map.clear();
            }
        }
        cells
    }

    fn allow_for_reads(&self, cells: &mut Cells, inst: Value) {
        let effects = self.graph.effects(inst);
        match effects.reads {
            _ if effects.observes_all() => cells.map.clear(),
            Heap::Cell(location) => {
                self.forget(cells, Address::new(self.graph, location, &self.graph[inst].args), |_| true);
            }
            Heap::Family(location) => cells.map.remove_family(location),
            Heap::Nothing | Heap::Everything => {}
        }
    }

    fn visit(&mut self, cells: &mut Cells, inst: Value) {
        self.allow_for_reads(cells, inst);
        if let Some(state) = &self.graph[inst].state {
            cells.has_exits = true;
            cells.retain(|cell| {
                cell.exits.push(inst);
                // Stores that are pending already would have to be ordered against new ones.
                let has_pending = state.pending.iter().any(|store| store.location == cell.address.location);
                cell.exits.len() <= MOST_EXITS && !has_pending
            });
        }
        if let Op::Store(location) = self.graph[inst].op
            && !self.graph.effects(inst).releases
        {
            self.store(cells, inst, location);
        }
    }

    fn key(&self, address: Address) -> Key {
        Key::new(self.graph, &self.aliases, address)
    }

    fn forget(&self, cells: &mut Cells, touched: Address, applies: impl Fn(&Overwritten) -> bool) {
        let Some(overlapping) = cells.map.overlapping(self.graph, &self.aliases, self.key(touched)) else {
            return cells.map.remove_family(touched.location);
        };
        let lost: Vec<_> = overlapping.into_iter().filter(|cell| applies(cell)).map(|cell| cell.address).collect();
        lost.into_iter().for_each(|address| cells.map.remove(self.key(address)));
    }

    fn store(&mut self, cells: &mut Cells, store: Value, location: Location) {
        let address = Address::new(self.graph, location, &self.graph[store].args);
        let key = self.key(address);
        if let Some(cell) = cells.map.get(key) {
            let pending =
                PendingStore { location, operands: self.graph[store].args.clone(), is_due: self.graph.int(1) };
            for &exit in &cell.exits {
                self.graph[exit].state.as_mut().expect("an exit has a state").pending.insert(0, pending.clone());
            }
            self.graph.remove(store);
            self.trace.count(if cell.exits.is_empty() { Event::LseDeadStore } else { Event::LsePendingStore });
            self.changed = true;
        }
        // An earlier store that may alias this one must not become pending at a later exit, where it would overwrite
        // this one.
        if cells.has_exits {
            self.forget(cells, address, |cell| !cell.exits.is_empty());
        }
        cells.map.insert(key, Overwritten { address, exits: SmallVec::new() });
    }
}
