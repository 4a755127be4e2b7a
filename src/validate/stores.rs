//! Proves that nothing can see a store that was removed or delayed.
//!
//! Once the old graph has stored to a cell and the new one has not, the new one *owes* that value. Whatever may see the
//! cell needs it *settled*: the same in both. A pending store, or one that the step has added, needs it to hold that very
//! value in the old graph. A walk forward from each removed store finds who may see it, and each goal is then carried
//! backward, with the flags that it depends on.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::flow::{Point, on_edge};
use super::memory::{Barrier, Cell, Objects, barrier};
use super::{Checked, Rewrite, refuted, require};
use crate::ir::{Block, Graph, Op, PendingStore, Pos, Transfer, Value};

#[derive(Clone, PartialEq, Eq, Hash)]
struct Goal {
    cell: Cell,
    /// What the cell holds in the old graph; `None` if it is to be settled.
    owed: Option<Value>,
    /// The goal need only hold where each of these ints is nonzero, or is zero, as it says.
    flags: SmallVec<[(Value, bool); 1]>,
}

struct Prover<'a> {
    rewrite: &'a Rewrite<'a>,
    graph: &'a Graph<'a>,
    objects: Objects<'a>,
    seen: FxHashSet<(Point, Goal)>,
}

pub fn prove(rewrite: &Rewrite) -> Checked {
    let graph = rewrite.after;
    let mut prover = Prover { rewrite, graph, objects: Objects::new(rewrite), seen: FxHashSet::default() };
    for (point, value) in rewrite.insts() {
        let inst = rewrite.inst(value);
        for store in prover.added_pending(value)? {
            let (cell, stored) = (Cell::new(graph, store.location, &store.operands), store.operands.last());
            for owed in [stored.map(|&stored| graph.root(stored)), None] {
                let flags = [(graph.root(store.is_due), owed.is_some())].into();
                prover.prove(point, Goal { cell, owed, flags }, inst.pos)?;
            }
        }
        match prover.store(value) {
            Some((cell, stored)) if rewrite.is_added(value) => {
                prover.prove(point, Goal { cell, owed: Some(stored), flags: SmallVec::new() }, inst.pos)?;
            }
            Some((cell, _)) if rewrite.is_removed(value) && !barrier(graph, inst).shows => {
                prover.follow_debt(Point { index: point.index + 1, ..point }, cell, inst.pos)?;
            }
            _ => require(!rewrite.is_removed(value), inst.pos, "this instruction is gone")?,
        }
    }
    Ok(())
}

impl<'a> Prover<'a> {
    /// The cell that an instruction of either graph stores to, and the value.
    fn store(&self, value: Value) -> Option<(Cell, Value)> {
        let inst = self.rewrite.inst(value);
        let Op::Store(location) = inst.op else { return None };
        Some((Cell::of(self.graph, inst)?, self.graph.root(inst.args[location.operand_count()])))
    }

    /// The pending stores that the step has given an instruction. They come before those that it had.
    fn added_pending(&self, inst: Value) -> Checked<&'a [PendingStore]> {
        let pending = |graph: &'a Graph| graph[inst].state.as_ref().map_or(&[][..], |state| &state.pending);
        let had = if self.rewrite.is_added(inst) { &[] } else { pending(self.rewrite.before) };
        pending(self.graph)
            .strip_suffix(had)
            .map_or_else(|| refuted(self.graph[inst].pos, "an exit has lost a store"), Ok)
    }

    fn may_read(&self, value: Value, cell: Cell) -> bool {
        let (graph, inst) = (self.graph, self.rewrite.inst(value));
        let read = match inst.op {
            Op::Load(_) => Cell::of(graph, inst),
            Op::CopyElements(storage) => Some(Cell::within(graph, storage, inst.args[0])),
            _ => None,
        };
        read.is_some_and(|read| self.objects.may_overlap(read, cell))
            || (barrier(graph, inst).shows && !self.objects.is_private(cell.object))
    }

    /// Whether an instruction can deoptimize, and the interpreter could then miss a store to the cell.
    fn may_exit_without(&self, inst: Value, cell: Cell) -> Checked<bool> {
        let (graph, Some(state)) = (self.graph, &self.graph[inst].state) else { return Ok(false) };
        let stores_it = |store: &PendingStore| Cell::new(graph, store.location, &store.operands).is(cell);
        let is_reachable =
            !self.objects.is_private(cell.object) || state.values().any(|it| Some(graph.root(it)) == cell.object);
        Ok(is_reachable && !self.added_pending(inst)?.iter().any(stores_it))
    }

    /// Proves the cell settled wherever a removed store could be seen, up to the next store to it.
    fn follow_debt(&mut self, start: Point, cell: Cell, pos: Pos) -> Checked {
        let (graph, is_private) = (self.graph, self.objects.is_private(cell.object));
        let settled = Goal { cell, owed: None, flags: SmallVec::new() };
        // From a new definition on, the operands name another cell.
        let renames = |value: Value| cell.object == Some(value) || cell.is_indexed_by(value);
        let (mut work, mut seen) = (vec![start], FxHashSet::default());
        'paths: while let Some(Point { block, index }) = work.pop() {
            self.rewrite.spend(1 + graph[block].insts.len(), pos)?;
            for (index, &inst) in graph[block].insts.iter().enumerate().skip(index) {
                if (is_private && cell.object == Some(inst))
                    || self.store(inst).is_some_and(|(other, _)| other.is(cell))
                {
                    continue 'paths;
                }
                if self.may_read(inst, cell) || self.may_exit_without(inst, cell)? || (renames(inst) && !is_private) {
                    self.prove(Point { block, index }, settled.clone(), pos)?;
                    continue 'paths;
                }
                if renames(inst) {
                    self.follow_any_element(Point { block, index }, cell, pos)?;
                    continue 'paths;
                }
            }
            let (end, point) = (&graph[block].end, Point::end_of(graph, block));
            let renames_it = end.targets.iter().any(|&target| graph[target].params.iter().any(|&phi| renames(phi)));
            match (renames_it || matches!(end.transfer, Transfer::Return | Transfer::Throw), is_private) {
                (true, false) => self.prove(point, settled.clone(), pos)?,
                (true, true) if renames_it => self.follow_any_element(point, cell, pos)?,
                _ => work
                    .extend(end.targets.iter().filter(|&&it| seen.insert(it)).map(|&block| Point { block, index: 0 })),
            }
        }
        Ok(())
    }

    /// Goes on with an element of a private array whose index is about to change, unless it is settled by then.
    fn follow_any_element(&mut self, point: Point, cell: Cell, pos: Pos) -> Checked {
        let proved = std::mem::take(&mut self.seen);
        let attempt = self.prove(point, Goal { cell, owed: None, flags: SmallVec::new() }, pos);
        self.seen = proved;
        attempt.or_else(|_| self.follow_debt(point, Cell { index: None, ..cell }, pos))
    }

    fn prove(&mut self, point: Point, goal: Goal, pos: Pos) -> Checked {
        let mut work = vec![(point, goal)];
        while let Some((point, mut goal)) = work.pop() {
            let value_of = |&(flag, _): &(Value, bool)| self.graph.as_int(flag).map(|number| number != 0);
            let is_vacuous = goal.flags.iter().any(|flag| value_of(flag) == Some(!flag.1));
            goal.flags.retain(|flag| value_of(flag).is_none());
            if is_vacuous || !self.seen.insert((point, goal.clone())) {
                continue;
            }
            self.rewrite.spend(1 + point.index, pos)?;
            if !self.is_decided_in_block(point, &mut goal, pos)? {
                work.extend(
                    self.rewrite.flow.preds[point.block].iter().map(|&pred| self.on_edge(&goal, pred, point.block)),
                );
            }
        }
        Ok(())
    }

    /// Carries a goal to the start of its block, unless it is proved on the way.
    fn is_decided_in_block(&self, Point { block, index }: Point, goal: &mut Goal, pos: Pos) -> Checked<bool> {
        let (graph, cell) = (self.graph, goal.cell);
        let unwritten = "an exit, or a store that has moved, writes a value that the program has not stored";
        for &inst in graph[block].insts[..index].iter().rev() {
            let overlapping = self.store(inst).filter(|&(written, _)| self.objects.may_overlap(written, cell));
            match (overlapping, goal.owed) {
                (Some((written, _)), None)
                    if self.rewrite.is_removed(inst)
                        && (written.is(cell) || cell.index.is_none() && written.object == cell.object) =>
                {
                    return refuted(pos, "this store is missing where its cell can be seen");
                }
                (Some((written, stored)), owed) => {
                    require(owed.is_none_or(|owed| owed == stored), pos, unwritten)?;
                    if written.is(cell) {
                        return Ok(true);
                    }
                }
                (None, owed) => {
                    let is_first = cell.object == Some(inst) || cell.is_indexed_by(inst) || owed == Some(inst);
                    let may_change = match graph[inst].op {
                        Op::CopyElements(storage) | Op::FillElements(storage) => {
                            self.objects.may_overlap(Cell::within(graph, storage, graph[inst].args[2]), cell)
                        }
                        // The memory model lets a store move past an acquire, but not past a release.
                        _ => {
                            matches!(barrier(graph, &graph[inst]), Barrier { changes: true, shows: true, .. })
                                && !self.objects.is_private(cell.object)
                        }
                    };
                    require(owed.is_none() || !(is_first || may_change), pos, unwritten)?;
                    if is_first {
                        return Ok(true);
                    }
                }
            }
            goal.flags.retain(|&mut (flag, _)| flag != inst);
        }
        let names_cell = |&phi: &Value| cell.object == Some(phi) || cell.is_indexed_by(phi);
        let is_first = block == graph.entry || graph[block].params.iter().any(names_cell);
        require(goal.owed.is_none() || !is_first, pos, unwritten).map(|()| is_first)
    }

    fn on_edge(&self, goal: &Goal, pred: Block, block: Block) -> (Point, Goal) {
        let (graph, end) = (self.graph, &self.graph[pred].end);
        let passed = |value: Value| on_edge(graph, value, pred, block);
        let mut flags: SmallVec<_> = goal.flags.iter().map(|&(flag, is_set)| (passed(flag), is_set)).collect();
        // Only the test ahead of an added store to this cell matters.
        let adds_store = |&inst: &Value| {
            self.rewrite.is_added(inst) && self.store(inst).is_some_and(|(written, _)| written.is(goal.cell))
        };
        if end.is_branch() && graph[end.targets[0]].insts.iter().any(adds_store) {
            let flag = (graph.root(end.args[0]), end.targets[0] == block);
            flags.extend((!flags.contains(&flag)).then_some(flag));
        }
        (Point::end_of(graph, pred), Goal { cell: goal.cell, owed: goal.owed.map(passed), flags })
    }
}
