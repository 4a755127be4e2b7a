//! The way through a slice's blocks, around the code that it leaves out.
//!
//! A *stop* is a block that has work for the slice. Each other block from which the site can be reached gets the stop
//! that comes next. If that differs between its targets, the block becomes a stop itself, and its test is needed. Edges
//! that never lead to the site are ignored: whoever takes one decrypts nothing.

use std::collections::BTreeSet;

use dexlift_compiler::outline::{BlockId, End, NodeId, Operation, Outline};
use rustc_hash::{FxHashMap, FxHashSet};

/// How often the blocks are visited until their next stops must be stable.
const MOST_ROUNDS: usize = 32;
/// The next stop after the site's last turn.
const FINISH: BlockId = BlockId::MAX;

pub struct Route {
    pub start: BlockId,
    /// The site is in a loop, and its arguments may change from round to round.
    pub repeats: bool,
    /// What the stops with a choice decide by.
    pub tests: Vec<NodeId>,
    pub exits: FxHashMap<BlockId, Exit>,
}

/// Where to go on from a stop. `None` ends the run.
pub enum Exit {
    Only(Option<BlockId>),
    /// One for each of the block's targets.
    Choice(Vec<Option<BlockId>>),
}

impl Route {
    /// `carrying` has the headers of the loops whose rounds matter. All others are taken to run once.
    pub fn new(
        outline: &Outline,
        nodes: &BTreeSet<NodeId>,
        carrying: &FxHashSet<BlockId>,
        site: NodeId,
    ) -> Result<Self, String> {
        let (blocks, goal) = (&outline.blocks, outline.nodes[site].block.unwrap_or_default());
        let mut stops = BTreeSet::new();
        for node in nodes.iter().map(|&node| &outline.nodes[node]) {
            match (&node.operation, node.block) {
                (Operation::Parameter(_), _) | (_, None) => {}
                // A phi gets its value at the end of a predecessor.
                (Operation::Phi, Some(block)) => stops.extend(&blocks[block].preds),
                (_, Some(block)) => _ = stops.insert(block),
            }
        }
        let start = stops.iter().rev().fold(goal, |start, &stop| outline.common_dominator(start, stop));
        let counts = |from: BlockId, to: BlockId| {
            to != start && (to > from || carrying.contains(&to) || outline.common_dominator(from, to) != to)
        };
        let (mut region, mut work, mut repeats) = (BTreeSet::from([goal]), vec![goal], false);
        while let Some(block) = work.pop() {
            for &pred in blocks[block].preds.iter().filter(|&&pred| counts(pred, block)) {
                repeats |= pred == goal;
                work.extend(region.insert(pred).then_some(pred));
            }
        }
        let is_edge = |from, to| region.contains(&to) && counts(from, to);
        // Once the site has run, leaving its loop is a way to go too.
        let (mut later, mut work) = (FxHashSet::default(), Vec::from_iter(repeats.then_some(goal)));
        while let Some(block) = work.pop() {
            work.extend(blocks[block].targets.iter().filter(|&&to| is_edge(block, to) && later.insert(to)));
        }
        let ways = |next: &FxHashMap<BlockId, BlockId>, block: BlockId| -> Vec<Option<BlockId>> {
            let way = |&to: &BlockId| match is_edge(block, to) {
                true => next.get(&to).copied(),
                false => (is_written(&blocks[block].end) && later.contains(&block)).then_some(FINISH),
            };
            blocks[block].targets.iter().map(way).collect()
        };
        let mut next = FxHashMap::default();
        let is_stable = (0..MOST_ROUNDS).any(|_| {
            let mut is_stable = true;
            for &block in region.iter().rev() {
                let stop = match Exit::new(ways(&next, block)) {
                    Exit::Only(stop) if !stops.contains(&block) => stop,
                    _ => Some(block),
                };
                is_stable &= stop.is_none_or(|stop| next.insert(block, stop) == Some(stop));
            }
            is_stable
        });
        if !is_stable {
            return Err("the control flow is too tangled".to_owned());
        }
        let stops = region.iter().filter(|&block| *block == start || next.get(block) == Some(block));
        let exits: FxHashMap<_, _> = stops.map(|&block| (block, Exit::new(ways(&next, block)))).collect();
        let choices = exits.iter().filter(|(_, exit)| matches!(exit, Exit::Choice(_)));
        let tests = choices.filter_map(|(&block, _)| match blocks[block].end {
            End::Branch { test, .. } | End::Switch { key: test, .. } | End::Try(test) => Some(test),
            End::Plain | End::Return(_) => None,
        });
        Ok(Self { start, repeats, tests: tests.collect(), exits })
    }

    /// The stop with a choice, if there is just one, which an `if` or a `switch` makes and no loop repeats.
    pub fn only_choice(&self, outline: &Outline) -> Option<BlockId> {
        let goes_back = |(from, exit): (&BlockId, &Exit)| match exit {
            Exit::Only(stop) => stop.is_some_and(|to| to <= *from),
            Exit::Choice(stops) => stops.iter().flatten().any(|to| to <= from),
        };
        let (&block, _) = self.exits.iter().find(|(_, exit)| matches!(exit, Exit::Choice(_)))?;
        (self.tests.len() == 1 && is_written(&outline.blocks[block].end) && !self.exits.iter().any(goes_back))
            .then_some(block)
    }
}

/// Whether the program spells this choice out.
fn is_written(end: &End) -> bool {
    matches!(end, End::Branch { is_check: false, .. } | End::Switch { .. })
}

impl Exit {
    fn new(ways: Vec<Option<BlockId>>) -> Self {
        let first = ways.iter().flatten().next().copied();
        match ways.iter().flatten().all(|&way| Some(way) == first) {
            true => Self::Only(first),
            false => Self::Choice(ways.into_iter().map(|way| way.filter(|&stop| stop != FINISH)).collect()),
        }
    }
}
