//! Proves that a store writes what its cell holds already, where phis stand for one or both values.
//!
//! ```text
//! p.x = n; p.y = n
//! loop { t = p.x; p.x = p.y; p.y = t }      both stores write n again
//! ```
//!
//! The proof is by induction over pairs of values. Two phis of one block are equal if their inputs are, edge by edge. A
//! phi is equal to a value from above its block if each of its inputs is. A pair that comes up again may be taken as
//! equal, since it then stands for an earlier iteration.

use smallvec::SmallVec;

use super::Forwarder;
use super::knowledge::Content;
use crate::analysis::alias::Address;
use crate::ir::{Block, Op};

/// How many pairs one proof may look at.
const MOST_PAIRS: usize = 48;

impl Forwarder<'_, '_> {
    /// Whether two contents of a cell are equal wherever both are defined. All phis must have their inputs.
    pub(super) fn are_equal(&self, address: Address, a: Content, b: Content) -> bool {
        let mut pairs = SmallVec::<[_; 8]>::from_slice(&[[a, b]]);
        let mut next = 0;
        while let Some(&pair) = pairs.get(next) {
            next += 1;
            if pair[0] == pair[1] || pair[0].is_same_value(pair[1], self.graph) {
                continue;
            }
            let Some(merge) = self.merge_to_open(pair) else { return false };
            for &pred in self.cfg.preds(merge) {
                let [Some(a), Some(b)] = pair.map(|side| self.on_edge(address, side, pred, merge)) else {
                    return false;
                };
                if !pairs.contains(&[a, b]) {
                    pairs.push([a, b]);
                }
                if pairs.len() > MOST_PAIRS {
                    return false;
                }
            }
        }
        true
    }

    fn home(&self, content: Content) -> Block {
        match content {
            Content::Value(value) => self.homes[self.graph.root(value)],
            Content::Merged { block, .. } => block,
        }
    }

    /// The merge whose edges are to be compared next: the block of the later of the two, if what is defined there is a
    /// phi.
    fn merge_to_open(&self, pair: [Content; 2]) -> Option<Block> {
        let [a, b] = pair.map(|side| self.home(side));
        let (upper, lower) = if self.cfg.rank(a) < self.cfg.rank(b) { (a, b) } else { (b, a) };
        let is_known_on_edges = |side: Content| match side {
            Content::Value(value) => self.home(side) != lower || self.graph.def(value).op == Op::Phi,
            Content::Merged { .. } => true,
        };
        let is_merge = lower != self.graph.entry && self.cfg.dominates(upper, lower);
        (is_merge && pair.into_iter().all(is_known_on_edges)).then_some(lower)
    }

    /// What stands for a content of `merge` when `pred` jumps there.
    fn on_edge(&self, address: Address, content: Content, pred: Block, merge: Block) -> Option<Content> {
        let graph = &*self.graph;
        match content {
            _ if self.home(content) != merge => Some(content),
            Content::Value(phi) => {
                let index = graph[merge].params.iter().position(|&param| param == graph.root(phi))?;
                Some(Content::stored(graph, graph.storage(address.location), graph[pred].end.args[index]))
            }
            Content::Merged { .. } => Some(self.at_end[pred].as_ref()?.find(graph, &self.aliases, address)?.content),
        }
    }
}
