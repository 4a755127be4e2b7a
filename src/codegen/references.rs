//! Keeps references where the collector can find and move them: our own stack maps.
//!
//! A live reference is in a register, in its slot of the frame, or in both. At a safepoint it must be in its slot,
//! which the collector may update, so the copy in the register is stale afterwards:
//!
//! ```text
//! p = load ..       p is in a register
//! call f()          store p to its slot first; the safepoint's record lists the slot
//! call g()          p is stored already
//! load p.x          reload p from its slot
//! ```
//!
//! A slow path that rejoins stores and reloads everything itself, which leaves the hot path untouched.

use cranelift_codegen::ir::types::{F32, F64, I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder, SourceLoc};
use rustc_hash::FxHashSet;

use super::Owner;
use super::convention::machine_type;
use super::emitter::TRUSTED;
use super::lower::Lowering;
use super::slots::SLOT_SIZE;
use crate::ir::{Block, Op, Pos, Value};

/// Cranelift reports each call's address with its source location. So a safepoint's call gets its index as its
/// location, with this bit set.
pub const SAFEPOINT_MARK: u32 = 1 << 30;
/// A loop whose calls run less often than this for each iteration keeps its references in registers.
const FREQUENT_CALLS: f32 = 0.3;
/// No target has more registers. Each reference that is said to be in one costs code in every slow path.
const MOST_IN_REGISTERS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Place {
    register: Option<clif::Value>,
    is_stored: bool,
}

/// The live references, in ascending order.
#[derive(Clone, Default)]
pub struct References(Vec<(Value, Place)>);

impl References {
    fn find(&self, value: Value) -> Result<usize, usize> {
        self.0.binary_search_by_key(&value, |&(live, _)| live)
    }

    fn place(&mut self, value: Value) -> &mut Place {
        let index = self.find(value).expect("a reference that is used is live");
        &mut self.0[index].1
    }

    pub fn define(&mut self, value: Value, machine: clif::Value) {
        let index = self.find(value).expect_err("a value is defined once");
        self.0.insert(index, (value, Place { register: Some(machine), is_stored: false }));
    }

    pub fn forget(&mut self, value: Value) {
        if let Ok(index) = self.find(value) {
            self.0.remove(index);
        }
    }

    pub fn retain(&mut self, mut keep: impl FnMut(Value) -> bool) {
        self.0.retain(|&(value, _)| keep(value));
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn values(&self) -> Vec<Value> {
        self.0.iter().map(|&(value, _)| value).collect()
    }

    pub fn register(&self, value: Value) -> Option<clif::Value> {
        self.find(value).ok().and_then(|index| self.0[index].1.register)
    }

    /// The register of a reference that is not in its slot.
    pub fn unstored(&self, value: Value) -> Option<clif::Value> {
        self.find(value).ok().and_then(|index| self.0[index].1.register.filter(|_| !self.0[index].1.is_stored))
    }

    fn in_registers(&self) -> impl Iterator<Item = (Value, clif::Value)> + '_ {
        self.0.iter().filter_map(|&(value, place)| Some((value, place.register?)))
    }

    /// Keeps only the registers of references that are not in their slots.
    pub fn prefer_slots(&mut self) {
        self.0.iter_mut().filter(|(_, place)| place.is_stored).for_each(|(_, place)| place.register = None);
    }

    /// After a safepoint only the slots are valid.
    pub fn invalidate_registers(&mut self) {
        self.0.iter_mut().for_each(|(_, place)| place.register = None);
    }
}

/// A forward jump to a merge. It is emitted once all of them are known, since they decide together where references go.
#[derive(Clone)]
pub struct Arrival {
    from: Block,
    machine: clif::Block,
    references: References,
}

/// A safepoint whose address and frame offsets are not known yet.
pub struct SafepointDraft {
    pub position: Option<Pos>,
    /// Offsets in the spill area.
    pub spills: Vec<u32>,
    /// For a debugger: the index of a frame state that is stored in the area for locals, and the offsets of its
    /// references there.
    pub locals: Option<(u32, Vec<u32>)>,
}

/// The point where a slow path comes back to the fast one.
pub struct Join {
    block: clif::Block,
    references: References,
}

impl Lowering<'_> {
    pub fn reference_in_register(&mut self, value: Value) -> clif::Value {
        if let Some(register) = self.references.place(value).register {
            return register;
        }
        let offset = SLOT_SIZE * self.slots.of_reference(value);
        let area = self.out.area_address(self.spill_area);
        *self.references.place(value).register.insert(self.out.ins().uload32(TRUSTED, area, offset as i32))
    }

    pub fn store_reference(&mut self, value: Value) {
        let place = self.references.place(value);
        if let (false, Some(register)) = (std::mem::replace(&mut place.is_stored, true), place.register) {
            let offset = SLOT_SIZE * self.slots.of_reference(value);
            self.out.store_frame(register, self.spill_area, offset);
        }
    }

    /// If too many references are in registers, the older half moves to the frame.
    pub fn spill_surplus_references(&mut self) {
        if self.references.len() <= MOST_IN_REGISTERS || self.references.in_registers().nth(MOST_IN_REGISTERS).is_none()
        {
            return;
        }
        let mut held: Vec<_> = self.references.in_registers().collect();
        held.sort_unstable_by_key(|&(value, register)| (register, value));
        for &(value, _) in &held[..held.len() - MOST_IN_REGISTERS / 2] {
            self.store_reference(value);
            self.references.place(value).register = None;
        }
    }

    /// Emits a call through `emit`, and makes it a safepoint of the instruction `inst`.
    pub fn safepoint<T>(&mut self, inst: Value, emit: impl FnOnce(&mut Self) -> (clif::Inst, T)) -> T {
        let locals = self.save_locals(inst);
        let live = self.references.values();
        live.iter().for_each(|&value| self.store_reference(value));
        let (call, result) = emit(self);
        let spills = live.iter().map(|&value| SLOT_SIZE * self.slots.of_reference(value)).collect();
        self.mark_safepoint(call, SafepointDraft { position: Some(self.pos), spills, locals });
        self.references.invalidate_registers();
        self.young.clear();
        self.last_index = None;
        result
    }

    pub fn mark_safepoint(&mut self, call: clif::Inst, draft: SafepointDraft) {
        self.out.cursor.func.set_srcloc(call, SourceLoc::new(SAFEPOINT_MARK | self.safepoints.len() as u32));
        self.safepoints.push(draft);
    }

    /// Prepares a join at which the references are in the same places as now.
    pub fn join(&mut self) -> Join {
        Join { block: self.out.block(), references: self.references.clone() }
    }

    pub fn jump_to_join(&mut self, join: &Join, results: &[clif::Value]) {
        let reload = |(value, before)| self.pass_as(value, before);
        let reloaded: Vec<_> = join.references.in_registers().map(reload).collect();
        self.out.jump(join.block, &[&reloaded, results].concat());
        self.references = join.references.clone();
    }

    /// A value in the type of a parameter that is to receive it.
    fn pass_as(&mut self, value: Value, param: clif::Value) -> clif::Value {
        let (held, ty) = (self.held(value), self.out.type_of(param));
        self.out.retype(held, ty)
    }

    /// Continues at a join once both paths have jumped to it. Gives the `results` values that they passed.
    pub fn continue_at(&mut self, join: Join, results: usize) -> Vec<clif::Value> {
        self.out.switch_to(join.block);
        self.references = join.references;
        for register in self.references.0.iter_mut().filter_map(|(_, place)| place.register.as_mut()) {
            *register = self.out.param(join.block, self.out.type_of(*register));
        }
        (0..results).map(|_| self.out.param(join.block, I64)).collect()
    }

    pub fn start_with_current_references(&mut self, block: Block, machine: clif::Block) {
        self.starts[block] = Some((machine, self.references.clone()));
    }

    /// Starts lowering a block other than the entry.
    pub fn enter(&mut self, block: Block) {
        if self.starts[block].is_none() {
            self.open_merge(block);
        }
        let (machine, references) = self.starts[block].clone().expect("the block has been opened");
        self.out.switch_to(machine);
        self.references = references;
        let params = self.out.cursor.func.dfg.block_params(machine).to_vec();
        self.graph[block].params.iter().zip(params).for_each(|(&param, machine)| self.define(param, machine));
    }

    /// Decides where each reference is on entry to a merge, and emits the jumps that have waited for that.
    fn open_merge(&mut self, block: Block) {
        let arrivals = std::mem::take(&mut self.arrivals[block]);
        let is_cold = arrivals.iter().all(|arrival| self.out.cursor.func.layout.is_cold(arrival.machine));
        let machine = self.out.block_with_heat(is_cold && self.is_rare(block));
        for &param in &self.graph[block].params {
            let ty = machine_type(self.graph.kind(param));
            let parked = if ty == I32 { F32 } else { F64 };
            self.out.param(machine, if self.parked.contains(param) { parked } else { ty });
        }
        let heat = |arrival: &&Arrival| self.loops.frequency[arrival.from];
        let hottest =
            arrivals.iter().max_by(|a, b| heat(a).total_cmp(&heat(b))).expect("a block has a forward predecessor");
        let wanted_in_loop = self.cfg.closes_cycle(block).then(|| self.worth_registers_in_loop(block));
        let keeps_registers = wanted_in_loop.is_none() || self.is_loop_without_safepoints(block);
        let mut references = References::default();
        for &value in self.liveness.live_in(block) {
            let usual = hottest.references.register(value);
            let is_agreed = arrivals.iter().all(|arrival| arrival.references.register(value) == usual);
            let register = match &wanted_in_loop {
                _ if keeps_registers && is_agreed && usual.is_some() => usual,
                Some(wanted) => wanted.contains(&value).then(|| self.out.param(machine, I64)),
                None => usual.map(|usual| self.out.param(machine, self.out.type_of(usual))),
            };
            let was_stored = |arrival: &Arrival| {
                arrival.references.find(value).is_ok_and(|index| arrival.references.0[index].1.is_stored)
            };
            references
                .0
                .push((value, Place { register, is_stored: register.is_none() || arrivals.iter().all(was_stored) }));
        }
        self.starts[block] = Some((machine, references));
        for arrival in arrivals {
            self.out.switch_to(arrival.machine);
            self.references = arrival.references;
            self.move_to(Owner::End(arrival.from));
            self.jump(arrival.from);
        }
    }

    /// Whether no object can move in a loop, so that a reference in a register stays valid throughout.
    fn is_loop_without_safepoints(&self, header: Block) -> bool {
        let (graph, cfg) = (self.graph, self.cfg);
        let can_collect = |block: Block| graph[block].insts.iter().any(|&inst| graph.effects(inst).can_collect);
        cfg.is_natural(header) && cfg.cycle_at(header).is_some_and(|blocks| !blocks.iter().copied().any(can_collect))
    }

    /// The references that a loop should keep in registers: those that its hot blocks use, unless its calls would spill
    /// them anyway.
    fn worth_registers_in_loop(&self, header: Block) -> FxHashSet<Value> {
        let (graph, frequency) = (self.graph, &self.loops.frequency);
        let (mut used, mut calls) = (FxHashSet::default(), 0.0);
        for &block in self.cfg.cycle_at(header).unwrap_or_default() {
            let is_hot = frequency[block] >= 0.1 * frequency[header];
            for inst in graph[block].insts.iter().map(|&inst| &graph[inst]) {
                calls += if matches!(inst.op, Op::Call(_)) { frequency[block] } else { 0.0 };
                used.extend(inst.args.iter().filter(|_| is_hot));
            }
        }
        if calls >= FREQUENT_CALLS * frequency[header] { FxHashSet::default() } else { used }
    }

    /// Lowers the jump that ends `from`, or queues it if its target has not been started.
    pub fn jump(&mut self, from: Block) {
        let end = &self.graph[from].end;
        let target = end.targets[0];
        let Some((machine, wanted)) = self.starts[target].clone() else {
            let arrival = Arrival { from, machine: self.out.current(), references: self.references.clone() };
            return self.arrivals[target].push(arrival);
        };
        let params = self.out.cursor.func.dfg.block_params(machine).to_vec();
        let mut args: Vec<_> = end.args.iter().zip(&params).map(|(&arg, &param)| self.pass_as(arg, param)).collect();
        for (value, place) in wanted.0 {
            if place.is_stored {
                self.store_reference(value);
            }
            if let Some(param) = place.register.filter(|register| params.get(args.len()) == Some(register)) {
                args.push(self.pass_as(value, param));
            }
        }
        self.out.jump(machine, &args);
    }
}
