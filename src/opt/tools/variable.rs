//! Puts something that is assigned in several blocks into SSA form.
//!
//! Phis can only be needed in the iterated dominance frontier of the assignments, and are made when a read reaches
//! them. Elsewhere the value is that of the nearest dominator that has one. So the cost does not grow with the
//! distance from an assignment to a read.

use rustc_hash::FxHashMap;

use crate::analysis::{Cfg, Frontiers};
use crate::ir::{Block, Graph, Ty, Value};

/// A block that assigns the variable, may need a phi for it, or both.
struct Source {
    block: Block,
    assigned: Option<Value>,
    is_join: bool,
    phi: Option<Value>,
    /// The index of the nearest source that dominates it.
    above: Option<usize>,
}

pub struct Variable<'a> {
    cfg: &'a Cfg,
    ty: Ty,
    /// In a preorder of the dominator tree.
    sources: Vec<Source>,
}

impl<'a> Variable<'a> {
    /// Of several assignments in one block, the last counts.
    pub fn new(
        cfg: &'a Cfg,
        frontiers: &Frontiers,
        ty: Ty,
        assignments: impl IntoIterator<Item = (Block, Value)>,
    ) -> Self {
        let source = |block, assigned| Source { block, assigned, is_join: false, phi: None, above: None };
        let reachable = assignments.into_iter().filter(|&(block, _)| cfg.is_reachable(block));
        let mut found: FxHashMap<_, _> = reachable.map(|(block, value)| (block, source(block, Some(value)))).collect();
        let mut work: Vec<_> = found.keys().copied().collect();
        while let Some(block) = work.pop() {
            for &join in frontiers.of(block) {
                let new = || {
                    work.push(join);
                    source(join, None)
                };
                found.entry(join).or_insert_with(new).is_join = true;
            }
        }
        let mut variable = Self { cfg, ty, sources: found.into_values().collect() };
        variable.sources.sort_unstable_by_key(|source| cfg.preorder_number(source.block));
        for index in 1..variable.sources.len() {
            variable.sources[index].above = variable.climb(index - 1, variable.sources[index].block);
        }
        variable
    }

    /// Its value as `block` starts. Every path there must assign it. Clean-up removes needless phis.
    pub fn read(&mut self, graph: &mut Graph, block: Block) -> Value {
        let (cfg, mut open) = (self.cfg, Vec::new());
        let value = match self.nearest(block) {
            index if self.sources[index].block != block => self.at_end(graph, index, &mut open),
            index => self.at_start(graph, index, &mut open),
        };
        while let Some(join) = open.pop() {
            for &pred in cfg.preds(join) {
                let input = self.at_end(graph, self.nearest(pred), &mut open);
                graph[pred].end.args.push(input);
            }
        }
        value
    }

    /// The last source that dominates a block, or is that block.
    fn nearest(&self, block: Block) -> usize {
        let number = self.cfg.preorder_number(block);
        let earlier = self.sources.partition_point(|source| self.cfg.preorder_number(source.block) <= number);
        earlier.checked_sub(1).and_then(|last| self.climb(last, block)).expect("each path to a read has an assignment")
    }

    fn climb(&self, start: usize, block: Block) -> Option<usize> {
        let mut upward = std::iter::successors(Some(start), |&index| self.sources[index].above);
        upward.find(|&index| self.cfg.dominates(self.sources[index].block, block))
    }

    fn at_end(&mut self, graph: &mut Graph, index: usize, open: &mut Vec<Block>) -> Value {
        self.sources[index].assigned.unwrap_or_else(|| self.at_start(graph, index, open))
    }

    /// A new phi is noted in `open`, since it lacks its inputs.
    fn at_start(&mut self, graph: &mut Graph, index: usize, open: &mut Vec<Block>) -> Value {
        let Source { block, is_join, above, ref mut phi, .. } = self.sources[index];
        if !is_join {
            return self.at_end(graph, above.expect("each path to a read has an assignment"), open);
        }
        *phi.get_or_insert_with(|| {
            open.push(block);
            graph.add_param(block, self.ty, graph[block].end.pos)
        })
    }
}
