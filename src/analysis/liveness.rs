//! Which values are needed when a block starts.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use rustc_hash::FxHashSet;

use super::Cfg;
use crate::ir::{Block, Graph, Value};

/// The values that are live into each block, apart from its parameters, in ascending order.
pub struct Liveness(SecondaryMap<Block, Vec<Value>>);

impl Liveness {
    /// `track` maps an operand to the value that it keeps alive, or to `None` if the caller does not care. Each value
    /// is followed from its uses back to its definition, so the cost is the size of the answer.
    pub fn new(graph: &Graph, cfg: &Cfg, track: impl Fn(Value) -> Option<Value>) -> Self {
        let (mut uses, mut last_user) = (Vec::new(), graph.value_table(PackedOption::default()));
        let mut seen_chunks = FxHashSet::default();
        for &block in &cfg.order {
            // Most uses are by frame states, which name the same values again and again.
            let mut note = |value: Value| {
                if std::mem::replace(&mut last_user[value], block.into()) != block.into() {
                    uses.extend(track(value).map(|value| (value, block)));
                }
            };
            graph[block].end.args.iter().for_each(|&arg| note(arg));
            for inst in graph[block].insts.iter().map(|&inst| &graph[inst]) {
                inst.args.iter().for_each(|&arg| note(arg));
                let Some(state) = &inst.state else { continue };
                state.own_values().for_each(&mut note);
                let chunks = state.registers.shared.iter().filter(|chunk| seen_chunks.insert((block, chunk.as_ptr())));
                chunks.flat_map(|chunk| chunk.iter()).for_each(|&(_, value)| note(value));
            }
        }
        Self::of_uses(graph, cfg, uses)
    }

    /// Liveness for a given list of uses: each a value, and the block that uses it.
    pub fn of_uses(graph: &Graph, cfg: &Cfg, mut uses: Vec<(Value, Block)>) -> Self {
        let homes = cfg.homes(graph);
        uses.sort_unstable();
        let mut live_in = graph.block_table(Vec::new());
        let mut work = Vec::new();
        for (value, block) in uses {
            work.push(block);
            while let Some(block) = work.pop() {
                if block != homes[value] && live_in[block].last() != Some(&value) {
                    live_in[block].push(value);
                    work.extend(cfg.preds(block));
                }
            }
        }
        Self(live_in)
    }

    pub fn live_in(&self, block: Block) -> &[Value] {
        &self.0[block]
    }
}
