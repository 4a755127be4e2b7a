//! The builder's state, and its walk over a method's blocks. It tracks which value each register holds.

use rustc_hash::FxHashMap;

use super::Body;
use super::exceptions::Uncaught;
use super::merges::{Merge, Peeling, Pending};
use crate::analysis::live_registers::Group;
use crate::bytecode::{Insn, Pc, Reg};
use crate::contract::host::{Constant, Failures};
use crate::contract::{Options, Position, Reason};
use crate::ir::{Block, Chunk, FrameState, Graph, Kind, Math, Op, Pos, Terminator, Transfer, Value};

/// The value in each register, then the result of a call or the exception that was caught.
pub type Registers = Vec<Option<Value>>;

/// The call that a method is inlined at.
pub struct Caller {
    pub state: FrameState,
    pub pos: Pos,
    pub outer: Uncaught,
    pub continuation: Block,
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
    /// For each group of registers, the chunk that the last frame state used. A write to one of the registers clears
    /// it.
    pub chunks: Vec<Option<(Group, Chunk)>>,
    receiver: Option<Value>,
    pub copy: Peeling,
    /// The last checkpoint cannot serve any more, because of a side effect or a merge.
    pub needs_checkpoint: bool,
    pub merges: FxHashMap<(usize, Peeling), Merge>,
    pub work: Vec<Pending>,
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
            chunks: vec![None; Group::index_of(body.code.registers.into()) + 1],
            pc: 0,
            pos: Pos::default(),
            receiver: None,
            copy: Peeling::default(),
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
            self.chunks.fill(None);
            self.build_block(source, self.merges.contains_key(&(source, copy)));
        }
    }

    /// Only a merge needs a checkpoint at its start. Any other block goes on with that of its predecessor.
    fn build_block(&mut self, source: usize, is_merge: bool) {
        let source = &self.body.flow.blocks[source];
        self.needs_checkpoint = is_merge;
        for pc in source.pcs.clone() {
            let insn = &self.body.code.insns[pc as usize];
            self.move_to(pc);
            // These may wait for a collection, through which an older frame state would keep dead objects alive.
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
    pub fn build_side_path(&mut self, block: Block, build: impl FnOnce(&mut Self)) {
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

    /// The same bits as a value of the wanted kind. If the register is empty or holds something else, then either a
    /// constant 0 is used as null, or the code is unreachable behind a load from null. Zero serves in both cases.
    pub fn equivalent(&mut self, value: Option<Value>, kind: Kind) -> Value {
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
        self.chunks[Group::index_of(reg.saturating_sub(1))..=Group::index_of(reg + 1)].fill(None);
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

    /// Ends the current block by leaving for the interpreter.
    pub fn deoptimize(&mut self, reason: Reason) {
        let never = self.graph.int(0);
        self.emit(Op::Guard { expect: true, reason }, &[never]);
        self.end(Transfer::Unreachable, &[], &[]);
    }

    pub fn emit_return(&mut self, result: Option<Value>) {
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
