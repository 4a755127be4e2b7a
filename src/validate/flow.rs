//! The order, the predecessors and the dominators of blocks, and where each value is defined.

use std::cell::OnceCell;

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::ir::{Block, Graph, Value};

/// The place in a block where so many of its instructions have run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Point {
    pub block: Block,
    pub index: usize,
}

impl Point {
    pub fn end_of(graph: &Graph, block: Block) -> Self {
        Self { block, index: graph[block].insts.len() }
    }
}

pub struct Flow {
    /// The reachable blocks, each after all that dominate it.
    pub order: Vec<Block>,
    pub preds: SecondaryMap<Block, Vec<Block>>,
    ranks: SecondaryMap<Block, usize>,
    /// The point right after each value's definition.
    points: SecondaryMap<Value, Option<Point>>,
    dominators: OnceCell<SecondaryMap<Block, Option<Block>>>,
}

impl Flow {
    pub fn new(graph: &Graph) -> Self {
        let (mut order, mut seen, mut stack) = (Vec::new(), EntitySet::new(), vec![(graph.entry, 0)]);
        while let Some((block, visited)) = stack.pop() {
            match graph[block].end.targets.iter().nth_back(visited) {
                Some(&target) => {
                    stack.push((block, visited + 1));
                    stack.extend(seen.insert(target).then_some((target, 0)));
                }
                None => order.push(block),
            }
        }
        order.reverse();
        let (mut preds, mut ranks) = (graph.block_table(Vec::new()), graph.block_table(0));
        let mut points = graph.value_table(None);
        for (rank, &block) in order.iter().enumerate() {
            ranks[block] = rank;
            graph[block].end.targets.iter().for_each(|&target| preds[target].push(block));
            graph[block].params.iter().for_each(|&phi| points[phi] = Some(Point { block, index: 0 }));
            graph[block].insts.iter().zip(1..).for_each(|(&inst, index)| points[inst] = Some(Point { block, index }));
        }
        Self { order, preds, ranks, points, dominators: OnceCell::new() }
    }

    /// The point right after a value's definition; `None` for a constant.
    pub fn definition(&self, value: Value) -> Option<Point> {
        self.points[value]
    }

    /// Of two values that are both available somewhere, whether the first was defined later.
    pub fn is_newer(&self, a: Value, b: Value) -> bool {
        let age = |value| self.definition(value).map(|point| (self.ranks[point.block], point.index));
        age(a) > age(b)
    }

    pub fn goes_back(&self, from: Block, to: Block) -> bool {
        self.ranks[from] >= self.ranks[to]
    }

    pub fn dominator(&self, block: Block) -> Option<Block> {
        self.dominators.get_or_init(|| self.find_dominators())[block]
    }

    fn find_dominators(&self) -> SecondaryMap<Block, Option<Block>> {
        let (mut above, mut is_changing) = (SecondaryMap::<Block, Option<Block>>::new(), true);
        while std::mem::take(&mut is_changing) {
            for &block in &self.order[1..] {
                let reached = self.preds[block].iter().filter(|&&pred| pred == self.order[0] || above[pred].is_some());
                let common = reached.copied().reduce(|mut a, mut b| {
                    while a != b {
                        let later = if self.ranks[a] > self.ranks[b] { &mut a } else { &mut b };
                        *later = above[*later].expect("only the entry has no dominator");
                    }
                    a
                });
                is_changing |= std::mem::replace(&mut above[block], common) != common;
            }
        }
        above
    }
}

/// What a value at the start of `block` is at the end of its predecessor: a phi's input, or else itself.
pub fn on_edge(graph: &Graph, value: Value, pred: Block, block: Block) -> Value {
    let index = graph[block].params.iter().position(|&phi| phi == value);
    index.map_or(value, |index| graph.root(graph[pred].end.args[index]))
}
