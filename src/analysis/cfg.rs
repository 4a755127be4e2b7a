//! The order of blocks, their predecessors and their dominators.

use std::cell::OnceCell;

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use rustc_hash::FxHashMap;

use crate::ir::{Block, Graph, Value};

/// The most loops that the average block may be in. Passes visit the blocks of each loop in turn, so this keeps their
/// work linear.
const MOST_AVERAGE_DEPTH: usize = 16;

/// For each block, the header or merge whose search has visited it last. It saves clearing a set for each search.
type Marks = SecondaryMap<Block, PackedOption<Block>>;

#[derive(Clone, Copy, Default)]
struct Node {
    /// The index in `order`, plus one; 0 if the block is unreachable.
    rank: u32,
    /// Its part of `Cfg::preds`.
    first_pred: u32,
    pred_count: u32,
    idom: PackedOption<Block>,
    /// The block's subtree of dominators takes the numbers `first..first + size` in a preorder walk.
    first: u32,
    size: u32,
}

/// The edges and the dominator tree of a graph. It does not follow later edits.
pub struct Cfg {
    /// The reachable blocks in reverse postorder.
    pub order: Vec<Block>,
    nodes: SecondaryMap<Block, Node>,
    preds: Vec<Block>,
    has_cycles: bool,
    cycles: OnceCell<FxHashMap<Block, Vec<Block>>>,
}

impl Cfg {
    pub fn new(graph: &Graph) -> Self {
        Self::without_dominators(graph).with_dominators()
    }

    pub fn with_dominators(mut self) -> Self {
        self.find_dominators();
        self
    }

    /// Whether both have the same blocks, in the same order, and the same edges.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.order == other.order && self.order.iter().all(|&block| self.preds(block) == other.preds(block))
    }

    /// Only the order and the predecessors.
    pub fn without_dominators(graph: &Graph) -> Self {
        let mut nodes = graph.block_table(Node::default());
        let mut order = Vec::with_capacity(graph.block_count());
        let mut stack = Vec::with_capacity(graph.block_count());
        stack.push((graph.entry, graph[graph.entry].end.targets.iter()));
        nodes[graph.entry].rank = 1;
        while let Some((block, targets)) = stack.last_mut() {
            match targets.next_back() {
                Some(&target) if nodes[target].rank == 0 => {
                    (nodes[target].rank, nodes[target].pred_count) = (1, 1);
                    stack.push((target, graph[target].end.targets.iter()));
                }
                Some(&target) => nodes[target].pred_count += 1,
                None => {
                    order.push(*block);
                    stack.pop();
                }
            }
        }
        order.reverse();
        let mut edges = 0;
        for (&block, rank) in order.iter().zip(1..) {
            let node = &mut nodes[block];
            (node.rank, node.first_pred) = (rank, edges);
            edges += std::mem::take(&mut node.pred_count);
        }
        let mut preds = vec![graph.entry; edges as usize];
        let mut has_cycles = false;
        for (&block, rank) in order.iter().zip(1..) {
            for &target in &graph[block].end.targets {
                let node = &mut nodes[target];
                has_cycles |= node.rank <= rank;
                preds[(node.first_pred + node.pred_count) as usize] = block;
                node.pred_count += 1;
            }
        }
        Self { order, nodes, preds, has_cycles, cycles: OnceCell::new() }
    }

    /// Cooper, Harvey and Kennedy's algorithm. Its first round ignores back edges, which is enough unless a loop is
    /// irreducible.
    fn find_dominators(&mut self) {
        self.improve_dominators();
        self.number_dominators();
        if !self.headers().all(|header| self.is_natural(header)) {
            while self.improve_dominators() {}
            self.number_dominators();
        }
    }

    fn improve_dominators(&mut self) -> bool {
        let (entry, mut changed) = (self.order[0], false);
        let mut passed = SecondaryMap::with_capacity(self.nodes.capacity());
        for &block in &self.order[1..] {
            let reached = self.preds(block).iter().filter(|&&pred| pred == entry || self.idom(pred).is_some());
            let idom = reached.copied().reduce(|a, b| self.intersect(block, a, b, &mut passed));
            changed |= idom != self.idom(block);
            self.nodes[block].idom = idom.into();
        }
        changed
    }

    fn number_dominators(&mut self) {
        self.order.iter().for_each(|&block| self.nodes[block].size = 1);
        for &block in self.order.iter().rev() {
            if let Some(idom) = self.idom(block) {
                self.nodes[idom].size += self.nodes[block].size;
            }
        }
        let mut taken = SecondaryMap::<Block, u32>::with_capacity(self.nodes.capacity());
        for &block in &self.order {
            if let Some(idom) = self.idom(block) {
                self.nodes[block].first = self.nodes[idom].first + 1 + taken[idom];
                taken[idom] += self.nodes[block].size;
            }
        }
    }

    /// The nearest block that dominates both.
    pub fn common_dominator(&self, a: Block, b: Block) -> Block {
        let (earlier, later) = if self.rank(a) < self.rank(b) { (a, b) } else { (b, a) };
        let mut above = std::iter::successors(Some(earlier), |&block| self.idom(block));
        above.find(|&block| self.dominates(block, later)).expect("the entry dominates every block")
    }

    /// As [`Cfg::common_dominator`], while the tree is still being built. `passed` marks the blocks already known to
    /// lie below `common`, so that a merge of many edges climbs past each block once.
    fn intersect(&self, merge: Block, mut common: Block, mut other: Block, passed: &mut Marks) -> Block {
        while common != other && passed[other] != merge.into() {
            let deeper = if self.rank(common) > self.rank(other) { &mut common } else { &mut other };
            passed[*deeper] = merge.into();
            *deeper = self.idom(*deeper).expect("only the entry has no dominator");
        }
        common
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.rank(block) != 0
    }

    /// The block's place in [`Cfg::dominator_order`].
    pub fn preorder_number(&self, block: Block) -> u32 {
        self.nodes[block].first
    }

    /// The block's place in reverse postorder, from 1.
    pub fn rank(&self, block: Block) -> u32 {
        self.nodes[block].rank
    }

    /// In reverse postorder, so back edges come last.
    pub fn preds(&self, block: Block) -> &[Block] {
        let node = &self.nodes[block];
        &self.preds[node.first_pred as usize..][..node.pred_count as usize]
    }

    /// Whether the edge goes backward in reverse postorder, as the back edges of natural and irreducible loops do.
    pub fn retreats(&self, from: Block, to: Block) -> bool {
        self.rank(from) >= self.rank(to)
    }

    /// Whether a retreating edge leads to this block, which is then the header of a natural or an irreducible loop.
    pub fn closes_cycle(&self, block: Block) -> bool {
        self.preds(block).last().is_some_and(|&pred| self.retreats(pred, block))
    }

    /// The blocks at which cycles close, in reverse postorder.
    pub fn headers(&self) -> impl DoubleEndedIterator<Item = Block> + '_ {
        self.order.iter().copied().filter(|&block| self.closes_cycle(block))
    }

    /// Whether a header's loop is natural: the header dominates all its back edges.
    pub fn is_natural(&self, header: Block) -> bool {
        self.preds(header).iter().all(|&pred| !self.retreats(pred, header) || self.dominates(header, pred))
    }

    pub fn has_cycles(&self) -> bool {
        self.has_cycles
    }

    pub fn idom(&self, block: Block) -> Option<Block> {
        self.nodes[block].idom.expand()
    }

    pub fn dominates(&self, a: Block, b: Block) -> bool {
        let (a, b) = (&self.nodes[a], &self.nodes[b]);
        (a.first..a.first + a.size).contains(&b.first)
    }

    /// The blocks in a preorder of the dominator tree. Each still follows its forward predecessors.
    pub fn dominator_order(&self) -> Vec<Block> {
        let mut blocks = self.order.clone();
        self.order.iter().for_each(|&block| blocks[self.nodes[block].first as usize] = block);
        blocks
    }

    /// The blocks that can run between a header's immediate dominator and the header. For a natural loop those are the
    /// loop's own; an irreducible one adds its other ways in. `None` for the outer loops of a very deep nest, which
    /// passes leave alone.
    pub fn cycle_at(&self, header: Block) -> Option<&[Block]> {
        self.cycles.get_or_init(|| self.find_cycles()).get(&header).map(Vec::as_slice)
    }

    fn find_cycles(&self) -> FxHashMap<Block, Vec<Block>> {
        let (mut cycles, mut budget) = (FxHashMap::default(), MOST_AVERAGE_DEPTH * self.order.len());
        let mut last_header = Marks::with_capacity(self.nodes.capacity());
        for header in self.headers().rev() {
            let (mut found, mut work) = (Vec::new(), self.preds(header).to_vec());
            while let Some(next) = work.pop() {
                if Some(next) != self.idom(header) && last_header[next] != header.into() {
                    last_header[next] = header.into();
                    found.push(next);
                    work.extend(self.preds(next));
                }
            }
            let Some(left) = budget.checked_sub(found.len()) else { break };
            budget = left;
            cycles.insert(header, found);
        }
        cycles
    }

    /// The block that defines each value; the entry for constants.
    pub fn homes(&self, graph: &Graph) -> SecondaryMap<Value, Block> {
        let mut homes = graph.value_table(graph.entry);
        for &block in &self.order {
            graph[block].params.iter().chain(&graph[block].insts).for_each(|&value| homes[value] = block);
        }
        homes
    }

    /// The inputs of the block's phi with this index, in the order of the predecessors.
    pub fn inputs<'a>(&'a self, graph: &'a Graph, block: Block, index: usize) -> impl Iterator<Item = Value> + 'a {
        self.preds(block).iter().map(move |&pred| graph.resolve(graph[pred].end.args[index]))
    }
}
