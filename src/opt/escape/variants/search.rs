//! Follows sketches through the graph, and finds the variants that each merge needs.

use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::sketch::Sketch;
use super::worth::Tally;
use super::{Exit, Variant};
use crate::ir::{Block, Shape};
use crate::opt::escape::Analysis;

/// Once a merge has so many variants, paths with other sketches share one that lists no objects.
const MOST_VARIANTS: usize = 8;
/// How many instructions may be copied in all, with a profile and without.
const MOST_COPIED: usize = 3000;
const MOST_COPIED_ON_A_GUESS: usize = 150;

/// A variant whose blocks have not been walked.
struct Start {
    block: Block,
    sketch: Sketch,
    /// At most this share of the block's runs is thought to have the sketch.
    share: f32,
}

pub struct Search<'a> {
    analysis: &'a Analysis<'a, 'a>,
    shapes: &'a [Shape],
    variants: Vec<Variant>,
    /// The sketches of each merge, with the indexes of their variants.
    known: FxHashMap<Block, Vec<(Sketch, usize)>>,
    starts: FxHashMap<usize, Start>,
    /// The likeliest go first, so that rare paths cannot take their places. The bits of a share order as it does.
    queue: BinaryHeap<(u32, usize)>,
    /// How often objects that have passed a merge escape in each block.
    escapes: FxHashMap<(Block, Shape), f32>,
    /// How many instructions may still be copied.
    budget: usize,
}

impl<'a> Search<'a> {
    /// The variants that tell objects of these shapes apart, and how often those escape in them. `None` if they are
    /// too large.
    pub fn run(analysis: &'a Analysis<'a, 'a>, shapes: &'a [Shape]) -> Option<(Vec<Variant>, Tally)> {
        let (variants, known, starts, queue, escapes) = Default::default();
        let budget = if analysis.original.is_profiled() { MOST_COPIED } else { MOST_COPIED_ON_A_GUESS };
        let mut search = Self { analysis, shapes, variants, known, starts, queue, escapes, budget };
        search.variant_for(Start { block: analysis.original.entry, sketch: Sketch::default(), share: 1.0 });
        while let Some((_, index)) = search.queue.pop() {
            search.walk(index)?;
        }
        let mut escapes = Tally::default();
        search.escapes.into_iter().for_each(|((_, shape), runs)| *escapes.entry(shape).or_default() += runs);
        Some((search.variants, escapes))
    }

    fn walk(&mut self, index: usize) -> Option<()> {
        let (analysis, Start { block, sketch, share }) = (self.analysis, self.starts.remove(&index)?);
        let (graph, mut work) = (analysis.original, vec![(block, sketch)]);
        while let Some((block, mut sketch)) = work.pop() {
            let (insts, end) = (&graph[block].insts, &graph[block].end);
            if self.variants[index].is_copy {
                self.budget = self.budget.checked_sub(insts.len() + 1)?;
            }
            insts.iter().for_each(|&inst| sketch.visit(analysis, inst));
            let decided = end.args.first().filter(|_| end.is_branch()).and_then(|&test| sketch.decide(graph, test));
            if !end.is_jump() {
                end.args.iter().for_each(|&arg| sketch.escape(graph, arg));
            }
            self.note_escapes(block, share, sketch.take_escaped());
            let exit = match decided {
                _ if end.is_jump() => Exit::Jump(self.jump(block, &sketch, share)),
                Some(outcome) => {
                    work.push((end.target_for(outcome.into())?, sketch));
                    Exit::Decided(outcome)
                }
                None => {
                    work.extend(end.targets.iter().map(|&target| (target, sketch.clone())));
                    Exit::AsBefore
                }
            };
            self.variants[index].blocks.push((block, exit));
        }
        Some(())
    }

    /// The index of the variant that a block jumps to.
    fn jump(&mut self, from: Block, sketch: &Sketch, share: f32) -> usize {
        let Analysis { original: graph, cfg, loops, liveness, .. } = self.analysis;
        let (args, block) = (&graph[from].end.args, graph[from].end.targets[0]);
        let passed = graph[block].params.iter().copied().zip(args.iter().copied());
        let live = liveness.live_in(block).iter().map(|&variable| (variable, variable));
        let mut sketch = sketch.at_merge(graph, passed.chain(live), self.shapes);
        self.note_escapes(from, share, sketch.take_escaped());
        let known = self.known.get(&block).map_or(&[][..], Vec::as_slice);
        if known.len() >= MOST_VARIANTS && known.iter().all(|(other, _)| *other != sketch) {
            self.note_escapes(from, share, sketch.shapes());
            sketch = Sketch::default();
        }
        let share = match loops.frequency[from] / loops.frequency[block] {
            _ if sketch == Sketch::default() => 1.0,
            // What enters a loop may last through all its iterations.
            _ if cfg.closes_cycle(block) => share,
            own => share.min(own),
        };
        self.variant_for(Start { block, sketch, share })
    }

    fn variant_for(&mut self, start: Start) -> usize {
        let known = self.known.entry(start.block).or_default();
        if let Some(&(_, index)) = known.iter().find(|(sketch, _)| *sketch == start.sketch) {
            return index;
        }
        let index = self.variants.len();
        self.variants.push(Variant { blocks: Vec::new(), is_copy: !known.is_empty() });
        known.push((start.sketch.clone(), index));
        self.queue.push((start.share.to_bits(), index));
        self.starts.insert(index, start);
        index
    }

    fn note_escapes(&mut self, block: Block, share: f32, shapes: Vec<Shape>) {
        for shape in shapes {
            let runs = self.escapes.entry((block, shape)).or_default();
            *runs = runs.max(share * self.analysis.loops.frequency[block]);
        }
    }
}
