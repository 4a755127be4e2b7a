//! Proves a step right that copies blocks: branch splitting, unrolling or unswitching.
//!
//! Both graphs are walked side by side, and must run the same instructions, or copies of them. Where the new one has no
//! branch, the test must be decided. And where the old graph uses a value, the new one must use the *version* of it,
//! itself or a copy, that was defined last on every path.

use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::Facts;
use super::flow::{Point, on_edge};
use super::{Checked, Rewrite, require};
use crate::ir::{Block, Graph, Op, Pos, Value};

const DIFFERS: &str = "the copy of this code does something else";

struct Prover<'a> {
    rewrite: &'a Rewrite<'a>,
    /// The old graph alone, for its facts.
    original: Rewrite<'a>,
    origins: FxHashMap<Value, Value>,
    /// The versions of each value that has been copied, by block, in their order there.
    versions: FxHashMap<Value, FxHashMap<Block, Vec<(usize, Value)>>>,
    proved: FxHashSet<(Block, Value, Value)>,
}

pub fn prove(rewrite: &Rewrite) -> Checked {
    let (before, after) = (rewrite.before, rewrite.after);
    let (origins, versions, proved) = Default::default();
    let mut prover =
        Prover { rewrite, original: Rewrite::new(before, before, rewrite.witness), origins, versions, proved };
    for &(copy, original) in &after.copies[before.copies.len()..] {
        let origin = prover.origin(original);
        prover.origins.insert(copy, origin);
        prover.versions.entry(origin).or_default();
    }
    for &block in &rewrite.flow.order {
        for (value, index) in
            after[block].params.iter().map(|&phi| (phi, 0)).chain(after[block].insts.iter().copied().zip(1..))
        {
            if let Some(versions) = prover.versions.get_mut(&prover.origins.get(&value).copied().unwrap_or(value)) {
                versions.entry(block).or_default().push((index, value));
            }
        }
    }
    for (point, inst) in rewrite.insts() {
        let (origin, pos) = (prover.origin(inst), after[inst].pos);
        require(!rewrite.is_added(origin) && before[origin].op == after[inst].op, pos, "this instruction is new")?;
        prover.prove_uses(point, before[origin].uses(), after[inst].uses(), pos)?;
    }
    prover.walk()
}

/// These have no effect on where a path goes or what it computes.
fn is_skipped(graph: &Graph, inst: Value) -> bool {
    matches!(graph[inst].op, Op::Checkpoint | Op::Poll)
}

impl Prover<'_> {
    fn origin(&self, value: Value) -> Value {
        self.origins.get(&value).copied().unwrap_or(value)
    }

    /// The old value whose versions a new phi may merge. Only one input is followed, so this is a guess.
    fn origin_behind_phis(&self, value: Value) -> Value {
        let (graph, flow, origin) = (self.rewrite.after, &self.rewrite.flow, self.origin(value));
        match flow.definition(value) {
            // The first predecessor is never behind a back edge, so this ends.
            Some(Point { block, index: 0 }) if self.rewrite.is_added(origin) => {
                self.origin_behind_phis(on_edge(graph, value, flow.preds[block][0], block))
            }
            _ => origin,
        }
    }

    /// The last version that a block defines up to a point.
    fn version_at(&self, original: Value, point: Point) -> Option<Value> {
        let in_block = self.versions.get(&original)?.get(&point.block)?;
        in_block.iter().rfind(|&&(index, _)| index <= point.index).map(|&(_, version)| version)
    }

    fn prove_uses(
        &mut self,
        point: Point,
        mut old: impl Iterator<Item = Value>,
        mut new: impl Iterator<Item = Value>,
        pos: Pos,
    ) -> Checked {
        loop {
            match (old.next(), new.next()) {
                (Some(original), Some(used)) => self.prove_current(point, original, used, pos)?,
                (old, new) => return require(old == new, pos, "a copy has other operands"),
            }
        }
    }

    fn prove_current(&mut self, point: Point, original: Value, used: Value, pos: Pos) -> Checked {
        let (graph, stale) = (self.rewrite.after, "on some path this uses a copy of a value that is not the latest");
        if !self.versions.contains_key(&original) {
            return require(used == original, pos, stale);
        }
        let mut work = vec![(point, used)];
        while let Some((point @ Point { block, .. }, used)) = work.pop() {
            self.rewrite.spend(1, pos)?;
            if let Some(version) = self.version_at(original, point) {
                require(version == used, pos, stale)?;
            } else if self.proved.insert((block, original, used)) {
                let phi = graph[block].params.iter().position(|&phi| phi == used);
                let is_other = phi.is_none() && self.rewrite.flow.definition(used).is_some_and(|it| it.block == block);
                require(block != graph.entry && !is_other, pos, stale)?;
                let preds = self.rewrite.flow.preds[block].iter();
                work.extend(
                    preds.map(|&pred| (Point::end_of(graph, pred), phi.map_or(used, |it| graph[pred].end.args[it]))),
                );
            }
        }
        Ok(())
    }

    /// Visits each pair of an old point and a new block that runs reach together.
    fn walk(&mut self) -> Checked {
        let (before, after) = (self.rewrite.before, self.rewrite.after);
        let mut work = vec![(Cursor::entering(before.entry, None), after.entry)];
        let mut seen = FxHashSet::default();
        while let Some((mut old, block)) = work.pop() {
            old.pred.take_if(|_| !self.rewrite.witness.decided.contains_key(&block));
            if !seen.insert((old, block)) {
                continue;
            }
            self.rewrite.spend(1 + after[block].insts.len(), after[block].end.pos)?;
            for &inst in after[block].insts.iter().filter(|&&inst| !is_skipped(after, inst)) {
                old.advance(before);
                let original = before[old.point.block].insts.get(old.point.index);
                require(original == Some(&self.origin(inst)), after[inst].pos, DIFFERS)?;
                old.point.index += 1;
            }
            work.extend(self.successors(old, block)?);
        }
        Ok(())
    }

    /// Matches the end of a new block with the old graph, and gives the pairs that follow.
    fn successors(&mut self, mut old: Cursor, block: Block) -> Checked<Vec<(Cursor, Block)>> {
        let Rewrite { before, after, witness, .. } = *self.rewrite;
        let (end, at_end, decided) = (&after[block].end, Point::end_of(after, block), witness.decided.get(&block));
        let takes_old_phis =
            |&target: &Block| after[target].params.first().is_some_and(|&phi| !self.rewrite.is_added(self.origin(phi)));
        let is_new_branch = end.is_branch() && !self.rewrite.is_added_block(block) && before[block].end.is_jump();
        if (end.is_jump() || is_new_branch) && decided.is_none() && !end.targets.iter().any(takes_old_phis) {
            return Ok(end.targets.iter().map(|&target| (old, target)).collect());
        }
        old.advance(before);
        let old_end = &before[old.point.block].end;
        require(old.point == Point::end_of(before, old.point.block), end.pos, DIFFERS)?;
        let enter = |index: usize| Cursor::entering(old_end.targets[index], Some(old.point.block));
        let leads_to = |mut facts: Facts, test: Value, index: usize| {
            let is_sure = match old_end.is_branch() {
                true => facts.imply(test, index == 0),
                false => facts.value(test).and_then(|key| old_end.target_for(key)) == Some(old_end.targets[index]),
            };
            require(is_sure, end.pos, "nothing decides this branch")
        };
        if let Some(&index) = decided {
            require(end.is_jump() && !old_end.is_jump() && !old_end.args.is_empty(), end.pos, DIFFERS)?;
            leads_to(Facts::coming_from(&self.original, old.pred, old.point)?, old_end.args[0], index)?;
            return Ok(vec![(enter(index), end.targets[0])]);
        }
        require(old_end.transfer == end.transfer && old_end.targets.len() == end.targets.len(), end.pos, DIFFERS)?;
        if end.is_branch()
            && let Some(outcome) = after.as_int(end.args[0])
        {
            let (test, index, facts) = (old_end.args[0], usize::from(outcome == 0), Facts::at(self.rewrite, at_end)?);
            let passed = || facts.tests().rfind(|&other| self.origin_behind_phis(other) == test);
            let version = self.version_at(test, at_end).or_else(passed).unwrap_or(test);
            self.prove_current(at_end, test, version, end.pos)?;
            leads_to(facts, version, index)?;
            return Ok(vec![(enter(index), end.targets[index])]);
        }
        let new_args = end.args.iter().copied().take(old_end.args.len());
        self.prove_uses(at_end, old_end.args.iter().copied(), new_args, end.pos)?;
        for (&old_target, &target) in old_end.targets.iter().zip(&end.targets) {
            let (origins, phis) =
                (after[target].params.iter().map(|&phi| self.origin(phi)), &before[old_target].params);
            require(origins.take(phis.len()).eq(phis.iter().copied()), end.pos, DIFFERS)?;
        }
        Ok(end.targets.iter().enumerate().map(|(index, &target)| (enter(index), target)).collect())
    }
}

/// How far a run has got in the old graph.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Cursor {
    point: Point,
    /// Where it has entered the block from, if that matters.
    pred: Option<Block>,
}

impl Cursor {
    fn entering(block: Block, pred: Option<Block>) -> Self {
        Self { point: Point { block, index: 0 }, pred }
    }

    /// Goes on to the next instruction that counts, or to a block's end that is no plain jump.
    fn advance(&mut self, graph: &Graph) {
        // A loop of plain jumps has no next instruction.
        for _ in 0..graph.block_count() {
            let (insts, end) = (&graph[self.point.block].insts, &graph[self.point.block].end);
            self.point.index += insts[self.point.index..].iter().take_while(|&&inst| is_skipped(graph, inst)).count();
            if self.point.index < insts.len() || !end.is_jump() || !end.args.is_empty() {
                break;
            }
            *self = Self::entering(end.targets[0], Some(self.point.block));
        }
    }
}
