//! Removes a lock that the thread holds already. No other thread can take or release it meanwhile, so the inner pair
//! orders nothing.
//!
//! ```text
//! lock p; a; lock p; b; unlock p; unlock p    =>    lock p; a; b; unlock p
//! ```

use super::balance::{self, Holds, repeated, update};
use crate::ir::Op;
use crate::opt::Unit;
use crate::trace::Event;

pub fn run(unit: &mut Unit) -> bool {
    let (cfg, graph, mut changed) = (unit.cfg(), &mut unit.graph, false);
    let Some(balance) = balance::find(graph, &cfg) else { return false };
    for &block in &cfg.order {
        let mut holds = balance.at_start[block].clone().unwrap_or_default();
        for inst in graph[block].insts.clone() {
            let left_out: Holds = repeated(&holds).collect();
            if let Some(state) = &mut graph[inst].state {
                state.holds.extend(left_out.iter().map(|&object| (object, 1)));
            }
            update(graph, &mut holds, inst);
            if repeated(&holds).count() != left_out.len() {
                if graph[inst].op == Op::Lock {
                    unit.trace.count(Event::LocksNested);
                }
                graph.remove(inst);
                changed = true;
            }
        }
    }
    changed
}
