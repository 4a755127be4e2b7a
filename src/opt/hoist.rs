//! Loop-invariant code motion: moves loads, guards and arithmetic to the preheader if their operands do not change in
//! the loop.
//!
//! ```text
//! loop: p1 = guard-not null-check t, p          p1 = guard-not loop-predicate t, p
//!       n = load p1.size                  =>    n = load p1.size
//!       use n                                   loop: use n
//! ```
//!
//! A load moves if nothing in the loop may write its cell, and the names of its operands prove it safe ahead of the
//! loop. So it follows its guards, and never passes them.
//!
//! A guard moves on speculation: ahead of the loop it may fail where the loop would never have reached it. That is
//! safe, since a failure only starts the loop in the interpreter. The next compilation leaves that guard in place.

use cranelift_entity::SecondaryMap;

use super::Unit;
use crate::analysis::alias::{Address, Aliases};
use crate::analysis::speculation::{is_safe_access, is_safe_anywhere};
use crate::analysis::writes::Writes;
use crate::analysis::{Cfg, Loop, Loops};
use crate::contract::Reason;
use crate::ir::{Block, Location, Op, Value};
use crate::trace::Event;

/// What runs less often than this for each iteration is not worth a register.
const LEAST_SHARE: f32 = 0.1;
/// A null check that runs this often moves even if some iterations skip it.
const USUAL_SHARE: f32 = 0.3;

pub fn run(unit: &mut Unit) -> bool {
    let (cfg, loops) = (unit.cfg(), unit.loops());
    let (aliases, homes) = (Aliases::new(&unit.graph, &cfg), cfg.homes(&unit.graph));
    let mut hoister = Hoister { unit, cfg: &cfg, loops: &loops, aliases, homes, changed: false };
    loops.all.iter().for_each(|lp| hoister.visit(lp));
    hoister.changed
}

struct Hoister<'a, 'h> {
    unit: &'a mut Unit<'h>,
    cfg: &'a Cfg,
    loops: &'a Loops,
    aliases: Aliases,
    homes: SecondaryMap<Value, Block>,
    changed: bool,
}

impl Hoister<'_, '_> {
    fn visit(&mut self, lp: &Loop) {
        let Some((entry, latch)) = self.loops.entry_and_latch(self.cfg, lp) else { return };
        let writes = Writes::in_blocks(&self.unit.graph, &self.aliases, &lp.blocks);
        let initializes = writes.clobbers.iter().any(|&(inst, _)| matches!(self.unit.graph[inst].op, Op::InitClass(_)));
        for &block in &lp.blocks {
            let share = self.loops.frequency[block] / self.loops.frequency[lp.header];
            if share < LEAST_SHARE {
                continue;
            }
            let is_certain = self.cfg.dominates(block, latch);
            for inst in std::mem::take(&mut self.unit.graph[block].insts) {
                let graph = &self.unit.graph;
                let is_invariant = graph[inst].args.iter().all(|&arg| !self.loops.contains(lp, self.homes[arg]));
                let moves = is_invariant
                    && match graph[inst].op {
                        Op::Guard { reason: Reason::Safepoint | Reason::CallReturn, .. } => false,
                        Op::Guard { reason, .. } => {
                            let is_usual = is_certain || (reason == Reason::NullCheck && share >= USUAL_SHARE);
                            is_usual && !graph.never_completes(inst) && self.unit.may_hoist_guard(inst)
                        }
                        Op::Load(location) => {
                            !graph.effects(inst).acquires && self.is_unchanged(&writes, initializes, inst, location)
                        }
                        _ => is_safe_anywhere(graph, inst),
                    };
                if moves {
                    if let (Op::Load(location), false) = (self.unit.graph[inst].op, writes.clobbers.is_empty()) {
                        self.unit.graph.rely_on_constant(location);
                    }
                    self.hoist(inst, entry);
                } else {
                    self.unit.graph[block].insts.push(inst);
                }
            }
        }
    }

    /// Whether a load gives the same in each iteration, and is safe ahead of the loop. If the loop `initializes` a
    /// class, even constant fields may change.
    fn is_unchanged(&self, writes: &Writes, initializes: bool, load: Value, location: Location) -> bool {
        let graph = &self.unit.graph;
        let address = Address::new(graph, location, &graph[load].args);
        let is_constant = graph.field_at(location).is_some_and(|field| field.is_constant);
        let is_private = address.object.is_some_and(|object| self.aliases.is_private(graph, object));
        (writes.clobbers.is_empty() || is_private || (is_constant && !initializes))
            && writes.touching(graph, &self.aliases, address).is_some_and(|mut touching| touching.next().is_none())
            && is_safe_access(graph, location, &graph[load].args)
    }

    fn hoist(&mut self, inst: Value, entry: Block) {
        let graph = &mut self.unit.graph;
        // What was proven inside the loop does not hold ahead of it.
        graph[inst].ty = graph.result_type(graph[inst].op, &graph[inst].args);
        let event = match graph[inst].op {
            Op::Guard { expect, .. } => {
                graph[inst].op = Op::Guard { expect, reason: Reason::LoopPredicate };
                let implied = graph.implied_type(graph[inst].args[0], expect);
                if let Some((_, proven)) = implied.filter(|&(subject, _)| graph.root(inst) == subject) {
                    graph.sharpen(inst, proven);
                }
                Event::HoistGuard
            }
            Op::Load(_) => Event::HoistLoad,
            _ => Event::HoistValue,
        };
        graph[entry].insts.push(inst);
        self.homes[inst] = entry;
        self.unit.trace.count(event);
        self.changed = true;
    }
}
