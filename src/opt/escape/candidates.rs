//! Which values could refer to a virtual object. Merges look only at those.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use super::layouts::Layouts;
use crate::analysis::Cfg;
use crate::ir::{Graph, Kind, Op, Value};

/// The allocations that can be virtual, the phis that a candidate flows into, and the references loaded from one.
pub fn find(graph: &Graph, cfg: &Cfg, layouts: &Layouts) -> EntitySet<Value> {
    let mut dependents = FxHashMap::<Value, Vec<Value>>::default();
    let mut work = Vec::new();
    for &block in &cfg.order {
        for &inst in graph[block].insts.iter().filter(|&&inst| graph.kind(inst) == Kind::Ref) {
            if let (Op::Load(_), Some(&object)) = (graph[inst].op, graph[inst].args.first()) {
                dependents.entry(graph.root(object)).or_default().push(inst);
            } else if layouts.of(inst).is_some() {
                work.push(inst);
            }
        }
        let end = &graph[block].end;
        if end.is_jump() {
            for (&arg, &phi) in end.args.iter().zip(&graph[end.targets[0]].params) {
                dependents.entry(graph.root(arg)).or_default().push(phi);
            }
        }
    }
    let mut candidates = EntitySet::new();
    while let Some(value) = work.pop() {
        if candidates.insert(value) {
            work.extend(dependents.remove(&value).unwrap_or_default());
        }
    }
    candidates
}
