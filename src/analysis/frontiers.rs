//! Dominance frontiers: the merges at which each block stops dominating.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::Cfg;
use crate::ir::{Block, Graph};

pub struct Frontiers(SecondaryMap<Block, SmallVec<[Block; 4]>>);

impl Frontiers {
    pub fn new(graph: &Graph, cfg: &Cfg) -> Self {
        let mut frontiers = graph.block_table(SmallVec::new());
        for &merge in &cfg.order {
            for &pred in cfg.preds(merge) {
                for block in std::iter::successors(Some(pred), |&below| cfg.idom(below)) {
                    if Some(block) == cfg.idom(merge) || frontiers[block].last() == Some(&merge) {
                        break;
                    }
                    frontiers[block].push(merge);
                }
            }
        }
        Self(frontiers)
    }

    pub fn of(&self, block: Block) -> &[Block] {
        &self.0[block]
    }
}
