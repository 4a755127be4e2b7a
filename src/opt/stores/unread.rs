//! Removes the stores to a private object that no load and no frame state follows. No other code can reach such an
//! object, so nothing will ever read them.

use rustc_hash::FxHashSet;

use crate::analysis::alias::Aliases;
use crate::analysis::{Cfg, Liveness};
use crate::ir::{Graph, Location, Op, Value};
use crate::trace::{Event, Trace};

/// The private objects that an instruction, or the interpreter after it, may look into.
fn objects_read(graph: &Graph, aliases: &Aliases, inst: Value) -> impl Iterator<Item = Value> {
    let inst = &graph[inst];
    let loaded = inst.args.first().copied().filter(|_| matches!(inst.op, Op::Load(_)));
    let objects = inst.state.iter().flat_map(|state| state.values()).chain(loaded);
    objects.map(|object| graph.root(object)).filter(|&object| aliases.is_private(graph, object))
}

/// Tells whether it removed any.
pub fn remove(graph: &mut Graph, cfg: &Cfg, aliases: &Aliases, trace: &mut Trace) -> bool {
    let mut reads = Vec::new();
    for &block in &cfg.order {
        let objects = graph[block].insts.iter().flat_map(|&inst| objects_read(graph, aliases, inst));
        reads.extend(objects.map(|object| (object, block)));
    }
    let (liveness, mut changed) = (Liveness::of_uses(graph, cfg, reads), false);
    for &block in &cfg.order {
        let (insts, targets) = (graph[block].insts.clone(), graph[block].end.targets.clone());
        let mut read_below = FxHashSet::default();
        for inst in insts.into_iter().rev() {
            read_below.extend(objects_read(graph, aliases, inst));
            if let Op::Store(Location::Field(_) | Location::Element(_)) = graph[inst].op
                && let object = graph.root(graph[inst].args[0])
                && aliases.is_private(graph, object)
                && !read_below.contains(&object)
                && targets.iter().all(|&target| liveness.live_in(target).binary_search(&object).is_err())
                && !graph.effects(inst).releases
            {
                graph.remove(inst);
                trace.count(Event::LseUnreadStore);
                changed = true;
            }
        }
    }
    changed
}
