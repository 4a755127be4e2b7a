//! Guards, and the exits through which code deoptimizes. `contract/deopt.rs` reads what is written here.
//!
//! An exit has three parts, all of them cold. Exits with the same frame state share the second, and all share the
//! third:
//!
//! ```text
//! exit 7:  jump state(7)
//! state:   perform the pending stores; copy the live values that are not in slots yet; jump tail
//! tail:    result = runtime_call(Deoptimize, exit, slots); return result
//! ```

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder, StackSlot};
use rustc_hash::FxHashMap;

use super::Symbol;
use super::convention::machine_type;
use super::counters::Counted;
use super::emitter::{Emitter, context};
use super::lower::{Lowering, is_movable};
use super::references::SafepointDraft;
use super::slots::SLOT_SIZE;
use crate::contract::abi::RuntimeCall;
use crate::contract::{DeoptFrame, DeoptObject, DeoptState, Exit, Reason, Resume, Source};
use crate::ir::{FrameState, Graph, Kind, Op, Value};

/// Exits share code if they agree in this: the frame state, and the register of each reference in it that is not stored.
type ExitKey = (FrameState, Vec<Option<clif::Value>>);

pub struct Exits {
    pub records: Vec<Exit>,
    pub states: Vec<DeoptState>,
    /// Under `debuggable`, the slots that hold a frame state during a call.
    pub locals_area: StackSlot,
    /// The blocks that store frame states, each with the index of its record. They take the exit's number.
    shared: FxHashMap<ExitKey, (clif::Block, u32)>,
    /// The block that calls the runtime. It takes the exit's number.
    tail: Option<clif::Block>,
}

impl Exits {
    pub fn new(out: &mut Emitter) -> Self {
        Self {
            records: Vec::new(),
            states: Vec::new(),
            locals_area: out.frame_area(),
            shared: FxHashMap::default(),
            tail: None,
        }
    }
}

/// Turns a frame state into its record, and gives a slot to each value that is not a constant.
struct Describer<'a> {
    graph: &'a Graph<'a>,
    new_slot: &'a mut dyn FnMut(Value) -> u32,
    slots: FxHashMap<Value, u32>,
    /// In the order of their first mention.
    values: Vec<(Value, u32)>,
}

/// The record of a state, and each of its values with the slot that `new_slot` has given it.
fn describe(
    graph: &Graph,
    state: &FrameState,
    mut new_slot: impl FnMut(Value) -> u32,
) -> (DeoptState, Vec<(Value, u32)>) {
    let mut describer = Describer { graph, new_slot: &mut new_slot, slots: FxHashMap::default(), values: Vec::new() };
    (describer.state(state), describer.values)
}

impl Describer<'_> {
    fn source(&mut self, value: Value) -> Source {
        match self.graph[value].op {
            Op::Const(constant) => Source::Constant(constant),
            Op::Virtual(index) => Source::Object(index),
            _ => {
                let slot =
                    self.slots.entry(value).or_insert_with(|| self.values.push_mut((value, (self.new_slot)(value))).1);
                Source::Slot(*slot, self.graph.kind(value).storage())
            }
        }
    }

    fn state(&mut self, state: &FrameState) -> DeoptState {
        let mut held = state.registers.iter();
        let mut frames = Vec::new();
        for frame in state.frame.chain() {
            let registers = held.by_ref().take(frame.live).map(|(reg, value)| (reg, self.source(value))).collect();
            frames.push(DeoptFrame { method: frame.method, pc: frame.pc, registers });
        }
        let mut objects = Vec::new();
        for object in &state.objects {
            let graph = self.graph;
            let cells = object.shape.layout(graph.host).into_iter().zip(&object.cells);
            let set = cells.filter(|&(_, &value)| graph.as_constant(value) != Some(graph.kind(value).zero()));
            objects.push(DeoptObject {
                class: object.shape.class,
                length: object.shape.length,
                contents: set.map(|((offset, storage), &value)| (offset, storage, self.source(value))).collect(),
                locks: object.locks,
                unless_real: object.lazy.map(|[is_virtual, real]| (self.source(is_virtual), self.source(real))),
            });
        }
        let [to_lock, to_unlock] = [1, -1].map(|change| {
            state.holds.iter().filter(|hold| hold.1 == change).map(|&(object, _)| self.source(object)).collect()
        });
        DeoptState { frames, resume: Resume::At, objects, to_lock, to_unlock }
    }
}

impl Lowering<'_> {
    pub fn guard(&mut self, guard: Value, expect: bool, reason: Reason, is_fused: bool) {
        let test = self.graph[guard].args[0];
        // A fused test may reload its operands. That is done first, so that the exit is built for the registers as they
        // are at the branch.
        let operands = if is_fused { &self.graph[test].args[..] } else { &[] };
        for &operand in operands {
            if is_movable(self.graph, operand) {
                self.reference_in_register(operand);
            }
        }
        let exit = self.exit(guard, reason, None);
        self.stress(exit);
        let next = self.out.block();
        let (yes, no) = if expect { (next, exit) } else { (exit, next) };
        self.branch_on(test, is_fused, yes, no, expect);
        self.out.switch_to(next);
    }

    /// Under stress, takes an exit when the countdown says so.
    pub fn stress(&mut self, exit: clif::Block) {
        if self.options.stress_deopt {
            let count = self.out.load_context(I32, context!(stress_countdown));
            let count = self.out.ins().iadd_imm_s(count, -1);
            self.out.store_context(count, context!(stress_countdown));
            let is_due = self.out.ins().icmp_imm_s(IntCC::SignedLessThanOrEqual, count, 0);
            self.out.leave_if(is_due, exit);
        }
    }

    /// A block that deoptimizes with the frame state of `inst`. It can be branched to until a reference changes its
    /// place. `returned` is `Some` after a call, with the call's result unless that is void.
    pub fn exit(&mut self, inst: Value, reason: Reason, returned: Option<Option<clif::Value>>) -> clif::Block {
        let state = self.graph[inst].state.as_deref().expect("what deoptimizes has a state");
        let current = self.out.current();
        let registers =
            state.values().filter(|&value| is_movable(self.graph, value)).map(|value| self.references.unstored(value));
        let key = (state.clone(), registers.collect());
        let (stores, state) = match self.exits.shared.get(&key) {
            Some(&shared) if returned.is_none() => shared,
            _ => {
                let written = self.write_state(inst, state, returned);
                if returned.is_none() {
                    self.exits.shared.insert(key, written);
                }
                written
            }
        };
        let exit = self.out.cold_block();
        self.out.switch_to(exit);
        self.count(Counted::Exit(inst, self.graph[inst].pos, reason), None);
        let number = self.exits.records.len() as u32;
        let number = self.out.address(Symbol::Exit(number), number);
        let number = self.out.word(number);
        self.out.jump(stores, &[number]);
        self.exits.records.push(Exit { reason, position: self.graph[inst].pos.0, state });
        self.out.switch_to(current);
        exit
    }

    fn write_state(
        &mut self,
        inst: Value,
        state: &FrameState,
        returned: Option<Option<clif::Value>>,
    ) -> (clif::Block, u32) {
        let (references, young) = (self.references.clone(), std::mem::take(&mut self.young));
        let last_index = self.last_index.take();
        // Other exits share this code, and may have the stored references in other registers.
        self.references.prefer_slots();
        let block = self.out.cold_block();
        let number = self.out.param(block, I64);
        self.out.switch_to(block);
        for store in &state.pending {
            let (is_due, before) = (self.get_test(store.is_due), self.references.clone());
            let (due, done) = (self.out.block(), self.out.block());
            self.out.branch(is_due, due, done, true);
            self.out.switch_to(due);
            self.store(store.location, &store.operands, false);
            self.out.jump(done, &[]);
            self.out.switch_to(done);
            (self.references, self.last_index) = (before, None);
        }
        let (graph, slots, mut numbers) = (self.graph, &mut self.slots, 0);
        let (mut described, values) = describe(graph, state, |value| match is_movable(graph, value) {
            true => slots.of_reference(value),
            false => {
                numbers += 1;
                slots.scratch(numbers - 1)
            }
        });
        for (value, slot) in values {
            if is_movable(graph, value) {
                self.store_reference(value)
            } else {
                self.store_slot(value, self.spill_area, slot)
            }
        }
        if let Some(result) = returned {
            described.resume = Resume::AfterCall(result.map(|result| {
                let slot = self.slots.scratch(numbers);
                self.out.store_frame(result, self.spill_area, SLOT_SIZE * slot);
                Source::Slot(slot, graph.kind(inst).storage())
            }));
        }
        if let Some(exception) = state.throwing {
            self.set_exception(exception);
        }
        let tail = self.exit_tail();
        self.out.jump(tail, &[number]);
        (self.references, self.young, self.last_index) = (references, young, last_index);
        self.exits.states.push(described);
        (block, self.exits.states.len() as u32 - 1)
    }

    fn store_slot(&mut self, value: Value, area: StackSlot, slot: u32) {
        let machine = if self.parked.contains(value) { self.held(value) } else { self.get(value) };
        self.out.store_frame(machine, area, SLOT_SIZE * slot);
    }

    /// For a debugger, stores the state of an instruction that may throw.
    pub fn save_locals(&mut self, inst: Value) -> Option<(u32, Vec<u32>)> {
        let is_wanted = self.options.debuggable && self.graph.effects(inst).can_throw;
        let state = self.graph[inst].state.as_deref().filter(|_| is_wanted)?;
        let mut slots = 0..;
        let (described, values) = describe(self.graph, state, |_| slots.next().unwrap_or_default());
        values.iter().for_each(|&(value, slot)| self.store_slot(value, self.exits.locals_area, slot));
        self.exits.states.push(described);
        let references = values.iter().filter(|&&(value, _)| self.graph.kind(value) == Kind::Ref);
        Some((self.exits.states.len() as u32 - 1, references.map(|&(_, slot)| SLOT_SIZE * slot).collect()))
    }

    fn exit_tail(&mut self) -> clif::Block {
        if let Some(tail) = self.exits.tail {
            return tail;
        }
        let (current, tail) = (self.out.current(), self.out.cold_block());
        let number = self.out.param(tail, I64);
        self.out.switch_to(tail);
        let values = self.out.ins().stack_addr(I64, self.spill_area, 0);
        let (call, _) = self.call_runtime(RuntimeCall::Deoptimize, &[number, values]);
        self.mark_safepoint(call, SafepointDraft { position: None, spills: Vec::new(), locals: None });
        let kind = self.result_kind;
        let result = (kind != Kind::Void).then(|| self.out.load_context(machine_type(kind), context!(result)));
        self.out.ins().return_(result.as_slice());
        self.out.switch_to(current);
        *self.exits.tail.insert(tail)
    }
}
