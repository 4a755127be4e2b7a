//! Removes stores that are overwritten on every path before anything can read them.
//!
//! One backward walk keeps, for each block, the cells that are about to be overwritten. Nothing is
//! carried backward around a loop, so all addresses belong to one iteration.

use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use crate::ir::{Block, Cfg, Graph, Heap, Location, Op, PendingStore, Value};
use crate::opt::Unit;
use crate::opt::alias::{Address, Aliases, family, family_count};
use crate::opt::trie::Trie;
use crate::report::Recorder;

/// How many exits may have to perform one removed store.
const MOST_EXITS: usize = 4;
/// How many cells of one family are tracked.
const MOST_CELLS: usize = 96;

#[derive(Clone)]
struct Overwritten {
    address: Address,
    /// The instructions that can deoptimize before the cell is overwritten.
    exits: SmallVec<[Value; MOST_EXITS]>,
}

type Cells = Trie<Vec<Overwritten>>;

pub fn run(unit: &mut Unit) -> bool {
    let (graph, recorder) = (&mut unit.graph, &mut unit.recorder);
    let cfg = Cfg::without_dominators(graph);
    let aliases = Aliases::new(graph, &cfg);
    let mut walk = Walk { graph, recorder, aliases, changed: false };
    let nothing = Cells::new(family_count(walk.graph));
    let mut at_start = SecondaryMap::with_default(nothing.clone());
    for &block in cfg.order.iter().rev() {
        let ahead = walk.graph[block].end.targets.iter().map(|&target| at_start[target].clone());
        let mut cells = ahead.reduce(|a, b| a.merge(&b, |a, b| common(a?, b?))).unwrap_or_else(|| nothing.clone());
        for inst in walk.graph[block].insts.clone().into_iter().rev() {
            walk.visit(&mut cells, inst);
        }
        // An exit below a merge is also reached by paths that lack a store above it.
        at_start[block] = if cfg.preds(block).len() > 1 { keep(&cells, |cell| cell.exits.is_empty()) } else { cells };
    }
    walk.remove_unread(&cfg.order);
    walk.changed
}

fn common(a: &[Overwritten], b: &[Overwritten]) -> Option<Vec<Overwritten>> {
    let in_both = a.iter().filter_map(|cell| {
        let other = b.iter().find(|other| other.address == cell.address)?;
        let exits: SmallVec<_> = cell.exits.iter().chain(&other.exits).copied().collect();
        (exits.len() <= MOST_EXITS).then_some(Overwritten { address: cell.address, exits })
    });
    Some(in_both.collect::<Vec<_>>()).filter(|cells| !cells.is_empty())
}

fn keep(cells: &Cells, mut update: impl FnMut(&mut Overwritten) -> bool) -> Cells {
    cells.filter_map(|family| {
        let mut family = family.clone();
        family.retain_mut(&mut update);
        (!family.is_empty()).then_some(family)
    })
}

struct Walk<'a, 'h> {
    graph: &'a mut Graph<'h>,
    recorder: &'a mut Recorder,
    aliases: Aliases,
    changed: bool,
}

impl Walk<'_, '_> {
    fn visit(&mut self, cells: &mut Cells, inst: Value) {
        let effects = self.graph.effects(inst);
        if effects.observes_all() {
            cells.clear();
        } else if let Some(state) = &self.graph[inst].state {
            // Stores that are pending already would have to be ordered against new ones.
            let has_pending =
                |cell: &Overwritten| state.pending.iter().any(|store| store.location == cell.address.location);
            *cells = keep(cells, |cell| {
                cell.exits.push(inst);
                cell.exits.len() <= MOST_EXITS && !has_pending(cell)
            });
        }
        let args = &self.graph[inst].args;
        match (effects.reads, effects.writes) {
            (Heap::Cell(location), _) => {
                let read = Address::new(self.graph, location, args);
                self.forget(cells, read, |_| true);
            }
            (Heap::Family(location), _) => cells.set(family(location), None),
            (_, Heap::Cell(location)) if !effects.releases => self.store(cells, inst, location),
            _ => {}
        }
    }

    fn forget(&self, cells: &mut Cells, touched: Address, applies: impl Fn(&Overwritten) -> bool) {
        if let Some(mut family_cells) = cells.get(family(touched.location)).cloned() {
            family_cells.retain(|cell| !(applies(cell) && self.aliases.may_overlap(self.graph, cell.address, touched)));
            cells.set(family(touched.location), Some(family_cells));
        }
    }

    fn store(&mut self, cells: &mut Cells, store: Value, location: Location) {
        let (key, address) = (family(location), Address::new(self.graph, location, &self.graph[store].args));
        if let Some(cell) = cells.get(key).into_iter().flatten().find(|cell| cell.address == address) {
            let pending =
                PendingStore { location, operands: self.graph[store].args.clone(), is_due: self.graph.int(1) };
            for &exit in &cell.exits {
                self.graph[exit].state.as_mut().expect("an exit has a state").pending.insert(0, pending.clone());
            }
            self.recorder.fired(if cell.exits.is_empty() { "lse.dead-store" } else { "lse.pending-store" });
            self.graph.remove(store);
            self.changed = true;
        }
        // An earlier store that an exit performed would land on top of this one.
        self.forget(cells, address, |cell| cell.address == address || !cell.exits.is_empty());
        let mut family_cells = cells.get(key).cloned().unwrap_or_default();
        family_cells.insert(0, Overwritten { address, exits: SmallVec::new() });
        family_cells.truncate(MOST_CELLS);
        cells.set(key, Some(family_cells));
    }

    /// Removes the stores to private objects that no load and no frame state looks into.
    fn remove_unread(&mut self, blocks: &[Block]) {
        let graph = &mut *self.graph;
        let insts: Vec<_> = blocks.iter().flat_map(|&block| graph[block].insts.iter().copied()).collect();
        let mut is_read = EntitySet::new();
        for &inst in &insts {
            let loaded = graph[inst].args.first().copied().filter(|_| matches!(graph[inst].op, Op::Load(_)));
            is_read.extend(
                graph[inst].state.iter().flat_map(|state| state.values()).chain(loaded).map(|value| graph.root(value)),
            );
        }
        for inst in insts {
            if let Op::Store(Location::Field(_) | Location::Element(_)) = graph[inst].op
                && let object = graph.root(graph[inst].args[0])
                && self.aliases.is_private(graph, object)
                && !is_read.contains(object)
                && !graph.effects(inst).releases
            {
                graph.remove(inst);
                self.recorder.fired("lse.unread-store");
                self.changed = true;
            }
        }
    }
}
