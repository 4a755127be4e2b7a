//! Natural loops and their nesting, and how often each block runs.

mod frequency;

use std::ops::Range;

use cranelift_entity::{EntitySet, SecondaryMap};

use super::Cfg;
use crate::ir::{Block, Graph};

pub struct Loop {
    pub header: Block,
    /// In reverse postorder, with those of inner loops.
    pub blocks: Vec<Block>,
    pub is_innermost: bool,
    parent: Option<usize>,
    depth: usize,
    /// Its own number and those of the loops inside it, in a preorder walk. This makes a test of nesting one
    /// comparison.
    numbers: Range<usize>,
}

pub struct Loops {
    /// Inner loops come before the loops around them.
    pub all: Vec<Loop>,
    /// How often each block runs for one entry of the method.
    pub frequency: SecondaryMap<Block, f32>,
    innermost: SecondaryMap<Block, Option<usize>>,
    /// The blocks that lead only to throws and deoptimizations. Branches to them are taken for rare.
    never_returns: EntitySet<Block>,
}

impl Loops {
    pub fn new(graph: &Graph, cfg: &Cfg) -> Self {
        let mut loops = Self {
            all: Vec::new(),
            frequency: SecondaryMap::new(),
            innermost: graph.block_table(None),
            never_returns: frequency::blocks_that_never_return(graph, cfg),
        };
        for header in cfg.headers().rev().filter(|&header| cfg.cycle_at(header).is_some()) {
            loops.discover(cfg, header);
        }
        loops.number();
        for &block in &cfg.order {
            let mut around = loops.innermost[block];
            while let Some(index) = around {
                loops.all[index].blocks.push(block);
                around = loops.all[index].parent;
            }
        }
        loops.estimate_frequencies(graph, cfg);
        loops
    }

    /// Collects a loop by walking backward from its back edges. Inner loops have been found already, and are skipped
    /// whole.
    fn discover(&mut self, cfg: &Cfg, header: Block) {
        let mut work: Vec<_> = cfg.preds(header).iter().copied().filter(|&pred| cfg.dominates(header, pred)).collect();
        if work.is_empty() {
            return;
        }
        let index = self.all.len();
        self.all.push(Loop { header, blocks: Vec::new(), is_innermost: true, parent: None, depth: 1, numbers: 0..1 });
        self.innermost[header] = Some(index);
        while let Some(block) = work.pop() {
            match self.around(block).last() {
                None => {
                    self.innermost[block] = Some(index);
                    work.extend(cfg.preds(block));
                }
                Some(inner) if inner != index => {
                    self.all[inner].parent = Some(index);
                    self.all[index].is_innermost = false;
                    self.all[index].numbers.end += self.all[inner].numbers.len();
                    work.extend(cfg.preds(self.all[inner].header));
                }
                Some(_) => {}
            }
        }
    }

    fn number(&mut self) {
        // The next number inside each loop, and outside all.
        let (mut inside, mut outside) = (vec![0; self.all.len()], 0);
        for index in (0..self.all.len()).rev() {
            let (parent, size) = (self.all[index].parent, self.all[index].numbers.len());
            let next = parent.map_or(&mut outside, |parent| &mut inside[parent]);
            let first = std::mem::replace(next, *next + size);
            inside[index] = first + 1;
            self.all[index].numbers = first..first + size;
            self.all[index].depth += parent.map_or(0, |parent| self.all[parent].depth);
        }
    }

    /// The loops that a block is in, innermost first.
    fn around(&self, block: Block) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(self.innermost[block], |&index| self.all[index].parent)
    }

    /// The header of the innermost loop that a block is in.
    pub fn header(&self, block: Block) -> Option<Block> {
        self.innermost[block].map(|index| self.all[index].header)
    }

    /// How many loops a block is in.
    pub fn depth(&self, block: Block) -> usize {
        self.innermost[block].map_or(0, |index| self.all[index].depth)
    }

    /// Each loop with its blocks, inner ones first, and then the whole method.
    pub fn regions<'a>(&'a self, cfg: &'a Cfg) -> impl Iterator<Item = (Option<&'a Loop>, &'a [Block])> {
        self.all.iter().map(|lp| (Some(lp), &lp.blocks[..])).chain([(None, &cfg.order[..])])
    }

    pub fn contains(&self, lp: &Loop, block: Block) -> bool {
        self.innermost[block].is_some_and(|index| lp.numbers.contains(&self.all[index].numbers.start))
    }

    /// The loop's preheader, which is the only block that enters it, and its latch, which has the only back edge.
    /// Clean-up gives every natural loop this form, unless an irreducible loop shares its header.
    pub fn entry_and_latch(&self, cfg: &Cfg, lp: &Loop) -> Option<(Block, Block)> {
        match *cfg.preds(lp.header) {
            [entry, latch] => Some((entry, latch)),
            _ => None,
        }
    }
}
