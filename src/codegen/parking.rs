//! *Parking*: a loop's integer phis that only exits and rare paths read are kept in floating-point registers.
//!
//! A loop that carries virtual objects has many such phis, one for each field. Cranelift's register allocator rates a
//! use in a cold block at half of a hot one, so it would keep them in integer registers and spill the loop's real work.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use crate::analysis::{Cfg, Loop, Loops};
use crate::ir::{Block, Graph, Op, Value};

/// A block is rare if it runs less often than this for each iteration.
const RARE_SHARE: f32 = 0.05;
/// A loop with fewer integer and reference phis than this has registers enough.
const FEWEST_CARRIED: usize = 6;
/// A loop may carry this many values in floating-point registers.
const MOST_FLOATS: usize = 12;

pub fn choose(graph: &Graph, cfg: &Cfg, loops: &Loops) -> EntitySet<Value> {
    let mut parked = EntitySet::new();
    let carried = |lp: &Loop| graph[lp.header].params.iter().filter(|&&phi| !graph.kind(phi).is_float()).count();
    // Inner loops come first, and decide for their own phis.
    let mut is_decided = EntitySet::new();
    for lp in loops.all.iter().filter(|lp| carried(lp) >= FEWEST_CARRIED) {
        let is_usual = |&block: &Block| loops.frequency[block] >= RARE_SHARE * loops.frequency[lp.header];
        let usual: Vec<_> = lp.blocks.iter().copied().filter(is_usual).collect();
        let busy = busy_values(graph, cfg, &usual);
        let is_idle = |phi: Value| !graph.kind(phi).is_float() && !busy.contains(phi);
        let floats = graph[lp.header].params.iter().filter(|&&phi| is_idle(phi) || graph.kind(phi).is_float()).count();
        // A call would spill the floating-point registers.
        let calls =
            usual.iter().flat_map(|&block| &graph[block].insts).any(|&inst| matches!(graph[inst].op, Op::Call(_)));
        for &phi in usual.iter().flat_map(|&block| &graph[block].params) {
            if is_decided.insert(phi) && is_idle(phi) && floats <= MOST_FLOATS && !calls {
                parked.insert(phi);
            }
        }
    }
    parked
}

/// The values that the blocks use as operands, and the inputs of the phis among those.
fn busy_values(graph: &Graph, cfg: &Cfg, blocks: &[Block]) -> EntitySet<Value> {
    let mut places = FxHashMap::default();
    let mut work = Vec::new();
    for &block in blocks {
        places.extend(graph[block].params.iter().enumerate().map(|(index, &phi)| (phi, (block, index))));
        work.extend(graph[block].insts.iter().flat_map(|&inst| &graph[inst].args));
        work.extend(graph[block].end.args.iter().filter(|_| !graph[block].end.is_jump()));
    }
    let mut busy = EntitySet::new();
    while let Some(value) = work.pop() {
        if let Some(&(block, index)) = places.get(&value).filter(|_| busy.insert(value)) {
            work.extend(cfg.inputs(graph, block, index));
        }
    }
    busy
}
