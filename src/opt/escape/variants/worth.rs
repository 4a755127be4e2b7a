//! Which objects are worth variants, and whether those have paid.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, Kind, Op, Shape, Ty};
use crate::opt::escape::{Allocations, Analysis};

/// An allocation matters if it runs once in so many instructions of its loop, and this often for one entry.
const MOST_SPACING: f32 = 2000.0;
const LEAST_RUNS: f32 = 0.02;
/// Holders are no longer looked for once there are so many shapes.
const MOST_SHAPES: usize = 16;

/// How often something happens to the objects of each shape, for one entry of the method.
pub type Tally = FxHashMap<Shape, f32>;

/// How many instructions run in some blocks, for one entry of the method.
fn work(analysis: &Analysis, blocks: &[Block]) -> f32 {
    blocks
        .iter()
        .map(|&block| analysis.loops.frequency[block] * (analysis.original[block].insts.len() + 1) as f32)
        .sum()
}

/// Each is weighed in its own loop, since a profile that ended early says little about one loop against another.
pub fn costly_misfits(analysis: &Analysis, misfits: &[(Shape, Block)]) -> Tally {
    let (loops, mut in_loops) = (analysis.loops, FxHashMap::<Option<Block>, Tally>::default());
    for &(shape, block) in misfits {
        *in_loops.entry(loops.header(block)).or_default().entry(shape).or_default() += loops.frequency[block];
    }
    let mut costly = Tally::default();
    for (lp, blocks) in loops.regions(analysis.cfg) {
        let Some(tally) = in_loops.get(&lp.map(|lp| lp.header)) else { continue };
        let least = (work(analysis, blocks) / MOST_SPACING).max(LEAST_RUNS);
        for (&shape, &runs) in tally.iter().filter(|&(_, &runs)| runs >= least) {
            *costly.entry(shape).or_default() += runs;
        }
    }
    costly
}

/// The shapes of the misfits, and of the objects that may hold them.
pub fn with_holders(analysis: &Analysis, misfits: &Tally) -> Vec<Shape> {
    let graph = analysis.original;
    let insts = analysis.cfg.order.iter().flat_map(|&block| &graph[block].insts).map(|&inst| &graph[inst]);
    let stores = insts.filter_map(|inst| match (inst.op, &inst.args[..]) {
        (Op::Store(_), &[owner, .., stored]) if graph.kind(stored) == Kind::Ref => Some([owner, stored]),
        _ => None,
    });
    let links: FxHashSet<_> = stores
        .filter(|link| link.iter().all(|&value| analysis.candidates.contains(graph.root(value))))
        .map(|link| link.map(|value| graph[value].ty))
        .collect();
    let admits = |ty: Ty, shape: Shape| !ty.excludes(Ty::exactly(shape.class), graph.host);
    let allocated = analysis.layouts.shapes();
    let mut shapes: Vec<_> = misfits.keys().copied().collect();
    let mut next = 0;
    while let Some(&held) = shapes.get(next).filter(|_| shapes.len() < MOST_SHAPES) {
        for &[owner, _] in links.iter().filter(|&&[_, stored]| admits(stored, held)) {
            for &shape in allocated.iter().filter(|&&shape| admits(owner, shape)) {
                shapes.extend((!shapes.contains(&shape)).then_some(shape));
            }
        }
        next += 1;
    }
    shapes
}

/// The allocations that variants should remove.
pub struct Promise {
    misfits: Tally,
    /// What may be left of their shapes, for each instruction that runs.
    most_density: f32,
    /// How many allocations the code has without variants.
    count: usize,
}

impl Promise {
    pub fn new(analysis: &Analysis, allocations: &Allocations, misfits: Tally) -> Self {
        let most_runs = runs(analysis, allocations, &misfits) - misfits.values().sum::<f32>() / 2.0;
        Self { misfits, most_density: most_runs / work(analysis, &analysis.cfg.order), count: allocations.all.len() }
    }

    /// Without a profile the runs are a guess, so the code must have fewer allocations too.
    pub fn is_kept(&self, analysis: &Analysis, allocations: &Allocations) -> bool {
        runs(analysis, allocations, &self.misfits) <= self.most_density * work(analysis, &analysis.cfg.order)
            && (analysis.original.is_profiled() || allocations.all.len() < self.count)
    }
}

/// How often objects of the tally's shapes are allocated.
fn runs(analysis: &Analysis, allocations: &Allocations, shapes: &Tally) -> f32 {
    let counted = allocations.all.iter().filter(|(shape, _)| shapes.contains_key(shape));
    counted.map(|&(_, block)| analysis.loops.frequency[block]).sum()
}
