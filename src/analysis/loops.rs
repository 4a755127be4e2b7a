//! Natural loops, and how often each block runs.

use std::ops::Range;

use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use super::Cfg;
use crate::ir::{Block, Graph, Terminator, Transfer};

/// How often a loop without exits is thought to repeat.
const ENDLESS_ITERATIONS: f32 = 1000.0;
/// The weight of an edge out of a loop, beside 1 for one that stays, where there is no profile.
const GUESSED_EXIT_WEIGHT: f32 = 0.125;
const MOST_FREQUENT: f32 = 1e15;
/// How often the flow is followed around irreducible loops.
const SWEEPS: u32 = 5;

pub struct Loop {
    pub header: Block,
    /// In reverse postorder, with those of inner loops.
    pub blocks: Vec<Block>,
    pub is_innermost: bool,
    parent: Option<usize>,
    depth: usize,
    /// Its number and those of the loops inside it, in a preorder walk.
    numbers: Range<usize>,
}

pub struct Loops {
    /// Inner loops come before the loops around them.
    pub all: Vec<Loop>,
    /// How often each block runs for one entry of the method.
    pub frequency: SecondaryMap<Block, f32>,
    innermost: SecondaryMap<Block, Option<usize>>,
    /// The blocks from which the method can only throw or deoptimize, unless something catches that.
    doomed: EntitySet<Block>,
}

impl Loops {
    pub fn new(graph: &Graph, cfg: &Cfg) -> Self {
        let mut loops = Self {
            all: Vec::new(),
            frequency: SecondaryMap::new(),
            innermost: graph.block_table(None),
            doomed: EntitySet::new(),
        };
        for &block in cfg.order.iter().rev() {
            let end = &graph[block].end;
            let ways = if end.transfer == Transfer::Try { &end.targets[..1] } else { &end.targets[..] };
            if end.transfer != Transfer::Return && ways.iter().all(|&way| loops.doomed.contains(way)) {
                loops.doomed.insert(block);
            }
        }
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

    /// The only block that enters the loop, and the only one that repeats it. Clean-up gives every
    /// natural loop this form, unless an irreducible loop shares its header.
    pub fn entry_and_latch(&self, cfg: &Cfg, lp: &Loop) -> Option<(Block, Block)> {
        match *cfg.preds(lp.header) {
            [entry, latch] => Some((entry, latch)),
            _ => None,
        }
    }

    /// The chance of each target of a block.
    pub fn probabilities(&self, graph: &Graph, block: Block) -> SmallVec<[f32; 2]> {
        let end = &graph[block].end;
        if end.is_jump() {
            return SmallVec::from_slice(&[1.0]);
        }
        let guess = |(index, &target): (usize, &Block)| {
            if self.doomed.contains(target) || (end.transfer == Transfer::Try && index == 1) {
                Terminator::RARE
            } else if self.innermost[block].is_some_and(|index| !self.contains(&self.all[index], target)) {
                GUESSED_EXIT_WEIGHT
            } else {
                1.0
            }
        };
        let mut weights = end.weights.clone();
        if weights.is_empty() {
            weights.extend(end.targets.iter().enumerate().map(guess));
        }
        let total = weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        weights.iter_mut().for_each(|weight| *weight /= total);
        weights
    }

    /// Wu and Larus's method: each loop, inner ones first, gets the chance that an iteration is its last.
    fn estimate_frequencies(&mut self, graph: &Graph, cfg: &Cfg) {
        let (mut iterations, mut inflow) = (graph.block_table(1.0_f32), graph.block_table(0.0_f32));
        let mut frequency = graph.block_table(0.0_f32);
        for (lp, blocks) in self.regions(cfg) {
            blocks.iter().for_each(|&block| (frequency[block], inflow[block]) = (0.0, 0.0));
            inflow[blocks[0]] = 1.0;
            let (mut leaves, mut entering, mut weight) = (0.0_f32, 1.0_f32, 1.0);
            for sweep in 1..=SWEEPS {
                let mut returning = 0.0;
                for &block in blocks {
                    let runs = (std::mem::take(&mut inflow[block]) * iterations[block]).min(MOST_FREQUENT);
                    frequency[block] = (frequency[block] + weight * runs).min(MOST_FREQUENT);
                    for (&target, chance) in graph[block].end.targets.iter().zip(self.probabilities(graph, block)) {
                        if lp.is_some_and(|lp| !graph[block].end.is_jump() && !self.contains(lp, target)) {
                            leaves += weight * runs * chance;
                        } else if !cfg.dominates(target, block) {
                            inflow[target] += runs * chance;
                            returning += if cfg.retreats(block, target) { runs * chance } else { 0.0 };
                        }
                    }
                }
                if returning == 0.0 {
                    break;
                }
                // The last sweep stands for all later ones, if each loses as much as the one before it.
                if sweep + 1 == SWEEPS {
                    weight = (1.0 - returning / entering).max(ENDLESS_ITERATIONS.recip()).recip();
                }
                entering = returning;
            }
            iterations[blocks[0]] = if leaves > 0.0 { leaves.recip() } else { ENDLESS_ITERATIONS };
        }
        self.frequency = frequency;
    }
}
