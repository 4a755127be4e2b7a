//! Store sinking: a cell that a loop updates is kept in a register, and stored once at each way out.
//!
//! ```text
//! loop(s): if done then exit           loop(s, stored): if done then exit
//!   store p.sum, s + i           =>      jump loop(s + i, 1)
//!   jump loop(s + i)                   exit: if stored { store p.sum, s }
//! exit:
//! ```
//!
//! Load forwarding has already replaced the cell's loads with phis. If nothing else in the loop can touch the cell, and
//! the loop neither calls nor synchronizes, nothing can tell when the stores happen. The frame states in the loop get a
//! pending store.
//!
//! A path that stored nothing must still store nothing, since that could undo another thread's write. So a flag goes
//! along with the value, unless the cell was written just before the loop.

use std::cell::OnceCell;

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashSet;

use crate::analysis::alias::{Address, Aliases};
use crate::analysis::{Cfg, Frontiers, Loop, Loops};
use crate::ir::{Block, Graph, Heap, Kind, Op, PendingStore, Pos, Terminator, Value, Values};
use crate::opt::Unit;
use crate::opt::tools::variable::Variable;
use crate::trace::Event;

/// How many cells one loop keeps in registers.
const MOST_CELLS: usize = 6;
/// The stores must run this often for each entry of the loop.
const FEWEST_STORES: f32 = 2.0;

pub fn run(unit: &mut Unit) -> bool {
    let (cfg, loops, graph) = (unit.cfg(), unit.loops(), &mut unit.graph);
    let (aliases, homes) = (Aliases::new(graph, &cfg), cfg.homes(graph));
    let sinker = Sinker { cfg: &cfg, loops: &loops, aliases, homes, frontiers: OnceCell::new() };
    let (mut edited, mut delayed) = (EntitySet::new(), Vec::new());
    for lp in &loops.all {
        let Some((entry, _)) = loops.entry_and_latch(&cfg, lp) else { continue };
        // A loop around an edited one, or right after it, is left for the next run.
        if lp.blocks.iter().chain([&entry]).any(|&block| edited.contains(block)) {
            continue;
        }
        let targets = lp.blocks.iter().flat_map(|&block| graph[block].end.targets.iter().copied());
        let exits: Vec<_> = targets.filter(|&target| !loops.contains(lp, target)).collect();
        for store in sinker.candidates(graph, lp, entry).into_iter().filter(|_| !exits.is_empty()) {
            delayed.extend(sinker.sink(graph, lp, entry, &exits, store));
            edited.extend(exits.iter().copied().chain([lp.header]));
            unit.trace.count(Event::LseSunkStore);
        }
    }
    let changed = !delayed.is_empty();
    delayed.into_iter().for_each(|(exit, store, pos)| store_at_start(graph, exit, store, pos));
    changed
}

struct Sinker<'a> {
    cfg: &'a Cfg,
    loops: &'a Loops,
    aliases: Aliases,
    homes: SecondaryMap<Value, Block>,
    frontiers: OnceCell<Frontiers>,
}

fn stored_cell(graph: &Graph, inst: Value) -> Option<Address> {
    let Op::Store(location) = graph[inst].op else { return None };
    Some(Address::new(graph, location, &graph[inst].args))
}

impl Sinker<'_> {
    /// One store for each cell that can be sunk.
    fn candidates(&self, graph: &Graph, lp: &Loop, entry: Block) -> Vec<Value> {
        let mut accesses = Vec::new();
        for &block in &lp.blocks {
            for &inst in &graph[block].insts {
                let effects = graph.effects(inst);
                match (effects.reads, effects.writes) {
                    _ if effects.observes_all() || effects.clobbers_all() => return Vec::new(),
                    (Heap::Family(_), _) => return Vec::new(),
                    (Heap::Cell(location), _) | (_, Heap::Cell(location)) => {
                        accesses.push((inst, block, Address::new(graph, location, &graph[inst].args)))
                    }
                    _ => {}
                }
            }
        }
        let mut tried = FxHashSet::default();
        let is_invariant =
            |address: &Address| address.values().all(|value| !self.loops.contains(lp, self.homes[value]));
        let stores =
            accesses.iter().filter(|(inst, _, address)| stored_cell(graph, *inst).is_some() && is_invariant(address));
        let distinct = stores.filter(|&&(_, _, address)| tried.insert(address)).take(4 * MOST_CELLS);
        let sinkable = distinct.filter(|&&(_, _, address)| {
            let touching = || accesses.iter().filter(|(_, _, other)| self.aliases.may_overlap(graph, address, *other));
            let runs: f32 = touching().map(|&(_, block, _)| self.loops.frequency[block]).sum();
            touching().all(|&(inst, ..)| stored_cell(graph, inst) == Some(address))
                && runs >= FEWEST_STORES * self.loops.frequency[entry]
        });
        sinkable.map(|&(store, ..)| store).take(MOST_CELLS).collect()
    }

    /// The value that the preheader stores to the cell, if it does. That store is removed too, unless something after
    /// it may read the cell or deoptimize.
    fn take_earlier_store(&self, graph: &mut Graph, entry: Block, address: Address) -> Option<Value> {
        let mut is_seen = false;
        for inst in graph[entry].insts.clone().into_iter().rev() {
            let effects = graph.effects(inst);
            if effects.observes_all() || effects.clobbers_all() || matches!(effects.writes, Heap::Family(_)) {
                return None;
            }
            match stored_cell(graph, inst) {
                Some(written) if written == address => {
                    let value = graph[inst].args.last().copied();
                    if !is_seen {
                        graph.remove(inst);
                    }
                    return value;
                }
                Some(written) if self.aliases.may_overlap(graph, written, address) => return None,
                _ => is_seen |= graph[inst].state.is_some() || effects.reads == Heap::Cell(address.location),
            }
        }
        None
    }

    /// Removes the stores to one cell, and gives the stores that the exit blocks must start with.
    fn sink(
        &self,
        graph: &mut Graph,
        lp: &Loop,
        entry: Block,
        exits: &[Block],
        sample: Value,
    ) -> Vec<(Block, PendingStore, Pos)> {
        let (address, pos) = (stored_cell(graph, sample).expect("a candidate is a store"), graph[sample].pos);
        let (location, kind) = (address.location, Kind::from(graph.storage(address.location)));
        let (no, yes) = (graph.int(0), graph.int(1));
        let earlier = self.take_earlier_store(graph, entry, address);
        let mut values = vec![(entry, earlier.unwrap_or_else(|| graph.constant(kind.zero())))];
        let mut flags = vec![(entry, if earlier.is_some() { yes } else { no })];
        for &block in &lp.blocks {
            for &store in graph[block].insts.iter().filter(|&&inst| stored_cell(graph, inst) == Some(address)) {
                values.push((block, graph[store].args[location.operand_count()]));
                flags.push((block, yes));
            }
        }
        let frontiers = self.frontiers.get_or_init(|| Frontiers::new(graph, self.cfg));
        let mut value = Variable::new(self.cfg, frontiers, kind.into(), values);
        let mut is_due = Variable::new(self.cfg, frontiers, Kind::Int.into(), flags);
        let pending = |value: Value, is_due: Value| PendingStore {
            location,
            operands: address.values().chain([value]).collect::<Values>(),
            is_due,
        };
        let mut at_start = |graph: &mut Graph, block| pending(value.read(graph, block), is_due.read(graph, block));
        for &block in &lp.blocks {
            let mut current = at_start(graph, block);
            for inst in graph[block].insts.clone() {
                if stored_cell(graph, inst) == Some(address) {
                    current = pending(graph[inst].args[location.operand_count()], yes);
                    graph.remove(inst);
                } else if let Some(state) = &mut graph[inst].state {
                    state.pending.insert(0, current.clone());
                }
            }
        }
        exits.iter().map(|&exit| (exit, at_start(graph, exit), pos)).collect()
    }
}

fn store_at_start(graph: &mut Graph, block: Block, store: PendingStore, pos: Pos) {
    let (rest, due, skipped) = (graph.split_block(block, 0), graph.add_block(), graph.add_block());
    graph[block].end = Terminator::branch(store.is_due, [due, skipped], 0.9, pos);
    graph.append(due, Op::Store(store.location), &store.operands, pos);
    [due, skipped].into_iter().for_each(|arm| graph[arm].end = Terminator::jump(rest, &[], pos));
}
