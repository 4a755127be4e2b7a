//! Why an object is allocated. A breadth-first search follows it through phis and through the new objects that it is
//! stored in, to the nearest use that needs it in the heap. If there is none, the first merge is to blame.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::search::{Search, Use};
use super::{Cause, Escape, EscapingUse, Explanation, Holder, Rival};
use crate::analysis::shapes::virtual_shape;
use crate::contract::Pass;
use crate::ir::{Block, Location, Op, OperandUse, Pos, Transfer, Value};

/// How the search has come from the object to a value.
#[derive(Clone, Copy)]
struct Trail {
    value: Value,
    /// The first store of the object into another new one.
    stored_by: Option<Value>,
    /// How many objects lie around it.
    holders: u32,
    /// The first merge with a different object, and that object.
    merged: Option<(Block, Value)>,
}

impl EscapingUse {
    fn pos(self) -> Option<Pos> {
        match self {
            Self::NeverVirtual(_) => None,
            Self::Returned(pos) | Self::Thrown(pos) | Self::VariableIndex(pos) | Self::Merged { at: pos, .. } => {
                Some(pos)
            }
            Self::Stored(inst) | Self::StoredOnExit(inst) | Self::Operand(inst) | Self::Argument { call: inst, .. } => {
                Some(inst.pos)
            }
        }
    }
}

impl Search<'_> {
    pub(super) fn why_allocated(&self, allocation: Value) -> Explanation {
        if self.options.debuggable {
            return (Cause::Debuggable, None);
        }
        if let Some(explanation) = self.switched_off(Pass::Escape) {
            return explanation;
        }
        let start = Trail { value: allocation, stored_by: None, holders: 0, merged: None };
        let (mut work, mut seen, mut first_merge) = (VecDeque::from([start]), FxHashSet::default(), None);
        // A size or a length is to blame only if the object would not escape anyway.
        let mut obstacle = None;
        while let Some(trail) = work.pop_front() {
            if !seen.insert(trail.value) {
                continue;
            }
            first_merge = first_merge.or(trail.merged.map(|merged| (trail, merged)));
            obstacle = obstacle.or_else(|| Some((trail, self.never_virtual(trail.value)?)));
            if let Some(by) = self.follow(trail, &mut work, obstacle.is_some()) {
                return self.escape(trail, by);
            }
        }
        if let Some((trail, by)) = obstacle {
            return self.escape(trail, by);
        }
        match first_merge {
            Some((trail, (block, other))) => self.escape(Trail { merged: None, ..trail }, self.merge(block, other)),
            None => (Cause::FreedTooLate, None),
        }
    }

    fn escape(&self, trail: Trail, by: EscapingUse) -> Explanation {
        let graph = self.graph;
        // A lazy object is merged with its own allocation just before its use. That merge is not the program's.
        let through_merge = trail.merged.map(|(block, _)| self.start_of(block)).filter(|&pos| Some(pos) != by.pos());
        let holder = trail.stored_by.map(|store| Holder {
            allocation: self.mention(graph.root(graph[store].args[0])),
            is_outermost: trail.holders == 1,
        });
        let culprit = by.pos().or(holder.map(|holder| holder.allocation.pos));
        (Cause::Escapes(Escape { holder, through_merge, by }), culprit)
    }

    fn never_virtual(&self, value: Value) -> Option<EscapingUse> {
        let shape = self.graph[value].op.is_allocation().then(|| virtual_shape(self.graph, value))?;
        shape.err().map(EscapingUse::NeverVirtual)
    }

    /// Gives the first use that needs the value in the heap, and queues the values that it flows to. With
    /// `only_escapes`, a use counts only if other code can reach the object through it.
    fn follow(&self, trail: Trail, work: &mut VecDeque<Trail>, only_escapes: bool) -> Option<EscapingUse> {
        let graph = self.graph;
        self.uses[trail.value].iter().find_map(|&used| match used {
            Use::End(block, index) if graph[block].end.is_jump() => {
                let target = graph[block].end.targets[0];
                let merged = trail.merged.or_else(|| Some((target, self.rival(target, index, trail.value)?)));
                work.push_back(Trail { value: graph[target].params[index], merged, ..trail });
                None
            }
            Use::End(block, _) => {
                let end = &graph[block].end;
                Some(if end.transfer == Transfer::Throw {
                    EscapingUse::Thrown(end.pos)
                } else {
                    EscapingUse::Returned(end.pos)
                })
            }
            Use::State(inst) => {
                let throws = graph[inst].state.as_ref()?.throwing.is_some_and(|it| graph.root(it) == trail.value);
                Some(if throws {
                    EscapingUse::Thrown(graph[inst].pos)
                } else {
                    EscapingUse::StoredOnExit(self.mention(inst))
                })
            }
            Use::Inst(inst, index) if self.stores_in_new_object(inst, index) => {
                let (value, stored_by) = (graph.root(graph[inst].args[0]), trail.stored_by.or(Some(inst)));
                work.push_back(Trail { value, stored_by, holders: trail.holders + 1, ..trail });
                None
            }
            Use::Inst(inst, index) => self
                .operand(inst, index, trail.value)
                .filter(|by| !only_escapes || matches!(by, EscapingUse::Argument { .. } | EscapingUse::Stored(_))),
        })
    }

    /// Whether the instruction stores its operand with this index in a field or an element of a new object.
    fn stores_in_new_object(&self, inst: Value, index: usize) -> bool {
        let inst = &self.graph[inst];
        inst.op.operand_use(index) == OperandUse::Stored && index > 0 && self.graph.def(inst.args[0]).op.is_allocation()
    }

    /// Why an instruction needs its operand in the heap, if it does.
    fn operand(&self, inst: Value, index: usize, value: Value) -> Option<EscapingUse> {
        let (graph, mention) = (self.graph, self.mention(inst));
        let op = graph[inst].op;
        if let Op::Call(callee) = op {
            let number = index + usize::from(graph.host.method(callee.method).is_static);
            return Some(EscapingUse::Argument { call: mention, number, why: self.why_called(inst) });
        }
        let has_variable_index =
            || matches!(op.location(), Some(Location::Element(_))) && graph.as_int(graph[inst].args[1]).is_none();
        match op.operand_use(index) {
            OperandUse::Stored => Some(EscapingUse::Stored(mention)),
            OperandUse::Inspected if has_variable_index() => Some(EscapingUse::VariableIndex(mention.pos)),
            // Escape analysis does not evaluate these two tests at compile time.
            OperandUse::Inspected if matches!(op, Op::CanStore | Op::SameClass) => Some(EscapingUse::Operand(mention)),
            OperandUse::Inspected => None,
            OperandUse::Locked if graph[value].op.is_allocation() => None,
            OperandUse::Locked | OperandUse::Captured => Some(EscapingUse::Operand(mention)),
        }
    }

    /// Another input of a phi; at best one that differs in more than its identity.
    fn rival(&self, block: Block, index: usize, value: Value) -> Option<Value> {
        let graph = self.graph;
        let inputs = self.cfg.inputs(graph, block, index).map(|input| graph.root(input));
        let others = inputs.filter(|&input| input != value && input != graph[block].params[index]);
        others.min_by_key(|&other| graph[other].op == graph[value].op)
    }

    fn merge(&self, block: Block, other: Value) -> EscapingUse {
        let with = match &self.graph[other] {
            inst if inst.ty.is_null() => Rival::Null,
            inst if inst.op.is_allocation() => Rival::New(self.mention(other)),
            inst if inst.op == Op::Phi && self.homes[other] != self.graph.entry => Rival::Phi,
            _ => Rival::InHeap,
        };
        EscapingUse::Merged { with, at: self.start_of(block), is_loop: self.cfg.closes_cycle(block) }
    }

    fn start_of(&self, block: Block) -> Pos {
        let block = &self.graph[block];
        block.params.first().map_or(block.end.pos, |&param| self.graph[param].pos)
    }
}
