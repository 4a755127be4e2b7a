//! Walks a method's blocks, tracks its registers, and builds the control flow.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::Body;
use super::exceptions::Outer;
use crate::analysis::bytecode_blocks::live_handlers;
use crate::analysis::live_registers::{Group, RegisterSet};
use crate::bytecode::{Insn, Pc, Reg, SwitchTable};
use crate::contract::host::{Constant, Failures};
use crate::contract::{Options, Position, Reason};
use crate::ir::{Block, Frame, FrameState, Graph, Kind, Math, Op, Pos, Run, Terminator, Transfer, Value, Values};

/// A branch that ran fewer times than this says too little to leave out the way that it never went.
const FEWEST_TRUSTED_RUNS: u32 = 24;
/// How many loops around an entry get a copy of their remaining iteration.
const MOST_PEELED_LOOPS: usize = 3;
/// A frame with more live registers than this shares them with other frame states.
const MOST_OWN_REGISTERS: usize = 32;

/// The value in each register, then the result of a call or the exception that was caught.
pub type Registers = Vec<Option<Value>>;

/// The call that a method is inlined at.
pub struct Caller {
    pub state: FrameState,
    pub pos: Pos,
    pub outer: Outer,
    pub continuation: Block,
}

/// Which copy of the bytecode is being built. Code that starts inside nested loops would make them one
/// tangled loop; instead, going back to an outer header enters a new copy, in which the loops nest.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Copy {
    /// The rank of the earliest block that the copy has.
    first_rank: usize,
    depth: usize,
}

struct Pending {
    source: usize,
    copy: Copy,
    block: Block,
    registers: Registers,
}

#[derive(Clone)]
struct Merge {
    block: Block,
    /// The registers that its parameters stand for.
    phis: SmallVec<[(usize, Kind); 4]>,
}

pub struct Builder<'a, 'h> {
    pub graph: &'a mut Graph<'h>,
    pub options: &'a Options,
    pub body: &'a Body,
    pub caller: Option<Caller>,
    pub block: Block,
    pub registers: Registers,
    pub pc: Pc,
    pub pos: Pos,
    /// For each group of registers, the run that the last frame state took, until one of them changes.
    runs: Vec<Option<(Group, Run)>>,
    receiver: Option<Value>,
    copy: Copy,
    needs_checkpoint: bool,
    merges: FxHashMap<(usize, Copy), Merge>,
    work: Vec<Pending>,
}

impl<'a, 'h> Builder<'a, 'h> {
    pub fn new(
        graph: &'a mut Graph<'h>,
        options: &'a Options,
        body: &'a Body,
        caller: Option<Caller>,
        block: Block,
    ) -> Self {
        Self {
            graph,
            options,
            body,
            caller,
            block,
            registers: vec![None; usize::from(body.code.registers) + 1],
            runs: vec![None; Group::index_of(body.code.registers.into()) + 1],
            pc: 0,
            pos: Pos::default(),
            receiver: None,
            copy: Copy::default(),
            needs_checkpoint: false,
            merges: FxHashMap::default(),
            work: Vec::new(),
        }
    }

    pub fn build_from_start(mut self, args: &[Value]) {
        let mut reg = self.body.code.registers - self.body.code.ins;
        for &arg in args {
            self.write(reg, arg);
            reg += if self.graph.kind(arg).is_wide() { 2 } else { 1 };
        }
        self.receiver = args.first().copied();
        self.move_to(0);
        if self.caller.is_none() {
            self.checkpoint(0);
            self.emit(Op::StackCheck, &[]);
        }
        self.build_from(0);
    }

    pub fn build_from_loop(mut self, header: usize, registers: Registers) {
        let header = &self.body.flow.blocks[header];
        self.registers = registers;
        self.copy.first_rank = header.rank;
        self.move_to(header.pcs.start);
        self.checkpoint(header.pcs.start);
        self.build_from(header.pcs.start);
    }

    fn build_from(&mut self, start: Pc) {
        self.jump(start);
        while let Some(Pending { source, copy, block, registers }) = self.work.pop() {
            (self.copy, self.block, self.registers) = (copy, block, registers);
            self.runs.fill(None);
            self.build_block(source, self.merges.contains_key(&(source, copy)));
        }
    }

    /// A block with one predecessor goes on under that one's checkpoint, and so does an inlined method.
    fn build_block(&mut self, source: usize, is_merge: bool) {
        let source = &self.body.flow.blocks[source];
        self.needs_checkpoint = is_merge;
        for pc in source.pcs.clone() {
            let insn = &self.body.code.insns[pc as usize];
            self.move_to(pc);
            // An older state would keep dead objects alive through the collection that this may wait for.
            self.needs_checkpoint |= matches!(
                insn,
                Insn::NewInstance { .. }
                    | Insn::NewArray { .. }
                    | Insn::FilledNewArray { .. }
                    | Insn::MonitorEnter { .. }
            );
            // The interpreter cannot resume with a result or an exception that no register holds yet.
            if self.needs_checkpoint && !matches!(insn, Insn::MoveResult { .. } | Insn::MoveException { .. }) {
                self.checkpoint(pc);
            }
            if self.translate(insn).is_break() {
                return;
            }
        }
        if self.needs_checkpoint {
            self.checkpoint(source.pcs.end);
        }
        self.jump(source.pcs.end);
    }

    fn move_to(&mut self, pc: Pc) {
        let caller = self.caller.as_ref().map(|caller| caller.pos.0);
        self.pos = self.graph.add_position(Position { method: self.body.id, pc, caller });
        self.pc = pc;
    }

    pub fn emit(&mut self, op: Op, args: &[Value]) -> Value {
        let value = self.graph.append(self.block, op, args, self.pos);
        self.needs_checkpoint |= self.graph.effects(value).is_observable;
        value
    }

    /// Ends the current block.
    pub fn end(&mut self, transfer: Transfer, args: &[Value], targets: &[Block]) {
        self.graph[self.block].end = Terminator::new(transfer, args, targets, self.pos);
    }

    /// Builds a path that does not rejoin, then comes back to where the builder was.
    pub fn aside(&mut self, block: Block, build: impl FnOnce(&mut Self)) {
        let saved = (self.block, self.needs_checkpoint, self.result());
        (self.block, self.needs_checkpoint) = (block, false);
        build(self);
        (self.block, self.needs_checkpoint) = (saved.0, saved.1);
        self.set_result(saved.2);
    }

    /// The value in a register, with whatever kind it has.
    pub fn peek(&mut self, reg: Reg) -> Value {
        self.registers[usize::from(reg)].unwrap_or_else(|| self.graph.int(0))
    }

    pub fn read(&mut self, reg: Reg, kind: Kind) -> Value {
        self.equivalent(self.registers[usize::from(reg)], kind)
    }

    /// The value of another kind with the same bits. Verified code has no value, or a mismatch other
    /// than null for zero, only behind a load from null, so zero serves.
    fn equivalent(&mut self, value: Option<Value>, kind: Kind) -> Value {
        match (value, value.map(|value| self.graph.kind(value)), kind) {
            (Some(value), Some(actual), _) if actual == kind => value,
            (Some(value), Some(Kind::Int), Kind::Float) | (Some(value), Some(Kind::Long), Kind::Double) => {
                self.emit(Op::Math(Math::Reinterpret(kind)), &[value])
            }
            _ => self.graph.constant(kind.zero()),
        }
    }

    pub fn write(&mut self, reg: Reg, value: Value) {
        let reg = usize::from(reg);
        self.runs[Group::index_of(reg.saturating_sub(1))..=Group::index_of(reg + 1)].fill(None);
        if reg > 0 && self.registers[reg - 1].is_some_and(|below| self.graph.kind(below).is_wide()) {
            self.registers[reg - 1] = None;
        }
        self.registers[reg] = Some(value);
        if self.graph.kind(value).is_wide() {
            self.registers[reg + 1] = None;
        }
    }

    pub fn result(&self) -> Option<Value> {
        self.registers[usize::from(self.body.code.registers)]
    }

    pub fn set_result(&mut self, value: Option<Value>) {
        self.registers[usize::from(self.body.code.registers)] = value;
    }

    pub fn failures(&self) -> Failures {
        self.body.profile.site(self.pc).map_or(Failures::empty(), |site| site.failures)
    }

    /// The registers that are live before any of `pcs`; all of them for a debugger.
    fn live_before(&self, pcs: impl IntoIterator<Item = Pc>) -> RegisterSet {
        if self.options.debuggable {
            return RegisterSet::all(self.body.code.registers);
        }
        self.body.live.before(pcs)
    }

    fn state(&mut self, pc: Pc, wanted: RegisterSet) -> Box<FrameState> {
        let outer = self.caller.as_ref().map(|caller| &caller.state);
        let mut registers = outer.map(|outer| outer.registers.clone()).unwrap_or_default();
        let (inherited, is_shared) = (registers.len(), wanted.len() > MOST_OWN_REGISTERS);
        for group in wanted.groups() {
            let held = group.members().filter_map(|reg| Some((reg as Reg, self.registers[reg]?)));
            if is_shared {
                self.runs[group.index].take_if(|(known, _)| *known != group);
                let (_, run) = self.runs[group.index].get_or_insert_with(|| (group, held.collect()));
                registers.push_run(Rc::clone(run));
            } else {
                registers.own.extend(held);
            }
        }
        let (live, caller) = (registers.len() - inherited, outer.map(|outer| outer.frame.clone()));
        Box::new(FrameState {
            frame: Rc::new(Frame { method: self.body.id, pc, live, caller }),
            registers,
            throwing: None,
            objects: outer.map_or_else(Vec::new, |outer| outer.objects.clone()),
            pending: Vec::new(),
        })
    }

    /// The state in which the interpreter runs the instruction at `pc`, or throws from it.
    pub fn state_before(&mut self, pc: Pc) -> Box<FrameState> {
        self.state(pc, self.live_before([pc]))
    }

    /// The state in which the current instruction, a call, returns or throws.
    pub fn state_in_call(&mut self) -> Box<FrameState> {
        let handlers = live_handlers(&self.body.code, self.pc).iter().map(|handler| handler.target);
        self.state(self.pc, self.live_before(handlers.chain([self.pc + 1])))
    }

    pub fn checkpoint(&mut self, pc: Pc) {
        let checkpoint = self.emit(Op::Checkpoint, &[]);
        self.graph[checkpoint].state = Some(self.state_before(pc));
        self.needs_checkpoint = false;
    }

    /// Ends the current block with a jump to the bytecode at `target`.
    pub fn jump(&mut self, target: Pc) {
        let index = self.body.flow.block_at(target);
        let source = &self.body.flow.blocks[index];
        let mut copy = self.copy;
        if source.rank < copy.first_rank && copy.depth < MOST_PEELED_LOOPS {
            copy = Copy { first_rank: source.rank, depth: copy.depth + 1 };
        }
        // A loop entry adds an edge that the bytecode lacks.
        let is_entered = source.rank == copy.first_rank && index != 0;
        if !source.is_merge && !is_entered {
            let block = self.graph.add_block();
            self.work.push(Pending { source: index, copy, block, registers: self.registers.clone() });
            return self.end(Transfer::Jump, &[], &[block]);
        }
        let merge = self.merges.get(&(index, copy)).cloned().unwrap_or_else(|| self.open_merge(index, copy));
        let args: Values = merge.phis.iter().map(|&(reg, kind)| self.equivalent(self.registers[reg], kind)).collect();
        self.end(Transfer::Jump, &args, &[merge.block]);
    }

    fn open_merge(&mut self, source: usize, copy: Copy) -> Merge {
        let (start, slots) = (self.body.flow.blocks[source].pcs.start, self.body.types.at(source));
        let takes_exception = matches!(self.body.code.insns[start as usize], Insn::MoveException { .. });
        let live = self.live_before([start]);
        let live = live.members().chain(takes_exception.then_some(slots.len() - 1));
        let mut merge = Merge { block: self.graph.add_block(), phis: SmallVec::new() };
        let mut registers = vec![None; slots.len()];
        for (reg, ty) in live.filter_map(|reg| Some((reg, slots[reg].ty()?))) {
            // A register has a type only if each path assigns it, so a single assignment dominates the merge. That
            // does not hold for the copies of the bytecode that an entry at a loop makes.
            let is_same_everywhere = !self.body.is_reassigned[reg] && copy == Copy::default();
            registers[reg] = self.registers[reg].filter(|_| is_same_everywhere).or_else(|| {
                merge.phis.push((reg, ty.kind));
                Some(self.graph.add_param(merge.block, ty, self.pos))
            });
        }
        self.work.push(Pending { source, copy, block: merge.block, registers });
        self.merges.insert((source, copy), merge.clone());
        merge
    }

    /// How often each way out of the current instruction was taken, and whether a way that never was
    /// may be left out.
    fn counts(&self, ways: usize) -> Option<(&'a [u32], bool)> {
        let counts = &self.body.profile.site(self.pc)?.counts[..];
        let total = counts.iter().fold(0_u32, |total, &count| total.saturating_add(count));
        let is_trusted = total >= FEWEST_TRUSTED_RUNS && !self.failures().contains(Failures::BRANCH);
        (counts.len() == ways && total > 0).then_some((counts, is_trusted))
    }

    fn edge_to(&mut self, target: Pc) -> Block {
        let edge = self.graph.add_block();
        self.aside(edge, |builder| builder.jump(target));
        edge
    }

    /// Jumps to `target` if `test` gives `jumps_if`.
    pub fn branch(&mut self, test: Value, jumps_if: bool, target: Pc) {
        let next = self.pc + 1;
        let profile = self.counts(2);
        if let Some((&[fell, jumped], true)) = profile
            && (fell == 0 || jumped == 0)
        {
            self.emit(Op::Guard { expect: jumps_if == (fell == 0), reason: Reason::UntakenBranch }, &[test]);
            return self.jump(if fell == 0 { target } else { next });
        }
        if target == next {
            return self.jump(next);
        }
        let mut targets = [self.edge_to(next), self.edge_to(target)];
        let mut weights =
            profile.map_or(smallvec![], |(counts, _)| counts.iter().map(|&count| weight(count)).collect());
        if jumps_if {
            targets.reverse();
            <[f32]>::reverse(&mut weights);
        }
        self.end(Transfer::Branch { is_source: true }, &[test], &targets);
        self.graph[self.block].end.weights = weights;
    }

    pub fn switch(&mut self, key: Value, table: &SwitchTable) {
        let profile = self.counts(table.cases.len() + 1);
        let mut destinations = vec![(self.pc + 1, profile.map_or(0, |(counts, _)| counts[0]))];
        let mut indexes = FxHashMap::from_iter([(self.pc + 1, 0)]);
        let mut cases = Vec::new();
        for (&(case, target), way) in table.cases.iter().zip(1..) {
            let index = *indexes.entry(target).or_insert_with(|| {
                destinations.push((target, 0));
                destinations.len() - 1
            });
            destinations[index].1 = destinations[index].1.saturating_add(profile.map_or(0, |(counts, _)| counts[way]));
            cases.push((case, index as u32));
        }
        let mut targets = Vec::new();
        for &(target, count) in &destinations {
            let edge = self.graph.add_block();
            let is_left_out = count == 0 && matches!(profile, Some((_, true)));
            self.aside(edge, |builder| {
                if is_left_out { builder.deoptimize(Reason::UntakenBranch) } else { builder.jump(target) }
            });
            targets.push(edge);
        }
        self.end(Transfer::Switch(cases.into()), &[key], &targets);
        if profile.is_some() {
            self.graph[self.block].end.weights = destinations.iter().map(|&(_, count)| weight(count)).collect();
        }
    }

    /// Ends the current block by leaving for the interpreter.
    pub fn deoptimize(&mut self, reason: Reason) {
        let never = self.graph.int(0);
        self.emit(Op::Guard { expect: true, reason }, &[never]);
        self.end(Transfer::Unreachable, &[], &[]);
    }

    pub fn leave(&mut self, result: Option<Value>) {
        if self.body.info.freezes_fields {
            let object = self.receiver.unwrap_or_else(|| self.graph.constant(Constant::Null));
            self.emit(Op::Publish, &[object]);
        }
        match &self.caller {
            Some(caller) => self.end(Transfer::Jump, result.as_slice(), &[caller.continuation]),
            None => self.end(Transfer::Return, result.as_slice(), &[]),
        }
    }
}

/// A count as a weight that is never zero.
fn weight(count: u32) -> f32 {
    (count as f32).max(0.25)
}
