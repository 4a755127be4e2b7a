//! Estimates how often each block runs, from the profile's edge weights or else from the shape of the graph.

use cranelift_entity::EntitySet;
use smallvec::SmallVec;

use super::Loops;
use crate::analysis::Cfg;
use crate::ir::{Block, Graph, Terminator, Transfer};

/// How many iterations a loop without exits is taken to have.
const ENDLESS_ITERATIONS: f32 = 1000.0;
/// Without a profile, an edge out of a loop has this weight, and one that stays has the weight 1.
const GUESSED_EXIT_WEIGHT: f32 = 0.125;
/// Keeps the products of deep nests finite.
const MAX_FREQUENCY: f32 = 1e15;
/// How many times frequencies are propagated around an irreducible loop.
const SWEEPS: u32 = 5;

pub fn blocks_that_never_return(graph: &Graph, cfg: &Cfg) -> EntitySet<Block> {
    let mut found = EntitySet::new();
    for &block in cfg.order.iter().rev() {
        let end = &graph[block].end;
        let ways = if end.transfer == Transfer::Try { &end.targets[..1] } else { &end.targets[..] };
        if end.transfer != Transfer::Return && ways.iter().all(|&way| found.contains(way)) {
            found.insert(block);
        }
    }
    found
}

impl Loops {
    /// The probability of each target of a block.
    pub fn probabilities(&self, graph: &Graph, block: Block) -> SmallVec<[f32; 2]> {
        let end = &graph[block].end;
        if end.is_jump() {
            return SmallVec::from_slice(&[1.0]);
        }
        let guess = |(index, &target): (usize, &Block)| {
            if self.never_returns.contains(target) || (end.transfer == Transfer::Try && index == 1) {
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

    /// Wu and Larus's method. For each loop, inner ones first, it finds the probability that an iteration leaves the
    /// loop; the reciprocal is the number of iterations. A last pass over the whole method multiplies these out.
    pub(super) fn estimate_frequencies(&mut self, graph: &Graph, cfg: &Cfg) {
        let (mut iterations, mut inflow) = (graph.block_table(1.0_f32), graph.block_table(0.0_f32));
        let mut frequency = graph.block_table(0.0_f32);
        for (lp, blocks) in self.regions(cfg) {
            blocks.iter().for_each(|&block| (frequency[block], inflow[block]) = (0.0, 0.0));
            inflow[blocks[0]] = 1.0;
            let (mut leaves, mut entering, mut weight) = (0.0_f32, 1.0_f32, 1.0);
            for sweep in 1..=SWEEPS {
                let mut returning = 0.0;
                for &block in blocks {
                    let runs = (std::mem::take(&mut inflow[block]) * iterations[block]).min(MAX_FREQUENCY);
                    frequency[block] = (frequency[block] + weight * runs).min(MAX_FREQUENCY);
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
                // What returns around an irreducible loop shrinks as a geometric series. The last sweep is weighted to
                // stand for all that remain.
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
