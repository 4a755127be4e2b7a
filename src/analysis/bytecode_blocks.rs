//! The basic blocks of a method's bytecode.

use std::ops::Range;

use crate::bytecode::{Code, Handler, Insn, Pc};

pub struct FlowBlock {
    pub pcs: Range<Pc>,
    /// Where its last instruction leads.
    pub successors: Vec<usize>,
    /// Where its instructions throw to.
    pub handlers: Vec<usize>,
    /// More than one edge may lead here.
    pub is_merge: bool,
    /// Its place in `Flow::order`.
    pub rank: usize,
}

pub struct Flow {
    pub blocks: Vec<FlowBlock>,
    /// The reachable blocks in reverse postorder.
    pub order: Vec<usize>,
}

/// The handlers that an exception at `pc` can reach: none after a catch-all.
pub fn live_handlers(code: &Code, pc: Pc) -> &[Handler] {
    let handlers = code.handlers_at(pc);
    let catch_all = handlers.iter().position(|handler| handler.class.is_none());
    catch_all.map_or(handlers, |last| &handlers[..=last])
}

impl Flow {
    pub fn new(code: &Code) -> Self {
        let end = code.insns.len() as Pc;
        let mut starts = vec![0, end];
        for (insn, next) in code.insns.iter().zip(1..) {
            starts.extend(insn.targets());
            // A switch ends its block even if it has no cases.
            if matches!(insn, Insn::If { .. } | Insn::Switch { .. }) || !insn.falls_through() {
                starts.push(next);
            }
        }
        starts.extend(code.tries.iter().flat_map(|range| &range.handlers).map(|handler| handler.target));
        starts.sort_unstable();
        starts.dedup();
        let index = |pc: Pc| starts.partition_point(|&start| start < pc);
        let distinct = |mut blocks: Vec<usize>| {
            blocks.sort_unstable();
            blocks.dedup();
            blocks
        };
        let blocks = starts.array_windows().map(|&[start, next]| {
            let last = &code.insns[next as usize - 1];
            let targets = last.targets().chain((last.falls_through() && next < end).then_some(next));
            let throwing = (start..next).filter(|&pc| code.insns[pc as usize].can_throw());
            let handlers = throwing.flat_map(|pc| live_handlers(code, pc)).map(|handler| index(handler.target));
            let (successors, handlers) = (distinct(targets.map(index).collect()), distinct(handlers.collect()));
            FlowBlock { pcs: start..next, successors, handlers, is_merge: false, rank: 0 }
        });
        let mut flow = Self { blocks: blocks.collect(), order: Vec::new() };
        flow.walk();
        flow
    }

    /// A depth-first search, which finds the order and the merges.
    fn walk(&mut self) {
        let edge = |block: &FlowBlock, index| block.successors.iter().chain(&block.handlers).nth(index).copied();
        let mut seen = vec![false; self.blocks.len()];
        let mut stack = vec![(0, 0)];
        seen[0] = true;
        while let Some((block, next)) = stack.pop() {
            let Some(target) = edge(&self.blocks[block], next) else {
                self.order.push(block);
                continue;
            };
            stack.push((block, next + 1));
            let is_exceptional = next >= self.blocks[block].successors.len();
            self.blocks[target].is_merge |= seen[target] || is_exceptional;
            if !std::mem::replace(&mut seen[target], true) {
                stack.push((target, 0));
            }
        }
        self.order.reverse();
        self.order.iter().enumerate().for_each(|(rank, &block)| self.blocks[block].rank = rank);
    }

    pub fn block_starting_at(&self, pc: Pc) -> Option<usize> {
        self.blocks.binary_search_by_key(&pc, |block| block.pcs.start).ok()
    }

    /// The block at a branch or handler target.
    pub fn block_at(&self, target: Pc) -> usize {
        self.block_starting_at(target).expect("every target starts a block")
    }
}
