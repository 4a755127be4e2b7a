//! Which locks a method holds at each point.

use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use crate::analysis::Cfg;
use crate::ir::{Block, Graph, OnThrow, Op, Transfer, Value};

/// A method that holds more at once is left alone.
const MOST_HOLDS: usize = 16;

/// The objects whose locks the method has taken and not released, in ascending order, each once for each hold.
pub type Holds = SmallVec<[Value; 4]>;

/// The object of each hold but the first of its lock.
pub fn repeated(holds: &Holds) -> impl Iterator<Item = Value> {
    holds.array_windows().filter(|[a, b]| a == b).map(|&[object, _]| object)
}

/// Accounts for one instruction. Gives `None` if it may release one of the holds under another name.
pub fn update(graph: &Graph, holds: &mut Holds, inst: Value) -> Option<()> {
    let place = || holds.binary_search(&graph.root(graph[inst].args[0]));
    match graph[inst].op {
        Op::Lock => holds.insert(place().unwrap_or_else(|place| place), graph.root(graph[inst].args[0])),
        Op::Unlock if !holds.is_empty() => drop(holds.remove(place().ok()?)),
        _ => {}
    }
    (holds.len() <= MOST_HOLDS).then_some(())
}

pub struct Balance {
    pub at_start: SecondaryMap<Block, Option<Holds>>,
    /// The unlocks that cannot fail.
    pub sure: EntitySet<Value>,
}

/// `None` if no lock could go, if paths disagree on their holds, or if one leaves the method with a lock held twice.
pub fn find(graph: &Graph, cfg: &Cfg) -> Option<Balance> {
    let locks = cfg.order.iter().flat_map(|&block| &graph[block].insts).filter(|&&inst| graph[inst].op == Op::Lock);
    if locks.count() < 2 || !graph.host.counts_holds() {
        return None;
    }
    let (mut at_start, mut sure) = (graph.block_table(None), EntitySet::new());
    at_start[graph.entry] = Some(Holds::new());
    for &block in &cfg.order {
        let (mut holds, end) = (at_start[block].clone()?, &graph[block].end);
        let may_leave = |holds: &Holds| repeated(holds).next().is_none().then_some(());
        for &inst in &graph[block].insts {
            if graph[inst].on_throw == OnThrow::Unwind && graph.effects(inst).can_throw {
                may_leave(&holds)?;
            }
            sure.extend((graph[inst].op == Op::Unlock && !holds.is_empty()).then_some(inst));
            update(graph, &mut holds, inst)?;
        }
        if matches!(end.transfer, Transfer::Return | Transfer::Throw) {
            may_leave(&holds)?;
        }
        for &target in &end.targets {
            (*at_start[target].get_or_insert_with(|| holds.clone()) == holds).then_some(())?;
        }
    }
    Some(Balance { at_start, sure })
}
