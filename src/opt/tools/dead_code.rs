//! Dead code elimination by mark and sweep. Marking also points each operand at the replacement of a removed value.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, SecondaryMap};

use crate::analysis::Cfg;
use crate::ir::{Block, Graph, Op, UpdatedChunks, Value};

pub fn sweep(graph: &mut Graph, cfg: &Cfg) {
    let mut marker = Marker {
        cfg,
        phi_places: graph.value_table(Default::default()),
        is_needed: vec![false; graph.value_count()],
        work: Vec::new(),
    };
    for &block in &cfg.order {
        graph[block]
            .params
            .iter()
            .zip(0..)
            .for_each(|(&param, index)| marker.phi_places[param] = (block.into(), index));
    }
    graph[graph.entry].params.iter().for_each(|&param| _ = marker.mark(param));
    let mut updated = UpdatedChunks::default();
    // Marking block by block finds the instructions still in the processor's cache.
    for &block in &cfg.order {
        marker.mark_required(graph, block);
        marker.mark_operands(graph, &mut updated);
    }
    cfg.order.iter().for_each(|&block| delete_unneeded(graph, cfg, block, &marker.is_needed));
}

struct Marker<'a> {
    cfg: &'a Cfg,
    phi_places: SecondaryMap<Value, (PackedOption<Block>, u32)>,
    is_needed: Vec<bool>,
    /// Marked values whose operands have not been marked yet.
    work: Vec<Value>,
}

impl Marker<'_> {
    fn mark(&mut self, value: Value) -> Value {
        if !std::mem::replace(&mut self.is_needed[value.index()], true) {
            self.work.push(value);
        }
        value
    }

    /// Marks the block's side effects and the operands of its terminator. Of two checkpoints in a row, only the later
    /// is needed.
    fn mark_required(&mut self, graph: &mut Graph, block: Block) {
        for index in 0..graph[block].end.args.len() {
            let arg = graph.resolve(graph[block].end.args[index]);
            graph[block].end.args[index] = if graph[block].end.is_jump() { arg } else { self.mark(arg) };
        }
        let mut next_is_checkpoint = false;
        for &inst in graph[block].insts.iter().rev() {
            let op = graph[inst].op;
            if graph.effects(inst).is_required && !(op == Op::Checkpoint && next_is_checkpoint) {
                self.mark(inst);
            }
            if !matches!(op, Op::Narrow | Op::Removed) {
                next_is_checkpoint =
                    op == Op::Checkpoint && graph[inst].state.as_ref().is_some_and(|state| state.throwing.is_none());
            }
        }
    }

    fn mark_operands(&mut self, graph: &mut Graph, updated: &mut UpdatedChunks) {
        while let Some(value) = self.work.pop() {
            for index in 0..graph[value].args.len() {
                graph[value].args[index] = self.mark(graph.resolve(graph[value].args[index]));
            }
            if let Some(mut state) = graph[value].state.take() {
                state.update_values_once(updated, |held| self.mark(graph.root(held)));
                graph[value].state = Some(state);
            }
            if let (block, index) = self.phi_places[value]
                && let Some(block) = block.expand()
            {
                for input in self.cfg.inputs(graph, block, index as usize) {
                    self.mark(input);
                }
            }
        }
    }
}

fn delete_unneeded(graph: &mut Graph, cfg: &Cfg, block: Block, is_needed: &[bool]) {
    let mut insts = std::mem::take(&mut graph[block].insts);
    insts.iter().filter(|inst| !is_needed[inst.index()]).for_each(|&inst| graph[inst].state = None);
    insts.retain(|inst| is_needed[inst.index()]);
    graph[block].insts = insts;
    if graph[block].params.iter().all(|&param| is_needed[param.index()]) {
        return;
    }
    let params = std::mem::take(&mut graph[block].params);
    for &pred in cfg.preds(block) {
        let mut params = params.iter();
        graph[pred].end.args.retain(|_| params.next().is_some_and(|&param| is_needed[param.index()]));
    }
    graph[block].params = params.into_iter().filter(|&param| is_needed[param.index()]).collect();
}
