//! Lock coarsening: keeps a lock from the end of one section to the start of the next.
//!
//! ```text
//! lock p; a; unlock p                    lock p; a
//! if rare then b1 else b2          =>    if rare then b1 else b2
//! b1: ..                                 b1: unlock p; ..
//! b2: lock p; c; unlock p                b2: c; unlock p
//! ```
//!
//! This only rules out the schedules in which another thread gets in between. The *gap* between two sections is short,
//! and has no loop, call or other synchronization, so it cannot wait for that thread. Few sections are merged in a row,
//! so the lock is soon free again.

use cranelift_entity::EntitySet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::balance;
use crate::analysis::{Cfg, Loops};
use crate::ir::{Block, Graph, Op, Transfer, Value};
use crate::opt::Unit;
use crate::trace::Event;

/// The most instructions and blocks in a gap.
const MOST_IN_GAP: usize = 100;
/// The most locks in a row that one run removes.
const MOST_MERGED: u32 = 7;
/// A path that is taken less often than this may leave a gap by an unlock of its own.
const RARE: f32 = 0.15;

/// A connected region that every path enters by releasing one lock.
#[derive(Default)]
struct Gap {
    unlocks: Vec<Value>,
    inside: Vec<Value>,
    /// Paths leave it by taking the lock again, by deoptimizing, or for one of these blocks.
    locks: Vec<Value>,
    side_exits: Vec<Block>,
}

struct Merger<'a, 'h> {
    graph: &'a mut Graph<'h>,
    cfg: &'a Cfg,
    loops: &'a Loops,
    sure: EntitySet<Value>,
    /// For each lock that has been removed, how many had been in the same hold by then.
    merged: FxHashMap<Value, u32>,
}

pub fn run(unit: &mut Unit) -> bool {
    let cfg = unit.cfg();
    let Some(balance) = balance::find(&unit.graph, &cfg) else { return false };
    let (loops, graph) = (unit.loops(), &mut unit.graph);
    let mut in_a_row_at_end = graph.block_table(0);
    let mut merger = Merger { graph, cfg: &cfg, loops: &loops, sure: balance.sure, merged: FxHashMap::default() };
    for &block in &cfg.order {
        let mut in_a_row = cfg.preds(block).iter().map(|&pred| in_a_row_at_end[pred]).max().unwrap_or(0);
        for (index, inst) in merger.graph[block].insts.clone().into_iter().enumerate() {
            in_a_row = in_a_row.max(merger.merged.get(&inst).copied().unwrap_or(0));
            if merger.graph[inst].op == Op::Unlock && !(in_a_row < MOST_MERGED && merger.close(block, index, in_a_row))
            {
                in_a_row = 0;
            }
        }
        in_a_row_at_end[block] = in_a_row;
    }
    merger.merged.keys().for_each(|_| unit.trace.count(Event::LocksMerged));
    !merger.merged.is_empty()
}

impl Merger<'_, '_> {
    /// Removes the unlock at this place, if a gap follows it.
    fn close(&mut self, block: Block, index: usize, in_a_row: u32) -> bool {
        let unlock = &self.graph[self.graph[block].insts[index]];
        let (object, pos) = (self.graph.root(unlock.args[0]), unlock.pos);
        let find = |has_side_exits| self.find_gap(object, (block, index + 1), has_side_exits);
        let Some(gap) = find(false).or_else(|| find(true)) else { return false };
        for inst in gap.inside {
            self.graph[inst].state.iter_mut().for_each(|state| state.holds.push((object, -1)));
        }
        for exit in gap.side_exits {
            let unlock = self.graph.create(Op::Unlock, &[object], pos);
            self.graph[exit].insts.insert(0, unlock);
        }
        self.merged.extend(gap.locks.iter().map(|&lock| (lock, in_a_row + 1)));
        gap.unlocks.into_iter().chain(gap.locks).for_each(|inst| self.graph.remove(inst));
        true
    }

    /// Floods the graph forward up to locks, and backward up to unlocks. A point is a block and the number of its
    /// instructions that have run.
    fn find_gap(&self, object: Value, start: (Block, usize), has_side_exits: bool) -> Option<Gap> {
        let (graph, mut gap) = (&*self.graph, Gap::default());
        let (mut work, mut seen) = (vec![start], FxHashSet::default());
        let is = |op: Op, inst: Value| graph[inst].op == op && graph.root(graph[inst].args[0]) == object;
        while let Some(point @ (block, index)) = work.pop() {
            if !seen.insert(point) {
                continue;
            }
            (seen.len() <= MOST_IN_GAP).then_some(())?;
            let (insts, end) = (&graph[block].insts, &graph[block].end);
            match insts.get(index) {
                Some(&next) if is(Op::Lock, next) => gap.locks.push(next),
                Some(&next) if self.is_quiet(next) => {
                    gap.inside.push(next);
                    work.push((block, index + 1));
                }
                None if !matches!(end.transfer, Transfer::Return | Transfer::Throw) => {
                    for (&target, chance) in end.targets.iter().zip(self.loops.probabilities(graph, block)) {
                        if has_side_exits && chance < RARE {
                            gap.side_exits.push(target)
                        } else {
                            work.push((target, 0))
                        }
                    }
                }
                _ => return None,
            }
            match index.checked_sub(1) {
                Some(last) if is(Op::Unlock, insts[last]) && self.sure.contains(insts[last]) => {
                    gap.unlocks.push(insts[last])
                }
                Some(last) => work.push((block, last)),
                None if block == graph.entry || self.cfg.closes_cycle(block) => return None,
                None => work.extend(self.cfg.preds(block).iter().map(|&pred| (pred, graph[pred].insts.len()))),
            }
        }
        let rejoins = gap.side_exits.iter().any(|&exit| seen.contains(&(exit, 0)));
        (!gap.locks.is_empty() && !rejoins).then_some(gap)
    }

    fn is_quiet(&self, inst: Value) -> bool {
        let (op, effects) = (self.graph[inst].op, self.graph.effects(inst));
        let may_be_long = matches!(op, Op::CopyElements(_) | Op::FillElements(_) | Op::Vectors(_) | Op::Poll);
        !(effects.acquires || effects.can_throw || may_be_long || (effects.releases && op != Op::Publish))
    }
}
