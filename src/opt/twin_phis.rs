//! Merges congruent phis: those of one block that always hold the same value. Escape analysis and load forwarding make
//! many.
//!
//! ```text
//! b0: jump b1(0, 0)                       b0: jump b1(0)
//! b1(i, j): ..                      =>    b1(i): ..
//! b2: jump b1(j, i)                       b2: jump b1(i)
//! ```
//!
//! The phis of a loop depend on each other, so the search is optimistic. It starts with all phis of one block and kind
//! in one group, and splits the groups until the inputs of each agree.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Unit;
use crate::ir::Value;
use crate::trace::Event;

const MOST_ROUNDS: usize = 16;

pub fn run(unit: &mut Unit) -> bool {
    let (cfg, graph) = (unit.cfg(), &mut unit.graph);
    let merges: Vec<_> = cfg.order[1..].iter().copied().filter(|&block| graph[block].params.len() > 1).collect();
    // The first phi of each phi's group.
    let mut leaders = graph.value_table(None::<Value>);
    let mut groups = FxHashMap::default();
    for round in 0..MOST_ROUNDS {
        let mut is_settled = true;
        for &block in &merges {
            groups.clear();
            let leader_of = |(index, &phi): (usize, &Value)| {
                let inputs = cfg.inputs(graph, block, index).filter(|_| round > 0).map(|input| graph.root(input));
                let inputs: SmallVec<[_; 4]> = inputs.map(|input| leaders[input].unwrap_or(input)).collect();
                *groups.entry((graph.kind(phi), leaders[phi], inputs)).or_insert(phi)
            };
            // All phis of a block are compared by the old groups. Otherwise two that feed each other would be split
            // apart.
            let regrouped: SmallVec<[_; 8]> = graph[block].params.iter().enumerate().map(leader_of).collect();
            for (&phi, leader) in graph[block].params.iter().zip(regrouped) {
                is_settled &= leaders[phi].replace(leader) == Some(leader);
            }
        }
        if is_settled {
            let twins: Vec<_> = leaders
                .iter()
                .filter_map(|(phi, &leader)| Some((phi, leader.filter(|&leader| leader != phi)?)))
                .collect();
            for &(phi, leader) in &twins {
                graph.sharpen(leader, graph[phi].ty);
                graph.replace(phi, leader);
                unit.trace.count(Event::TwinPhisMerged);
            }
            return !twins.is_empty();
        }
    }
    false
}
