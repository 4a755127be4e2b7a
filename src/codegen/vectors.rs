//! Lowers a [kernel](crate::ir::kernel) to loops over vectors.
//!
//! Lane `n` of a node's register number `part` belongs to iteration `part * lanes per register + n` of the step. There
//! is no safepoint inside, so the loops work on plain pointers to the elements.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F32, F64, I8, I8X16, I16, I32, I32X4, I64, I64X2};
use cranelift_codegen::ir::{self as clif, Endianness, InstBuilder, MemFlagsData};
use rustc_hash::FxHashMap;

use super::arithmetic::{binary, unary};
use super::conditions::compare;
use super::emitter::Emitter;
use super::lower::Lowering;
use crate::bytecode::Storage;
use crate::contract::abi::elements_offset;
use crate::ir::kernel::{Kernel, Node, NodeId, Operand, Reduction, Stream, VECTOR_BYTES};
use crate::ir::{Arith, Math, Value};

const UNALIGNED: MemFlagsData = MemFlagsData::new().with_notrap();

fn lane_type(lane: Storage) -> clif::Type {
    match lane {
        Storage::Float => F32,
        Storage::Double => F64,
        _ => [I8, I16, I32, I64][lane.size().ilog2() as usize],
    }
}

fn lanes_per_register(lane: Storage) -> u32 {
    VECTOR_BYTES / lane.size()
}

fn vector_type(lane: Storage) -> clif::Type {
    lane_type(lane).by(lanes_per_register(lane)).expect("every lane has a vector type")
}

/// Where the loops stand: the iterations that are done, and the total of each reduction.
struct Progress {
    done: clif::Value,
    totals: Vec<clif::Value>,
}

struct VectorLoop<'a, 'f> {
    out: &'a mut Emitter<'f>,
    kernel: &'a Kernel,
    operands: Vec<clif::Value>,
    /// What is computed ahead of the loops: a splat, or what a ramp adds to its first lane.
    invariants: FxHashMap<NodeId, clif::Value>,
    /// The machine address of each stream's first element.
    starts: FxHashMap<Stream, clif::Value>,
    /// The iterations before this turn of the loop, as a word.
    done: clif::Value,
    /// The registers of this turn, by node and part. Those of an unrolled step follow those of the step before.
    parts: FxHashMap<(NodeId, u32), clif::Value>,
}

impl Lowering<'_> {
    /// Gives the number of iterations that were done.
    pub fn vectors(&mut self, inst: Value, kernel: &Kernel) -> clif::Value {
        let operands: Vec<_> = self.graph[inst].args.iter().map(|&arg| self.get(arg)).collect();
        let totals = kernel.reductions.iter().map(|reduction| operands[reduction.initial]).collect();
        let (invariants, starts, parts) = Default::default();
        let done = self.out.word(0);
        let mut vectors = VectorLoop { out: &mut self.out, kernel, operands, invariants, starts, done, parts };
        vectors.prepare();
        let mut progress = Progress { done, totals };
        if kernel.unrolling > 1 {
            progress = vectors.repeat(kernel.unrolling, progress);
        }
        let Progress { done, totals } = vectors.repeat(1, progress);
        self.totals.insert(inst, totals);
        self.out.ins().ireduce(I32, done)
    }
}

impl VectorLoop<'_, '_> {
    fn prepare(&mut self) {
        let kernel = self.kernel;
        for (id, &(node, lane)) in &kernel.nodes {
            let invariant = match node {
                Node::Splat(operand) => self.splat(self.operands[operand], lane),
                Node::Ramp(_, stride) => self.constant(lane, |number| i64::from(number) * i64::from(stride)),
                Node::Load(stream) => {
                    self.locate(stream);
                    continue;
                }
                _ => continue,
            };
            self.invariants.insert(id, invariant);
        }
        kernel.stores.iter().for_each(|&(stream, _)| self.locate(stream));
    }

    fn locate(&mut self, stream: Stream) {
        if !self.starts.contains_key(&stream) {
            let first = self.out.widen(self.operands[stream.first]);
            let (array, distance) =
                (self.out.pointer(self.operands[stream.array]), self.out.bytes_of(first, stream.storage));
            self.starts.insert(stream, self.out.ins().iadd(array, distance));
        }
    }

    /// How many registers a node takes in one step.
    fn registers(&self, node: NodeId) -> u32 {
        self.kernel.lanes() / lanes_per_register(self.kernel.lane(node))
    }

    /// A loop that does so many steps in each turn, for as long as they fit in the count.
    fn repeat(&mut self, steps: u32, before: Progress) -> Progress {
        let (kernel, iterations) = (self.kernel, i64::from(steps * self.kernel.lanes()));
        let [start, turn, finish, end] = [(); 4].map(|()| self.out.block());
        let count = self.out.ins().sextend(I64, self.operands[0]);
        let last_start = self.out.ins().iadd_imm_s(count, -iterations);
        let (fits, skip) =
            (self.out.ins().icmp(IntCC::SignedLessThanOrEqual, before.done, last_start), self.out.block());
        self.out.branch(fits, start, skip, true);
        self.out.switch_to(skip);
        self.out.jump(end, &[&[before.done], &before.totals[..]].concat());

        self.out.switch_to(start);
        let (mut carried, mut factors) = (vec![before.done], Vec::new());
        for (reduction, &total) in kernel.reductions.iter().zip(&before.totals) {
            carried.extend(self.spread(reduction, total, steps));
            let power = reduction.factor.wrapping_pow(iterations as u32);
            factors.push((power != 1).then(|| self.constant(kernel.lane(reduction.term), |_| power)));
        }
        let carried = self.continue_in(turn, &carried);
        (self.done, self.parts) = (carried[0], FxHashMap::default());
        let mut next = self.turn(steps, &carried, &factors, finish);
        next[0] = self.out.ins().iadd_imm_u(self.done, iterations);
        let (goes_on, [again, ends]) = (
            self.out.ins().icmp(IntCC::SignedLessThanOrEqual, next[0], last_start),
            [(); 2].map(|()| self.out.block()),
        );
        self.out.branch(goes_on, again, ends, true);
        self.out.switch_to(again);
        self.out.jump(turn, &next);
        self.out.switch_to(ends);

        let last = self.continue_in(finish, &next);
        let (mut results, mut rest) = (vec![last[0]], &last[1..]);
        for reduction in &kernel.reductions {
            let own = rest.split_off(..(steps * self.registers(reduction.term)) as usize).unwrap_or_default();
            results.push(self.gather(reduction, own));
        }
        let results = self.continue_in(end, &results);
        Progress { done: results[0], totals: results[1..].to_vec() }
    }

    /// Jumps to a block, goes on there, and gives its parameters.
    fn continue_in(&mut self, block: clif::Block, args: &[clif::Value]) -> Vec<clif::Value> {
        self.out.jump(block, args);
        self.out.switch_to(block);
        args.iter().map(|&arg| self.out.param(block, self.out.type_of(arg))).collect()
    }

    /// The steps of one turn. `carried` has the iterations done and the registers of each reduction, which it updates.
    fn turn(
        &mut self,
        steps: u32,
        carried: &[clif::Value],
        factors: &[Option<clif::Value>],
        stopped: clif::Block,
    ) -> Vec<clif::Value> {
        let (kernel, mut next) = (self.kernel, carried.to_vec());
        if let Some(stop) = kernel.stop {
            let masks = self.step_of(stop, 0);
            let mask = self.fold(Arith::Or, masks);
            let (is_hit, [hit, clear]) = (self.out.ins().vany_true(mask), [(); 2].map(|()| self.out.block()));
            self.out.branch(is_hit, hit, clear, false);
            self.out.switch_to(hit);
            self.out.jump(stopped, carried);
            self.out.switch_to(clear);
        }
        for step in 0..steps {
            let mut first = 1;
            for (reduction, factor) in kernel.reductions.iter().zip(factors) {
                let registers = self.registers(reduction.term);
                for part in step * registers..(step + 1) * registers {
                    let (term, total) = (self.part(reduction.term, part), &mut next[(first + part) as usize]);
                    let scaled = factor.map_or(*total, |factor| self.out.ins().imul(*total, factor));
                    *total = binary(self.out, reduction.op, scaled, term);
                }
                first += steps * registers;
            }
            let values: Vec<_> = kernel.stores.iter().map(|&(_, node)| self.step_of(node, step)).collect();
            for (&(stream, node), values) in kernel.stores.iter().zip(values) {
                for (value, part) in values.into_iter().zip(step * self.registers(node)..) {
                    let (value, (address, offset)) = (self.in_memory_order(stream, value), self.address(stream, part));
                    self.out.ins().store(UNALIGNED, value, address, offset);
                }
            }
        }
        next
    }

    /// The registers that a reduction starts with. The total so far goes in the last lane, whose weight is 1.
    fn spread(&mut self, reduction: &Reduction, total: clif::Value, steps: u32) -> Vec<clif::Value> {
        let lane = self.kernel.lane(reduction.term);
        let neutral = self.splat(self.operands[reduction.identity], lane);
        let mut registers = vec![neutral; (steps * self.registers(reduction.term) - 1) as usize];
        registers.push(self.out.ins().insertlane(neutral, total, lanes_per_register(lane) as u8 - 1));
        registers
    }

    /// Combines the lanes of a reduction's registers.
    fn gather(&mut self, reduction: &Reduction, registers: &[clif::Value]) -> clif::Value {
        let (lane, mut registers) = (self.kernel.lane(reduction.term), registers.to_vec());
        let lanes = lanes_per_register(lane);
        for (register, behind) in registers.iter_mut().rev().zip(1..).filter(|_| reduction.factor != 1) {
            let weights = self.constant(lane, |number| reduction.factor.wrapping_pow(behind * lanes - 1 - number));
            *register = self.out.ins().imul(*register, weights);
        }
        let vector = self.fold(reduction.op, registers);
        let numbers = (0..lanes as u8).map(|number| self.out.ins().extractlane(vector, number)).collect();
        self.fold(reduction.op, numbers)
    }

    fn fold(&mut self, op: Arith, values: Vec<clif::Value>) -> clif::Value {
        values.into_iter().reduce(|a, b| binary(self.out, op, a, b)).expect("a node takes a register")
    }

    fn step_of(&mut self, node: NodeId, step: u32) -> Vec<clif::Value> {
        let registers = self.registers(node);
        (step * registers..(step + 1) * registers).map(|part| self.part(node, part)).collect()
    }

    fn part(&mut self, node: NodeId, part: u32) -> clif::Value {
        if let Some(&known) = self.parts.get(&(node, part)) {
            return known;
        }
        let value = self.compute(node, part);
        self.parts.insert((node, part), value);
        value
    }

    fn compute(&mut self, id: NodeId, part: u32) -> clif::Value {
        let (node, lane) = self.kernel.nodes[id];
        let ty = vector_type(lane);
        match node {
            Node::Splat(_) => self.invariants[&id],
            Node::Ramp(first, stride) => {
                let done = self.out.ins().ireduce(I32, self.done);
                let iteration = self.out.ins().iadd_imm_u(done, i64::from(part * lanes_per_register(lane)));
                let grown = self.out.ins().imul_imm_s(iteration, i64::from(stride));
                let lowest = self.out.ins().iadd(self.operands[first], grown);
                let lowest = self.splat(lowest, lane);
                self.out.ins().iadd(lowest, self.invariants[&id])
            }
            Node::Load(stream) => {
                let (address, offset) = self.address(stream, part);
                let loaded = self.out.ins().load(
                    if stream.stride == 0 { ty.lane_type() } else { ty },
                    UNALIGNED,
                    address,
                    offset,
                );
                if stream.stride == 0 { self.splat(loaded, lane) } else { self.in_memory_order(stream, loaded) }
            }
            Node::Arith(op, a, b) => {
                let (a, b) = (self.part(a, part), self.part(b, part));
                binary(self.out, op, a, b)
            }
            Node::Shift(op, shifted, distance) => {
                let shifted = self.part(shifted, part);
                self.shift(op, shifted, distance)
            }
            Node::Math(Math::Convert(_), from) => self.convert(from, lane, part),
            Node::Math(op, operand) => {
                let operand = self.part(operand, part);
                if let Math::Reinterpret(_) = op { self.cast(operand, ty) } else { unary(self.out, op, operand) }
            }
            Node::Test(relation, a, b) => {
                let (a, b) = (self.part(a, part), self.part(b, part));
                compare(self.out, relation, a, b)
            }
            Node::Select(mask, yes, no) => {
                let [mask, yes, no] = [mask, yes, no].map(|operand| self.part(operand, part));
                let mask = self.cast(mask, ty);
                self.out.ins().bitselect(mask, yes, no)
            }
            Node::Widen { from, is_signed } => {
                let narrow = self.part(from, part / 2);
                match (is_signed, part % 2) {
                    (true, 0) => self.out.ins().swiden_low(narrow),
                    (true, _) => self.out.ins().swiden_high(narrow),
                    (false, 0) => self.out.ins().uwiden_low(narrow),
                    (false, _) => self.out.ins().uwiden_high(narrow),
                }
            }
            Node::Narrow(from) => {
                let (halves, size) = ([0, 1].map(|half| self.part(from, 2 * part + half)), lane.size());
                self.shuffle(halves, ty, |byte| byte / size * 2 * size + byte % size)
            }
        }
    }

    fn shift(&mut self, op: Arith, shifted: clif::Value, distance: Operand) -> clif::Value {
        let distance = self.operands[distance];
        if op != Arith::RotateLeft {
            return binary(self.out, op, shifted, distance);
        }
        let back = self.out.ins().ineg(distance);
        let (high, low) = (self.out.ins().ishl(shifted, distance), self.out.ins().ushr(shifted, back));
        self.out.ins().bor(high, low)
    }

    /// Converts between ints, floats and doubles, in the forms that Cranelift has single instructions for.
    fn convert(&mut self, from: NodeId, to: Storage, part: u32) -> clif::Value {
        let (source, ty) = (self.kernel.lane(from), vector_type(to));
        if source == Storage::Double {
            let halves = [0, 1].map(|half| {
                let doubles = self.part(from, 2 * part + half);
                if to == Storage::Float {
                    return self.out.ins().fvdemote(doubles);
                }
                let (longs, zero) =
                    (self.out.ins().fcvt_to_sint_sat(I64X2, doubles), self.constant(Storage::Long, |_| 0));
                self.out.ins().snarrow(longs, zero)
            });
            return self.shuffle(halves, ty, |byte| byte / 8 * VECTOR_BYTES + byte % 8);
        }
        if to != Storage::Double {
            let numbers = self.part(from, part);
            return match to {
                Storage::Int => self.out.ins().fcvt_to_sint_sat(I32X4, numbers),
                _ => self.out.ins().fcvt_from_sint(ty, numbers),
            };
        }
        let mut numbers = self.part(from, part / 2);
        if part % 2 == 1 {
            numbers = self.shuffle([numbers; 2], vector_type(source), |byte| 8 + byte % 8);
        }
        if source == Storage::Float {
            return self.out.ins().fvpromote_low(numbers);
        }
        let longs = self.out.ins().swiden_low(numbers);
        self.out.ins().fcvt_from_sint(ty, longs)
    }

    /// The lowest address of one register's elements, and a displacement.
    fn address(&mut self, stream: Stream, part: u32) -> (clif::Value, i32) {
        let (start, first) = (self.starts[&stream], elements_offset(stream.storage) as i32);
        let (passed, skipped) = (self.out.bytes_of(self.done, stream.storage), (part * VECTOR_BYTES) as i32);
        match stream.stride {
            0 => (start, first),
            1 => (self.out.ins().iadd(start, passed), first + skipped),
            _ => (self.out.ins().isub(start, passed), first - skipped - (VECTOR_BYTES - stream.storage.size()) as i32),
        }
    }

    /// Reverses the lanes for a stream that goes down.
    fn in_memory_order(&mut self, stream: Stream, vector: clif::Value) -> clif::Value {
        let (size, ty) = (stream.storage.size(), self.out.type_of(vector));
        if stream.stride > 0 {
            return vector;
        }
        self.shuffle([vector; 2], ty, |byte| VECTOR_BYTES - size - byte / size * size + byte % size)
    }

    /// A vector whose each byte comes from that place among the bytes of two others.
    fn shuffle(&mut self, sources: [clif::Value; 2], ty: clif::Type, place: impl Fn(u32) -> u32) -> clif::Value {
        let places: Vec<_> = (0..VECTOR_BYTES).map(|byte| place(byte) as u8).collect();
        let ([low, high], places) =
            (sources.map(|source| self.cast(source, I8X16)), self.out.cursor.func.dfg.immediates.push(places.into()));
        let shuffled = self.out.ins().shuffle(low, high, places);
        self.cast(shuffled, ty)
    }

    fn cast(&mut self, vector: clif::Value, ty: clif::Type) -> clif::Value {
        let order = MemFlagsData::new().with_endianness(Endianness::Little);
        if self.out.type_of(vector) == ty { vector } else { self.out.ins().bitcast(ty, order, vector) }
    }

    fn splat(&mut self, scalar: clif::Value, lane: Storage) -> clif::Value {
        let ty = lane_type(lane);
        let scalar = if self.out.type_of(scalar) == ty { scalar } else { self.out.truncate(scalar, ty) };
        self.out.ins().splat(vector_type(lane), scalar)
    }

    /// A vector of integers, given each lane's number.
    fn constant(&mut self, lane: Storage, integer: impl Fn(u32) -> i64) -> clif::Value {
        let bytes = |number| integer(number).to_le_bytes().into_iter().take(lane.size() as usize);
        let bytes: Vec<_> = (0..lanes_per_register(lane)).flat_map(bytes).collect();
        let constant = self.out.cursor.func.dfg.constants.insert(bytes.into());
        self.out.ins().vconst(vector_type(lane), constant)
    }
}
