//! Keeps paths apart where their objects do not fit together.
//!
//! ```text
//! state = new Waiting(..); loop { state = if .. { new Moving(..) } else { new Waiting(..) } }
//! ```
//!
//! No one plan has both classes. Nor can it have a locked object or an array that is in the heap on some paths, or
//! mutable objects that swap their names. So a merge gets a *variant* for each [`Sketch`] of the objects that reach it:
//! a copy of the blocks up to the next merges. Here the loop has one variant for each class. Paths meet again once their
//! objects are dead, and the analysis then runs on a graph whose merges all fit.
//!
//! Any variant does what the original does. A branch that its sketch decides becomes a guard, which the analysis then
//! proves by itself, so no result depends on a sketch being right.

mod search;
mod sketch;
mod worth;

use rustc_hash::FxHashMap;

use self::search::Search;
use self::worth::{Promise, Tally};
use super::{Allocations, Analysis};
use crate::contract::Reason;
use crate::ir::{Block, Graph, Op, Terminator};
use crate::opt::tools::duplicate::{Copies, Renaming};

/// How often the search may start, each time without the objects that have escaped all the same.
const MOST_SEARCHES: usize = 3;

/// Where a block of a variant goes.
#[derive(Clone, Copy)]
enum Exit {
    AsBefore,
    /// The test of its branch has this outcome.
    Decided(bool),
    /// To the variant with this index.
    Jump(usize),
}

struct Variant {
    /// A merge, then the blocks that follow it before any other, each after its predecessor.
    blocks: Vec<(Block, Exit)>,
    /// The first variant of each merge has the blocks themselves.
    is_copy: bool,
}

pub struct Variants {
    all: Vec<Variant>,
    promise: Promise,
}

impl Variants {
    pub fn find(analysis: &Analysis, allocations: &Allocations) -> Option<Self> {
        let mut misfits = worth::costly_misfits(analysis, &allocations.misfits);
        for _ in 0..MOST_SEARCHES {
            let sought = (!misfits.is_empty()).then_some(misfits.len())?;
            let (all, escapes) = best_search(analysis, &misfits)?;
            misfits.retain(|shape, runs| escapes.get(shape).is_none_or(|escapes| 2.0 * escapes < *runs));
            if misfits.len() == sought {
                let variants = Self { all, promise: Promise::new(analysis, allocations, misfits) };
                return (variants.copy_count() > 0).then_some(variants);
            }
        }
        None
    }

    /// Whether they are worth keeping, given the analysis of a graph that has them.
    pub fn pay(&self, analysis: &Analysis, allocations: &Allocations) -> bool {
        self.promise.is_kept(analysis, allocations)
    }

    pub fn copy_count(&self) -> usize {
        self.all.iter().filter(|variant| variant.is_copy).count()
    }

    pub fn build(&self, graph: &mut Graph) {
        let mut copies = Copies::default();
        let places: Vec<_> = self.all.iter().map(|variant| variant.place(graph, &mut copies)).collect();
        for (variant, own) in self.all.iter().zip(&places) {
            for &(block, exit) in &variant.blocks {
                let end = &mut graph[own[&block]].end;
                match exit {
                    Exit::AsBefore => end.targets.iter_mut().for_each(|target| *target = own[target]),
                    Exit::Decided(outcome) => decide_branch(graph, own[&block], outcome, own),
                    Exit::Jump(index) => end.targets[0] = places[index][&end.targets[0]],
                }
            }
        }
        copies.repair(graph);
    }
}

fn decide_branch(graph: &mut Graph, block: Block, outcome: bool, own: &FxHashMap<Block, Block>) {
    let end = &graph[block].end;
    let (test, pos) = (end.args[0], end.pos);
    let target = end.target_for(outcome.into()).expect("a branch has a target for each outcome");
    graph.append(block, Op::Guard { expect: outcome, reason: Reason::UntakenBranch }, &[test], pos);
    graph[block].end = Terminator::jump(own[&target], &[], pos);
}

/// Searches with the misfits' holders and without, and takes the search that loses fewer. Holders keep what they hold
/// in sight, but may need more variants than a merge can have.
fn best_search(analysis: &Analysis, misfits: &Tally) -> Option<(Vec<Variant>, Tally)> {
    let mut choices = vec![misfits.keys().copied().collect(), worth::with_holders(analysis, misfits)];
    choices.dedup();
    let lost = |(_, escapes): &(_, Tally)| misfits.keys().filter_map(|shape| escapes.get(shape)).sum::<f32>();
    choices.iter().filter_map(|shapes| Search::run(analysis, shapes)).min_by(|a, b| lost(a).total_cmp(&lost(b)))
}

impl Variant {
    /// The block that stands for each of the originals.
    fn place(&self, graph: &mut Graph, copies: &mut Copies) -> FxHashMap<Block, Block> {
        let mut renaming = Renaming::default();
        let mut copy = |block: Block| {
            let copy = graph.add_block();
            copies.copy_params(graph, &mut renaming, block, copy);
            copies.copy_block(graph, &mut renaming, block, copy);
            copy
        };
        self.blocks.iter().map(|&(block, _)| (block, if self.is_copy { copy(block) } else { block })).collect()
    }
}
