//! SSA construction for one variable that is assigned in several blocks, like LLVM's `SSAUpdater`.
//!
//! Phis can only be needed in the iterated dominance frontier of the assignments, and each is made when a read reaches
//! it. Anywhere else the value is that of the nearest dominator that has one. So the cost does not grow with the
//! distance from an assignment to a read.

use rustc_hash::FxHashMap;

use crate::analysis::{Cfg, Frontiers};
use crate::ir::{Block, Graph, Ty, Value};

/// A block that assigns the variable, may need a phi for it, or both.
struct Definition {
    block: Block,
    assigned: Option<Value>,
    is_join: bool,
    phi: Option<Value>,
    /// The index of the nearest definition that dominates it.
    above: Option<usize>,
}

pub struct Variable<'a> {
    cfg: &'a Cfg,
    ty: Ty,
    /// In a preorder of the dominator tree.
    definitions: Vec<Definition>,
}

impl<'a> Variable<'a> {
    /// Of several assignments in one block, the last counts.
    pub fn new(
        cfg: &'a Cfg,
        frontiers: &Frontiers,
        ty: Ty,
        assignments: impl IntoIterator<Item = (Block, Value)>,
    ) -> Self {
        let definition = |block, assigned| Definition { block, assigned, is_join: false, phi: None, above: None };
        let reachable = assignments.into_iter().filter(|&(block, _)| cfg.is_reachable(block));
        let mut found: FxHashMap<_, _> =
            reachable.map(|(block, value)| (block, definition(block, Some(value)))).collect();
        let mut work: Vec<_> = found.keys().copied().collect();
        while let Some(block) = work.pop() {
            for &join in frontiers.of(block) {
                let new = || {
                    work.push(join);
                    definition(join, None)
                };
                found.entry(join).or_insert_with(new).is_join = true;
            }
        }
        let mut variable = Self { cfg, ty, definitions: found.into_values().collect() };
        variable.definitions.sort_unstable_by_key(|definition| cfg.preorder_number(definition.block));
        for index in 1..variable.definitions.len() {
            variable.definitions[index].above = variable.climb(index - 1, variable.definitions[index].block);
        }
        variable
    }

    /// Its value as `block` starts. Every path there must assign it. Clean-up removes needless phis.
    pub fn read(&mut self, graph: &mut Graph, block: Block) -> Value {
        let (cfg, mut open) = (self.cfg, Vec::new());
        let value = match self.nearest(block) {
            index if self.definitions[index].block != block => self.at_end(graph, index, &mut open),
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

    /// The index of the nearest definition that dominates a block, or is in that block.
    fn nearest(&self, block: Block) -> usize {
        let number = self.cfg.preorder_number(block);
        let earlier =
            self.definitions.partition_point(|definition| self.cfg.preorder_number(definition.block) <= number);
        earlier.checked_sub(1).and_then(|last| self.climb(last, block)).expect("each path to a read has an assignment")
    }

    fn climb(&self, start: usize, block: Block) -> Option<usize> {
        let mut upward = std::iter::successors(Some(start), |&index| self.definitions[index].above);
        upward.find(|&index| self.cfg.dominates(self.definitions[index].block, block))
    }

    fn at_end(&mut self, graph: &mut Graph, index: usize, open: &mut Vec<Block>) -> Value {
        self.definitions[index].assigned.unwrap_or_else(|| self.at_start(graph, index, open))
    }

    /// The value as a definition's block starts. The block of a new phi is added to `open`, since the phi still lacks
    /// its inputs.
    fn at_start(&mut self, graph: &mut Graph, index: usize, open: &mut Vec<Block>) -> Value {
        let Definition { block, is_join, above, ref mut phi, .. } = self.definitions[index];
        if !is_join {
            return self.at_end(graph, above.expect("each path to a read has an assignment"), open);
        }
        *phi.get_or_insert_with(|| {
            open.push(block);
            graph.add_param(block, self.ty, graph[block].end.pos)
        })
    }
}
